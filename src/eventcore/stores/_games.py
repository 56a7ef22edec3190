"""Reads games through a cache, and writes them. The back end refuses a write that builds on a stale read."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import TypeVar

from msgspec import Struct

from eventcore._base.errors import EventcoreError, StoreError
from eventcore._base.text import quote
from eventcore._log.findings import InvalidLog
from eventcore._match import Match
from eventcore.stores._backend import HEADER, Backend, Edit, StoreUnavailable, time_is_up
from eventcore.stores._logs import Lines, begins_with, joined, stored_match
from eventcore.stores._queries import index_entry

Chosen = TypeVar("Chosen", bound=Match | None)
# A seat, or None for the judges, and a request id.
RequestKey = tuple[int | None, str]

# A working back end may refuse the same write once or twice, if the game is deleted and restored meanwhile.
_MOST_REFUSALS = 5


class Snapshot(Struct, frozen=True):
    """A game at one version, with its last line as the back end spells it.

    `requests` gives the entry of each request id. It is shared with later snapshots of the game.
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


class Games:
    """The games of a back end, with snapshots of those that were used last. `on_write` is told each id."""

    def __init__(self, backend: Backend, cache_size: int, on_write: Callable[[str], None]) -> None:
        self._backend = backend
        self._cache_size = cache_size
        self._on_write = on_write
        self._cache: OrderedDict[str, Snapshot] = OrderedDict()
        self._lock = Lock()

    def current(self, id: str, earlier: Snapshot | None = None) -> Snapshot:
        """The game as it is stored now. Raises GameNotFound or InvalidLog."""
        snapshot = self.peek(id, earlier)
        self._remember(id, snapshot)
        return snapshot

    def peek(self, id: str, earlier: Snapshot | None = None) -> Snapshot:
        """Like `current`, but it pushes no game that is in play out of the cache."""
        if earlier := self._cache.get(id) or earlier:
            lines = self._backend.read(id, earlier.match.version)
            if lines and lines[0] == earlier.last_line:
                if len(lines) == 1:
                    return earlier
                # A fault is left to a reading of the whole game, which knows its line and any ruling on it.
                with suppress(InvalidLog):
                    return Snapshot.of(earlier.match.extend(joined(lines[1:])), lines[-1], earlier)
        if not (lines := self._backend.read(id, HEADER)):
            self._remember(id, None)
        return Snapshot.of(stored_match(id, lines), lines[-1])

    def append(self, id: str, step: Callable[[Snapshot], Match]) -> Match:
        """Stores the entries that `step` adds, if it adds any, and gives its match.

        The first try builds on the cache, and so costs one write and no read. But only a write shows that
        the cache was current, so a refused move or a repeated request is tried again on a fresh read.
        """
        refused: list[bytes | None] = []
        if snapshot := self._cache.get(id):
            try:
                match = step(snapshot)
            except EventcoreError:
                match = snapshot.match
            if match.version > snapshot.match.version and self._add_entries(id, snapshot, match, refused):
                return match
        while True:
            match = step(snapshot := self.current(id, snapshot))
            if match.version <= snapshot.match.version or self._add_entries(id, snapshot, match, refused):
                return match

    def put(self, id: str, choose: Callable[[Lines], Chosen], *, likely_new: bool = False) -> Chosen:
        """Shows `choose` the lines that are stored, if any, and stores the game that it gives, or none."""
        refused: list[bytes | None] = []
        while True:
            stored = () if likely_new and not refused else self._backend.read(id, HEADER)
            match, previous = choose(stored), stored[-1] if stored else None
            if match is None:
                edit, snapshot = Edit(id, previous, HEADER, ()), None
            else:
                lines = match.dumps().splitlines()
                same = len(stored) if begins_with(lines, stored) else 0
                if same == len(lines):
                    return match
                edit = Edit(id, previous, HEADER + same, lines[same:], *index_entry(id, match))
                snapshot = Snapshot.of(match, lines[-1])
            if self._write(edit, refused):
                self._announce(id, snapshot)
                return match

    def _add_entries(self, id: str, before: Snapshot, match: Match, refused: list[bytes | None]) -> bool:
        start = before.match.version + 1
        entries = [*map(match.entry, range(start, match.version + 1))]
        lines = [entry.dumps()[:-1] for entry in entries]
        if not self._write(Edit(id, before.last_line, start, lines, *index_entry(id, match)), refused):
            return False
        if (last := entries[-1]).request_id is not None:
            before.requests[last.seat, last.request_id] = last.n
        self._announce(id, Snapshot(match, lines[-1], before.requests))
        return True

    def _write(self, edit: Edit, refused: list[bytes | None]) -> bool:
        """False if the call should read and try again. `refused` has the `previous` of its earlier tries."""
        if self._backend.write(edit):
            return True
        refused.append(edit.previous)
        if refused[-_MOST_REFUSALS:] == [edit.previous] * _MOST_REFUSALS:
            raise StoreError(f"The store takes no next entry for {quote(edit.id)}, though nobody wrote one.")
        if len(refused) > 1 and time_is_up():
            raise StoreUnavailable(f"Others kept writing to {quote(edit.id)} until the time was up.")
        return False

    def _announce(self, id: str, snapshot: Snapshot | None) -> None:
        self._remember(id, snapshot)
        self._on_write(id)

    def _remember(self, id: str, snapshot: Snapshot | None) -> None:
        with self._lock:
            if snapshot is None:
                self._cache.pop(id, None)
                return
            self._cache[id] = snapshot
            self._cache.move_to_end(id)
            if len(self._cache) > self._cache_size:
                self._cache.popitem(last=False)
