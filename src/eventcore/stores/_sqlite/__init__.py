"""SQLite, with a write-ahead log that is synced at every commit.

It has one writer at a time, so the positions of changes are simply counted up.
"""

import os
import pathlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from eventcore._base.errors import StoreError
from eventcore._base.text import visible
from eventcore.stores._backend import Edit, StoreUnavailable, seconds_left
from eventcore.stores._database import LAST_POSITION, SCHEMA_VERSION, TAGGED, Database, Execute, Rows
from eventcore.stores._queries import tags_of
from eventcore.stores._sqlite.connections import OwnerInTheWay, Pool, must_only_read, read_without_a_trace

T = TypeVar("T")

# SQLite's own pauses grow until a busy writer starves the others, and it makes none for some locks.
_BUSY_SECONDS = 0.02
# The index is brought up to date, and the write-ahead log moved into the file, after this many changes.
BATCH = 200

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
    "ALTER TABLE eventcore_lines ADD position INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE eventcore_lines ADD summary TEXT",
    "CREATE INDEX eventcore_changes ON eventcore_lines (position) WHERE n >= 0",
    "CREATE TABLE eventcore_deletions (position INTEGER PRIMARY KEY, game TEXT NOT NULL)",
    """CREATE TABLE eventcore_summaries (
        game TEXT PRIMARY KEY, summary TEXT NOT NULL, tags TEXT NOT NULL
    ) WITHOUT ROWID""",
    "CREATE TABLE eventcore_tags (tag TEXT, game TEXT, PRIMARY KEY (tag, game)) WITHOUT ROWID",
)
_LAST_LINE = "(SELECT line FROM eventcore_lines WHERE game = $1 ORDER BY n DESC LIMIT 1)"
_INSERT = "INSERT INTO eventcore_lines (game, n, line, position) VALUES (?, ?, ?, ?)"
# The same number as LAST_POSITION. Every move asks for it, and this form spares SQLite the rows of a union.
_QUICK_LAST_POSITION = """max(coalesce((SELECT max(position) FROM eventcore_lines WHERE n >= 0), 0),
    coalesce((SELECT max(position) FROM eventcore_deletions), 0))"""
# Adds line $3 to the game $1, or adds nothing. A SELECT that finds no row gives NULL, and OR IGNORE skips a
# row with a NULL. The first finds none if the game's last line is no longer $4. The second finds none if this
# move would complete a batch, as the index must then be brought up to date too.
_APPEND = f"""INSERT OR IGNORE INTO eventcore_lines (game, n, line, position, summary) VALUES (
    $1, $2, (SELECT $3 WHERE {_LAST_LINE} = $4),
    (SELECT last + 1 FROM (SELECT {_QUICK_LAST_POSITION} AS last) WHERE (last + 1) % {BATCH}), $5)"""
_UNINDEXED_ROWS = f"n >= 0 AND position > {LAST_POSITION} - {BATCH} AND summary IS NOT NULL"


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
        self._must_only_read = must_only_read(self._path, read_only=read_only)
        self._pool = Pool(self._path, partial(_connect, self._path, "mode=rwc" if create else "mode=rw"))
        if self._pool.was_in_use_at_fork:
            raise StoreError(
                f"The store at {self} was in use while this process was forked, and SQLite's locks would not "
                "hold here. Start the process with 'spawn'."
            )
        self._open(create)

    def close(self) -> None:
        self._pool.close()

    def _query(self, query: str, *values: object, verb: str = "read") -> Rows:
        return self._run(verb, lambda connection: _execute(connection, query, *values))

    def _tagged(self, tag: str, after: str, limit: int) -> Rows:
        return self._run(
            "read", lambda connection: _search_index(partial(_execute, connection), tag, after, limit)
        )

    def _write(self, edit: Edit) -> bool:
        if self._must_only_read:
            raise StoreError(f"Cannot write to the store at {self}: its file or folder is read-only.")
        return self._run(
            "write to", lambda connection: _append(connection, edit) or self._edit(connection, edit)
        )

    def _set_up(self) -> None:
        if self._schema is None or not self._must_only_read:
            self._run("set up", self._upgrade)

    def _run(self, verb: str, work: Callable[[sqlite3.Connection], T]) -> T:
        """Calls `work` with a connection, again and again while the database is locked."""
        self._check_process()
        deadline = time.monotonic() + seconds_left(self.timeout)
        while True:
            try:
                if not self._must_only_read:
                    return self._pool.run(work)
                with self._pool:
                    return read_without_a_trace(self._path, partial(_connect, self._path), work)
            except (sqlite3.Error, OSError, OwnerInTheWay) as error:
                if not _is_temporary(error) or time.monotonic() > deadline:
                    kind = StoreUnavailable if _is_temporary(error) else StoreError
                    raise kind(f"Cannot {verb} the store at {self}: {visible(str(error))}.") from error
            time.sleep(0.001)

    def _edit(self, connection: sqlite3.Connection, edit: Edit) -> bool:
        """After an error, the pool closes the connection, and that rolls the transaction back."""
        execute, id, deletes = partial(_execute, connection), edit.id, edit.deletes
        last_line, position = _begin(execute, id)
        if position % BATCH + len(edit.lines) + deletes >= BATCH:
            self._checkpoint()
            # Only a transaction that begins after the checkpoint starts the log afresh.
            execute("ROLLBACK")
            last_line, position = _begin(execute, id)
        if last_line != edit.previous:
            execute("ROLLBACK")
            return False
        _update_index(execute)
        if deletes:
            position += 1
            execute("DELETE FROM eventcore_lines WHERE game = $1", id)
            execute("INSERT INTO eventcore_deletions VALUES ($1, $2)", position, id)
        rows = ((id, edit.start + k, line.decode(), position + 1 + k) for k, line in enumerate(edit.lines))
        connection.executemany(_INSERT, rows)
        _index_game(execute, id, edit.summary, edit.tags)
        execute("COMMIT")
        return True

    def _checkpoint(self) -> None:
        """Moves the write-ahead log into the file, once a batch, while the caller holds the lock for writing.

        Before 3.51.3, SQLite can lose commits if one starts the log afresh during another's checkpoint. Its
        own checkpoints do not keep writers out, so they are turned off.
        """
        self._pool.run(lambda other: _execute(other, "PRAGMA wal_checkpoint(PASSIVE)"))

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        execute = partial(_execute, connection)
        # Even for a file that has our tables, since a copy by VACUUM INTO or from a dump is not in this mode.
        execute("PRAGMA journal_mode = WAL")
        if self._schema == SCHEMA_VERSION:
            return
        with connection:
            execute("BEGIN IMMEDIATE")
            version = self._schema_version(execute)
            if version != SCHEMA_VERSION:
                for statement in _SCHEMA_2 if version else (*_SCHEMA_1, *_SCHEMA_2):
                    execute(statement)
                self._index_old_games(execute, partial(_index_game, execute))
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
    return connection.execute(query, _named(values)).fetchall()


