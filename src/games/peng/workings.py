"""Counting on the board, as a judge would do it aloud."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from eventcore.game import Scene, Seat

from .components import Board, is_refill, value
from .events import Pop, Walk
from .routes import ROUTES
from .state import Table

# A board can fork so often that its ways are beyond counting.
_MOST_WAYS = 8
_MOST_TRIED = 200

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


def commentary(scene: Scene[Table]) -> Iterator[str]:
    table, seat, move = scene.before, scene.seat, scene.move
    if table is None or seat is None or not isinstance(move, Walk):
        return
    board, hedgehog = table.race.board, table.hedgehogs[seat]
    ways = ways_taken(table, seat, move)
    if not ways or len(way := ways[0]) == 1:
        return
    if hedgehog.has_balloon or is_refill(move.card):
        told = f"Forward {_counted(way)}"
    else:
        turn = next((step for step, space in enumerate(way) if board.is_station(space)), len(way))
        onward = f", then forward {_counted(way[turn:])}" if way[turn + 1 :] else ""
        told = f"Back {_counted(way[: turn + 1])}{onward}"
    yield f"{told}{', or by another way' * (len(ways) > 1)}."


def ways_taken(table: Table, seat: Seat, move: Walk) -> list[Way]:
    """The ways by which the card leads to where the move ends. There is none for a miscount."""
    board, hedgehog, points = table.race.board, table.hedgehogs[seat], value(move.card)
    with_balloon = ROUTES[table.race, hedgehog][move.card].ends.get(move.to)
    if with_balloon is None:
        return []
    if hedgehog.has_balloon or (is_refill(move.card) and table.race.refill == "moves"):
        ways = _forward(board, (hedgehog.space,), points)
    elif is_refill(move.card):
        return [(hedgehog.space,)]
    else:
        back = islice(_back(board, (hedgehog.space,), points), _MOST_TRIED)
        ways = (
            way
            for each in back
            if board.is_station(each[-1]) == with_balloon
            for way in _onward(table, each, points - (len(each) - 1))
        )
    return [*dict.fromkeys(way for way in islice(ways, _MOST_TRIED) if way[-1] == move.to)]


def _onward(table: Table, back: Way, left: int) -> Iterator[Way]:
    """The way back, with each way on that the points which are left allow."""
    choices = {"all_or_none": {0, left}, "any": range(left + 1), "all": {left}}[table.race.leftover]
    for points in sorted(choices):
        yield from _forward(table.race.board, back, points)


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
