"""A live table: each move, leaving or ruling is a `step`, and its first fault is raised."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import words
from eventcore._engine.chance import from_seed
from eventcore._engine.drafts import Draft, Placed
from eventcore._engine.legality import seats_to_move, with_allowed
from eventcore._engine.noted import ANY_SEAT, from_caller
from eventcore._engine.step import Fault, Misfit, step
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Outcome
from eventcore._log.history import Log
from eventcore._log.stream import fresh_seed
from eventcore.game import Refusal
from eventcore.game._rules import IllegalMove

Value = str | int | None
Outcomes = Sequence[Value] | Mapping[str, Sequence[Value]]


def play(log: Log, draft: Draft) -> Log:
    """The log after the draft. Raises IllegalMove, UnreadableMove, RulingError or UsageError."""
    after, faults, _ = step(log, draft, from_caller if log.context.stream is None else from_seed)
    if faults:
        _refuse(log, faults[0])
    return after


def play_ruling(log: Log, draft: Draft) -> Log:
    """A rewind that reopens a finished game gets a fresh seed, as the players may know the old one."""
    after = play(log, draft)
    was_running, is_running = (seats_to_move(each.context, each.position) for each in (log, after))
    if log.context.stream and is_running and not was_running:
        return play(log, replace(draft, seed=fresh_seed()))
    return after


def check_playable(log: Log, outcomes: Outcomes | None) -> None:
    """Raises UsageError if no move at all can be added, or none with outcomes."""
    if log.context.is_view:
        raise UsageError("A view cannot be played on: send the move to whoever holds the full log.")
    if (n := log.position.halted) is not None:
        raise UsageError(f"Entry {n} has a fault that cannot stand. Play goes on only after a rewind.")
    if outcomes is not None and log.context.stream is not None:
        raise UsageError("This match draws from its seed, and takes no outcomes.")


def placed(context: MatchContext, outcomes: Outcomes) -> list[Placed]:
    """A caller's outcomes, as a draft has them. Raises UnreadableMove for a name that is not playing."""
    by_seat = (
        [(context.terms.seat(words(name)), values) for name, values in outcomes.items()]
        if isinstance(outcomes, Mapping)
        else [(ANY_SEAT, outcomes)]
    )
    return [
        Placed(Outcome(seat, True, None if value in (None, "?", NO_CARD) else str(value)), 0)
        for seat, values in by_seat
        for value in (values.split() if isinstance(values, str) else values)
    ]


def _refuse(log: Log, fault: Fault) -> NoReturn:
    cause = fault.cause
    if isinstance(cause, Refusal):
        raise IllegalMove(with_allowed(log.context, log.position, fault.seat or 0, cause))
    if isinstance(cause, Misfit):
        raise UnreadableMove(f"{cause} In a call, pass it in `outcomes`." if cause.missing else str(cause))
    raise cause
