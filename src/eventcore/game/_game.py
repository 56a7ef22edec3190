"""The game interface: a game is a plain value made of pure functions."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from itertools import dropwhile
from typing import Any, Generic, TypeVar, final

from msgspec import Struct, ValidationError, convert, field, to_builtins

from eventcore._base.errors import GameError
from eventcore._base.text import Words
from eventcore.game._formats import Format
from eventcore.game._messages import Chance, Event, Move, faults_of_form, fields_of, tag_of
from eventcore.game._piles import HoldsOnly, Pile
from eventcore.game._reducers import Reducers, S
from eventcore.game._rules import ENGINE_RULES, Option, Refusal, Rule
from eventcore.game._terms import Terms

T = TypeVar("T")

Fact = bool | int | str | list[str | None] | None
"""The value of one fact of the standings. A list holds cards, with None for an unseen one."""


@final
class Draw(Struct, frozen=True, gc=False):
    """Asks chance for a card of a pile. The answer is `event(seat, card)`, whose reducer moves the card."""

    event: type[Chance]
    seat: int
    pile: Pile


@final
class Roll(Struct, frozen=True, gc=False):
    """Asks chance for a number from 1 to `sides`. The answer is `event(seat, number)`."""

    event: type[Chance]
    seat: int
    sides: int


Steps = Generator[Event | Draw | Roll, S, Any]
"""What `decide` and `deal` are: each `state = yield event` gets back the state with that event applied."""


class Setup(Struct, frozen=True):
    """What a match is played with: the number of players, every option's value, and the components."""

    players: int
    options: Mapping[str, str]
    components: Any


class Components(Struct, frozen=True):
    """The Struct that a components file is read into, and the path of the game's own TOML file.

    `stand_in` says that this file is not the published game's, and which parts are made up.

    `doubts` is given components that can be played with, and gives a sentence for each way in which they
    differ from the rulebook. A report has those among its notes.

    `picture` draws such components as text, for `eventcore rules GAME --check FILE`, so that somebody can
    compare a file with the real box. By default that shows the game's own picture of the opening position.

    If a record does not name its box, a fault under stand-ins is undecided, unless `holds_in_any_box` says
    that it would be a fault with any set that fits the rulebook. That is given the state, the id of the
    broken rule, the seat and what is at fault: a move, the name of a fact that was checked, or None. If the
    position is in doubt, as after a gap, the state's cards are not followed.
    """

    form: type[Struct]
    path: str
    stand_in: str | None = None
    doubts: Callable[[Any], Iterable[str]] | None = None
    picture: Callable[[Any], str] | None = None
    holds_in_any_box: Callable[[Any, str, int | None, Move | str | None], bool] | None = None


class Notation(Struct, Generic[S], frozen=True):
    """How moves are written.

    `read` gives every move that the words could mean. It raises UnreadableMove for words that are no
    move in any position, and leaves legality to `check`.
    """

    write: Callable[[Any, Terms], str]
    read: Callable[[S, int, Words, Terms], Sequence[Move]]


class Scoring(Struct, Generic[S], frozen=True):
    """The score of a game that is played for one, and not merely to win.

    `score` gives a seat's score when the game is over. No score is further from 0 than `limit`.
    """

    score: Callable[[S, int], int]
    limit: int


class Scene(Struct, Generic[S], frozen=True):
    """A position to draw. `to_move` and `winners` allow for rulings, of which the state knows nothing.

    In a replay it also has the state `before` the last entry, and that entry's `seat`, `move` and `events`.
    A judge's correction has only `before`, and a move that could not be played only that and its `seat`.
    `fault` says that the mover broke a rule. In a decision, `proof` has the mover's cards that prove it,
    which the state may have as unseen.
    """

    state: S
    names: tuple[str, ...]
    to_move: tuple[int, ...]
    winners: tuple[int, ...]
    before: S | None = None
    seat: int | None = None
    move: Move | None = None
    events: tuple[Event, ...] = ()
    fault: bool = False
    proof: tuple[str, ...] = ()


