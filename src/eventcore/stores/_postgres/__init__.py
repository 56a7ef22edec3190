"""PostgreSQL, for writers on many machines: its settings, its statements, and which errors are temporary.

Followers poll. NOTIFY is not used, because its lock would make all such commits on the server take turns.
"""

import os
import socket
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import ConnectionTimeout, InsufficientPrivilege, ReadOnlySqlTransaction
from psycopg.types.string import ByteaBinaryLoader

from eventcore._base.errors import StoreError, UsageError
from eventcore._base.text import visible
from eventcore.stores._addresses import without_password
from eventcore.stores._backend import Edit, StoreUnavailable, seconds_left
from eventcore.stores._database import SCHEMA_VERSION, Database, Rows
from eventcore.stores._postgres.pool import Connection, Pool
from eventcore.stores._postgres.schema import BEGIN_SCHEMA_2, FINISH_SCHEMA_2, HORIZON, SCHEMA_1

# So that a peer which vanished without a word is noticed within about half a minute.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
# The codes of a lost connection, a deadlock, too many clients, a lock, a cancelled query and a shutdown.
_TEMPORARY_CODES = ("08", "40", "53300", "55P03", "57014", "57P01", "57P02", "57P03", "57P05")
_MAYBE_STORED = " The write may have been stored: repeat it with its request id, or load the game."
# The protocol's first message, in version 3.0. A server answers with a request to log in (R) or an error (E).
_STARTUP = b"\0\3\0\0user\0eventcore\0\0"
_CANNOT_CONNECT_NOW = b"\0C57P03\0"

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


class _Refused(psycopg.Error):
    """A server that takes connections refused ours, as for a wrong password or a missing database."""


class PostgresBackend(Database):
    _IDS = "SELECT game FROM eventcore_lines WHERE n = -1 AND game > $1 ORDER BY game LIMIT $2"
    _HAS_SCHEMA = """SELECT 1 FROM pg_tables
        WHERE tablename = 'eventcore_schema' AND schemaname = ANY (current_schemas(false))"""
    _HORIZON = HORIZON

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
        if self._schema == SCHEMA_VERSION:
            return
        is_new = self._schema is None
        with self._connection("set up", may_take_long=not is_new) as connection:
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
            connection.execute(SCHEMA_1, prepare=False)
        if version != SCHEMA_VERSION:
            connection.execute(BEGIN_SCHEMA_2, prepare=False)
            self._index_old_games(execute, index)
            connection.execute(FINISH_SCHEMA_2, prepare=False)

    @contextmanager
    def _connection(
        self, verb: str, if_lost: str = "", *, may_take_long: bool = False
    ) -> Iterator[Connection]:
        self._check_process()
        connection = None
        try:
            with self._pool.borrow(seconds_left(self.timeout), may_take_long=may_take_long) as connection:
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
            may_be_wrong = not self._has_connected and not isinstance(error, ConnectionTimeout)
            if not (may_be_wrong and _is_accepting_connections(error, self.timeout)):
                raise
            try:
                connection = connect()  # It may have come up only just now.
            except psycopg.OperationalError as refusal:
                raise _Refused(str(refusal)) from None
        try:
            connection.adapters.register_loader("text", ByteaBinaryLoader)
            connection.execute(_SETTINGS, (f"{ceil(self.timeout * 1000)}ms",))
        except BaseException:
            connection.close()
            raise
        self._has_connected = True
        return connection


def _is_accepting_connections(error: psycopg.OperationalError, timeout: float) -> bool:
    """Whether the server behind a failed connection is up, and neither starting nor stopping.

    It asks as libpq's ping does, by beginning a session. `PGconn.ping` itself would hold the interpreter's
    lock, and so stop every thread of the program for as long as a host is silent.
    """
    if error.pgconn is None or not (port := error.pgconn.port or b"5432").isdigit():
        return False
    host = os.fsdecode(error.pgconn.hostaddr or error.pgconn.host)
    family = socket.AF_UNIX if host.startswith("/") else socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as server:
            server.settimeout(timeout)
            server.connect(f"{host}/.s.PGSQL.{int(port)}" if host.startswith("/") else (host, int(port)))
            server.sendall(struct.pack("!i", 4 + len(_STARTUP)) + _STARTUP)
            answer = server.recv(1024)
    except (OSError, OverflowError):
        return False
    return answer.startswith((b"R", b"E")) and _CANNOT_CONNECT_NOW not in answer


def _execute(connection: Connection, query: str, *values: object) -> Rows:
    cursor = connection.execute(query, values, prepare=True, binary=True)
    return cursor.fetchall() if cursor.rownumber is not None else []


def _is_temporary(error: Exception) -> bool:
    """Whether the same call may work later, with nobody having mended anything."""
    if not isinstance(error, psycopg.OperationalError):
        return False
    return error.sqlstate is None or error.sqlstate.startswith(_TEMPORARY_CODES)
