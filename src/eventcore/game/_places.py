"""Hands whose cards have places, and decks with a top.

Each place is kept as a pile of one card, in a flat `Piles` inside. Taking the card at place 2 of a hand
moves it out of that pile, and then moves the piles of places 3, 4 and 5 down by one. So counting, narrowing
and deduction need no notion of order: they work on the flat piles.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import GameError, SetupError
from eventcore.game._counts import Layout
from eventcore.game._piles import NoSuchCard, Pile, Piles, PreparedTransfer, Stepwise, Transfer, _Chooser

# Places count from 1. A card that moves within its own pile waits at place 0 while the others make room.
_ASIDE = 0


class _Layout(Layout):
    """Also knows the flat piles, or `parts`, of each whole pile.

    The parts of a hand with three places are `hand.at(1)`, `hand.at(2)` and `hand.at(3)`. Those of a deck
    with a top of two are `deck.at(1)`, `deck.at(2)`, and `deck` itself for the shuffled cards below them.
    """

    def __init__(self, kinds: tuple[str, ...], piles: tuple[Any, ...], total: int) -> None:
        super().__init__(kinds, piles, total)
        self.parts = {
            whole: tuple(pile for pile in piles if pile.whole is whole and pile.place != _ASIDE)
            for whole in dict.fromkeys(pile.whole for pile in piles)
        }
        self.places = {whole: tuple(p for p in parts if p.place) for whole, parts in self.parts.items()}


class OrderedPiles(Stepwise, frozen=True):
    """`Piles` of which some have an order. `pile.at(n)` is the place of one card, counted from 1.

    A card that leaves a place closes the gap, and one that comes to a place pushes the later ones on.

    To let a player look at the top card, `Draw` from the deck with an event whose transfer is `(card, DECK,
    DECK.at(1))`. The next draw gives that card. To let them look at several, draw the cards into a pile with
    places, and then put them back.

    In a record, `check Red hand king ?` lists the cards in their order. `Red shows ace` means any place of
    the pile called "hand" or, if there is none, any of Red's piles.
    """

    _layout: _Layout
    _flat: Piles

    @staticmethod
    def of(
        piles: Mapping[Pile, Iterable[str]],
        *,
        kinds: Iterable[str] = (),
        places: Mapping[Pile, int] | None = None,
        top: Mapping[Pile, int] | None = None,
    ) -> OrderedPiles:
        """The piles before the deal, with the most cards that each ordered one can have in order.

        Each card of a pile in `places` has a place, and a new card takes the last. A pile in `top` is
        shuffled but for the cards that were put at its places, and gives those first. Raises SetupError.
        """
        places, top, flat = places or {}, top or {}, dict[Pile, Iterable[str]]()
        for pile, cards in piles.items():
            most = places.get(pile, top.get(pile, 0))
            held = list(Counter(cards).elements() if isinstance(cards, Mapping) else cards)
            in_order = held if pile in places else []
            if len(in_order) > most:
                raise SetupError(f"The {pile.name} has {most} places, and no room for {len(held)} cards.")
            flat |= {pile.at(n + 1): in_order[n : n + 1] for n in range(most)}
            if most:
                flat[pile.at(_ASIDE)] = ()
            if pile not in places:
                flat[pile] = held
        inner = Piles.of(flat, kinds=kinds)
        return OrderedPiles(_Layout(*inner._layout.key), 0, (), inner)

    @property
    def followed(self) -> bool:
        """Like `Piles.followed`."""
        return self._flat.followed

    def surely_owns(self, seat: int) -> bool:
        return self._flat.surely_owns(seat)

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._layout.parts)

    def __contains__(self, pile: object) -> bool:
        return pile in self._layout.parts or pile in self._flat

    def __getitem__(self, pile: Pile) -> tuple[str | None, ...]:
        """The cards that have places, in their order, and then any others as in `Piles`."""
        return tuple(card for part in self._parts(pile) for card in self._flat[part])

    def size(self, pile: Pile) -> int:
        """Where cards are not followed, every place counts as filled."""
        parts = self._parts(pile)
        if self._flat.followed:
            return sum(map(self._flat.size, parts))
        return sum(1 if part.place else self._flat.size(part) for part in parts)

    def card_at(self, pile: Pile, index: int) -> str | None:
        for part in self._parts(pile):
            if index < (size := self._flat.size(part)):
                return self._flat.card_at(part, index)
            index -= size
        raise IndexError(index)

    def may_hold(self, pile: Pile, card: str) -> bool:
        parts = self._parts(pile)
        return self._flat.may_hold(parts[0], card) if len(parts) == 1 else card in self.candidates(pile)

    def candidates(self, pile: Pile) -> tuple[str, ...]:
        if len(parts := self._parts(pile)) == 1:
            return self._flat.candidates(parts[0])
        return tuple(sorted({card for part in parts for card in self._flat.candidates(part)}))

    def unseen(self) -> list[tuple[tuple[Pile, ...], tuple[str, ...]]]:
        """Like `Piles.unseen`, for whole piles: groups with places in the same pile are joined."""
        groups: dict[frozenset[Pile], tuple[str, ...]] = {}
        for parts, cards in self._flat.unseen():
            piles = frozenset(part.whole for part in parts)
            for other in [group for group in groups if group & piles]:
                piles, cards = piles | other, cards + groups.pop(other)
            groups[piles] = cards
        return [
            (tuple(pile for pile in self if pile in piles), tuple(sorted(cards)))
            for piles, cards in groups.items()
        ]

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        """Like `Piles.move`. From a place, None moves the card that is there, whether or not it was seen."""
        flat = self._flat
        if not self.followed:
            return replace(self, _flat=flat.move(card, source, target))
        source = drawn_from(self, source)
        if source not in flat or not flat.size(source):
            raise NoSuchCard(source, card)
        if source.place and source.whole is target.whole:
            aside = source.whole.at(_ASIDE)
            flat = self._closed(_carried(flat, card, source, aside), source)
            flat, target = self._opened(flat, target)
            return replace(self, _flat=flat.move_all(aside, target))
        flat, target = self._opened(flat, target)
        return replace(self, _flat=self._closed(_carried(flat, card, source, target), source))

    def move_all(self, source: Pile, target: Pile) -> Piles:
        """Like `Piles.move_all`. A deck that is moved onto itself is shuffled, and has no top any more."""
        if source.place:
            return self.move(None, source, target) if self.size(source) else self
        piles: Piles = self
        flat = self._flat
        if self.followed and (target.place or target not in flat):
            # Each card needs a place in the target, so they go one by one, in the order of the source.
            for n in range(self.size(source)):
                to = target.whole.at(target.place + n) if target.place else target
                piles = piles.move(None, source.at(1), to)
            return piles
        for part in self._parts(source):
            flat = flat.move_all(part, target) if part is not target and flat.size(part) else flat
        return replace(self, _flat=flat)

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        """Like `Piles.show`, but cards that have places are given in their order."""
        flat, left = self._flat, list(cards)
        for part in self._parts(pile):
            if flat.size(part):
                taken = 1 if part.place else len(left)
                flat, left = flat.show(part, left[:taken]), left[taken:]
        if self.followed and (surplus := next(filter(None, left), None)):
            raise NoSuchCard(pile, surplus)
        return replace(self, _flat=flat)

    def _pick(self, pile: Pile, chooser: _Chooser, number: int) -> str | None:
        return self._flat._pick(drawn_from(self, pile), chooser, number)

    def _prepare(self, transfer: Transfer) -> PreparedTransfer:
        return PreparedTransfer(transfer, 0)

    def _parts(self, pile: Pile) -> tuple[Pile, ...]:
        if pile.place is None:
            return self._layout.parts[pile]
        return (pile,) if pile in self._flat else ()

    def _opened(self, flat: Piles, target: Pile) -> tuple[Piles, Pile]:
        """The piles with room for a card, and the flat pile that it goes to."""
        if target.place is None and target in flat:
            return flat, target
        places = self._layout.places[target.whole]
        filled = sum(map(flat.size, places))
        index = filled if target.place is None else target.place - 1
        if filled == len(places) or not 0 <= index <= filled:
            raise NoRoom(f"{target} has no room for a card: {filled} of {len(places)} places are filled.")
        for later, earlier in pairwise(reversed(places[index : filled + 1])):
            flat = flat.move_all(earlier, later)
        return flat, places[index]

    def _closed(self, flat: Piles, emptied: Pile) -> Piles:
        """The piles once the cards behind a place that was emptied have moved up."""
        places = self._layout.places[emptied.whole][emptied.place - 1 :] if emptied.place else ()
        for earlier, later in pairwise(places):
            if not flat.size(later):
                break
            flat = flat.move_all(later, earlier)
        return flat


class NoRoom(GameError, ValueError):
    """An event puts a card at a place that the pile does not have."""


def _carried(flat: Piles, card: str | None, source: Pile, target: Pile) -> Piles:
    """From a place, None takes the one card as it is: if it was seen, it stays seen."""
    return flat.move_all(source, target) if card is None and source.place else flat.move(card, source, target)


def flat_of(cards: Piles) -> Piles:
    """The same cards, with each place as a pile of its own."""
    return cards._flat if isinstance(cards, OrderedPiles) else cards


def with_flat(state: Any, change: Callable[[Piles], Piles]) -> Any:
    """The state, with a change made to its flat piles."""
    cards, flat = state.cards, change(flat_of(state.cards))
    return replace(state, cards=replace(cards, _flat=flat) if isinstance(cards, OrderedPiles) else flat)


def parts_of_pile(cards: Piles, pile: Pile) -> tuple[Pile, ...]:
    """The flat piles that make up a pile."""
    return cards._parts(pile) if isinstance(cards, OrderedPiles) else (pile,)


def has_order(cards: Piles | None, pile: Pile) -> bool:
    return isinstance(cards, OrderedPiles) and bool(cards._layout.places.get(pile.whole))


def drawn_from(cards: Piles, pile: Pile) -> Pile:
    """The flat pile that gives the next card of a pile: for a deck, its top if it has one."""
    if pile.place is not None or not has_order(cards, pile):
        return pile
    if pile not in flat_of(cards):
        raise GameError(f"The cards of {pile} have places, so a card leaves it from `.at(place)`.")
    return pile.at(1) if cards.size(pile.at(1)) else pile


def refilled(cards: Piles, contents: Mapping[Pile, Sequence[str]]) -> Piles:
    """Piles of the same shape that hold those cards, all seen. Raises SetupError."""
    if not isinstance(cards, OrderedPiles):
        return Piles.of(contents, kinds=cards.kinds)
    most = {pile: len(places) for pile, places in cards._layout.places.items() if places}
    places = {pile: count for pile, count in most.items() if pile not in cards._flat}
    return OrderedPiles.of(contents, kinds=cards.kinds, places=places, top=most)


# The cards that a seat shows, whatever the game calls its hand and however it keeps it


def hand_of(cards: Piles | None, seat: int) -> tuple[Pile, ...]:
    """The flat piles from which a seat can show a card: its "hand", or all its own if it has no such pile."""
    if cards is None:
        return ()
    if (hand := Pile("hand", seat)) in cards:
        return parts_of_pile(cards, hand)
    return tuple(pile for pile in flat_of(cards) if pile.seat == seat)


def showing(flat: Piles, hand: Sequence[Pile], cards: Sequence[str]) -> Piles:
    """Takes note that those piles hold these cards between them. Raises NoSuchCard if they cannot.

    A card stays unseen if it may lie in any of several.
    """
    if len(hand) == 1 or not flat.followed:
        return flat.show(hand[0], cards)
    new = list((Counter(cards) - Counter(card for pile in hand for card in flat[pile] if card)).elements())
    unseen = [pile for pile in hand if None in flat[pile]]
    if len(unseen) == 1:
        return flat.show(unseen[0], (*flat[unseen[0]], *new))
    # It is not known which pile has which, so only count: each needs an unseen copy, and room in the hand.
    copies = Counter(card for piles, pool in flat.unseen() if {*piles} & {*unseen} for card in pool)
    room = sum(flat[pile].count(None) for pile in unseen)
    if impossible := [*(Counter(new) - copies), *new[room:]]:
        raise NoSuchCard(hand[0].whole, impossible[0])
    return flat
