"""Where a route or refill card leads."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct

from eventcore.game import MAX_CARDS, Memo

from .components import is_refill, value
from .events import Walk
from .state import Hedgehog, Race


class Route(Struct, frozen=True, gc=False):
    """What one card can do for one hedgehog."""

    ends: Mapping[str, bool]
    """Each space on which it can end, and whether it has a balloon there."""
    walks: list[Walk]


def _route(race: Race, hedgehog: Hedgehog, card: str) -> Route:
    if hedgehog.has_balloon or (is_refill(card) and race.refill == "moves"):
        spaces = {hedgehog.space}
        for _ in range(value(card)):
            spaces = race.board.ahead(spaces)
        found = dict.fromkeys(spaces, True)
    elif is_refill(card):
        found = {hedgehog.space: True}
    else:
        found = _ways_back(race, hedgehog.space, value(card))
    ends = {space: found[space] for space in race.board.in_printed_order(found)}
    return Route(ends, [Walk(card, space) for space in ends])


def _ways_back(race: Race, space: str, points: int) -> dict[str, bool]:
    board, stations = race.board, set(race.board.stations)
    going_back = {space} - stations
    going_on = {space} & stations
    may_stop = set(going_on)
    for _ in range(points):
        behind = board.behind(going_back)
        going_back = behind - stations
        going_on = board.ahead(going_on) | (behind & stations)
        may_stop |= going_on if race.leftover == "any" else behind & stations
    with_balloon = going_on if race.leftover == "all" else going_on | may_stop
    # Where two ways end on one space, the one with a balloon counts.
    return dict.fromkeys(going_back, False) | dict.fromkeys(with_balloon, True)


def _routes(key: tuple[Race, Hedgehog]) -> Mapping[str, Route]:
    return Memo(partial(_route, *key), MAX_CARDS)


def _weight(key: tuple[Race, Hedgehog], routes: Mapping[str, Route]) -> int:
    """The most spaces that these routes can keep in memory: their board's, and each card's ends."""
    race, _ = key
    return len(race.board.spaces) * (1 + race.kinds_of_card)


# Read as `ROUTES[race, hedgehog][card]`. Each is worked out once, and all games share them.
ROUTES = Memo(_routes, 500_000, _weight)
