"""A store for asyncio. Calls run in worker threads; a follower that waits holds none.

asyncio is imported only where a loop already runs, because it is slow to import.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, Self, TypeVar

from msgspec import UNSET

from eventcore._log.entries import Entry, RulingKind
from eventcore._match import Match
from eventcore._play.playing import Outcomes
from eventcore.game import Move
from eventcore.stores._following import Cursor, Viewer
from eventcore.stores._store import Store

P = ParamSpec("P")
T = TypeVar("T")


async def in_thread(call: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    import asyncio

    return await asyncio.to_thread(call, *args, **kwargs)


class AsyncStore:
    """The methods of a `Store`, to be awaited. A write that is cancelled may still be stored."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def create(self, id: str, match: Match) -> None:
        await in_thread(self._store.create, id, match)

    async def load(self, id: str) -> Match:
        return await in_thread(self._store.load, id)

    async def dumps(self, id: str) -> bytes:
        return await in_thread(self._store.dumps, id)

    async def play(
        self,
        id: str,
        player: str,
        move: Move | str,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
        outcomes: Outcomes | None = None,
        time: str | None = None,
    ) -> Match:
        return await in_thread(
            self._store.play,
            id,
            player,
            move,
            expected_version=expected_version,
            request_id=request_id,
            outcomes=outcomes,
            time=time,
        )

    async def append_ruling(
        self,
        id: str,
        kind: RulingKind,
        target: int | str | None = None,
        *,
        by: str,
        reason: str = "",
        expected_version: int | None = None,
        time: str | None = None,
    ) -> Match:
        append = self._store.append_ruling
        return await in_thread(
            append, id, kind, target, by=by, reason=reason, expected_version=expected_version, time=time
        )

    async def list(self, *, after: str | None = None, limit: int = 100) -> builtins.list[str]:
        return await in_thread(self._store.list, after=after, limit=limit)

    def follow(
        self, id: str, *, after: int = -1, viewer: Viewer = UNSET, timeout: float | None = None
    ) -> AsyncFollower:
        """For `async for`. It reads nothing before the first entry is asked for."""
        return AsyncFollower(self._store._cursor(id, after, viewer, timeout))

    async def close(self) -> None:
        await in_thread(self._store.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()


class AsyncFollower:
    """The iterator that `AsyncStore.follow` gives. Cancelling a wait loses no entry."""

    def __init__(self, _cursor: Cursor) -> None:
        import asyncio

        self._cursor = _cursor
        self._woken = asyncio.Event()
        self._polling: asyncio.Future[float] | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Entry:
        import asyncio

        cursor, deadline, loop = self._cursor, self._cursor.deadline(), asyncio.get_running_loop()

        def wake() -> None:
            # A writer must not fail because a follower's loop was closed under it.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._woken.set)

        await asyncio.sleep(0)  # So that a long backlog lets other tasks run.
        if self._polling and not self._polling.done():
            # A cancelled call left this running, and two polls at once could give an entry twice.
            await asyncio.wait([self._polling])
        while not cursor.stopped:
            if entry := next(cursor.ready, None):
                return entry
            self._woken.clear()
            with cursor.watching(wake):
                self._polling = loop.run_in_executor(None, cursor.poll, deadline)
                if pause := await asyncio.shield(self._polling):
                    timer = loop.call_later(pause, self._woken.set)
                    try:
                        await self._woken.wait()
                    finally:
                        timer.cancel()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Ends the iteration, even while another task waits in it."""
        self._cursor.stop()
        self._woken.set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()
