"""The faults of a filling, ranked so that two fillings can be compared."""

from bisect import bisect
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Draft
from eventcore._infer.budget import Budget
from eventcore._infer.deduction import deduce
from eventcore._infer.gaps.candidates import Candidate
from eventcore._log.findings import Finding
from eventcore.game._rules import CLAIM, DRAW, RESULT, TURN_ORDER, UNREADABLE

# The parts of an entry, in the order in which they are judged.
TURN, MOVE, OUTCOMES, CLAIMS = range(4)
_PARTS = {
    TURN_ORDER.id: TURN,
    DRAW.id: OUTCOMES,
    UNREADABLE.id: OUTCOMES,
    CLAIM.id: CLAIMS,
    RESULT.id: CLAIMS,
}
# Deducing the unseen cards costs about as much, for each entry, as trying this many moves.
_STEPS_TO_DEDUCE = 2


class Setback(Struct, frozen=True, order=True):
    """Where a filling goes wrong. The greater is the better: it comes later, or it is less grave."""

    index: int
    """That of the draft."""
    of_the_result: bool
    """A claim of the result is judged last, even if it stands in the header."""
    line: int
    part: int
    accuses_nobody: bool
    can_stand: bool
    repeat: int = 0
    """It tells apart those that are otherwise alike, such as two false checks in one row."""


Setbacks = dict[Setback, Finding]


def part_of(finding: Finding) -> int:
    return _PARTS.get(finding.rule, MOVE)


def take(audit: Audit, candidate: Candidate, index: int, budget: Budget) -> tuple[Audit, Setbacks]:
    """The audit after a candidate for the draft with that index, and the setbacks that it brings."""
    budget.spend(len(candidate.drafts))
    after = audit.after(candidate.drafts).with_results(candidate.drafts[-1].results)
    return after, _ranked((index, each) for each in after.findings[len(audit.findings) :])


def all_findings(audit: Audit, budget: Budget) -> list[Finding]:
    """Those that were counted, and those that deduction adds."""
    budget.spend(_STEPS_TO_DEDUCE * audit.log.version * audit.unseen)
    return deduce(audit).findings


def deduced_setbacks(audit: Audit, drafts: Sequence[Draft], budget: Budget) -> Setbacks:
    """Those that only deduction finds, each at the line that proves it."""
    counted = {(each.entry, each.line, each.rule) for each in audit.findings}
    return _ranked(
        (max(bisect(drafts, each.proved_at or each.line, key=lambda draft: draft.line) - 1, 0), each)
        for each in all_findings(audit, budget)
        if (each.entry, each.line, each.rule) not in counted
    )


def _ranked(findings: Iterable[tuple[int, Finding]]) -> Setbacks:
    setbacks: Setbacks = {}
    for index, finding in findings:
        line, is_slip = finding.proved_at or finding.line, finding.verdict != "illegal"
        rank = Setback(index, finding.rule == RESULT, line, part_of(finding), is_slip, finding.can_stand)
        while rank in setbacks:
            rank = replace(rank, repeat=rank.repeat + 1)
        setbacks[rank] = finding
    return setbacks
