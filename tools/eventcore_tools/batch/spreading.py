"""Hands items to a pool of workers in parcels, a bounded number at a time, and keeps their order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from time import perf_counter
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from eventcore_tools.batch.failures import Failure, attempt
from eventcore_tools.console import exits

T = TypeVar("T")
R = TypeVar("R")

# A parcel is long enough to pay for its journey, and short enough that all workers finish together.
_PARCEL_SECONDS = 0.1
_PARCEL_ITEMS = 256
_PARCEL_BYTES = 4 << 20
_PARCELS_A_WORKER = 4
_TRIES_ALONE = 2

_FATAL = Failure(exits.BUG, "Each worker that took this game died, perhaps for lack of memory.")

# Waits for the answer to a parcel. It is None if the worker was lost.
Ticket = Callable[[], bytes | None]


class Pool(Protocol):
    def workers(self) -> int:
        """How many parcels can be worked on at once."""

    def submit(self, parcel: bytes) -> Ticket:
        """Has a worker call `perform` on the parcel."""

    def close(self) -> None:
        """Drops the work in flight, and leaves no process of ours behind."""


def perform(parcel: bytes) -> bytes:
    """A worker's part: the result for each item of a parcel, and the seconds that they took."""
    work, items = pickle.loads(parcel)
    start = perf_counter()
    results = [attempt(work, pickle.loads(item)) for item in items]
    return pickle.dumps((results, perf_counter() - start))


class _Sent(Struct, frozen=True):
    """The items of a parcel, each with whether it went along or was kept for this process."""

    items: list[tuple[Any, bool]]
    ticket: Ticket


def spread(
    pool: Pool, work: Callable[[T], R], items: Iterator[T], pack: Callable[[T], T | None]
) -> Iterator[tuple[T, R | Failure]]:
    """Each item with its result, in order. The items of a lost parcel are sent again, one by one."""

    def send(some: Iterator[T]) -> _Sent | None:
        taken, packed, size = [], [], 0
        for item in some:
            portable = pack(item)
            taken.append((item, portable is not None))
            if portable is not None:
                packed.append(pickle.dumps(portable))
                size += len(packed[-1])
            if size > _PARCEL_BYTES:
                break
        return _Sent(taken, pool.submit(pickle.dumps((work, packed)))) if taken else None

    def alone(item: T) -> Any:
        for _ in range(_TRIES_ALONE):
            sent = send(iter([item]))
            if sent and (answer := sent.ticket()):
                results, _ = pickle.loads(answer)
                return results[0] if results else attempt(work, item)
        return _FATAL

    in_flight: deque[_Sent] = deque()
    length = 1
    while True:
        while len(in_flight) < _PARCELS_A_WORKER * pool.workers() and (sent := send(islice(items, length))):
            in_flight.append(sent)
        if not in_flight:
            return
        sent = in_flight.popleft()
        if answer := sent.ticket():
            results, seconds = pickle.loads(answer)
            fitting = int(len(results) * _PARCEL_SECONDS / (seconds or _PARCEL_SECONDS))
            length = max(1, min(fitting, 2 * len(results), _PARCEL_ITEMS))
        else:
            results = (alone(item) for item, went in sent.items if went)
        results = iter(results)
        for item, went in sent.items:
            yield item, next(results) if went else attempt(work, item)
