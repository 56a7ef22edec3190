"""`Store`: the calls that an app makes, written once for every back end."""

from __future__ import annotations

import builtins
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Self

from msgspec import UNSET

from eventcore._base.errors import StoreError, UsageError
from eventcore._log.entries import RulingKind
from eventcore._match import Match
from eventcore._match.rulings import Target
from eventcore._play.notation import GivenMove
from eventcore._play.playing import Outcomes
from eventcore._play.stamps import Signature
from eventcore.stores._arguments import check_number, check_page, check_search, check_seconds
from eventcore.stores._backend import ALL_GAMES, Backend, FourMethods, FullBackend
from eventcore.stores._changes import StoreChange, decoded
from eventcore.stores._deadlines import Deadline
from eventcore.stores._following import Bookmark, Follower, Viewer
from eventcore.stores._games import add_entropy, create, delete, restore
from eventcore.stores._ids import check_id
from eventcore.stores._lines import joined
from eventcore.stores._requests import Request, ends_with_move, ends_with_rulings
from eventcore.stores._searching import find
from eventcore.stores._snapshots import Snapshots
from eventcore.stores._summaries import Search, Summary
from eventcore.stores._waiting import Wait
from eventcore.stores._watching import Watcher
from eventcore.stores._writing import Writer

CACHE_SIZE = 1_000
_NO_LIMIT = 2**53


