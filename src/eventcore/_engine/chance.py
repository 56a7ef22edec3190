"""Runs a game's `decide`, with chance from the seed or left unseen.

`decide` is a generator: it yields an event or asks for chance, and gets back the state after that. `drive` is
the one loop that runs it. A *source of chance* is a function that calls `drive` with its own answers. The
others are in `noted.py`, for what was noted at a table, and in `logged.py`, for a log without a seed.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._base.text import quote
from eventcore._engine.drafts import Draft, Placed
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check
from eventcore._log.fold import Position
from eventcore.game import Chance, Draw, Event, Game, Move, NoSuchCard, Piles, Roll, Rule, Steps
from eventcore.game._messages import fields_of, is_secret, outcome_of
from eventcore.game._places import drawn_from
from eventcore.game._rules import DRAW

# Given the state and a call for chance, it gives the event, or the event's type, seat and value. Where cards
# are not followed, None means that no card came.
AnswerChance = Callable[[Any, Draw | Roll], Event | tuple[Any, ...] | None]
# Given the state and an event that needs no chance, it gives the event with any known secret filled in.
CompleteEvent = Callable[[Any, Event], Event]


class Unnoted(Struct, frozen=True):
    """A card or number that a record must give and lacks: the line `PLAYER VERB VALUE` is missing.

    `values` has every value of its kind, possible here or not. It is empty if they cannot be listed.
    """

    seat: int
    player: str
    verb: str
    values: Sequence[str]


class Miss(Exception):
    """A source of chance has no answer that fits, so the move cannot be played to its end.

    With a `rule`, what the source has breaks that rule. Without one it lacks something, and `advice` says how
    to write that down. `asked` is the call for chance that has no answer, if that is the trouble.
    """

    def __init__(
        self,
        cause: str,
        rule: Rule | None = None,
        line: int | None = None,
        *,
        advice: str = "",
        asked: Draw | Roll | None = None,
        unnoted: Unnoted | None = None,
    ) -> None:
        super().__init__(cause)
        self.rule, self.line, self.advice, self.asked, self.unnoted = rule, line, advice, asked, unnoted


class Misdraw(Struct, frozen=True):
    """A seat drew a card too many or too few."""

    seat: int
    line: int
    message: str


class Run(Struct, gc=False):
    """How far a move got: to its end, unless there is a `miss`."""

    move: Move | None
    state: Any
    events: tuple[Event, ...]
    draws: int
    """The game's number of draws after it."""
    miss: Miss | None = None

    # Where chance comes from notes:
    lines: Sequence[int | None] = ()
    """The line of each chance event, or None where nothing was written."""
    shown_at: Mapping[int, int] | None = None
    """For the index of an event that shows a secret, the line that tells it."""
    false_checks: Sequence[tuple[Check, int]] = ()
    """What the notes say of the move that is false, with its line."""
    unused: Sequence[Placed] = ()
    """The outcomes that the rules did not call for."""
    skipped: Sequence[Placed] = ()
    """The draws for which the notes say that no card came."""
    misdraw: Misdraw | None = None
    as_noted: bool = True
    """Whether the events hold all that was noted."""


ChanceSource = Callable[[MatchContext, Position, Draft, Move | None], Run]


