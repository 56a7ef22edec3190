"""Which option would change the answer, for one move in one position."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from eventcore._audit.explain.parts import Reading
from eventcore._audit.what_if import first_difference
from eventcore._base.errors import SetupError
from eventcore._base.text import listing
from eventcore._engine.chance import rehearse
from eventcore._engine.legality import first_refusal
from eventcore._log.context import MatchContext
from eventcore._log.history import Log
from eventcore._log.replay import replay
from eventcore.game import Event, HoldsOnly, Move, Refusal


def readings(
    log: Log, seat: int, move: Move, known: Sequence[Event], broken: Sequence[str]
) -> Iterator[Reading]:
    """Changes one option at a time. `known` has the move's events, and `broken` the rules that it broke."""
    for option in log.context.game.options:
        for value in () if option.setting else option.values:
            if value == log.context.variant.options[option.name]:
                continue
            # Under the other value this position may be out of reach, and then its rules need not cope.
            with suppress(SetupError, LookupError, ValueError):
                other = replay(Log.begin(log.context.under({option.name: value})), list(log.entries()))
                if other.position.halted is None:
                    if legality := _legality(log, other, seat, move, broken):
                        yield Reading(option.name, value, "legality", legality)
                    elif not _refusal(log, seat, move) and (change := _change(log, other, seat, move, known)):
                        yield Reading(option.name, value, "consequences", change)


def _refusal(log: Log, seat: int, move: Move) -> Refusal | None:
    return first_refusal(log.context, log.position, seat, move)


def _legality(log: Log, other: Log, seat: int, move: Move, broken: Sequence[str]) -> str | None:
    ours, theirs = _refusal(log, seat, move), _refusal(other, seat, move)
    if theirs:
        return None if ours or broken else f"It would be illegal: {theirs}"
    needed = _conditions(other.context, other.position.state, seat, move)
    if ours:
        return "It would be legal." if not needed else _only_if(other.context, needed)
    here = _conditions(log.context, log.position.state, seat, move)
    if broken:
        lifted = {told.rule for told in here} - {told.rule for told in needed}
        return "It would be legal." if lifted >= set(broken) else None
    return _only_if(other.context, needed) if set(needed) - set(here) else None


def _conditions(context: MatchContext, state: Any, seat: int, move: Move) -> list[HoldsOnly]:
    """What the move's legality asks of unseen cards."""
    told = context.game.discloses(state, seat, move) if context.game.discloses else ()
    return [each for each in told if None in state.cards[each.pile]]


def _only_if(context: MatchContext, needed: Sequence[HoldsOnly]) -> str:
    cards = (told.label or f"nothing but {listing(told.cards, 'or')}" for told in needed)
    clauses = (
        f"{told.pile.describe(context.names)} holds {each}" for told, each in zip(needed, cards, strict=True)
    )
    return f"It would be legal only if {listing(clauses)}."


def _change(log: Log, other: Log, seat: int, move: Move, known: Sequence[Event]) -> str | None:
    ours, theirs = (rehearse(each.context, each.position.state, seat, move, known) for each in (log, other))
    return first_difference(log.context, ours.events, theirs.events)
