"""Makes a finding of a conflict, or of a charge against an earlier move."""

from msgspec.structs import replace

from eventcore._base.text import listing, visible
from eventcore._engine.legality import move_refusal
from eventcore._infer.budget import Budget
from eventcore._infer.deduction.blame import Charge
from eventcore._infer.deduction.ledger import Sighting
from eventcore._infer.deduction.narrowing import disclosed_in, plain_clash, sharpened
from eventcore._infer.deduction.play import Conflict
from eventcore._infer.deduction.reasons import (
    what_cannot_be,
    what_is_said,
    what_was_disclosed,
    why_impossible,
)
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game._places import with_flat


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
    if not plain_clash(proof):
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
    message = visible(f"{fault} {why_impossible(context, conflict, budget)}")
    return Finding(seen.line, "illegal", rule.id, message, seen.entry, player, can_stand=seen.can_stand)
