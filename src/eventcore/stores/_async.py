"""A store for asyncio. Calls run in threads of its own; a follower that waits holds none.

asyncio is imported only where a loop already runs, because it is slow to import.
"""

from __future__ import annotations

import builtins
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from typing import Any, ParamSpec, Self, TypeVar

from msgspec import UNSET

from eventcore._log.entries import RulingKind
from eventcore._match import Match
from eventcore._match.rulings import Target
from eventcore._play.playing import Outcomes
from eventcore.game import Move
from eventcore.stores._backend import StoreUnavailable
from eventcore.stores._changes import StoreChange
from eventcore.stores._deadlines import Deadline
from eventcore.stores._following import AsyncFollower, Viewer
from eventcore.stores._store import Store
from eventcore.stores._summaries import Summary
from eventcore.stores._workers import Workers

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = 8


async def in_thread(call: Callable[[], T], workers: Workers | None = None) -> T:
    """The loop's own threads are left alone, so that a stalled store holds up nothing else in the app."""
    import asyncio

    context = copy_context()
    return await asyncio.wrap_future((workers or Workers(1)).submit(lambda: context.run(call)))


class AsyncStore:
    """The methods of a `Store`, to be awaited. A write that is cancelled may still be stored."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._workers = Workers(_THREADS)

    async def create(self, id: str, match: Match) -> None:
        await self._call(self._store.create, id, match)

    async def load(self, id: str) -> Match:
        return await self._call(self._store.load, id)

    async def dumps(self, id: str) -> bytes:
        return await self._call(self._store.dumps, id)

    async def restore(self, id: str, data: bytes, *, expected_version: int | None = None) -> Match:
        return await self._call(self._store.restore, id, data, expected_version=expected_version)

    async def delete(self, id: str, *, expected_version: int | None = None) -> None:
        await self._call(self._store.delete, id, expected_version=expected_version)

    async def add_entropy(self, id: str, entropy: Sequence[str]) -> Match:
        return await self._call(self._store.add_entropy, id, entropy)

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
        return await self._call(
            self._store.play,
            id,
            player,
            move,
            expected_version=expected_version,
            request_id=request_id,
            outcomes=outcomes,
            time=time,
        )

    async def resign(
        self,
        id: str,
        player: str,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
        outcomes: Outcomes | None = None,
        time: str | None = None,
    ) -> Match:
        return await self._call(
            self._store.resign,
            id,
            player,
            expected_version=expected_version,
            request_id=request_id,
            outcomes=outcomes,
            time=time,
        )

    async def append_ruling(
        self,
        id: str,
        kind: RulingKind,
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        facts: Mapping[str, bool | int | str] | None = None,
        expected_version: int | None = None,
        request_id: str | None = None,
        time: str | None = None,
    ) -> Match:
        # A subclass of Store may override this without them.
        optional: dict[str, Any] = {"facts": facts, "request_id": request_id}
        return await self._call(
            self._store.append_ruling,
            id,
            kind,
            target,
            by=by,
            reason=reason,
            expected_version=expected_version,
            time=time,
            **{name: value for name, value in optional.items() if value is not None},
        )

    def follow(
        self, id: str, *, after: int = -1, viewer: Viewer = UNSET, timeout: float | None = None
    ) -> AsyncFollower:
        """For `async for`. It reads nothing before the first entry is asked for."""
        return AsyncFollower(self._store._place(id, after, viewer, timeout))

    async def list(self, *, after: str | None = None, limit: int = 100) -> builtins.list[str]:
        return await self._call(self._store.list, after=after, limit=limit)

    async def find(
        self,
        *,
        player: str | None = None,
        to_move: str | None = None,
        over: bool | None = None,
        game: str | None = None,
        after: str | None = None,
        limit: int = 100,
    ) -> builtins.list[Summary]:
        return await self._call(
            self._store.find, player=player, to_move=to_move, over=over, game=game, after=after, limit=limit
        )

    async def changes(
        self, *, after: int | None = None, limit: int = 1000, wait: float | None = 0
    ) -> builtins.list[StoreChange]:
        return await self._store._changes(after, limit, wait).run_async() or []

    async def close(self) -> None:
        await in_thread(self._store.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _call(self, method: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The timeout runs from now, and not from when a thread is free."""
        deadline = Deadline(self._store._backend.timeout)

        def call() -> T:
            if deadline.passed:
                raise StoreUnavailable("The store was busy with earlier calls until the time was up.")
            with deadline:
                return method(*args, **kwargs)

        return await in_thread(call, self._workers)
