"""A path, bytes or a pipe as a file that can be read more than once."""

import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import IO, Any

from eventcore._base import limits
from eventcore._base.errors import FileError, UsageError
from eventcore._base.files import Path, file_errors
from eventcore._log.source import CHUNK, is_content

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def opener_of(source: Path | bytes | bytearray | memoryview | IO[bytes]) -> Opener:
    """Each call opens the source at its start, and may raise FileError. Calls may be nested."""
    if isinstance(source, bytes | bytearray | memoryview):
        return lambda: nullcontext(io.BytesIO(source))
    if is_content(source):
        # It may hold the seed, so it is not quoted.
        raise FileError("This looks like a game's content, not a path. Content is passed as bytes.")
    if isinstance(source, str) or hasattr(source, "__fspath__"):
        if os.path.isfile(source):
            return partial(_opened, source)
        with file_errors("read", source):
            return opener_of(io.BufferedReader(_Spool(open(source, "rb"), owned=True)))
    if isinstance(source, io.TextIOBase) or not hasattr(source, "seekable"):
        raise UsageError(
            f"A game is read from a path, bytes or a binary file, not a {type(source).__name__}."
        )
    with file_errors("read", "the input"):
        file = source if source.seekable() else io.BufferedReader(_Spool(source, owned=False))
        return partial(_rewound, file, file.tell())


def file_and_number(path: str) -> tuple[str, int | None]:
    """The two parts of `FILE#2`. A file that has that very name wins."""
    found = "#" in path and not os.path.lexists(path) and re.fullmatch(r"(?s)(.+)#([0-9]{1,15})", path)
    return (found[1], int(found[2])) if found and os.path.exists(found[1]) else (path, None)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with file_errors("read", path), open(path, "rb") as file:
        yield file


@contextmanager
def _rewound(file: IO[bytes], start: int) -> Iterator[IO[bytes]]:
    with file_errors("read", "the input"):
        resume = file.tell()
        file.seek(start)
        try:
            yield file
        finally:
            if resume != start and not file.closed:
                file.seek(resume)


class _Spool(io.RawIOBase):
    """A pipe in which one can seek. What has come through it is kept as it came, in a file without a name."""

    def __init__(self, pipe: IO[bytes], *, owned: bool) -> None:
        from tempfile import SpooledTemporaryFile

        self._pipe, self._owned = pipe, owned
        self._kept = SpooledTemporaryFile(8 * limits.MIB)  # noqa: SIM115 (closed with the spool)
        self._size = self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            self._keep(limits.LOG_BYTES)
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._keep(min(self._position + len(buffer), self._size + limits.LOG_BYTES))
        self._kept.seek(min(self._position, self._size))
        count = self._kept.readinto(buffer)
        self._position += count
        return count

    def close(self) -> None:
        self._kept.close()
        if self._owned:
            self._pipe.close()
        super().close()

    def _keep(self, size: int) -> None:
        self._kept.seek(self._size)
        while self._size < size and (chunk := self._pipe.read(CHUNK)):
            self._size += self._kept.write(chunk)
