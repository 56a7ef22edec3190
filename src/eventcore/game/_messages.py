"""Moves and events, and the marks that tell the engine what their fields hold."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin, get_type_hints

from msgspec import Struct

from eventcore.game._rules import Rule


class Named(Struct, frozen=True):
    """Marks a field that holds a "seat", a "card", or a kind of name that `Game.names` lists."""

    kind: str


class Secret:
    """Marks a field that is None for all but the seats in the named fields, and a move's own mover.

    `Secret(but="seat")` is the other way round: every seat sees it but that one. Spectators see neither.
    """

    def __init__(self, *seen_by: str, but: str | None = None) -> None:
        if seen_by and but:
            raise TypeError("A secret names those who see it, or `but` the one who does not.")
        self.seen_by = seen_by
        self.but = but


class Disclosed:
    """Marks a public field of an event whose value was secret until then, such as an opened bid.

    In a view, `decide` yields None for it, and the engine takes the value from the log. A tuple, such as
    the cards of a pile, has None for each item that is not known.
    """


Seat = Annotated[int, Named("seat")]
Card = Annotated[str, Named("card")]
SecretCard = Annotated[Card | None, Secret("seat")]


class Move(Struct, frozen=True, gc=False, forbid_unknown_fields=True, tag_field="type"):
    """What a player asks to do. A subclass gives its `tag`, which is its `type` in logs."""


class Event(Struct, frozen=True, gc=False, forbid_unknown_fields=True, tag_field="type"):
    """What happened. A subclass gives its `tag`, and sets `rule` to the rule that brings it about."""

    rule: ClassVar[Rule]
    formerly: ClassVar[Mapping[type["Event"], Callable[[Any], "Event"]]]
    """Optional: the earlier revisions' events that this one replaces, each with a function to convert it."""


class Chance(Event, frozen=True):
    """An outcome of chance for a seat. A subclass adds exactly one field: the card or the number."""

    seat: Seat


class Answer(Event, frozen=True):
    """An event that only records a seat's answer to a question which several are asked, such as a vote.

    A move with no other kind of event leaves the question open for the other seats.
    """


class Field(Struct, frozen=True):
    """A field of a move or an event, as its annotation describes it."""

    name: str
    kind: str | None
    """The kind of name that it holds, if it is `Named`."""
    seen_by: tuple[str, ...] | None
    """For a `Secret`, the fields that name the seats which see it. It is None for a public field."""
    hidden_from: str | None
    """For `Secret(but=...)`, the field that names the seat which does not see it."""
    disclosed: bool
    types: tuple[Any, ...]
    """Every class in the annotation: `int` and `NoneType` for `int | None`."""
    choices: tuple[Any, ...]
    """The values that it lists as `Literal`."""
    many: bool
    """Whether it is a tuple."""


@cache
def fields_of(cls: type[Struct]) -> tuple[Field, ...]:
    hints = get_type_hints(cls, include_extras=True)
    return tuple(_field(name, tuple(_nested(hints[name]))) for name in cls.__struct_fields__)


def tag_of(cls: type[Struct]) -> str:
    return str(cls.__struct_config__.tag)


def outcome_of(event: Chance) -> str | int | None:
    """The card or number, whatever the event calls that field."""
    outcome: str | int | None = getattr(event, event.__struct_fields__[1])
    return outcome


@cache
def is_secret(chance: type[Chance]) -> bool:
    return fields_of(chance)[1].seen_by is not None


def is_seen_by(viewer: object, message: Struct, field: Field) -> bool:
    """Whether a secret field's own mark lets that viewer see it. A spectator is anything but a seat."""
    for name in field.seen_by or ():
        if viewer in items_of(getattr(message, name)):
            return True
    return bool(
        field.hidden_from
        and isinstance(viewer, int)
        and viewer not in items_of(getattr(message, field.hidden_from))
    )


def items_of(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def is_blank(message: Move | Event) -> bool:
    """Whether it has a secret that was not seen."""
    return any(f.seen_by is not None and getattr(message, f.name) is None for f in fields_of(type(message)))


def _nested(hint: Any) -> Iterator[Any]:
    """An annotation, and all the types and marks within it."""
    yield hint
    for argument in get_args(hint):
        yield from _nested(argument)


def _field(name: str, parts: tuple[Any, ...]) -> Field:
    return Field(
        name,
        kind=next((part.kind for part in parts if isinstance(part, Named)), None),
        seen_by=next((part.seen_by for part in parts if isinstance(part, Secret)), None),
        hidden_from=next((part.but for part in parts if isinstance(part, Secret)), None),
        disclosed=any(part is Disclosed or isinstance(part, Disclosed) for part in parts),
        types=tuple(part for part in parts if isinstance(part, type)),
        choices=tuple(value for part in parts if get_origin(part) is Literal for value in get_args(part)),
        many=any(get_origin(part) is tuple for part in parts),
    )
