"""Fills in the unseen cards of a stretch of the ledger, or shows that nothing does."""

from collections.abc import Collection, Sequence

from eventcore._infer.budget import Budget
from eventcore._infer.deduction.equations import solve_cards
from eventcore._infer.deduction.following import Undecided, follow_cards
from eventcore._infer.deduction.ledger import Merges, MovesCard, Turn
from eventcore.game import Piles

# The one kind of all the cards that are not told apart.
_OTHER = ""


def fill_in(start: Piles, turns: Sequence[Turn], budget: Budget) -> list[Piles] | None:
    """The piles after each turn under some filling-in, from piles that hold no unseen card."""
    if (found := _solve(start, turns, budget, None)) is None:
        return None
    piles, after, chosen = start, [], iter(found)
    for turn in turns:
        for step in turn.steps:
            if isinstance(step, MovesCard):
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
    try:
        found = follow_cards(start, turns, kind_of)
    except Undecided:
        return solve_cards(start, turns, kind_of, budget)
    budget.spend(sum(len(turn.steps) for turn in turns) + sum(map(start.size, start)))
    return found
