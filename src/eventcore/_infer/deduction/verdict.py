"""Adds what deduction finds to what counting found."""

from bisect import bisect
from collections.abc import Iterator
from itertools import tee
from math import inf

from msgspec.structs import replace

from eventcore._base.text import visible
from eventcore._engine.audit import Audit, why_not_stand
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction import solver
from eventcore._infer.deduction.blame import Blame, Charge
from eventcore._infer.deduction.findings import finding_of_charge, finding_of_conflict
from eventcore._infer.deduction.ledger import Sighting
from eventcore._infer.deduction.play import Conflict, LineOfPlay
from eventcore._infer.deduction.reasons import why_none_is_left
from eventcore._infer.deduction.results import Deduction
from eventcore._infer.deduction.tracing import Tracer
from eventcore._log.findings import Finding
from eventcore.game._rules import CLAIM, DRAW, TURN_ORDER, UNKNOWNS

_NOT_TRACED = (
    "Blame was not traced to earlier moves, as that reached its budget. "
    "Each deduced fault is at the line that proves it."
)


def with_deduced_faults(audit: Audit, counted: list[Finding]) -> Deduction:
    result, context = Deduction([]), audit.context
    conflicts, charges = _conflicts_and_charges(audit, result)
    deduced = _deduced(audit, counted, conflicts, charges)
    halts = sorted((seen for seen in deduced if not seen.can_stand), key=lambda seen: seen.entry)
    # Counting has found the refused moves itself, and deduction only says where the copies are.
    remarks: dict[tuple[int | None, str], str] = {
        (conflict.seen.entry, conflict.seen.rule): visible(why_none_is_left(context, conflict))
        for conflict in conflicts
        if conflict.turns[-1].refused
    }
    result.halted = any(not audit.log.position.is_taken_back(seen.entry) for seen in halts)

    findings = list(deduced.values())
    for finding in _still_reached(audit, counted, halts):
        message: str | None = finding.message
        if audit.needless_stand and finding == audit.needless_stand[0]:
            # Counting saw no fault to let stand there, but deduction may have found one that cannot.
            n = audit.needless_stand[1]
            message = why_not_stand(n, [deduced[seen] for seen in halts if seen.entry == n])
        parts = (message, remarks.get((finding.entry, finding.rule)))
        findings.append(replace(finding, message=" ".join(filter(None, parts))))
    if not context.is_view:
        result.notes = (*result.notes, *_stands_without_a_fault(audit, findings))
    # A line may have several moves. Of each, the turn is judged before all else.
    findings.sort(key=lambda each: (inf if each.entry is None else each.entry, each.rule != TURN_ORDER))
    result.findings = audit.excused(findings)
    return result


def _conflicts_and_charges(audit: Audit, result: Deduction) -> tuple[list[Conflict], list[Charge]]:
    """The conflicts that are left once earlier moves are blamed. `result` is told if a budget runs out."""
    play = LineOfPlay(audit.context.initial.cards, Budget(solver.STEPS))
    ledger, again = tee(Tracer(audit.log, audit))
    conflicts: list[Conflict] = []
    try:
        conflicts.extend(play.follow(ledger))
    except OutOfSteps:
        result.unfinished = _not_complete(audit, play.open_from)
        return conflicts, []
    if audit.context.game.discloses is None or not (conflicts or audit.stood):
        return conflicts, []
    blame = Blame(audit.log, list(again), Budget(solver.STEPS))
    try:
        charges = blame.charges(conflicts)
        dropped = frozenset(charge.disclosure for charge in charges)
        return list(blame.conflicts_without(dropped)) if charges else conflicts, charges
    except OutOfSteps:
        result.notes = (_NOT_TRACED,)
        return conflicts, []


def _deduced(
    audit: Audit, counted: list[Finding], conflicts: list[Conflict], charges: list[Charge]
) -> dict[Sighting, Finding]:
    """Deduction's own findings, each under the sighting that is false."""
    # Wording has a budget of its own, so that it never costs a finding.
    log, wording = audit.log, Budget(solver.STEPS // 5)
    found = {charge.disclosure: finding_of_charge(log, charge, wording) for charge in charges}
    # A blamed move that cannot stand cuts off what comes after it, and so does a draw that counting refutes.
    last = min((each.entry or 0 for each in found.values() if not each.can_stand), default=inf)
    bad_draws = {each.entry: each.line for each in counted if each.rule == DRAW}
    for conflict in conflicts:
        seen = conflict.seen
        if not conflict.turns[-1].refused and seen.line <= bad_draws.get(seen.entry, inf):
            found[seen] = finding_of_conflict(log, conflict, wording)
    return {seen: finding for seen, finding in found.items() if seen.entry <= last}


def _stands_without_a_fault(audit: Audit, findings: list[Finding]) -> Iterator[str]:
    """A judge may know of a fault that unseen cards hide. The ruling then holds, but not in silence."""
    if faultless := audit.stood.difference(finding.entry for finding in findings):
        for entry in audit.log.entries():
            if (ruling := entry.ruling) and ruling.kind == "stand" and ruling.entry in faultless:
                yield (
                    f"Entry {ruling.entry} was let stand, though no fault shows at it. "
                    "What it tells of unseen cards binds no later line."
                )


def _not_complete(audit: Audit, entry: int | None) -> Finding:
    message = (
        f"Which cards were drawn? Deduction reached its budget of {solver.STEPS:,} steps, so from this line "
        "on the unseen cards were only counted. Write more of the draws down, or judge the full log."
    )
    return Finding(audit.line_of(entry or 0), "undecided", UNKNOWNS.id, message, depends_on=("unseen cards",))


def _still_reached(audit: Audit, findings: list[Finding], halts: list[Sighting]) -> list[Finding]:
    """The findings but those about play that went on after one of `halts`, the faults that cannot stand."""
    ends = [_taken_back_at(audit, halt.entry) for halt in halts]

    def is_cut_off(finding: Finding) -> bool:
        n = finding.entry
        if n is None or finding.verdict != "illegal":
            return False
        earlier = bisect(halts, n, key=lambda halt: halt.entry)
        if not earlier:
            return False
        halt, end = halts[earlier - 1], ends[earlier - 1]
        return not _comes_first(finding, halt) if n == halt.entry else n < end

    return [finding for finding in findings if not is_cut_off(finding)]


def _taken_back_at(audit: Audit, n: int) -> float:
    """The rewind that takes an entry back, or infinity."""
    for entry in audit.log.entries(n + 1):
        if (ruling := entry.ruling) and ruling.kind == "rewind" and (ruling.entry or 0) < n:
            return entry.n
    return inf


def _comes_first(finding: Finding, halt: Sighting) -> bool:
    """Whether a fault of the same entry is met first. A move breaks only one of the game's own rules."""
    if not finding.can_stand:
        return False
    if finding.rule == CLAIM:
        return halt.rule == CLAIM and finding.line <= halt.line
    return finding.rule == TURN_ORDER or halt.mover is None
