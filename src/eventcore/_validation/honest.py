"""The tuned path of validation, for the moves of a seeded log that have nothing wrong with them."""

from collections.abc import Sequence
from typing import Any

from eventcore._base.errors import UnreadableMove
from eventcore._log.entries import Entry
from eventcore._log.history import Log, Position
from eventcore._play.drivers import run_seeded, steps_of
from eventcore._play.judge import judge
from eventcore.game._rules import IllegalMove


def accept_honest(log: Log, entries: Sequence[Entry]) -> Log:
    """The log with the leading entries that are a plain set-up or legal moves, as the seed gives them.

    It finds no fault: it stops at the first entry that needs a closer look, and leaves that to the referee.
    The entries must fit the log's last page.
    """
    context, position, count = log.context, log.position, 0
    stream, decide, plans = context.stream, context.game.decide, context.variant.plans
    if stream is None or position.halted is not None:
        return log
    seats, well_formed = {*range(context.variant.players)}, context.variant.logged_moves[False].__getitem__
    state, draws = position.state, position.draws
    entry: Any
    for entry in entries:
        if (
            entry.claims
            or entry.ruling
            or entry.written
            or entry.leaves
            or entry.as_noted
            or entry.by is not None
        ):
            break
        if (seat := entry.seat) in seats and entry.n:
            try:
                steps = decide(
                    state, seat, judge(context, position, seat, well_formed(entry.move), read=True)
                )
            except (IllegalMove, UnreadableMove):
                break
        elif seat is None and entry.move is None and not entry.n:
            steps = steps_of(context, state, None, None)
        else:
            break
        state, events, draws = run_seeded(plans, steps, state, stream, draws)
        if events != entry.events:
            break
        position, count = Position(state, draws, None, None, position.take_back, position.left), count + 1
    return log.add(tuple(entries[:count]), position) if count else log
