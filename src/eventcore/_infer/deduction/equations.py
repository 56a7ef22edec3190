"""Fills in unseen cards with the solver, where it matters which of several a step means.

Each card that passes unseen is a choice of one kind: an unknown of 0 or 1 for each kind, which add up to 1.
The only conditions are that no pile ever holds fewer than none of a kind, and that it holds what it is said
to. So the solutions are exactly the fillings-in.

Say that a deck has one 5, Red and Blue each draw unseen, and Red plays a 5. With r and b for "that draw was a
5", the deck has 1 - r - b of them and Red has r - 1. Neither is below 0, so r is 1 and b is 0.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from eventcore._infer.budget import Budget
from eventcore._infer.deduction.ledger import Holds, Merges, MovesCard, Turn, Walker, flat_piles_of
from eventcore._infer.deduction.solver import Program
from eventcore.game import Pile, Piles


def solve_cards(
    start: Piles, turns: Sequence[Turn], kind_of: Mapping[str, str], budget: Budget
) -> list[str] | None:
    """The kind of each card that passes unseen, or None if no filling-in exists. Raises OutOfSteps."""
    equations = _Equations(start, turns, budget, kind_of)
    if (values := equations.program.solve()) is None:
        return None
    return [
        next(kind for kind, unknown in choice.items() if unknown is None or values[unknown])
        for choice in equations.choices
    ]


class _Tally:
    """How many cards of one kind a pile holds: `known`, plus some unknowns, less others. At most `most`."""

    __slots__ = ("known", "minus", "most", "owing", "plus")

    def __init__(self) -> None:
        self.known = self.most = 0
        self.plus: list[int] = []
        self.minus: list[int] = []
        self.owing = False
        """Whether cards were taken since the sum was last required to be at least 0."""


class _Equations(Walker):
    def __init__(
        self, start: Piles, turns: Iterable[Turn], budget: Budget, kind_of: Mapping[str, str]
    ) -> None:
        self.program = Program(budget)
        self.choices: list[dict[str, int | None]] = []
        """For each unseen card, the unknown of each kind that it may be; None where it has no choice."""
        self._budget = budget
        self._kind_of = kind_of
        self._tallies: dict[Pile, dict[str, _Tally]] = {pile: defaultdict(_Tally) for pile in start}
        self._sizes = {pile: start.size(pile) for pile in start}
        self._lay_out(start)
        for turn in turns:
            self.take(turn)
            budget.spend(len(turn.steps))
        for tallies in self._tallies.values():
            for tally in tallies.values():
                self._close(tally)

    def _lay_out(self, start: Piles) -> None:
        """Puts the seen cards in their piles, and shares each pool's copies out among the piles in it."""
        self._budget.spend(sum(self._sizes.values()))
        for pile in start:
            for card in filter(None, start[pile]):
                self._give(self._tallies[pile][self._kind_of[card]], None)
        for piles, cards in start.unseen():
            copies = Counter(map(self._kind_of.__getitem__, cards))
            shares: dict[str, list[int]] = {kind: [] for kind in copies}
            for pile in piles:
                if unseen := start[pile].count(None):
                    for kind, count in copies.items():
                        tally = self._tallies[pile][kind]
                        shares[kind].append(self.program.unknown(min(count, unseen)))
                        tally.plus.append(shares[kind][-1])
                        tally.most += min(count, unseen)
                    self.program.require([share[-1] for share in shares.values()], (), unseen, unseen)
            for kind, count in copies.items():
                self.program.require(shares[kind], (), count, count)

    def move(self, step: MovesCard) -> None:
        source, target = self._tallies[step.source], self._tallies[step.target]
        choice: dict[str, int | None]
        if step.card is not None:
            choice = {self._kind_of[step.card]: None}
        else:
            kinds = [kind for kind, tally in source.items() if tally.most > 0]
            choice = dict.fromkeys(kinds)
            if len(kinds) != 1:
                unknowns = [self.program.unknown(1) for _ in kinds]
                self.program.require(unknowns, (), 1, 1)
                choice.update(zip(kinds, unknowns, strict=True))
            self.choices.append(choice)
        for kind, unknown in choice.items():
            tally = source[kind]
            tally.owing = True
            if unknown is None:
                tally.known -= 1
                tally.most -= 1
            else:
                tally.minus.append(unknown)
            self._give(target[kind], unknown)
        self._sizes[step.source] -= 1
        self._sizes[step.target] += 1
        if not self._sizes[step.source]:
            # An empty pile has none of any kind, so its later sums can start afresh.
            for tally in source.values():
                self.program.require(tally.plus, tally.minus, -tally.known, -tally.known)
            source.clear()

    def merge(self, step: Merges) -> None:
        moved, self._tallies[step.source] = self._tallies[step.source], defaultdict(_Tally)
        size, self._sizes[step.source] = self._sizes[step.source], 0
        self._sizes[step.target] += size
        self._budget.spend(len(moved))
        for kind, tally in moved.items():
            target = self._tallies[step.target][kind]
            self._close(tally)
            self._close(target)
            target.known += tally.known
            target.most += tally.most
            target.plus += tally.plus

    def hold(self, step: Holds) -> None:
        kinds = dict.fromkeys(map(self._kind_of.__getitem__, step.kinds))
        tallies = [self._tallies[pile][kind] for pile in flat_piles_of(step) for kind in kinds]
        plus = [unknown for tally in tallies for unknown in tally.plus]
        minus = [unknown for tally in tallies for unknown in tally.minus]
        self.program.require(plus, minus, step.count - sum(tally.known for tally in tallies), inf)

    def _give(self, tally: _Tally, unknown: int | None) -> None:
        self._close(tally)
        tally.most += 1
        if unknown is None:
            tally.known += 1
        else:
            tally.plus.append(unknown)

    def _close(self, tally: _Tally) -> None:
        """Requires the tally to be at least 0. That is due only before it grows, when it is lowest.

        One new unknown then stands for the whole sum, which keeps the later conditions short.
        """
        if not tally.owing:
            return
        tally.owing = False
        if tally.minus or (tally.plus and tally.known < 0):
            rest = self.program.unknown()
            self.program.require(tally.plus, [*tally.minus, rest], -tally.known, -tally.known)
            tally.known, tally.plus, tally.minus = 0, [rest], []
        else:
            self.program.require((), (), -tally.known, inf)
