"""Reads a database without making a file beside it, on a read-only volume or as another account.

An ordinary connection creates FILE-wal and FILE-shm, and a guest's would be closed to the owner. So a guest
uses them only if they are there. If they are not, nobody has the database open and it is all in FILE.
"""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from threading import Lock
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# The bytes on which each SQLite reader holds a shared lock.
_SHARED_LENGTH, _SHARED_START = 510, 0x4000_0002

# Closing any descriptor of a file gives up all the locks that the process has on it.
_one_at_a_time = Lock()


class Disturbed(Exception):
    """The owner came or went during the reading, which must be done again."""


class _State(NamedTuple):
    written_at: int
    logged: int


def is_guest(path: str, *, read_only: bool) -> bool:
    if not os.path.exists(path):
        return False
    if read_only and sys.platform != "win32" and os.geteuid() not in (0, os.stat(path).st_uid):
        return True
    return not (_may_write(path) and (_may_write(os.path.dirname(path)) or _may_write(f"{path}-shm")))


def visit(
    path: str, connect: Callable[[str], sqlite3.Connection], work: Callable[[sqlite3.Connection], T]
) -> T:
    """Does the work on a connection that `connect` opens with a URI's settings. Raises Disturbed."""
    with _readers_lock(path):
        before = _state(path)
        if os.path.exists(f"{path}-wal") and os.path.exists(f"{path}-shm"):
            with closing(connect("mode=ro&readonly_shm=1")) as connection:
                return work(connection)
        if before.logged:
            raise sqlite3.OperationalError("it has a -wal file but no -shm, and so needs a writer to open it")
        # This takes no locks and trusts that nobody writes, so we check that nobody did.
        with closing(connect("mode=ro&immutable=1")) as connection:
            try:
                return work(connection)
            finally:
                if _state(path) != before:
                    raise Disturbed("it kept changing while it was read")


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
            raise Disturbed("database is locked") from None
        yield


def _state(path: str) -> _State:
    try:
        logged = os.stat(f"{path}-wal").st_size
    except FileNotFoundError:
        logged = 0
    return _State(os.stat(path).st_mtime_ns, logged)


def _may_write(path: str) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
