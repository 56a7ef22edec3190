"""What is worked out alike for a move that was made and for one that is only tried."""

from collections.abc import Sequence
from itertools import islice
from typing import Literal

from msgspec.structs import replace

from eventcore._audit.explain.parts import Explanation
from eventcore._audit.explain.readings import readings
from eventcore._audit.explain.secrets import holdings, may_be_made, rests_on_unseen
from eventcore._base import limits
from eventcore._base.text import visible
from eventcore._engine.legality import move_refusal, seats_to_move, turn_refusal
from eventcore._engine.notation import write_move
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game import Event, Move
from eventcore.game._rules import CLAIM, DRAW, EVENTS
from eventcore.game._unfollowed import follows_cards

# Faults of what came with a move, and not of the move itself.
_BESIDE_THE_MOVE = (CLAIM, DRAW, EVENTS)


def verdict_on(findings: Sequence[Finding]) -> Literal["illegal", "undecided", "legal"]:
    """Of one entry, whatever a ruling has done with its faults."""
    verdicts = {each.verdict for each in findings}
    return "illegal" if "illegal" in verdicts else "undecided" if verdicts else "legal"


def stopped_at(before: Log, findings: Sequence[Finding]) -> int | None:
    """The earlier entry, still in force there, whose fault cannot stand."""
    stops = (each.entry for each in findings if not each.can_stand and each.entry is not None)
    in_force = (n for n in stops if n <= before.version and not before.position.is_taken_back(n))
    return min(in_force, default=before.position.halted)


def with_the_position(
    explanation: Explanation,
    before: Log,
    seat: int,
    move: Move | None,
    events: Sequence[Event],
    *,
    assumed: bool = False,
) -> Explanation:
    """Adds all that follows from the position. The move is None if it cannot be seen or read."""
    context, state, game = before.context, before.position.state, before.context.game
    to_move, held = seats_to_move(context, before.position), tuple(holdings(before))
    allowed = game.legal_moves(state, seat) if seat in to_move else ()
    others = (
        other
        for other in islice(allowed, limits.LISTED_MOVES)
        if other != move and may_be_made(before, seat, other, held)
    )
    explanation = replace(
        explanation, holdings=held, alternatives=tuple(write_move(context, m) for m in others)
    )
    if len(allowed) > limits.LISTED_MOVES:
        note = f"Of {len(allowed):,} possible moves, only the first {limits.LISTED_MOVES:,} were looked at."
        explanation = replace(explanation, notes=(*explanation.notes, note))
    if move is None or not to_move:
        return explanation
    refusals = (turn_refusal(context, before.position, seat, move), move_refusal(context, state, seat, move))
    broken = [each.rule for each in explanation.findings if each.rule not in _BESIDE_THE_MOVE]
    doubtful = explanation.verdict == "legal" and rests_on_unseen(before, seat, move)
    # The sums of a move that could not be played would read as support for it.
    playable = all(each.can_stand for each in explanation.findings if each.rule in broken)
    counting = game.workings(state, seat, move, context.names) if game.workings and playable else ()
    if counting and any(each.assumed and each.as_noted and each.as_noted.move for each in before.in_force()):
        counting = ("With the gaps filled as assumed:", *counting)
    doubtful = doubtful or (explanation.verdict == "legal" and (assumed or not follows_cards(state)))
    return replace(
        explanation,
        verdict="consistent" if doubtful else explanation.verdict,
        facts={k: v for each in refusals if each and each.rule in broken for k, v in each.facts.items()},
        workings=tuple(map(visible, counting)),
        readings=tuple(readings(before, seat, move, events, broken)),
    )


def with_rules(explanation: Explanation, log: Log) -> Explanation:
    """Adds the rules that were broken or, if none was, those that the consequences cite."""
    cited = (rule for each in explanation.findings for rule in (each.rule, each.because) if rule)
    broken = [log.context.game.rule(rule) for rule in cited]
    rules = [rule for rule in broken if rule] or [each.rule for each in explanation.consequences]
    return replace(explanation, rules=tuple(dict.fromkeys(rules)))
