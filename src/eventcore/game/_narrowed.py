"""Piles that remember what moves have disclosed about their unseen cards.

Only players and bots are given these. A disclosure may be false, so the judge never narrows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from random import Random

from eventcore._base.matching import matching
from eventcore.game._pile import Pile
from eventcore.game._piles import Piles, Stepwise

# What one unseen card can be.
Limit = frozenset[str]


class Narrowed(Stepwise, frozen=True):
    """`_limits` has, for a pile, a limit for each of its unseen cards about which something is known."""

    _limits: frozenset[tuple[Pile, tuple[Limit, ...]]]

    def may_hold(self, pile: Pile, card: str) -> bool:
        return card in self.candidates(pile)

    def candidates(self, pile: Pile) -> tuple[str, ...]:
        if not (own := _slots(self, pile)):
            return Piles.candidates(self, pile)
        piles, pool = next(group for group in self.unseen() if pile in group[0])
        slots, possible = [limit for each in piles for limit in _slots(self, each)], set[str]()
        # Where as many unseen cards share a limit as there are cards that fit it, no other is one of those.
        full = [
            limit
            for limit in set(slots)
            if sum(each <= limit for each in slots) == sum(card in limit for card in pool)
        ]
        for limit in set(own):
            possible |= limit.intersection(pool).difference(*(f for f in full if not limit <= f)) or {*pool}
        return tuple(sorted(possible.union(filter(None, self[pile]))))

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        if card is not None:
            shown = self.show(source, (card,))
            return _limited(Piles.move(_plain(shown), card, source, target), shown, {})
        after = Piles.move(_plain(self), None, source, target)
        if source is target:
            return _limited(after, self, {})
        anything = frozenset(filter(None, self[source])).union(*_slots(self, source))
        left = [anything] * after.size(source)
        return _limited(after, self, {source: left, target: [*_slots(self, target), anything]})

    def move_all(self, source: Pile, target: Pile) -> Piles:
        after, joined = Piles.move_all(self, source, target), _slots(self, source) + _slots(self, target)
        return _limited(after, self, {} if source is target else {source: [], target: joined})

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        after, slots = Piles.show(self, pile, cards), _slots(self, pile)
        for card in (Counter(after[pile]) - Counter(self[pile])).elements():
            slots = _without(slots, str(card))
        return _limited(after, self, {pile: slots})


def narrowed(flat: Piles, pile: Pile, cards: Iterable[str]) -> Piles:
    """The piles once that one is known to hold no other cards. Of two limits that clash, either may hold."""
    told = frozenset(cards)
    return _limited(flat, flat, {pile: [limit & told or limit | told for limit in _slots(flat, pile)]})


def dealt(flat: Piles, rng: Random) -> Piles:
    """The piles with each unseen card dealt at random, and within its limit as far as that can be."""
    after = _plain(flat)
    for piles, unseen in flat.unseen():
        shuffled = rng.sample(unseen, len(unseen))
        limited = [(pile, limit) for pile in piles for limit in _limits_of(flat, pile)]
        limited.sort(key=lambda slot: len(slot[1]))
        taken = matching([limit for _, limit in limited], shuffled)
        rest = [card for index, card in enumerate(shuffled) if index not in taken]
        if taken:
            rng.shuffle(rest)
        for pile in piles:
            own = [
                *filter(None, flat[pile]),
                *(shuffled[i] for i, s in taken.items() if limited[s][0] is pile),
            ]
            after = after.show(pile, own + [rest.pop() for _ in range(flat.size(pile) - len(own))])
    return after


def _without(slots: list[Limit], card: str) -> list[Limit]:
    """The limits of the others, once one unseen card is seen. If it fits none, they were false."""
    if not (fitting := [limit for limit in slots if card in limit]):
        return []
    gone, rest = min(fitting, key=len), list(slots)
    rest.remove(gone)
    # It may have been another that fits, and then the card with this limit is still there.
    return [limit | gone if card in limit else limit for limit in rest]


def _limits_of(flat: Piles, pile: Pile) -> tuple[Limit, ...]:
    return (
        next((limits for each, limits in flat._limits if each is pile), ())
        if isinstance(flat, Narrowed)
        else ()
    )


def _slots(flat: Piles, pile: Pile) -> list[Limit]:
    """A limit for every unseen card of the pile."""
    limits = _limits_of(flat, pile)
    return [*limits, *[frozenset(flat.kinds)] * (flat[pile].count(None) - len(limits))]


def _plain(flat: Piles) -> Piles:
    return Piles(flat._layout, flat._counts, flat._pools)


def _limited(counted: Piles, before: Piles, changes: dict[Pile, list[Limit]]) -> Piles:
    """Those counts with the limits from before, as changed. Without any limit, they are plain piles again."""
    limits = dict(before._limits) if isinstance(before, Narrowed) else {}
    for pile, slots in changes.items():
        limits[pile] = tuple(limit for limit in slots if len(limit) < len(counted.kinds))
    kept = frozenset(item for item in limits.items() if item[1])
    return Narrowed(counted._layout, counted._counts, counted._pools, kept) if kept else _plain(counted)
