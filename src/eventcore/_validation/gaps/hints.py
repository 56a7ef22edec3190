"""Says what to write, where a line that was left out would explain a fault."""

from contextlib import suppress

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import listing
from eventcore._log.context import MatchContext
from eventcore._log.history import Position
from eventcore._play.judge import seats_to_move
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.gaps.ways import LEGAL, Ways
from eventcore.game import Refusal
from eventcore.game._rules import TURN_ORDER

_STEPS = 200
# Each step plays all of a draft's outcomes.
_OUTCOMES = 100


def what_may_be_missing(
    context: MatchContext, position: Position, draft: DraftEntry, refusal: Refusal | None
) -> str:
    """A sentence for the finding at this draft, or "". Without a refusal, its outcomes are not called for."""
    if len(draft.outcomes) > _OUTCOMES:
        return ""
    with suppress(OutOfSteps, UnreadableMove):
        if context.game.pass_move is not None and not context.passes_omitted:
            way = Ways(context, Budget(_STEPS), passes_omitted=True).to_read(position, draft)[0]
            if way.gravity == LEGAL and len(way.drafts) > 1:
                return "If passes were not noted, write 'passes: omitted' in the header."
        if refusal and refusal.rule == TURN_ORDER and not refusal.facts.get("has_left"):
            ways = Ways(context, Budget(_STEPS), passes_omitted=False)
            if seats := _unnoted(context, ways, position, draft, context.variant.players - 1):
                lines = listing(f"'{context.terms.label(seat)} ?'" for seat in seats)
                moves = "a move was" if len(seats) == 1 else "moves were"
                return f"If {moves} not noted, write {lines} above this line."
    return ""


def _unnoted(
    context: MatchContext, ways: Ways, position: Position, draft: DraftEntry, most: int
) -> list[int]:
    """The other players after whose moves the draft would be legal, if there are any."""
    for seat in seats_to_move(context, position)[:1] if most else ():
        for move in context.game.legal_moves(position.state, seat) if seat != draft.seat else ():
            for playing, _ in ways.outcomes_of(position, seat, move, (), guess=True):
                after = replace(position, state=playing.trial.state)
                if playing.trial.miss:
                    continue
                if draft.seat not in seats_to_move(context, after):
                    if later := _unnoted(context, ways, after, draft, most - 1):
                        return [seat, *later]
                elif ways.is_legal(after, draft):
                    return [seat]
    return []
