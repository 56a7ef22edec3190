"""The notation and standings of a game that brings none of its own."""

from typing import Any

from eventcore._errors import UnreadableMove
from eventcore._text import Words, is_number, quote, unknown, words
from eventcore.game._game import Fact, Game, Notation
from eventcore.game._messages import Field, Move, fields_of, tag_of
from eventcore.game._piles import Piles
from eventcore.game._terms import Terms

YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def piles_of(state: object) -> Piles | None:
    cards = getattr(state, "cards", None)
    return cards if isinstance(cards, Piles) else None


def default_standings(state: Any, seat: int, seats: int) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for name in state.__struct_fields__:
        value = getattr(state, name)
        if isinstance(value, tuple) and len(value) == seats and isinstance(value[seat], int | str | None):
            facts[name] = value[seat]
    if (cards := piles_of(state)) is not None:
        facts |= {pile.name: list(cards[pile]) for pile in cards if pile.seat == seat}
    return facts


def default_notation(game: Game[Any]) -> Notation[Any]:
    """A move is its tag, then a word for each field; a player's name may be longer if it comes last."""
    kinds = {words(tag_of(kind)): kind for kind in game.moves}

    def read(state: object, seat: int, typed: Words, terms: Terms) -> list[Move]:
        tag = max((tag for tag in kinds if typed[: len(tag)] == tag), key=len, default=None)
        if tag is None:
            raise UnreadableMove(unknown("move", " ".join(typed[:1]), map(tag_of, game.moves)))
        fields, rest = fields_of(kinds[tag]), typed[len(tag) :]
        if len(rest) < len(fields) or (rest and not fields):
            form = " ".join((*tag, *(field.name.upper() for field in fields)))
            raise UnreadableMove(f"That move is written '{form}'.")
        parts = [rest[i : i + 1] if i < len(fields) - 1 else rest[i:] for i in range(len(fields))]
        return [kinds[tag](*(_read(field, part, terms) for field, part in zip(fields, parts, strict=True)))]

    return Notation(_write_move, read)


def _write_move(move: Move, terms: Terms) -> str:
    fields = fields_of(type(move))
    values = [_write(f, getattr(move, f.name), terms, last=f is fields[-1]) for f in fields]
    return " ".join((tag_of(type(move)), *values))


def _write(field: Field, value: Any, terms: Terms, *, last: bool) -> str:
    if value is None:
        return "none" if field.seen_by is None else "?"
    if field.kind == "seat":
        label = terms.label(value)
        return label if (last or len(words(label)) == 1) and words(label) != ("none",) else f"@{value + 1}"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _read(field: Field, typed: Words, terms: Terms) -> object:
    text = " ".join(typed)
    if type(None) in field.types and text == ("none" if field.seen_by is None else "?"):
        return None
    if field.kind == "seat":
        return terms.seat(typed)
    if field.kind:
        return terms.name(field.kind, typed)
    if bool in field.types and text in YES_OR_NO:
        return YES_OR_NO[text]
    if int in field.types and is_number(text.removeprefix("-")):
        return int(text)
    if bool in field.types or int in field.types:
        raise UnreadableMove(f"{quote(text)} will not do for {field.name.upper()}.")
    return text
