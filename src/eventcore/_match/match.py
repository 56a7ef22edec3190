"""`Match`: an immutable log and the state that it folds into."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic

import msgspec
from msgspec import UNSET, Struct

from eventcore._base.errors import SetupError, UsageError
from eventcore._base.files import Path, write_atomically
from eventcore._base.text import quote
from eventcore._log.context import new_context
from eventcore._log.entries import Entry, RulingKind
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.registry import check_known, find_game
from eventcore._log.start import Start, as_mapping
from eventcore._log.unhashed import Unhashed, hashed
from eventcore._log.views import Views
from eventcore._match import loading
from eventcore._match.notebook import notebook_html
from eventcore._match.rulings import Target, rulings_of, with_rulings
from eventcore._play import playing
from eventcore._play.judge import first_fault, judge, seats_to_move
from eventcore._play.narration import narrate
from eventcore._play.notation import read_move, write_move
from eventcore._play.playing import Outcomes
from eventcore._validation.judging import judge_file
from eventcore.game import Fact, Game, Move, Refusal
from eventcore.game._game import S

_uninitialised = object.__new__


class Match(Generic[S]):
    """One game as far as it has been played. Make one with `new`, `load` or `loads`.

    A match never changes: `play` returns a new one. It reads no clock, touches a file only in `load`
    and `save`, and is safe to share between threads, to copy and to pickle. `S` is the type of its `state`.
    """

    __slots__ = ("_context", "_offered", "_tip", "_to_move", "_views")

    def __init__(self, _tip: Log | Unhashed, _views: Views | None = None) -> None:
        self._tip = _tip
        self._context = _tip.context
        self._to_move = seats_to_move(_tip.context, _tip.position)
        self._views = _views or Views()
        # What `legal_moves` gave the player whose turn it is: `play` need not judge those again.
        self._offered: Sequence[Move] = ()

    @property
    def _log(self) -> Log:
        """The log, in which the latest moves are hashed only now that somebody asks."""
        self._tip = log = hashed(self._tip)
        return log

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
    ) -> Match[S]:
        """Sets up a game; the first player starts. Raises SetupError.

        Without a seed it takes 256 fresh bits. A short seed can be guessed, and is for tests and demos.
        `position` begins it at the start of a later turn or round: `{"Red": {"space": "14"}}`. It is public.
        """
        if seed is not None and not isinstance(seed, str):
            raise SetupError("A seed is a string.")
        context = new_context(
            find_game(game) if isinstance(game, str) else game,
            players,
            seed=os.urandom(32).hex() if seed is None else seed,
            options=options,
            components=components,
            entropy=entropy,
            meta=meta,
            position=position,
        )
        return cls(playing.set_up(context))

    @classmethod
    def load(cls, path: Path, *, verify: bool = True) -> Match[Any]:
        """Reads a log or a typed record. Raises InvalidLog unless it is valid or consistent, or FileError.

        With `verify=False` a log's events are only lowered, and nothing is judged.
        """
        return cls(loading.load(path, verify=verify))

    @classmethod
    def loads(cls, data: bytes | str, *, verify: bool = True) -> Match[Any]:
        """Like `load`, from the content itself. It never opens a file."""
        return cls(loading.load(_bytes(data), verify=verify))

    def dumps(self, *, after: int | None = None) -> bytes:
        """The log; or only its entries after that version, as `extend` takes them."""
        log = self._log
        return log.context.header.dumps() + log.dumps() if after is None else log.dumps(max(after + 1, 0))

    def save(self, path: Path) -> None:
        """Writes the log, gzipped if the name ends in `.gz`. A crash leaves the old file or the new."""
        data = self.dumps()
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            data = gzip.compress(data, 6, mtime=0)
        write_atomically(path, data)

    # What the header pins

    @property
    def game(self) -> Game[S]:
        return self._context.game

    @property
    def players(self) -> tuple[str, ...]:
        return self._context.header.players

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each seat: the players, then any that the game plays itself."""
        return self._context.names

    @property
    def options(self) -> dict[str, str]:
        return dict(self._context.variant.options)

    @property
    def components(self) -> dict[str, Any]:
        return _copy(self._context.header.components)

    @property
    def stand_in(self) -> str | None:
        """What is made up about the components, if they are the game's own stand-ins."""
        own = self.game.components
        return own.stand_in if own and self._context.variant.stand_in else None

    @property
    def meta(self) -> dict[str, Any]:
        return _copy(self._context.header.meta)

    @property
    def position(self) -> dict[str, Any] | None:
        """The position from which the game began, as `new` takes it, or None for the usual set-up."""
        stated = self._context.header.position
        return None if stated is UNSET else as_mapping(self.names, stated)

    @property
    def commitment(self) -> str | None:
        """What a host publishes before play. It is None for a game that has no seed."""
        return self._context.header.commitment

    @property
    def seeded(self) -> bool:
        """Whether this match holds the seed, and with it every future draw."""
        return self._context.stream is not None

    @property
    def is_view(self) -> bool:
        return self._context.is_view

    @property
    def viewer(self) -> str | None:
        """Whose view this is. It is None for a spectator's view and for a full log."""
        viewer = self._context.header.viewer
        return self.players[viewer] if isinstance(viewer, int) else None

    # The position

    @property
    def version(self) -> int:
        """The number of the last entry. The set-up is 0."""
        return self._tip.version

    @property
    def state(self) -> S:
        state: S = self._tip.position.state
        return state

    @property
    def over(self) -> bool:
        return not self._to_move

    @property
    def turn(self) -> str | None:
        """The first of `to_move`, or None when the game is over."""
        to_move = self._to_move
        return self._context.names[to_move[0]] if to_move else None

    @property
    def to_move(self) -> tuple[str, ...]:
        return tuple([self.names[seat] for seat in self._to_move])

    @property
    def winners(self) -> tuple[str, ...]:
        seats = self._tip.position.ending
        if seats is None:
            seats = self.game.winners(self.state) if self.over else ()
        return tuple([self.names[seat] for seat in seats])

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's score, where a game that is played for one has come to its own end. Otherwise empty."""
        scoring = self.game.scoring
        if scoring is None or not self.over or self._tip.position.ending is not None:
            return {}
        return {name: scoring.score(self.state, seat) for seat, name in enumerate(self.names)}

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        """Who wins, loses and scores together. A seat without a partner is a side of its own."""
        sides = dict.fromkeys(self.game.side(self.state, seat) for seat in range(len(self.names)))
        return tuple(tuple(self.names[seat] for seat in side) for side in sides)

    @property
    def left(self) -> tuple[str, ...]:
        """The players who have left, in that order."""
        return tuple([self.names[seat] for seat in self._tip.position.left])

    def standings(self) -> dict[str, dict[str, Fact]]:
        """Each seat's facts by name. An unseen card is None."""
        variant = self._context.variant
        return {name: dict(variant.standings(self.state, seat)) for seat, name in enumerate(self.names)}

    def picture(self, *, names: Mapping[str, str] | None = None) -> str:
        """The board as text. It is empty for a game that draws none. `names` is as for `narrate`."""
        return self.game.picture(self.state, self._context.shown_as(names).names) if self.game.picture else ""

    def drawing(self, *, names: Mapping[str, str] | None = None) -> str:
        """The position as SVG. It is empty for a game that draws none. `names` is as for `narrate`."""
        return self.game.drawing(self.state, self._context.shown_as(names).names) if self.game.drawing else ""

    # Moves

    def legal_moves(self, player: str | None = None) -> list[Move]:
        """The moves of the player whose turn it is, or of another, in a fixed order.

        For a hand that this match has not seen, these are all the moves that counting leaves possible.
        """
        legal_moves, state, to_move = self._context.game.legal_moves, self._tip.position.state, self._to_move
        if player is not None and (seat := self._context.seat_of(player)) not in to_move[:1]:
            return [*legal_moves(state, seat)] if seat in to_move else []
        self._offered = legal_moves(state, to_move[0]) if to_move else ()
        return [*self._offered]

    def format_move(self, move: Move) -> str:
        context = self._context
        return write_move(context, context.variant.well_formed(move, blanks=True))

    def parse_move(self, player: str, text: str) -> Move:
        """The move that the notation means now, legal or not. Raises UnreadableMove."""
        return read_move(self._context, self.state, self._context.seat_of(player), text)

    def check(self, player: str, move: Move | str) -> Refusal | None:
        """Why the move is illegal, or None. Raises UnreadableMove for what is no move at all."""
        return first_fault(self._context, self._tip.position, self._context.seat_of(player), move)

    def play(
        self,
        player: str,
        move: Move | str,
        *,
        outcomes: Outcomes | None = None,
        request_id: str | None = None,
        time: str | None = None,
    ) -> Match[S]:
        """The match after a move, given as a value or in notation. Raises IllegalMove or UnreadableMove.

        A match without a seed takes chance from `outcomes`: the values in the order of the draws, or
        each name's values. `request_id` and `time` are kept in the entry as they are.
        """
        context, tip = self._context, self._tip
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
        after._to_move = context.game.to_move(tip.position.state)
        return after

    def resign(
        self,
        player: str,
        *,
        outcomes: Outcomes | None = None,
        request_id: str | None = None,
        time: str | None = None,
    ) -> Match[S]:
        """The match once that player has left, at any time. The last player left wins. Raises IllegalMove."""
        seat = self._context.seat_of(player)
        return Match(playing.append_leaving(self._log, seat, outcomes, time, request_id), self._views)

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
    ) -> Match[S]:
        """The match with a judge's decision appended. Raises RulingError.

        The target is an entry's number for "note", "stand" and "rewind", and a name for "award" and "set",
        which gives that player the `facts`. An award may have a list of names. With a list of numbers,
        "stand" appends a ruling for each.
        """
        rulings = rulings_of(self._context, kind, target, facts, by, reason)
        return Match(with_rulings(self._log, rulings, time, request_id), self._views)

    # The log

    def at(self, version: int) -> Match[S]:
        """The log cut after that entry. Playing on from there is a branch."""
        return Match(self._log.at(self._entry_number(version)), self._views)

    def entry(self, n: int) -> Entry:
        return self._log.entry(self._entry_number(n))

    def entries(self, *, after: int = -1, in_force: bool = False) -> Iterator[Entry]:
        """Each entry after that version; with `in_force`, only those that no rewind has taken back."""
        return (self._log.in_force if in_force else self._log.entries)(max(after + 1, 0))

    def is_in_force(self, n: int) -> bool:
        """Whether no rewind has taken the entry back. A note or a `stand` outlives the moves around it."""
        return self._log.is_in_force(self._entry_number(n))

    @property
    def taken_back(self) -> tuple[tuple[int, int], ...]:
        """The first and last entry of each stretch that a rewind took out of force, in order."""
        return tuple(sorted(self._log.position.taken_back()))

    def narrate(self, n: int | None = None, *, names: Mapping[str, str] | None = None) -> str:
        """An entry in words; by default the last. `names` has the names to show for pseudonyms in the log."""
        return narrate(self._context.shown_as(names), self.entry(self.version if n is None else n))

    def view(self, player: str | None) -> Match[S]:
        """A match that holds only what that player may know, or a spectator for None."""
        viewer: Viewer = "public" if player is None else self._context.seat_of(player)
        own = self._context.header.viewer
        if viewer == own:
            return self
        if self.is_view and player is not None:
            raise UsageError(f"This is a view already, and does not hold what {player} knows.")
        return Match(self._views.of(self._log, viewer))

    def extend(self, entries: Entry | Iterable[Entry] | bytes | str, *, verify: bool = True) -> Match[S]:
        """The match with its next entries, given as entries or as lines. Raises InvalidLog.

        This is how a client keeps its view up to date. The cost does not grow with the game.
        """
        if isinstance(entries, bytes | bytearray | memoryview | str):
            lines = _bytes(entries)
        else:
            lines = b"".join(map(Entry.dumps, [entries] if isinstance(entries, Entry) else entries))
        return Match(loading.extend(self._log, lines, verify=verify), self._views)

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

    def _entry_number(self, n: int) -> int:
        if type(n) is not int or not 0 <= n <= self.version:
            raise UsageError(f"There is no entry {quote(n)}: they run from 0 to {self.version}.")
        return n


def log_of(match: Match) -> Log:
    """The log behind a match. The rest of the engine reaches a match's inside only through this."""
    return match._log


def _bytes(data: object) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview | str):
        raise UsageError(f"The content of a game is bytes or text, not a {type(data).__name__}.")
    return data.encode(errors="surrogatepass") if isinstance(data, str) else bytes(data)


def _copy(members: dict[str, Any]) -> dict[str, Any]:
    copied: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(members))
    return copied


def _unpickle(data: bytes, halted: bool) -> Match:
    """Stored pickles name this function, as `eventcore._match._unpickle` too."""
    referee = judge_file(data).referee if halted else None
    return Match(referee.log) if referee else Match.loads(data, verify=False)
