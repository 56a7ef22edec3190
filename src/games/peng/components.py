"""The cards and the board, as a components file gives them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, NoReturn

from msgspec import Meta, Struct

from eventcore.game import (
    MAX_CARD_VALUE,
    MAX_CARDS,
    MAX_SPACES,
    SetupError,
    listing,
    name_fault,
    quote,
    words,
)

POP_CARD = "pop"
HAND_SIZE = 3
PRINTED_COUNTS = {"route": 24, "pop": 8, "refill": 8}
PRINTED_STATIONS = 3
PRINTED_FORKS = 1


class Board(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """The first path runs from start to finish. Each further one leaves a space and rejoins a later one."""

    paths: tuple[tuple[str, ...], ...]
    stations: tuple[str, ...]

    @property
    def start(self) -> str:
        return self.paths[0][0]

    @property
    def finish(self) -> str:
        return self.paths[0][-1]

    @property
    def spaces(self) -> tuple[str, ...]:
        return _links(self).spaces

    def is_station(self, space: str) -> bool:
        return space in self.stations

    def ahead(self, spaces: Iterable[str]) -> set[str]:
        """The spaces one step further on. A step from the finish stays there."""
        links = _links(self).ahead
        return {after for space in spaces for after in links[space] or (space,)}

    def behind(self, spaces: Iterable[str]) -> set[str]:
        links = _links(self).behind
        return {before for space in spaces for before in links[space]}

    def is_fork(self, space: str) -> bool:
        return len(self.ahead([space])) > 1

    def in_printed_order(self, spaces: Iterable[str]) -> list[str]:
        """These spaces as the paths list them."""
        return sorted(spaces, key=_links(self).places.__getitem__)

    def in_order(self) -> list[str]:
        """The spaces, each after all that lead to it. Those on or beyond a loop are left out."""
        ahead, behind = _links(self).ahead, _links(self).behind
        waiting = {space: len(before) for space, before in behind.items()}
        order = [space for space, left in waiting.items() if not left]
        for space in order:
            for after in ahead[space]:
                waiting[after] -= 1
                if not waiting[after]:
                    order.append(after)
        return order


class Components(Struct, frozen=True, forbid_unknown_fields=True):
    cards: dict[str, Annotated[int, Meta(ge=0)]]
    board: Board

    def counts(self) -> dict[str, int]:
        """How many route, pop and refill cards there are."""
        counts = dict.fromkeys(PRINTED_COUNTS, 0)
        for card, copies in self.cards.items():
            counts["pop" if card == POP_CARD else "refill" if is_refill(card) else "route"] += copies
        return counts


def is_refill(card: str) -> bool:
    return card.startswith("refill")


def value(card: str) -> int:
    """The number on a route or refill card."""
    return int(card.removeprefix("refill"))


def check_components(components: Components, players: int) -> None:
    _check_cards(components.cards, players)
    _check_paths(components.board)
    _check_spaces(components.board)


def doubts(components: Components) -> Iterator[str]:
    """Where the components depart from the rulebook's "Contents" and from the labels on its board."""
    board, counts = components.board, components.counts()
    if counts != PRINTED_COUNTS:
        here, printed = (
            listing(f"{n} {kind}" for kind, n in each.items()) for each in (counts, PRINTED_COUNTS)
        )
        yield f"This deck has {here} cards, where the rulebook has {printed}."
    if len(board.stations) != PRINTED_STATIONS:
        yield (
            f"This board has filling stations on {listing(board.in_printed_order(board.stations))}, "
            "where the rulebook shows one on the start and two along the way."
        )
    if board.is_station(board.finish):
        yield "The finish of this board is a filling station, and the rulebook's is not."
    if len(forks := list(filter(board.is_fork, board.spaces))) != PRINTED_FORKS:
        here = f"forks at {listing(forks)}" if forks else "no fork"
        yield f"This board has {here}, where the rulebook shows one."


