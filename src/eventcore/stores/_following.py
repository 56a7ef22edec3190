"""Follows one game."""

from collections.abc import Iterator
from typing import Self

from msgspec import UNSET, Struct, UnsetType

from eventcore._base.errors import Conflict
from eventcore._base.text import quote
from eventcore._log.entries import Entry
from eventcore._match import Match
from eventcore.stores._backend import HEADER
from eventcore.stores._snapshots import Snapshot, Snapshots
from eventcore.stores._waiting import Wait
from eventcore.stores._watching import Watcher

# A player's name, None for a spectator, or UNSET for the full log.
Viewer = str | UnsetType | None


class News(Struct, frozen=True):
    """The game as it stands, and as the follower may see it."""

    snapshot: Snapshot
    shown: Match


class Bookmark:
    """Where a follower is in its game. `ready` has the entries that it has read and not yet given."""

    def __init__(
        self,
        snapshots: Snapshots,
        watcher: Watcher,
        id: str,
        after: int,
        viewer: Viewer,
        timeout: float | None,
    ) -> None:
        self._snapshots = snapshots
        self._watcher = watcher
        self._id = id
        self._after = after
        self._viewer = viewer
        self._timeout = timeout
        self._seen: Snapshot | None = None
        self._wait: Wait[News] | None = None
        self._stopped = False
        self.ready: Iterator[Entry] = iter(())

    @property
    def stopped(self) -> bool:
        return self._stopped or self._watcher.closed

    def stop(self) -> None:
        self._stopped = True
        if self._wait:
            self._wait.stop()

    def wait(self) -> Wait[News]:
        """The wait for the game as it stands, the first time, and after that for the game to go on."""
        seen = self._seen
        version = seen.match.version if seen else HEADER
        self._wait = Wait(
            self._watcher, self._id, version, lambda: self._news(seen), self._timeout, answered=bool(seen)
        )
        if self._stopped:
            self._wait.stop()
        return self._wait

    def take(self, news: News | None) -> None:
        """Moves on by what a wait gave. If it gave nothing, that is the end."""
        if news is None:
            self._stopped = True
            return
        self._seen, self.ready = news.snapshot, news.shown.entries(after=self._after)
        self._after = max(self._after, news.shown.version)

    def _news(self, seen: Snapshot | None) -> News | None:
        now = self._snapshots.current(self._id, seen)
        match = now.match
        if seen:
            version = seen.match.version
            if match.version < version or match.entry(version) != seen.match.entry(version):
                message = f"The game {quote(self._id)} was cut or replaced while it was followed."
                raise Conflict(message, cause="replaced", version=match.version)
            if match.version == version:
                return None
        return News(now, match if self._viewer is UNSET else match.view(self._viewer))


class Follower:
    """The iterator that `Store.follow` gives. As a context manager, it closes itself."""

    def __init__(self, _bookmark: Bookmark) -> None:
        self._bookmark = _bookmark
        _bookmark.take(_bookmark.wait().run())

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Entry:
        bookmark = self._bookmark
        while not bookmark.stopped:
            if entry := next(bookmark.ready, None):
                return entry
            bookmark.take(bookmark.wait().run())
        raise StopIteration

    def close(self) -> None:
        """Ends the iteration, even while another thread waits in it."""
        self._bookmark.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class AsyncFollower:
    """The iterator that `AsyncStore.follow` gives. Cancelling a wait loses no entry."""

    def __init__(self, _bookmark: Bookmark) -> None:
        self._bookmark = _bookmark

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Entry:
        import asyncio

        await asyncio.sleep(0)  # So that a long backlog lets other tasks run.
        bookmark = self._bookmark
        while not bookmark.stopped:
            if entry := next(bookmark.ready, None):
                return entry
            bookmark.take(await bookmark.wait().run_async())
        raise StopAsyncIteration

    async def aclose(self) -> None:
        """Ends the iteration, even while another task waits in it."""
        self._bookmark.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()
