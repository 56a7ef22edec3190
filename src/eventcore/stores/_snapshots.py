"""What this process last saw of each game. The back end has the last word on whether that is current."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

from msgspec import Struct

from eventcore._log.findings import InvalidLog
from eventcore._match import Match
from eventcore.stores._backend import HEADER, FullBackend
from eventcore.stores._lines import found, joined, stored_match

# A seat, or None for the judges, and a request id.
RequestKey = tuple[int | None, str]


class Snapshot(Struct, frozen=True):
    """A game at one version, with its last line as the back end spells it.

    `requests` gives the entry of each seat's request ids. It is shared with later snapshots of the game.
    """

    match: Match
    last_line: bytes
    requests: dict[RequestKey, int]

    @staticmethod
    def of(match: Match, last_line: bytes, earlier: Snapshot | None = None) -> Snapshot:
        requests = earlier.requests if earlier else {}
        for entry in match.entries(after=earlier.match.version if earlier else HEADER):
            if entry.request_id is not None:
                requests[entry.seat, entry.request_id] = entry.n
        return Snapshot(match, last_line, requests)

    def entry_of(self, request: RequestKey) -> int | None:
        n = self.requests.get(request)
        if n is None or n > self.match.version:
            return None
        entry = self.match.entry(n)
        return n if (entry.seat, entry.request_id) == request else None


class Snapshots:
    """The snapshots of the games that were used last."""

    def __init__(self, backend: FullBackend, size: int) -> None:
        self._backend = backend
        self._size = size
        self._kept: OrderedDict[str, Snapshot] = OrderedDict()
        self._lock = Lock()

    def kept(self, id: str) -> Snapshot | None:
        return self._kept.get(id)

    def keep(self, id: str, snapshot: Snapshot) -> Snapshot:
        with self._lock:
            self._kept[id] = snapshot
            self._kept.move_to_end(id)
            if len(self._kept) > self._size:
                self._kept.popitem(last=False)
        return snapshot

    def forget(self, id: str) -> None:
        with self._lock:
            self._kept.pop(id, None)

    def current(self, id: str, earlier: Snapshot | None = None) -> Snapshot:
        """The game as it is stored now. Only the lines since a snapshot are read, if it still fits."""
        return self.keep(id, self.peek(id, earlier))

    def peek(self, id: str, earlier: Snapshot | None = None) -> Snapshot:
        """Like `current`, but it pushes no game that is in play out of the cache."""
        earlier = self.kept(id) or earlier
        return (earlier and self._caught_up(id, earlier)) or self._read(id)

    def lines(self, id: str) -> Sequence[bytes]:
        if not (lines := self._backend.read(id, HEADER)):
            self.forget(id)
        return found(id, lines)

    def _caught_up(self, id: str, earlier: Snapshot) -> Snapshot | None:
        lines = self._backend.read(id, earlier.match.version)
        if not lines or lines[0] != earlier.last_line:
            return None
        if len(lines) == 1:
            return earlier
        # A fault is left to a reading of the whole game, which knows its line and any ruling on it.
        with suppress(InvalidLog):
            return Snapshot.of(earlier.match.extend(joined(lines[1:])), lines[-1], earlier)
        return None

    def _read(self, id: str) -> Snapshot:
        lines = self.lines(id)
        return Snapshot.of(stored_match(id, lines), lines[-1])
