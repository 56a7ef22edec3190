"""The iterators that follow one game."""

from collections.abc import Iterator
from typing import Self

from msgspec import UNSET, UnsetType

from eventcore._base.errors import Conflict
from eventcore._base.text import quote
from eventcore._log.entries import Entry
from eventcore._match import Match
from eventcore.stores._backend import HEADER
from eventcore.stores._games import Games, Snapshot
from eventcore.stores._watching import Waiter, Watcher

# A player's name, None for a spectator, or UNSET for the full log.
Viewer = str | UnsetType | None
# The game as it stands, and as the follower may see it.
_News = tuple[Snapshot, Match]


class Subscription:
    """How far a follower has come in its game. `pending` has the entries that it has read but not given."""

    def __init__(
        self, games: Games, watcher: Watcher, id: str, after: int, viewer: Viewer, timeout: float | None
    ) -> None:
        self._games = games
        self._id = id
        self._after = after
        self._viewer = viewer
        self._seen: Snapshot | None = None
        self.waiter = Waiter(watcher, id, self._read, timeout)
        self.pending: Iterator[Entry] = iter(())

    def refill(self) -> None:
        """Reads the game as it stands, the first time, and after that waits for it to go on."""
        self._advance(self.waiter.wait(self._seen.match.version if self._seen else HEADER))

    async def refill_async(self) -> None:
        self._advance(await self.waiter.wait_async(self._seen.match.version if self._seen else HEADER))

    def _advance(self, news: _News | None) -> None:
        if news is None:
            self.waiter.stop()
            return
        self._seen, shown = news
        self.pending = shown.entries(after=self._after)
        self._after = max(self._after, shown.version)

    def _read(self) -> _News | None:
        seen = self._seen
        now = self._games.current(self._id, seen)
        match = now.match
        if seen:
            version = seen.match.version
            if match.version < version or match.entry(version) != seen.match.entry(version):
                message = f"The game {quote(self._id)} was cut or replaced while it was followed."
                raise Conflict(message, cause="replaced", version=match.version)
            if match.version == version:
                return None
        return now, match if self._viewer is UNSET else match.view(self._viewer)


class Follower:
    """The iterator that `Store.follow` gives. As a context manager, it closes itself."""

    def __init__(self, _subscription: Subscription) -> None:
        self._subscription = _subscription
        _subscription.refill()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Entry:
        while not self._subscription.waiter.stopped:
            if entry := next(self._subscription.pending, None):
                return entry
            self._subscription.refill()
        raise StopIteration

    def close(self) -> None:
        """Ends the iteration, even while another thread waits in it."""
        self._subscription.waiter.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class AsyncFollower:
    """The iterator that `AsyncStore.follow` gives. Cancelling a wait loses no entry."""

    def __init__(self, _subscription: Subscription) -> None:
        self._subscription = _subscription

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Entry:
        import asyncio

        await asyncio.sleep(0)  # So that a long backlog lets other tasks run.
        while not self._subscription.waiter.stopped:
            if entry := next(self._subscription.pending, None):
                return entry
            await self._subscription.refill_async()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Ends the iteration, even while another task waits in it."""
        self._subscription.waiter.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()
