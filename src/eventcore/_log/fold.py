"""The fold: where a game stands after an entry whose events are taken on trust. It never judges or draws."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import SetupError
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, Ruling, Shows
from eventcore._log.facts import with_facts
from eventcore._log.plans import apply_events
from eventcore._log.registry import find_game
from eventcore.game import Game, NoSuchCard
from eventcore.game._defaults import piles_of
from eventcore.game._game import side_of
from eventcore.game._places import hand_of, showing, with_flat
from eventcore.game._unfollowed import losing_track


class TakeBack(Struct, frozen=True, gc=False):
    """The first and last entry that a rewind took back, and the rewind before it in this line of play."""

    first: int
    last: int
    earlier: TakeBack | None


class Position(Struct, frozen=True, gc=False):
    """Where a game stands after an entry."""

    state: Any
    draws: int = 0
    """The draws in the log so far, taken-back ones included."""
    ending: tuple[int, ...] | None = None
    """The winners, if a ruling ended the game, or all the other players left."""
    halted: int | None = None
    """The entry whose fault cannot stand. Nothing is applied from there until a rewind."""
    take_back: TakeBack | None = None
    """The newest of the take-backs that lead here."""
    left: tuple[int, ...] = ()
    """The seats that have left, in that order."""

    def halted_at(self, n: int) -> Position:
        return self if self.halted is not None else replace(self, halted=n)

    def without(self, seat: int, players: int) -> Position:
        """The position once that player has left. The last player left wins."""
        staying = tuple(other for other in range(players) if other != seat and other not in self.left)
        return replace(self, left=(*self.left, seat), ending=staying if len(staying) == 1 else self.ending)

    def is_taken_back(self, n: int) -> bool:
        return next((first <= n for first, last in self.taken_back(n) if first <= n <= last), False)

    def taken_back(self, since: int = 0) -> Iterator[tuple[int, int]]:
        """The first and last entry of each stretch that is no longer in force, newest first."""
        each = self.take_back
        while each is not None and each.last >= since:
            yield each.first, each.last
            each = each.earlier


def fold(context: MatchContext, position: Position, entry: Entry) -> Position:
    """The position after the entry. For a rewind, give the position that it goes back to.

    Events that do not fit the position raise whatever the game's reducers do. A `shows` that does not fit
    halts the game, as it did when it was judged.
    """
    context = context.of_entry(entry.n)
    if entry.ruling:
        position = _ruled(context, position, entry.n, entry.ruling)
    position = replace(position, draws=position.draws + context.variant.count_draws(entry.events))
    if position.halted is not None or entry.written:
        return position.halted_at(entry.n)
    state = losing_track(position.state) if entry.as_noted and entry.as_noted.misdrawn else position.state
    position = replace(position, state=apply_events(context.variant.plans, state, entry.events)[0])
    if entry.leaves and entry.seat is not None:
        position = position.without(entry.seat, context.variant.players)
    try:
        for claim in entry.claims:
            if isinstance(claim, Shows):
                position = replace(position, state=shown(position.state, claim))
    except NoSuchCard:
        return position.halted_at(entry.n)
    return position


def _ruled(context: MatchContext, position: Position, n: int, ruling: Ruling) -> Position:
    if ruling.kind == "rewind" and ruling.entry is not None:
        return replace(position, take_back=TakeBack(ruling.entry + 1, n - 1, position.take_back))
    if ruling.revision is not None:
        return replace(position, state=upgraded(context.game, position.state, ruling.revision))
    if ruling.kind in ("award", "abandon"):
        winners = {each for seat in ruling.awarded for each in side_of(context.game, position.state, seat)}
        return replace(position, ending=tuple(sorted(winners)))
    if ruling.seat is not None and ruling.facts and position.halted is None:
        return replace(position, state=with_facts(context.game, position.state, ruling.seat, ruling.facts))
    return position


def upgraded(game: Game[Any], state: Any, revision: int) -> Any:
    """A state of that game, taken through each later revision up to this one. Raises SetupError."""
    for number in range(game.revision + 1, revision + 1):
        if (upgrade := find_game(game.id, number).upgrade) is None:
            raise SetupError(f"Revision {number} of {game.id} has no `upgrade`.")
        cards, state = piles_of(state), upgrade(state)
        # Deduction follows each card from the deal on, by the events that move it.
        if piles_of(state) != cards:
            raise SetupError(f"The `upgrade` of revision {number} of {game.id} must leave `cards` alone.")
    return state


def shown(state: Any, claim: Shows) -> Any:
    """The state once those cards were seen in that hand. Raises NoSuchCard."""
    hand = hand_of(piles_of(state), claim.seat)
    return with_flat(state, lambda flat: showing(flat, hand, claim.cards)) if hand else state
