"""The two drivers of a game's `decide`.

`decide` is a generator: it yields an event, or asks for chance, and gets back the state after that. A driver
answers the calls for chance, `run_seeded` from the seed and `run_guided` from anywhere else. Events that are
already known need no driver, only the fold in `_log/fold.py`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._log.context import MatchContext
from eventcore._log.fold import Plan
from eventcore._log.stream import Stream
from eventcore.game import Draw, Event, Move, Roll, Steps
from eventcore.game._reducers import Reducer


def steps_of(context: MatchContext, state: Any, seat: int | None, move: Move | None) -> Steps[Any]:
    """The consequences of a move; without a move, of that seat's leaving; without a seat, of the set-up."""
    game = context.game
    if seat is None:
        return game.deal(state) if game.deal else _no_steps()
    if move is None:
        return game.leave(state, seat) if game.leave else _no_steps()
    return game.decide(state, seat, move)


def _no_steps() -> Steps[Any]:
    yield from ()


def run_seeded(
    plans: Mapping[Any, Plan], steps: Steps[Any], state: Any, stream: Stream, draws: int
) -> tuple[Any, tuple[Event, ...], int]:
    """Runs the steps with chance from the seed. Gives the state, the events and the new count of draws."""
    events: tuple[Event, ...] = ()
    # The loop sends each state that it appends, and so ends quietly when the generator does. Catching
    # StopIteration would cost twice as much.
    states: list[Any] = [None]
    step: Any
    for step in map(steps.send, states):
        if type(step) is Draw:
            plan = plans[step.event, step.seat, state.cards._pick(step.pile, stream, draws)]
            step, draws = plan.event, draws + 1
        elif type(step) is Roll:
            plan = plans[step.event, step.seat, stream.index(draws, step.sides) + 1]
            step, draws = plan.event, draws + 1
        else:
            plan = plans[step]
            draws += plan.draws
        if plan.transfer is not None:
            state = replace(state, cards=state.cards._move_prepared(plan.transfer))
        if plan.reducer is not None:
            state = plan.reducer(state, step)
        events += (step,)
        states.append(state)
    return state, events, draws


def run_guided(
    reducers: Mapping[Any, Reducer],
    steps: Steps[Any],
    state: Any,
    guide: Callable[[Any, Event | Draw | Roll], Event | None],
    events: list[Event],
) -> Any:
    """Runs the steps, asking `guide` which event each one was, and gives the state.

    The events are appended to `events`, so the caller still has them if the guide raises. Where cards are
    not followed, the guide may answer a draw with None: no card came, and the state goes back as it was.
    """
    try:
        step = next(steps)
        for _ in range(limits.STEPS_OF_A_MOVE):
            if (event := guide(state, step)) is not None:
                state = reducers[type(event)](state, event)
                events.append(event)
            step = steps.send(state)
    except StopIteration:
        return state
    raise UnreadableMove(f"The move does not end within the limit of {limits.STEPS_OF_A_MOVE:,} events.")
