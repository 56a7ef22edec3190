"""What a user's type checker sees."""

import inspect
import re
import subprocess
import sys
import typing

import msgspec

import eventcore
from tests.support import ROOT


def test_the_readmes_example_is_strictly_typed_and_a_misspelt_field_of_the_state_is_not(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / "games.py").write_text("")
    (tmp_path / "right.py").write_text(
        f"{example}space: str = match.state.hedgehogs[0].space\nloaded: Match = Match.load('game.jsonl')\n"
    )
    (tmp_path / "wrong.py").write_text(f"{example}print(match.at(1).state.hedgehog)\n")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "right.py", "wrong.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    (error,) = [line for line in done.stdout.splitlines() if "error:" in line]
    assert re.match(r'wrong.py:\d+: error: "Table" has no attribute "hedgehog"', error)


def hints_of(value):
    if inspect.isfunction(value):
        yield from typing.get_type_hints(value).values()
    elif inspect.isclass(value):
        hints = typing.get_type_hints(value) if issubclass(value, msgspec.Struct) else {}
        yield from (hint for name, hint in hints.items() if not name.startswith("_"))
        for name, member in inspect.getmembers(value):
            member = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if not name.startswith("_") and inspect.isfunction(member):
                yield from hints_of(member)


def classes_in(hint):
    yield from [cls] if inspect.isclass(cls := typing.get_origin(hint) or hint) else []
    for argument in typing.get_args(hint):
        yield from classes_in(argument)


def test_every_type_in_a_public_signature_or_result_can_be_imported_from_eventcore():
    public = [getattr(eventcore, name) for name in eventcore.__all__]
    # The parts of a game and of a store are public in the modules of those two.
    walked = [value for value in public if value not in (eventcore.Game, eventcore.Store)]
    found = {cls for value in walked for hint in hints_of(value) for cls in classes_in(hint)}
    ours = {cls for cls in found if cls.__module__.startswith("eventcore")}
    assert {eventcore.Ruling, eventcore.WhatIf, eventcore.Holding} <= ours
    assert [cls for cls in ours if cls not in public] == []
