"""File locks on Windows, which cannot replace a file that is open: the lock is on another, beside it."""

import os
from importlib import import_module
from typing import IO

from eventcore._base.files import Path

# By name, as a type checker on another system knows none of its members.
msvcrt = import_module("msvcrt")


def holder_for(path: Path, file: IO[bytes], shared: bool) -> int | None:
    """The descriptor that is to hold the lock. A reader makes no lock file, and may go without."""
    file.close()
    folder, name = os.path.split(os.path.realpath(path))
    beside = os.path.join(folder, f".{name}.lock")
    if not shared:
        return os.open(beside, os.O_RDWR | os.O_CREAT)
    try:
        return os.open(beside, os.O_RDONLY)
    except FileNotFoundError:
        return None


def try_lock(holder: int, shared: bool) -> bool:
    try:
        msvcrt.locking(holder, msvcrt.LK_NBLCK, 1)
    except PermissionError:
        return False
    return True


def is_current(path: Path, holder: int) -> bool:
    return True


def release(holder: int) -> None:
    os.close(holder)
