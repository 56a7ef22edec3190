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


class Readings:
    """For the moves of one log. It keeps the game as replayed under each other value, as far as was asked."""

    def __init__(self, log: Log) -> None:
        self._others, context = dict[tuple[str, str], Log](), log.context
        for option in context.game.options:
            for value in () if option.setting else option.values:
                with suppress(SetupError):
                    if value != context.variant.options[option.name]:
                        self._others[option.name, value] = Log.begin(context.under({option.name: value}))

    def of(
        self, log: Log, seat: int, move: Move, known: Sequence[Event], broken: Sequence[str]
    ) -> Iterator[Reading]:
        """For a move that follows `log`. `known` has its events, and `broken` the rules that it broke."""
        for (option, value), other in list(self._others.items()):
            # Under the other value this position may be out of reach, and then its rules need not cope.
            with suppress(LookupError, ValueError):
                # It is put back unless the entries cannot be replayed, which no later one would mend.
                del self._others[option, value]
                self._others[option, value] = other = replay(other, list(log.entries(other.version + 1)))
                other = other.at(log.version)
                if other.position.halted is None:
                    if legality := _legality(log, other, seat, move, broken):
                        yield Reading(option, value, "legality", legality)
                    elif not _refusal(log, seat, move) and (change := _change(log, other, seat, move, known)):
                        yield Reading(option, value, "consequences", change)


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
