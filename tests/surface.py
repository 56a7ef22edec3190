"""Describes all that programs can depend on, as lines: names, signatures, flags and the shapes of JSON.

`python -m tests.surface > tests/released/surface.txt` takes up a change that is made on purpose.
"""

import importlib
import inspect
import json
import pkgutil
import shutil
import tempfile
from pathlib import Path

import msgspec
import typer

import eventcore.games
from eventcore_tools.app import build
from tests.support import REPLAYS, run

JSON_RUNS = [
    "validate disputes/miscount.txt",
    "validate disputes/reading.jsonl --option tied_lead=all",
    "replay disputes/miscount.txt",
    "replay talent-show-snoopy.jsonl --at 5 --public",
    "diff disputes/final.jsonl disputes/final-as-blue-saw-it.jsonl",
    "explain disputes/miscount.txt --at 7",
    "explain disputes/reading.jsonl --at 10",
    "ruling disputes/miscount.txt stand 7 --by Judge --reason Late",
    "simulate peng --seed surface -o simulated",
    "stats disputes",
    "rules",
    "rules peng",
    "rules peng --check box.toml",
    "repair torn.jsonl",
    "copy disputes copied",
]
BOX = "cards = { pop = 13 }\nboard = { paths = [['start', 'finish']], stations = ['start'] }"


def public_modules():
    """A module is public if it has `__all__`, and no part of its name begins with an underscore."""
    for package in (eventcore, eventcore.games):
        found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for name in (package.__name__, *(each.name for each in found)):
            if "._" not in name and hasattr(module := importlib.import_module(name), "__all__"):
                yield module


def parameters(label, function):
    """A line for each parameter, so that adding an optional one changes no line."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name.startswith("_"):
            continue
        keyword = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
        plain = isinstance(parameter.default, str | int | float | tuple | None)
        default = (
            "" if parameter.default is parameter.empty else f"={parameter.default!r}" if plain else "=..."
        )
        if parameter.name not in ("self", "cls"):
            yield f"{label}({'*' if keyword else place}: {parameter.name}{default})"


def class_lines(label, cls):
    if issubclass(cls, BaseException):
        yield from (f"{label} is a {base.__name__}" for base in cls.__mro__[1:-3])
    if issubclass(cls, msgspec.Struct):
        yield from parameters(label, cls)
    for owner in cls.__mro__:
        if not owner.__module__.startswith("eventcore"):
            continue
        for name in vars(owner):
            member = getattr(cls, name, None)
            if name in ("__init__", "__new__") and inspect.isfunction(member):
                yield from parameters(label, member)
            elif not name.startswith(("_", "test_")):
                yield f"{label}.{name}"
                if inspect.isfunction(member) or inspect.ismethod(member):
                    yield from parameters(f"{label}.{name}", member)


def api_lines():
    for module in public_modules():
        for name in module.__all__:
            label, value = f"{module.__name__}.{name}", getattr(module, name)
            yield label
            if inspect.isclass(value) and value.__module__.startswith("eventcore"):
                yield from class_lines(label, value)
            elif inspect.isfunction(value):
                yield from parameters(label, value)


def flag_lines():
    for name, command in typer.main.get_command(build()).commands.items():
        yield f"eventcore {name}"
        for parameter in command.params:
            for flag in parameter.opts:
                takes = "" if getattr(parameter, "is_flag", False) else " VALUE"
                required = " (required)" * parameter.required
                yield (
                    f"eventcore {name} {flag}{takes}{required}"
                    if flag[0] == "-"
                    else f"eventcore {name} <{flag}>"
                )


def shape(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from shape(item, f"{path}.{'*' if key[0].isupper() else key}")
    elif isinstance(value, list):
        yield f"{path}: list"
        for item in value:
            yield from shape(item, f"{path}[]")
    else:
        yield f"{path}: {'null' if value is None else type(value).__name__}"


def json_lines():
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(REPLAYS, Path(temporary) / "replays")
        (folder / "torn.jsonl").write_bytes((folder / "peng-photo-finish.jsonl").read_bytes()[:-9])
        (folder / "box.toml").write_text(BOX)
        for command in JSON_RUNS:
            output = run(*command.split(), "--json", cwd=folder).stdout
            assert output, command
            for line in output.splitlines():
                yield from shape(json.loads(line), f"eventcore {command.split()[0]} --json ")


def surface():
    return sorted({*api_lines(), *flag_lines(), *json_lines()})


if __name__ == "__main__":
    print("\n".join(surface()))
