"""The notation and standings of a game that brings none of its own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import Words, is_number, quote, unknown, words
from eventcore.game._game import Fact, Game, Notation, put
from eventcore.game._messages import Field, Move, fields_of, tag_of
from eventcore.game._open import Between, Choose
from eventcore.game._piles import Piles
from eventcore.game._terms import Terms

YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def piles_of(state: object) -> Piles | None:
    cards = getattr(state, "cards", None)
    return cards if isinstance(cards, Piles) else None


def fields_by_seat(openings: Sequence[tuple[Any, int]]) -> tuple[str, ...]:
    """The fields that have one item a seat in each of these opening states, given with its number of seats.

    With two numbers of seats, a tuple that has the right length by chance is left out, such as five quests
    in a game of five. So is one that only grows to it, such as a team.
    """
    names = openings[0][0].__struct_fields__
    return tuple(
        name for name in names if all(_has_length(getattr(state, name), seats) for state, seats in openings)
    )


def _has_length(value: object, length: int) -> bool:
    return isinstance(value, tuple) and len(value) == length


def default_standings(state: Any, seat: int, seats: int, by_seat: Iterable[str]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for name in by_seat:
        value = getattr(state, name)
        if _has_length(value, seats) and isinstance(value[seat], int | str | None):
            facts[name] = value[seat]
    if (cards := piles_of(state)) is not None:
        facts |= {pile.name: list(cards[pile]) for pile in cards if pile.seat == seat}
    return facts


def default_set_facts(state: Any, seat: int, facts: Mapping[str, Fact]) -> Any:
    """Sets whole numbers. What any other value may be, only the game can know."""
    for name, value in facts.items():
        values = getattr(state, name, None)
        if not (isinstance(values, tuple) and type(values[seat]) is int and type(value) is int):
            raise SetupError(f"This game does not say how {quote(name)} is set.")
        state = replace(state, **{name: put(values, seat, value)})
    return state


def default_notation(game: Game[Any]) -> Notation[Any]:
    """A move is its tag, then a word for each field. The last may be a longer name, or a tuple's items."""
    kinds = {words(tag_of(kind)): kind for kind in game.moves}

    def read(state: object, seat: int, typed: Words, terms: Terms) -> list[Move]:
        tag = max((tag for tag in kinds if typed[: len(tag)] == tag), key=len, default=None)
        if tag is None:
            raise UnreadableMove(unknown("move", " ".join(typed[:1]), map(tag_of, game.moves)))
        kind, rest = kinds[tag], typed[len(tag) :]
        fields = fields_of(kind)
        if len(rest) < len(fields) or (rest and not fields):
            form = " ".join((*tag, *(field.name.upper() for field in fields)))
            raise UnreadableMove(f"That move is written '{form}'.")
        values = {
            field.name: _read(field, rest[i:] if field is fields[-1] else rest[i : i + 1], terms)
            for i, field in enumerate(fields)
        }
        return [kind(**values)]

    return Notation(write_default, read)


def write_default(move: Move, terms: Terms) -> str:
    fields = fields_of(type(move))
    values = [_write(f, getattr(move, f.name), terms, last=f is fields[-1]) for f in fields]
    return " ".join((tag_of(type(move)), *values))


def _write(field: Field, value: Any, terms: Terms, *, last: bool) -> str:
    if value is None:
        return "none" if field.seen_by is None else "?"
    if isinstance(value, Between):
        return f"<{value.low} to {value.high}>"
    if isinstance(value, Choose):
        return (
            f"<{value.count} of {', '.join(_write(field, item, terms, last=False) for item in value.items)}>"
        )
    if isinstance(value, tuple):
        return " ".join(_write(field, item, terms, last=False) for item in value) or "none"
    if field.kind == "seat":
        # A name of several words reads back only from the last field, and "none" or "?" from none.
        label = terms.label(value)
        plain = (last or len(words(label)) == 1) and words(label) not in (("none",), ("?",))
        return label if plain else f"@{value + 1}"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _read(field: Field, typed: Words, terms: Terms) -> object:
    if type(None) in field.types and typed == ("none" if field.seen_by is None else "?",):
        return None
    if field.many:
        return () if typed == ("none",) else tuple(_read_one(field, (word,), terms) for word in typed)
    return _read_one(field, typed, terms)


def _read_one(field: Field, typed: Words, terms: Terms) -> object:
    text = " ".join(typed)
    if field.kind == "seat":
        return terms.seat(typed)
    if field.kind:
        return terms.name(field.kind, typed)
    if choices := {words(str(choice)): choice for choice in field.choices}:
        if typed not in choices:
            raise UnreadableMove(unknown(field.name, text, map(str, choices.values())))
        return choices[typed]
    if bool in field.types and text in YES_OR_NO:
        return YES_OR_NO[text]
    if int in field.types and is_number(text.removeprefix("-")):
        return int(text)
    if bool in field.types or int in field.types:
        raise UnreadableMove(f"{quote(text)} will not do for {field.name.upper()}.")
    return text
