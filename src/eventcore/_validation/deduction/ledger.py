"""The ledger: what a game did with its cards, and which line tells of each part."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import astuple, replace

from eventcore._log.entries import Check, Claim
from eventcore.game import Event, HoldsOnly, Move, Pile, Piles, Rule
from eventcore.game._piles import Stepwise


class Sighting(Struct, frozen=True, eq=False):
    """Something that a line says, and the rule that is broken if it cannot be so.

    An entry's sightings are judged by `rank`. One that does not `bind` is judged, and then forgotten.
    """

    entry: int
    line: int
    rank: tuple[int, ...]
    what: Event | Claim | HoldsOnly
    rule: Rule
    can_stand: bool = False
    binds: bool = True
    mover: tuple[int, Move] | None = None
    """The seat and its move, where the move alone says this."""


class Passes(Struct, frozen=True):
    """One card goes from a pile to another. None is a card that was not seen."""

    card: str | None
    source: Pile
    target: Pile
    seen: Sighting | None = None


class Merges(Struct, frozen=True):
    """A whole pile goes onto another."""

    source: Pile
    target: Pile
    seen: Sighting | None = None


class Holds(Struct, frozen=True):
    """At least `count` cards of the pile, or of all its `parts` together, are of these kinds."""

    pile: Pile
    kinds: tuple[str, ...]
    count: int
    seen: Sighting | None = None
    parts: tuple[Pile, ...] = ()
    told: HoldsOnly | None = None
    """The disclosure that says so. All that a move discloses by one rule is one sighting."""


Step = Passes | Merges | Holds


class Turn(Struct, frozen=True):
    """The steps of one entry, and the piles before it as counting knows them.

    A move that counting has `refused` is one step, which says that the pile holds the card.
    """

    entry: int
    counted: Piles
    steps: tuple[Step, ...]
    refused: bool = False
    stood: bool = False
    """Whether a ruling lets the entry stand."""

    def sightings(self) -> list[Sighting]:
        """What the entry says about cards, in the order in which it is judged."""
        found = dict.fromkeys(step.seen for step in self.steps if step.seen and named_by(step))
        return sorted(found, key=lambda seen: seen.rank)

    def loose(self) -> list[Sighting]:
        """The sightings that bind no later entry."""
        return [seen for seen in self.sightings() if not seen.binds or (self.stood and seen.can_stand)]

    def without(self, sightings: Iterable[Sighting]) -> "Turn":
        """The turn as if those had not been written down: their cards still move, but unseen."""
        dropped = set(sightings)
        steps = (
            replace(step, card=None) if isinstance(step, Passes) and step.seen in dropped else step
            for step in self.steps
            if not (isinstance(step, Holds) and step.seen in dropped)
        )
        return replace(self, steps=tuple(steps))


def named_by(step: Step) -> tuple[str, ...]:
    if isinstance(step, Passes):
        return () if step.card is None else (step.card,)
    return step.kinds if isinstance(step, Holds) else ()


def pile_of(step: Step) -> Pile:
    """The pile that a step needs a card of."""
    return step.pile if isinstance(step, Holds) else step.source


def holding(parts: Sequence[Pile], cards: tuple[str, ...]) -> list[Holds]:
    """The steps which say that these flat piles hold all the cards at once, between them."""
    return [among(parts, (card,), cards.count(card)) for card in dict.fromkeys(cards)]


def among(parts: Sequence[Pile], kinds: tuple[str, ...], count: int) -> Holds:
    if len(parts) == 1:
        return Holds(parts[0], kinds, count)
    wholes = {part.whole for part in parts}
    return Holds(
        wholes.pop() if len(wholes) == 1 else Pile("hand", parts[0].seat), kinds, count, parts=tuple(parts)
    )


class Traced(Stepwise, frozen=True):
    """Piles that note what is done with them, and each card that they were asked for in vain."""

    steps: list[Step]
    missed: list[tuple[Pile, str]]

    @classmethod
    def following(cls, piles: Piles) -> Self:
        return cls(*astuple(piles)[: len(Piles.__struct_fields__)], [], [])  # type: ignore[call-arg]

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        return self._noting([Passes(card, source, target)], Piles.move(self._plain(), card, source, target))

    def move_all(self, source: Pile, target: Pile) -> Piles:
        return self._noting([Merges(source, target)], Piles.move_all(self._plain(), source, target))

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        seen = tuple(filter(None, cards))
        return self._noting(holding((pile,), seen), Piles.show(self._plain(), pile, seen))

    def may_hold(self, pile: Pile, card: str) -> bool:
        if not (possible := Piles.may_hold(self, pile, card)):
            self.missed.append((pile, card))
        return possible

    def _plain(self) -> Piles:
        return Piles(*astuple(self)[:-2])

    def _noting(self, steps: Iterable[Step], after: Piles) -> Piles:
        self.steps.extend(steps)
        return Traced(*astuple(after), self.steps, self.missed)  # type: ignore[call-arg]


class Counting:
    """Watches the ledger for the first step after which counting may miss something.

    Counting treats the unseen cards of some piles as one pool, in which any card may be anywhere. That is
    exact while each pool is one stock that only gives cards out, and hands that only give up seen ones.
    """

    def __init__(self) -> None:
        self.exact = True
        self._stocks: set[Pile] = set()
        self._stock_of: dict[Pile, Pile] = {}

    def watch(self, turn: Turn) -> None:
        self.exact = self.exact and all(map(self._follows, turn.steps))

    def _follows(self, step: Step) -> bool:
        if isinstance(step, Holds):
            if step.parts:
                return False
            # Counting keeps nothing of a check or a disclosure, and forgets what a stock has shown.
            kept = not (step.seen and isinstance(step.seen.what, Check | HoldsOnly))
            return step.pile not in self._stocks and (kept or step.pile not in self._stock_of)
        if step.target in self._stocks:
            return False
        if isinstance(step, Merges):
            return step.source not in self._stocks and step.source not in self._stock_of
        if step.card is not None:
            return True
        self._stocks.add(step.source)
        return (
            step.source not in self._stock_of
            and self._stock_of.setdefault(step.target, step.source) == step.source
        )
