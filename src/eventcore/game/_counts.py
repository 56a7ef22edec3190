"""Every pile of a game as one integer, so that moving a card is one addition.

Think of a decimal number with a digit for each count. Take the cards "a" and "b", a deck and a hand. Each
pile has a row of four digits: from the right, its copies of "a", its copies of "b", its unseen cards, and
its size. With "a a b" in the deck and "b" in the hand:

                          hand    deck
    the counts            1010    3012
    drawing an "a" adds  +1001   -1001
    and gives             2011    2011

What is added depends only on the card and the two piles, so it is worked out once. Drawing a card that is
not there borrows from the digit to the left, and leaves a 9 behind. If no count can ever pass 4, one look
for digits of 5 or more catches that in all piles at once.

The real digits are fields of `width` bits, one more than any count needs, and that look is a test of their
top bits: `counts & below_zero`.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from eventcore._base.memo import Memo

# About how much memory each table of a layout may take, in bits. A larger layout keeps fewer items.
_MEMO_BITS = 1 << 23


class Layout:
    """Where each count lies, for one game's kinds of card and piles."""

    def __init__(self, kinds: tuple[str, ...], piles: tuple[Hashable, ...], total: int) -> None:
        """`total` is the number of cards in the game, which no count can pass."""
        self.key = (kinds, piles, total)
        self.kinds = kinds
        self.cards: tuple[str | None, ...] = (*kinds, None)
        self.width = width = total.bit_length() + 1
        self.field = (1 << width) - 1
        """Masks the lowest field."""
        self.offset = {card: i * width for i, card in enumerate(self.cards)}
        """The bit at which a card's field begins, within a row."""
        self.size_offset = len(self.cards) * width
        span = self.size_offset + width
        self.start: dict[Any, int] = {pile: i * span for i, pile in enumerate(piles)}
        """The bit at which a pile's row begins."""
        self.row = (1 << self.size_offset) - 1
        """Masks the counts of a row, without its size."""
        self.row_and_size = (1 << span) - 1
        self.seen = (1 << self.offset[None]) - 1
        """Masks the counts of the seen cards of a row. A row that is greater than this has unseen cards."""
        self.ones = self.row // self.field
        """A row with 1 in each field, as 999 // 9 is 111."""
        self.first_top = 1 << (width - 1)
        """The top bit of the lowest field."""
        self.tops = self.ones << (width - 1)
        """The top bit of each field of a row."""
        self.below_zero = ((1 << span * len(piles)) - 1) // self.field << (width - 1)
        """The top bit of each field of every row."""
        self.addends = Memo(self._addend, _MEMO_BITS // (span * len(piles) + 1000))
        """For a card, a source and a target: what moving it adds."""
        self.distinct = Memo(self._distinct, _MEMO_BITS // (16 * span + 2000))
        """For a row: each seen card in it, once."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.key

    def row_of(self, cards: Iterable[str | None]) -> int:
        return sum(1 << self.offset[card] for card in cards)

    def cards_of(self, row: int) -> tuple[str | None, ...]:
        cards: list[str | None] = []
        width, names = self.width, self.cards
        while row:
            # The highest bit that is set lies in the last field that is not 0.
            index = (row.bit_length() - 1) // width
            count = row >> index * width
            cards += (names[index],) * count
            row -= count << index * width
        return tuple(cards[::-1])

    def count(self, row: int, card: str | None) -> int:
        return row >> self.offset[card] & self.field

    def placed(self, row: int, pile: Hashable) -> int:
        """What putting the cards of a row on a pile adds."""
        # The size is the sum of the row's fields. That is its remainder by a full field, as 112 % 9 is 4.
        return (row | row % self.field << self.size_offset) << self.start[pile]

    def _addend(self, key: tuple[str | None, Hashable, Hashable]) -> int:
        card, source, target = key
        if card is None or source == target:
            # These need more than an addition. A top bit sends the caller to the slower way.
            return self.below_zero & -self.below_zero
        row = 1 << self.offset[card]
        return self.placed(row, target) - self.placed(row, source)

    def _distinct(self, row: int) -> tuple[str, ...]:
        return tuple(card for card in dict.fromkeys(self.cards_of(row)) if card is not None)
