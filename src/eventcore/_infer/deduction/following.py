"""Fills in unseen cards without the solver, where each can be followed from the pile that it was drawn from.

Every unseen card is a `_Card` with the kinds that it can still be. A disclosure narrows those of a pile, a
card that is seen takes the place of one that fits, and the rest are matched with what was never seen. That is
exact as long as no step leaves a real choice of which card it means. Otherwise the solver must decide.

Say that a hand has two unseen cards, one of them known to be no spade, and plays a heart. The heart is taken
to be that one, since the other can be all that it could, and more. Had they been "no spade" and "no club",
neither choice would cover the other, and the question is `Undecided`. A bot wants any filling-in, and has
such a choice made at random.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from eventcore._base.matching import matching
from eventcore._infer.deduction.ledger import Holds, Merges, MovesCard, Turn, Walker, flat_piles_of
from eventcore.game import Piles


class Undecided(Exception):
    """A step could mean one unseen card or another, and that makes a difference."""


class _Impossible(Exception):
    """No filling-in exists."""


class _Card:
    """One of the cards that are left in its `pool`. A seen card has no pool, and only one of `kinds`."""

    __slots__ = ("kinds", "pool")

    def __init__(self, kinds: frozenset[str], pool: Counter[str] | None = None) -> None:
        self.kinds = kinds
        self.pool = pool


def follow_cards(
    start: Piles, turns: Sequence[Turn], kind_of: Mapping[str, str], rng: Random | None = None
) -> list[str] | None:
    """The kind of each card that passes unseen, or None if no filling-in exists. Raises Undecided.

    With `rng` it gives a random filling-in and never raises, and None means only that this try has failed.
    """
    follower = _Follower(start, kind_of, rng)
    try:
        for turn in turns:
            follower.take(turn)
        follower.settle()
    except _Impossible:
        return None
    return [min(card.kinds) for card in follower.passed]


class _Follower(Walker):
    """The cards of each pile. Each step may raise Undecided or _Impossible."""

    def __init__(self, start: Piles, kind_of: Mapping[str, str], rng: Random | None) -> None:
        self.passed: list[_Card] = []
        """The card of each step that names none."""
        self._kind_of, self._rng = kind_of, rng
        self._pools: list[tuple[Counter[str], list[_Card]]] = []
        """For each set of cards that went out of sight together, the copies not seen since, and the cards."""
        self._piles = {
            pile: [_Card(frozenset((kind_of[card],))) for card in start[pile] if card] for pile in start
        }
        for piles, pool in start.unseen():
            unseen = iter(self._shuffled([kind_of[card] for card in pool]))
            for pile in piles:
                self._piles[pile] += [next(unseen) for _ in range(start[pile].count(None))]

    def move(self, step: MovesCard) -> None:
        source = self._piles[step.source]
        if step.card is not None:
            card = self._find(source, self._kind_of[step.card])
        else:
            # Any of the seen cards may be the one that leaves, so they all go out of sight.
            if len(source) > 1 and all(each.pool is None for each in source):
                source[:] = self._shuffled([min(each.kinds) for each in source])
            card = source[-1]
            if any(each.pool is not card.pool or each.kinds != card.kinds for each in source):
                card = self._choose(source)
            self.passed.append(card)
        source.remove(card)
        self._piles[step.target].append(card)

    def merge(self, step: Merges) -> None:
        moved, self._piles[step.source] = self._piles[step.source], []
        self._piles[step.target] += moved

    def hold(self, step: Holds) -> None:
        cards = [card for pile in flat_piles_of(step) for card in self._piles[pile]]
        kinds = frozenset(map(self._kind_of.__getitem__, step.kinds))
        if step.count >= len(cards):
            for card in cards:
                card.kinds &= kinds
            if step.count > len(cards) or not all(card.kinds for card in cards):
                raise _Impossible
        elif sum(card.kinds <= kinds for card in cards) < step.count:
            for _ in range(step.count):
                if step.parts or len(kinds) != 1:
                    card = self._choose([each for each in cards if each.kinds & kinds])
                    card.kinds &= kinds
                else:
                    card = self._find(cards, min(kinds))
                cards.remove(card)

    def settle(self) -> None:
        """Gives each card that is still unseen one kind."""
        for pool, cards in self._pools:
            left = self._in_any_order(pool.elements())
            limited = [card for card in cards if card.pool is not None and not card.kinds.issuperset(left)]
            taken = matching([card.kinds for card in limited], left)
            if len(taken) < len(limited):
                raise _Impossible
            for index, slot in taken.items():
                limited[slot].kinds, limited[slot].pool = frozenset((left[index],)), None
            rest = self._in_any_order(kind for index, kind in enumerate(left) if index not in taken)
            for card, kind in zip((card for card in cards if card.pool is not None), rest, strict=True):
                card.kinds = frozenset((kind,))

    def _choose(self, cards: Sequence[_Card]) -> _Card:
        """The card that a step means, where that makes a difference."""
        if self._rng is None:
            raise Undecided
        if not cards:
            raise _Impossible
        return self._rng.choice(cards)

    def _in_any_order(self, kinds: Iterable[str]) -> list[str]:
        listed = list(kinds)
        if self._rng:
            self._rng.shuffle(listed)
        return listed

    def _shuffled(self, kinds: Iterable[str]) -> list[_Card]:
        """A new pool of these cards, in which each may be any of them."""
        pool = Counter(kinds)
        anything = frozenset(pool)
        cards = [_Card(anything, pool) for _ in range(pool.total())]
        self._pools.append((pool, cards))
        return cards

    def _find(self, cards: Sequence[_Card], kind: str) -> _Card:
        """The card that is of this kind. Taking a seen one, or else the narrowest, leaves the most open."""
        fitting = [card for card in cards if kind in card.kinds and (card.pool is None or card.pool[kind])]
        if not fitting:
            raise _Impossible
        found = min(fitting, key=lambda card: (card.pool is not None, len(card.kinds)))
        if found.pool is not None and any(
            card.pool is not found.pool or not found.kinds <= card.kinds for card in fitting
        ):
            found = self._choose(fitting)
        if found.pool is not None:
            found.pool[kind] -= 1
            found.kinds, found.pool = frozenset((kind,)), None
        return found