class Store:
    """Games by id. `open_store` gives one, and `Store(backend)` makes one of a back end of your own.

    It is safe to share between threads. Its matches are full logs: send a player only `match.view(player)`.
    Any call may raise StoreError, and one about a game that is not there raises GameNotFound.
    """

    def __init__(self, backend: Backend | FullBackend, *, cache_size: int = CACHE_SIZE) -> None:
        check_number("cache size", cache_size, least=0)
        self._backend = backend if isinstance(backend, FullBackend) else FourMethods(backend)
        self._snapshots = Snapshots(self._backend, cache_size)
        self._watcher = Watcher(self._backend)
        self._writer = Writer(self._backend, self._snapshots, self._watcher)

    # Whole games

    def create(self, id: str, match: Match) -> None:
        """Stores a match with all its entries. Raises Conflict if the id is taken.

        Raises InvalidLog for a match that `load` would refuse, such as an edited log that was never verified.
        """
        self._admit(id)
        create(self._writer, id, match)

    def load(self, id: str) -> Match:
        """The game as it stands now. Raises InvalidLog if what is stored was tampered with or damaged."""
        self._admit(id)
        with Deadline(self._backend.timeout):
            return self._snapshots.current(id).match

    def dumps(self, id: str) -> bytes:
        """The log as it is stored, unjudged, for `validate` or a backup."""
        self._admit(id)
        return joined(self._snapshots.lines(id))

    def restore(self, id: str, data: bytes, *, expected_version: int | None = None) -> Match:
        """Stores a log as `dumps` gave it, and gives its match. Raises InvalidLog.

        If the store has this log or its beginning, only what is missing is added. Any other game with the id
        is a Conflict, and is replaced only if you give the `expected_version` that it is at.
        """
        self._admit(id)
        return restore(self._writer, id, data, expected_version)

    def delete(self, id: str, *, expected_version: int | None = None) -> None:
        """Removes a game for good, even a damaged one. Raises Conflict as `play` does."""
        self._admit(id)
        delete(self._writer, id, expected_version)

    def add_entropy(self, id: str, entropy: Sequence[str]) -> Match:
        """Like `Match.with_entropy`: the game is replaced by one with the same commitment and a fresh deal.

        A repeat returns that deal. Raises Conflict if the game has other entropy, or has begun without.
        """
        self._admit(id)
        return add_entropy(self._writer, id, entropy)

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

        Raises Conflict if the game is not at `expected_version`, or has moved on since the `signature` was
        made. The seat's `request_id` is looked up first: a repeat returns the match as of its entry, and the
        same id with another move is a Conflict.
        """

        def act(match: Match) -> Match:
            return match.play(
                player, move, outcomes=outcomes, request_id=request_id, time=time, by=by, signature=signature
            )

        is_repeat = partial(ends_with_move, act, player, move, by, signature, outcomes)
        return self._append(Request(id, player, expected_version, request_id, act, is_repeat))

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
        """Like `Match.resign`, with the guards of `play`."""

        def act(match: Match) -> Match:
            return match.resign(
                player, outcomes=outcomes, request_id=request_id, time=time, by=by, signature=signature
            )

        is_repeat = partial(ends_with_move, act, player, None, by, signature, outcomes)
        return self._append(Request(id, player, expected_version, request_id, act, is_repeat))

    def append_ruling(
        self,
        id: str,
        kind: RulingKind,
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        facts: Mapping[str, bool | int | str] | None = None,
        expected_version: int | None = None,
        request_id: str | None = None,
        time: str | None = None,
        signature: Signature | None = None,
    ) -> Match:
        """Like `Match.with_ruling`, with the guards of `play`. All judges share one set of request ids."""

        def act(match: Match) -> Match:
            return match.with_ruling(
                kind,
                target,
                by=by,
                reason=reason,
                facts=facts,
                request_id=request_id,
                time=time,
                signature=signature,
            )

        count = len(target) if kind == "stand" and isinstance(target, list | tuple) else 1
        is_repeat = partial(ends_with_rulings, act, count)
        return self._append(Request(id, None, expected_version, request_id, act, is_repeat))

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
        """
        return Follower(self._bookmark(id, after, viewer, with_secrets, timeout))

    # Across games

    def list(self, *, after: str | None = None, limit: int | None = None) -> builtins.list[str]:
        """The games' ids, sorted by code point. For a page, give a `limit`, and the last id as `after`."""
        self._check_open()
        check_page(after, limit := _NO_LIMIT if limit is None else limit)
        return [*self._backend.ids(after or "", limit)]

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
        """
        self._check_open()
        check_page(after, limit := _NO_LIMIT if limit is None else limit)
        check_search(search := Search(player, to_move, over, game))
        with Deadline(self._backend.timeout):
            return find(self._backend, self._snapshots, search, after or "", limit, skip_damaged)

    def changes(
        self, *, after: int | None = None, limit: int = 1000, wait: float | None = 0
    ) -> builtins.list[StoreChange]:
        """The entries and deletions of all games after that cursor, in one order for every reader.

        It gives at most `limit`. For more, call again with the last `cursor` as `after`. If there is none
        yet, it waits up to `wait` seconds for the first, or without end for None. Raises Unsupported for a
        store that keeps no such list.
        """
        return self._changes(after, limit, wait).run() or []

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

    def _append(self, request: Request) -> Match:
        self._admit(request.id)
        return self._writer.append(request.id, request.step)

    def _bookmark(
        self, id: str, after: int, viewer: Viewer, with_secrets: bool, timeout: float | None
    ) -> Bookmark:
        self._admit(id)
        if with_secrets is not (viewer is UNSET):
            raise UsageError(
                "Tell `follow` whose entries to give, with just one of: viewer=NAME for a player's, "
                "viewer=None for a spectator's, or with_secrets=True for those with every hidden card."
            )
        check_number("version to follow after", after, least=-1)
        check_seconds("timeout", timeout)
        return Bookmark(self._snapshots, self._watcher, id, after, viewer, timeout)

    def _changes(self, after: int | None, limit: int, wait: float | None) -> Wait[builtins.list[StoreChange]]:
        self._check_open()
        check_number("cursor", cursor := 0 if after is None else after, least=0, bits=62)
        check_number("limit", limit, least=1)
        check_seconds("wait", wait)
        return Wait(
            self._watcher,
            ALL_GAMES,
            cursor,
            lambda: decoded(self._backend.changes(cursor, limit)) or None,
            wait,
        )

    def _admit(self, id: str) -> None:
        self._check_open()
        check_id(id)

    def _check_open(self) -> None:
        if self._watcher.closed:
            raise StoreError("The store is closed.")
