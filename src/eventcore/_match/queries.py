"""What a match can be asked. All that makes a new one is in `match.py`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Generic

from msgspec import UNSET
from msgspec.structs import replace

from eventcore._base.errors import UsageError
from eventcore._base.json import json_copy
from eventcore._base.text import literal, quote
from eventcore._engine import scenes
from eventcore._engine.legality import first_refusal, seats_to_move, winners_of, with_allowed
from eventcore._engine.narration import narrate
from eventcore._engine.notation import GivenMove, read_move, write_move, write_offered
from eventcore._judge.verdict import result_is_open
from eventcore._log.context import MatchContext
from eventcore._log.disclosures import narrowed_state
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._log.start import as_mapping
from eventcore._match.names import people_of, renamed_context, renamed_entry
from eventcore.game import Fact, Game, Move, Refusal
from eventcore.game._game import side_of
from eventcore.game._open import OpenMove
from eventcore.game._reducers import S


class MatchQueries(Generic[S]):
    __slots__ = ("_context", "_log", "_offered", "_result_open", "_to_move")

    _context: MatchContext
    _log: Log
    _to_move: tuple[int, ...]
    # What `legal_moves` gave the player whose turn it is: `play` need not judge those again.
    _offered: Sequence[Move]
    _result_open: bool

    # What the header pins

    @property
    def game(self) -> Game[S]:
        """The rules that apply now: the header's revision, or that of the last upgrade."""
        return self._context.game

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._context.header.players

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each seat: the players, then any that the game plays itself."""
        return self._context.names

    @property
    def people(self) -> dict[str, str]:
        """Who sat in each seat, such as `{"North": "Red"}`, if the game's file says. Names may repeat."""
        return people_of(self._context)

    @property
    def options(self) -> dict[str, str]:
        """The value of every option, by name."""
        return dict(self._context.variant.options)

    @property
    def components(self) -> dict[str, Any]:
        """The board and cards, as a components file has them."""
        return json_copy(self._context.header.components)

    @property
    def stand_in(self) -> str | None:
        """What is made up about the components, if they are the game's own stand-ins."""
        own = self.game.components
        return own.stand_in if own and self._context.variant.stand_in else None

    @property
    def assumed(self) -> tuple[str, ...]:
        """What the game's record left open: "components", and the names of options."""
        return self._context.assumed

    @property
    def meta(self) -> dict[str, Any]:
        """The host's own JSON from the header, which every player can read."""
        return json_copy(self._context.header.meta)

    @property
    def position(self) -> dict[str, Any] | None:
        """The position from which the game began, as `new` takes it, or None for the usual set-up."""
        stated = self._context.header.position
        return None if stated is UNSET else as_mapping(self.names, stated)

    @property
    def keys(self) -> dict[str, str]:
        """The public key of each player or judge who has one, by name."""
        return {each.name: each.key for each in self._context.header.keys or ()}

    @property
    def commitment(self) -> str | None:
        """What a host publishes before play. It is None for a game that has no seed."""
        return self._context.header.commitment

    @property
    def entropy(self) -> tuple[str, ...]:
        """The string that each player gave for the deal. It is empty if the seed alone made the deal."""
        return self._context.header.entropy

    @property
    def seeded(self) -> bool:
        """Whether this match holds the seed, and with it every future draw."""
        return self._context.stream is not None

    @property
    def is_view(self) -> bool:
        """Whether this match holds only what one player, or a spectator, may know."""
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
        return self._log.version

    @property
    def state(self) -> S:
        """Where cards are unseen, their `candidates` are narrowed by what the moves have disclosed."""
        narrows = self._context.stream is None and self._context.variant.narrows
        state: S = narrowed_state(self._log) if narrows else self._log.position.state
        return state

    @property
    def _counted(self) -> S:
        """The state as the judge has it, which costs nothing to get."""
        state: S = self._log.position.state
        return state

    @property
    def over(self) -> bool:
        """Whether the game has ended, by its rules or by a ruling."""
        return not self._to_move

    @property
    def result_open(self) -> bool:
        """Whether the game is over only as assumed, as a gap or an undecided finding leaves its result open.

        It then has no winners and no scores.
        """
        if self._to_move or self._context.header.commitment:
            return False
        if not hasattr(self, "_result_open"):
            self._result_open = self._log.rests_on_assumptions and result_is_open(self._log)
        return self._result_open

    @property
    def may_go_on(self) -> bool:
        """Whether its secrets may still matter.

        They do if it is unfinished or abandoned, if its result is open, and if it was ended by an illegal
        move on which no judge has ruled.
        """
        ending = self._log.position.ending
        return (
            not self.over
            or ending == ()
            or self.result_open
            or (ending is None and _ends_in_a_fault(self._log))
        )

    @property
    def turn(self) -> str | None:
        """The first of `to_move`, or None when the game is over."""
        to_move = self._to_move
        return self._context.names[to_move[0]] if to_move else None

    @property
    def to_move(self) -> tuple[str, ...]:
        """The players who may move now. There are several if they choose at the same time."""
        return tuple([self.names[seat] for seat in self._to_move])

    @property
    def winners(self) -> tuple[str, ...]:
        """Who has won. It is empty until the game is over, and if nobody has won."""
        position = self._log.position
        is_open = position.ending is None and self.result_open
        seats = () if self._to_move or is_open else winners_of(self._context, position)
        return tuple([self.names[seat] for seat in seats])

    @property
    def scores(self) -> dict[str, int]:
        """Each seat's score, where a game that is played for one has come to its own end. Otherwise empty."""
        scoring = self.game.scoring
        if scoring is None or not self.over or self._log.position.ending is not None or self.result_open:
            return {}
        return {name: scoring.score(self._counted, seat) for seat, name in enumerate(self.names)}

    @property
    def sides(self) -> tuple[tuple[str, ...], ...]:
        """Who wins, loses and scores together. A seat without a partner is a side of its own."""
        sides = dict.fromkeys(side_of(self.game, self._counted, seat) for seat in range(len(self.names)))
        return tuple(tuple(self.names[seat] for seat in side) for side in sides)

    @property
    def left(self) -> tuple[str, ...]:
        """The players who have left, in that order."""
        return tuple([self.names[seat] for seat in self._log.position.left])

    def standings(self) -> dict[str, dict[str, Fact]]:
        """Each seat's facts by name. An unseen card is None."""
        variant = self._context.variant
        return {name: dict(variant.standings(self._counted, seat)) for seat, name in enumerate(self.names)}

    def picture(self, *, names: Mapping[str, str] | None = None) -> str:
        """The board as text. It is empty for a game that draws none. `names` is as for `drawing`."""
        picture, names = self.game.picture, self.people if names is None else names
        return picture(self.state, renamed_context(self._context, names).names) if picture else ""

    def drawing(self, *, names: Mapping[str, str] | None = None, last_move: bool = False) -> str:
        """The position as SVG; with `last_move`, also who has just moved and by which way.

        It is empty for a game that draws none. `names` is as for `narrate`, and by default the `people`.
        """
        names = self.people if names is None else names
        if last_move:
            scene = scenes.in_motion(self._log.at(self.version - 1).position, self._log)
        else:
            scene = scenes.still(self._context, self._log.position)
        scene = replace(scene, winners=()) if self.result_open else scene
        return scenes.drawing(self.game, replace(scene, names=renamed_context(self._context, names).names))

    def prompt(self, *, names: Mapping[str, str] | None = None) -> str:
        """Who is to move and what they are asked to do, for all to see. It is empty once the game is over."""
        return scenes.prompt(renamed_context(self._context, names), self._log.position)

    # Moves

    def legal_moves(self, player: str | None = None) -> list[Move]:
        """The moves of the player whose turn it is, or of another, in a fixed order.

        For a hand that this match has not seen, these are the moves that counting and disclosures leave open.
        A game may give open moves, such as `Raise(Between(200, 900))`: see `pick_move` and `each_move`.
        """
        legal_moves, state, to_move = self._context.game.legal_moves, self._log.position.state, self._to_move
        if self._context.stream is None and (player or self.turn) != self.viewer:
            state = self.state
        if player is not None and (seat := self._context.seat_of(player)) not in to_move[:1]:
            return [*legal_moves(state, seat)] if seat in to_move else []
        self._offered = legal_moves(state, to_move[0]) if to_move else ()
        return [*self._offered]

    def format_move(self, move: Move) -> str:
        """The move in notation. An open one is written for people, such as `raise <200 to 900>`."""
        context = self._context.of_kind(type(move))
        try:
            return write_move(context, context.variant.well_formed(move, blanks=True))
        except OpenMove:
            return write_offered(context, move)

    def parse_move(self, player: str, text: str) -> Move:
        """The move that the notation means now, legal or not. Raises UnreadableMove."""
        return read_move(self._context, self._counted, self._context.seat_of(player), text)

    def check(self, player: str, move: GivenMove) -> Refusal | None:
        """Why the move is illegal, or None. Raises UnreadableMove for what is no move at all."""
        context, position, seat = self._context, self._log.position, self._context.seat_of(player)
        refusal = first_refusal(context, position, seat, move)
        return refusal and with_allowed(context, position, seat, refusal)

    # The entries

    def entry(self, n: int) -> Entry:
        """The entry with that number. Raises UsageError."""
        return self._log.entry(self._entry_number(n))

    def entries(self, *, after: int = -1, in_force: bool = False) -> Iterator[Entry]:
        """Each entry after that version; with `in_force`, only those that no rewind has taken back."""
        return (self._log.in_force if in_force else self._log.entries)(max(after + 1, 0))

    def is_in_force(self, n: int) -> bool:
        """Whether no rewind has taken the entry back. A note, `stand` or upgrade outlives a rewind."""
        return self._log.is_in_force(self._entry_number(n))

    @property
    def taken_back(self) -> tuple[tuple[int, int], ...]:
        """The first and last entry of each stretch that a rewind took out of force, in order."""
        return tuple(sorted(self._log.position.taken_back()))

    def narrate(self, n: int | None = None, *, names: Mapping[str, str] | None = None) -> str:
        """An entry in words; by default the last. `names` has the names to show for pseudonyms in the log."""
        entry = self.entry(self.version if n is None else n)
        return narrate(renamed_context(self._context.of_entry(entry.n), names), renamed_entry(entry, names))

    def _entry_number(self, n: int) -> int:
        if type(n) is not int:
            raise UsageError(f"An entry's number is an int from 0 to {self.version}, not {literal(n)}.")
        if not 0 <= n <= self.version:
            raise UsageError(f"There is no entry {quote(n)}: they run from 0 to {self.version}.")
        return n


def _ends_in_a_fault(log: Log) -> bool:
    """Whether the last move in force is illegal, and was not let stand."""
    stood = set()
    for entry in map(log.entry, filter(log.is_in_force, range(log.version, 0, -1))):
        if entry.ruling and entry.ruling.kind == "stand":
            stood.add(entry.ruling.entry)
        elif entry.seat is not None and entry.move is not None and entry.n not in stood:
            before = log.at(entry.n - 1)
            if seats_to_move(before.context, before.position):
                return first_refusal(before.context, before.position, entry.seat, entry.move) is not None
        elif not entry.ruling:
            break
    return False
