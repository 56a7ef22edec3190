"""Runs a move aside from any log. It never draws from a seed, so it cannot tell the future."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from eventcore._log.context import MatchContext
from eventcore._play.drivers import run_guided, steps_of
from eventcore._play.outcomes import why_impossible
from eventcore.game import Chance, Draw, Event, Move, Roll
from eventcore.game._messages import fields_of, is_secret, outcome_of


class Rehearsal(Struct, frozen=True):
    """The events that can be known and the state after them. `open_ended` means that more would follow."""

    events: tuple[Event, ...]
    state: Any
    open_ended: bool


class _Unknown(Exception):
    """Its argument is the state from which the rest depends on something that is not known."""


def rehearse(
    context: MatchContext,
    state: Any,
    seat: int,
    move: Move,
    known: Iterable[Event] = (),
    *,
    draws: bool = True,
) -> Rehearsal:
    """Runs a move, with the outcomes among the `known` events where they fit.

    Any other secret draw is left unseen. It stops at any other outcome; without `draws`, at the first.
    """
    queues: dict[tuple[type, object], deque[Event]] = defaultdict(deque)
    for event in known:
        queues[type(event), getattr(event, "seat", None)].append(event)

    def guide(state: Any, step: Event | Draw | Roll) -> Event:
        kind = type(step) if isinstance(step, Event) else step.event
        queue = queues[kind, getattr(step, "seat", None)]
        happened = queue.popleft() if queue else None
        if isinstance(step, Event):
            if not any(field.disclosed and getattr(step, field.name) is None for field in fields_of(kind)):
                return step
            if happened:
                return happened
        elif isinstance(happened, Chance) and not why_impossible(context, state, step, outcome_of(happened)):
            return happened
        elif draws and is_secret(step.event):
            return step.event(step.seat, None)  # type: ignore[call-arg]
        raise _Unknown(state)

    events: list[Event] = []
    try:
        state = run_guided(
            context.variant.reducers, steps_of(context, state, seat, move), state, guide, events
        )
    except _Unknown as unknown:
        return Rehearsal(tuple(events), unknown.args[0], open_ended=True)
    return Rehearsal(tuple(events), state, open_ended=False)
