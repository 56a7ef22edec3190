"""A quick proof that other options change nothing about a game's faults, which spares judging it again."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.history import Log, Position
from eventcore._play.drivers import run_guided, steps_of
from eventcore._play.judge import all_faults
from eventcore._play.notation import as_spelt, read_move
from eventcore.game import Draw, Event, Roll


class _Differs(Exception):
    pass


def has_the_same_faults(log: Log, findings: Sequence[Finding], other: MatchContext) -> bool:
    """Whether, under the other options, the same events lead to moves that break the same rules.

    False proves nothing: it is also the answer for all but plain moves, and for faults of other kinds.
    """
    faults: dict[int | None, set[str]] = {}
    for finding in findings:
        faults.setdefault(finding.entry, set()).add(finding.rule)
    position = Log.begin(other).position
    state, game = position.state, other.game
    try:
        for entry in log.entries():
            seat = entry.seat
            if entry.ruling or entry.as_noted or entry.leaves:
                return False
            if entry.n in faults:
                if faults.pop(entry.n) != _broken(other, replace(position, state=state), entry):
                    return False
                if not faults or entry.written:
                    break
            elif seat is not None and (
                seat not in game.to_move(state) or game.check(state, seat, entry.move)
            ):
                return False
            events = iter(entry.events)
            steps = steps_of(other, state, seat, entry.move)
            state = run_guided(other.variant.reducers, steps, state, partial(_as_logged, events), [])
            if next(events, None) is not None:
                return False
    except (_Differs, LookupError, ValueError):
        return False
    return not faults


def _broken(context: MatchContext, position: Position, entry: Entry) -> set[str]:
    """Raises UnreadableMove."""
    text = entry.written and entry.written.move
    if entry.seat is None or not (given := as_spelt(context, text) if text else entry.move):
        return set()
    move = read_move(context, position.state, entry.seat, given)
    return {each.rule for each in all_faults(context, position, entry.seat, move)}


def _as_logged(events: Iterator[Event], state: Any, step: Event | Draw | Roll) -> Event:
    event: Any = next(events, None)
    if event == step or (
        not isinstance(step, Event) and type(event) is step.event and event.seat == step.seat
    ):
        return event  # type: ignore[no-any-return]
    raise _Differs
