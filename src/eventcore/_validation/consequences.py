"""Decides a logged move again, and compares the events with those that the log holds."""

from collections import deque
from itertools import zip_longest
from typing import Any

from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.history import Position
from eventcore._play.drivers import run_guided, run_seeded, steps_of
from eventcore._play.narration import describe
from eventcore._play.outcomes import no_such_card, why_impossible
from eventcore._play.showing import may_complete
from eventcore.game import Chance, Draw, Event, NoSuchCard, Roll, Rule
from eventcore.game._messages import fields_of, outcome_of
from eventcore.game._rules import DRAW, EVENTS, SEEDED_DRAW
from eventcore.game._unfollowed import follows_cards


class Mismatch(Exception):
    def __init__(self, rule: Rule, message: str) -> None:
        super().__init__(message)
        self.rule = rule


def confirm(context: MatchContext, position: Position, entry: Entry) -> Any:
    """The state after the entry, if its events are those that the rules and the seed give.

    Raises Mismatch, or UnreadableMove for an event that names what does not exist.
    """
    variant, state = context.variant, position.state
    steps = steps_of(context, state, entry.seat, entry.move)
    if context.stream is not None:
        state, events, _ = run_seeded(variant.plans, steps, state, context.stream, position.draws)
        for right, logged in zip_longest(events, entry.events):
            if right != logged:
                if logged is not None:
                    variant.well_formed(logged, blanks=True)
                if isinstance(right, Chance) and type(logged) is type(right) and logged.seat == right.seat:
                    raise Mismatch(
                        SEEDED_DRAW, f"{_has(context, logged)}, and the seed gives something else."
                    )
                raise _differs(context, right, logged)
        return state

    remaining = deque(entry.events)
    may_skip = entry.as_noted is not None and not follows_cards(state)

    def take() -> Event | None:
        return variant.well_formed(remaining.popleft(), blanks=True) if remaining else None

    def guide(state: Any, step: Event | Draw | Roll) -> Event | None:
        if may_skip and isinstance(step, Draw) and not (remaining and _answers(remaining[0], step)):
            return None
        logged = take()
        if isinstance(step, Event):
            if logged is None or not _agrees(context, state, step, logged):
                raise _differs(context, step, logged)
        elif not (isinstance(logged, Chance) and _answers(logged, step)):
            raise _differs(context, step.event(step.seat, None), logged)  # type: ignore[call-arg]
        elif cause := why_impossible(context, state, step, outcome_of(logged)):
            raise Mismatch(DRAW, cause)
        return logged

    try:
        state = run_guided(variant.reducers, steps, state, guide, [])
    except NoSuchCard as error:
        raise Mismatch(DRAW, no_such_card(context, error)) from None
    if (surplus := take()) is not None:
        raise _differs(context, None, surplus)
    return state


def _answers(event: Event, step: Draw | Roll) -> bool:
    return type(event) is step.event and event.seat == step.seat


def _agrees(context: MatchContext, state: Any, decided: Event, logged: Event) -> bool:
    """Whether they are the same event, but for secrets that one of the two does not hold."""
    if type(decided) is not type(logged):
        return False
    for field in fields_of(type(decided)):
        ours, theirs = getattr(decided, field.name), getattr(logged, field.name)
        secret = field.seen_by is not None
        if ours == theirs or (theirs is None and secret):
            continue
        if not ((secret or field.disclosed) and may_complete(context, state, decided, field, theirs)):
            return False
    return True


def _has(context: MatchContext, logged: Event) -> str:
    return f'The log has "{describe(context, logged)}"'


def _differs(context: MatchContext, right: Event | None, logged: Event | None) -> Mismatch:
    has = "The log has nothing more" if logged is None else _has(context, logged)
    given = "nothing more" if right is None else f'"{describe(context, right)}"'
    return Mismatch(EVENTS, f"{has} where the rules give {given}.")
