"""Adds what deduction finds to what counting found."""

from bisect import bisect
from collections.abc import Iterator
from itertools import tee
from math import inf

from msgspec.structs import asdict, replace

from eventcore._base.text import listing, visible
from eventcore._log.findings import Finding
from eventcore._play.judge import all_faults
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.deduction import solver
from eventcore._validation.deduction.blame import Blame, Charge
from eventcore._validation.deduction.ledger import Sighting
from eventcore._validation.deduction.narrowing import disclosed_in, plain_clash, sharpened
from eventcore._validation.deduction.play import Conflict, LineOfPlay
from eventcore._validation.deduction.reasons import (
    what_cannot_be,
    what_is_said,
    what_was_disclosed,
    why_impossible,
    why_none_is_left,
)
from eventcore._validation.deduction.results import Deduced
from eventcore._validation.deduction.tracing import Tracer
from eventcore._validation.judgement import Judgement, excused
from eventcore._validation.referee import Referee, why_not_stand
from eventcore.game._places import with_flat
from eventcore.game._rules import CLAIM, DRAW, TURN_ORDER

_NOT_TRACED = (
    "Blame was not traced to earlier moves, as that reached its budget. "
    "Each deduced fault is at the line that proves it."
)


def judge_again(judgement: Judgement, referee: Referee) -> Deduced:
    result, context = Deduced(**asdict(judgement)), referee.context
    conflicts, charges = _conflicts_and_charges(referee, result)
    # Wording has a budget of its own, so that it never costs a finding.
    wording = Budget(solver.STEPS // 5)
    bad_draws = {f.entry: f.line for f in judgement.findings if f.rule == DRAW and not f.can_stand}
    found = {charge.disclosure: _charged(referee, charge, wording) for charge in charges}
    remarks: dict[tuple[int | None, str], str] = {}
    for conflict in conflicts:
        seen = conflict.seen
        if conflict.turns[-1].refused:
            remarks[seen.entry, seen.rule] = visible(why_none_is_left(context, conflict))
        elif seen.rule == CLAIM or seen.line <= bad_draws.get(seen.entry, seen.line):
            found[seen] = _finding(referee, sharpened(conflict, wording), wording)

    halts = sorted((seen for seen in found if not seen.can_stand), key=lambda seen: seen.entry)
    result.halted = any(not referee.log.position.is_taken_back(seen.entry) for seen in halts)
    result.explained = {(each.entry, each.rule) for each in found.values()} | remarks.keys()
    # A blamed move that cannot stand also cuts off what deduction found after it.
    last = min(
        (c.disclosure.entry for c in charges if not c.disclosure.can_stand and not c.suspects), default=inf
    )
    findings = [each for seen, each in found.items() if seen.entry <= last]
    for finding in _still_reached(referee, judgement.findings, halts):
        message: str | None = finding.message
        if referee.idle_stand and finding == referee.idle_stand[0]:
            # Counting saw no fault to let stand there, but deduction may have found one that cannot.
            n = referee.idle_stand[1]
            message = why_not_stand(n, [found[seen] for seen in halts if seen.entry == n])
        parts = (message, remarks.get((finding.entry, finding.rule)))
        findings.append(replace(finding, message=" ".join(filter(None, parts))))
    if not context.is_view:
        result.notes = [*result.notes, *_idle_stands(referee, findings)]
    # A line may have several moves. Of each, the turn is judged before all else.
    findings.sort(key=lambda each: (inf if each.entry is None else each.entry, each.rule != TURN_ORDER))
    result.findings = excused(referee, findings)
    return result


def _conflicts_and_charges(referee: Referee, result: Deduced) -> tuple[list[Conflict], list[Charge]]:
    """The conflicts that are left once earlier moves are blamed. `result` is told if a budget runs out."""
    line = LineOfPlay(referee.context.initial.cards, Budget(solver.STEPS))
    ledger, again = tee(Tracer(referee.log, referee))
    conflicts: list[Conflict] = []
    try:
        conflicts.extend(line.follow(ledger))
    except OutOfSteps:
        result.complete, result.notes = False, [*result.notes, _not_complete(referee, line.open_from)]
        return conflicts, []
    if referee.context.game.discloses is None or not (conflicts or referee.stood):
        return conflicts, []
    blame = Blame(referee.log, list(again), Budget(solver.STEPS))
    try:
        charges = blame.charges(conflicts)
        dropped = frozenset(charge.disclosure for charge in charges)
        return list(blame.conflicts_without(dropped)) if charges else conflicts, charges
    except OutOfSteps:
        result.notes = [*result.notes, _NOT_TRACED]
        return conflicts, []


def _charged(referee: Referee, charge: Charge, budget: Budget) -> Finding:
    context, told = referee.context, charge.disclosure
    proof = sharpened(charge.proof, budget)
    if charge.suspects:
        at_the_proof = _finding(referee, proof, budget)
        suspects = tuple(each.line for each in charge.suspects)
        movers = (
            f"{context.names[each.mover[0]]} at line {each.line}"
            + f" (move {each.entry})" * (suspects.count(each.line) > 1)
            for each in charge.suspects
            if each.mover
        )
        message = (
            f"By this line a move has broken {told.rule}, but which one cannot be told: "
            f"{listing(movers, 'or')}. If all were legal: {at_the_proof.message}"
        )
        return replace(
            at_the_proof, message=message, player=None, can_stand=told.can_stand, suspects=suspects
        )
    if proof.seen is told:
        return _finding(referee, proof, budget)
    needs = what_was_disclosed(context, [step for step in disclosed_in(proof) if step.seen is told])
    how = (
        f": {what_is_said(context, proof)}."
        if plain_clash(proof)
        else f". If it were so: {_finding(referee, proof, budget).message}"
    )
    message = visible(f"{needs}, but line {proof.seen.line} proves otherwise{how}")
    player = context.names[told.mover[0]] if told.mover else None
    finding = Finding(
        told.line, "illegal", told.rule.id, message, told.entry, player, can_stand=told.can_stand
    )
    return replace(finding, proved_at=proof.seen.line)


def _idle_stands(referee: Referee, findings: list[Finding]) -> Iterator[str]:
    """A judge may know of a fault that unseen cards hide. The ruling then holds, but not in silence."""
    if idle := referee.stood.difference(finding.entry for finding in findings):
        for entry in referee.log.entries():
            if (ruling := entry.ruling) and ruling.kind == "stand" and ruling.entry in idle:
                yield (
                    f"Entry {ruling.entry} was let stand, though no fault shows at it. "
                    "What it tells of unseen cards binds no later line."
                )


def _not_complete(referee: Referee, entry: int | None) -> str:
    where = "" if entry is None else f" from line {referee.line_of(entry)} on"
    return (
        f"Deduction was not complete: it reached its budget of {solver.STEPS:,} steps, "
        f"and unseen cards were only counted{where}."
    )


def _finding(referee: Referee, conflict: Conflict, budget: Budget) -> Finding:
    context, seen = referee.context, conflict.seen
    rule, fault, player = seen.rule, what_cannot_be(context, conflict), None
    if seen.mover:
        seat, move = seen.mover
        player = context.names[seat]
        # The move is illegal under every filling-in, so the game can say under any one which rule it breaks.
        before = referee.log.at(seen.entry - 1).position
        example = replace(before, state=with_flat(before.state, lambda _: conflict.example))
        for refusal in () if seen.can_stand else all_faults(context, example, seat, move):
            if refusal.rule != TURN_ORDER:
                rule, fault = refusal.rule, refusal.message
    message = visible(f"{fault} {why_impossible(context, conflict, budget)}")
    return Finding(seen.line, "illegal", rule.id, message, seen.entry, player, can_stand=seen.can_stand)


def _still_reached(referee: Referee, findings: list[Finding], halts: list[Sighting]) -> Iterator[Finding]:
    """The findings but those about play that went on after a fault which cannot stand."""
    ends = [_taken_back_at(referee, halt.entry) for halt in halts]
    for finding in findings:
        n = finding.entry
        place = -1 if n is None else bisect(halts, n, key=lambda halt: halt.entry) - 1
        cut_off = n is not None and place >= 0 and finding.verdict == "illegal" and n < ends[place]
        if not cut_off or (n == halts[place].entry and _comes_first(finding, halts[place])):
            yield finding


def _taken_back_at(referee: Referee, n: int) -> int:
    """The rewind that takes an entry back, or a number past the end."""
    for entry in referee.log.entries(n + 1):
        if (ruling := entry.ruling) and ruling.kind == "rewind" and (ruling.entry or 0) < n:
            return entry.n
    return referee.log.version + 2


def _comes_first(finding: Finding, halt: Sighting) -> bool:
    """Whether a fault of the same entry is met first. A move breaks only one of the game's own rules."""
    if not finding.can_stand:
        return False
    if finding.rule == CLAIM:
        return halt.rule == CLAIM and finding.line <= halt.line
    return finding.rule == TURN_ORDER or halt.mover is None
