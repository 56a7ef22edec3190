"""Counting on the board, as a judge would do it aloud."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby, islice

from eventcore.game import Scene, Seat

from .board import Board, Way
from .components import is_refill, value
from .events import Advanced, Pop, Walk, WalkedBack
from .rules import walk_without_a_balloon, ways
from .state import Table

# A board can fork so often that its ways are too many to list.
_MOST_LINES = 8
_MOST_WAYS = 50

_LEFTOVER = {"all_or_none": "all or none", "any": "any number", "all": "all"}


def progress(table: Table, seat: Seat) -> float:
    board = table.race.board
    left = _steps_to_finish(board)
    return max(0.0, 1 - left[table.hedgehogs[seat].space] / left[board.start])


def workings(table: Table, seat: Seat, move: Walk | Pop, names: tuple[str, ...]) -> Iterator[str]:
    yield _standing(table, seat, names)
    if isinstance(move, Pop):
        yield from (_standing(table, other, names) for other in range(len(names)) if other != seat)
        return
    hedgehog = table.hedgehogs[seat]
    allowed = sorted(islice(chain(*ways(table.race, hedgehog, move.card)), _MOST_WAYS))
    if not hedgehog.has_balloon and not is_refill(move.card):
        yield from islice(_ways_back(table, allowed, value(move.card)), _MOST_LINES)
    elif not hedgehog.has_balloon and allowed == [Way((hedgehog.space,))]:
        yield f"The card gives a new balloon on the spot, at {hedgehog.space}."
    else:
        yield from (f"Forward {_counted(way.forward)}." for way in allowed[:_MOST_LINES])


def commentary(scene: Scene[Table]) -> Iterator[str]:
    taken = ways_taken(scene)
    if not taken or len((way := taken[0]).spaces) == 1:
        return
    legs = {"back": way.back, "forward": way.forward}
    told = ", then ".join(f"{name} {_counted(leg)}" for name, leg in legs.items() if len(leg) > 1)
    yield f"{told[0].upper()}{told[1:]}{', or by another way' * (len(taken) > 1)}."


def ways_taken(scene: Scene[Table]) -> list[Way]:
    """One way to where a walk ended, and a second if there are more. A miscount has none."""
    table, seat, move = scene.before, scene.seat, scene.move
    if table is None or seat is None or not isinstance(move, Walk):
        return []
    with_balloon, without = ways(table.race, table.hedgehogs[seat], move.card)
    taken = with_balloon if move.to in with_balloon.ends else without
    return sorted(islice(taken.to(move.to), 2))


def _standing(table: Table, seat: Seat, names: tuple[str, ...]) -> str:
    if seat in table.left:
        return f"{names[seat]} has left the game."
    hedgehog = table.hedgehogs[seat]
    station = ", a filling station," if table.race.board.is_station(hedgehog.space) else ""
    balloon = "with" if hedgehog.has_balloon else "without"
    return f"{names[seat]} stands on {hedgehog.space}{station} {balloon} a balloon."


def _ways_back(table: Table, allowed: list[Way], points: int) -> Iterator[str]:
    """Each way back, followed by the ways on from its station. `allowed` is sorted."""
    for back, group in groupby(allowed, key=lambda way: way.back):
        if not table.race.board.is_station(back[-1]):
            yield f"Back {_counted(back)}, short of a filling station."
            continue
        left, choices = points - (len(back) - 1), _LEFTOVER[table.race.leftover]
        yield f"Back {_counted(back)}, a filling station: a new balloon, and {left} left to use ({choices})."
        onward = [way.forward for way in group if len(way.forward) > 1]
        # A way that stops early needs no line, as it is the beginning of a longer one.
        beginnings = {spaces[:-1] for spaces in onward}
        yield from (f"Then forward {_counted(spaces)}." for spaces in onward if spaces not in beginnings)


def _counted(spaces: tuple[str, ...]) -> str:
    return f"{len(spaces) - 1}: {' > '.join(spaces)}"


@lru_cache(maxsize=64)
def _steps_to_finish(board: Board) -> dict[str, int]:
    steps = {board.finish: 0}
    for space in reversed(board.in_order()[:-1]):
        steps[space] = 1 + min(steps[after] for after in board.ahead((space,)))
    return steps


def label(table: Table, seat: Seat, move: Walk | Pop, names: tuple[str, ...]) -> str:
    if isinstance(move, Pop):
        return f"Pop {'nobody' if move.target is None else names[move.target]}"
    hedgehog = table.hedgehogs[seat]
    walked = Advanced if hedgehog.has_balloon else walk_without_a_balloon(table.race, hedgehog, move)
    card = f"Refill {value(move.card)}" if is_refill(move.card) else move.card
    if move.to == hedgehog.space and is_refill(move.card):
        return f"{card}: New balloon"
    way = {Advanced: "Walk to", WalkedBack: "Walk back to"}.get(walked, "New balloon, end on")
    return f"{card}: {way} {move.to}"
