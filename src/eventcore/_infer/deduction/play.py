"""One line of play, with a filling-in that is kept up as the line grows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from eventcore._infer.budget import Budget
from eventcore._infer.deduction.filling import could_follow, fill_in
from eventcore._infer.deduction.ledger import CardStep, Holds, Merges, Rewind, Sighting, Turn, named_by
from eventcore._log.entries import Check
from eventcore.game import HoldsOnly, Pile, Piles
from eventcore.game._places import flat_of

# A window, in turns: how many new ones it takes in, and how many earlier ones it may fill in afresh.
_AHEAD = 64
_BEHIND = 48

# What the budget is charged for keeping one step, for a rewind, and for telling of a conflict.
_KEEPING = 20
_REWINDING = 500
_TELLING = 2_000


class Conflict(Struct, frozen=True):
    """A sighting that no filling-in allows. `turns` end with it, and those from `start` on prove it.

    `example` is the piles before its turn, under one filling-in.
    """

    seen: Sighting
    turns: Sequence[Turn]
    start: int
    example: Piles

    @property
    def steps(self) -> list[CardStep]:
        """What the sighting says."""
        return [step for step in self.turns[-1].steps if step.seen is self.seen and named_by(step)]


class Counting:
    """Watches the ledger for the first step after which counting may miss something.

    Counting treats the unseen cards of some piles as one pool, in which any card may be anywhere. That is
    exact while each pool is one stock that only gives cards out, and hands that only give up seen ones.
    Once a discarded 5 is shuffled back into the deck, for one, counting lets any hand with an unseen card
    hold it, even a hand that has not drawn since.
    """

    def __init__(self) -> None:
        self.exact = True
        self._stocks: set[Pile] = set()
        """The piles that have given an unseen card."""
        self._stock_of: dict[Pile, Pile] = {}
        """For each pile that has taken an unseen card, the pile that gave it."""

    def watch(self, turn: Turn) -> None:
        self.exact = self.exact and all(map(self._stays_exact, turn.steps))

    def _stays_exact(self, step: CardStep) -> bool:
        if isinstance(step, Holds):
            if step.parts:
                return False
            # Counting keeps nothing of a check or a disclosure, and forgets what a stock has shown.
            kept = not isinstance(step.seen.what, Check | HoldsOnly)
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


class LineOfPlay:
    """The turns in force. Each method may raise OutOfSteps.

    The filling-in is extended a window at a time, so the cost grows with the length and not its square.
    Where a window cannot be filled, either it is impossible after whatever counting allows before it,
    which is a proof, or an earlier choice may be to blame, and the window is widened backwards.
    """

    def __init__(self, start: Piles, budget: Budget) -> None:
        self.turns: list[Turn] = []
        self.counting = Counting()
        self.halted: int | None = None
        """The entry with a deduced fault that cannot stand. No turn is added until it is taken back."""
        self._budget = budget
        self._filled = [flat_of(start)]
        """The piles before each turn and after the last, as far as a filling-in has been found."""
        self._proof_from = 0
        """The first turn of the last window that proved impossible."""

    @property
    def open_from(self) -> int | None:
        """The first entry that is not yet known to be possible, if any."""
        settled = self.counting.exact or self._done == len(self.turns)
        return None if settled else self.turns[self._done].entry

    def example(self) -> Piles:
        """The piles under one filling-in, once the line is settled."""
        if self._done < len(self.turns):
            self._reaches(len(self.turns))
        return self._filled[-1]

    def follow(self, ledger: Iterable[Turn | Rewind]) -> Iterator[Conflict]:
        """Judges the ledger, and gives its conflicts in order. A refused move is given at once."""
        for item in ledger:
            if isinstance(item, Rewind):
                yield from self._settle()
                self._rewind(item.back_to)
            elif item.refused:
                yield self._conflict(item.sightings()[0], len(self.turns), item)
            elif self.halted is None:
                yield from self._add(item)
        yield from self._settle()

    def example_with(self, turn: Turn) -> Piles | None:
        """The piles after that turn under one filling-in, if it could follow the last that is filled in."""
        found = self._fill([turn])
        return None if found is None else found[1][-1]

    @property
    def _done(self) -> int:
        """How many turns are filled in."""
        return len(self._filled) - 1

    def _allows(self, turn: Turn) -> bool:
        return self.example_with(turn) is not None

    def _add(self, turn: Turn) -> Iterator[Conflict]:
        self.turns.append(turn)
        self.counting.watch(turn)
        self._budget.spend(_KEEPING * len(turn.steps))
        if len(self.turns) - self._done >= _AHEAD or turn.loose():
            yield from self._settle()

    def _settle(self) -> Iterator[Conflict]:
        """Judges every turn that has not been judged."""
        while self.open_from is not None:
            done = self._done
            end = min(done + _AHEAD, len(self.turns))
            if not self._reaches(end):
                # Each probe that fits is kept, so the filling-in ends just before the turn that is found.
                index = bisect_left(range(end), True, done, end - 1, key=lambda i: not self._reaches(i + 1))
                yield from self._conflicts_of(index)
        if self.turns:
            self.turns[-1] = self.turns[-1].without(self.turns[-1].loose())

    def _rewind(self, entry: int) -> None:
        self._budget.spend(_REWINDING)
        kept = bisect_right(self.turns, entry, key=lambda turn: turn.entry)
        del self.turns[kept:], self._filled[kept + 1 :]
        if self.halted is not None and self.halted > entry:
            self.halted = None

    def _reaches(self, end: int) -> bool:
        """Extends the filling-in to that many turns, if it can be."""
        found = self._fill(self.turns[self._done : end])
        if found:
            start, after = found
            self._filled[start + 1 :] = after
        return found is not None

    def _fill(self, more: list[Turn]) -> tuple[int, list[Piles]] | None:
        """Where a filling-in with more turns parts from the present one, and its piles from there on."""
        done, behind = self._done, _BEHIND
        while True:
            start = max(done - behind, 0)
            window = self.turns[start:done] + more
            if after := fill_in(self._filled[start], window, self._budget):
                return start, after
            if not start or not could_follow(window, self._budget):
                self._proof_from = start
                return None
            behind *= 2

    def _conflict(self, seen: Sighting, index: int, turn: Turn) -> Conflict:
        self._budget.spend(_TELLING)
        return Conflict(seen, [*self.turns[:index], turn], self._proof_from, self._filled[-1])

    def _conflicts_of(self, index: int) -> Iterator[Conflict]:
        """Judges a turn a sighting at a time. What can stand is dropped, and anything else halts the line."""
        turn = self.turns[index]
        sightings, loose = turn.sightings(), turn.loose()
        for place, seen in enumerate(sightings):
            self._budget.spend(len(turn.steps))
            later = sightings[place + 1 :]
            possible = self._allows(turn.without(later))
            if not possible and not seen.can_stand and loose:
                # What was let stand is still found, but gives way to what was seen after it.
                turn = turn.without(set(loose).difference(later))
                possible = self._allows(turn.without(later))
            if not possible:
                yield self._conflict(seen, index, turn.without(later))
                if not seen.can_stand:
                    self.halted = turn.entry
                    del self.turns[index:]
                    return
            if not (possible and seen.binds):
                turn = turn.without([seen])
        self.turns[index] = turn
        self._reaches(index + 1)
