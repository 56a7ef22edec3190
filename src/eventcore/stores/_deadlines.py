"""One call of a store may wait several times. All those waits share the call's timeout."""

from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import Self

# So that a call which spent its time verifying a long game can still write to a store that is well.
_GRACE_SECONDS = 0.25

_deadline = ContextVar("deadline", default=inf)


class Deadline:
    """While this is entered, waits end that many seconds after it was made, or when an outer one says."""

    def __init__(self, seconds: float) -> None:
        self._at = min(monotonic() + seconds, _deadline.get())

    @property
    def passed(self) -> bool:
        return monotonic() > self._at

    def __enter__(self) -> Self:
        self._outer = _deadline.set(self._at)
        return self

    def __exit__(self, *error: object) -> None:
        _deadline.reset(self._outer)


def seconds_left(timeout: float) -> float:
    """How long a back end with that timeout may wait now."""
    return min(timeout, max(_deadline.get() - monotonic(), _GRACE_SECONDS))
