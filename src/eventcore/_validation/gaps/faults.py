"""The faults of a way to fill the gaps, in terms that let ways be compared."""

from bisect import bisect
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._log.findings import Finding
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget
from eventcore._validation.deduction import deduce
from eventcore._validation.drafted import add_draft
from eventcore._validation.gaps.ways import Way
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee
from eventcore._validation.results import judge_results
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


class Fault(Struct, frozen=True, order=True):
    """Where a way goes wrong. The greater is the better: it came further, or it is less grave.

    `place` is the draft's, and `repeat` tells apart faults that are otherwise alike, as of checks in one row.
    """

    place: int
    of_the_result: bool
    """A claim of the result is judged last, even if it stands in the header."""
    line: int
    part: int
    accuses_nobody: bool
    can_stand: bool
    repeat: int = 0


Faults = dict[Fault, Finding]


def part_of(finding: Finding) -> int:
    return _PARTS.get(finding.rule, MOVE)


def take_way(referee: Referee, way: Way, place: int, budget: Budget) -> Faults:
    """Puts a way before the referee, and gives the faults that it finds."""
    known = len(referee.findings)
    budget.spend(len(way.drafts))
    for draft in way.drafts:
        add_draft(referee, draft)
    judge_results(referee, way.drafts[-1].results)
    return _faults((place, each) for each in referee.findings[known:])


def with_deduction(referee: Referee, budget: Budget) -> list[Finding]:
    """All findings so far."""
    budget.spend(_STEPS_TO_DEDUCE * referee.log.version * referee.unseen)
    return deduce(Judgement.of(referee)).findings


def deduced_faults(referee: Referee, drafts: Sequence[DraftEntry], budget: Budget) -> Faults:
    """The faults that only deduction finds, each at its line of proof."""
    counted = {(each.entry, each.line, each.rule) for each in referee.findings}
    return _faults(
        (max(bisect(drafts, each.proved_at or each.line, key=lambda draft: draft.line) - 1, 0), each)
        for each in with_deduction(referee, budget)
        if (each.entry, each.line, each.rule) not in counted
    )


def _faults(placed: Iterable[tuple[int, Finding]]) -> Faults:
    faults: Faults = {}
    for place, finding in placed:
        line, is_slip = finding.proved_at or finding.line, finding.verdict != "illegal"
        fault = Fault(place, finding.rule == RESULT.id, line, part_of(finding), is_slip, finding.can_stand)
        while fault in faults:
            fault = replace(fault, repeat=fault.repeat + 1)
        faults[fault] = finding
    return faults
