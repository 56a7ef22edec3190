"""Appends to a log what happens at a live table: the set-up, a move without a seed, a ruling."""

from collections.abc import Mapping, Sequence
from typing import Any

from eventcore import _json
from eventcore import _limits as limits
from eventcore._chance import run_seeded
from eventcore._errors import IllegalMove, UnreadableMove, UsageError
from eventcore._judging import steps_of
from eventcore._log.entries import AnyEntry, Entry, Outcome, Ruling, seal, seal_all
from eventcore._log.header import Frame
from eventcore._log.history import Log, Position
from eventcore._log.rulings import ruled
from eventcore._outcomes import ANY_SEAT, not_called_for, run_written
from eventcore._text import words
from eventcore.game import Event, Move, Refusal
from eventcore.game._rules import DRAW

Value = str | int | None
Outcomes = Sequence[Value] | Mapping[str, Sequence[Value]]
# The moves that have no entry yet, as a chain: the last one's number, seat, move, events, time and request
# id, and then those before it.
Waiting = tuple[int, int, Any, tuple[Event, ...], str | None, str | None, "Waiting"] | None


def set_up(frame: Frame) -> Log:
    """The log of a seeded match that has just been dealt."""
    assert frame.stream is not None
    log, initial = Log.begin(frame), frame.rulebook.initial
    steps = steps_of(frame, initial, None, None)
    state, events, draws = run_seeded(frame.rulebook.plans, steps, initial, frame.stream, 0)
    entry: AnyEntry = Entry(n=0, events=events)
    return log.add((seal(entry, frame.key, log.head),), Position(state, draws))


def check_playable(log: Log, outcomes: Outcomes | None) -> None:
    if log.frame.is_view:
        raise UsageError("A view cannot be played on: send the move to whoever holds the full log.")
    if (n := log.position.halted) is not None:
        raise UsageError(f"Entry {n} has a fault that cannot stand. Play goes on only after a rewind.")
    if outcomes is not None and log.frame.stream is not None:
        raise UsageError("This match draws from its seed, and takes no outcomes.")


def write_down(log: Log, moves: Waiting, state: Any, draws: int) -> Log:
    """The log with the waiting moves, which led to that state and count of draws."""
    entries: list[AnyEntry] = []
    while moves is not None:
        n, seat, move, events, time, request_id, moves = moves
        entries.append(Entry(n=n, seat=seat, move=move, events=events, time=time, request_id=request_id))
    entries.reverse()
    seal_all(entries, log.frame.key, log.head)
    return log.add(tuple(entries), Position(state, draws, rewinds=log.position.rewinds))


def run_unseeded(log: Log, seat: int, move: Move, outcomes: Outcomes) -> tuple[Any, tuple[Event, ...], int]:
    """Like `run_seeded`, with the caller's outcomes. A secret draw that is left out stays unseen."""
    frame, position = log.frame, log.position
    if isinstance(outcomes, Mapping):
        given = [
            (frame.terms.seat(words(name)), value) for name in outcomes for value in _values(outcomes[name])
        ]
    else:
        given = [(ANY_SEAT, value) for value in _values(outcomes)]
    placed = [(Outcome(who, True, value), 0) for who, value in given]
    trial = run_written(frame, position.state, seat, move, placed, either_verb=True)
    if trial.miss and trial.miss.impossible:
        raise IllegalMove(Refusal(DRAW, {}, str(trial.miss)))
    if trial.miss:
        raise UnreadableMove(f"{trial.miss} In a call, pass it in `outcomes`.")
    if trial.unused:
        raise UnreadableMove(not_called_for(frame, trial.unused[0][0]))
    return trial.state, tuple(trial.events), position.draws + len(trial.lines)


def append_ruling(log: Log, ruling: Ruling, time: str | None) -> Log:
    """Raises RulingError."""
    entry: AnyEntry = Entry(n=log.version + 1, ruling=ruling, events=(), time=time)
    position = ruled(log, ruling)
    return log.add_marked(seal(entry, log.frame.key, log.head), position)


def checked_text(what: str, text: object) -> str | None:
    """Text that goes into an entry as it is, if there is any. Raises UsageError."""
    if text is None:
        return None
    if not isinstance(text, str) or len(text) > limits.TEXT_LENGTH:
        raise UsageError(f"The {what} must be text, within the limit of {limits.TEXT_LENGTH:,} characters.")
    try:
        _json.check(text)
    except _json.BadJson as error:
        raise UsageError(f"The {what} cannot go into a log: {error}.") from None
    return text


def _values(values: Sequence[Value]) -> list[str | None]:
    items = values.split() if isinstance(values, str) else values
    return [None if value in (None, "?") else str(value) for value in items]