def _named(values: Sequence[object]) -> dict[str, object]:
    """To SQLite, $1 is a parameter with the name 1."""
    return dict(zip("123456789", values, strict=False))


def _append(connection: sqlite3.Connection, edit: Edit) -> bool:
    """Stores a single move in one statement. False, with nothing stored, for whatever takes more."""
    if edit.previous is None or edit.deletes or len(edit.lines) != 1:
        return False
    previous = edit.previous.decode(errors="replace")
    values = (edit.id, edit.start, edit.lines[0].decode(), previous, edit.summary.decode())
    return connection.execute(_APPEND, _named(values)).rowcount == 1


def _begin(execute: Execute, id: str) -> tuple[bytes | None, int]:
    """Takes the lock for writing, and gives the game's last line and the last position."""
    execute("BEGIN IMMEDIATE")
    [(last_line, position)] = execute(f"SELECT {_LAST_LINE}, {LAST_POSITION}", id)
    return last_line, position


def _is_temporary(error: Exception) -> bool:
    """Whether another connection is in the way, or is just now rebuilding the index of the log."""
    name: str = getattr(error, "sqlite_errorname", "")
    temporary = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY_RECOVERY", "SQLITE_READONLY_CANTINIT")
    return isinstance(error, OwnerInTheWay) or name.startswith(temporary)


# The index that `find` reads is brought up to date in batches. Indexing a game anew at each move would double
# the pages that the move must sync, so a move only leaves its game's summary in its own row. Any other write
# indexes those games, and so does every 200th move. A search takes the few games that are not yet indexed
# from their rows, and the rest from the index, and so is never out of date.


def _search_index(execute: Execute, tag: str, after: str, limit: int) -> Rows:
    execute("BEGIN")
    unindexed = _unindexed(execute)
    indexed = execute(TAGGED, tag, after, limit + len(unindexed))
    execute("COMMIT")
    rows = [(id, summary) for id, summary in indexed if id not in unindexed]
    rows += [
        (id, summary) for id, summary in unindexed.items() if id.decode() > after and tag in tags_of(summary)
    ]
    return sorted(rows)[:limit]


def _update_index(execute: Execute) -> None:
    if unindexed := _unindexed(execute):
        for id, summary in unindexed.items():
            _index_game(execute, id.decode(), summary, tags_of(summary))
        execute(f"UPDATE eventcore_lines SET summary = NULL WHERE {_UNINDEXED_ROWS}")


def _index_game(execute: Execute, id: str, summary: bytes, tags: Sequence[str]) -> None:
    """Without tags, the game leaves the index."""
    before = execute("SELECT tags FROM eventcore_summaries WHERE game = $1", id)
    old = set(before[0][0].decode().split("\n") if before else ())
    if tags:
        execute("REPLACE INTO eventcore_summaries VALUES ($1, $2, $3)", id, summary.decode(), "\n".join(tags))
    else:
        execute("DELETE FROM eventcore_summaries WHERE game = $1", id)
    for tag in old.difference(tags):
        execute("DELETE FROM eventcore_tags WHERE tag = $1 AND game = $2", tag, id)
    for tag in set(tags) - old:
        execute("INSERT OR IGNORE INTO eventcore_tags VALUES ($1, $2)", tag, id)


def _unindexed(execute: Execute) -> dict[bytes, bytes]:
    """The newest summary of each game that has moved since it was indexed."""
    return dict(
        execute(f"SELECT game, summary FROM eventcore_lines WHERE {_UNINDEXED_ROWS} ORDER BY position")
    )
