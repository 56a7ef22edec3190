"""Gives each of several takers an item that it accepts."""

from collections import deque
from collections.abc import Container, Sequence


def matching(accepts: Sequence[Container[str]], items: Sequence[str]) -> dict[int, int]:
    """For the index of an item, that of its taker. As many takers as can be get one, early items first."""
    taken: dict[int, int] = {}
    for taker in range(len(accepts)):
        # If all that it accepts are taken, one of their takers may move on to another, and so on.
        freed_by: dict[int, int | None] = {}
        waiting, free = deque[int | None]([None]), None
        while waiting and free is None:
            held = waiting.popleft()
            wanted = accepts[taker if held is None else taken[held]]
            for index, item in enumerate(items):
                if item in wanted and index not in freed_by:
                    freed_by[index] = held
                    if index not in taken:
                        free = index
                        break
                    waiting.append(index)
        while free is not None:
            held = freed_by[free]
            taken[free], free = taker if held is None else taken[held], held
    return taken
