"""The files that commands write."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from eventcore import FileError, UsageError
from eventcore_tools.sources import stored_game


def refuse_to_overwrite(argument: str, path: str, *, force: bool) -> None:
    """Raises UsageError if the path exists and `force` is off, or if it is where that game comes from."""
    if _is_source(argument, path):
        raise UsageError(f"{path} is where the game was read from. Give the output another name.")
    if os.path.isfile(path) and not force:
        raise UsageError(f"{path} exists. Give --force to overwrite it.")


def _is_source(argument: str, path: str) -> bool:
    try:
        existing = os.stat(path)
        if stored := stored_game(argument):
            return os.path.samefile(stored[0], os.path.dirname(os.path.realpath(path)))
        return os.path.samestat(existing, os.stat(sys.stdin.fileno() if argument == "-" else argument))
    except OSError:
        return False


def write_output(path: str, data: bytes) -> None:
    """Replaces a file with all of the data, or leaves it as it was and raises FileError."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)
            return
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
