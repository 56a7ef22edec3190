"""Unordered piles of cards, some of which may be unseen."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from eventcore import _limits as limits
from eventcore._errors import EventcoreError
from eventcore.game._rules import Rule

# A pile is kept as a sorted string, a character a card: strings are the cheapest immutable multiset.
_UNSEEN = "\uffff"
_NO_CARD = "\ufffe"


class Pile(Struct, frozen=True, gc=False, cache_hash=True):
    """The name of a pile, and the seat that owns it, if any. `shows` claims are about the pile "hand"."""

    name: str
    seat: int | None = None

    @classmethod
    def each(cls, name: str) -> tuple[Pile, ...]:
        """One pile of that name for every seat, to be indexed by seat."""
        return tuple(cls(name, seat) for seat in range(limits.SEATS))

    def describe(self, names: tuple[str, ...]) -> str:
        return f"the {self.name}" if self.seat is None else f"{names[self.seat]}'s {self.name}"


class HoldsOnly(Struct, frozen=True):
    """What a move discloses: it is legal, by `rule`, only if the pile holds no cards but these."""

    pile: Pile
    cards: tuple[str, ...]
    rule: Rule


class NoSuchCard(EventcoreError, LookupError):
    """By counting, the pile cannot hold that card."""

    def __init__(self, pile: Pile, card: str | None) -> None:
        super().__init__(pile, card)
        self.pile = pile
        self.card = card


class _Pool(Struct, frozen=True):
    """Piles between which unseen cards have moved, and the cards that those must be, in some order."""

    piles: frozenset[Pile]
    cards: str


class Piles(Struct, frozen=True, gc=False):
    """Where every card is. A game keeps it in its state as `cards`, and its reducers move cards with it.

    An unseen card is None. Those are counted, not deduced: a pile may hold a card if one of its own is
    unseen and not every copy of that card is accounted for.
    """

    _codes: dict[str, str]
    _names: dict[str, str | None]
    _held: dict[Pile, str]
    _pools: tuple[_Pool, ...]

    @staticmethod
    def of(piles: Mapping[Pile, Iterable[str]], *, kinds: Iterable[str] = ()) -> Piles:
        """The piles before the deal. `kinds` names cards that the game knows but has no copy of."""
        contents = {pile: list(cards) for pile, cards in piles.items()}
        codes = {card: chr(i) for i, card in enumerate(sorted(set(kinds).union(*contents.values())))}
        names = {_UNSEEN: None, **{code: card for card, code in codes.items()}}
        held = {pile: _sorted(codes[card] for card in cards) for pile, cards in contents.items()}
        return Piles(codes, names, held, ())

    @property
    def kinds(self) -> tuple[str, ...]:
        """The name of every card of the game, sorted."""
        return tuple(self._codes)

    def __iter__(self) -> Iterator[Pile]:
        return iter(self._held)

    def __contains__(self, pile: object) -> bool:
        return pile in self._held

    def __getitem__(self, pile: Pile) -> tuple[str | None, ...]:
        """The cards of a pile, sorted by name, with None for each unseen one at the end."""
        return tuple(map(self._names.__getitem__, self._held[pile]))

    def __hash__(self) -> int:
        return hash(frozenset(self._held.items()))

    def __repr__(self) -> str:
        labels = {pile: pile.name if pile.seat is None else f"{pile.name} {pile.seat}" for pile in self}
        return f"Piles({ ({label: self[pile] for pile, label in labels.items()}) })"

    def size(self, pile: Pile) -> int:
        return len(self._held[pile])

    def card_at(self, pile: Pile, index: int) -> str | None:
        return self._names[self._held[pile][index]]

    def may_hold(self, pile: Pile, card: str) -> bool:
        """Whether the card is in the pile, or could be one of its unseen cards."""
        held, code = self._held[pile], self._codes.get(card, _NO_CARD)
        return code in held or (_UNSEEN in held and code in self._pool(pile).cards)

    def candidates(self, pile: Pile) -> list[str]:
        """Each card that the pile may hold, once, sorted by name."""
        held = self._held[pile]
        if _UNSEEN in held:
            held = _sorted(held.rstrip(_UNSEEN) + self._pool(pile).cards)
        names: dict[str, Any] = self._names
        cards, last = [], ""
        for code in held:
            if code != last:
                cards.append(names[last := code])
        return cards

    def unseen(self) -> list[tuple[tuple[Pile, ...], tuple[str, ...]]]:
        """Each group of piles that share unseen cards, with the cards that those must be."""
        names: dict[str, Any] = self._names
        return [
            (tuple(pile for pile in self if pile in pool.piles), tuple(names[code] for code in pool.cards))
            for pool in self._pools
            if pool.cards
        ]

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        """Moves one card; None moves an unseen one."""
        if card is None:
            return self._move_unseen(source, target)
        code = self._codes[card]
        held = self._held.copy()
        cards = held[source]
        if code not in cards:
            return Piles.move(Piles.show(self, source, (card,)), card, source, target)
        held[source] = cards.replace(code, "", 1)
        cards = held[target]
        if code in cards:
            held[target] = cards.replace(code, code + code, 1)
        else:
            place = bisect(cards, code)
            held[target] = f"{cards[:place]}{code}{cards[place:]}"
        return Piles(self._codes, self._names, held, self._pools)

    def move_all(self, source: Pile, target: Pile) -> Piles:
        """Moves a whole pile onto another, as a reshuffle does."""
        moved = self._held[source]
        held = self._held | {source: ""}
        held[target] = _sorted(held[target] + moved)
        pools = self._joined(source, target, "") if _UNSEEN in moved else self._pools
        return Piles(self._codes, self._names, held, pools)

    def show(self, pile: Pile, cards: Iterable[str]) -> Piles:
        """Takes note that the pile holds all these cards at once. Raises NoSuchCard if it cannot."""
        pool = self._pool(pile)
        others, candidates, shown = self._held[pile], pool.cards, ""
        for card in cards:
            code = self._codes[card]
            if code in others:
                others = others.replace(code, "", 1)
            elif _UNSEEN in others and code in candidates:
                others, candidates = others[:-1], candidates.replace(code, "", 1)
            else:
                raise NoSuchCard(pile, card)
            shown += code
        pools = tuple(_Pool(pool.piles, candidates) if each is pool else each for each in self._pools)
        return Piles(self._codes, self._names, self._held | {pile: _sorted(others + shown)}, pools)

    def _move_unseen(self, source: Pile, target: Pile) -> Piles:
        cards = self._held[source]
        if not cards:
            raise NoSuchCard(source, None)
        # Any card of the source may be the one that left, so none of them is known to be there any more.
        held = self._held | {source: _UNSEEN * (len(cards) - 1)}
        held[target] += _UNSEEN
        return Piles(self._codes, self._names, held, self._joined(source, target, cards.rstrip(_UNSEEN)))

    def _pool(self, pile: Pile) -> _Pool:
        for pool in self._pools:
            if pile in pool.piles:
                return pool
        return _Pool(frozenset((pile,)), "")

    def _joined(self, source: Pile, target: Pile, cards: str) -> tuple[_Pool, ...]:
        """The pools once unseen cards have passed between two piles, and `cards` have gone out of sight."""
        first, second = self._pool(source), self._pool(target)
        if first is second and not cards:
            return self._pools
        cards += first.cards if first is second else first.cards + second.cards
        others = [pool for pool in self._pools if pool is not first and pool is not second]
        return (*others, _Pool(first.piles | second.piles, _sorted(cards)))


def _sorted(codes: Iterable[str]) -> str:
    return "".join(sorted(codes))
