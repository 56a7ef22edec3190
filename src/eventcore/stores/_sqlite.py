"""SQLite, with a write-ahead log that is synced at every commit."""

import os
import pathlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from eventcore._base.errors import StoreError
from eventcore._base.text import visible
from eventcore.stores._backend import HEADER, StoreUnavailable
from eventcore.stores._database import SCHEMA_VERSION, Database

T = TypeVar("T")

# SQLite's own pauses grow until a busy writer starves the others, and it makes none for some locks.
_BUSY_SECONDS = 0.02

_SCHEMA = (
    "CREATE TABLE eventcore_schema (version INTEGER NOT NULL)",
    f"INSERT INTO eventcore_schema VALUES ({SCHEMA_VERSION})",
    """CREATE TABLE eventcore_lines (
        game TEXT NOT NULL, n INTEGER NOT NULL, line TEXT NOT NULL, PRIMARY KEY (game, n)
    ) WITHOUT ROWID""",
    "CREATE INDEX eventcore_games ON eventcore_lines (game) WHERE n = -1",
)
_INSERT = "INSERT INTO eventcore_lines VALUES (?, ?, ?)"
# OR IGNORE skips both a number that is taken and the NULL that a wrong previous line gives.
_APPEND = """INSERT OR IGNORE INTO eventcore_lines
    VALUES (?1, ?2, (SELECT ?3 FROM eventcore_lines WHERE game = ?1 AND n = ?2 - 1 AND line = ?4))"""
_READ = "SELECT line FROM eventcore_lines WHERE game = ? AND n >= ? ORDER BY n"
_IDS = """SELECT game FROM eventcore_lines INDEXED BY eventcore_games
    WHERE n = -1 AND game > ? ORDER BY game LIMIT ?"""


class SqliteBackend(Database):
    def __init__(self, path: str, create: bool, timeout: float) -> None:
        super().__init__(f"sqlite:///{visible(path)}")
        if not create and not os.path.exists(path):
            raise StoreError(f"There is no store at {self}.")
        self._uri = f"{pathlib.Path(path).absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        self._timeout = timeout
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        try:
            self._run("open", self._set_up, create)
        except BaseException:
            self.close()
            raise

    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        rows = [(id, n, line.decode()) for n, line in enumerate(lines, HEADER)]
        return self._run("write to", _insert_all, rows)

    def read(self, id: str, start: int) -> Sequence[bytes]:
        return self._run("read", _column, _READ, (id, start))

    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        row = (id, n, line.decode(), previous.decode())
        return self._run("write to", sqlite3.Connection.execute, _APPEND, row).rowcount == 1

    def ids(self, after: str, limit: int) -> Sequence[str]:
        return [id.decode() for id in self._run("read", _column, _IDS, (after, limit))]

    def close(self) -> None:
        self._closed = True
        while not self._inherited and (connection := self._take()):
            connection.close()

    def _run(self, verb: str, work: Callable[..., T], *arguments: object) -> T:
        """Calls `work` with a connection, again and again while the database is locked."""
        self._check_process()
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                return self._lend(work, arguments)
            except sqlite3.Error as error:
                if not _is_busy(error) or time.monotonic() > deadline:
                    kind = StoreUnavailable if _is_busy(error) else StoreError
                    raise kind(f"Cannot {verb} the store at {self}: {visible(str(error))}.") from error
            time.sleep(0.001)

    def _lend(self, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
        """Each thread gets a connection of its own, so that one which waits for a lock holds up no other."""
        connection = self._take() or self._connect()
        try:
            result = work(connection, *arguments)
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        if self._closed:
            self.close()
        return result

    def _take(self) -> sqlite3.Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._uri, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        connection.text_factory = bytes
        try:
            connection.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _set_up(self, connection: sqlite3.Connection, create: bool) -> None:
        if not self._needs_setting_up(_version(connection), create):
            return
        _column(connection, "PRAGMA journal_mode = WAL")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if self._needs_setting_up(_version(connection), create):
                for statement in _SCHEMA:
                    connection.execute(statement)


def _column(connection: sqlite3.Connection, query: str, values: tuple[object, ...] = ()) -> list[Any]:
    return [value for (value,) in connection.execute(query, values)]


def _insert_all(connection: sqlite3.Connection, rows: list[tuple[str, int, str]]) -> bool:
    try:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(_INSERT, rows)
    except sqlite3.IntegrityError:
        return False
    return True


def _version(connection: sqlite3.Connection) -> object:
    if not _column(connection, "SELECT 1 FROM sqlite_master WHERE name = 'eventcore_schema'"):
        return None
    return _column(connection, "SELECT coalesce(max(version), 0) FROM eventcore_schema")[0]


def _is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))
