"""Fills in the unseen cards of a stretch of the ledger, or shows that nothing does.

Each unseen card is a choice of one kind, and the only conditions are that no pile ever holds fewer than
none of a kind, and that it holds what it is said to. So the solutions are exactly the fillings-in.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from math import inf

from eventcore._validation.budget import Budget
from eventcore._validation.deduction.following import Undecided, follow_cards
from eventcore._validation.deduction.ledger import Holds, Merges, Passes, Turn
from eventcore._validation.deduction.solver import Program
from eventcore.game import Pile, Piles

_OTHER = ""


def fill_in(start: Piles, turns: Sequence[Turn], budget: Budget) -> list[Piles] | None:
    """The piles after each turn under some filling-in, from piles that hold no unseen card."""
    if (found := _solve(start, turns, budget, None)) is None:
        return None
    piles, after, chosen = start, [], iter(found)
    for turn in turns:
        for step in turn.steps:
            if isinstance(step, Passes):
                piles = piles.move(step.card or next(chosen), step.source, step.target)
            elif isinstance(step, Merges):
                piles = piles.move_all(step.source, step.target)
        after.append(piles)
    return after


def could_follow(turns: Sequence[Turn], budget: Budget, kinds: Collection[str] | None = None) -> bool:
    """Whether the turns fit some piles that counting allows before them. If not, no filling-in exists.

    With `kinds`, all other cards are taken to be alike.
    """
    return _solve(turns[0].counted, turns, budget, kinds) is not None


def _solve(
    start: Piles, turns: Sequence[Turn], budget: Budget, kinds: Collection[str] | None
) -> list[str] | None:
    """The kind of each card that passes unseen, under some filling-in."""
    kind_of = {card: card if kinds is None or card in kinds else _OTHER for card in start.kinds}
    with suppress(Undecided):
        found = follow_cards(start, turns, kind_of)
        budget.spend(sum(len(turn.steps) for turn in turns) + sum(map(start.size, start)))
        return found
    model = _Model(start, turns, budget, kind_of)
    if (values := model.program.solve()) is None:
        return None
    return [next(k for k, x in choice.items() if x is None or values[x]) for choice in model.choices]


class _Stock:
    """How many cards of one kind a pile holds: `known`, plus some unknowns, less others. At most `most`."""

    __slots__ = ("known", "minus", "most", "owing", "plus")

    def __init__(self) -> None:
        self.known = self.most = 0
        self.plus: list[int] = []
        self.minus: list[int] = []
        self.owing = False
        """Whether cards were taken since the sum was last required to be at least 0."""


class _Model:
    def __init__(
        self, start: Piles, turns: Iterable[Turn], budget: Budget, kind_of: Mapping[str, str]
    ) -> None:
        self.program = Program(budget)
        self.choices: list[dict[str, int | None]] = []
        """For each unseen card, the unknown of each kind that it may be; None where it has no choice."""
        self._budget = budget
        self._kind = kind_of
        self._stocks: dict[Pile, dict[str, _Stock]] = {pile: defaultdict(_Stock) for pile in start}
        self._sizes = {pile: start.size(pile) for pile in start}
        self._lay_out(start)
        for turn in turns:
            for step in turn.steps:
                if isinstance(step, Passes):
                    self._pass(step)
                elif isinstance(step, Merges):
                    self._merge(step)
                else:
                    self._hold(step)
            budget.spend(len(turn.steps))
        for stocks in self._stocks.values():
            for stock in stocks.values():
                self._close(stock)

    def _lay_out(self, start: Piles) -> None:
        self._budget.spend(sum(self._sizes.values()))
        for pile in start:
            for card in filter(None, start[pile]):
                self._give(self._stocks[pile][self._kind[card]], None)
        for piles, cards in start.unseen():
            copies = Counter(map(self._kind.__getitem__, cards))
            shares: dict[str, list[int]] = {kind: [] for kind in copies}
            for pile in piles:
                if unseen := start[pile].count(None):
                    for kind, count in copies.items():
                        stock = self._stocks[pile][kind]
                        shares[kind].append(self.program.unknown(min(count, unseen)))
                        stock.plus.append(shares[kind][-1])
                        stock.most += min(count, unseen)
                    self.program.require([share[-1] for share in shares.values()], (), unseen, unseen)
            for kind, count in copies.items():
                self.program.require(shares[kind], (), count, count)

    def _pass(self, step: Passes) -> None:
        source, target = self._stocks[step.source], self._stocks[step.target]
        choice: dict[str, int | None]
        if step.card is not None:
            choice = {self._kind[step.card]: None}
        else:
            kinds = [kind for kind, stock in source.items() if stock.most > 0]
            choice = dict.fromkeys(kinds)
            if len(kinds) != 1:
                unknowns = [self.program.unknown(1) for _ in kinds]
                self.program.require(unknowns, (), 1, 1)
                choice.update(zip(kinds, unknowns, strict=True))
            self.choices.append(choice)
        for kind, unknown in choice.items():
            stock = source[kind]
            stock.owing = True
            if unknown is None:
                stock.known -= 1
                stock.most -= 1
            else:
                stock.minus.append(unknown)
            self._give(target[kind], unknown)
        self._sizes[step.source] -= 1
        self._sizes[step.target] += 1
        if not self._sizes[step.source]:
            for stock in source.values():
                self.program.require(stock.plus, stock.minus, -stock.known, -stock.known)
            source.clear()

    def _merge(self, step: Merges) -> None:
        moved, self._stocks[step.source] = self._stocks[step.source], defaultdict(_Stock)
        size, self._sizes[step.source] = self._sizes[step.source], 0
        self._sizes[step.target] += size
        self._budget.spend(len(moved))
        for kind, stock in moved.items():
            target = self._stocks[step.target][kind]
            self._close(stock)
            self._close(target)
            target.known += stock.known
            target.most += stock.most
            target.plus += stock.plus

    def _hold(self, step: Holds) -> None:
        kinds = dict.fromkeys(map(self._kind.__getitem__, step.kinds))
        stocks = [self._stocks[pile][kind] for pile in step.parts or (step.pile,) for kind in kinds]
        plus = [unknown for stock in stocks for unknown in stock.plus]
        minus = [unknown for stock in stocks for unknown in stock.minus]
        self.program.require(plus, minus, step.count - sum(stock.known for stock in stocks), inf)

    def _give(self, stock: _Stock, unknown: int | None) -> None:
        self._close(stock)
        stock.most += 1
        if unknown is None:
            stock.known += 1
        else:
            stock.plus.append(unknown)

    def _close(self, stock: _Stock) -> None:
        """Requires the stock to be at least 0. That is due only before it grows, when it is lowest."""
        if not stock.owing:
            return
        stock.owing = False
        if stock.minus or (stock.plus and stock.known < 0):
            rest = self.program.unknown()
            self.program.require(stock.plus, [*stock.minus, rest], -stock.known, -stock.known)
            stock.known, stock.plus, stock.minus = 0, [rest], []
        else:
            self.program.require((), (), -stock.known, inf)
