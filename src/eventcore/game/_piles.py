"""The name of a pile, and unordered piles of cards, some of which may be unseen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.errors import EventcoreError
from eventcore.game._counts import Layout
from eventcore.game._rules import Rule

_PILES: dict[tuple[str, int | None, int | None], Pile] = {}


class Pile:
    """The name of a pile and the seat that owns it, if any; or one `place` of such a `whole` pile."""

    __slots__ = ("name", "place", "seat", "whole")
    name: str
    seat: int | None
    place: int | None
    whole: Pile

    def __new__(cls, name: str, seat: int | None = None, place: int | None = None) -> Pile:
        # Equal piles are one object, which makes them the cheapest of keys.
        if (known := _PILES.get((name, seat, place))) is not None:
            return known
        pile = super().__new__(cls)
        pile.name, pile.seat, pile.place = name, seat, place
        pile.whole = pile if place is None else Pile(name, seat)
        return _PILES.setdefault((name, seat, place), pile)

    def __reduce__(self) -> tuple[object, ...]:
        return Pile, (self.name, self.seat, self.place)

    def __repr__(self) -> str:
        whole = f"Pile({self.name!r})" if self.seat is None else f"Pile({self.name!r}, {self.seat})"
        return whole if self.place is None else f"{whole}.at({self.place})"

    @classmethod
    def each(cls, name: str) -> tuple[Pile, ...]:
        """One pile of that name for every seat, to be indexed by seat."""
        return tuple(cls(name, seat) for seat in range(limits.SEATS))

    def at(self, place: int) -> Pile:
        """The place of one card, counted from 1, in a pile that `OrderedPiles` keeps in order."""
        return Pile(self.name, self.seat, place)

    def describe(self, names: tuple[str, ...]) -> str:
        """The pile in words for a message, given the names of the seats."""
        whole = f"the {self.name}" if self.seat is None else f"{names[self.seat]}'s {self.name}"
        return f"place {self.place} of {whole}" if self.place else whole


class HoldsOnly(Struct, frozen=True):
    """What a move discloses: it is legal, by `rule`, only if the pile holds no cards but these.

    `label` says that in a few words, such as "no spades", for findings to use in place of the cards.

    `check` must still refuse the move if it can see such a card, and is given a state without this knowledge,
    as the player may have cheated. `Match.state`, pictures and the search bot have it, from at least the last
    256 entries, until a judge lets the move stand or a later card contradicts it.
    """

    pile: Pile
    cards: tuple[str, ...]
    rule: Rule
    label: str | None = None


class NoSuchCard(EventcoreError, LookupError):
    """By counting, the pile cannot hold that card."""

    def __init__(self, pile: Pile, card: str | None) -> None:
        super().__init__(pile, card)
        self.pile = pile
        self.card = card


class _Chooser(Protocol):
    """Gives an index below `choices` for the draw with that number, as the seed's `Stream` does."""

    def index(self, number: int, choices: int) -> int: ...


class _AsGiven:
    """Takes the number itself for the index."""

    def index(self, number: int, choices: int) -> int:
        return number


_AS_GIVEN = _AsGiven()


Transfer = tuple[str | None, Pile, Pile]
"""A card, or None for an unseen one; the pile that it leaves; and the pile that it goes to."""


class PreparedTransfer(Struct, frozen=True, gc=False):
    """A transfer, and what it adds to the packed counts. Only `Piles` looks inside."""

    transfer: Transfer
    addend: int


class _Pool(Struct, frozen=True):
    """Piles between which unseen cards have moved, and the cards that those must be, in some order."""

    piles: frozenset[Pile]
    row: int


