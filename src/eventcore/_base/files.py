"""Files: the system's errors as ours, and writes that never leave half a file."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from eventcore._base.errors import FileError
from eventcore._base.text import visible

Path = str | os.PathLike[str]


@contextmanager
def file_errors(verb: str, path: Path) -> Iterator[None]:
    """Turns the system's errors into ours."""
    if "\0" in str(path):
        raise FileError(f"Cannot {verb} {visible(str(path))}: a path cannot hold a NUL.")
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"Cannot {verb} {visible(os.fspath(path))}: {error.strerror or error}.") from error


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces a file, durably: after a crash it holds all of the old content or all of the new."""
    with file_errors("write", path):
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is not None and not stat.S_ISREG(mode):
            with open(path, "wb") as device:
                device.write(data)
            return
        target = os.path.realpath(path)
        folder = os.path.dirname(target)
        draft = os.path.join(folder, f".{os.urandom(8).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                if mode is not None:
                    os.chmod(draft, stat.S_IMODE(mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(draft)
            raise
        sync_folder(folder)


def sync_folder(folder: Path) -> None:
    """Makes a folder's new names durable, where the system lets a folder be opened."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
