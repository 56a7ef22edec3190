"""Every pile of a game as one integer, so that moving a card is one addition.

The integer has a row of bits for each pile. A row has a field for each kind of card, in the order of their
names, then one for unseen cards, then one for the size of the pile. A field is one bit wider than any count
needs, so a count that would fall below zero shows in that top bit.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from eventcore._memo import Memo

_MEMO_BITS = 1 << 23


class Layout:
    """Where each count lies, for one game's kinds of card and piles."""

    def __init__(self, kinds: tuple[str, ...], piles: tuple[Hashable, ...], total: int) -> None:
        self._key = (kinds, piles, total)
        self.kinds = kinds
        self.cards: tuple[str | None, ...] = (*kinds, None)
        self.width = width = total.bit_length() + 1
        self.field = (1 << width) - 1
        self.place = {card: i * width for i, card in enumerate(self.cards)}
        self.size_place = len(self.cards) * width
        span = self.size_place + width
        self.start: dict[Any, int] = {pile: i * span for i, pile in enumerate(piles)}
        self.row = (1 << self.size_place) - 1
        """Masks the counts of a row, without its size."""
        self.row_and_size = (1 << span) - 1
        self.seen = (1 << self.place[None]) - 1
        """Masks the counts of the seen cards of a row."""
        self.ones = self.row // self.field
        self.first_top = 1 << (width - 1)
        self.tops = self.ones << (width - 1)
        self.below_zero = ((1 << span * len(piles)) - 1) // self.field << (width - 1)
        self.steps = Memo(self._step, _MEMO_BITS // (span * len(piles) + 1000))
        """For a card, a source and a target: what moving it adds."""
        self.distinct = Memo(self._distinct, _MEMO_BITS // (16 * span + 2000))
        """For a row: each seen card in it, once."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, self._key

    def row_of(self, cards: Iterable[str | None]) -> int:
        return sum(1 << self.place[card] for card in cards)

    def cards_of(self, row: int) -> tuple[str | None, ...]:
        cards: list[str | None] = []
        while row:
            index = ((row & -row).bit_length() - 1) // self.width
            count = self.count(row, self.cards[index])
            cards += [self.cards[index]] * count
            row -= count << index * self.width
        return tuple(cards)

    def count(self, row: int, card: str | None) -> int:
        return row >> self.place[card] & self.field

    def placed(self, row: int, pile: Hashable) -> int:
        """What putting the cards of a row on a pile adds."""
        # As a number's digits in base 10 add up to it modulo 9, a row's fields do modulo a full field.
        return (row | row % self.field << self.size_place) << self.start[pile]

    def _step(self, key: tuple[str | None, Hashable, Hashable]) -> int:
        card, source, target = key
        if card is None or source == target:
            # No addition will do, and this one is certain to be caught.
            return self.below_zero & -self.below_zero
        row = 1 << self.place[card]
        return self.placed(row, target) - self.placed(row, source)

    def _distinct(self, row: int) -> tuple[str, ...]:
        return tuple(card for card in dict.fromkeys(self.cards_of(row)) if card is not None)
