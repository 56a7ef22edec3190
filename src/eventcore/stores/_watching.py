"""One thread a store looks for the writes of other processes, and wakes only those whom they concern."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import inf
from threading import Event, Lock, Thread
from time import monotonic

from eventcore.stores._backend import FullBackend, StoreUnavailable
from eventcore.stores._workers import Workers

Alarm = Callable[[], object]

RETRY_SECONDS = 0.5
_IDLE_SECONDS = 2.0
# Well under the connections of a store, so that followers leave room for moves.
_READERS = 4


class Watcher:
    """Those who wait, by game. A wake-up only says when to read again, so it never carries an entry."""

    def __init__(self, backend: FullBackend) -> None:
        self.backend = backend
        self.readers = Workers(_READERS)
        self.closed = False
        self.heard_at = -inf
        """When the back end last answered."""
        self._begin()

    def _begin(self) -> None:
        self.in_outage = False
        """If so, everybody will be woken when it is over."""
        self._alarms: dict[str, set[Alarm]] = {}
        self._versions: dict[str, int] = {}
        self._lock = Lock()
        self._closing = Event()
        self._listening = self._looking = False
        self._needed_at, self._looked_at = monotonic(), -inf
        self._process = os.getpid()

    @property
    def is_alert(self) -> bool:
        """Whether it has just looked, so that whoever was not woken has no news."""
        return not self.in_outage and monotonic() < self._looked_at + RETRY_SECONDS

    @contextmanager
    def watching(self, id: str, version: int, alarm: Alarm) -> Iterator[None]:
        if self._process != os.getpid():
            self._begin()
        with self._lock:
            if not self._looking:
                Thread(target=self._look, name="eventcore-watcher", daemon=True).start()
                self._looking = True
            self._alarms.setdefault(id, set()).add(alarm)
            self._versions[id] = version
            first, self._listening = not self._listening, True
        try:
            if first and not self.closed:
                self.backend.listen(self.wake)
            yield
        finally:
            with self._lock:
                self._needed_at = monotonic()
                self._alarms[id].discard(alarm)
                if not self._alarms[id]:
                    del self._alarms[id], self._versions[id]

    def wake(self, id: str | None) -> None:
        """Wakes those who wait for that game, or all."""
        if id is None or id in self._alarms:
            with self._lock:
                games = self._alarms.values() if id is None else [self._alarms.get(id, set())]
                alarms = [alarm for game in games for alarm in game]
            for alarm in alarms:
                alarm()

    def close(self) -> None:
        self.closed = True
        self._closing.set()
        self.wake(None)

    def _look(self) -> None:
        rounds, stamps = None, None
        while self._is_needed():
            try:
                rounds = rounds or self.backend._watch(self._followed)
                stamps, before = next(rounds), stamps
            except Exception as error:
                rounds, stamps = None, None
                self.in_outage = isinstance(error, StoreUnavailable)
                if not self.in_outage:
                    # Those whom it concerns will meet it in their own reads, and raise it.
                    self.wake(None)
                self._closing.wait(RETRY_SECONDS)
            else:
                self.in_outage = False
                self._wake_for(stamps, before)
                self.heard_at = self._looked_at = monotonic()
                self._closing.wait(self.backend.poll_seconds)

    def _wake_for(self, stamps: Mapping[str, object], before: Mapping[str, object] | None) -> None:
        if before is None:
            self.wake(None)
        elif stamps != before:
            for id, stamp in stamps.items():
                if id not in before or before[id] != stamp:
                    self.wake(id)

    def _followed(self) -> Mapping[str, int]:
        with self._lock:
            return dict(self._versions)

    def _is_needed(self) -> bool:
        with self._lock:
            if self.closed or (not self._alarms and monotonic() > self._needed_at + _IDLE_SECONDS):
                self._looking = self.in_outage = False
                return False
            return True
