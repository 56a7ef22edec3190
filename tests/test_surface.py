"""What programs can depend on changes only on purpose, and all of it is documented."""

import ast
import inspect
import re
from itertools import pairwise

import typer

from eventcore import EventcoreError, Game
from eventcore_tools.app import build
from tests.support import ROOT
from tests.surface import public_modules, surface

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


def documented_values():
    """The aliases and constants that have a string below their assignment, or that a package's doc names."""
    for path in (ROOT / "src/eventcore").rglob("*.py"):
        module = ast.parse(path.read_text(encoding="utf-8"))
        if path.name == "__init__.py":
            yield from re.findall(r"`(\w+)`", ast.get_docstring(module) or "")
        for statement, following in pairwise(module.body):
            if isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant):
                names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
                yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def methods_of(cls):
    for name, member in inspect.getmembers(cls):
        member = getattr(member, "fget", None) or getattr(member, "__func__", member)
        ours = inspect.isfunction(member) and member.__module__.startswith("eventcore")
        if ours and not name.startswith(("_", "test_")):
            yield member


def test_every_public_name_has_a_docstring():
    values, missing = set(documented_values()), []
    for module in public_modules():
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isclass(value) or inspect.isroutine(value):
                documented = value.__doc__
            else:
                documented = module.__doc__ if isinstance(value, Game) else name in values
            if not documented:
                missing.append(f"{module.__name__}.{name}")
            if inspect.isclass(value):
                missing += [method.__qualname__ for method in methods_of(value) if not inspect.getdoc(method)]
    assert missing == []


def test_every_command_and_flag_has_help():
    for name, command in typer.main.get_command(build()).commands.items():
        assert command.help, name
        assert [parameter.opts for parameter in command.params if not parameter.help] == [], name


def test_the_reference_lists_every_public_module():
    names = [module.__name__ for module in public_modules() if not module.__name__.endswith(".events")]
    assert [name for name in names if f"`{name}`" not in REFERENCE] == []