def drive(
    context: MatchContext,
    state: Any,
    seat: int | None,
    move: Move | None,
    draws: int = 0,
    answer: AnswerChance | None = None,
    complete: CompleteEvent | None = None,
) -> tuple[Any, tuple[Event, ...], int, Miss | None]:
    """Plays a move; without a move, that seat's leaving; without a seat, the set-up. It judges nothing.

    It gives the state, the events, the number of draws so far, and any miss. Without `answer`, chance comes
    from the seed, of which so many `draws` have been taken.
    """
    decide, plans = context.game.decide, context.plans
    steps = (
        _without_a_move(context.game, state, seat)
        if move is None or seat is None
        else decide(state, seat, move)
    )
    events: list[Event] = []
    # The loop sends each state that it appends, and so ends quietly when the generator does. Catching
    # StopIteration would cost twice as much.
    states: list[Any] = [None]
    event: Any
    stream: Any = context.stream
    try:
        for event in map(steps.send, states):
            kind = type(event)
            if answer is None:
                if kind is Draw:
                    plan = plans[event.event, event.seat, state.cards._pick(event.pile, stream, draws)]
                    event = plan.event
                elif kind is Roll:
                    plan = plans[event.event, event.seat, stream.index(draws, event.sides) + 1]
                    event = plan.event
                else:
                    plan = plans[event]
            elif len(states) > limits.STEPS_OF_A_MOVE:
                limit = f"{limits.STEPS_OF_A_MOVE:,}"
                raise UnreadableMove(f"The move does not end within the limit of {limit} events.")
            elif kind is not Draw and kind is not Roll:
                event = complete(state, event) if complete else event
                plan = plans[event]
            elif (key := answer(state, event)) is not None:
                plan = plans[key]
                event = plan.event
            else:
                states.append(state)
                continue
            if plan.transfer is not None:
                state = replace(state, cards=state.cards._move_prepared(plan.transfer))
            if (reducer := plan.reducer) is not None:
                state = reducer(state, event)
            draws += plan.draws
            events.append(event)
            states.append(state)
    except Miss as miss:
        return state, tuple(events), draws, miss.with_traceback(None)
    except NoSuchCard as error:
        # Unless something was written down, the game's own code is at fault.
        if complete is None:
            raise
        return state, tuple(events), draws, Miss(no_such_card(context, error), DRAW)
    return state, tuple(events), draws, None


def _without_a_move(game: Game[Any], state: Any, seat: int | None) -> Steps[Any]:
    if seat is None:
        return game.deal(state) if game.deal else _nothing()
    return game.leave(state, seat) if game.leave else _nothing()


def _nothing() -> Steps[Any]:
    yield from ()


def from_seed(context: MatchContext, position: Position, draft: Draft, move: Move | None) -> Run:
    return Run(move, *drive(context, position.state, draft.seat, move, position.draws))


def rehearse(
    context: MatchContext,
    state: Any,
    seat: int,
    move: Move,
    known: Iterable[Event] = (),
    *,
    draws: bool = True,
) -> Run:
    """Plays a move with chance unseen, but for the outcomes among the `known` events, where they fit.

    It never asks the seed, so it cannot tell the future. A secret draw is left blank. The run ends in a miss
    at any other outcome; without `draws`, at the first.
    """
    queues: dict[tuple[type, object], deque[Event]] = defaultdict(deque)
    for event in known:
        queues[type(event), getattr(event, "seat", None)].append(event)

    def happened(kind: type, seat: object) -> Event | None:
        return queues[kind, seat].popleft() if queues[kind, seat] else None

    def answer(state: Any, call: Draw | Roll) -> Event | tuple[Any, ...]:
        event = happened(call.event, call.seat)
        if isinstance(event, Chance) and not why_impossible(context, state, call, outcome_of(event)):
            return event
        if draws and is_secret(call.event):
            return call.event, call.seat, None
        raise Miss("The outcome is not known.", asked=call)

    def complete(_: Any, event: Event) -> Event:
        seen = happened(type(event), getattr(event, "seat", None))
        if not any(
            field.disclosed and getattr(event, field.name) is None for field in fields_of(type(event))
        ):
            return event
        if seen is None:
            raise Miss("The secret is not known.")
        return seen

    return Run(move, *drive(context, state, seat, move, 0, answer, complete))


def why_impossible(context: MatchContext, state: Any, call: Draw | Roll, value: object) -> str | None:
    """Why chance cannot have given this value, if it cannot. None is unseen, and always possible."""
    if value is None:
        return None
    if type(call) is Roll:
        fits = isinstance(value, int) and 1 <= value <= call.sides
        return None if fits else f"The die shows 1 to {call.sides}, and never {quote(value)}."
    cards = state.cards
    pile = call.pile if type(cards) is Piles else drawn_from(cards, call.pile)
    if value in context.variant.cards and cards.may_hold(pile, value):
        return None
    return no_such_card(context, NoSuchCard(pile, str(value)))


def no_such_card(context: MatchContext, error: NoSuchCard) -> str:
    card = "card" if error.card is None else quote(error.card)
    return f"No {card} can be {'at' if error.pile.place else 'left in'} {error.pile.describe(context.names)}."
