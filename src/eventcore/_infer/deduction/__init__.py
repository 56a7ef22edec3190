"""Exact deduction: whether some filling-in of the unseen cards makes all of a game legal.

1. `tracing` writes the game's `ledger`: each step that its cards took, and the line that tells of it.
2. `play` walks along the ledger and gives each conflict, which is a line that leaves no filling-in. It has
   nothing to do while counting is exact.
3. `filling` fills in each stretch for it: by `following` each card where that is exact, and otherwise with
   `equations` for the `solver`.
4. `blame` finds the earlier moves that the conflicts prove false.
5. `narrowing` cuts each conflict down to what is needed to show it, `reasons` puts that into words, and
   `verdict` adds it to what the audit found.

The evidence is each card that was played, drawn, revealed, peeked at, shown or checked, and what a move
discloses about a hand. A move that the game's `check` refuses discloses nothing, but its card still counts.
A move that was taken back is judged, but is no evidence for the play after the rewind.

`possible` asks the same machinery what a hand can hold, and `guessing` for one way that the cards may lie.
`secret_moves` judges a move whose secret was left blank, by what is revealed later.
None of these is imported for a game in which every card was seen.
"""

from msgspec.structs import replace

from eventcore._engine.audit import Audit
from eventcore._infer.deduction.results import Deduction, Possible
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game import Pile
from eventcore.game._defaults import piles_of

__all__ = ["Deduction", "Possible", "deduce", "possible_cards"]


def deduce(audit: Audit) -> Deduction:
    """The audit's findings, and those that show only once its unseen cards and moves are filled in."""
    context = audit.context
    if not (audit.unseen and (context.variant.has_secret_moves or context.first.variant.has_secret_moves)):
        return _of_the_cards(audit)
    from eventcore._infer.deduction.secret_moves import faults_of_secret_moves

    found = faults_of_secret_moves(audit)
    faults = [each for each in found if each.verdict == "illegal"]
    result = _of_the_cards(replace(audit, findings=(*audit.findings, *faults)))
    for each in filter(lambda each: audit.log.is_in_force(each.entry or 0), found):
        if each.verdict == "undecided":
            result.unfinished = each
        elif not each.can_stand:
            result.halted = True
            result.findings = [other for other in result.findings if not _follows(other, each)]
    return result


def _follows(finding: Finding, halt: Finding) -> bool:
    """Whether it is about play that went on after a fault which cannot stand."""
    return finding.verdict == "illegal" and (finding.entry is None or finding.entry > (halt.entry or 0))


def _of_the_cards(audit: Audit) -> Deduction:
    """The audit's findings, and one at each first line that leaves no way to fill in the unseen cards."""
    counted = audit.excused(audit.findings) if audit.findings else []
    cards = piles_of(audit.context.initial) if audit.unseen else None
    if cards is None or not cards.followed:
        return Deduction(counted)
    from eventcore._infer.deduction.verdict import with_deduced_faults

    return with_deduced_faults(audit, counted)


def possible_cards(log: Log, pile: Pile) -> Possible | None:
    """What the pile can hold at the end of the log. None past the budget, or if nothing fills the log in."""
    from eventcore._infer.deduction.possible import cards_of

    return cards_of(log, pile)
