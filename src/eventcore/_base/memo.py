"""Tables that are computed once."""

from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V], Generic[K, V]):
    """A table that fills itself as it is read, and begins afresh when it reaches a size.

    Each item counts as 1 towards the size, or as what `weigh(key, value)` gives, if some are far larger.
    """

    def __init__(
        self, compute: Callable[[K], V], size: int, weigh: Callable[[K, V], int] | None = None
    ) -> None:
        self._compute = compute
        self._size = size
        self._weigh = weigh
        self._weight = 0

    def __missing__(self, key: K) -> V:
        value = self._compute(key)
        weight = self._weigh(key, value) if self._weigh else 1
        if self._weight + weight > self._size:
            self.clear()
            self._weight = 0
        self[key] = value
        self._weight += weight
        return value
