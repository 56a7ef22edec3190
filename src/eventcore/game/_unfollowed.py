"""Piles that have lost track: after a misdraw, or from a position that does not say where the cards are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore.game._defaults import piles_of
from eventcore.game._piles import Pile, Piles, Stepwise, _Chooser
from eventcore.game._places import with_flat


class Unfollowed(Stepwise, frozen=True):
    """Each card is taken as written: any pile may hold it, and no pile ever runs out.

    All that is kept is `owned`, the cards that were seen to be some seat's and have not left it since.
    """

    owned: tuple[tuple[int, str], ...]

    @staticmethod
    def after(piles: Piles, *, remember: bool) -> Unfollowed:
        """With `remember`, the seats keep the cards that these piles show to be theirs."""
        owned = [
            (pile.seat, card) for pile in piles for card in piles[pile] if card and pile.seat is not None
        ]
        for group, cards in piles.unseen():
            if len({pile.seat for pile in group}) == 1 and (seat := group[0].seat) is not None:
                owned += [(seat, card) for card in cards]
        return Unfollowed(piles._layout, 0, (), tuple(sorted(owned)) if remember else ())

    @property
    def followed(self) -> bool:
        return False

    def surely_owns(self, seat: int) -> bool:
        return any(owner == seat for owner, _ in self.owned)

    def __getitem__(self, pile: Pile) -> tuple[str | None, ...]:
        return (None,)

    def __repr__(self) -> str:
        return "Piles(not followed)"

    def size(self, pile: Pile) -> int:
        return limits.CARDS

    def may_hold(self, pile: Pile, card: str) -> bool:
        return card in self.kinds

    def candidates(self, pile: Pile) -> tuple[str, ...]:
        return self.kinds

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        owned = list(self.owned)
        if card is None and source.seat != target.seat:
            owned = [each for each in owned if each[0] != source.seat]
        elif card is not None:
            if source.seat is not None and (source.seat, card) in owned:
                owned.remove((source.seat, card))
            if target.seat is not None:
                owned.append((target.seat, card))
        return replace(self, owned=tuple(sorted(owned)))

    def move_all(self, source: Pile, target: Pile) -> Piles:
        return self.move(None, source, target)

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        return self

    def _pick(self, pile: Pile, chooser: _Chooser, number: int) -> str | None:
        return self.kinds[chooser.index(number, limits.CARDS) % len(self.kinds)]


def follows_cards(state: object) -> bool:
    """Whether the state knows where its cards are, as one without any does."""
    cards = getattr(state, "cards", None)
    return not isinstance(cards, Stepwise) or cards.followed


def losing_track(state: Any, *, remember: bool = True) -> Any:
    """The state, with its cards no longer followed."""
    cards = piles_of(state)
    if cards is None or not cards.followed:
        return state
    return with_flat(state, lambda flat: Unfollowed.after(flat, remember=remember))
