"""The back end: its settings, its statements, and which of the server's errors are temporary."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.errors import ConnectionTimeout, InsufficientPrivilege, ReadOnlySqlTransaction
from psycopg.types.string import ByteaBinaryLoader

from eventcore._base.errors import StoreError, UsageError
from eventcore._base.text import visible
from eventcore.stores._addresses import without_password
from eventcore.stores._backend import Edit, StoreUnavailable
from eventcore.stores._database import SCHEMA_VERSION, Database, Rows
from eventcore.stores._deadlines import seconds_left
from eventcore.stores._postgres import schema
from eventcore.stores._postgres.pool import Connection, Pool

# So that a peer which vanished without a word is noticed within about half a minute.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
# The codes of a lost connection, a deadlock, too many clients, a lock, a cancelled query and a shutdown.
_TEMPORARY_CODES = ("08", "40", "53300", "55P03", "57014", "57P01", "57P02", "57P03", "57P05")
_MAYBE_STORED = " The write may have been stored: repeat it with its request id, or load the game."

# Every query of ours reads one stretch of an index. With poor statistics, the planner would read more.
_SETTINGS = """SELECT
    set_config('lock_timeout', $1, false),
    set_config('default_transaction_isolation', 'read committed', false),
    set_config('enable_seqscan', 'off', false),
    set_config('enable_bitmapscan', 'off', false),
    set_config('jit', 'off', false),
    set_config('plan_cache_mode', 'force_generic_plan', false),
    CASE current_setting('synchronous_commit') WHEN 'off'
        THEN set_config('synchronous_commit', 'on', false) END"""
_WRITE = "SELECT eventcore_write($1, $2, $3, string_to_array($4, E'\\n'), $5, string_to_array($6, E'\\n'))"
_INDEX = "SELECT eventcore_index($1, $2, string_to_array($3, E'\\n'))"


class _TurnedAway(psycopg.Error):
    """A server that takes connections refused ours, as for a wrong password or a missing database."""


class PostgresBackend(Database):
    _IDS = "SELECT game FROM eventcore_lines WHERE n = -1 AND game > $1 ORDER BY game LIMIT $2"
    _HAS_SCHEMA = """SELECT 1 FROM pg_tables
        WHERE tablename = 'eventcore_schema' AND schemaname = ANY (current_schemas(false))"""
    _HORIZON = schema.HORIZON

    def __init__(self, url: str, *, create: bool, read_only: bool, timeout: float) -> None:
        super().__init__(visible(without_password(url)), read_only=read_only, timeout=timeout)
        try:
            given = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            # The driver's message would quote the URL.
            raise UsageError("The PostgreSQL URL has an unknown setting or a wrong % escape.") from None
        hosts = str(given.get("host", "")).count(",") + 1
        self._settings: dict[str, Any] = {
            "connect_timeout": ceil(timeout / hosts),
            "fallback_application_name": "eventcore",
            **_KEEPALIVES,
            **given,
            "client_encoding": "UTF8",
        }
        self._has_connected = False
        self._pool = Pool(self._connect)
        self._open(create)

    def close(self) -> None:
        if not self._inherited:
            self._pool.close()

    def _query(self, query: str, *values: object, verb: str = "read") -> Rows:
        with self._connection(verb) as connection:
            return _execute(connection, query, *values)

    def _write(self, edit: Edit) -> bool:
        """Never tries twice: after a lost connection, only a request id tells our entry from a rival's."""
        previous = None if edit.previous is None else edit.previous.decode(errors="replace")
        lines, tags = b"\n".join(edit.lines).decode(), "\n".join(edit.tags)
        values = (edit.id, previous, edit.start, lines, edit.summary.decode(), tags)
        with self._connection("write to", _MAYBE_STORED) as connection:
            return connection.writer.execute(_WRITE, values, prepare=True).fetchone() == (True,)

    def _set_up(self) -> None:
        is_new = self._schema is None
        with self._connection("set up", unhurried=not is_new) as connection:
            try:
                with connection.transaction():
                    self._upgrade(connection)
                self._schema = SCHEMA_VERSION
            except (InsufficientPrivilege, ReadOnlySqlTransaction):
                if is_new:
                    raise

    def _upgrade(self, connection: Connection) -> None:
        execute = partial(_execute, connection)

        def index(id: str, summary: bytes, tags: Sequence[str]) -> None:
            execute(_INDEX, id, summary.decode(), "\n".join(tags))

        execute("SELECT pg_advisory_xact_lock(hashtext('eventcore_schema'))")
        version = self._schema_version(execute)
        if version is None:
            connection.execute(schema.SCHEMA_1, prepare=False)
        if version != SCHEMA_VERSION:
            connection.execute(schema.BEGIN_SCHEMA_2, prepare=False)
            self._index_old_games(execute, index)
            connection.execute(schema.FINISH_SCHEMA_2, prepare=False)

    @contextmanager
    def _connection(self, verb: str, if_lost: str = "", *, unhurried: bool = False) -> Iterator[Connection]:
        self._check_process()
        connection = None
        try:
            with self._pool.lent(seconds_left(self.timeout), unhurried=unhurried) as connection:
                yield connection
        except (psycopg.Error, UnicodeError, OSError) as error:
            # Only the first line of the cause, as its details can quote a row, and so the seed.
            cause = visible(" ".join(str(error).partition("\n")[0].split()).rstrip("."))
            more = if_lost if connection and connection.closed else ""
            kind = StoreUnavailable if _is_temporary(error) else StoreError
            raise kind(f"Cannot {verb} the store at {self}: {cause}.{more}") from None

    def _connect(self) -> Connection:
        connect = partial(
            Connection.connect, autocommit=True, cursor_factory=psycopg.RawCursor, **self._settings
        )
        try:
            connection = connect()
        except psycopg.OperationalError as error:
            # libpq gives no code for a refusal. If the server is up, settings that never worked are wrong.
            if self._has_connected or isinstance(error, ConnectionTimeout) or not self._is_up():
                raise
            try:
                connection = connect()  # It may have come up only just now.
            except psycopg.OperationalError as refusal:
                raise _TurnedAway(str(refusal)) from None
        try:
            connection.adapters.register_loader("text", ByteaBinaryLoader)
            connection.execute(_SETTINGS, (f"{ceil(self.timeout * 1000)}ms",))
        except BaseException:
            connection.close()
            raise
        self._has_connected = True
        return connection

    def _is_up(self) -> bool:
        answer = psycopg.pq.PGconn.ping(make_conninfo(**self._settings).encode())
        return answer not in (psycopg.pq.Ping.REJECT, psycopg.pq.Ping.NO_RESPONSE)


def _execute(connection: Connection, query: str, *values: object) -> Rows:
    cursor = connection.execute(query, values, prepare=True, binary=True)
    return cursor.fetchall() if cursor.rownumber is not None else []


def _is_temporary(error: Exception) -> bool:
    """Whether the same call may work later, with nobody having mended anything."""
    if not isinstance(error, psycopg.OperationalError):
        return False
    return error.sqlstate is None or error.sqlstate.startswith(_TEMPORARY_CODES)