class _Links(Struct, frozen=True):
    """The spaces, the place of each among them, and those next to each."""

    spaces: tuple[str, ...]
    places: dict[str, int]
    ahead: dict[str, list[str]]
    behind: dict[str, list[str]]


@lru_cache(maxsize=16)
def _links(board: Board) -> _Links:
    ahead: dict[str, list[str]] = {space: [] for path in board.paths for space in path}
    behind: dict[str, list[str]] = {space: [] for space in ahead}
    for before, after in dict.fromkeys(step for path in board.paths for step in pairwise(path)):
        ahead[before].append(after)
        behind[after].append(before)
    return _Links(tuple(ahead), {space: place for place, space in enumerate(ahead)}, ahead, behind)


def _refuse(key: str, cause: str) -> NoReturn:
    raise SetupError(f"Components, at {quote(key)}: {cause}.")


def _check_cards(cards: dict[str, int], players: int) -> None:
    for card in cards:
        if card != POP_CARD and not re.fullmatch(r"(refill)?(0|[1-9][0-9]{0,8})", card):
            _refuse(f"cards.{card}", "a card is named 'pop', a number such as '3', or like 'refill3'")
        if card != POP_CARD and not 1 <= value(card) <= MAX_CARD_VALUE:
            _refuse(f"cards.{card}", f"the value of a card is within the limit of 1 to {MAX_CARD_VALUE}")
    total, needed = sum(cards.values()), HAND_SIZE * players + 1
    if total > MAX_CARDS:
        _refuse("cards", f"{total:,} cards are past the limit of {MAX_CARDS:,}")
    if total < needed:
        _refuse("cards", f"{players} players need {needed} cards to deal and draw, and there are {total}")


def _check_paths(board: Board) -> None:
    if len(board.paths) > MAX_SPACES or len(board.spaces) > MAX_SPACES:
        _refuse("board.paths", f"the board is past the limit of {MAX_SPACES:,} spaces and as many paths")
    if not board.paths:
        _refuse("board.paths", "there is no path from start to finish")
    known: set[str] = set()
    for number, path in enumerate(board.paths, 1):
        if len(path) < 2:
            _refuse("board.paths", f"path {number} needs at least two spaces")
        if len(set(path)) < len(path):
            [(twice, _)] = Counter(path).most_common(1)
            _refuse("board.paths", f"path {number} loops, as it names {quote(twice)} twice")
        if known and (loose := [end for end in (path[0], path[-1]) if end not in known]):
            _refuse(
                "board.paths", f"path {number} must begin and end on earlier paths, not on {quote(loose[0])}"
            )
        if shared := [space for space in path[1:-1] if space in known]:
            _refuse(
                "board.paths",
                f"path {number} crosses {quote(shared[0])}. If that is another space, give it a name of its "
                "own. If the paths do meet there, end this one and begin another",
            )
        known.update(path)
    if _has_loop(board):
        # The fewest of the paths that have a loop.
        number = bisect_left(
            range(len(board.paths)), True, key=lambda n: _has_loop(Board(board.paths[:n], ()))
        )
        _refuse("board.paths", f"path {number} makes a loop; list its spaces in the direction of the finish")


def _has_loop(board: Board) -> bool:
    return len(board.in_order()) < len(board.spaces)


def _check_spaces(board: Board) -> None:
    typed: dict[tuple[str, ...], str] = {}
    for space in board.spaces:
        if fault := name_fault(space):
            _refuse("board.paths", fault)
        if not words(space) or "#" in space:
            _refuse("board.paths", f"the name {quote(space)} cannot be typed in a record")
        if (other := typed.setdefault(words(space), space)) != space:
            _refuse("board.paths", f"{quote(other)} and {quote(space)} would be typed alike")
    if strays := set(board.stations).difference(board.spaces):
        _refuse("board.stations", f"{quote(min(strays))} is on no path")
    if len(set(board.stations)) < len(board.stations):
        _refuse("board.stations", "a station is named twice")
    if not board.is_station(board.start):
        _refuse("board.stations", f"the start, {quote(board.start)}, must be a filling station")
