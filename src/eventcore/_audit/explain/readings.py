"""Which option would change the answer, for one move in one position."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from eventcore._audit.explain.parts import Reading
from eventcore._audit.explain.rehearsal import rehearse
from eventcore._audit.what_if import first_difference, frame_under
from eventcore._errors import SetupError
from eventcore._judging import refuse_move, refuse_turn
from eventcore._log.fold import fold
from eventcore._log.header import Frame
from eventcore._log.history import Log
from eventcore._text import listing
from eventcore.game import Event, HoldsOnly, Move, Refusal


def readings(
    log: Log, seat: int, move: Move, known: Sequence[Event], broken: Sequence[str]
) -> Iterator[Reading]:
    """Changes one option at a time. `known` has the move's events, and `broken` the rules that it broke."""
    for option in log.frame.game.options:
        for value in option.values:
            if value == log.frame.rulebook.options[option.name]:
                continue
            # Under the other value this position may be out of reach, and then its rules need not cope.
            with suppress(SetupError, LookupError, ValueError):
                other = fold(Log.begin(frame_under(log.frame, {option.name: value})), list(log.entries()))
                if other.position.halted is None:
                    if legality := _legality(log, other, seat, move, broken):
                        yield Reading(option.name, value, "legality", legality)
                    elif not _refusal(log, seat, move) and (change := _change(log, other, seat, move, known)):
                        yield Reading(option.name, value, "consequences", change)


def _refusal(log: Log, seat: int, move: Move) -> Refusal | None:
    return refuse_turn(log.frame, log.position, seat) or refuse_move(
        log.frame, log.position.state, seat, move
    )


def _legality(log: Log, other: Log, seat: int, move: Move, broken: Sequence[str]) -> str | None:
    ours, theirs = _refusal(log, seat, move), _refusal(other, seat, move)
    if theirs:
        return None if ours or broken else f"It would be illegal: {theirs}"
    needed = _conditions(other.frame, other.position.state, seat, move)
    if ours:
        return "It would be legal." if not needed else _only_if(other.frame, needed)
    here = _conditions(log.frame, log.position.state, seat, move)
    if broken:
        lifted = {told.rule for told in here} - {told.rule for told in needed}
        return "It would be legal." if lifted >= set(broken) else None
    return _only_if(other.frame, needed) if set(needed) - set(here) else None


def _conditions(frame: Frame, state: Any, seat: int, move: Move) -> list[HoldsOnly]:
    """What the move's legality asks of unseen cards."""
    told = frame.game.discloses(state, seat, move) if frame.game.discloses else ()
    return [each for each in told if None in state.cards[each.pile]]


def _only_if(frame: Frame, needed: Sequence[HoldsOnly]) -> str:
    clauses = (
        f"{told.pile.describe(frame.names)} holds nothing but {listing(told.cards, 'or')}" for told in needed
    )
    return f"It would be legal only if {listing(clauses)}."


def _change(log: Log, other: Log, seat: int, move: Move, known: Sequence[Event]) -> str | None:
    ours, theirs = (rehearse(each.frame, each.position.state, seat, move, known) for each in (log, other))
    return first_difference(log.frame, ours.events, theirs.events)
