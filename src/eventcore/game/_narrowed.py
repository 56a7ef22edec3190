"""Piles that remember what moves have disclosed about their unseen cards.

Say that Red has two unseen cards, and fails to follow hearts. Each of the two then gets a limit: the set of
all cards but hearts. A card that Red draws later has no limit, so Red may hold a heart again, but only one.
A limit belongs to a card and not to a pile, and goes along when the card moves.

They can also remember where cards went out of sight. If Red passes nine cards to Blue, who picks one unseen,
the other eight are among those nine, where `Piles` would count them in with every other unseen card.

Only players and bots are given these. A disclosure may be false, so the judge never narrows.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from eventcore._base.matching import matching
from eventcore.game._piles import Pile, Piles, Stepwise, _Pool

# The cards that one unseen card can be.
Limit = frozenset[str]


class Narrowed(Stepwise, frozen=True):
    """`_limits` has, for a pile, a limit for each of its unseen cards about which something is known."""

    _limits: frozenset[tuple[Pile, tuple[Limit, ...]]]
    _remembers: bool
    """Whether they also keep track of where cards went out of sight, which takes time."""

    def may_hold(self, pile: Pile, card: str) -> bool:
        return card in self.candidates(pile)

    def candidates(self, pile: Pile) -> tuple[str, ...]:
        if not (own := _limit_of_each(self, pile)):
            return Piles.candidates(self, pile)
        piles, pool = next(group for group in self.unseen() if pile in group[0])
        limits = [limit for each in piles for limit in _limit_of_each(self, each)]
        # If two unseen cards must be spades and only two spades are unseen, no other card is a spade.
        used_up = [
            limit
            for limit in set(limits)
            if sum(each <= limit for each in limits) == sum(card in limit for card in pool)
        ]
        possible: set[str] = set()
        for limit in set(own):
            elsewhere = [other for other in used_up if not limit <= other]
            # Where nothing is left, some disclosure was false, and the card may be any.
            possible |= limit.intersection(pool).difference(*elsewhere) or {*pool}
        return tuple(sorted(possible.union(filter(None, self[pile]))))

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        if card is not None:
            shown = self.show(source, (card,))
            return _limited(Piles.move(_without_limits(shown), card, source, target), shown, {})
        seen = frozenset(filter(None, self[source]))
        before = self._ready_to_join(source, target, hides=bool(seen))
        after = Piles.move(_without_limits(before), None, source, target)
        # Any card of the source may have left. So that card, and each that stays, can be any of them.
        anything = seen.union(*_limit_of_each(before, source))
        changes = {
            target: [*_limit_of_each(before, target), anything],
            source: [anything] * after.size(source),
        }
        return _limited(after, before, {} if source is target else changes)

    def move_all(self, source: Pile, target: Pile) -> Piles:
        before = self._ready_to_join(source, target, hides=False) if None in self[source] else self
        joined = _limit_of_each(before, source) + _limit_of_each(before, target)
        after = Piles.move_all(before, source, target)
        return _limited(after, before, {} if source is target else {source: [], target: joined})

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        after, limits = Piles.show(self, pile, cards), _limit_of_each(self, pile)
        for card in (Counter(after[pile]) - Counter(self[pile])).elements():
            limits = _without(limits, str(card))
        return _limited(after, self, {pile: limits})

    def _ready_to_join(self, source: Pile, target: Pile, *, hides: bool) -> Piles:
        """The same piles, made so that little is forgotten when an unseen card joins the pools of those two.

        A pile that has no unseen card leaves its pool. If cards of different origins mix all the same, as
        when the move `hides` seen ones, each unseen card is first limited to the cards of its own pool.
        """
        if not self._remembers:
            return self
        pools = [
            _Pool(frozenset(pile for pile in pool.piles if self._row(pile) > self._layout.seen), pool.row)
            for pool in self._pools
            if pool.row
        ]
        ready: Piles = replace(self, _pools=tuple(pools))
        mixed = [pool for pool in pools if source in pool.piles or target in pool.piles]
        for pool in mixed if len(mixed) + hides > 1 else ():
            for pile in pool.piles:
                ready = narrowed(ready, pile, self._layout.distinct[pool.row])
        return ready


def remembering(flat: Piles) -> Piles:
    """The same piles, as ones that keep track of where cards go out of sight from here on."""
    return Narrowed(flat._layout, flat._counts, flat._pools, frozenset(), True)


def simplified(flat: Piles) -> Piles:
    """Ordinary `Piles`, which are quicker, if no card has a limit."""
    return flat if isinstance(flat, Narrowed) and flat._limits else _without_limits(flat)


def narrowed(flat: Piles, pile: Pile, cards: Iterable[str]) -> Piles:
    """The piles once that one is known to hold no other cards. Of two limits that clash, either may hold."""
    told = frozenset(cards)
    return _limited(
        flat, flat, {pile: [limit & told or limit | told for limit in _limit_of_each(flat, pile)]}
    )


def dealt(flat: Piles, rng: Random) -> Piles:
    """The piles with each unseen card dealt at random, and within its limit as far as that can be."""
    after = _without_limits(flat)
    for piles, unseen in flat.unseen():
        shuffled = rng.sample(unseen, len(unseen))
        limited = [(pile, limit) for pile in piles for limit in _limits_of(flat, pile)]
        limited.sort(key=lambda each: len(each[1]))
        taken = matching([limit for _, limit in limited], shuffled)
        rest = [card for index, card in enumerate(shuffled) if index not in taken]
        if taken:
            rng.shuffle(rest)
        for pile in piles:
            own = [
                *filter(None, flat[pile]),
                *(shuffled[i] for i, taker in taken.items() if limited[taker][0] is pile),
            ]
            after = after.show(pile, own + [rest.pop() for _ in range(flat.size(pile) - len(own))])
    return after


def _without(limits: list[Limit], card: str) -> list[Limit]:
    """The limits of the others, once one unseen card is seen. If it fits none, they were false."""
    if not (fitting := [limit for limit in limits if card in limit]):
        return []
    gone, rest = min(fitting, key=len), list(limits)
    rest.remove(gone)
    # It may have been another that fits, and then the card with this limit is still there.
    return [limit | gone if card in limit else limit for limit in rest]


def _limits_of(flat: Piles, pile: Pile) -> tuple[Limit, ...]:
    return (
        next((limits for each, limits in flat._limits if each is pile), ())
        if isinstance(flat, Narrowed)
        else ()
    )


def _limit_of_each(flat: Piles, pile: Pile) -> list[Limit]:
    """A limit for every unseen card of the pile. That of a card about which nothing is known allows all."""
    limits = _limits_of(flat, pile)
    return [*limits, *[frozenset(flat.kinds)] * (flat[pile].count(None) - len(limits))]


def _without_limits(flat: Piles) -> Piles:
    return Piles(flat._layout, flat._counts, flat._pools)


def _limited(counted: Piles, before: Piles, changes: dict[Pile, list[Limit]]) -> Piles:
    """Those counts with the limits from before, as changed. With nothing to keep, they are mere `Piles`."""
    by_pile = dict(before._limits) if isinstance(before, Narrowed) else {}
    for pile, limits in changes.items():
        by_pile[pile] = tuple(limit for limit in limits if len(limit) < len(counted.kinds))
    kept = frozenset(item for item in by_pile.items() if item[1])
    remembers = isinstance(before, Narrowed) and before._remembers
    if not (kept or remembers):
        return _without_limits(counted)
    return Narrowed(counted._layout, counted._counts, counted._pools, kept, remembers)
