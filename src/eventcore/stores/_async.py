"""A store for asyncio. Calls run in threads of its own; a follower that waits holds none.

asyncio is imported only where a loop already runs, because it is slow to import.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Coroutine
from contextvars import copy_context
from functools import wraps
from math import inf
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from msgspec import UNSET

from eventcore.stores._backend import StoreUnavailable, time_is_up, time_limit
from eventcore.stores._following import AsyncFollower, Viewer
from eventcore.stores._queries import StoreChange
from eventcore.stores._store import Store
from eventcore.stores._workers import Workers

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = 8


async def in_thread(call: Callable[[], T], workers: Workers | None = None, timeout: float = inf) -> T:
    """The loop's own threads are left alone, so that a stalled store holds up nothing else in the app."""
    import asyncio

    def call_if_in_time() -> T:
        if time_is_up():
            raise StoreUnavailable("The store was busy with earlier calls until the time was up.")
        return call()

    # The timeout runs from now, and not from when a thread is free.
    with time_limit(timeout):
        context = copy_context()
    return await asyncio.wrap_future((workers or Workers(1)).submit(lambda: context.run(call_if_in_time)))


def _awaited(
    method: Callable[Concatenate[Store, P], T],
) -> Callable[Concatenate[AsyncStore, P], Coroutine[Any, Any, T]]:
    """That method of `Store`, with its signature and docstring, as a method of `AsyncStore`."""

    @wraps(method)
    async def call(self: AsyncStore, /, *args: P.args, **kwargs: P.kwargs) -> T:
        # By name, as the store may be of a subclass.
        own: Callable[P, T] = getattr(self._store, method.__name__)
        return await in_thread(lambda: own(*args, **kwargs), self._workers, self._store._backend.timeout)

    return call


class AsyncStore:
    """The methods of a `Store`, to be awaited. A write that is cancelled may still be stored."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._workers = Workers(_THREADS)

    create = _awaited(Store.create)
    load = _awaited(Store.load)
    dumps = _awaited(Store.dumps)
    restore = _awaited(Store.restore)
    delete = _awaited(Store.delete)
    add_entropy = _awaited(Store.add_entropy)
    play = _awaited(Store.play)
    resign = _awaited(Store.resign)
    append_ruling = _awaited(Store.append_ruling)
    list = _awaited(Store.list)
    find = _awaited(Store.find)

    def follow(
        self,
        id: str,
        *,
        after: int = -1,
        viewer: Viewer = UNSET,
        with_secrets: bool = False,
        timeout: float | None = None,
    ) -> AsyncFollower:
        """For `async for`. It reads nothing before the first entry is asked for."""
        return AsyncFollower(self._store._subscribe(id, after, viewer, with_secrets, timeout))

    async def changes(
        self, *, after: int | None = None, limit: int = 1000, wait: float | None = 0
    ) -> builtins.list[StoreChange]:
        """Like `Store.changes`."""
        return await self._store._changes(after, limit, wait).wait_async(after or 0) or []

    async def close(self) -> None:
        """Like `Store.close`."""
        await in_thread(self._store.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()
