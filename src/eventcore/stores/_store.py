"""`Store`: versions, request ids and following, written once for every back end."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Self

from msgspec import UNSET

from eventcore._base.errors import Conflict, EventcoreError, StoreError, UnreadableMove, UsageError
from eventcore._base.text import quote
from eventcore._log.entries import RulingKind
from eventcore._log.registry import check_known
from eventcore._match import Match, log_of
from eventcore._play.playing import Outcomes, checked_text
from eventcore.game import Move
from eventcore.game._rules import IllegalMove
from eventcore.stores._backend import Backend
from eventcore.stores._following import Cursor, Follower, Viewer, Watchers
from eventcore.stores._ids import check_id
from eventcore.stores._snapshots import Snapshot, Snapshots, joined

CACHE_SIZE = 1_000


class Store:
    """Games by id. `open_store` gives one, and `Store(backend)` makes one of a back end of your own.

    It is safe to share between threads. Its matches are full logs: send a player only `match.view(player)`.
    Any call may raise StoreError, and one about a game that is not there raises GameNotFound.
    """

    def __init__(self, backend: Backend, *, cache_size: int = CACHE_SIZE) -> None:
        _check_number("cache size", cache_size, least=0)
        self._backend = backend
        self._snapshots = Snapshots(backend, cache_size)
        self._watchers = Watchers(backend)

    def create(self, id: str, match: Match) -> None:
        """Stores a match with all its entries. Raises Conflict if the id is taken."""
        self._admit(id)
        if not isinstance(match, Match) or match.is_view:
            raise UsageError("A store keeps a Match with its full log, and never a view.")
        check_known(match.game)
        lines = match.dumps().splitlines()
        if not self._backend.create(id, lines):
            raise Conflict(f"The store already has a game {quote(id)}.")
        self._snapshots.keep(id, Snapshot.of(match, lines[-1]))

    def load(self, id: str) -> Match:
        """The game as it stands now. Raises InvalidLog if what is stored was tampered with or damaged."""
        self._admit(id)
        return self._snapshots.current(id).match

    def dumps(self, id: str) -> bytes:
        """The log as it is stored, unjudged, for `validate` or a backup."""
        self._admit(id)
        return joined(self._snapshots.lines(id))

    def play(
        self,
        id: str,
        player: str,
        move: Move | str,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
        outcomes: Outcomes | None = None,
        time: str | None = None,
    ) -> Match:
        """Like `Match.play`, and returns once the move is durable.

        Raises Conflict unless the game is at `expected_version`. The seat's `request_id` is looked up first:
        a repeat returns the match as of its entry, and the same id with another move is a Conflict.
        """
        checked_text("request id", request_id)

        def step(snapshot: Snapshot) -> Match:
            match = snapshot.match
            n = (
                None
                if request_id is None
                else snapshot.entry_of((log_of(match).context.seat_of(player), request_id))
            )
            if n is None:
                _expect(id, match, expected_version)
                return match.play(player, move, outcomes=outcomes, request_id=request_id, time=time)
            if not _repeats(match, n, player, move, outcomes):
                raise Conflict(f"The request id {quote(request_id)} was used for another move, at entry {n}.")
            return match.at(n)

        return self._append(id, step)

    def append_ruling(
        self,
        id: str,
        kind: RulingKind,
        target: int | str | None = None,
        *,
        by: str,
        reason: str = "",
        expected_version: int | None = None,
        time: str | None = None,
    ) -> Match:
        """Like `Match.with_ruling`, and returns once it is durable. Raises Conflict as `play` does."""

        def step(snapshot: Snapshot) -> Match:
            _expect(id, snapshot.match, expected_version)
            return snapshot.match.with_ruling(kind, target, by=by, reason=reason, time=time)

        return self._append(id, step)

    def list(self, *, after: str | None = None, limit: int = 100) -> builtins.list[str]:
        """A page of ids, sorted by code point. For the next page, pass the last of them as `after`."""
        self._check_open()
        if after:
            check_id(after)
        _check_number("limit", limit, least=1)
        return [*self._backend.ids(after or "", limit)]

    def follow(
        self, id: str, *, after: int = -1, viewer: Viewer = UNSET, timeout: float | None = None
    ) -> Follower:
        """Each entry after that version, once and in order, waiting for those to come.

        Without `viewer` they come in full. With it they are those of `match.view(viewer)`, so None is a
        spectator. It ends when it or the store is closed, or when nothing came for `timeout` seconds.
        """
        cursor = self._cursor(id, after, viewer, timeout)
        cursor.fetch()
        return Follower(cursor)

    def close(self) -> None:
        """Ends every follower, and gives up connections."""
        self._watchers.close()
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self._backend!r}>"

    def _cursor(self, id: str, after: int, viewer: Viewer, timeout: float | None) -> Cursor:
        self._admit(id)
        _check_number("version to follow after", after, least=-1)
        return Cursor(self._snapshots, self._watchers, id, after, viewer, timeout)

    def _append(self, id: str, step: Callable[[Snapshot], Match]) -> Match:
        """Stores the entry that `step` adds, if it adds one.

        The first try builds on the kept snapshot and costs one write, which the back end refuses if the
        snapshot is stale. A refusal or a repeat writes nothing, so it counts only on a current snapshot.
        """
        self._admit(id)
        if kept := self._snapshots.kept(id):
            try:
                match = step(kept)
            except EventcoreError:
                match = kept.match
            if match.version > kept.match.version and self._write(id, kept, match):
                return match
        snapshot = self._snapshots.current(id, kept)
        while True:
            match = step(snapshot)
            if match.version <= snapshot.match.version or self._write(id, snapshot, match):
                return match
            overtaken, snapshot = snapshot, self._snapshots.current(id, snapshot)
            if snapshot.last_line == overtaken.last_line:
                raise StoreError(f"The store takes no next entry for {quote(id)}, though nobody wrote one.")

    def _write(self, id: str, before: Snapshot, match: Match) -> bool:
        entry = match.entry(match.version)
        line = entry.dumps()[:-1]
        if not self._backend.append(id, entry.n, line, before.last_line):
            return False
        if entry.request_id is not None:
            before.requests[entry.seat, entry.request_id] = entry.n
        self._snapshots.keep(id, Snapshot(match, line, before.requests))
        self._watchers.wake(id)
        return True

    def _admit(self, id: str) -> None:
        self._check_open()
        check_id(id)

    def _check_open(self) -> None:
        if self._watchers.closed:
            raise StoreError("The store is closed.")


def _check_number(what: str, value: object, *, least: int) -> None:
    if type(value) is not int or not least <= value <= 2**53:
        raise UsageError(f"The {what} must be a whole number from {least} to 2^53, not {quote(repr(value))}.")


def _expect(id: str, match: Match, version: int | None) -> None:
    if version is None:
        return
    if type(version) is not int:
        raise UsageError(f"The expected version must be a whole number, not {quote(repr(version))}.")
    if version != match.version:
        raise Conflict(f"The game {quote(id)} is at version {match.version}, not at {version}.")


def _repeats(match: Match, n: int, player: str, move: Move | str, outcomes: Outcomes | None) -> bool:
    """Whether entry `n` is this move, in any spelling."""
    before, entry = match.at(n - 1), match.entry(n)
    try:
        if (before.parse_move(player, move) if isinstance(move, str) else move) != entry.move:
            return False
        return (
            outcomes is None or before.play(player, move, outcomes=outcomes).entry(n).events == entry.events
        )
    except (UnreadableMove, IllegalMove):
        return False
