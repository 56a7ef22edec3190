"""Counting on the board, as a judge would do it aloud."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from eventcore.game import Seat

from .components import Board, is_refill, value
from .events import Pop, Walk
from .routes import ROUTES
from .state import Table

# A board can fork so often that its ways are beyond counting.
_MOST_WAYS = 8

Way = tuple[str, ...]


def progress(table: Table, seat: Seat) -> float:
    board = table.race.board
    left = _steps_to_finish(board)
    return max(0.0, 1 - left[table.hedgehogs[seat].space] / left[board.start])


def workings(table: Table, seat: Seat, move: Walk | Pop, names: tuple[str, ...]) -> Iterator[str]:
    board, hedgehog = table.race.board, table.hedgehogs[seat]
    yield _standing(table, seat, names)
    if isinstance(move, Pop):
        yield from (_standing(table, other, names) for other in range(len(names)) if other != seat)
    elif hedgehog.has_balloon or (is_refill(move.card) and table.race.refill == "moves"):
        for way in islice(_forward(board, (hedgehog.space,), value(move.card)), _MOST_WAYS):
            yield f"Forward {_counted(way)}."
    elif is_refill(move.card):
        yield f"The card gives a new balloon on the spot, at {hedgehog.space}."
    else:
        yield from islice(_returns(table, seat, move.card), _MOST_WAYS)


def _standing(table: Table, seat: Seat, names: tuple[str, ...]) -> str:
    if seat in table.left:
        return f"{names[seat]} has left the game."
    hedgehog = table.hedgehogs[seat]
    station = ", a filling station," if table.race.board.is_station(hedgehog.space) else ""
    balloon = "with" if hedgehog.has_balloon else "without"
    return f"{names[seat]} stands on {hedgehog.space}{station} {balloon} a balloon."


def _returns(table: Table, seat: Seat, card: str) -> Iterator[str]:
    board, hedgehog = table.race.board, table.hedgehogs[seat]
    choices = {"all_or_none": "all or none", "any": "any number", "all": "all"}[table.race.leftover]
    for way in _back(board, (hedgehog.space,), value(card)):
        left = value(card) - (len(way) - 1)
        if not board.is_station(way[-1]):
            yield f"Back {_counted(way)}, short of a filling station."
            continue
        yield f"Back {_counted(way)}, a filling station: a new balloon, and {left} left to use ({choices})."
        for onward in _forward(board, way[-1:], left) if left else ():
            if onward[-1] in ROUTES[table.race, hedgehog][card].ends:
                yield f"Then forward {_counted(onward)}."


def _forward(board: Board, way: Way, points: int) -> Iterator[Way]:
    if not points or way[-1] == board.finish:
        yield way
        return
    for space in sorted(board.ahead(way[-1:])):
        yield from _forward(board, (*way, space), points - 1)


def _back(board: Board, way: Way, points: int) -> Iterator[Way]:
    if not points or board.is_station(way[-1]):
        yield way
        return
    for space in sorted(board.behind(way[-1:])):
        yield from _back(board, (*way, space), points - 1)


def _counted(way: Way) -> str:
    return f"{len(way) - 1}: {' > '.join(way)}"


@lru_cache(maxsize=64)
def _steps_to_finish(board: Board) -> dict[str, int]:
    steps = {board.finish: 0}
    for space in reversed(board.in_order()[:-1]):
        steps[space] = 1 + min(steps[after] for after in board.ahead((space,)))
    return steps
