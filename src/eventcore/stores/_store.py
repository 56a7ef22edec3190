"""`Store`: the calls that an app makes, written once for every back end."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from operator import attrgetter
from typing import Literal, Self

from msgspec import UNSET

from eventcore._base.errors import Conflict, EventcoreError, GameNotFound, RulingError, StoreError, UsageError
from eventcore._base.text import literal, quote
from eventcore._engine.notation import GivenMove
from eventcore._engine.playing import Outcomes
from eventcore._engine.stamps import Signature, SignatureError, checked_text
from eventcore._log.entries import Entry, OlderEntry, RulingKind
from eventcore._log.findings import InvalidLog
from eventcore._log.registry import check_known
from eventcore._match import Match, log_of
from eventcore._match.rulings import Target
from eventcore.game import Answer
from eventcore.stores._backend import ALL_GAMES, HEADER, Backend, time_limit
from eventcore.stores._following import Follower, Subscription, Viewer
from eventcore.stores._games import Games, Snapshot
from eventcore.stores._logs import (
    ID_BYTES,
    Lines,
    begins_with,
    existing,
    is_id,
    joined,
    stored_match,
    version_of,
    whole_match,
)
from eventcore.stores._queries import Search, StoreChange, Summary, find, read_changes
from eventcore.stores._watching import Waiter, Watcher

CACHE_SIZE = 1_000
_NO_LIMIT = 2**53
_NO_VIEW = "A store keeps a Match with its full log, and never a view."


class Store:
    """Games by id. `open_store` gives one, and `Store(backend)` makes one of a back end of your own.

    It is safe to share between threads. Its matches are full logs: send a player only `match.view(player)`.
    Any call may raise StoreError, and one about a game that is not there raises GameNotFound.

    An id is any printable text of 1 to 80 bytes in UTF-8, and case matters. A folder escapes it, so "Table/7"
    is kept in `%54able%2F7.jsonl`. A log that is copied in under such a name becomes a game of the store.

    Every call compares the cache with the game's last stored line. So it misses an edit to an earlier line
    that was made behind the store's back, which `validate(store.dumps(id))` finds.
    """

    def __init__(self, backend: Backend, *, cache_size: int = CACHE_SIZE) -> None:
        _check_number("cache size", cache_size, least=0)
        self._backend = backend
        self._watcher = Watcher(backend)
        self._games = Games(backend, cache_size, self._watcher.on_write)

    # Whole games

    def create(self, id: str, match: Match) -> None:
        """Stores a match with all its entries. Raises Conflict if the id is taken.

        Raises InvalidLog for a match that `load` would refuse, such as an edited log that was never verified.
        """
        with self._call(id):
            if not isinstance(match, Match):
                raise UsageError(_NO_VIEW)
            check_known(match.game)
            verified = _storable(match.dumps())

            def choose(stored: Lines) -> Match:
                if stored:
                    raise _id_taken(id, stored, "a game")
                return verified

            self._games.put(id, choose, likely_new=True)

    def load(self, id: str) -> Match:
        """The whole game as it stands now. Raises InvalidLog if it is damaged, or its rules have changed."""
        with self._call(id):
            return self._games.current(id).match

    def dumps(self, id: str) -> bytes:
        """The log as it is stored, unjudged, for `validate` or a backup."""
        with self._call(id):
            return joined(existing(id, self._backend.read(id, HEADER)))

    def restore(self, id: str, data: bytes, *, expected_version: int | None = None) -> Match:
        """Stores a log as `dumps` gave it, and gives its match. Raises InvalidLog.

        If the store has this log or its beginning, only what is missing is added. Any other game with the id
        is a Conflict, and is replaced only if you give the `expected_version` that it is at.
        """
        with self._call(id):
            match = _storable(data)
            lines = match.dumps().splitlines()

            def choose(stored: Lines) -> Match:
                if stored and [*stored] != lines:
                    if expected_version is None and not begins_with(lines, stored):
                        what = "more of the game" if begins_with(stored, lines) else "another game"
                        raise _id_taken(id, stored, what)
                    _check_version(id, version_of(stored), expected_version)
                return match

            return self._games.put(id, choose)

    def delete(self, id: str, *, expected_version: int | None = None) -> None:
        """Removes a game for good, even a damaged one. Raises Conflict as `play` does."""
        with self._call(id):
            self._games.put(
                id, lambda stored: _check_version(id, version_of(existing(id, stored)), expected_version)
            )

    def add_entropy(self, id: str, entropy: Sequence[str]) -> Match:
        """Like `Match.with_entropy`: the game is replaced by one with the same commitment and a fresh deal.

        A repeat returns that deal. Raises Conflict if the game has other entropy, or has begun without.
        """

        def choose(stored: Lines) -> Match:
            match = stored_match(id, stored)
            if not (earlier := log_of(match).context.header.entropy):
                _check_version(id, match.version, 0)
                return match.with_entropy(entropy)
            if not isinstance(entropy, Sequence) or tuple(entropy) != earlier:
                message = f"The game {quote(id)} was dealt with other entropy already."
                raise Conflict(message, cause="replaced", version=match.version)
            return match

        with self._call(id):
            return self._games.put(id, choose).at(0)

    # Entries

    def play(
        self,
        id: str,
        player: str,
        move: GivenMove,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
        outcomes: Outcomes | None = None,
        time: str | None = None,
        by: str | None = None,
        signature: Signature | None = None,
    ) -> Match:
        """Like `Match.play`, and returns once the move is durable.

        Raises Conflict if the game is not at `expected_version`, unless it has `Answer` events and the player
        `is_still_asked`; also if it has moved on since the `signature` was made. The seat's `request_id` is
        looked up first: a repeat returns the match as of its entry, and the same id with another move is a
        Conflict.
        """

        def act(match: Match) -> Match:
            return match.play(
                player, move, outcomes=outcomes, request_id=request_id, time=time, by=by, signature=signature
            )

        return self._append(id, act, player, expected_version, request_id, may_be_late=True)

    def resign(
        self,
        id: str,
        player: str,
        *,
        expected_version: int | None = None,
        request_id: str | None = None,
        outcomes: Outcomes | None = None,
        time: str | None = None,
        by: str | None = None,
        signature: Signature | None = None,
    ) -> Match:
        """Like `Match.resign`, with the guards of `play`. The `expected_version` must be the last."""

        def act(match: Match) -> Match:
            return match.resign(
                player, outcomes=outcomes, request_id=request_id, time=time, by=by, signature=signature
            )

        return self._append(id, act, player, expected_version, request_id)

    def append_ruling(
        self,
        id: str,
        kind: RulingKind | Literal["settle"],
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        facts: Mapping[str, bool | int | str] | None = None,
        penalty: int | None = None,
        expected_version: int | None = None,
        request_id: str | None = None,
        time: str | None = None,
        signature: Signature | None = None,
    ) -> Match:
        """Like `Match.with_ruling`, with the guards of `resign`. All judges share one set of request ids.

        Several rulings are stored all or none. With a `request_id`, "settle" must name its entries.
        """

        def act(match: Match) -> Match:
            return match.with_ruling(
                kind,
                target,
                by=by,
                reason=reason,
                facts=facts,
                penalty=penalty,
                request_id=request_id,
                time=time,
                signature=signature,
            )

        if kind == "settle" and target is None and request_id is not None:
            raise RulingError(
                "With a request id, name the entries to settle, so that a retry means the same."
            )
        faults = len(target) if kind in ("stand", "settle") and isinstance(target, list | tuple) else 1
        return self._append(
            id, act, None, expected_version, request_id, faults * (2 if kind == "settle" else 1)
        )

    def follow(
        self,
        id: str,
        *,
        after: int = -1,
        viewer: Viewer = UNSET,
        with_secrets: bool = False,
        timeout: float | None = None,
    ) -> Follower:
        """Each entry after that version, once and in order, waiting for those to come.

        Give either `viewer`, for the entries of `match.view(viewer)`, or `with_secrets=True`, for those of
        the full log. It ends when it or the store is closed, or when nothing came for `timeout` seconds.

        It goes on after the game is over, as a ruling may still come, and it waits through a lost connection.
        It raises GameNotFound if the game is deleted, and Conflict if the game is cut short or replaced.
        """
        return Follower(self._subscribe(id, after, viewer, with_secrets, timeout))

    # Across games

    def list(self, *, after: str | None = None, limit: int | None = None) -> builtins.list[str]:
        """The games' ids, sorted by code point. For a page, give a `limit`, and the last id as `after`."""
        self._check_open()
        return [*self._backend.ids(*_page(after, limit))]

    def find(
        self,
        *,
        player: str | None = None,
        to_move: str | None = None,
        over: bool | None = None,
        game: str | None = None,
        after: str | None = None,
        limit: int | None = None,
        skip_damaged: bool = False,
    ) -> builtins.list[Summary]:
        """The games that fit every filter, sorted and paged as by `list`. Names are compared exactly.

        A game that is in no index is loaded, and raises as in `load` unless you ask to `skip_damaged` ones.

        A folder has no index. If it has over 1,000 games, the pages between the first and the last share one
        reading of it for a few seconds.
        """
        self._check_open()
        search = Search(player, to_move, over, game)
        search.check()

        def load(id: str) -> Match | None:
            with suppress(GameNotFound, *[InvalidLog] if skip_damaged else []):
                return self._games.peek(id).match
            return None

        with time_limit(self._backend.timeout):
            return find(self._backend, search, *_page(after, limit), load)

    def changes(
        self, *, after: int | None = None, limit: int = 1000, wait: float | None = 0
    ) -> builtins.list[StoreChange]:
        """The entries and deletions of all games after that cursor, in one order for every reader.

        It gives at most `limit`. For more, call again with the last `cursor` as `after`. If there is none
        yet, it waits up to `wait` seconds for the first, or without end for None. Raises Unsupported for a
        store that keeps no such list.

        A deleted game's entries leave the list, and a replaced game shows as a deletion followed by all its
        entries. An entry has the classes of its own revision, or plain dicts if that is not installed. A
        damaged line raises InvalidLog, which gives its cursor. A cursor has up to 63 bits and belongs to one
        database, so begin again from None after a move to another or back to a backup.

        PostgreSQL holds a change back until the writes that began before it have ended. On a replica, any
        long transaction that writes on the primary does so too. `follow` is never held back.
        """
        return self._changes(after, limit, wait).wait(after or 0) or []

    def close(self) -> None:
        """Ends every follower, and gives up connections."""
        self._watcher.close()
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self._backend!r}>"

    def _append(
        self,
        id: str,
        act: Callable[[Match], Match],
        player: str | None,
        expected_version: int | None,
        request_id: str | None,
        count: int = 1,
        *,
        may_be_late: bool = False,
    ) -> Match:
        """Stores the `count` entries that `act` adds for a player, or for None a judge, once a request id."""

        def step(snapshot: Snapshot) -> Match:
            match = snapshot.match
            if (request := checked_text("request id", request_id)) is not None:
                seat = None if player is None else log_of(match).context.seat_of(player)
                if (n := snapshot.entry_of((seat, request))) is not None:
                    if _ends_with(earlier := match.at(n), act, count):
                        return earlier
                    what = "ruling" if player is None else "move"
                    message = f"The request id {quote(request)} was used for another {what}, at entry {n}."
                    raise Conflict(message, cause="request_id", version=match.version)
            if not (may_be_late and _is_late_answer(match, player, expected_version)):
                _check_version(id, match.version, expected_version)
            try:
                return act(match)
            except SignatureError as error:
                if error.signed_at is None:
                    raise
                raise Conflict(str(error), cause="version", version=match.version) from None

        with self._call(id):
            return self._games.append(id, step)

    def _subscribe(
        self, id: str, after: int, viewer: Viewer, with_secrets: bool, timeout: float | None
    ) -> Subscription:
        self._check_open()
        _check_id(id)
        _check_number("version to follow after", after, least=-1)
        _check_seconds("timeout", timeout)
        if with_secrets is not (viewer is UNSET):
            raise UsageError(
                "Tell `follow` whose entries to give, with just one of: viewer=NAME for a player's, "
                "viewer=None for a spectator's, or with_secrets=True for those with every hidden card."
            )
        return Subscription(self._games, self._watcher, id, after, viewer, timeout)

    def _changes(
        self, after: int | None, limit: int, wait: float | None
    ) -> Waiter[builtins.list[StoreChange]]:
        self._check_open()
        _check_number("cursor", cursor := 0 if after is None else after, least=0, bits=62)
        _check_number("limit", limit, least=1)
        _check_seconds("wait", wait)
        return Waiter(
            self._watcher,
            ALL_GAMES,
            lambda: read_changes(self._backend, cursor, limit) or None,
            wait,
        )

    def _call(self, id: str) -> AbstractContextManager[None]:
        """Begins a call about one game, and its timeout."""
        self._check_open()
        _check_id(id)
        return time_limit(self._backend.timeout)

    def _check_open(self) -> None:
        if self._watcher.closed:
            raise StoreError("The store is closed.")


