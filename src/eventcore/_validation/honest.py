"""The tuned path of validation, for the moves of a seeded log that have nothing wrong with them."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._play.drivers import run_seeded, steps_of


def accept_honest(log: Log, entries: Sequence[Entry]) -> Log:
    """The log with the leading entries that are a plain set-up or legal moves, as the seed gives them.

    It finds no fault: it stops at the first entry that needs a closer look, and leaves that to the referee.
    The entries must fit the log's last page.
    """
    context, position, count = log.context, log.position, 0
    game, stream, plans = context.game, context.stream, context.variant.plans
    if stream is None or position.halted is not None or position.ending is not None:
        return log
    to_move, check, decide = game.to_move, game.check, game.decide
    moves, state, draws = context.variant.logged_moves[False], position.state, position.draws
    entry: Any
    for entry in entries:
        if (
            entry.claims
            or entry.ruling
            or entry.written
            or entry.leaves
            or entry.as_noted
            or entry.by is not None
            or entry.typed is not None
            or entry.seed is not None
        ):
            break
        seat, move = entry.seat, entry.move
        try:
            if seat is None and move is None and not entry.n:
                steps = steps_of(context, state, None, None)
            elif entry.n and seat in to_move(state) and check(state, seat, moves[move]) is None:
                steps = decide(state, seat, move)
            else:
                break
        except UnreadableMove:
            break
        after, events, drawn = run_seeded(plans, steps, state, stream, draws)
        if events != entry.events:
            break
        state, draws, count = after, drawn, count + 1
    return log.add(tuple(entries[:count]), replace(position, state=state, draws=draws)) if count else log
