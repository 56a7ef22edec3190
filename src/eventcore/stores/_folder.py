"""A folder of ordinary logs. Each game is the file that its id names, read and written under its lock.

The file system must have working locks. If it has no hard links, like exFAT, new games are created one at a
time under `.create.lock`. A writer that is killed may leave a hidden `.tmp` file with a game in it, which is
removed when the store is next opened for writing, and at every `delete`.
"""

import errno
import os
import re
import sys
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import IO
from urllib.parse import unquote

import msgspec

from eventcore._base.errors import FileError, StoreError
from eventcore._base.files import NOT_OFFERED, remove_abandoned_files, sync, sync_name, temporary_file
from eventcore._base.locks import LockedFile, fingerprint, locked
from eventcore._base.memo import Memo
from eventcore._base.text import visible
from eventcore.stores._backend import HEADER, Backend, Edit, Followed, StoreUnavailable, seconds_left
from eventcore.stores._logs import is_id, joined
from eventcore.stores._repair import is_torn, keep_beside, kept_beside

_SUFFIX = ".jsonl"
# All but lower-case ASCII, a dot that would hide the file, and the start of a name of a Windows device.
_UNSAFE = re.compile(r"[^a-z0-9_.-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).")
# Polling more would take a noticeable share of a core.
_FILES_A_SECOND = 4_000
# The listing of a folder with more games than this is reused, for that many times as long as it took.
_LARGE_FOLDER, _REUSED_FOR = 1_000, 20


class FolderBackend(Backend):
    def __init__(self, path: str, *, create: bool, read_only: bool, timeout: float) -> None:
        self._name = visible(path)
        self._folder = os.path.abspath(path)
        self._listing: tuple[list[str], float] = ([], 0)
        self._read_only = read_only
        self.timeout = timeout
        if os.path.isfile(path):
            raise StoreError(f"{self} is a file, not a folder. An SQLite store is named sqlite:///{self}.")
        if not create and not os.path.isdir(path):
            raise StoreError(f"There is no store at {self}.")
        with self._errors("set up"):
            _make_folder(self._folder)
        if not read_only:
            remove_abandoned_files(self._folder)

    def __repr__(self) -> str:
        return self._name

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._errors("read"), self._opened(id, shared=True) as held:
            if held is None:
                return []
            lines = _lines_from(held.file, start)
            if len(lines) > 1:
                # Their writer may have died before its own sync, and what we give out must last.
                with suppress(OSError):
                    sync(held.file.fileno())
            return lines

    def ids(self, after: str, limit: int) -> Sequence[str]:
        """A folder has no order, so any page needs it all listed. Only the middle pages reuse a listing."""
        ids, good_until = self._listing
        if not after or monotonic() > good_until or bisect(ids, after) + limit > len(ids):
            began = monotonic()
            with self._errors("read"), os.scandir(self._folder) as files:
                ids = sorted(filter(None, (id_of(file.name) for file in files if file.is_file())))
            good_until = began + _REUSED_FOR * (monotonic() - began)
            self._listing = (ids if len(ids) > _LARGE_FOLDER else [], good_until)
        start = bisect(ids, after)
        return ids[start : start + limit]

    def write(self, edit: Edit) -> bool:
        if self._read_only:
            raise StoreError(f"The store at {self} was opened only for reading.")
        path = self._path(edit.id)
        with self._errors("write to"):
            if edit.previous is None:
                return self._create(path, joined(edit.lines))
            with self._opened(edit.id, shared=False) as held:
                if held is None:
                    return False
                end, ending = _end_of_whole_lines(held.file)
                if next(_lines_backwards(held.file, end), b"") != edit.previous:
                    return False
                if not edit.deletes:
                    _append(path, held, end, ending, edit.lines)
                elif edit.lines:
                    held.replace([joined(edit.lines)])
                else:
                    _delete(path, held)
                return True

    def _poll(self, followed: Followed) -> Iterator[Mapping[str, object]]:
        paths = Memo[str, bytes](lambda id: os.fsencode(self._path(id)), 100_000)
        while True:
            ids = followed()
            self.poll_seconds = max(Backend.poll_seconds, len(ids) / _FILES_A_SECOND)
            yield {id: _fingerprint_at(paths[id]) for id in ids}

    def _create(self, path: str, content: bytes) -> bool:
        with temporary_file(self._folder, [content], like=self._folder) as temporary:
            try:
                # Unlike a rename, a link never takes the place of another file.
                os.link(temporary, path)
            except FileExistsError:
                return False
            except OSError as error:
                if error.errno not in (errno.EPERM, *NOT_OFFERED):
                    raise
                if not self._rename_if_free(temporary, path):
                    return False
        sync_name(path)
        return True

    def _rename_if_free(self, temporary: str, path: str) -> bool:
        """For a file system without hard links, where those who create games must take turns."""
        with open(lock := os.path.join(self._folder, ".create.lock"), "ab"):
            pass
        with locked(lock, timeout=seconds_left(self.timeout)):
            if free := not os.path.lexists(path):
                os.rename(temporary, path)
            return free

    def _path(self, id: str) -> str:
        return os.path.join(self._folder, file_name(id))

    @contextmanager
    def _opened(self, id: str, *, shared: bool) -> Iterator[LockedFile | None]:
        """The game's file under its lock, or None if there is none, or none by the time we have the lock."""
        with ExitStack() as stack:
            try:
                held = stack.enter_context(
                    locked(self._path(id), timeout=seconds_left(self.timeout), shared=shared)
                )
            except FileError as error:
                if not isinstance(error.__cause__, FileNotFoundError):
                    raise
                os.stat(self._folder)
                held = None
            yield held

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
        sync_name(folder)


