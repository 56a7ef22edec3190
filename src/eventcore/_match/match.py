"""`Match`: an immutable log and the state that it folds into."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from eventcore._base.errors import SetupError, UnreadableMove, UsageError
from eventcore._base.files import Path, write_atomically
from eventcore._log.components import Box
from eventcore._log.context import new_context
from eventcore._log.entries import Entry, RulingKind
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.registry import ARRANGED, NOT_FOR_SAVING, check_known, find_game
from eventcore._log.signatures import signed_bytes
from eventcore._log.start import Start
from eventcore._log.stream import fresh_seed
from eventcore._log.unhashed import Unhashed
from eventcore._log.views import Views
from eventcore._match import loading
from eventcore._match.notebook import notebook_html
from eventcore._match.plain import plain_position
from eventcore._match.queries import MatchQueries
from eventcore._match.rulings import Target, rulings_of, with_rulings
from eventcore._play import playing
from eventcore._play.judge import judge, seats_to_move
from eventcore._play.notation import GivenMove
from eventcore._play.playing import Outcomes
from eventcore._play.stamps import Signature, Stamp
from eventcore._validation.files import judge_file
from eventcore._validation.viewing import view_of
from eventcore.game import Game
from eventcore.game._game import S

_uninitialised = object.__new__


class Match(MatchQueries[S]):
    """One game as far as it has been played. Make one with `new`, `load` or `loads`.

    A match never changes: `play` returns a new one. It reads no clock, touches a file only in `load`
    and `save`, and is safe to share between threads, to copy and to pickle. `S` is the type of its `state`.
    """

    __slots__ = ("_views",)

    def __init__(
        self, _tip: Log | Unhashed, _views: Views | None = None, _result_open: bool | None = None
    ) -> None:
        try:
            self._context = _tip.context
        except AttributeError:
            raise TypeError("Make a match with Match.new, Match.load or Match.loads.") from None
        self._tip = _tip
        self._to_move = seats_to_move(_tip.context, _tip.position)
        self._views = _views or Views()
        self._offered = ()
        if _result_open is not None:
            self._result_open = _result_open

    @classmethod
    def new(
        cls,
        game: str | Game[S],
        players: Sequence[str],
        *,
        seed: str | None = None,
        options: Mapping[str, str] | None = None,
        components: Mapping[str, Any] | Struct | None = None,
        entropy: Sequence[str] = (),
        meta: Mapping[str, Any] | None = None,
        position: Start | None = None,
        keys: Mapping[str, str] | None = None,
    ) -> Match[S]:
        """Sets up a game; the first player starts. Raises SetupError.

        Without a seed it takes 256 fresh bits. A short seed can be guessed, and is for tests and demos.
        `position` begins it at the start of a later turn or round: `{"Red": {"space": "14"}}`. It is public.
        `keys` has the Ed25519 public key, in hex, of each player or judge who is to sign their entries.
        """
        if seed is not None and not isinstance(seed, str):
            raise SetupError("A seed is a string.")
        context = new_context(
            find_game(game) if isinstance(game, str) else game,
            players,
            seed=fresh_seed() if seed is None else seed,
            options=options,
            components=components,
            entropy=entropy,
            meta=meta,
            position=position,
            keys=keys,
        )
        return cls(playing.set_up(context))

    @classmethod
    def load(
        cls, path: Path, *, verify: bool = True, encoding: str | None = None, components: Box | None = None
    ) -> Match[Any]:
        """Reads a log or a typed record. Raises InvalidLog unless it is valid or consistent, or FileError.

        With `verify=False` a log's events are only folded, and nothing is judged. `FILE#2` names one game of
        several. `encoding` and `components` are as for `validate`.
        """
        log, result_open = loading.load(path, verify=verify, encoding=encoding, components=components)
        return cls(log, None, result_open)

    @classmethod
    def loads(
        cls,
        data: bytes | str,
        *,
        verify: bool = True,
        encoding: str | None = None,
        components: Box | None = None,
    ) -> Match[Any]:
        """Like `load`, from the content itself, which cannot name a file. `encoding` is only for bytes."""
        encoding = None if isinstance(data, str) else encoding
        log, result_open = loading.load(_bytes(data), verify=verify, encoding=encoding, components=components)
        return cls(log, None, result_open)

    def dumps(self, *, after: int | None = None) -> bytes:
        """The log; or only its entries after that version, as `extend` takes them."""
        log = self._log
        return log.context.header.dumps() + log.dumps() if after is None else log.dumps(max(after + 1, 0))

    def save(self, path: Path) -> None:
        """Writes the log, gzipped if the name ends in `.gz`. A crash leaves the old file or the new."""
        if self.game.revision == ARRANGED:
            raise UsageError(f"{NOT_FOR_SAVING} Use `Match.new(position=...)` for a game to keep.")
        data = self.dumps()
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            data = gzip.compress(data, 6, mtime=0)
        write_atomically(path, data)

    # New entries

    def play(
        self,
        player: str,
        move: GivenMove,
        *,
        outcomes: Outcomes | None = None,
        request_id: str | None = None,
        time: str | None = None,
        by: str | None = None,
        signature: Signature | None = None,
    ) -> Match[S]:
        """The match after a move, given as a value, in notation or as in a log. Raises IllegalMove.

        What is no move raises UnreadableMove. `by` names who moves for the player, such as a bot or a clock.
        Whoever moves and has a key must give a `signature` of `to_sign`, or this raises SignatureError.

        A match without a seed takes chance from `outcomes`: the values in the order of the draws, or
        each name's values. `request_id` and `time` are kept in the entry as they are.
        """
        context, tip = self._context, self._tip
        if context.keys or by is not None or signature is not None:
            if move is None:
                raise UnreadableMove("None is neither a move nor the text of one.")
            return self._after(player, move, by, outcomes, Stamp(time, request_id, signature))
        # An unhashed move shows that this match has been played on already, and so that it can be.
        if type(tip) is not Unhashed or outcomes is not None:
            playing.check_playable(tip, outcomes)
        if (seat := context.seats.get(player)) is None:
            seat = context.seat_of(player)
        # A move that `legal_moves` has just given is known to be legal. Any other is judged.
        for legal in self._offered:
            if legal is move and seat == self._to_move[0]:
                break
        else:
            legal = judge(context, tip.position, seat, move)
        tip = playing.append_move(tip, seat, legal, outcomes, time, request_id)
        # This is `Match(tip, self._views)`, which would take twice as long.
        after: Match[S] = _uninitialised(Match)
        after._tip, after._context, after._views, after._offered = tip, context, self._views, ()
        to_move = context.game.to_move
        after._to_move = to_move(tip.position.state)
        return after

    def resign(
        self,
        player: str,
        *,
        outcomes: Outcomes | None = None,
        request_id: str | None = None,
        time: str | None = None,
        by: str | None = None,
        signature: Signature | None = None,
    ) -> Match[S]:
        """The match once that player has left, at any time. The last player left wins. Raises IllegalMove."""
        return self._after(player, None, by, outcomes, Stamp(time, request_id, signature))

    def _after(
        self, player: str, move: GivenMove | None, by: str | None, outcomes: Outcomes | None, stamp: Stamp
    ) -> Match[S]:
        seat = self._context.seat_of(player)
        return Match(playing.append_stamped(self._log, seat, move, by, outcomes, stamp), self._views)

    def to_sign(self, player: str, move: GivenMove | None, *, by: str | None = None) -> bytes:
        """What is signed to make that move now, or to resign for None. The player's view gives the same."""
        log = self._log
        return signed_bytes(log.head, playing.move_entry(self._context.seat_of(player), move, by, log))

    def with_entropy(self, entropy: Sequence[str]) -> Match[S]:
        """The same commitment, dealt afresh with a string from each player. Only before the first move."""
        header = self._context.header
        if self.version or header.seed is None or header.entropy:
            raise UsageError("Entropy is added once, to a match with a seed, before its first move.")
        setup: dict[str, Any] = {
            "options": header.options,
            "components": header.components,
            "meta": header.meta,
            "position": self.position,
            "keys": self.keys,
        }
        return Match.new(self.game, self.players, seed=header.seed, entropy=entropy, **setup)

    def with_ruling(
        self,
        kind: RulingKind,
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        time: str | None = None,
        facts: Mapping[str, bool | int | str] | None = None,
        request_id: str | None = None,
        signature: Signature | None = None,
    ) -> Match[S]:
        """The match with a judge's decision appended. Raises RulingError.

        The target is an entry's number for "note", "stand" and "rewind", and a name for "award" and "set",
        which gives that player the `facts`. An award may have a list of names. With a list of numbers,
        "stand" appends a ruling for each. A judge with a key gives a `signature` of `ruling_to_sign`.
        """
        rulings = rulings_of(self._context, kind, target, facts, by, reason)
        return Match(with_rulings(self._log, rulings, Stamp(time, request_id, signature)), self._views)

    def ruling_to_sign(
        self,
        kind: RulingKind,
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        facts: Mapping[str, bool | int | str] | None = None,
    ) -> bytes:
        """What a judge signs to make that ruling now; of several, the first. Any view gives the same."""
        log = self._log
        ruling = rulings_of(log.context, kind, target, facts, by, reason)[0]
        return signed_bytes(log.head, playing.ruling_entry(ruling, log))

    # Other forms of the same game

    def at(self, version: int) -> Match[S]:
        """The log cut after that entry. Playing on from there is a branch."""
        return Match(self._log.at(self._entry_number(version)), self._views)

    def view(self, player: str | None) -> Match[S]:
        """A match that holds only what that player may know, or a spectator for None."""
        viewer: Viewer = "public" if player is None else self._context.seat_of(player)
        own = self._context.header.viewer
        if viewer == own:
            return self
        if self.is_view and player is not None:
            raise UsageError(f"This is a view already, and does not hold what {player} knows.")
        return Match(view_of(self._log, viewer, self._views)[0])

    def extend(self, entries: Entry | Iterable[Entry] | bytes | str, *, verify: bool = True) -> Match[S]:
        """The match with its next entries, given as entries or as lines. Raises InvalidLog.

        This is how a client keeps its view up to date. The cost does not grow with the game.
        """
        if isinstance(entries, bytes | bytearray | memoryview | str):
            lines = _bytes(entries)
        else:
            lines = b"".join(map(Entry.dumps, [entries] if isinstance(entries, Entry) else entries))
        return Match(loading.extend(self._log, lines, verify=verify), self._views)

    def to_json(self) -> dict[str, Any]:
        """The position as plain values, for a client in any language. A view offers only its own moves."""
        return plain_position(self)

    def __repr__(self) -> str:
        seen = f", as {self.viewer or 'a spectator'} sees it" if self.is_view else ""
        now = "over" if self.over else f"{self.turn} to move"
        return f"<Match of {self.game.id}: {', '.join(self.players)}; version {self.version}, {now}{seen}>"

    def _repr_html_(self) -> str:
        return notebook_html(self.narrate(), self.drawing(), self.picture(), self.standings())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __copy__(self) -> Match[S]:
        return self

    def __deepcopy__(self, memo: object) -> Match[S]:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        check_known(self.game)
        return _unpickle, (self.dumps(), self._log.position.halted is not None)

    def _identity(self) -> tuple[object, ...]:
        return self._log.head, self._context.header.viewer


def log_of(match: Match) -> Log:
    """The log behind a match. The rest of the engine reaches a match's inside only through this."""
    return match._log


def _bytes(data: object) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview | str):
        raise UsageError(f"The content of a game is bytes or text, not a {type(data).__name__}.")
    return data.encode(errors="surrogatepass") if isinstance(data, str) else bytes(data)


def _unpickle(data: bytes, halted: bool) -> Match:
    referee = judge_file(data).referee if halted else None
    return Match(referee.log) if referee else Match.loads(data, verify=False)
