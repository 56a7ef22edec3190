"""Narrows the unseen cards of a log by what its moves disclose, and by where they were last seen.

That takes a second fold, which is made only when somebody asks for the state, and never for judging.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.fold import Position, fold
from eventcore._log.history import Log
from eventcore.game import HoldsOnly
from eventcore.game._defaults import piles_of
from eventcore.game._narrowed import narrowed, remembering, simplified
from eventcore.game._places import flat_of, parts_of_pile, with_flat

# The fold begins at a multiple of this, at least so far back. So its cost does not grow with the game.
_LOOK_BACK = 256


class _Folded(Struct, frozen=True):
    start: int
    version: int
    head: str
    state: Any


_LAST_NARROWED = WeakKeyDictionary[MatchContext, _Folded]()


def narrowed_state(log: Log) -> Any:
    """The log's state, with its cards narrowed. A move that was out of turn or let stand tells nothing."""
    context, state = log.context, log.position.state
    cards = piles_of(state) if context.variant.narrows and log.position.halted is None else None
    if cards is None or not any(pool.row for pool in flat_of(cards)._pools):
        return state
    start = max(log.version // _LOOK_BACK - 1, 0) * _LOOK_BACK
    last = _LAST_NARROWED.get(context)
    if last and last.start == start and _continues_from(last, log):
        folded = _narrowing(context, last.state, list(log.entries(last.version + 1)))
    else:
        first = next(n for n in range(start, log.version + 1) if not log.position.is_taken_back(n))
        begun = log.at(first).position.state
        begun = with_flat(begun, remembering) if context.variant.passes_secret_cards else begun
        folded = _narrowing(context, begun, list(log.in_force(first + 1)))
    _LAST_NARROWED[context] = _Folded(start, log.version, log.head, folded)
    folded = with_flat(folded, simplified)
    return state if folded.cards == cards else replace(state, cards=folded.cards)


def _continues_from(last: _Folded, log: Log) -> bool:
    """Whether the log goes on from there, with no ruling that could undo a disclosure."""
    return (
        last.version <= log.version
        and log.entry(last.version).hash == last.head
        and not any(entry.ruling for entry in log.entries(last.version + 1))
    )


def _narrowing(context: MatchContext, state: Any, entries: list[Entry]) -> Any:
    stood = {entry.ruling.entry for entry in entries if entry.ruling and entry.ruling.kind == "stand"}
    for entry in entries:
        game = context.of_entry(entry.n).game
        if (
            game.discloses
            and entry.move is not None
            and entry.n not in stood
            and entry.seat in game.to_move(state)
        ):
            state = _told(state, game.discloses(state, entry.seat, entry.move))
        state = fold(context, Position(state), entry).state
    return state


def _told(state: Any, disclosures: Iterable[HoldsOnly]) -> Any:
    """A move that the seen cards show to be false narrows nothing."""
    after = state
    for told in disclosures:
        if not {*state.cards[told.pile]} <= {*told.cards, None}:
            return state
        for part in parts_of_pile(state.cards, told.pile):
            after = with_flat(after, partial(narrowed, pile=part, cards=told.cards))
    return after
