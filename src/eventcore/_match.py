"""`Match`: an immutable log and the state that it folds into."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from eventcore import _playing as playing
from eventcore._audit import hearing
from eventcore._audit.referee import check_stand
from eventcore._chance import run_seeded
from eventcore._errors import IllegalMove, RulingError, SetupError, UsageError
from eventcore._files import Path, write_atomically
from eventcore._judging import read_move, refuse_move, refuse_turn, seats_to_move, write_move
from eventcore._log.entries import AnyEntry, Entry, Ruling, RulingKind
from eventcore._log.header import Viewer, new_frame
from eventcore._log.history import PAGE, Log, check_room
from eventcore._log.views import Views
from eventcore._narration import narrate
from eventcore._registry import check_known, find_game
from eventcore._text import fold, quote, unknown, visible
from eventcore.game import Fact, Game, Move, Refusal

_blank = object.__new__


class Match:
    """One game as far as it has been played. Make one with `new`, `load` or `loads`.

    A match never changes: `play` returns a new one. It reads no clock, touches a file only in `load`
    and `save`, and is safe to share between threads, to copy and to pickle.
    """

    __slots__ = ("_draws", "_frame", "_offered", "_state", "_to_move", "_version", "_views", "_written")

    def __init__(self, _log: Log, _views: Views | None = None) -> None:
        self._frame, self._version = _log.frame, _log.version
        self._state, self._draws = _log.position.state, _log.position.draws
        self._to_move = seats_to_move(_log.frame, _log.position)
        self._views = _views or Views()
        # A log, and the moves since. They are hashed up to a page at once, which is much quicker.
        self._written: tuple[Log, playing.Waiting] = (_log, None)
        # What `legal_moves` gave the player whose turn it is: `play` need not judge those again.
        self._offered: Sequence[Move] = ()

    @property
    def _log(self) -> Log:
        log, moves = self._written
        if moves:
            log = playing.write_down(log, moves, self._state, self._draws)
            self._written = log, None
        return log

    @classmethod
    def new(
        cls,
        game: str | Game[Any],
        players: Sequence[str],
        *,
        seed: str | None = None,
        options: Mapping[str, str] | None = None,
        components: Mapping[str, Any] | Struct | None = None,
        entropy: Sequence[str] = (),
        meta: Mapping[str, Any] | None = None,
    ) -> Match:
        """Sets up a game; the first player starts. Raises SetupError.

        Without a seed it takes 256 fresh bits. A short seed can be guessed, and is for tests and demos.
        """
        if seed is not None and not isinstance(seed, str):
            raise SetupError("A seed is a string.")
        frame = new_frame(
            find_game(game) if isinstance(game, str) else game,
            players,
            seed=os.urandom(32).hex() if seed is None else seed,
            options=options,
            components=components,
            entropy=entropy,
            meta=meta,
        )
        return cls(playing.set_up(frame))

    @classmethod
    def load(cls, path: Path, *, verify: bool = True) -> Match:
        """Reads a log or a typed record. Raises InvalidLog unless it is valid or consistent, or FileError.

        With `verify=False` a log's events are only folded, and nothing is judged.
        """
        return cls(hearing.load(path, verify=verify))

    @classmethod
    def loads(cls, data: bytes | str, *, verify: bool = True) -> Match:
        """Like `load`, from the content itself. It never opens a file."""
        return cls(hearing.load(_bytes(data), verify=verify))

    def dumps(self, *, after: int | None = None) -> bytes:
        """The log; or only its entries after that version, as `extend` takes them."""
        log = self._log
        return log.frame.header.dumps() + log.dumps() if after is None else log.dumps(max(after + 1, 0))

    def save(self, path: Path) -> None:
        """Writes the log, gzipped if the name ends in `.gz`. A crash leaves the old file or the new."""
        data = self.dumps()
        if os.fspath(path).lower().endswith(".gz"):
            import gzip

            data = gzip.compress(data, 6, mtime=0)
        write_atomically(path, data)

    # What the header pins

    @property
    def game(self) -> Game[Any]:
        return self._frame.game

    @property
    def players(self) -> tuple[str, ...]:
        return self._frame.header.players

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each seat: the players, then any that the game plays itself."""
        return self._frame.names

    @property
    def options(self) -> dict[str, str]:
        return dict(self._frame.rulebook.options)

    @property
    def components(self) -> dict[str, Any]:
        return _copy(self._frame.header.components)

    @property
    def stand_in(self) -> str | None:
        """What is made up about the components, if they are the game's own stand-ins."""
        own = self.game.components
        return own.stand_in if own and self._frame.rulebook.stand_in else None

    @property
    def meta(self) -> dict[str, Any]:
        return _copy(self._frame.header.meta)

    @property
    def commitment(self) -> str | None:
        """What a host publishes before play. It is None for a game that has no seed."""
        return self._frame.header.commitment

    @property
    def seeded(self) -> bool:
        """Whether this match holds the seed, and with it every future draw."""
        return self._frame.stream is not None

    @property
    def is_view(self) -> bool:
        return self._frame.is_view

    @property
    def viewer(self) -> str | None:
        """Whose view this is. It is None for a spectator's view and for a full log."""
        viewer = self._frame.header.viewer
        return self.players[viewer] if isinstance(viewer, int) else None

    # The position

    @property
    def version(self) -> int:
        """The number of the last entry. The set-up is 0."""
        return self._version

    @property
    def state(self) -> Any:
        return self._state

    @property
    def over(self) -> bool:
        return not self._to_move

    @property
    def turn(self) -> str | None:
        """The first of `to_move`, or None when the game is over."""
        to_move = self._to_move
        return self._frame.names[to_move[0]] if to_move else None

    @property
    def to_move(self) -> tuple[str, ...]:
        return tuple([self.names[seat] for seat in self._to_move])

    @property
    def winners(self) -> tuple[str, ...]:
        seats = self._written[0].position.ending
        if seats is None:
            seats = self.game.winners(self.state) if self.over else ()
        return tuple([self.names[seat] for seat in seats])

    def standings(self) -> dict[str, dict[str, Fact]]:
        """Each seat's facts by name. An unseen card is None."""
        rulebook = self._frame.rulebook
        return {name: dict(rulebook.standings(self.state, seat)) for seat, name in enumerate(self.names)}

    def picture(self) -> str:
        """The board as text. It is empty for a game that draws none."""
        return self.game.picture(self.state, self.names) if self.game.picture else ""

    def drawing(self) -> str:
        """The position as SVG. It is empty for a game that draws none."""
        return self.game.drawing(self.state, self.names) if self.game.drawing else ""

    # Moves

    def legal_moves(self, player: str | None = None) -> list[Move]:
        """The moves of the player whose turn it is, or of another, in a fixed order.

        For a hand that this match has not seen, these are all the moves that counting leaves possible.
        """
        legal_moves, to_move = self._frame.game.legal_moves, self._to_move
        if player is not None and (seat := self._seat(player)) not in to_move[:1]:
            return [*legal_moves(self._state, seat)] if seat in to_move else []
        self._offered = legal_moves(self._state, to_move[0]) if to_move else ()
        return [*self._offered]

    def format_move(self, move: Move) -> str:
        frame = self._frame
        return write_move(frame, frame.rulebook.vet(move, blanks=True))

    def parse_move(self, player: str, text: str) -> Move:
        """The move that the notation means now, legal or not. Raises UnreadableMove."""
        return read_move(self._frame, self.state, self._seat(player), text)

    def check(self, player: str, move: Move | str) -> Refusal | None:
        """Why the move is illegal, or None. Raises UnreadableMove for what is no move at all."""
        frame, position, seat = self._frame, self._log.position, self._seat(player)
        return refuse_turn(frame, position, seat) or refuse_move(
            frame, position.state, seat, read_move(frame, position.state, seat, move)
        )

    def play(
        self,
        player: str,
        move: Move | str,
        *,
        outcomes: playing.Outcomes | None = None,
        request_id: str | None = None,
        time: str | None = None,
    ) -> Match:
        """The match after a move, given as a value or in notation. Raises IllegalMove or UnreadableMove.

        A match without a seed takes chance from `outcomes`: the values in the order of the draws, or
        each name's values. `request_id` and `time` are kept in the entry as they are.
        """
        frame, state, to_move = self._frame, self._state, self._to_move
        log, moves = self._written
        if moves is None or outcomes is not None:
            playing.check_playable(log, outcomes)
        seat: Any = frame.seats.get(player)
        if seat not in to_move:
            seat = self._seat(player)
            if refusal := refuse_turn(frame, self._log.position, seat):
                raise IllegalMove(refusal)
        for offered in self._offered:
            if offered is move and seat == to_move[0]:
                break
        else:
            move = read_move(frame, state, seat, move)
            if frame.game.check(state, seat, move) is not None:
                raise IllegalMove(refuse_move(frame, state, seat, move))  # type: ignore[arg-type]
        if request_id is not None or time is not None:
            playing.checked_text("request id", request_id)
            playing.checked_text("time", time)

        # Not `Match(...)`, which would need the log written out.
        after, decide, to_move_in = _blank(Match), frame.game.decide, frame.game.to_move
        if frame.stream is None:
            state, events, after._draws = playing.run_unseeded(self._log, seat, move, outcomes or ())
        else:
            steps = decide(state, seat, move)
            state, events, after._draws = run_seeded(
                frame.rulebook.plans, steps, state, frame.stream, self._draws
            )
        after._version = version = self._version + 1
        if not version % PAGE:
            check_room(version)
            log, moves = self._log, None
        after._written = log, (version, seat, move, events, time, request_id, moves)
        after._frame, after._views, after._offered = frame, self._views, ()
        after._state, after._to_move = state, to_move_in(state)
        return after

    def with_entropy(self, entropy: Sequence[str]) -> Match:
        """The same commitment, dealt afresh with a string from each player. Only before the first move."""
        header = self._frame.header
        if self.version or header.seed is None or header.entropy:
            raise UsageError("Entropy is added once, to a match with a seed, before its first move.")
        setup: dict[str, Any] = {
            "options": header.options,
            "components": header.components,
            "meta": header.meta,
        }
        return Match.new(self.game, self.players, seed=header.seed, entropy=entropy, **setup)

    def with_ruling(
        self,
        kind: RulingKind,
        target: int | str | None = None,
        *,
        by: str,
        reason: str = "",
        time: str | None = None,
    ) -> Match:
        """The match with a judge's decision appended. Raises RulingError.

        The target is an entry's number for "note", "stand" and "rewind", and a name for "award".
        """
        if self.is_view:
            raise RulingError("A ruling goes into the full log, not into a view.")
        about = (
            {"winner": self._seat(target, RulingError, self.names)}
            if isinstance(target, str)
            else {"entry": target}
        )
        try:
            texts = {
                "by": playing.checked_text("judge", by),
                "reason": playing.checked_text("reason", reason),
            }
            ruling = msgspec.convert({"type": kind, **about, **texts}, Ruling)
        except (msgspec.ValidationError, UsageError) as error:
            raise RulingError(f"That is no ruling: {visible(str(error))}") from None
        log = playing.append_ruling(self._log, ruling, playing.checked_text("time", time))
        if kind == "stand" and ruling.entry is not None:
            from eventcore._audit.validate import validate

            faults = [finding for finding in validate(self.dumps()).findings if finding.entry == ruling.entry]
            check_stand(ruling.entry, faults)
            if all(fault.excused for fault in faults):
                raise RulingError(f"The fault at entry {ruling.entry} was let stand already.")
        return Match(log, self._views)

    # The log

    def at(self, version: int) -> Match:
        """The log cut after that entry. Playing on from there is a branch."""
        return Match(self._log.at(self._entry_number(version)), self._views)

    def entry(self, n: int) -> AnyEntry:
        return self._log.entry(self._entry_number(n))

    def entries(self, *, after: int = -1) -> Iterator[AnyEntry]:
        """Each entry after that version, taken-back ones included."""
        return self._log.entries(max(after + 1, 0))

    @property
    def taken_back(self) -> tuple[tuple[int, int], ...]:
        """The first and last entry of each stretch that a rewind took out of force, in order."""
        return tuple(sorted(self._log.position.taken_back()))

    def narrate(self, n: int | None = None) -> str:
        """An entry in words; by default the last."""
        return narrate(self._frame, self.entry(self.version if n is None else n))

    def view(self, player: str | None) -> Match:
        """A match that holds only what that player may know, or a spectator for None."""
        viewer: Viewer = "public" if player is None else self._seat(player)
        own = self._frame.header.viewer
        if viewer == own:
            return self
        if self.is_view and player is not None:
            raise UsageError(f"This is a view already, and does not hold what {player} knows.")
        return Match(self._views.of(self._log, viewer))

    def extend(self, entries: AnyEntry | Iterable[AnyEntry] | bytes | str, *, verify: bool = True) -> Match:
        """The match with its next entries, given as entries or as lines. Raises InvalidLog.

        This is how a client keeps its view up to date. The cost does not grow with the game.
        """
        if isinstance(entries, bytes | bytearray | memoryview | str):
            lines = _bytes(entries)
        else:
            lines = b"".join(map(Entry.dumps, [entries] if isinstance(entries, Entry) else entries))
        return Match(hearing.extend(self._log, lines, verify=verify), self._views)

    def __repr__(self) -> str:
        seen = f", as {self.viewer or 'a spectator'} sees it" if self.is_view else ""
        now = "over" if self.over else f"{self.turn} to move"
        return f"<Match of {self.game.id}: {', '.join(self.players)}; version {self.version}, {now}{seen}>"

    def _repr_html_(self) -> str:
        from eventcore._notebook import notebook_html

        return notebook_html(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __copy__(self) -> Match:
        return self

    def __deepcopy__(self, memo: object) -> Match:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        check_known(self.game)
        return _unpickle, (self.dumps(), self._log.position.halted is not None)

    def _identity(self) -> tuple[object, ...]:
        return self._log.head, self._frame.header.viewer

    def _entry_number(self, n: int) -> int:
        if type(n) is not int or not 0 <= n <= self._version:
            raise UsageError(f"There is no entry {quote(n)}: they run from 0 to {self.version}.")
        return n

    def _seat(self, name: str, error: type[Exception] = UsageError, among: Sequence[str] = ()) -> int:
        seat = self._frame.seats.get(name)
        if seat is not None:
            return seat
        names = among or self.players
        for spellings in ([fold(each) for each in names], [f"@{seat + 1}" for seat in range(len(names))]):
            if fold(str(name)) in spellings:
                return spellings.index(fold(str(name)))
        raise error(unknown("player", name, names))


def _bytes(data: object) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview | str):
        raise UsageError(f"The content of a game is bytes or text, not a {type(data).__name__}.")
    return data.encode(errors="surrogatepass") if isinstance(data, str) else bytes(data)


def _copy(members: dict[str, Any]) -> dict[str, Any]:
    copied: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(members))
    return copied


def _unpickle(data: bytes, halted: bool) -> Match:
    referee = hearing.hear(data).referee if halted else None
    return Match(referee.log) if referee else Match.loads(data, verify=False)
