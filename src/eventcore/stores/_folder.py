"""A folder of ordinary logs, each written under its file lock."""

import errno
import heapq
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO

import msgspec

from eventcore._base.errors import StoreError
from eventcore._base.files import sync_folder
from eventcore._base.locks import locked
from eventcore._base.text import visible
from eventcore.stores._backend import HEADER, Backend, StoreUnavailable
from eventcore.stores._ids import file_name, id_of
from eventcore.stores._repair import is_torn, keep_beside


class _Numbered(msgspec.Struct):
    n: int


_decode_number = msgspec.json.Decoder(_Numbered).decode


class FolderBackend(Backend):
    def __init__(self, path: str, create: bool, timeout: float) -> None:
        self._name = visible(path)
        self._folder = os.path.abspath(path)
        self._timeout = timeout
        if os.path.isfile(path):
            raise StoreError(f"{self} is a file, not a folder. An SQLite store is named sqlite:///{self}.")
        if not create and not os.path.isdir(path):
            raise StoreError(f"There is no store at {self}.")
        with self._errors("set up"):
            _make_folder(self._folder)

    def __repr__(self) -> str:
        return self._name

    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        draft = os.path.join(self._folder, f".{os.urandom(8).hex()}.tmp")
        with self._errors("write to"):
            try:
                with open(draft, "xb") as file:
                    file.writelines(line + b"\n" for line in lines)
                    file.flush()
                    os.fsync(file.fileno())
                # Unlike a rename, a link never takes the place of another file.
                os.link(draft, self._path(id))
            except FileExistsError:
                return False
            finally:
                with suppress(OSError):
                    os.unlink(draft)
            sync_folder(self._folder)
        return True

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._errors("read"), self._opened(id, shared=True) as file:
            if file is None:
                return []
            lines = _lines_from(file, start)
            if len(lines) > 1:
                # Their writer may have died before its own sync, and what we give out must last.
                with suppress(OSError):
                    os.fsync(file.fileno())
            return lines

    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        with self._errors("write to"), self._opened(id, shared=False) as file:
            if file is None:
                return False
            end, ending = _whole_part(file)
            if next(_backwards(file, end), None) != previous:
                return False
            file.seek(end)
            if torn := file.read():
                keep_beside(self._path(id), torn)
                file.truncate(end)
            _write_at(file.fileno(), end, ending + line + b"\n")
            return True

    def ids(self, after: str, limit: int) -> Sequence[str]:
        with self._errors("read"), os.scandir(self._folder) as files:
            ids = (id_of(file.name) for file in files if file.is_file())
            return heapq.nsmallest(limit, (id for id in ids if id and id > after))

    def _path(self, id: str) -> str:
        return os.path.join(self._folder, file_name(id))

    @contextmanager
    def _opened(self, id: str, *, shared: bool) -> Iterator[IO[bytes] | None]:
        path = self._path(id)
        try:
            os.stat(path)
        except FileNotFoundError:
            os.stat(self._folder)
            yield None
            return
        with locked(path, timeout=self._timeout, shared=shared) as file:
            yield file

    @contextmanager
    def _errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
            kind = StoreUnavailable if cause.errno == errno.EBUSY else StoreError
            raise kind(f"Cannot {verb} the store at {self}: {cause.strerror or cause}.") from error


def _make_folder(folder: str) -> None:
    parent = os.path.dirname(folder)
    if not os.path.isdir(folder) and parent != folder:
        _make_folder(parent)
        os.makedirs(folder, exist_ok=True)
        sync_folder(parent)


def _pieces_backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    """What `split` at line ends would give for the bytes before `end`, last first."""
    rest, size = b"", 4096
    while end:
        start = max(0, end - size)
        file.seek(start)
        rest, *pieces = (file.read(end - start) + rest).split(b"\n")
        yield from reversed(pieces)
        end, size = start, 2 * size
    yield rest


def _backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    return filter(None, map(bytes.strip, _pieces_backwards(file, end)))


def _whole_part(file: IO[bytes]) -> tuple[int, bytes]:
    """Where the whole lines end, and the line end that the last of them lacks, if it does."""
    size = file.seek(0, os.SEEK_END)
    rest = next(_pieces_backwards(file, size))
    if len(rest) < size and is_torn(rest):
        return size - len(rest), b""
    return size, b"\n" if rest else b""


def _lines_from(file: IO[bytes], start: int) -> list[bytes]:
    end, _ = _whole_part(file)
    if start == HEADER:
        file.seek(0)
        # Blank lines are left out, but an empty file is a damaged game and not a missing one.
        return [*filter(None, map(bytes.strip, file.read(end).split(b"\n")))] or [b""]
    try:
        last = _decode_number(next(_backwards(file, end), b"")).n
    except (ValueError, msgspec.DecodeError, RecursionError):
        return []
    return [*islice(_backwards(file, end), max(0, min(last - start + 1, end)))][::-1]


def _write_at(descriptor: int, end: int, data: bytes) -> None:
    """Appends durably, or leaves the file as it was. No buffer is used, as closing would flush it again."""
    try:
        os.lseek(descriptor, end, os.SEEK_SET)
        while data:
            data = data[os.write(descriptor, data) :]
        os.fsync(descriptor)
    except BaseException:
        with suppress(OSError):
            os.ftruncate(descriptor, end)
        raise
