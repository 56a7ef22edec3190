"""The track and the box, drawn in a terminal."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise

from .board import Board
from .components import POP_CARD, Components, value
from .state import DECK, DISCARD, Table

_WIDTH = 76


def picture(table: Table, names: tuple[str, ...]) -> str:
    """Each path as a row of spaces, with the hedgehogs' numbers under the spaces where they stand."""
    board = table.race.board
    lines: list[str] = []
    for number, path in enumerate(board.paths):
        drawn = path[1:-1] if number else path
        cells = [(_label(board, space), _marks(table, space)) for space in drawn]
        if number:
            cells = [(f"fork: {path[0]} >", ""), *cells, (f"> {path[-1]}", "")]
        lines += _rows(cells)
    key = "  ".join(
        f"{_mark(table, seat)} {name}" for seat, name in enumerate(names) if seat not in table.left
    )
    piles = f"deck {table.cards.size(DECK)}, discard pile {table.cards.size(DISCARD)}"
    piles = piles if table.cards.followed else "cards are not followed"
    return "\n".join((*lines, f"{key}    (o balloon, x none, [ ] station; {piles})"))


def _label(board: Board, space: str) -> str:
    return f"[{space}]" if board.is_station(space) else space


def _mark(table: Table, seat: int) -> str:
    return f"@{seat + 1}{'o' if table.hedgehogs[seat].has_balloon else 'x'}"


def _marks(table: Table, space: str) -> str:
    here = (seat for seat, each in enumerate(table.hedgehogs) if each.space == space)
    return "".join(_mark(table, seat) for seat in here if seat not in table.left)


def _rows(cells: list[tuple[str, str]]) -> Iterator[str]:
    spaces = marks = ""
    for space, mark in cells:
        width = max(len(space), len(mark), 2) + 2
        if spaces and len(spaces) + width > _WIDTH:
            yield from (spaces.rstrip(), marks.rstrip())
            spaces = marks = ""
        spaces, marks = spaces + space.ljust(width), marks + mark.ljust(width)
    yield from (spaces.rstrip(), marks.rstrip())


def box(components: Components) -> str:
    """The paths, cut at each landmark so that their steps can be counted off a real board, and the cards."""
    board = components.board
    lines = [f"Board: {len(board.spaces)} spaces. [ ] marks a filling station."]
    for number, path in enumerate(board.paths, 1):
        lines += ["", f"Path {number}, from {path[0]} to {path[-1]}: {_steps(path)}"]
        stops = [at for at, space in enumerate(path) if at and _landmark(board, space)]
        for first, last in pairwise((0, *stops)):
            stretch = path[first : last + 1]
            title = f"{_steps(stretch):>10} to {_landmark(board, path[last])}:"
            lines += _wrapped(f"{title:<25} ", ", ".join(_label(board, space) for space in stretch))
    return "\n".join((*lines, "", *_cards(components)))


def _wrapped(title: str, text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=title, subsequent_indent=" " * len(title))


def _steps(spaces: tuple[str, ...]) -> str:
    return "1 step" if len(spaces) == 2 else f"{len(spaces) - 1} steps"


def _landmark(board: Board, space: str) -> str:
    """What sets a space apart on a printed board, if anything does."""
    marks = {
        "the finish": space == board.finish,
        "a station": board.is_station(space),
        "a fork": board.is_fork(space),
        "a junction": any(space == path[-1] for path in board.paths[1:]),
    }
    return " and ".join(name for name, is_here in marks.items() if is_here)


def _cards(components: Components) -> Iterator[str]:
    cards, counts = components.cards, components.counts()
    row = "  {:>6}  {:>5}  {:>6}  {:>3}".format
    yield from (f"Cards: {sum(counts.values())}", "", row("Number", "Route", "Refill", "Pop"))
    for number in sorted({value(card) for card in cards if card != POP_CARD}):
        yield row(number, cards.get(str(number), 0), cards.get(f"refill{number}", 0), "").rstrip()
    yield row("In all", counts["route"], counts["refill"], counts["pop"])
