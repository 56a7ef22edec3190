"""Moves and events, and the marks that tell the engine what their fields hold."""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache
from itertools import repeat
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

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

    A view takes such a value on trust. None always means unknown, so reveal an empty tuple for "nobody". A
    record may leave out the cards of a tuple, but must give a single card unless that is already known.
    """


class _SecretGroup:
    """Marks an `Audience`."""


Seat = Annotated[int, Named("seat")]
"""A field that holds a seat. A log that names a seat which does not exist is refused."""
Card = Annotated[str, Named("card")]
"""A field that holds a card's name. A log that names a card which does not exist is refused."""
SecretCard = Annotated[Card | None, Secret("seat")]
"""A card that only the seat in the event's `seat` field sees."""
Audience = Annotated[tuple[Seat, ...], _SecretGroup()]
"""A secret group of seats, for an event's `Secret` to name. A view keeps only its viewer's own seat of it.

So a reducer must not read it. Yield the event even if the group is empty, or its absence would tell.
"""

T = TypeVar("T")
if TYPE_CHECKING:
    # `decide` may pass None for it, and yet a reducer always gets a T. `T | Any` lets both pass a type check.
    Revealed: TypeAlias = T | Any
else:
    Revealed = Annotated[T, Disclosed()]
"""`Revealed[int]` is a `Disclosed` field that holds an int."""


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
    hint: Any
    kind: str | None
    """The kind of name that it holds, if it is `Named` and holds nothing else."""
    is_mixed: bool
    """Whether it may hold names among other things, as a struct or a `tuple[Card, int]` does."""
    seen_by: tuple[str, ...] | None
    """For a `Secret`, the fields that name the seats which see it. It is None for a public field."""
    hidden_from: str | None
    """For `Secret(but=...)`, the field that names the seat which does not see it."""
    disclosed: bool
    is_audience: bool
    types: tuple[Any, ...]
    """Every class in the annotation: `int` and `NoneType` for `int | None`."""
    choices: tuple[Any, ...]
    """The values that it lists as `Literal`, or the members of its enum."""
    many: bool
    """Whether it is a tuple."""


def _fields_of(cls: type[Struct]) -> tuple[Field, ...]:
    hints = get_type_hints(cls, include_extras=True)
    return tuple(_field(name, hints[name]) for name in cls.__struct_fields__)


fields_of: Callable[[type[Struct]], tuple[Field, ...]] = cache(_fields_of)


def tag_of(cls: type[Struct]) -> str:
    return str(cls.__struct_config__.tag)


def outcome_of(event: Chance) -> str | int | None:
    """The card or number, whatever the event calls that field."""
    outcome: str | int | None = getattr(event, event.__struct_fields__[1])
    return outcome


@cache
def is_secret(chance: type[Chance]) -> bool:
    return fields_of(chance)[1].seen_by is not None


def has_audience(event: type[Event]) -> bool:
    return any(field.is_audience for field in fields_of(event))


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


def names_in(message: Struct) -> Iterator[tuple[str, Any]]:
    """Each seat, card or other name in a move or an event, or a tuple of them, with its kind."""
    for field in fields_of(type(message)):
        if field.kind:
            yield field.kind, getattr(message, field.name)
        elif field.is_mixed:
            yield from _names(getattr(message, field.name), field.hint, None)


def _names(value: Any, hint: Any, kind: str | None) -> Iterator[tuple[str, Any]]:
    for form, named in alternatives(hint, kind):
        if get_origin(form) is tuple and isinstance(value, tuple):
            items = get_args(form)
            for item, each in zip(value, repeat(items[0]) if ... in items else items, strict=False):
                yield from _names(item, each, named)
        elif isinstance(value, Struct) and form is type(value):
            yield from names_in(value)
        elif named and value is not None and (form is type(value) or value in get_args(form)):
            yield named, value


def faults_of_form(cls: type[Struct], within: tuple[type, ...] = ()) -> Iterator[str]:
    """A sentence for each field that a log could not hold, or whose mark could not be honoured."""
    fields = {field.name: field for field in fields_of(cls)}
    if not "".join(cls.__struct_encode_fields__).isascii():
        yield f"a log needs ASCII names for the fields of {cls.__name__}."
    for field in fields.values():
        where = f"{cls.__name__}.{field.name}"
        if fault := _fault_of_marks(field, fields, is_nested=bool(within), is_event=issubclass(cls, Event)):
            yield f"{where} {fault}."
        for form, _ in _leaves(field.hint):
            if _is_struct(form) and not form.__struct_config__.frozen:
                yield f"{where} holds a {form.__name__}, which must be declared with `frozen=True`."
            elif _is_struct(form):
                yield from () if form in within else faults_of_form(form, (*within, form))
            elif not _is_scalar(form):
                yield (
                    f"{where} holds {getattr(form, '__name__', form)}. A field may hold a str, an int, "
                    "a bool, None, a Literal, an enum of str or int, a frozen Struct, or a tuple of those."
                )


