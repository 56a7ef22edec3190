"""Exact deduction: whether some filling-in of the unseen cards makes all of a game legal.

`tracing` writes a game's `ledger`, `play` walks along it, and `filling` puts each stretch to the `solver`.
None of them is imported for a game in which every card was seen.
"""

from msgspec.structs import asdict

from eventcore._audit.deduction.results import Deduced, Possible
from eventcore._audit.hearing import Hearing
from eventcore._log.history import Log
from eventcore.game import Pile
from eventcore.game._defaults import piles_of

__all__ = ["Deduced", "Possible", "deduce", "possible_cards"]


def deduce(hearing: Hearing) -> Deduced:
    """The hearing, with a finding at each first line that leaves no way to fill in the unseen cards."""
    if isinstance(hearing, Deduced):
        return hearing
    referee = hearing.referee
    if referee is None or not referee.unseen or piles_of(referee.frame.rulebook.initial) is None:
        return Deduced(**asdict(hearing))
    from eventcore._audit.deduction.verdict import judge_again

    return judge_again(hearing, referee)


def possible_cards(log: Log, pile: Pile) -> Possible | None:
    """What the pile can hold at the end of the log. None past the budget, or if nothing fills the log in."""
    from eventcore._audit.deduction.possible import cards_of

    return cards_of(log, pile)
