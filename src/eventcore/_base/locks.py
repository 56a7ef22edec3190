"""Changes an existing file without losing what anybody else writes to it.

Our own threads and processes take turns under a lock. Other programs take no lock, so a change is refused
if the file is no longer as it was read.

filelock will not do: its lock files stay behind and need the right to write, so a read-only folder could not
be read, and its lock on an open file cannot be shared among readers.
"""

import errno
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import IO

from eventcore._base.files import (
    Path,
    file_errors,
    flock,
    names_in,
    release_flock,
    sync,
    sync_name,
    temporary_file,
)

_CHANGED = "another program changed it meanwhile"


class LockedFile:
    """Read it through `file`. Each change is durable, or else raises OSError and changes nothing.

    The error has the code EBUSY if another program is in the way.
    """

    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.file = file
        self._path = path
        self._status = os.fstat(file.fileno())

    def read_all(self) -> bytes:
        self.file.seek(0)
        content = self.file.read()
        self._check_unchanged()
        return content

    def change(self, old: bytes, new: bytes) -> None:
        """Appends to the `old` content if that gives the `new`, and else replaces it."""
        if new.startswith(old):
            self.append(new[len(old) :])
        else:
            self.replace([new])

    def append(self, data: bytes) -> None:
        """Adds to the file in place, so that a program which holds it open can go on appending too."""
        self._check_unchanged()
        _append(self._path, data, expected_size=self._status.st_size)

    def truncate(self, size: int) -> None:
        self.check_no_other_writer()
        self.file.truncate(size)
        sync(self.file.fileno())
        self._status = os.fstat(self.file.fileno())

    def replace(self, pieces: Iterable[bytes]) -> None:
        """After a crash, the file has all of the old content or all of the new. It must be the last step."""
        target = os.path.realpath(self._path)
        with temporary_file(os.path.dirname(target), pieces, like=target) as temporary:
            self.check_no_other_writer()
            if sys.platform == "win32":
                self.file.close()
                os.replace(temporary, target)
            else:
                os.replace(temporary, target)
                # Something may have been appended to the old file in the instant since the check.
                self.file.seek(self._status.st_size)
                if late := self.file.read():
                    _append(target, late)
        sync_name(target)

    def _check_unchanged(self) -> None:
        if fingerprint(os.stat(self._path)) != fingerprint(self._status):
            raise OSError(errno.EBUSY, _CHANGED)

    def check_no_other_writer(self) -> None:
        """Raises as `truncate` and `replace` would, for a caller that has something to do before them."""
        if process := _process_writing_to(os.path.realpath(self._path)):
            raise OSError(errno.EBUSY, f"process {process} has it open for writing")
        self._check_unchanged()


def fingerprint(status: os.stat_result) -> tuple[int, int, int]:
    """What changes when a file is written to or replaced."""
    return status.st_size, status.st_mtime_ns, status.st_ino


@contextmanager
def locked(path: Path, *, timeout: float = 30.0, shared: bool = False) -> Iterator[LockedFile]:
    """An existing file, open at its start and locked against all others who ask here. Raises FileError.

    If the holder replaces the file, whoever waited gets the new one. A `shared` lock is for reading, and
    keeps out only writers.
    """
    lock = _lock_on_windows if sys.platform == "win32" else _lock_on_posix
    with ExitStack() as stack:
        with file_errors("open", path):
            file = stack.enter_context(lock(path, shared, time.monotonic() + timeout))
        yield LockedFile(path, file)


def change_file(path: Path, old: bytes, new: bytes) -> None:
    """Gives a file the `new` content, durably, if it still has the `old`. Otherwise raises FileError.

    What only adds to the end is one write to the same file, so that another program can go on appending.
    """
    with locked(path) as held, file_errors("change", path):
        if held.read_all() != old:
            raise OSError(errno.EBUSY, _CHANGED)
        held.change(old, new)


@contextmanager
def _lock_on_posix(path: Path, shared: bool, deadline: float) -> Iterator[IO[bytes]]:
    """The lock is on the file itself, so taking it needs no right to write and leaves nothing behind."""
    while True:
        with open(path, "rb" if shared else "r+b") as file:
            _wait_until(lambda: flock(file, shared=shared), deadline)
            try:
                # If the file was replaced while we waited, our lock is on the old one, and we begin again.
                if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
                    yield file
                    return
            finally:
                release_flock(file)


@contextmanager
def _lock_on_windows(path: Path, shared: bool, deadline: float) -> Iterator[IO[bytes]]:
    """Windows cannot replace a file that is open, so the lock is on another file beside it.

    Only a writer creates that file. A reader that finds none goes without a lock.
    """
    msvcrt = import_module("msvcrt")  # By name, as a type checker on another system knows none of it.

    def try_lock() -> bool:
        try:
            msvcrt.locking(holder.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    os.stat(path)
    folder, name = os.path.split(os.path.realpath(path))
    beside = os.path.join(folder, f".{name}.lock")
    with ExitStack() as stack:
        if not shared or os.path.exists(beside):
            holder = stack.enter_context(open(beside, "rb" if shared else "ab"))
            _wait_until(try_lock, deadline)
        yield stack.enter_context(open(path, "rb" if shared else "r+b"))


def _wait_until(try_lock: Callable[[], bool], deadline: float) -> None:
    pause = 0.0005
    while not try_lock():
        if time.monotonic() > deadline:
            raise OSError(errno.EBUSY, "another writer keeps it locked")
        time.sleep(pause)
        pause = min(2 * pause, 0.02)


def _append(path: Path, data: bytes, expected_size: int | None = None) -> None:
    # Unbuffered, as closing a buffer after a failed write would try to write it again.
    with open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags & ~os.O_CREAT)) as file:
        written = 0
        try:
            while written < len(data):
                written += file.write(data[written:])
            if expected_size not in (None, file.tell() - written):
                raise OSError(errno.EBUSY, _CHANGED)
            sync(file.fileno())
        except BaseException:
            # Take our bytes back, unless somebody else's follow them.
            with suppress(OSError):
                if written and os.fstat(file.fileno()).st_size == file.tell():
                    file.truncate(file.tell() - written)
            raise


def _process_writing_to(path: str) -> str | None:
    """The id of a process that holds the file open to append to it, as far as Linux shows us.

    After a replacement, it would go on writing to a file that no longer has a name. Windows itself refuses
    to replace such a file. Those who wait for our lock open it as "r+", and do not count.
    """
    if sys.platform != "linux":
        return None
    for process in filter(str.isdigit, names_in("/proc")):
        for descriptor in names_in(f"/proc/{process}/fd"):
            with suppress(OSError):
                if os.readlink(f"/proc/{process}/fd/{descriptor}") != path:
                    continue
                with open(f"/proc/{process}/fdinfo/{descriptor}", "rb") as details:
                    flags = re.search(rb"flags:\s*(\d+)", details.read())
                if flags and int(flags[1], 8) & (os.O_WRONLY | os.O_APPEND):
                    return process
    return None