def _fault_of_marks(field: Field, fields: dict[str, Field], *, is_nested: bool, is_event: bool) -> str | None:
    is_secret_field = field.seen_by is not None
    if is_nested and (is_secret_field or field.disclosed or field.is_audience):
        return "is inside another struct, where nothing can be hidden. Mark the field that holds the struct"
    if field.is_audience and (is_secret_field or not is_event):
        return "is an Audience, which belongs in an event and takes no other mark"
    if field.disclosed and any(map(_is_struct, field.types)):
        return "discloses a struct, which no record can write. Disclose each part in a field of its own"
    if is_secret_field and NoneType not in (form for form, _ in alternatives(field.hint)):
        return "is secret, so it must allow None, which a view has in its place"
    for name in filter(None, (*(field.seen_by or ()), field.hidden_from)):
        if (seats := fields.get(name)) is None or int not in seats.types:
            return f"is a secret that names {name!r}, which is no field of seats"
        is_seen_by_its_seats = seats.seen_by is None or name in seats.seen_by
        if field.hidden_from and (seats.seen_by is not None or seats.is_audience):
            return f"is hidden from the seats in {name!r}, so that field must be public"
        if not is_seen_by_its_seats:
            return f"is shown to the seats in {name!r}, which is secret itself. Make that field an Audience"
    return None


def _is_struct(form: Any) -> bool:
    return isinstance(form, type) and issubclass(form, Struct)


def _is_scalar(form: Any) -> bool:
    if isinstance(form, type) and issubclass(form, Enum):
        return {type(member.value) for member in form} in ({str}, {int})
    return form in (str, int, bool, NoneType, tuple) or get_origin(form) is Literal


def alternatives(hint: Any, kind: str | None = None) -> Iterator[tuple[Any, str | None]]:
    """Each type that an annotation allows, without its marks, and the kind of name that it is marked as."""
    if get_origin(hint) is Annotated:
        inner, *marks = get_args(hint)
        yield from alternatives(inner, next((mark.kind for mark in marks if isinstance(mark, Named)), kind))
    elif get_origin(hint) in (Union, UnionType):
        for each in get_args(hint):
            yield from alternatives(each, kind)
    elif hasattr(hint, "__supertype__"):
        yield from alternatives(hint.__supertype__, kind)
    else:
        yield NoneType if hint is None else hint, kind


def _leaves(hint: Any, kind: str | None = None) -> Iterator[tuple[Any, str | None]]:
    """Like `alternatives`, with the types of a tuple's items in place of the tuple."""
    for form, named in alternatives(hint, kind):
        if get_origin(form) is tuple:
            yield from (leaf for item in get_args(form) if item is not ... for leaf in _leaves(item, named))
        else:
            yield form, named


def _nested(hint: Any) -> Iterator[Any]:
    """An annotation, and all the types and marks within it."""
    yield hint
    for argument in get_args(hint):
        yield from _nested(argument)


def _choices(form: Any) -> tuple[Any, ...]:
    if get_origin(form) is Literal:
        return get_args(form)
    return tuple(form) if isinstance(form, type) and issubclass(form, Enum) else ()


def _field(name: str, hint: Any) -> Field:
    parts, leaves = tuple(_nested(hint)), tuple(_leaves(hint))
    kinds = {kind for form, kind in leaves if form is not NoneType}
    secret = next((part for part in parts if isinstance(part, Secret)), None)
    return Field(
        name,
        hint,
        kind=next(iter(kinds)) if len(kinds) == 1 else None,
        is_mixed=len(kinds) > 1 or any(_is_struct(form) for form, _ in leaves),
        seen_by=secret.seen_by if secret else None,
        hidden_from=secret.but if secret else None,
        disclosed=any(part is Disclosed or isinstance(part, Disclosed) for part in parts),
        is_audience=any(isinstance(part, _SecretGroup) for part in parts),
        types=tuple(form for form, _ in leaves if isinstance(form, type)),
        choices=tuple(value for form, _ in leaves for value in _choices(form)),
        many=any(get_origin(part) is tuple for part in parts),
    )