CARD = "card"
"""The fact of a move's first field. In free notes, a player's first number is mostly that."""
WINS = "wins the game"


class WordList(Struct, frozen=True):
    """`words` has phrases for each fact: `{"back": ["back|backwards [{value}]", "{value} back"]}`.

    A fact is one of the standings, the tag of a move or an event, a field of a move, or one that `facts`
    gives. That is given the state before a move, a seat, the move if that seat made it, and the state after.
    For each fact that can be judged it gives a value, a tuple of values that are all true, or just whether it
    is so. The move may be illegal, and must not give a secret away.
    """

    words: Mapping[str, Sequence[str]]
    facts: Callable[[Any, int, Any, Any], Mapping[str, object]] | None = None


def change_of(fact: str) -> str:
    """The fact of how much a move adds to a number of its player's standings, or takes from it."""
    return f"{fact} change"


class Game(Struct, Generic[S], frozen=True, kw_only=True, eq=False):
    """One revision of one game. The state `S` is a frozen Struct, and rules know players only by seat.

    Every function is pure, and also runs on views, where a secret that was not seen is None. A view's state
    must equal the full game's in all else.
    """

    id: str
    title: str
    players: range
    rules: tuple[Rule, ...]
    moves: tuple[type[Move], ...]

    # The rules. Every game has these.

    initial: Callable[[Setup], S]
    """The state before the deal. It raises SetupError for components that make no sense."""
    to_move: Callable[[S], tuple[int, ...]]
    """The seats that may move; none when the game is over."""
    legal_moves: Callable[[S, int], Sequence[Move]]
    """Exactly the moves that `check` accepts, in the same order each time, so do not take them from a set.
    One of them may stand for many, with `Between` or `Choose` in a field, or in a struct or tuple there."""
    check: Callable[[S, int, Any], Refusal | None]
    """Judges a move by the game's own rules. The engine has tested for game over and turn already."""
    decide: Callable[[S, int, Any], Steps[S]]
    """The consequences of a legal move, or of one whose fault can stand."""
    evolve: Reducers[S]
    winners: Callable[[S], tuple[int, ...]]
    """The seats that won a finished game. There may be none."""

    # More of the rules, for a game that needs them

    deal: Callable[[S], Steps[S]] | None = None
    """The events of the set-up."""
    revision: int = 1
    earlier: tuple[Game[Any], ...] = ()
    """Every earlier revision, so that old logs are judged by their own rules."""
    upgrade: Callable[[Any], S] | None = None
    """Given a state of the revision just before, the same position in this one. It leaves `cards` alone, and
    raises SetupError for a position that must be played on first. Without it, no game can be upgraded."""
    options: tuple[Option, ...] = ()
    components: Components | None = None
    scoring: Scoring[S] | None = None
    partnerships: Callable[[S], tuple[tuple[int, ...], ...]] | None = None
    """The groups of seats that win, lose and score together. A cooperative game has one."""
    out_of_turn_can_stand: bool = False
    """Whether `validate` goes on after a move out of turn."""
    any_time: tuple[type[Move], ...] = ()
    """The kinds of move that need no turn, such as a claim. `legal_moves` omits them, so no bot makes one."""
    extras: Callable[[S], tuple[str, ...]] | None = None
    """The names of the seats that the game plays itself, after the players' own."""
    names: Callable[[S], Mapping[str, Iterable[str]]] | None = None
    """For each kind of `Named` field other than seats and cards, the names that exist."""
    discloses: Callable[[S, int, Any], Iterable[HoldsOnly]] | None = None
    """What a move tells the table about unseen cards, beyond the cards that it moves."""
    invariants: Callable[[S], Iterable[str]] | None = None
    """Says what is wrong with a state that legal play should never reach."""

    # How the game is written, told and shown

    notation: Notation[S] | None = None
    """By default a move is its tag and then its fields."""
    verbs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Everyday wordings that a record may have for a move, under the notation that they stand for:
    `{"recruit {card}": ["buy|bought {card}"]}`. "Plays", and a move's tag as a verb, need no listing."""
    word_list: WordList | None = None
    """The words for a direction, a price and the like, which a record claims and free notes are read by."""
    phrases: Mapping[Any, str] = field(default_factory=dict)
    """Each event's template, without the subject if it has a `seat`. Narration skips (bracketed) ones."""
    symbols: Mapping[str, str] = field(default_factory=dict)
    """How a printed decision writes words of the notation, such as a card with its suit's sign."""
    label: Callable[[S, int, Any, tuple[str, ...]], str] | None = None
    """What a button says for a seat's legal move, given the names of the seats. By default, its notation."""
    seat_names: tuple[str, ...] = ()
    """What the seats are called, if the game names them, such as by the compass. `play` and the desk call
    players so if they are given no names."""
    standings: Callable[[S, int], Mapping[str, Fact]] | None = None
    """By default a seat's piles, and its item of each tuple that `initial` fills with one item a seat, for
    any number of players. Those items must all be equal, or be numbers other than an order of the seats."""
    picture: Callable[[S, tuple[str, ...]], str] | None = None
    """The board as text, given the names of the seats. The standings are shown beside it."""
    drawing: Callable[[Scene[S]], str] | None = None
    """The scene as one SVG element. It must escape the names of the seats, and any text of the components.
    A page uses none of its scripts, style sheets or links, so style it with attributes. `currentColor` shows
    in dark mode too, and a width of about 420 suits a phone. A page stores a repeated part only once, so
    put each part that changes in a `<g>` of its own."""
    commentary: Callable[[Scene[S]], Iterable[str]] | None = None
    """Sentences that any spectator may see on what a move's events leave unsaid, such as a tie."""
    heading: Callable[[S, Mapping[type[Event], int]], str] | None = None
    """What the next move is listed under, such as "Round 3", given how often each event has happened."""
    progress: Callable[[S, int], float] | None = None
    """How far a seat has come, from 0 to 1. It is charted, and it guides the search bot."""
    rule_of_thumb: Callable[[S, int], Move | None] | None = None
    """A legal move for the search bot to make without searching, or None. It is for where random playouts
    mislead, as in an auction, and is given the state as that seat sees it."""
    workings: Callable[[S, int, Any, tuple[str, ...]], Iterable[str]] | None = None
    """The counting behind a move, in sentences that any spectator may see, given the names of the seats."""
    aftermath: Mapping[Rule, Callable[[S, int, Any, S, tuple[str, ...]], Iterable[str]]] = field(
        default_factory=dict
    )
    """For a rule whose fault can stand: sentences on what followed from the fault, such as a penalty that is
    due. The function is given the state before the move, the seat, the move, the last state and the names."""
    people: Callable[[Mapping[str, Any]], Mapping[str, str]] | None = None
    """For a game whose players are named after their seats: given a match's `meta`, who sat in each."""
    formats: tuple[Format, ...] = ()
    """The game's own file formats."""
    all_moves: Callable[[S], Sequence[Move]] | None = None
    """Every move that could ever be legal with this set-up, in a fixed order: a learning agent's actions.
    None of them is open. An agent may choose those that fit an open move of `legal_moves`."""

    # For games that went wrong. Without a part, the engine does what needs no knowledge of the rules.

    set_facts: Callable[[S, int, Mapping[str, Fact]], S] | None = None
    """The state in which a seat has these facts, for a position or a `set`. It triggers nothing, and raises
    SetupError for what cannot be. By default, the whole numbers of the default standings can be set."""
    settlements: Mapping[str, Callable[[S, int, Any, S, int | None], tuple[Mapping[str, Any], str]]] = field(
        default_factory=dict
    )
    """For a rule whose fault can stand, its penalty: the facts to set for the offender, if any, and a
    sentence on why. The function is given the state before the move, the seat, the move, the last state and
    the judge's own number for the penalty, or None. It raises SetupError if the fault cannot be settled."""
    more_facts: Callable[[S, int], Mapping[str, Fact]] | None = None
    """Facts that a position may give although the standings do not show them, such as who holds a marker.
    Each comes with its opening value."""
    position_piles: Callable[[S], Iterable[Pile]] | None = None
    """The piles that a position must give, for it to be known where every card is. By default, all."""
    leave: Callable[[S, int], Steps[S]] | None = None
    """The consequences of a player's leaving, at any time. Without it, a player may leave only if that ends
    the game, because one other is left."""
    as_if_due: Callable[[S, int, Any], S | None] | None = None
    """For a move that is not due, as when a tie was given to the wrong player: the state that the players
    thought they had, or None. If `check` allows the move there, its fault can stand. `decide` is given the
    real state, and must first yield the events that lead to that one."""
    pass_move: Move | None = None
    """The move that a record with `passes: omitted` leaves out."""
    may_lapse: Callable[[S, int], bool] | None = None
    """Whether the seat's turn may never have come at the table. Say that a player with no card is skipped:
    once cards are not followed, nobody knows whose hand is empty. `pass_move` must then be legal. It must be
    false while cards are followed."""
    printed_names: Callable[[S], Mapping[str, str]] | None = None
    """For cards that people call by another card's name. With `{"1": "1+"}`, a record that plays a "1" and
    goes on to reveal a card, as only a "1+" does, is read as playing the "1+"."""
    why_turn: Callable[[S], Refusal] | None = None
    """What the game is waiting for and why, for all to see. Give it as `RULE.refuse(sentence)`, with the rule
    that gave the turn. It is the `prompt`, and is told to whoever moves out of turn."""

    def __post_init__(self) -> None:
        if not (self.moves and self.events):
            raise GameError(f"{self.id}: a game needs a move, and an event that `evolve` knows.")
        for kinds in (self.moves, self.events):
            tags = [tag_of(kind) for kind in kinds]
            for kind, tag in zip(kinds, tags, strict=True):
                if tag == kind.__name__ or tags.count(tag) > 1:
                    raise GameError(f"{self.id}: {kind.__name__} needs a tag of its own, for logs to use.")
                for fault in faults_of_form(kind):
                    raise GameError(f"{self.id}: {fault}")
        for event in self.events:
            if issubclass(event, Chance) and len(fields_of(event)) != 2:
                raise GameError(f"{self.id}: {event.__name__} must add exactly one field to Chance.")

    def __repr__(self) -> str:
        return f"<Game {self.id}, revision {self.revision}>"

    @property
    def events(self) -> tuple[type[Event], ...]:
        """The classes of the game's events, which are those that `evolve` knows."""
        return tuple(self.evolve.table)

    def rule(self, id: str) -> Rule | None:
        """The game's or the engine's rule with that id."""
        return next((rule for rule in (*self.rules, *ENGINE_RULES) if rule == id), None)

    def upgrade_event(self, event: Event) -> Event:
        """An event of any revision up to this one, as this one has it. Raises GameError if it does not fit.

        In each later revision it becomes the event that lists it in `formerly`, or else the one with its tag.
        If there is neither, it stays as it is.
        """
        if (kind := type(event)) in self.evolve.table:
            return event
        revisions = sorted((*self.earlier, self), key=lambda game: game.revision)
        for game in dropwhile(lambda game: kind not in game.evolve.table, revisions):
            event = _as_one_of(game.events, event)
        return event


def _as_one_of(kinds: Sequence[type[Event]], event: Event) -> Event:
    old = type(event)
    if old in kinds:
        return event
    if renamed := next((kind for kind in kinds if old in getattr(kind, "formerly", ())), None):
        return renamed.formerly[old](event)
    if (new := next((kind for kind in kinds if tag_of(kind) == tag_of(old)), None)) is None:
        return event
    try:
        return convert(to_builtins(event), new)
    except ValidationError as error:
        raise GameError(
            f"{new.__name__} must list the earlier {old.__name__} in `formerly`: {error}."
        ) from None


def side_of(game: Game[S], state: S, seat: int) -> tuple[int, ...]:
    """A seat with its partners, if it has any."""
    groups = game.partnerships(state) if game.partnerships else ()
    return next((group for group in groups if seat in group), (seat,))


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """The tuple with one item replaced."""
    changed = [*items]
    changed[index] = item
    return tuple(changed)
