"""Adds what deduction finds to what counting found."""

from bisect import bisect
from collections.abc import Iterator

from msgspec.structs import asdict, replace

from eventcore._audit.deduction import solver
from eventcore._audit.deduction.ledger import Sighting
from eventcore._audit.deduction.play import Conflict, LineOfPlay
from eventcore._audit.deduction.reasons import what_cannot_be, why_impossible, why_none_is_left
from eventcore._audit.deduction.tracing import Tracer
from eventcore._audit.findings import Finding
from eventcore._audit.hearing import Hearing, excused
from eventcore._audit.referee import Referee
from eventcore._judging import refuse_move
from eventcore._text import visible
from eventcore.game._defaults import piles_of
from eventcore.game._rules import CLAIM, TURN_ORDER


class Deduced(Hearing):
    """A hearing after deduction.

    It is `complete` unless the budget ran out, and `halted` if a deduced fault in force cannot stand.
    """

    complete: bool = True
    halted: bool = False


def deduce(hearing: Hearing) -> Deduced:
    """The hearing, with a finding at each first line that leaves no way to fill in the unseen cards."""
    if isinstance(hearing, Deduced):
        return hearing
    result, referee = Deduced(**asdict(hearing)), hearing.referee
    cards = piles_of(referee.frame.rulebook.initial) if referee and referee.unseen else None
    if referee is None or cards is None:
        return result
    line = LineOfPlay(cards, solver.Budget(solver.STEPS))
    found: list[tuple[Sighting, Finding]] = []
    remarks: dict[tuple[int | None, str], str] = {}
    wording = solver.Budget(solver.STEPS // 5)
    try:
        for conflict in line.follow(Tracer(referee.log, referee)):
            seen = conflict.seen
            if conflict.turns[-1].refused:
                remarks[seen.entry, seen.rule] = visible(why_none_is_left(referee.frame, conflict))
            else:
                found.append((seen, _finding(referee, conflict, wording)))
    except solver.OutOfSteps:
        entry = line.open_from
        where = "" if entry is None else f" from line {referee.line_of(entry)} on"
        result.complete = False
        result.notes = [
            *hearing.notes,
            f"Deduction was not complete: it reached its budget of {solver.STEPS:,} steps, "
            f"and unseen cards were only counted{where}.",
        ]
    result.halted = line.halted is not None
    kept = [
        replace(each, message=f"{each.message} {more}")
        if (more := remarks.get((each.entry, each.rule)))
        else each
        for each in _still_reached(
            referee, hearing.findings, [seen for seen, _ in found if not seen.can_stand]
        )
    ]
    result.findings = excused(referee, [*(finding for _, finding in found), *kept])
    return result


def _finding(referee: Referee, conflict: Conflict, budget: solver.Budget) -> Finding:
    frame, seen = referee.frame, conflict.seen
    rule, fault, player = seen.rule, what_cannot_be(frame, conflict), None
    if seen.mover:
        seat, move = seen.mover
        player = frame.names[seat]
        # The move is illegal under every filling-in, so the game can say under any one which rule it breaks.
        state = replace(referee.log.at(seen.entry - 1).position.state, cards=conflict.example)
        if not seen.can_stand and (refusal := refuse_move(frame, state, seat, move)):
            rule, fault = refusal.rule, refusal.message
    message = visible(f"{fault} {why_impossible(frame, conflict, budget)}")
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
