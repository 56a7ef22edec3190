"""Adds what deduction finds to what counting found."""

from bisect import bisect
from collections.abc import Iterator
from itertools import tee
from math import inf

from msgspec.structs import replace

from eventcore._base.text import listing, visible
from eventcore._engine.audit import Audit, why_not_stand
from eventcore._engine.legality import move_refusal
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction import solver
from eventcore._infer.deduction.blame import Blame, Charge
from eventcore._infer.deduction.ledger import Sighting
from eventcore._infer.deduction.narrowing import direct_clash, disclosed_in, sharpened
from eventcore._infer.deduction.play import Conflict, LineOfPlay
from eventcore._infer.deduction.reasons import (
    proof_in_words,
    what_cannot_be,
    what_is_said,
    what_was_disclosed,
    why_none_is_left,
)
from eventcore._infer.deduction.results import Deduction
from eventcore._infer.deduction.tracing import Tracer
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game._places import with_flat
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


# The finding for a conflict, or for a charge against an earlier move


def finding_of_conflict(log: Log, conflict: Conflict, budget: Budget) -> Finding:
    """The finding at the conflict's own line. Where the budget runs out, its message is only longer."""
    return _at_its_line(log, sharpened(conflict, budget), budget)


def finding_of_charge(log: Log, charge: Charge, budget: Budget) -> Finding:
    """The finding at the move that is to blame or, if that cannot be told, at the line of proof."""
    context, blamed = log.context, charge.disclosure
    proof = sharpened(charge.proof, budget)
    if charge.suspects:
        return _naming_suspects(log, charge, _at_its_line(log, proof, budget))
    offence = _offence(context, blamed)
    if proof.seen is blamed:
        found = _at_its_line(log, proof, budget)
        return replace(found, message=f"{offence} {found.message}") if offence and blamed.can_stand else found
    needs = what_was_disclosed(context, [step for step in disclosed_in(proof) if step.seen is blamed])
    otherwise = f"{needs}, but line {proof.seen.line} proves otherwise"
    if not direct_clash(proof):
        message = f"{offence} {otherwise}. If it were so: {_at_its_line(log, proof, budget).message}".lstrip()
    elif offence:
        message = f"{offence} Line {proof.seen.line} proves it: {what_is_said(context, proof)}."
    else:
        message = f"{otherwise}: {what_is_said(context, proof)}."
    return Finding(
        blamed.line,
        "illegal",
        blamed.rule.id,
        visible(message),
        blamed.entry,
        context.names[blamed.mover[0]] if blamed.mover else None,
        can_stand=blamed.can_stand,
        proved_at=proof.seen.line,
    )


def _offence(context: MatchContext, blamed: Sighting) -> str:
    """What the mover did, as a sentence, if the game has words for it."""
    if blamed.mover and blamed.rule.offence:
        return visible(f"{context.names[blamed.mover[0]]} {blamed.rule.offence}.")
    return ""


def _naming_suspects(log: Log, charge: Charge, at_the_proof: Finding) -> Finding:
    lines = tuple(each.line for each in charge.suspects)
    movers = (
        f"{log.context.names[each.mover[0]]} at line {each.line}"
        + (f" (move {each.entry})" if lines.count(each.line) > 1 else "")
        for each in charge.suspects
        if each.mover
    )
    message = (
        f"By this line a move has broken {charge.disclosure.rule}, but which one cannot be told: "
        f"{listing(movers, 'or')}. If all were legal: {at_the_proof.message}"
    )
    can_stand = charge.disclosure.can_stand
    return replace(at_the_proof, message=message, player=None, can_stand=can_stand, suspects=lines)


def _at_its_line(log: Log, conflict: Conflict, budget: Budget) -> Finding:
    context, seen = log.context.of_entry(conflict.seen.entry), conflict.seen
    rule, fault, player = seen.rule, what_cannot_be(context, conflict), None
    if seen.mover:
        seat, move = seen.mover
        player = context.names[seat]
        # The move is illegal under every filling-in, so the game can say under any one which rule it breaks.
        example = with_flat(log.at(seen.entry - 1).position.state, lambda _: conflict.example)
        if not seen.can_stand and (refusal := move_refusal(context, example, seat, move)):
            rule, fault = refusal.rule, refusal.message
    message = visible(f"{fault} {proof_in_words(context, conflict, budget)}")
    return Finding(seen.line, "illegal", rule.id, message, seen.entry, player, can_stand=seen.can_stand)
