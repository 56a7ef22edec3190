"""What a components file holds, and the checks on it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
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

from .board import Board

POP_CARD = "pop"
HAND_SIZE = 3
PRINTED_COUNTS = {"route": 24, "pop": 8, "refill": 8}
PRINTED_STATIONS = 3
PRINTED_FORKS = 1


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
