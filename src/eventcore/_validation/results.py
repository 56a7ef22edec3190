"""Judges what a record claims about who has won."""

from collections.abc import Sequence

from eventcore._base.text import listing
from eventcore._log.findings import Finding
from eventcore._play.judge import seats_to_move
from eventcore._records.drafts import Result
from eventcore._validation.referee import Referee
from eventcore.game._rules import RESULT


def judge_results(referee: Referee, results: Sequence[Result]) -> list[str]:
    """Finds fault with each false claim, once the last entry is in. Notes any that it cannot judge."""
    context, position = referee.context, referee.log.position
    if referee.stopped or position.halted is not None or seats_to_move(context, position):
        why = (
            "was not judged to its end" if referee.stopped or position.halted is not None else "is unfinished"
        )
        return [f"Line {each.line}: the result was not checked, as the game {why}." for each in results]
    winners = context.game.winners(position.state) if position.ending is None else position.ending
    for each in results:
        if not _holds(each, winners):
            claimed = "a draw" if each.is_draw else f"that {_win(context.names, each.winners)}"
            message = f"The record claims {claimed}, but {_win(context.names, winners)}."
            referee.findings.append(Finding(each.line, "illegal", RESULT.id, message))
    return []


def _holds(result: Result, winners: Sequence[int]) -> bool:
    """It is true of one who shares a win that they have won."""
    if result.is_draw:
        return len(winners) != 1
    return {*result.winners} <= {*winners} if result.winners else not winners


def _win(names: Sequence[str], seats: Sequence[int]) -> str:
    return f"{listing(names[seat] for seat in seats) or 'nobody'} {'win' if len(seats) > 1 else 'wins'}"
