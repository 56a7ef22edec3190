"""A user can name every type that the public API hands out."""

import inspect
import typing

import msgspec

import eventcore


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
