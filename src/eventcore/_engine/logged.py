"""A log's entry as a draft, chance from its events, and how those differ from what the rules give."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from eventcore._engine.chance import Miss, Run, drive, why_impossible
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.narration import describe
from eventcore._engine.notation import as_spelt
from eventcore._engine.noted import from_notes
from eventcore._engine.outcomes import may_complete
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, OlderEntry
from eventcore._log.fold import Position
from eventcore._log.plans import apply_events
from eventcore._log.replay import REDUCER_ERRORS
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
        halts=written is not None,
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
        state, misdraw = losing_track(state) if run.misdraw else state, run.misdraw
        agrees = context.is_view or tuple(_as_then_logged(context, state, run.events, entry)) == told
        if bool(misdraw) != noted.misdrawn or not agrees:
            return Run(move, position.state, (), position.draws, Miss(_NOT_AS_NOTED, EVENTS))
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
        if type(entry) is OlderEntry:
            event = _without_later_fields(context, state, event, entry, len(entry.events) - len(remaining))
        logged = take()
        if logged is None or not (logged == event or _agrees(context, state, event, logged)):
            raise _differs(context, event, logged)
        return logged

    run = Run(move, *drive(context, state, draft.seat, move, position.draws, answer, complete))
    return replace(run, misdraw=misdraw) if misdraw else run


def first_false_event(context: MatchContext, position: Position, run: Run, entry: Entry) -> Miss | None:
    """Where an entry's events part from a whole run's. Raises UnreadableMove for one that names nothing."""
    pairs = zip_longest(_as_then_logged(context, position.state, run.events, entry), entry.events)
    if (parting := next((pair for pair in pairs if pair[0] != pair[1]), None)) is None:
        return None
    right, logged = parting
    if logged is not None:
        context.variant.well_formed(logged, blanks=True)
    if isinstance(right, Chance) and type(logged) is type(right) and logged.seat == right.seat:
        return Miss(
            f'The log has "{describe(context, logged)}", and the seed gives something else.', SEEDED_DRAW
        )
    return _differs(context, right, logged)


def _as_then_logged(
    context: MatchContext, state: Any, events: tuple[Event, ...], entry: Entry
) -> Iterator[Event]:
    """The events that the rules give from that state, without the fields that they gained after the entry."""
    for index, event in enumerate(events):
        if type(entry) is OlderEntry:
            event = _without_later_fields(context, state, event, entry, index)
            with suppress(*REDUCER_ERRORS):
                state = apply_events(context.plans, state, [event])[0]
        yield event


def _without_later_fields(
    context: MatchContext, state: Any, event: Event, entry: OlderEntry, index: int
) -> Event:
    """The event with defaults where the entry's own lacks a field, if it has the same effect that way.

    Otherwise leaving a field out of a line would change the game, and still pass.
    """
    if index >= len(entry.events) or type(logged := entry.events[index]) is not type(event):
        return event
    absent = {path for path, _ in entry.absent}
    keys = zip(event.__struct_fields__, event.__struct_encode_fields__, strict=True)
    later = [name for name, key in keys if ("events", index, key) in absent]
    filled = replace(logged, **{name: getattr(event, name) for name in later})
    with suppress(*REDUCER_ERRORS):
        if context.game.evolve(state, filled) == context.game.evolve(state, logged):
            return replace(event, **{name: getattr(logged, name) for name in later})
    return event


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
        if ours == theirs or (theirs is None and secret) or (field.is_audience and context.is_view):
            continue
        if not ((secret or field.disclosed) and may_complete(context, state, decided, field, theirs)):
            return False
    return True
