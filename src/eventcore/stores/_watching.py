"""Waiting for writes. One thread a store polls for those of other processes, and wakes whom they concern."""

import os
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, suppress
from math import inf
from random import SystemRandom
from threading import Event, Lock, Thread
from time import monotonic
from typing import Generic, TypeVar

from eventcore._base.errors import StoreError
from eventcore.stores._backend import ALL_GAMES, Backend, StoreUnavailable
from eventcore.stores._workers import Workers

T = TypeVar("T")

_Alarm = Callable[[], object]
# Yields how many seconds to sleep next. The alarm cuts a sleep short.
_Sleeps = Generator[float, None, None]

_RETRY_SECONDS = 0.5
_IDLE_SECONDS = 2.0
# Well under the connections of a store, so that followers leave room for moves.
_READERS = 4
# A write that bypasses the store, such as an administrator's, wakes nobody. It is noticed at most this late.
_REREAD_SECONDS = 90.0
# When time is up, a read is still waited for, unless the store has answered nobody for this long.
_SILENCE_SECONDS = 0.75


class Watcher:
    """The alarms of those who wait, by game. An alarm only says to read again, and carries no entry."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.readers = Workers(_READERS)
        self.closed = False
        self.last_answer = -inf
        self._reset()

    def _reset(self) -> None:
        self.in_outage = False
        """If so, everybody will be woken when it is over."""
        self._alarms: dict[str, set[_Alarm]] = {}
        self._versions: dict[str, int] = {}
        self._lock = Lock()
        self._closing = Event()
        self._polling = False
        self._last_needed, self._last_poll = monotonic(), -inf
        self._process = os.getpid()

    @property
    def is_up_to_date(self) -> bool:
        """Whether it has just polled, so that whoever was not woken has no news."""
        return not self.in_outage and monotonic() < self._last_poll + _RETRY_SECONDS

    @contextmanager
    def watching(self, id: str, version: int, alarm: _Alarm) -> Iterator[None]:
        if self._process != os.getpid():
            self._reset()
        with self._lock:
            if not self._polling:
                Thread(target=self._poll, name="eventcore-watcher", daemon=True).start()
                self._polling = True
            self._alarms.setdefault(id, set()).add(alarm)
            self._versions[id] = version
        try:
            yield
        finally:
            with self._lock:
                self._last_needed = monotonic()
                self._alarms[id].discard(alarm)
                if not self._alarms[id]:
                    del self._alarms[id], self._versions[id]

    def on_write(self, id: str) -> None:
        """Tells of a write by this very store, which need not wait for a poll."""
        self._wake(id)
        self._wake(ALL_GAMES)

    def close(self) -> None:
        self.closed = True
        self._closing.set()
        self._wake(None)

    def _wake(self, id: str | None) -> None:
        """Wakes those who wait for that game, or for None everybody."""
        if id is None or id in self._alarms:
            with self._lock:
                games = self._alarms.values() if id is None else [self._alarms.get(id, set())]
                alarms = [alarm for game in games for alarm in game]
            for alarm in alarms:
                alarm()

    def _poll(self) -> None:
        rounds, fingerprints = None, None
        while self._is_needed():
            try:
                rounds = rounds or self.backend._poll(self._followed)
                fingerprints, before = next(rounds), fingerprints
            except Exception as error:
                rounds, fingerprints = None, None
                self.in_outage = isinstance(error, StoreUnavailable)
                if not self.in_outage:
                    # Those whom it concerns will meet it in their own reads, and raise it.
                    self._wake(None)
                self._closing.wait(_RETRY_SECONDS)
                continue
            self.in_outage = False
            if before is None:
                self._wake(None)
            elif fingerprints != before:
                for id, _ in fingerprints.items() - before.items():
                    self._wake(id)
            self.last_answer = self._last_poll = monotonic()
            self._closing.wait(self.backend.poll_seconds)

    def _followed(self) -> Mapping[str, int]:
        with self._lock:
            return dict(self._versions)

    def _is_needed(self) -> bool:
        with self._lock:
            if self.closed or (not self._alarms and monotonic() > self._last_needed + _IDLE_SECONDS):
                self._polling = self.in_outage = False
                return False
            return True


class Waiter(Generic[T]):
    """Waits for news of one game or of ALL_GAMES. Threads and asyncio differ only in how they sleep.

    Each wait calls `read` at once and whenever it is woken, until that gives something or `timeout` seconds
    have passed. Reading is left to the store's threads, so that a stalled server cannot hold up the caller.
    A read may be abandoned, and so must change nothing. Once one has been answered, an outage is waited out.
    """

    def __init__(
        self, watcher: Watcher, id: str, read: Callable[[], T | None], timeout: float | None
    ) -> None:
        self._watcher = watcher
        self._id = id
        self._read = read
        self._timeout = inf if timeout is None else timeout
        self._alarm: _Alarm = lambda: None
        self._was_answered = self._was_woken = self._was_stopped = False
        self._result: T | None = None

    @property
    def stopped(self) -> bool:
        return self._was_stopped or self._watcher.closed

    def stop(self) -> None:
        """Ends this wait and any later one with nothing, from any thread."""
        self._was_stopped = True
        self._alarm()

    def wait(self, version: int) -> T | None:
        """What `read` gives, or None. `version` is the last version or cursor that the caller has seen."""
        woken = Event()
        self._alarm = woken.set
        with closing(self._sleeps(version)) as sleeps:
            for seconds in sleeps:
                woken.wait(seconds)
                woken.clear()
        return self._result

    async def wait_async(self, version: int) -> T | None:
        import asyncio

        woken, loop = asyncio.Event(), asyncio.get_running_loop()

        def alarm() -> None:
            # A writer must not fail because a follower's loop was closed under it.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(woken.set)

        self._alarm = alarm
        with closing(self._sleeps(version)) as sleeps:
            for seconds in sleeps:
                timer = loop.call_later(seconds, woken.set)
                try:
                    await woken.wait()
                finally:
                    timer.cancel()
                woken.clear()
        return self._result

    def _sleeps(self, version: int) -> _Sleeps:
        def wake() -> None:
            self._was_woken = True
            self._alarm()

        watcher, began, self._result = self._watcher, monotonic(), None
        end = began + self._timeout
        # A timeout of 0 asks for what is stored already, however long the store may take to give it.
        answer_by = began + min(self._timeout or inf, watcher.backend.timeout)
        with watcher.watching(self._id, version, wake) if self._timeout > 0 else nullcontext():
            while not self.stopped:
                self._was_woken = False
                try:
                    yield from self._until_read(max(end, answer_by) if self._was_answered else answer_by)
                except StoreError as error:
                    if self.stopped:
                        return
                    if not (isinstance(error, StoreUnavailable) and self._was_answered and monotonic() < end):
                        raise
                    yield from self._until_woken(
                        _REREAD_SECONDS if watcher.in_outage else _RETRY_SECONDS, end
                    )
                    continue
                if self._result is not None or monotonic() >= end:
                    return
                # Followers that began together must not all read together, or a move would queue behind them.
                yield from self._until_woken(_REREAD_SECONDS * SystemRandom().uniform(0.3, 1), end)
                if monotonic() >= end and not self._was_woken and watcher.is_up_to_date:
                    return

    def _until_woken(self, at_most: float, end: float) -> _Sleeps:
        end = min(monotonic() + at_most, end)
        while not (self._was_woken or self.stopped) and (seconds := end - monotonic()) > 0:
            yield seconds

    def _until_read(self, end: float) -> _Sleeps:
        watcher, began = self._watcher, monotonic()
        reading = watcher.readers.submit(self._read)
        reading.add_done_callback(lambda _: self._alarm())
        try:
            while not reading.done():
                if self.stopped:
                    return
                seconds = max(end, max(began, watcher.last_answer) + _SILENCE_SECONDS) - monotonic()
                if seconds <= 0:
                    raise StoreUnavailable(f"The store at {watcher.backend!r} did not answer in time.")
                yield min(seconds, _REREAD_SECONDS)
        finally:
            reading.cancel()
        self._result = reading.result()
        self._was_answered, watcher.last_answer = True, monotonic()
