"""Connections to an SQLite file that keep its locks sound: across a fork, and among several accounts."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Condition, Lock, RLock, get_ident
from typing import TypeVar
from weakref import WeakSet

T = TypeVar("T")

_FORK_WAITS_SECONDS = 10.0

_lock = RLock()
_changed = Condition(_lock)
_pools: WeakSet["Pool"] = WeakSet()
_forks_waiting = 0
_in_use_at_fork: set[str] = set()


class Pool:
    """The connections to one file. Each thread gets its own, so one that waits holds up no other.

    None is open when the process forks. SQLite keeps one record a process of its locks on a file. A child
    inherits that record but not the locks, so even its own new connections take none. The parent, on
    closing, then finds itself alone and deletes the write-ahead log that the child is still writing to.
    """

    def __init__(self, path: str, connect: Callable[[], sqlite3.Connection]) -> None:
        self._path = path
        self._connect = connect
        self._idle: list[sqlite3.Connection] = []
        self._threads: list[int] = []
        self._closed = False
        with _lock:
            _pools.add(self)

    @property
    def was_in_use_at_fork(self) -> bool:
        """Whether this process was forked while its parent was using the file."""
        return self._path in _in_use_at_fork

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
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
            while _forks_waiting and get_ident() not in self._threads:
                _changed.wait()
            self._threads.append(get_ident())

    def __exit__(self, *error: object) -> None:
        with _lock:
            self._threads.remove(get_ident())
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
        lambda: all(set(pool._threads) <= {get_ident()} for pool in _pools), _FORK_WAITS_SECONDS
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
    _in_use_at_fork.update(pool._path for pool in _pools if pool._threads)
    _pools.clear()


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_parent=_in_parent, after_in_child=_in_child)


# Reading on a read-only volume, or as another account

# The bytes on which each SQLite reader holds a shared lock.
_SHARED_LENGTH, _SHARED_START = 510, 0x4000_0002

# Closing any descriptor of a file gives up all the locks that the process has on it.
_one_at_a_time = Lock()


class OwnerInTheWay(Exception):
    """The owner came or went during the reading, which must be done again."""


def must_only_read(path: str, *, read_only: bool) -> bool:
    """Whether this account must use `read_without_a_trace` in place of an ordinary connection."""
    if not os.path.exists(path):
        return False
    if read_only and sys.platform != "win32" and os.geteuid() not in (0, os.stat(path).st_uid):
        return True
    return not (_may_write(path) and (_may_write(os.path.dirname(path)) or _may_write(f"{path}-shm")))


def read_without_a_trace(
    path: str, connect: Callable[[str], sqlite3.Connection], work: Callable[[sqlite3.Connection], T]
) -> T:
    """Does the work on a connection that `connect` opens with a URI's settings. Raises OwnerInTheWay.

    An ordinary connection creates FILE-wal and FILE-shm, and the file's owner could not write to ours. So we
    use them only if they are there. If they are not, nobody has the database open and it is all in FILE.
    """
    with _readers_lock(path):
        wal_size, written_at = _wal_size(path), os.stat(path).st_mtime_ns
        if os.path.exists(f"{path}-wal") and os.path.exists(f"{path}-shm"):
            with closing(connect("mode=ro&readonly_shm=1")) as connection:
                return work(connection)
        if wal_size:
            raise sqlite3.OperationalError("it has a -wal file but no -shm, and so needs a writer to open it")
        # This takes no locks and trusts that nobody writes, so we check that nobody did.
        with closing(connect("mode=ro&immutable=1")) as connection:
            try:
                return work(connection)
            finally:
                if (_wal_size(path), os.stat(path).st_mtime_ns) != (wal_size, written_at):
                    raise OwnerInTheWay("it kept changing while it was read")


@contextmanager
def _readers_lock(path: str) -> Iterator[None]:
    """While this is held, an owner who leaves cannot take away the files that we saw."""
    # Where we may write, another store of this process may have locks, which we must not drop.
    if sys.platform == "win32" or _may_write(path):
        yield
        return
    import fcntl

    with _one_at_a_time, open(path, "rb") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, _SHARED_LENGTH, _SHARED_START)
        except (BlockingIOError, PermissionError):
            raise OwnerInTheWay("database is locked") from None
        yield


def _wal_size(path: str) -> int:
    try:
        return os.stat(f"{path}-wal").st_size
    except FileNotFoundError:
        return 0


def _may_write(path: str) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
