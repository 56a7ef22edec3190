"""The files that commands write."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from eventcore import FileError, UsageError


def refuse_to_overwrite(argument: str, path: str) -> None:
    """Raises UsageError if writing to the path would replace the game that a command's argument names."""
    try:
        same = any(os.path.samestat(os.stat(path), source) for source in _files_of(argument))
    except OSError:
        return
    if same:
        raise UsageError(f"{path} is where the game was read from. Give the output another name.")


def _files_of(argument: str) -> list[os.stat_result]:
    if argument == "-":
        return [os.fstat(sys.stdin.fileno())]
    folder, _, game = argument.rpartition("#")
    candidates = (argument, os.path.join(folder, f"{game}.jsonl")) if folder else (argument,)
    return [os.stat(each) for each in candidates if os.path.exists(each)]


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
