"""File locks on Linux and macOS, where the lock is on the file itself."""

import fcntl
import os
from contextlib import suppress
from typing import IO

from eventcore._base.files import Path


def holder_for(path: Path, file: IO[bytes], shared: bool) -> int | None:
    """The descriptor that is to hold the lock."""
    return os.dup(file.fileno())


def try_lock(holder: int, shared: bool) -> bool:
    try:
        fcntl.flock(holder, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_current(path: Path, holder: int) -> bool:
    """Whether the locked file still has that name, and was not replaced while we waited."""
    return os.path.samestat(os.fstat(holder), os.stat(path))


def release(holder: int) -> None:
    # Closing alone would leave the lock to any child that another thread has forked meanwhile.
    with suppress(OSError):
        fcntl.flock(holder, fcntl.LOCK_UN)
    os.close(holder)
