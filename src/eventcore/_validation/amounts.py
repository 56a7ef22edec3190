"""Compares a number that is said with a move, as in `Red scores 6`, with what the move does."""

from collections.abc import Iterator

from eventcore._base.text import quote
from eventcore._log.history import Position
from eventcore._records.drafts import DraftEntry
from eventcore._validation.referee import Referee


def notes_on_amounts(referee: Referee, draft: DraftEntry, before: Position) -> Iterator[str]:
    """A note for each amount that differs, once the draft is played.

    It is no fault, as the number may be a new total, or leave out a bonus that came with the move.
    """
    context, after, seat = referee.context, referee.log.position, draft.seat
    if referee.stopped or after.halted is not None or seat is None:
        return
    for amount in draft.amounts:
        old, new = (context.variant.standings(each.state, seat)[amount.fact] for each in (before, after))
        if not (isinstance(old, int) and isinstance(new, int) and abs(new - old) == amount.number):
            name = context.names[seat]
            yield (
                f"Line {draft.line}: {quote(amount.said)} does not fit, as the move takes {name}'s "
                f"{amount.fact} from {old} to {new}. To have the table's count judged, write it below the "
                f"move: {quote(f'check {name} {amount.fact} NUMBER')}."
            )
