"""Where the spaces of any board lie on a page.

The track winds down in rows. Each space has a rank, its place along the winding, and a lane: the first
path has lane 0, and each further path the nearest lane that is free beside it. Lanes keep their side of
the road round a bend, so they do not cross there.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from .._art import WIDTH
from .board import Board

_HEADROOM = 56
_FOOT = 16
_BARE_LANE = 26

# A rank and a lane.
_Cell = tuple[int, int]


class Spot(Struct, frozen=True):
    x: int
    y: int
    row: int

    @property
    def heading(self) -> int:
        """1 where the way forward is to the right, and -1 where it is to the left."""
        return -1 if self.row % 2 else 1


class Layout(Struct, frozen=True):
    """`roads` has, for each path, the points that it runs through."""

    spaces: dict[str, Spot]
    roads: list[list[Spot]]
    height: int


def lay_out(board: Board, columns: int, margin: int) -> Layout:
    """`margin` is the distance from the edge of the page to the middle of an outer column."""
    ranks = _ranks(board)
    cells: dict[str, _Cell] = {}
    roads = []
    for path, lane in zip(board.paths, _lanes(board, ranks), strict=True):
        for space in path:
            cells.setdefault(space, (ranks[space], lane))
        roads.append(list(_road([cells[space] for space in path], lane, columns)))
    levels, height = _levels(roads, {(rank // columns, lane) for rank, lane in cells.values()}, columns)

    def spot(cell: _Cell) -> Spot:
        row, column = divmod(cell[0], columns)
        x = margin + column * (WIDTH - 2 * margin) // (columns - 1)
        return Spot(WIDTH - x if row % 2 else x, levels[row, cell[1]], row)

    spaces = {space: spot(cell) for space, cell in cells.items()}
    return Layout(spaces, [[spot(cell) for cell in road] for road in roads], height)


def _ranks(board: Board) -> dict[str, int]:
    """A junction ranks by the longest way to it, and the spaces between two junctions spread out evenly."""
    ranks: dict[str, int] = {}
    for space in board.in_order():
        ranks[space] = max((ranks[before] + 1 for before in board.behind((space,))), default=0)
    junctions = {space for path in board.paths for space in (path[0], path[-1])}
    for path in board.paths:
        for first, last in pairwise(place for place, space in enumerate(path) if space in junctions):
            low, high = ranks[path[first]], ranks[path[last]]
            for step, space in enumerate(path[first + 1 : last], 1):
                ranks[space] = low + (high - low) * step // (last - first)
    return ranks


def _lanes(board: Board, ranks: dict[str, int]) -> Iterator[int]:
    # Each lane's taken ranks, as bits.
    taken: defaultdict[int, int] = defaultdict(int)
    for path in board.paths:
        span = (1 << ranks[path[-1]]) - (2 << ranks[path[0]])
        lane = 1 if taken else 0
        while taken[lane] & span:
            lane += 1
        taken[lane] |= span
        yield lane


def _road(stops: list[_Cell], lane: int, columns: int) -> Iterator[_Cell]:
    """The stops, and between them the cells where the road takes its lane, bends, and leaves its lane."""
    for (low, own), (high, _) in pairwise(stops):
        yield low, own
        bends = range((low // columns + 1) * columns, high + 1, columns)
        between = {low + 1, high - 1, *bends, *(rank - 1 for rank in bends)} - {low, high}
        if high - low == 2 and (low + 1) % (2 * columns) == 0 and lane:
            # A side path that rejoins just past the inside of a bend cuts the corner.
            continue
        yield from ((rank, lane) for rank in sorted(between))
    yield stops[-1]


def _levels(roads: list[list[_Cell]], settled: set[_Cell], columns: int) -> tuple[dict[_Cell, int], int]:
    """The y of each row's lanes, and the height of all. One with spaces leaves room for hedgehogs."""
    used = {(rank // columns, lane) for road in roads for rank, lane in road}
    levels, y = {}, 0
    for level in sorted(used, key=lambda each: (each[0], each[1] if each[0] % 2 else -each[1])):
        y += _HEADROOM + _FOOT if level in settled else _BARE_LANE
        levels[level] = y - _FOOT + 6
    return levels, y + _FOOT
