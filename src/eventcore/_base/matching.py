"""Gives each of several takers an item that it accepts: a maximum matching, by augmenting paths."""

from collections import deque
from collections.abc import Container, Sequence


def matching(accepts: Sequence[Container[str]], items: Sequence[str]) -> dict[int, int]:
    """For the index of an item, that of its taker. As many takers as can be get one, early items first.

    With the items "a" and "b", and takers who accept {"a", "b"} and {"a"}, the first takes "a". The second
    accepts nothing else, so the first moves on to "b". That gives {0: 1, 1: 0}.
    """
    taken: dict[int, int] = {}
    for taker in range(len(accepts)):
        # Search outwards for a free item. `wanted_for` has, for each item that was reached, the one that
        # its new taker would give up for it; that is None for the taker who has nothing yet.
        wanted_for: dict[int, int | None] = {}
        waiting, free = deque[int | None]([None]), None
        while waiting and free is None:
            held = waiting.popleft()
            wanted = accepts[taker if held is None else taken[held]]
            for index, item in enumerate(items):
                if item in wanted and index not in wanted_for:
                    wanted_for[index] = held
                    if index not in taken:
                        free = index
                        break
                    waiting.append(index)
        # Back along that path, each taker moves to the item that is now free, and so frees its own.
        while free is not None:
            held = wanted_for[free]
            taken[free] = taker if held is None else taken[held]
            free = held
    return taken
