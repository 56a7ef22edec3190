"""One writer at a time for a file, across threads and processes."""

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from eventcore._base.files import Path, file_errors

if sys.platform == "win32":
    from eventcore._base import locks_windows as system
else:
    from eventcore._base import locks_posix as system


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
            # If the file was replaced while we waited, our lock is on the old one, and we begin again.
            while True:
                file = stack.enter_context(open(path, mode))
                if (holder := system.holder_for(path, file, shared)) is None:
                    break
                stack.callback(system.release, holder)
                _wait_for(holder, shared, deadline)
                if system.is_current(path, holder):
                    break
                stack.close()
            if file.closed:
                file = stack.enter_context(open(path, mode))
        yield file


def _wait_for(holder: int, shared: bool, deadline: float) -> None:
    pause = 0.0005
    while not system.try_lock(holder, shared):
        if time.monotonic() > deadline:
            raise OSError(errno.EBUSY, "another writer keeps it locked")
        time.sleep(pause)
        pause = min(2 * pause, 0.02)