def _append(path: str, held: LockedFile, end: int, ending: bytes, lines: Sequence[bytes]) -> None:
    held.file.seek(end)
    if torn := held.file.read():
        held.check_no_other_writer()
        keep_beside(path, torn)
        held.truncate(end)
    if len(lines) == 1:
        held.append(ending + joined(lines))
    else:
        # A crash could cut an append between two lines, and the first would then pass for a whole write.
        held.file.seek(0)
        held.replace([held.file.read(end), ending, joined(lines)])


def _delete(path: str, held: LockedFile) -> None:
    """The log goes last, so that a deletion which is cut short can be repeated."""
    remove_abandoned_files(os.path.dirname(path))
    for torn in kept_beside(path):
        os.unlink(torn)
    if sys.platform == "win32":
        held.file.close()
    os.unlink(path)
    sync_name(path)


def _fingerprint_at(path: bytes) -> object:
    try:
        return fingerprint(os.stat(path))
    except OSError as error:
        return error.errno


# File names


def file_name(id: str) -> str:
    """A name that no other id has, even where case and Unicode form are ignored."""
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), id) + _SUFFIX


def id_of(name: str) -> str | None:
    """The id that has this file name, if any has."""
    id = unquote(name.removesuffix(_SUFFIX))
    return id if is_id(id) and file_name(id) == name else None


# Reading a log from its end


class _Numbered(msgspec.Struct):
    n: int


_decode_number = msgspec.json.Decoder(_Numbered).decode


def _split_backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    """What `split` at line ends would give for the bytes before `end`, last first."""
    rest, size = b"", 4096
    while end:
        start = max(0, end - size)
        file.seek(start)
        rest, *pieces = (file.read(end - start) + rest).split(b"\n")
        yield from reversed(pieces)
        end, size = start, 2 * size
    yield rest


def _lines_backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    return filter(None, map(bytes.strip, _split_backwards(file, end)))


def _end_of_whole_lines(file: IO[bytes]) -> tuple[int, bytes]:
    """Where the whole lines end, and the line end that the last of them lacks, if it does."""
    size = file.seek(0, os.SEEK_END)
    rest = next(_split_backwards(file, size))
    if len(rest) < size and is_torn(rest):
        return size - len(rest), b""
    return size, b"\n" if rest else b""


def _lines_from(file: IO[bytes], start: int) -> list[bytes]:
    end, _ = _end_of_whole_lines(file)
    if start == HEADER:
        file.seek(0)
        # Blank lines are left out, but an empty file is a damaged game and not a missing one.
        return [*filter(None, map(bytes.strip, file.read(end).split(b"\n")))] or [b""]
    try:
        last = _decode_number(next(_lines_backwards(file, end), b"")).n
    except (ValueError, msgspec.DecodeError, RecursionError):
        return []
    return [*islice(_lines_backwards(file, end), max(0, min(last - start + 1, end)))][::-1]
