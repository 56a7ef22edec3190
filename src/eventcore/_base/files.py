"""Files as people save them, and writes that never leave half a file."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from eventcore._base.errors import FileError
from eventcore._base.text import visible

Path = str | os.PathLike[str]


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that a file's first bytes show, with or without a byte-order mark."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" not in (sample := start[:512]):
        return None
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 10 > min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def split_lines(data: bytes) -> list[str]:
    """The lines of UTF-8 or Windows-1252 text. Unlike `str.splitlines`, only CR and LF end one."""
    try:
        return data.decode().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    except UnicodeDecodeError:
        # Line by line, as a file that two programs have written to can hold both.
        return [_decode_line(line) for line in data.splitlines()]


def decode_text(data: bytes) -> str:
    """A whole text file, with LF line ends. Raises UnicodeError for broken UTF-16."""
    if encoding := wide_encoding(data):
        data = data.decode(encoding).encode()
    return "\n".join(split_lines(data.removeprefix(codecs.BOM_UTF8)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")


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
