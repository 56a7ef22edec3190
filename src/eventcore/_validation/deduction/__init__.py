"""Exact deduction: whether some filling-in of the unseen cards makes all of a game legal.

1. `tracing` writes the game's `ledger`: each step that its cards took, and the line that tells of it.
2. `play` walks along the ledger and gives each conflict, which is a line that leaves no filling-in. It has
   nothing to do while `counting` is exact.
3. `filling` fills in each stretch for it: by `following` each card where that is exact, and otherwise with
   `equations` for the `solver`.
4. `blame` finds the earlier moves that the conflicts prove false.
5. `findings` puts each into words, with the `reasons` that `narrowing` leaves, and `verdict` adds them to
   what the referee found.

`possible` asks the same machinery what a hand can hold. None of these is imported for a game in which every
card was seen.
"""

from msgspec.structs import asdict

from eventcore._log.history import Log
from eventcore._validation.deduction.results import Deduced, Possible
from eventcore._validation.judgement import Judgement, with_doubts
from eventcore.game import Pile
from eventcore.game._defaults import piles_of

__all__ = ["Deduced", "Possible", "deduce", "possible_cards"]


def deduce(judgement: Judgement) -> Deduced:
    """The judgement, with a finding at each first line that leaves no way to fill in the unseen cards."""
    if isinstance(judgement, Deduced):
        return judgement
    referee = judgement.referee
    cards = None if referee is None else piles_of(referee.context.initial)
    if referee is None or not referee.unseen or cards is None or not cards.followed:
        deduced = Deduced(**asdict(judgement))
    else:
        from eventcore._validation.deduction.verdict import judge_again

        deduced = judge_again(judgement, referee)
    if judgement.doubts:
        deduced.findings = with_doubts(deduced.findings, judgement.doubts)
    return deduced


def possible_cards(log: Log, pile: Pile) -> Possible | None:
    """What the pile can hold at the end of the log. None past the budget, or if nothing fills the log in."""
    from eventcore._validation.deduction.possible import cards_of

    return cards_of(log, pile)
