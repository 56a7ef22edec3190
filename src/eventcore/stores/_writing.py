"""Every write of a store: it builds on what was read, and the back end refuses it if that has changed."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from eventcore._base.errors import Conflict, EventcoreError, StoreError, UsageError
from eventcore._base.text import literal, quote
from eventcore._match import Match, log_of
from eventcore.stores._backend import (
    ALL_GAMES,
    HEADER,
    Edit,
    FourMethods,
    FullBackend,
    StoreUnavailable,
    Unsupported,
)
from eventcore.stores._deadlines import Deadline
from eventcore.stores._lines import begins_with
from eventcore.stores._snapshots import Snapshot, Snapshots
from eventcore.stores._summaries import index_entry
from eventcore.stores._watching import Watcher

Step = Callable[[Snapshot], Match]
Chosen = TypeVar("Chosen", bound=Match | None)


class Writer:
    def __init__(self, backend: FullBackend, snapshots: Snapshots, watcher: Watcher) -> None:
        self._backend = backend
        self._snapshots = snapshots
        self._watcher = watcher

    def append(self, id: str, step: Step) -> Match:
        """Stores the entries that `step` adds, if it adds any.

        The first try builds on the kept snapshot and costs one write, which the back end refuses if the
        snapshot is stale. A refusal or a repeat writes nothing, so it counts only on a current snapshot.
        """
        with _Tries(id, self._backend.timeout) as tries:
            if kept := self._snapshots.kept(id):
                try:
                    match = step(kept)
                except EventcoreError:
                    match = kept.match
                if match.version > kept.match.version and self._add_entries(id, kept, match):
                    return match
            snapshot = self._snapshots.current(id, kept)
            while True:
                match = step(snapshot)
                if match.version <= snapshot.match.version or self._add_entries(id, snapshot, match):
                    return match
                overtaken, snapshot = snapshot, self._snapshots.current(id, snapshot)
                tries.once_more(moved_on=snapshot.last_line != overtaken.last_line)

    def put(
        self, id: str, choose: Callable[[Sequence[bytes]], Chosen], *, likely_new: bool = False
    ) -> Chosen:
        """Shows `choose` the lines that are stored, if any, and stores the game that it gives, or none."""
        with _Tries(id, self._backend.timeout) as tries:
            stored = () if likely_new else self._backend.read(id, HEADER)
            while not self._put(id, stored, chosen := choose(stored)):
                overtaken, stored = stored, self._backend.read(id, HEADER)
                tries.once_more(moved_on=[*stored[-1:]] != [*overtaken[-1:]])
        return chosen

    def _add_entries(self, id: str, before: Snapshot, match: Match) -> bool:
        log, start = log_of(match), before.match.version + 1
        entries = [*map(log.entry, range(start, log.version + 1))]
        if len(entries) > 1 and isinstance(self._backend, FourMethods):
            raise Unsupported(
                f"The store at {self._backend!r} cannot add several entries in one step. "
                "Give it one ruling at a time."
            )
        lines = [entry.dumps()[:-1] for entry in entries]
        if not self._backend.write(Edit(id, before.last_line, start, lines, *index_entry(id, match))):
            return False
        if (last := entries[-1]).request_id is not None:
            before.requests[last.seat, last.request_id] = last.n
        self._announce(id, Snapshot(match, lines[-1], before.requests))
        return True

    def _put(self, id: str, stored: Sequence[bytes], match: Match | None) -> bool:
        previous = stored[-1] if stored else None
        if match is None:
            edit, snapshot = Edit(id, previous, HEADER, ()), None
        else:
            lines = match.dumps().splitlines()
            same = len(stored) if begins_with(lines, stored) else 0
            edit = Edit(id, previous, HEADER + same, lines[same:], *index_entry(id, match))
            snapshot = Snapshot.of(match, lines[-1])
            if not edit.lines:
                return True
        if written := self._backend.write(edit):
            self._announce(id, snapshot)
        return written

    def _announce(self, id: str, snapshot: Snapshot | None) -> None:
        if snapshot:
            self._snapshots.keep(id, snapshot)
        else:
            self._snapshots.forget(id)
        self._watcher.wake(id)
        self._watcher.wake(ALL_GAMES)


def expect(id: str, version: int, expected: int | None) -> None:
    if expected is None:
        return
    if type(expected) is not int:
        raise UsageError(f"The expected version must be a whole number, not {literal(expected)}.")
    if expected != version:
        message = f"The game {quote(id)} is at version {version}, not at {expected}."
        raise Conflict(message, cause="version", version=version)


class _Tries(Deadline):
    """The time that one call has for writing again after others came first."""

    def __init__(self, id: str, seconds: float) -> None:
        super().__init__(seconds)
        self._id = id
        self._in_vain = 0

    def once_more(self, *, moved_on: bool) -> None:
        # A game that was deleted and restored between our write and our read looks as if nobody wrote.
        self._in_vain = 0 if moved_on else self._in_vain + 1
        if self._in_vain > 3:
            raise StoreError(f"The store takes no next entry for {quote(self._id)}, though nobody wrote one.")
        if self.passed:
            raise StoreUnavailable(f"Others kept writing to {quote(self._id)} until the time was up.")
