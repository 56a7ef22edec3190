"""The track, drawn in a terminal."""

from collections.abc import Iterator

from .state import DECK, DISCARD, Table

_WIDTH = 76


def picture(table: Table, names: tuple[str, ...]) -> str:
    """Each path as a row of spaces, with the hedgehogs' numbers under the spaces where they stand."""
    board = table.race.board
    lines: list[str] = []
    for number, path in enumerate(board.paths):
        drawn = path[1:-1] if number else path
        cells = [
            (f"[{space}]" if board.is_station(space) else space, _marks(table, space)) for space in drawn
        ]
        if number:
            cells = [(f"fork: {path[0]} >", ""), *cells, (f"> {path[-1]}", "")]
        lines += _rows(cells)
    key = "  ".join(
        f"{_mark(table, seat)} {name}" for seat, name in enumerate(names) if seat not in table.left
    )
    piles = f"deck {table.cards.size(DECK)}, discard pile {table.cards.size(DISCARD)}"
    piles = piles if table.cards.followed else "cards are not followed"
    return "\n".join((*lines, f"{key}    (o balloon, x none, [ ] station; {piles})"))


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
