"""PostgreSQL: a pool for statements, and one connection that listens for others' writes."""

import select
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import ceil, inf
from threading import Event, Thread
from time import monotonic
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from eventcore._base.errors import StoreError, UsageError
from eventcore._base.text import visible
from eventcore.stores._addresses import without_password
from eventcore.stores._backend import HEADER, StoreUnavailable
from eventcore.stores._database import SCHEMA_VERSION, Database

Connection = psycopg.Connection[tuple[Any, ...]]

_CONNECTIONS = 10
_PAUSE_SECONDS = 0.25
# So that a peer which vanished without a word is noticed within about half a minute.
_KEEPALIVES = {"keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}

_SCHEMA = f"""
    CREATE TABLE eventcore_schema (version integer NOT NULL);
    INSERT INTO eventcore_schema VALUES ({SCHEMA_VERSION});
    CREATE TABLE eventcore_lines (
        game text COLLATE "C" NOT NULL, n bigint NOT NULL, line text NOT NULL, PRIMARY KEY (game, n)
    );
    CREATE INDEX eventcore_games ON eventcore_lines (game) WHERE n = -1"""
_SETTINGS = """SELECT
    set_config('lock_timeout', $1, false),
    set_config('default_transaction_isolation', 'read committed', false),
    CASE current_setting('synchronous_commit') WHEN 'off'
        THEN set_config('synchronous_commit', 'on', false) END"""
_HAS_SCHEMA = """SELECT 1 FROM pg_tables
    WHERE tablename = 'eventcore_schema' AND schemaname = ANY (current_schemas(false))"""
_CREATE = "INSERT INTO eventcore_lines VALUES ($1, -1, $2) ON CONFLICT DO NOTHING"
_APPEND = """INSERT INTO eventcore_lines
    SELECT game, n + 1, $3 FROM eventcore_lines WHERE game = $1 AND n = $2 AND line = $4
    ON CONFLICT DO NOTHING RETURNING pg_notify('eventcore', game)"""
_READ = "SELECT line FROM eventcore_lines WHERE game = $1 AND n >= $2 ORDER BY n"
_IDS = "SELECT game FROM eventcore_lines WHERE n = -1 AND game > $1 ORDER BY game LIMIT $2"


class PostgresBackend(Database):
    poll_seconds = 30.0

    def __init__(self, url: str, create: bool, timeout: float) -> None:
        super().__init__(visible(without_password(url)))
        try:
            given = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            # The driver's message would quote the URL.
            raise UsageError("The PostgreSQL URL has an unknown setting or a wrong % escape.") from None
        self._timeout = timeout
        self._settings: dict[str, Any] = {
            "connect_timeout": ceil(timeout),
            "fallback_application_name": "eventcore",
            **_KEEPALIVES,
            **given,
            "client_encoding": "UTF8",
            "autocommit": True,
            "cursor_factory": psycopg.RawCursor,
        }
        self._closed = Event()
        self._failed_at = -inf
        with self._errors("open"), self._connect() as connection:
            self._configure(connection)
            self._set_up(connection, create)
        # The pool does not back off, so that it is never in a long pause when the server is back.
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            kwargs=self._settings,
            min_size=1,
            max_size=_CONNECTIONS,
            open=True,
            configure=self._configure,
            reconnect_timeout=0,
            reconnect_failed=self._note_failure,
        )

    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        def work(connection: Connection) -> bool:
            with connection.transaction():
                cursor = connection.execute(_CREATE, (id, lines[0].decode()))
                if not cursor.rowcount:
                    return False
                with cursor.copy("COPY eventcore_lines (game, n, line) FROM STDIN") as copy:
                    for n, line in enumerate(lines[1:], HEADER + 1):
                        copy.write_row((id, n, line.decode()))
            return True

        return self._write(work)

    def read(self, id: str, start: int) -> Sequence[bytes]:
        return [line.encode() for line in self._column(_READ, id, start)]

    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        row = (id, n - 1, line.decode(), previous.decode())
        return self._write(lambda connection: connection.execute(_APPEND, row, prepare=True).rowcount == 1)

    def ids(self, after: str, limit: int) -> Sequence[str]:
        return self._column(_IDS, after, limit)

    def listen(self, wake: Callable[[str | None], None]) -> None:
        Thread(target=self._listen, args=(wake,), name="eventcore-listener", daemon=True).start()

    def close(self) -> None:
        if not self._inherited:
            self._closed.set()
            self._pool.close()

    def _column(self, query: str, *values: object) -> list[str]:
        with self._errors("read"):
            connection = self._borrow()
            try:
                return [value for (value,) in connection.execute(query, values)]
            finally:
                self._pool.putconn(connection)

    def _write(self, work: Callable[[Connection], bool]) -> bool:
        """Never tries twice: after a lost connection, only a request id tells our entry from a rival's."""
        try:
            connection = self._borrow()
        except psycopg.Error as error:
            raise self._error("write to", error) from None
        try:
            return work(connection)
        except psycopg.Error as error:
            doubt = " The write may have been stored: repeat it with its request id, or load the game."
            raise self._error("write to", error, doubt if connection.broken else "") from None
        finally:
            self._pool.putconn(connection)

    def _borrow(self) -> Connection:
        """A live connection from the pool. If the server refuses new ones, this raises its reason."""
        self._check_process()
        start = monotonic()
        while True:
            try:
                connection = self._pool.getconn(min(_PAUSE_SECONDS, self._timeout))
            except PoolTimeout:
                if self._failed_at >= start:
                    self._connect().close()
            else:
                if not _was_dropped(connection):
                    return connection
                connection.close()
                self._pool.putconn(connection)
            if monotonic() - start > self._timeout:
                raise PoolTimeout(f"no connection was to be had within {self._timeout:g} seconds")

    def _note_failure(self, pool: object) -> None:
        self._failed_at = monotonic()

    def _connect(self) -> Connection:
        return psycopg.connect(**self._settings)

    def _configure(self, connection: Connection) -> None:
        connection.execute(_SETTINGS, (f"{ceil(self._timeout * 1000)}ms",))

    def _set_up(self, connection: Connection, create: bool) -> None:
        if self._needs_setting_up(_version(connection), create):
            with connection.transaction():
                connection.execute("SELECT pg_advisory_xact_lock(hashtext('eventcore_schema'))")
                if self._needs_setting_up(_version(connection), create):
                    connection.execute(_SCHEMA)

    def _listen(self, wake: Callable[[str | None], None]) -> None:
        while not self._closed.is_set():
            with suppress(psycopg.Error), self._connect() as connection:
                connection.execute("LISTEN eventcore")
                wake(None)
                while not self._closed.is_set():
                    for notice in connection.notifies(timeout=_PAUSE_SECONDS):
                        wake(notice.payload)
            self._closed.wait(_PAUSE_SECONDS)

    @contextmanager
    def _errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, UnicodeError) as error:
            raise self._error(verb, error) from None

    def _error(self, verb: str, error: Exception, more: str = "") -> StoreError:
        """Takes only the first line of the cause, as its details can quote a row, and so the seed."""
        cause = visible(" ".join(str(error).partition("\n")[0].split()).rstrip("."))
        kind = StoreUnavailable if isinstance(error, psycopg.OperationalError) else StoreError
        return kind(f"Cannot {verb} the store at {self}: {cause}.{more}")


def _version(connection: Connection) -> object:
    if connection.execute(_HAS_SCHEMA).fetchone() is None:
        return None
    return connection.execute("SELECT coalesce(max(version), 0) FROM eventcore_schema").fetchall()[0][0]


def _was_dropped(connection: Connection) -> bool:
    """A server speaks to an idle connection only to end it, so this needs no round trip."""
    if not hasattr(select, "poll"):
        return bool(select.select([connection], [], [], 0)[0])
    poller = select.poll()
    poller.register(connection.pgconn.socket, select.POLLIN)
    return bool(poller.poll(0))
