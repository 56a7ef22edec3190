"""The ledger: what a game did with its cards, and which line tells of each part.

In Peng!, the lines "Red 3" and "Red draws ?" are one `Turn` of two `MovesCard` steps: a 3 goes from Red's
hand to the discard pile, and an unseen card from the deck to Red's hand. All piles here are flat: each place
of a hand is a pile of its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._log.entries import Claim
from eventcore.game import Event, HoldsOnly, Move, Pile, Piles, Rule
from eventcore.game._rules import DRAW


class Sighting(Struct, frozen=True, eq=False):
    """Something that a line says, and the rule that is broken if it cannot be so."""

    entry: int
    line: int
    rank: tuple[int, ...]
    """The sightings of an entry are judged in this order."""
    what: Event | Claim | HoldsOnly
    rule: Rule
    can_stand: bool = False
    binds: bool = True
    """If not, it is judged and then forgotten."""
    mover: tuple[int, Move] | None = None
    """The seat and its move, where the move alone says this."""


# For a step that no line tells of: it is only supposed, or its line has yet to be found.
_NO_LINE = Sighting(0, 0, (), Event(), DRAW)


class MovesCard(Struct, frozen=True):
    """One card goes from a pile to another. None is a card that was not seen."""

    card: str | None
    source: Pile
    target: Pile
    seen: Sighting = _NO_LINE


class Merges(Struct, frozen=True):
    """A whole pile goes onto another."""

    source: Pile
    target: Pile
    seen: Sighting = _NO_LINE


class Holds(Struct, frozen=True):
    """At least `count` cards of the pile, or of all its `parts` together, are of these kinds."""

    pile: Pile
    kinds: tuple[str, ...]
    count: int
    seen: Sighting = _NO_LINE
    parts: tuple[Pile, ...] = ()
    disclosure: HoldsOnly | None = None
    """What says so, if a move does. All that a move discloses by one rule is one sighting."""


CardStep = MovesCard | Merges | Holds


class Turn(Struct, frozen=True):
    """The steps of one entry, and the piles before it as counting knows them.

    A move that counting has `refused` is one step, which says that the pile holds the card.
    """

    entry: int
    counted: Piles
    steps: tuple[CardStep, ...]
    refused: bool = False
    stood: bool = False
    """Whether a ruling lets the entry stand."""

    def sightings(self) -> list[Sighting]:
        """What the entry says about cards, in the order in which it is judged."""
        found = dict.fromkeys(step.seen for step in self.steps if named_by(step))
        return sorted(found, key=lambda seen: seen.rank)

    def loose(self) -> list[Sighting]:
        """The sightings that bind no later entry."""
        return [seen for seen in self.sightings() if not seen.binds or (self.stood and seen.can_stand)]

    def without(self, sightings: Iterable[Sighting]) -> "Turn":
        """The turn as if those had not been written down: their cards still move, but unseen."""
        dropped = set(sightings)
        steps = (
            replace(step, card=None) if isinstance(step, MovesCard) and step.seen in dropped else step
            for step in self.steps
            if not (isinstance(step, Holds) and step.seen in dropped)
        )
        return replace(self, steps=tuple(steps))


class Walker(ABC):
    """Keeps its own account of the piles, with a method for each kind of step."""

    def take(self, turn: Turn) -> None:
        for step in turn.steps:
            if isinstance(step, MovesCard):
                self.move(step)
            elif isinstance(step, Merges):
                self.merge(step)
            else:
                self.hold(step)

    @abstractmethod
    def move(self, step: MovesCard) -> None: ...

    @abstractmethod
    def merge(self, step: Merges) -> None: ...

    @abstractmethod
    def hold(self, step: Holds) -> None: ...


class Rewind(Struct, frozen=True):
    """Takes back the turns after an entry."""

    back_to: int


def named_by(step: CardStep) -> tuple[str, ...]:
    """The cards that a step names. One that names none cannot be false."""
    if isinstance(step, MovesCard):
        return () if step.card is None else (step.card,)
    return step.kinds if isinstance(step, Holds) else ()


def pile_of(step: CardStep) -> Pile:
    """The pile that a step needs a card of."""
    return step.pile if isinstance(step, Holds) else step.source


def flat_piles_of(step: CardStep) -> tuple[Pile, ...]:
    """The flat piles in which a step looks for its cards. `pile_of` may be only a name for several."""
    return step.parts if isinstance(step, Holds) and step.parts else (pile_of(step),)


def holding(parts: Sequence[Pile], cards: tuple[str, ...]) -> list[Holds]:
    """The steps which say that these flat piles hold all the cards at once, between them."""
    return [among(parts, (card,), cards.count(card)) for card in dict.fromkeys(cards)]


def among(parts: Sequence[Pile], kinds: tuple[str, ...], count: int) -> Holds:
    """The step which says that these flat piles hold that many of those kinds, between them."""
    if len(parts) == 1:
        return Holds(parts[0], kinds, count)
    wholes = {part.whole for part in parts}
    whole = wholes.pop() if len(wholes) == 1 else Pile("hand", parts[0].seat)
    return Holds(whole, kinds, count, parts=tuple(parts))