class Piles(Struct, frozen=True, gc=False):
    """Where every card is. A game keeps it in its state as `cards`, and its reducers move cards with it.

    An unseen card is None. Those are counted, not deduced: a pile may hold a card if one of its own is
    unseen and not every copy of that card is accounted for.
    """

    _layout: Layout
    _counts: int
    _pools: tuple[_Pool, ...]

    @staticmethod
    def of(piles: Mapping[Pile, Iterable[str]], *, kinds: Iterable[str] = ()) -> Piles:
        """The piles before the deal: each one's cards, or a mapping of card to copies.

        `kinds` names cards that the game knows but has no copy of.
        """
        held = {pile: list(Counter(cards).elements()) for pile, cards in piles.items()}
        names = tuple(sorted(set(kinds).union(*held.values())))
        layout = Layout(names, tuple(held), max(1, sum(map(len, held.values()))))
        return Piles(layout, sum(layout.placed(layout.row_of(held[pile]), pile) for pile in held), ())

    @property
    def followed(self) -> bool:
        """Whether it is known where the cards are. If not, any pile may hold any card, and has plenty."""
        return True

    def surely_owns(self, seat: int) -> bool:
        """Whether the seat is known to have a card in one of its piles."""
        return any(pile.seat == seat and self.size(pile) for pile in self)

    @property
    def kinds(self) -> tuple[str, ...]:
        """The name of every card of the game, sorted."""
        return self._layout.kinds

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._layout.start)

    def __contains__(self, pile: object) -> bool:
        return pile in self._layout.start

    def __getitem__(self, pile: Pile) -> tuple[str | None, ...]:
        """The cards of a pile, sorted by name, with None for each unseen one at the end."""
        return self._layout.cards_of(self._row(pile))

    def __repr__(self) -> str:
        piles = {pile.name if pile.seat is None else f"{pile.name} {pile.seat}": self[pile] for pile in self}
        return f"Piles({piles})"

    def size(self, pile: Pile) -> int:
        """How many cards the pile has, seen or unseen."""
        layout = self._layout
        return self._counts >> layout.start[pile] + layout.size_offset & layout.field

    def card_at(self, pile: Pile, index: int) -> str | None:
        """The same as `self[pile][index]`, for an index from 0 that is in range."""
        return self._pick(pile, _AS_GIVEN, index)

    def may_hold(self, pile: Pile, card: str) -> bool:
        """Whether the card is in the pile, or could be one of its unseen cards."""
        layout = self._layout
        if card not in layout.offset:
            return False
        if self._counts >> layout.start[pile] + layout.offset[card] & layout.field:
            return True
        return self._row(pile) > layout.seen and layout.count(self._pool(pile).row, card) > 0

    def candidates(self, pile: Pile) -> tuple[str, ...]:
        """Each card that the pile may hold, once, sorted by name."""
        layout = self._layout
        row = self._counts >> layout.start[pile] & layout.row
        return layout.distinct[row + self._pool(pile).row if row > layout.seen else row]

    def unseen(self) -> list[tuple[tuple[Pile, ...], tuple[str, ...]]]:
        """Each group of piles that share unseen cards, with the cards that those must be."""
        return [
            (
                tuple(pile for pile in self if pile in pool.piles),
                tuple(map(str, self._layout.cards_of(pool.row))),
            )
            for pool in self._pools
            if pool.row
        ]

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        """Moves one card; None moves an unseen one. Raises NoSuchCard."""
        layout = self._layout
        counts = self._counts + layout.addends[card, source, target]
        if not counts & layout.below_zero:
            return Piles(layout, counts, self._pools)
        if card is None:
            return self._move_unseen(source, target)
        # The card is not seen to be in the source, but may be one of its unseen cards.
        return Piles.show(self, source, (card,))._shift(layout.row_of((card,)), source, target)

    def move_all(self, source: Pile, target: Pile) -> Piles:
        """Moves a whole pile onto another, as a reshuffle does."""
        row = self._row(source)
        pools = self._joined(source, target, 0) if row > self._layout.seen else self._pools
        return Piles(self._layout, self._counts, pools)._shift(row, source, target)

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        """Takes note that the pile holds all these cards at once, but for None. Raises NoSuchCard."""
        layout, pool = self._layout, self._pool(pile)
        # Both are rows: the pile's cards that are not yet accounted for, and those that come from the pool.
        others, found = self._row(pile), 0
        unseen = layout.row_of((None,))
        counts = self._counts
        for card in filter(None, cards):
            one = 1 << layout.offset[card]
            if layout.count(others, card):
                others -= one
            elif others > layout.seen and layout.count(pool.row - found, card):
                others, found = others - unseen, found + one
                counts += one - unseen << layout.start[pile]
            else:
                raise NoSuchCard(pile, card)
        pools = tuple([_Pool(pool.piles, pool.row - found) if each is pool else each for each in self._pools])
        return Piles(layout, counts, pools)

    # The engine's tuned paths: drawing by index, and transfers as additions. `_counts.py` has an example.

    def _pick(self, pile: Pile, chooser: _Chooser, number: int) -> str | None:
        """The card at the index that is chosen for the draw with that number, in order of their names."""
        layout = self._layout
        row = self._counts >> layout.start[pile] & layout.row_and_size
        index = chooser.index(number, row >> layout.size_offset)
        # Multiplying by 1, 1, 1 turns the counts 2, 0, 3 into the running totals 2, 2, 5. An offset makes a
        # total reach its field's top bit if it is above the index. For index 3 only the last one does, so
        # the card is the first from the end.
        past = (row + (layout.first_top - index - 1)) * layout.ones & layout.tops
        return layout.cards[-past.bit_count()]

    def _prepare(self, transfer: Transfer) -> PreparedTransfer:
        return PreparedTransfer(transfer, self._layout.addends[transfer])

    def _move_prepared(self, prepared: PreparedTransfer) -> Piles:
        """The same as `move`. It only adds, unless the card is unseen or is not there."""
        layout, counts = self._layout, self._counts + prepared.addend
        return (
            self.move(*prepared.transfer)
            if counts & layout.below_zero
            else Piles(layout, counts, self._pools)
        )

    def _move_each(self, transfers: Sequence[PreparedTransfer]) -> Piles:
        """The same as `move` for each in turn, without making the piles in between."""
        counts, below_zero = self._counts, self._layout.below_zero
        for each in transfers:
            if (counts := counts + each.addend) & below_zero:
                return self._move_one_by_one(transfers)
        return Piles(self._layout, counts, self._pools)

    def _move_one_by_one(self, transfers: Sequence[PreparedTransfer]) -> Piles:
        piles = self
        for each in transfers:
            piles = piles.move(*each.transfer)
        return piles

    def _row(self, pile: Pile) -> int:
        return self._counts >> self._layout.start[pile] & self._layout.row

    def _shift(self, row: int, source: Pile, target: Pile) -> Piles:
        layout = self._layout
        return Piles(
            layout, self._counts - layout.placed(row, source) + layout.placed(row, target), self._pools
        )

    def _move_unseen(self, source: Pile, target: Pile) -> Piles:
        layout, row, size = self._layout, self._row(source), self.size(source)
        if not size:
            raise NoSuchCard(source, None)
        # Any card of the source may be the one that left, so none of them is known to be there any more.
        unseen = 1 << layout.offset[None]
        counts = self._counts + (size * unseen - row << layout.start[source])
        return Piles(layout, counts, self._joined(source, target, row & layout.seen))._shift(
            unseen, source, target
        )

    def _pool(self, pile: Pile) -> _Pool:
        for pool in self._pools:
            if pile in pool.piles:
                return pool
        return _Pool(frozenset((pile,)), 0)

    def _joined(self, source: Pile, target: Pile, row: int) -> tuple[_Pool, ...]:
        """The pools once unseen cards have passed between two piles, and a row has gone out of sight."""
        first, second = self._pool(source), self._pool(target)
        if first is second and not row:
            return self._pools
        row += first.row if first is second else first.row + second.row
        others = [pool for pool in self._pools if pool is not first and pool is not second]
        return (*others, _Pool(first.piles | second.piles, row))


class Stepwise(Piles, frozen=True):
    """Piles for which a transfer is more than an addition, so that each goes through `move`."""

    def _move_prepared(self, prepared: PreparedTransfer) -> Piles:
        return self.move(*prepared.transfer)

    def _move_each(self, transfers: Sequence[PreparedTransfer]) -> Piles:
        return self._move_one_by_one(transfers)
