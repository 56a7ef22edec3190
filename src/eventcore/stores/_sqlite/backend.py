"""The back end. SQLite has one writer at a time, so positions are simply counted up."""

import os
import pathlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from eventcore._base.errors import StoreError
from eventcore._base.text import visible
from eventcore.stores._backend import Edit, StoreUnavailable
from eventcore.stores._database import LAST_POSITION, SCHEMA_VERSION, Database, Rows
from eventcore.stores._deadlines import seconds_left
from eventcore.stores._sqlite.guests import Disturbed, is_guest, visit
from eventcore.stores._sqlite.pool import Pool

T = TypeVar("T")

# SQLite's own pauses grow until a busy writer starves the others, and it makes none for some locks.
_BUSY_SECONDS = 0.02
# About the 1,000 pages after which SQLite itself would make a checkpoint.
_CHECKPOINT_POSITIONS = 200

_SETTINGS = """PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 16777216; PRAGMA secure_delete = ON"""
_SCHEMA_1 = (
    "CREATE TABLE eventcore_schema (version INTEGER NOT NULL)",
    "INSERT INTO eventcore_schema VALUES (1)",
    """CREATE TABLE eventcore_lines (
        game TEXT NOT NULL, n INTEGER NOT NULL, line TEXT NOT NULL, PRIMARY KEY (game, n)
    ) WITHOUT ROWID""",
    "CREATE INDEX eventcore_games ON eventcore_lines (game) WHERE n = -1",
)
_SCHEMA_2 = (
    "UPDATE eventcore_schema SET version = 2",
    "ALTER TABLE eventcore_lines ADD position INTEGER",
    "CREATE INDEX eventcore_changes ON eventcore_lines (position) WHERE n >= 0",
    "CREATE TABLE eventcore_deletions (position INTEGER PRIMARY KEY, game TEXT NOT NULL)",
    """CREATE TABLE eventcore_summaries (
        game TEXT PRIMARY KEY, summary TEXT NOT NULL, tags TEXT NOT NULL
    ) WITHOUT ROWID""",
    "CREATE TABLE eventcore_tags (tag TEXT, game TEXT, PRIMARY KEY (tag, game)) WITHOUT ROWID",
)
_BEFORE_WRITING = f"""SELECT
    (SELECT line FROM eventcore_lines WHERE game = ?1 ORDER BY n DESC LIMIT 1),
    (SELECT tags FROM eventcore_summaries WHERE game = ?1),
    {LAST_POSITION}"""
_INSERT = "INSERT INTO eventcore_lines (game, n, line, position) VALUES (?, ?, ?, ?)"
_SUMMARISE = """INSERT INTO eventcore_summaries VALUES (?1, ?2, ?3)
    ON CONFLICT (game) DO UPDATE SET summary = ?2, tags = ?3"""


