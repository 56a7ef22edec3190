"""The standings of a game that brings none of its own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import SetupError
from eventcore._base.text import quote
from eventcore.game._game import Fact, put
from eventcore.game._messages import alternatives, fields_of
from eventcore.game._piles import Piles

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
        name
        for name in names
        if all(_opens_by_seat(getattr(state, name), seats) for state, seats in openings)
        and not _may_hold_more_than_a_fact(type(openings[0][0]), name)
    )


def _may_hold_more_than_a_fact(form: Any, name: str) -> bool:
    """Whether a seat's item may become a tuple or a struct, as a fleet that is None until it is placed."""
    try:
        [hint] = (field.hint for field in fields_of(form) if field.name == name)
    except NameError:
        return False
    items = [
        kind for whole, _ in alternatives(hint) for item in get_args(whole) for kind, _ in alternatives(item)
    ]
    return any(
        get_origin(kind) is tuple or (isinstance(kind, type) and issubclass(kind, Struct)) for kind in items
    )


def _opens_by_seat(value: Any, seats: int) -> bool:
    """Seats begin alike, or with different numbers. The roles in play, or an order of seats, are neither."""
    if not _has_length(value, seats):
        return False
    are_numbers = all(type(item) is int for item in value)
    return value.count(value[0]) == seats or (are_numbers and sorted(value) != [*range(seats)])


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
