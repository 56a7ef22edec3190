"""Appends to a log what happens at a live table: the set-up, a move, a leaving, a ruling."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import words
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Entry, Outcome, Ruling, seal
from eventcore._log.history import PAGE, Log, Position, check_room
from eventcore._log.rulings import ruled
from eventcore._log.stream import fresh_seed
from eventcore._log.unhashed import Unhashed, hashed
from eventcore._play.drivers import run_seeded, steps_of
from eventcore._play.judge import judge, leaving_fault, seats_to_move
from eventcore._play.notation import GivenMove, read_move
from eventcore._play.outcomes import ANY_SEAT, Placed, not_called_for, run_with_outcomes
from eventcore._play.stamps import Stamp, checked_text, proxy, stamped
from eventcore.game import Event, Move, Refusal
from eventcore.game._rules import DRAW, IllegalMove

Value = str | int | None
Outcomes = Sequence[Value] | Mapping[str, Sequence[Value]]


def set_up(context: MatchContext) -> Log:
    """The log of a seeded match that has just been dealt."""
    assert context.stream is not None
    log, initial = Log.begin(context), context.initial
    steps = steps_of(context, initial, None, None)
    state, events, draws = run_seeded(context.variant.plans, steps, initial, context.stream, 0)
    entry: Entry = Entry(n=0, events=events)
    return log.add((seal(entry, context.key, log.head),), Position(state, draws))


def check_playable(log: Log | Unhashed, outcomes: Outcomes | None) -> None:
    """Raises UsageError if no move at all can be added, or none with outcomes."""
    if log.context.is_view:
        raise UsageError("A view cannot be played on: send the move to whoever holds the full log.")
    if (n := log.position.halted) is not None:
        raise UsageError(f"Entry {n} has a fault that cannot stand. Play goes on only after a rewind.")
    if outcomes is not None and log.context.stream is not None:
        raise UsageError("This match draws from its seed, and takes no outcomes.")


def append_move(
    tip: Log | Unhashed,
    seat: int,
    move: Move,
    outcomes: Outcomes | None,
    time: str | None,
    request_id: str | None,
) -> Unhashed:
    """The tuned path, for a move that the judge has passed and nobody signs. It is hashed later."""
    if request_id is not None or time is not None:
        checked_text("request id", request_id)
        checked_text("time", time)
    context, before, version = tip.context, tip.position, tip.version + 1
    state, stream, variant = before.state, context.stream, context.variant
    variant.check_loggable(move)
    if stream is None:
        state, events, draws = _run_unseeded(context, before, seat, move, outcomes or ())
    else:
        steps = variant.game.decide(state, seat, move)
        state, events, draws = run_seeded(variant.plans, steps, state, stream, before.draws)
    if version % PAGE == 0:
        check_room(version)
        tip = hashed(tip)
    position = Position(state, draws, None, None, before.take_back, before.left)
    return Unhashed(context, version, position, tip, seat, move, events, time, request_id)


def move_entry(seat: int, move: GivenMove | None, by: str | None, log: Log) -> Entry:
    """A seat's move, or its leaving for None, as the next entry, not yet played. Raises UnreadableMove."""
    context = log.context
    return Entry(
        n=log.version + 1,
        seat=seat,
        move=None if move is None else read_move(context, log.position.state, seat, move),
        leaves=move is None,
        events=(),
        by=proxy(context.names[seat], by),
    )


def append_stamped(
    log: Log, seat: int, move: GivenMove | None, by: str | None, outcomes: Outcomes | None, stamp: Stamp
) -> Log:
    """The log after a move or, for None, a leaving. Raises IllegalMove, UnreadableMove or UsageError.

    The signature is checked first, so that only the player can learn from a refusal what their hand holds.
    """
    context, before = log.context, log.position
    check_playable(log, outcomes)
    entry = stamped(log, partial(move_entry, seat, move, by), stamp)
    if not entry.leaves:
        judge(context, before, seat, entry.move)
    elif refusal := leaving_fault(context, before, seat):
        raise IllegalMove(refusal)
    if context.stream is None:
        state, events, draws = _run_unseeded(context, before, seat, entry.move, outcomes or ())
    else:
        steps = steps_of(context, before.state, seat, entry.move)
        state, events, draws = run_seeded(
            context.variant.plans, steps, before.state, context.stream, before.draws
        )
    position = replace(before, state=state, draws=draws)
    if entry.leaves:
        position = position.without(seat, context.variant.players)
    return _append(log, replace(entry, events=events), position)


def _run_unseeded(
    context: MatchContext, position: Position, seat: int, move: Move | None, outcomes: Outcomes
) -> tuple[Any, tuple[Event, ...], int]:
    """Like `run_seeded`, with the caller's outcomes. A secret draw that is left out stays unseen."""
    if isinstance(outcomes, Mapping):
        given = [
            (context.terms.seat(words(name)), value) for name in outcomes for value in _values(outcomes[name])
        ]
    else:
        given = [(ANY_SEAT, value) for value in _values(outcomes)]
    placed = [Placed(Outcome(who, True, value), 0) for who, value in given]
    trial = run_with_outcomes(context, position.state, seat, move, placed, either_verb=True)
    if trial.miss and trial.miss.impossible:
        raise IllegalMove(Refusal(DRAW, {}, str(trial.miss)))
    if trial.miss:
        raise UnreadableMove(f"{trial.miss} In a call, pass it in `outcomes`.")
    if trial.unused:
        raise UnreadableMove(not_called_for(context, trial.unused[0].outcome))
    for event in trial.events:
        context.variant.check_loggable(event)
    return trial.state, tuple(trial.events), position.draws + len(trial.lines)


def ruling_entry(ruling: Ruling, log: Log) -> Entry:
    """The ruling as the next entry, not yet applied."""
    return Entry(n=log.version + 1, ruling=ruling, events=())


def append_ruling(log: Log, ruling: Ruling, stamp: Stamp) -> Log:
    """Raises RulingError or UsageError."""
    context = log.context
    entry, position = stamped(log, partial(ruling_entry, ruling), stamp), ruled(log, ruling)
    if context.stream and seats_to_move(context, position) and not seats_to_move(context, log.position):
        # The game was over, so the players may have been handed its seed.
        entry = replace(entry, seed=fresh_seed())
    return _append(log, entry, position)


def _append(log: Log, entry: Entry, position: Position) -> Log:
    return log.add_marked(seal(entry, log.context.key, log.head), position)


def _values(values: Sequence[Value]) -> list[str | None]:
    items = values.split() if isinstance(values, str) else values
    return [None if value in (None, "?", NO_CARD) else str(value) for value in items]
