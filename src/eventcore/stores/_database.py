"""What the two database back ends share: the schema's versions, and every query that only reads."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from eventcore._base.errors import StoreError
from eventcore._log.findings import InvalidLog
from eventcore.stores._backend import ALL_GAMES, HEADER, Backend, ChangeRow, Edit, Followed, Unsupported
from eventcore.stores._logs import stored_match
from eventcore.stores._queries import NOT_INDEXED, index_entry

SCHEMA_VERSION = 2

# Text comes as bytes. In a query, $1 is the first value.
Rows = list[tuple[Any, ...]]
Execute = Callable[..., Rows]

LAST_POSITION = """(SELECT coalesce(max(position), 0) FROM (
    SELECT max(position) AS position FROM eventcore_lines WHERE n >= 0
    UNION ALL SELECT max(position) FROM eventcore_deletions) AS ends)"""

_VERSION = "SELECT coalesce(max(version), 0) FROM eventcore_schema"
_READ = "SELECT line FROM eventcore_lines WHERE game = $1 AND n >= $2 ORDER BY n"
TAGGED = """SELECT game, (SELECT summary FROM eventcore_summaries WHERE game = tags.game)
    FROM eventcore_tags AS tags WHERE tag = $1 AND game > $2 ORDER BY game LIMIT $3"""
_CHANGES = """
    SELECT * FROM (
        SELECT position, game, (SELECT line FROM eventcore_lines WHERE game = entries.game AND n = -1), line
        FROM eventcore_lines AS entries
        WHERE n >= 0 AND position > $1 AND position < $2 ORDER BY position LIMIT $3) AS added
    UNION ALL SELECT * FROM (
        SELECT position, game, NULL, NULL FROM eventcore_deletions
        WHERE position > $1 AND position < $2 ORDER BY position LIMIT $3) AS deleted
    ORDER BY 1 LIMIT $3"""
_WRITTEN = """SELECT game, position FROM eventcore_lines WHERE n >= 0 AND position >= $1
    UNION ALL SELECT game, position FROM eventcore_deletions WHERE position >= $1"""
_GIVE_POSITIONS = "UPDATE eventcore_lines SET position = $2 + n WHERE game = $1"
_ENTRY_COUNT = "SELECT max(n) + 1 FROM eventcore_lines WHERE game = $1"


class Database(Backend):
    """A row a line in `eventcore_lines`. Schema 2 adds each line's position among the changes, and the index.

    A database of schema 1 that we may not upgrade is read as it is, until somebody else upgrades it.
    """

    poll_seconds = 0.05

    _IDS: str
    _HAS_SCHEMA: str
    _HORIZON: str
    """Gives a position such that every change before it has been committed or given up."""

    def __init__(self, name: str, *, read_only: bool, timeout: float) -> None:
        self._name = name
        self._read_only = read_only
        self._process = os.getpid()
        self._schema: int | None = None
        self.timeout = timeout

    def __repr__(self) -> str:
        return self._name

    @abstractmethod
    def _query(self, query: str, *values: object, verb: str = "read") -> Rows: ...

    @abstractmethod
    def _write(self, edit: Edit) -> bool: ...

    @abstractmethod
    def _set_up(self) -> None:
        """Gets ready to write: brings the schema to our version in one transaction, if this account may."""

    def read(self, id: str, start: int) -> Sequence[bytes]:
        return [line for (line,) in self._query(_READ, id, start)]

    def ids(self, after: str, limit: int) -> Sequence[str]:
        return [id.decode() for (id,) in self._query(self._IDS, after, limit)]

    def write(self, edit: Edit) -> bool:
        if self._read_only:
            raise StoreError(f"The store at {self} was opened only for reading.")
        if not self._is_upgraded():
            raise StoreError(self._needs_upgrade("be written to"))
        return self._write(edit)

    def tagged(self, tag: str, after: str, limit: int) -> Sequence[tuple[str, bytes]]:
        if not self._is_upgraded():
            raise Unsupported(self._needs_upgrade("keep an index"))
        return [(id.decode(), summary) for id, summary in self._tagged(tag, after, limit)]

    def changes(self, after: int, limit: int) -> Sequence[ChangeRow]:
        if not self._is_upgraded():
            raise Unsupported(self._needs_upgrade("list its changes"))
        rows = self._query(_CHANGES, after, self._horizon(), limit)
        return [(position, id.decode(), header, line) for position, id, header, line in rows]

    def _poll(self, followed: Followed) -> Iterator[Mapping[str, object]]:
        """Reads what was written since the last round, so a round costs the same for any number of games."""
        game_by_game = super()._poll(followed)
        while not self._is_upgraded():
            yield next(game_by_game)
        since = self._horizon()
        yield dict.fromkeys(followed())
        while True:
            horizon = self._horizon()
            written = sorted(self._query(_WRITTEN, min(since, horizon)))
            positions = {id.decode(): position for id, position in written}
            yield positions | {ALL_GAMES: horizon} if positions else positions
            since = horizon

    def _tagged(self, tag: str, after: str, limit: int) -> Rows:
        return self._query(TAGGED, tag, after, limit)

    def _horizon(self) -> int:
        horizon: int = self._query(self._HORIZON)[0][0]
        return horizon

    def _open(self, create: bool) -> None:
        def query(query: str) -> Rows:
            return self._query(query, verb="open")

        try:
            self._schema = self._schema_version(query)
            if self._schema is None and not create:
                raise StoreError(f"There is no store at {self}.")
            if not self._read_only:
                self._set_up()
        except BaseException:
            self.close()
            raise

    def _schema_version(self, execute: Execute) -> int | None:
        """None if there is no store yet. Raises StoreError for a version that we do not know."""
        version: int | None = execute(_VERSION)[0][0] if execute(self._HAS_SCHEMA) else None
        if version not in (None, 1, SCHEMA_VERSION):
            raise StoreError(
                f"The store at {self} has schema version {version!r}, and this release knows only up to "
                f"{SCHEMA_VERSION}. Upgrade eventcore to open it."
            )
        return version

    def _is_upgraded(self) -> bool:
        if self._schema != SCHEMA_VERSION:
            self._schema = self._schema_version(self._query)
        return self._schema == SCHEMA_VERSION

    def _needs_upgrade(self, to: str) -> str:
        return (
            f"The store at {self} has schema version 1, and must be upgraded to {to}. "
            "Open it once for writing, as its owner."
        )

    def _index_old_games(self, execute: Execute, index: Callable[[str, bytes, Sequence[str]], None]) -> None:
        """Gives the lines of schema 1 their positions, game after game, and passes each game to `index`."""
        position, after = 1, ""
        while ids := [id.decode() for (id,) in execute(self._IDS, after, 1_000)]:
            for id in ids:
                lines = [line for (line,) in execute(_READ, id, HEADER)]
                execute(_GIVE_POSITIONS, id, position)
                position += execute(_ENTRY_COUNT, id)[0][0]
                try:
                    index(id, *index_entry(id, stored_match(id, lines)))
                except InvalidLog:
                    index(id, b"", [NOT_INDEXED])
            after = ids[-1]

    @property
    def _inherited(self) -> bool:
        return os.getpid() != self._process

    def _check_process(self) -> None:
        # On a connection that two processes share, one could take the other's acknowledgement for its own.
        if self._inherited:
            raise StoreError(f"The store at {self} was opened before a fork. Open it in each process.")
