"""Follows a game. A wake-up only says when to read again, so losing one loses no entry."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from math import inf
from threading import Event, Lock
from time import monotonic
from typing import Self

from msgspec import UNSET, UnsetType

from eventcore._base.errors import Conflict, StoreError
from eventcore._base.text import quote
from eventcore._log.entries import Entry
from eventcore.stores._backend import Backend, StoreUnavailable
from eventcore.stores._snapshots import Snapshot, Snapshots

# A player's name, None for a spectator, or UNSET for the full log.
Viewer = str | UnsetType | None
Alarm = Callable[[], object]

_RETRY_SECONDS = 0.5


class Watchers:
    """The followers that are waiting, by game."""

    def __init__(self, backend: Backend) -> None:
        self.closed = False
        self.backend = backend
        self._listening = False
        self._alarms: dict[str, set[Alarm]] = {}
        self._lock = Lock()

    @contextmanager
    def watching(self, id: str, alarm: Alarm) -> Iterator[None]:
        with self._lock:
            self._alarms.setdefault(id, set()).add(alarm)
            first, self._listening = not self._listening, True
        try:
            if first and not self.closed:
                self.backend.listen(self.wake)
            yield
        finally:
            with self._lock:
                self._alarms[id].discard(alarm)
                if not self._alarms[id]:
                    del self._alarms[id]

    def wake(self, id: str | None) -> None:
        """Wakes those who follow that game, or all."""
        if id is None or id in self._alarms:
            with self._lock:
                games = self._alarms.values() if id is None else [self._alarms.get(id, set())]
                alarms = [alarm for game in games for alarm in game]
            for alarm in alarms:
                alarm()

    def close(self) -> None:
        self.closed = True
        self.wake(None)


class Cursor:
    """A follower's place in a game. It never waits, so threads and asyncio can each do that their way."""

    def __init__(
        self,
        snapshots: Snapshots,
        watchers: Watchers,
        id: str,
        after: int,
        viewer: Viewer,
        timeout: float | None,
    ) -> None:
        self._snapshots = snapshots
        self._watchers = watchers
        self._id = id
        self._after = after
        self._viewer = viewer
        self._timeout = inf if timeout is None else timeout
        self._seen: Snapshot | None = None
        self._stopped = False
        self.ready: Iterator[Entry] = iter(())

    @property
    def stopped(self) -> bool:
        return self._stopped or self._watchers.closed

    def stop(self) -> None:
        self._stopped = True

    def watching(self, alarm: Alarm) -> AbstractContextManager[None]:
        return self._watchers.watching(self._id, alarm)

    def deadline(self) -> float:
        return monotonic() + self._timeout

    def fetch(self) -> bool:
        """Puts any new entries into `ready`, and says whether there were some."""
        now = self._snapshots.current(self._id, self._seen)
        match, seen = now.match, (self._seen or now).match
        if match.version < seen.version or match.entry(seen.version) != seen.entry(seen.version):
            raise Conflict(f"The game {quote(self._id)} was cut or replaced while it was followed.")
        self._seen = now
        shown = match if self._viewer is UNSET else match.view(self._viewer)
        if match.version <= self._after:
            return False
        self.ready, self._after = shown.entries(after=self._after), match.version
        return True

    def poll(self, deadline: float) -> float:
        """Fetches, and says how long to wait. At the deadline it stops, or raises an outage."""
        try:
            if self.stopped or self.fetch():
                return 0
            pause = self._watchers.backend.poll_seconds
        except StoreError as error:
            if self.stopped:
                return 0
            if not isinstance(error, StoreUnavailable) or self._seen is None or monotonic() >= deadline:
                raise
            pause = _RETRY_SECONDS
        else:
            if monotonic() >= deadline:
                self.stop()
        return max(0, min(pause, deadline - monotonic()))


class Follower:
    """The iterator that `Store.follow` gives. As a context manager, it closes itself."""

    def __init__(self, _cursor: Cursor) -> None:
        self._cursor = _cursor
        self._woken = Event()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Entry:
        cursor, deadline = self._cursor, self._cursor.deadline()
        while not cursor.stopped:
            if entry := next(cursor.ready, None):
                return entry
            self._woken.clear()
            with cursor.watching(self._woken.set):
                self._woken.wait(cursor.poll(deadline))
        raise StopIteration

    def close(self) -> None:
        """Ends the iteration, even while another thread waits in it."""
        self._cursor.stop()
        self._woken.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
