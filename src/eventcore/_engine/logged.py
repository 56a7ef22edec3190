"""A log's entry as a draft, chance from its events, and how those differ from what the rules give."""

from collections import deque
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from eventcore._engine.chance import Miss, Run, drive, why_impossible
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.narration import describe
from eventcore._engine.notation import as_spelt
from eventcore._engine.noted import from_notes
from eventcore._engine.showing import may_complete
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.fold import Position
from eventcore.game import Chance, Draw, Event, Move, Roll
from eventcore.game._messages import fields_of, outcome_of
from eventcore.game._rules import DRAW, EVENTS, SEEDED_DRAW
from eventcore.game._unfollowed import follows_cards, losing_track

_NOT_AS_NOTED = "The log's events are not those of the cards that it says were noted."


def draft_of(context: MatchContext, entry: Entry, line: int) -> Draft:
    written, noted = entry.written, entry.written or entry.as_noted
    return Draft(
        line,
        entry.seat,
        as_spelt(context, written.move) if written and written.move else entry.move,
        entry,
        leaves=entry.leaves,
        ruling=entry.ruling,
        outcomes=[Placed(each, line) for each in noted.outcomes] if noted else (),
        claims=[(claim, line) for claim in entry.claims],
        as_noted=entry.as_noted,
    )


def from_log(context: MatchContext, position: Position, draft: Draft, move: Move | None) -> Run:
    """For a log without a seed, or a view. Each outcome is taken from the entry, if it is possible."""
    entry, state, misdraw = draft.logged, position.state, None
    assert entry is not None
    if noted := entry.as_noted:
        run = from_notes(context, position, draft, move)
        # An assumed entry may hold outcomes that nobody noted, so its events go on where the notes stop.
        told = entry.events[: len(run.events)] if noted.assumed else entry.events
        if bool(run.misdraw) != noted.misdrawn or (not context.is_view and run.events != told):
            return Run(move, state, (), position.draws, Miss(_NOT_AS_NOTED, EVENTS))
        state, misdraw = losing_track(state) if run.misdraw else state, run.misdraw
    remaining, may_skip = deque(entry.events), noted is not None and not follows_cards(state)

    def take() -> Event | None:
        return context.variant.logged_plans[True][remaining.popleft()].event if remaining else None

    def answer(state: Any, call: Draw | Roll) -> Event | None:
        if may_skip and isinstance(call, Draw) and not (remaining and _answers(remaining[0], call)):
            return None
        logged = take()
        if not (isinstance(logged, Chance) and _answers(logged, call)):
            raise _differs(context, call.event(call.seat, None), logged)  # type: ignore[call-arg]
        if cause := why_impossible(context, state, call, outcome_of(logged)):
            raise Miss(cause, DRAW)
        return logged

    def complete(state: Any, event: Event) -> Event:
        logged = take()
        if logged is None or not (logged == event or _agrees(context, state, event, logged)):
            raise _differs(context, event, logged)
        return logged

    run = Run(move, *drive(context, state, draft.seat, move, position.draws, answer, complete))
    return replace(run, misdraw=misdraw) if misdraw else run


def first_false_event(context: MatchContext, run: Run, entry: Entry) -> Miss:
    """Where an entry's events part from a whole run's. Raises UnreadableMove for one that names nothing."""
    right, logged = next(pair for pair in zip_longest(run.events, entry.events) if pair[0] != pair[1])
    if logged is not None:
        context.variant.well_formed(logged, blanks=True)
    if isinstance(right, Chance) and type(logged) is type(right) and logged.seat == right.seat:
        return Miss(
            f'The log has "{describe(context, logged)}", and the seed gives something else.', SEEDED_DRAW
        )
    return _differs(context, right, logged)


def _differs(context: MatchContext, right: Event | None, logged: Event | None) -> Miss:
    has, given = (
        "nothing more" if each is None else f'"{describe(context, each)}"' for each in (logged, right)
    )
    return Miss(f"The log has {has} where the rules give {given}.", EVENTS)


def _answers(event: Event, call: Draw | Roll) -> bool:
    return type(event) is call.event and event.seat == call.seat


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
