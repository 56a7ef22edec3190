"""Tells how long the referee's counting is exact, so that there is nothing to deduce."""

from eventcore._infer.deduction.ledger import Holds, Merges, Step, Turn
from eventcore._log.entries import Check
from eventcore.game import HoldsOnly, Pile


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

    def _stays_exact(self, step: Step) -> bool:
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
