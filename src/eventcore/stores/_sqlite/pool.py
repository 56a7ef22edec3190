"""Connections to a file, none of which is open when the process forks.

SQLite keeps one record a process of its locks on a file. A child inherits that record but not the locks, so
even its own new connections take none. The parent, on closing, then finds itself alone and deletes the
write-ahead log that the child is still writing to.
"""

import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, RLock, get_ident
from typing import TypeVar
from weakref import WeakSet

T = TypeVar("T")

_PATIENCE_SECONDS = 10.0

_lock = RLock()
_changed = Condition(_lock)
_pools: WeakSet["Pool"] = WeakSet()
_forks_waiting = 0
_spoilt: set[str] = set()


class Pool:
    """The connections to one file. Each thread gets its own, so one that waits holds up no other."""

    def __init__(self, path: str, connect: Callable[[], sqlite3.Connection]) -> None:
        self._path = path
        self._connect = connect
        self._idle: list[sqlite3.Connection] = []
        self._borrowers: list[int] = []
        self._closed = False
        with _lock:
            _pools.add(self)

    @property
    def is_spoilt(self) -> bool:
        """Whether this process was forked while its parent was using the file."""
        return self._path in _spoilt

    def lend(self, work: Callable[[sqlite3.Connection], T]) -> T:
        with self:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                result = work(connection)
            except BaseException:
                connection.close()
                raise
            self._idle.append(connection)
            return result

    def __enter__(self) -> None:
        """A fork waits until this is left again."""
        with _lock:
            while _forks_waiting and get_ident() not in self._borrowers:
                _changed.wait()
            self._borrowers.append(get_ident())

    def __exit__(self, *error: object) -> None:
        with _lock:
            self._borrowers.remove(get_ident())
            if self._closed:
                self._close_idle()
            if _forks_waiting:
                _changed.notify_all()

    def close(self) -> None:
        with _lock:
            self._closed = True
            self._close_idle()

    def _close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


def _before_fork() -> None:
    global _forks_waiting
    _lock.acquire()
    _forks_waiting += 1
    _changed.wait_for(
        lambda: all(set(pool._borrowers) <= {get_ident()} for pool in _pools), _PATIENCE_SECONDS
    )
    for pool in _pools:
        pool._close_idle()


def _in_parent() -> None:
    global _forks_waiting
    _forks_waiting -= 1
    _changed.notify_all()
    _lock.release()


def _in_child() -> None:
    global _lock, _changed, _forks_waiting
    _lock = RLock()
    _changed, _forks_waiting = Condition(_lock), 0
    _spoilt.update(pool._path for pool in _pools if pool._borrowers)
    _pools.clear()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)
