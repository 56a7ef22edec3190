"""What programs can depend on changes only on purpose, and the reference lists all of it."""

import inspect
import re

from eventcore import EventcoreError
from tests.support import ROOT
from tests.surface import flag_lines, public_modules, surface

REFERENCE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_the_surface_is_the_listed_one():
    listed = set((ROOT / "tests/released/surface.txt").read_text(encoding="utf-8").splitlines())
    now = set(surface())
    assert sorted(listed - now) == [], "These are gone. A break needs an upgrade step in CHANGELOG.md."
    assert sorted(now - listed) == [], "If these are meant to be public, see tests/surface.py."


def test_every_public_error_is_of_one_family():
    values = [getattr(module, name) for module in public_modules() for name in module.__all__]
    errors = [value for value in values if inspect.isclass(value) and issubclass(value, BaseException)]
    assert len(errors) > 10
    assert [error for error in errors if not issubclass(error, EventcoreError)] == []


def test_the_reference_names_every_public_name_and_flag():
    modules = [module for module in public_modules() if not module.__name__.endswith(".events")]
    names = {name for module in modules for name in (module.__name__, *module.__all__)}
    assert [name for name in sorted(names) if not re.search(rf"\b{re.escape(name)}\b", REFERENCE)] == []
    for _, command, *rest in map(str.split, flag_lines()):
        row = next(line for line in REFERENCE.splitlines() if line.startswith(f"| `{command}"))
        if rest and rest[0].startswith("--") and rest[0] not in ("--output", "--jobs"):
            assert rest[0] in row, (command, rest[0])
