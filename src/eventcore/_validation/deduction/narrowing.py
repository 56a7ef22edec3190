"""Cuts a conflict down to the few cards and lines that are needed to show it."""

from bisect import bisect_left
from contextlib import suppress

from msgspec.structs import replace

from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.deduction.filling import could_follow
from eventcore._validation.deduction.ledger import Holds, Turn, named_by
from eventcore._validation.deduction.play import Conflict
from eventcore.game import Pile


def narrow(conflict: Conflict, budget: Budget) -> tuple[list[Turn], list[str]]:
    """The last turns, and the kinds of card, that are impossible on their own.

    Each cut is proved before it is made, so where the budget runs out the answer is only longer.
    """
    turns = list(conflict.turns[conflict.start :])
    kinds = list(turns[0].counted.kinds)
    named = [card for step in conflict.steps for card in named_by(step)]
    with suppress(OutOfSteps):
        if not could_follow(turns, budget, named):
            kinds = named
        possible_from = bisect_left(
            range(len(turns)), True, 1, key=lambda start: could_follow(turns[start:], budget, kinds)
        )
        turns = turns[possible_from - 1 :]
        for kind in [kind for kind in kinds if kind not in named]:
            fewer = [other for other in kinds if other != kind]
            if not could_follow(turns, budget, fewer):
                kinds = fewer
        for seen in dict.fromkeys(s.seen for turn in turns for s in turn.steps if isinstance(s, Holds)):
            if seen and seen is not conflict.seen:
                rest = [turn.without([seen]) if turn.entry == seen.entry else turn for turn in turns]
                if not could_follow(rest, budget, kinds):
                    turns = rest
    return turns, sorted(kinds, key=lambda kind: kind not in named)


def cards_left(conflict: Conflict, pile: Pile, budget: Budget) -> list[str] | None:
    """Cards that include all which the pile can hold where the conflict is. None past the budget."""
    *turns, last = conflict.turns[conflict.start :]
    before = last.steps[: last.steps.index(conflict.steps[0])]

    def can_hold(card: str) -> bool:
        return could_follow([*turns, replace(last, steps=(*before, Holds(pile, (card,), 1)))], budget)

    try:
        return list(filter(can_hold, last.counted.kinds))
    except OutOfSteps:
        return None
