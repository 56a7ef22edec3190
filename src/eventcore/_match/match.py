"""`Match`: an immutable log and the state that it folds into."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct

from eventcore._base.errors import RulingError, SetupError, UnreadableMove, UsageError
from eventcore._base.files import Path, write_atomically
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._engine.notation import GivenMove
from eventcore._engine.playing import Outcomes, check_playable, placed, play
from eventcore._engine.shortcut import after_legal_move
from eventcore._engine.stamps import Signature, proxy, stamped, to_sign
from eventcore._judge.files import read_game
from eventcore._judge.verdict import examine
from eventcore._judge.viewing import view_of
from eventcore._log.components import Box
from eventcore._log.context import new_context
from eventcore._log.entries import Entry, RulingKind
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.registry import ARRANGED, NOT_FOR_SAVING, check_known, find_game
from eventcore._log.start import Start
from eventcore._log.stream import fresh_seed
from eventcore._log.views import Views
from eventcore._match import loading
from eventcore._match.queries import MatchQueries
from eventcore._match.rulings import Target, rulings_of, settlement, with_rulings
from eventcore._match.showing import notebook_html, position_json
from eventcore.game import Answer, Game
from eventcore.game._reducers import S

_uninitialised = object.__new__


class Match(MatchQueries[S]):
    """One game as far as it has been played. Make one with `new`, `load` or `loads`.

    A match never changes: `play` returns a new one. It reads no clock, touches a file only in `load`
    and `save`, and is safe to share between threads, to copy and to pickle. `S` is the type of its `state`.
    """

    __slots__ = ("_views",)

    def __init__(self, _log: Log, _views: Views | None = None, _result_open: bool | None = None) -> None:
        try:
            self._context = _log.context
        except AttributeError:
            raise TypeError("Make a match with Match.new, Match.load or Match.loads.") from None
        self._log = _log
        self._to_move = seats_to_move(_log.context, _log.position)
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
        return cls(play(Log.begin(context), Draft()))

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
        context, log = self._context, self._log
        for legal in self._offered:
            if (
                legal is move
                and (outcomes is None and request_id is None and time is None)
                and (by is None and signature is None and context.stream and not context.keys)
                and context.names[seat := self._to_move[0]] == player
                and log.position.halted is None
            ):
                log = after_legal_move(log, seat, legal)
                break
        else:
            if move is None:
                raise UnreadableMove("None is neither a move nor the text of one.")
            draft = self._draft(player, move, by)
            draft.time, draft.request_id = time, request_id
            log = play(log, self._completed(draft, outcomes, signature))
        # This is `Match(log, self._views)`, which would take twice as long.
        after: Match[S] = _uninitialised(Match)
        after._log, after._context = log, context
        after._views, after._offered = self._views, ()
        to_move = context.game.to_move
        after._to_move = to_move(log.position.state)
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
        draft = self._draft(player, None, by)
        draft.time, draft.request_id = time, request_id
        return Match(play(self._log, self._completed(draft, outcomes, signature)), self._views)

    def to_sign(self, player: str, move: GivenMove | None, *, by: str | None = None) -> bytes:
        """What is signed to make that move now, or to resign for None. The player's view gives the same."""
        return to_sign(self._log, self._draft(player, move, by))

    def _draft(self, player: str, move: GivenMove | None, by: str | None) -> Draft:
        seat = self._context.seat_of(player)
        return Draft(0, seat, move, leaves=move is None, by=proxy(self.names[seat], by))

    def _completed(self, draft: Draft, outcomes: Outcomes | None, signature: Signature | None) -> Draft:
        """The signature is checked before the move, so that only the player can learn from a refusal."""
        check_playable(self._log, outcomes)
        if outcomes:
            draft.outcomes = placed(self._context, outcomes)
        return stamped(self._log, draft, signature)

    def is_still_asked(self, player: str, *, since: int) -> bool:
        """Whether the player was to move at that version, and is still being asked the same question.

        That is so while nothing has come since but other seats' moves whose events are all an `Answer`, and
        notes. Those must not have brought another seat in, or changed the player's legal moves.
        """
        seat, log, game = self._context.seat_of(player), self._log, self.game
        then = log.at(self._entry_number(since))
        if seat not in self._to_move or log.position.halted is not None:
            return False
        if not all(_leaves_the_question_open(entry, seat) for entry in log.entries(since + 1)):
            return False
        asked = (seats_to_move(self._context, log.at(n).position) for n in range(since, log.version + 1))
        if not all({*after} <= {*before} for before, after in pairwise(asked)):
            return False
        return [*game.legal_moves(then.position.state, seat)] == [*game.legal_moves(log.position.state, seat)]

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
        kind: RulingKind | Literal["settle"],
        target: Target = None,
        *,
        by: str,
        reason: str = "",
        time: str | None = None,
        facts: Mapping[str, bool | int | str] | None = None,
        penalty: int | None = None,
        request_id: str | None = None,
        signature: Signature | None = None,
    ) -> Match[S]:
        """The match with a judge's decision appended. Raises RulingError.

        The target is an entry's number for "note", "stand" and "rewind", and a name for "award" and "set",
        which gives that player the `facts`. An award may have a list of names. With a list of numbers,
        "stand" appends a ruling for each. For "upgrade" it is the revision under which the game is to go on.
        A judge with a key gives a `signature` of `ruling_to_sign`.

        "settle" lets the faults at those entries stand, or by default all for which the game has a penalty,
        and applies it. The judge may give another `penalty` for one fault.
        """
        if kind != "settle":
            if penalty is not None:
                raise RulingError("Only the ruling 'settle' takes a penalty.")
            rulings = rulings_of(self._context, kind, target, facts, by, reason)
        elif facts is not None:
            raise RulingError("The ruling 'settle' takes no facts.")
        elif self.result_open:
            raise RulingError("The record leaves a question open, so nothing is settled. `validate` asks it.")
        else:
            rulings = settlement(self._log, target, penalty, by, reason)
        drafts = [Draft(ruling=ruling, time=time) for ruling in rulings]
        drafts[-1].request_id = request_id
        return Match(with_rulings(self._log, drafts, signature), self._views)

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
        return to_sign(self._log, Draft(ruling=rulings_of(self._context, kind, target, facts, by, reason)[0]))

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
        """The position as plain values, for a client in any language. `position_schema` describes it.

        Send a client only that of its view: for a full match, `standings` and `legal_moves` show the hands.
        A view offers only its own moves. `state` is always a view's, and for a full match the spectator's.
        """
        return position_json(self, (self if self.is_view else self.view(None))._counted)

    def __repr__(self) -> str:
        seen = f", as {self.viewer or 'a spectator'} sees it" if self.is_view else ""
        now = "over" if self.over else f"{self.turn} to move"
        return f"<Match of {self.game.id}: {', '.join(self.players)}; version {self.version}, {now}{seen}>"

    def _repr_html_(self) -> str:
        return notebook_html(self)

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


def _leaves_the_question_open(entry: Entry, seat: int) -> bool:
    if entry.ruling:
        return entry.ruling.kind in ("note", "stand")
    only_answers = all(isinstance(event, Answer) for event in entry.events)
    return entry.move is not None and entry.seat != seat and only_answers


def _bytes(data: object) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview | str):
        raise UsageError(f"The content of a game is bytes or text, not a {type(data).__name__}.")
    return data.encode(errors="surrogatepass") if isinstance(data, str) else bytes(data)


def _unpickle(data: bytes, halted: bool) -> Match:
    audit = examine(read_game(data)).audit if halted else None
    return Match(audit.log) if audit else Match.loads(data, verify=False)
