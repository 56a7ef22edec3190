"""Piles that write the ledger's steps while a game's own reducers move cards with them."""

from collections.abc import Iterable
from typing import Self

from msgspec.structs import astuple

from eventcore._infer.deduction.ledger import Merges, Passes, Step, holding
from eventcore.game import Pile, Piles
from eventcore.game._piles import Stepwise


class Traced(Stepwise, frozen=True):
    """Piles that note what is done with them, and each card that they were asked for in vain.

    The piles that a change gives share both lists with these.
    """

    steps: list[Step]
    missed: list[tuple[Pile, str]]

    @classmethod
    def starting_from(cls, piles: Piles) -> Self:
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