def _ends_with(match: Match, act: Callable[[Match], Match], count: int) -> bool:
    """Whether `act` makes the match's last `count` entries again, apart from their time and signature."""
    if (start := match.version - count) < 0:
        return False
    try:
        again = act(match.at(start))
    except EventcoreError:
        return False
    return all(_is_repeated(entry, again.entry(entry.n)) for entry in match.entries(after=start))


def _is_repeated(entry: Entry, again: Entry) -> bool:
    """The events tell whether the outcomes were the same, unless the game has since added a field to them."""
    content = attrgetter("move", "leaves", "by", "ruling")
    return content(again) == content(entry) and (again.events == entry.events or type(entry) is OlderEntry)


def _is_late_answer(match: Match, player: str | None, version: int | None) -> bool:
    """Whether a move that was made at that earlier version still answers the question that it was for."""
    if player is None or type(version) is not int or not 0 <= version < match.version:
        return False
    has_answers = any(issubclass(kind, Answer) for kind in match.game.events)
    return has_answers and match.is_still_asked(player, since=version)


def _storable(log: bytes) -> Match:
    """The match as every other process will read it."""
    match = whole_match(log, "That game cannot be stored.")
    if match.is_view:
        raise UsageError(_NO_VIEW)
    return match


def _id_taken(id: str, stored: Lines, what: str) -> Conflict:
    return Conflict(f"The store already has {what} {quote(id)}.", cause="id", version=version_of(stored))


def _check_version(id: str, version: int, expected: int | None) -> None:
    if expected is not None and type(expected) is not int:
        raise UsageError(f"The expected version must be a whole number, not {literal(expected)}.")
    if expected not in (None, version):
        message = f"The game {quote(id)} is at version {version}, not at {expected}."
        raise Conflict(message, cause="version", version=version)


def _page(after: str | None, limit: int | None) -> tuple[str, int]:
    """A caller's `after` and `limit` as a back end takes them."""
    if after:
        _check_id(after)
    _check_number("limit", limit := _NO_LIMIT if limit is None else limit, least=1)
    return after or "", limit


def _check_id(id: object) -> None:
    if not is_id(id):
        raise UsageError(f"{literal(id)} is no game id: an id is printable text of 1 to {ID_BYTES} bytes.")


def _check_number(what: str, value: object, *, least: int, bits: int = 53) -> None:
    if type(value) is not int or not least <= value <= 2**bits:
        raise UsageError(f"The {what} must be a whole number from {least} to 2^{bits}, not {literal(value)}.")


def _check_seconds(what: str, value: object) -> None:
    if value is not None and not (isinstance(value, int | float) and value == value):
        raise UsageError(f"The {what} is a number of seconds, or None for no end, not {literal(value)}.")
