"""Waits for news of a game or of all games. Threads and asyncio differ only in how they sleep."""

from collections.abc import Callable, Generator
from contextlib import closing, nullcontext, suppress
from math import inf
from random import SystemRandom
from threading import Event
from time import monotonic
from typing import Generic, TypeVar

from eventcore._base.errors import StoreError
from eventcore.stores._backend import StoreUnavailable
from eventcore.stores._watching import RETRY_SECONDS, Alarm, Watcher

T = TypeVar("T")

Pauses = Generator[float, None, None]

# A write that goes past the store, such as an administrator's, wakes nobody. It is noticed at most this late.
_REREAD_SECONDS = 90.0
# When time is up, a read is still waited for, unless the store has answered nobody for this long.
_SILENCE_SECONDS = 0.75


class Wait(Generic[T]):
    """Reads whenever it is woken, until `read` gives something or `timeout` seconds have passed.

    Reading is left to the store's threads, so that a stalled server cannot hold the one who waits. A read may
    be abandoned, and so must change nothing. An outage is sat out if the store has `answered` before.
    """

    def __init__(
        self,
        watcher: Watcher,
        id: str,
        version: int,
        read: Callable[[], T | None],
        timeout: float | None,
        *,
        answered: bool = False,
    ) -> None:
        self._watcher = watcher
        self._id = id
        self._version = version
        self._read = read
        self._answered = answered
        self._deadline = monotonic() + (inf if timeout is None else timeout)
        # A timeout of 0 asks for what is stored already, however long the store may take to give it.
        self._answer_by = monotonic() + min(timeout or inf, watcher.backend.timeout)
        self._alarm: Alarm = lambda: None
        self._news = self._stopped = False
        self._result: T | None = None

    def run(self) -> T | None:
        woken = Event()
        self._alarm = woken.set
        with closing(self._pauses()) as pauses:
            for pause in pauses:
                woken.wait(pause)
                woken.clear()
        return self._result

    async def run_async(self) -> T | None:
        import asyncio

        woken, loop = asyncio.Event(), asyncio.get_running_loop()

        def alarm() -> None:
            # A writer must not fail because a follower's loop was closed under it.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(woken.set)

        self._alarm = alarm
        with closing(self._pauses()) as pauses:
            for pause in pauses:
                timer = loop.call_later(pause, woken.set)
                try:
                    await woken.wait()
                finally:
                    timer.cancel()
                woken.clear()
        return self._result

    def stop(self) -> None:
        """Ends the wait with nothing, from any thread."""
        self._stopped = True
        self._alarm()

    @property
    def _over(self) -> bool:
        return self._stopped or self._watcher.closed

    def _wake(self) -> None:
        self._news = True
        self._alarm()

    def _pauses(self) -> Pauses:
        """Does the waiting but for the sleep: it yields how long to sleep, unless the alarm goes first."""
        watching = self._watcher.watching(self._id, self._version, self._wake)
        with nullcontext() if self._is_late() else watching:
            while not self._over:
                self._news = False
                try:
                    yield from self._reading()
                except StoreError as error:
                    if self._over:
                        return
                    if not isinstance(error, StoreUnavailable) or not self._answered or self._is_late():
                        raise
                    yield from self._sleeping(_REREAD_SECONDS if self._watcher.in_outage else RETRY_SECONDS)
                    continue
                if self._result is not None or self._is_late():
                    return
                # Followers that began together must not all read together, or a move would queue behind them.
                yield from self._sleeping(_REREAD_SECONDS * SystemRandom().uniform(0.3, 1))
                if self._is_late() and not self._news and self._watcher.is_alert:
                    return

    def _is_late(self) -> bool:
        return monotonic() >= self._deadline

    def _sleeping(self, seconds: float) -> Pauses:
        until = min(monotonic() + seconds, self._deadline)
        while not (self._news or self._over) and (pause := until - monotonic()) > 0:
            yield pause

    def _reading(self) -> Pauses:
        watcher, began = self._watcher, monotonic()
        due = max(self._deadline, self._answer_by) if self._answered else self._answer_by
        reading = watcher.readers.submit(self._read)
        reading.add_done_callback(lambda _: self._alarm())
        try:
            while not reading.done():
                if self._over:
                    return
                pause = max(due, max(began, watcher.heard_at) + _SILENCE_SECONDS) - monotonic()
                if pause <= 0:
                    raise StoreUnavailable(f"The store at {watcher.backend!r} did not answer in time.")
                yield min(pause, _REREAD_SECONDS)
        finally:
            reading.cancel()
        self._result = reading.result()
        self._answered, watcher.heard_at = True, monotonic()
