"""The back end: each game is the file that its id names."""

import errno
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress

from eventcore._base.errors import FileError, StoreError
from eventcore._base.files import NOT_OFFERED, drafted, remove_abandoned_drafts, sync, sync_name
from eventcore._base.locks import LockedFile, fingerprint, locked
from eventcore._base.memo import Memo
from eventcore._base.text import visible
from eventcore.stores._backend import Edit, Followed, FullBackend, StoreUnavailable
from eventcore.stores._deadlines import seconds_left
from eventcore.stores._folder.lines import backwards, lines_from, whole_part
from eventcore.stores._folder.listing import Listing
from eventcore.stores._ids import file_name
from eventcore.stores._lines import joined
from eventcore.stores._repair import keep_beside, kept_beside

# Looking at more would take a noticeable share of a core.
_FILES_A_SECOND = 4_000


class FolderBackend(FullBackend):
    def __init__(self, path: str, *, create: bool, read_only: bool, timeout: float) -> None:
        self._name = visible(path)
        self._folder = os.path.abspath(path)
        self._listing = Listing(self._folder)
        self._read_only = read_only
        self.timeout = timeout
        if os.path.isfile(path):
            raise StoreError(f"{self} is a file, not a folder. An SQLite store is named sqlite:///{self}.")
        if not create and not os.path.isdir(path):
            raise StoreError(f"There is no store at {self}.")
        with self._errors("set up"):
            _make_folder(self._folder)
        if not read_only:
            remove_abandoned_drafts(self._folder)

    def __repr__(self) -> str:
        return self._name

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._errors("read"), self._opened(id, shared=True) as held:
            if held is None:
                return []
            lines = lines_from(held.file, start)
            if len(lines) > 1:
                # Their writer may have died before its own sync, and what we give out must last.
                with suppress(OSError):
                    sync(held.file.fileno())
            return lines

    def ids(self, after: str, limit: int) -> Sequence[str]:
        with self._errors("read"):
            return self._listing.page(after, limit)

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
                end, ending = whole_part(held.file)
                if next(backwards(held.file, end), b"") != edit.previous:
                    return False
                if not edit.deletes:
                    _append(path, held, end, ending, edit.lines)
                elif edit.lines:
                    held.replace([joined(edit.lines)])
                else:
                    _delete(path, held)
                return True

    def _watch(self, followed: Followed) -> Iterator[Mapping[str, object]]:
        paths = Memo[str, bytes](lambda id: os.fsencode(self._path(id)), 100_000)
        while True:
            ids = followed()
            self.poll_seconds = max(FullBackend.poll_seconds, len(ids) / _FILES_A_SECOND)
            yield {id: _stamp(paths[id]) for id in ids}

    def _create(self, path: str, content: bytes) -> bool:
        with drafted(self._folder, [content], like=self._folder) as draft:
            try:
                # Unlike a rename, a link never takes the place of another file.
                os.link(draft, path)
            except FileExistsError:
                return False
            except OSError as error:
                if error.errno not in (errno.EPERM, *NOT_OFFERED):
                    raise
                if not self._rename_if_free(draft, path):
                    return False
        sync_name(path)
        return True

    def _rename_if_free(self, draft: str, path: str) -> bool:
        """For a file system without hard links, where those who create games must take turns."""
        with open(lock := os.path.join(self._folder, ".create.lock"), "ab"):
            pass
        with locked(lock, timeout=seconds_left(self.timeout)):
            if free := not os.path.lexists(path):
                os.rename(draft, path)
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
    remove_abandoned_drafts(os.path.dirname(path))
    for torn in kept_beside(path):
        os.unlink(torn)
    if sys.platform == "win32":
        held.file.close()
    os.unlink(path)
    sync_name(path)


def _stamp(path: bytes) -> object:
    try:
        return fingerprint(os.stat(path))
    except OSError as error:
        return error.errno