class SqliteBackend(Database):
    _IDS = """SELECT game FROM eventcore_lines INDEXED BY eventcore_games
        WHERE n = -1 AND game > $1 ORDER BY game LIMIT $2"""
    _HAS_SCHEMA = "SELECT 1 FROM sqlite_master WHERE name = 'eventcore_schema'"
    _HORIZON = f"SELECT {LAST_POSITION} + 1"

    def __init__(self, path: str, *, create: bool, read_only: bool, timeout: float) -> None:
        super().__init__(f"sqlite:///{visible(path)}", read_only=read_only, timeout=timeout)
        if not create and not os.path.exists(path):
            raise StoreError(f"There is no store at {self}.")
        self._path = os.path.realpath(path)
        self._is_guest = is_guest(self._path, read_only=read_only)
        self._pool = Pool(self._path, partial(_connect, self._path, "mode=rwc" if create else "mode=rw"))
        if self._pool.is_spoilt:
            raise StoreError(
                f"The store at {self} was in use while this process was forked, and SQLite's locks would not "
                "hold here. Start the process with 'spawn'."
            )
        self._open(create)

    def close(self) -> None:
        self._pool.close()

    def _query(self, query: str, *values: object, verb: str = "read") -> Rows:
        return self._run(verb, lambda connection: _execute(connection, query, *values))

    def _write(self, edit: Edit) -> bool:
        if self._is_guest:
            raise StoreError(f"Cannot write to the store at {self}: its file or folder is read-only.")
        return self._run("write to", lambda connection: self._edit(connection, edit))

    def _set_up(self) -> None:
        if self._schema is None or not self._is_guest:
            self._run("set up", self._upgrade)

    def _run(self, verb: str, work: Callable[[sqlite3.Connection], T]) -> T:
        """Calls `work` with a connection, again and again while the database is locked."""
        self._check_process()
        deadline = time.monotonic() + seconds_left(self.timeout)
        while True:
            try:
                if not self._is_guest:
                    return self._pool.lend(work)
                with self._pool:
                    return visit(self._path, partial(_connect, self._path), work)
            except (sqlite3.Error, OSError, Disturbed) as error:
                if not _passes(error) or time.monotonic() > deadline:
                    kind = StoreUnavailable if _passes(error) else StoreError
                    raise kind(f"Cannot {verb} the store at {self}: {visible(str(error))}.") from error
            time.sleep(0.001)

    def _edit(self, connection: sqlite3.Connection, edit: Edit) -> bool:
        """After an error, the pool closes the connection, and that rolls the transaction back."""
        cursor, id, deletes = connection.cursor(), edit.id, edit.deletes
        last_line, old_tags, position = _begin(cursor, id)
        if position % _CHECKPOINT_POSITIONS + len(edit.lines) + deletes >= _CHECKPOINT_POSITIONS:
            self._checkpoint()
            # Only a transaction that begins after the checkpoint starts the log afresh.
            cursor.execute("ROLLBACK")
            last_line, old_tags, position = _begin(cursor, id)
        if last_line != edit.previous:
            cursor.execute("ROLLBACK")
            return False
        if deletes:
            position += 1
            cursor.execute("DELETE FROM eventcore_lines WHERE game = ?", (id,))
            cursor.execute("INSERT INTO eventcore_deletions VALUES (?, ?)", (position, id))
        for k, line in enumerate(edit.lines):
            cursor.execute(_INSERT, (id, edit.start + k, line.decode(), position + 1 + k))
        _index(cursor, id, edit.summary, edit.tags, old_tags)
        cursor.execute("COMMIT")
        return True

    def _checkpoint(self) -> None:
        """Moves the write-ahead log into the file, while the caller holds the lock for writing.

        Before 3.51.3, SQLite can lose commits if one starts the log afresh during another's checkpoint. Its
        own checkpoints do not keep writers out, so they are turned off.
        """
        self._pool.lend(lambda other: _execute(other, "PRAGMA wal_checkpoint(PASSIVE)"))

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        execute = partial(_execute, connection)
        if self._schema is None:
            execute("PRAGMA journal_mode = WAL")
        with connection:
            execute("BEGIN IMMEDIATE")
            version = self._schema_version(execute)
            if version != SCHEMA_VERSION:
                for statement in _SCHEMA_2 if version else (*_SCHEMA_1, *_SCHEMA_2):
                    execute(statement)
                self._index_old_games(execute, partial(_index, connection.cursor()))
        self._schema = SCHEMA_VERSION


def _connect(path: str, settings: str) -> sqlite3.Connection:
    uri = f"{pathlib.Path(path).as_uri()}?{settings}"
    connection = sqlite3.connect(
        uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.text_factory = bytes
    try:
        connection.executescript(_SETTINGS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _execute(connection: sqlite3.Connection, query: str, *values: object) -> Rows:
    return connection.execute(query.replace("$", "?"), values).fetchall()


def _begin(cursor: sqlite3.Cursor, id: str) -> tuple[bytes | None, bytes | None, int]:
    """Takes the lock for writing, and gives the game's last line and its tags, and the last position."""
    cursor.execute("BEGIN IMMEDIATE")
    [(last_line, tags, position)] = cursor.execute(_BEFORE_WRITING, (id,))
    return last_line, tags, position


def _index(
    cursor: sqlite3.Cursor, id: str, summary: bytes, tags: Sequence[str], old_tags: bytes | None = None
) -> None:
    text, dropped, added = _retagging(old_tags, tuple(tags))
    if tags:
        cursor.execute(_SUMMARISE, (id, summary.decode(), text))
    else:
        cursor.execute("DELETE FROM eventcore_summaries WHERE game = ?", (id,))
    for tag in dropped:
        cursor.execute("DELETE FROM eventcore_tags WHERE tag = ? AND game = ?", (tag, id))
    for tag in added:
        cursor.execute("INSERT OR IGNORE INTO eventcore_tags VALUES (?, ?)", (tag, id))


@lru_cache(maxsize=4096)
def _retagging(old_text: bytes | None, tags: tuple[str, ...]) -> tuple[str, set[str], set[str]]:
    """The tags as they are stored, those to drop and those to add. Each round of a game repeats them."""
    old = set(old_text.decode().split("\n") if old_text else ())
    return "\n".join(tags), old.difference(tags), set(tags) - old


def _passes(error: Exception) -> bool:
    """Whether another connection is in the way, or is just now rebuilding the index of the log."""
    name: str = getattr(error, "sqlite_errorname", "")
    passing = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY_RECOVERY", "SQLITE_READONLY_CANTINIT")
    return isinstance(error, Disturbed) or name.startswith(passing)
