"""One writer at a time for a file, across threads and processes."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from eventcore._base.files import Path, file_errors

if sys.platform == "win32":
    import msvcrt

    def _lock_holder(path: Path, file: IO[bytes]) -> int:
        # Windows cannot replace a file that is open, so the lock is on another, beside it.
        file.close()
        folder, name = os.path.split(os.path.realpath(path))
        return os.open(os.path.join(folder, f".{name}.lock"), os.O_RDWR | os.O_CREAT)

    def _try_lock(holder: int, shared: bool) -> bool:
        try:
            msvcrt.locking(holder, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _is_current(path: Path, holder: int) -> bool:
        return True

    def _release(holder: int) -> None:
        os.close(holder)

else:
    import fcntl

    def _lock_holder(path: Path, file: IO[bytes]) -> int:
        return os.dup(file.fileno())

    def _try_lock(holder: int, shared: bool) -> bool:
        try:
            fcntl.flock(holder, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _is_current(path: Path, holder: int) -> bool:
        return os.path.samestat(os.fstat(holder), os.stat(path))

    def _release(holder: int) -> None:
        # Closing alone would leave the lock to any child that another thread has forked meanwhile.
        with suppress(OSError):
            fcntl.flock(holder, fcntl.LOCK_UN)
        os.close(holder)


@contextmanager
def locked(path: Path, *, timeout: float = 30.0, shared: bool = False) -> Iterator[IO[bytes]]:
    """An existing file, open at its start and locked against all others who ask here. Raises FileError.

    The holder may replace the file, as its last step; whoever waited then gets the new one. Windows needs
    the file closed for that, and closing it does not give up the lock. A `shared` lock is for reading,
    and keeps out only writers.
    """
    deadline, mode = time.monotonic() + timeout, "rb" if shared else "r+b"
    with ExitStack() as stack:
        with file_errors("open", path):
            while True:
                file = stack.enter_context(open(path, mode))
                holder = _lock_holder(path, file)
                stack.callback(_release, holder)
                _wait_for(holder, shared, deadline)
                if _is_current(path, holder):
                    break
                stack.close()
            if file.closed:
                file = stack.enter_context(open(path, mode))
        yield file


def _wait_for(holder: int, shared: bool, deadline: float) -> None:
    pause = 0.0005
    while not _try_lock(holder, shared):
        if time.monotonic() > deadline:
            raise OSError(errno.EBUSY, "another writer keeps it locked")
        time.sleep(pause)
        pause = min(2 * pause, 0.02)
