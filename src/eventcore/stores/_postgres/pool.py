"""A pool of connections in which every wait has a deadline.

A server whose processes are stopped keeps its sockets open, and then neither its own timeouts nor TCP's end
a wait. So connecting is left to other threads, and a connection that is overdue has its socket shut.

psycopg-pool would limit only the wait for a connection, and not a query to such a server.
"""

import select
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Condition, Thread
from time import monotonic, sleep
from typing import Any

import psycopg

from eventcore.stores._workers import Workers

_CONNECTIONS = 10
# So that the server's own timeout for a lock comes first: after that one, nothing was stored for certain.
_MARGIN_SECONDS = 0.25
_TICK_SECONDS = 0.1


class Connection(psycopg.Connection[tuple[Any, ...]]):
    @cached_property
    def writer(self) -> psycopg.Cursor[tuple[Any, ...]]:
        """A cursor for the one statement that writes, which is quicker for having run it before."""
        return self.cursor(binary=True)


class NoAnswer(psycopg.OperationalError):
    """The time was up before the server had answered."""


class Pool:
    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._connectors = Workers(_CONNECTIONS)
        self._changed = Condition()
        self._size = 0
        self._idle: list[Connection] = []
        self._sockets: dict[Connection, socket.socket] = {}
        self._deadlines: dict[Connection, float] = {}
        self._watchdog_runs = self._closed = False

    @contextmanager
    def borrow(self, seconds: float, *, may_take_long: bool = False) -> Iterator[Connection]:
        """A connection for that long, the wait for it included. If `may_take_long`, only the wait counts."""
        deadline = monotonic() + seconds
        with self._changed:
            connection = self._take(deadline)
            self._deadlines[connection] = float("inf") if may_take_long else deadline + _MARGIN_SECONDS
            if not self._watchdog_runs:
                Thread(target=self._cut_overdue_connections, name="eventcore-watchdog", daemon=True).start()
                self._watchdog_runs = True
        try:
            yield connection
        except psycopg.OperationalError:
            if connection not in self._deadlines:
                raise NoAnswer("the server did not answer in time") from None
            raise
        finally:
            with self._changed:
                was_cut = self._deadlines.pop(connection, None) is None
                if was_cut or connection.pgconn.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                    self._discard(connection)
                else:
                    self._keep(connection)

    def close(self) -> None:
        """Calls that are under way go on to their end."""
        with self._changed:
            self._closed = True
            while self._idle:
                self._discard(self._idle.pop())
            self._changed.notify_all()

    def _take(self, deadline: float) -> Connection:
        """A live connection. If the server refuses a new one and none is in use, this raises its reason."""
        attempt: Future[None] | None = None
        while not self._closed:
            if self._idle:
                if not _was_dropped(connection := self._idle.pop()):
                    return connection
                self._discard(connection)
                continue
            refusal = attempt.exception() if attempt and attempt.done() else None
            if refusal and not self._deadlines:
                raise refusal
            if self._size < _CONNECTIONS and not refusal and (attempt is None or attempt.done()):
                self._size += 1
                attempt = self._connectors.submit(self._add)
                attempt.add_done_callback(self._notify)
            elif not self._changed.wait(deadline - monotonic()):
                raise refusal or NoAnswer("no connection became available in time")
        raise psycopg.InterfaceError("it is closed")

    def _add(self) -> None:
        try:
            connection = self._connect()
            # A descriptor of our own, as the driver may close its one, whose number is then given out again.
            own = socket.socket(fileno=socket.dup(connection.fileno()))
        except BaseException:
            with self._changed:
                self._size -= 1
            raise
        with self._changed:
            self._sockets[connection] = own
            self._keep(connection)

    def _notify(self, attempt: Future[None]) -> None:
        with self._changed:
            self._changed.notify_all()

    def _keep(self, connection: Connection) -> None:
        if self._closed:
            self._discard(connection)
        else:
            self._idle.append(connection)
            self._changed.notify()

    def _discard(self, connection: Connection) -> None:
        connection.close()
        self._sockets.pop(connection).close()
        self._size -= 1
        self._changed.notify_all()

    def _cut_overdue_connections(self) -> None:
        while True:
            sleep(_TICK_SECONDS)
            with self._changed:
                for connection in [each for each, due in self._deadlines.items() if due < monotonic()]:
                    del self._deadlines[connection]
                    with suppress(OSError):
                        self._sockets[connection].shutdown(socket.SHUT_RDWR)
                if not self._deadlines:
                    self._watchdog_runs = False
                    return


def _was_dropped(connection: Connection) -> bool:
    """A server speaks to an idle connection only to end it, so this needs no round trip."""
    if not hasattr(select, "poll"):
        return bool(select.select([connection], [], [], 0)[0])
    poller = select.poll()
    poller.register(connection.pgconn.socket, select.POLLIN)
    return bool(poller.poll(0))
