"""Replay: appends entries to a log and folds their events, trusting them. Nothing is judged."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, invalid_log, unreadable
from eventcore._log.fold import Position, fold
from eventcore._log.history import Log
from eventcore._log.kinds import check_events, check_form, is_simple_move, is_simple_set_up
from eventcore._log.plans import apply_events
from eventcore._log.reader import NO_SET_UP, Broken, LogReader, read_context
from eventcore._log.rulings import check_ruling

# What reducers raise when they are fed events that no play of their game could give.
REDUCER_ERRORS = (LookupError, ValueError, TypeError, ArithmeticError)
_MISFIT = "These events cannot happen in that position. `validate` says more."


class Malformed(ValueError):
    """Entry `n` has no place in any log of this match."""

    def __init__(self, n: int, message: str) -> None:
        super().__init__(message)
        self.n = n


def replay_log(reader: LogReader, where: str | None) -> Log:
    """The log of a whole file, which messages call `where`. Raises InvalidLog."""
    context = read_context(reader, verify=False)
    if isinstance(context, Finding):
        raise invalid_log(where, [context])
    log = replay_entries(Log.begin(context), reader, where)
    if log.version < 0:
        raise invalid_log(where, [unreadable(reader.header_line, NO_SET_UP)])
    return log


def replay_entries(log: Log, reader: LogReader, where: str | None) -> Log:
    """The log with the reader's entries appended. Raises InvalidLog."""
    misfit = None
    for item in reader.entries(log.context):
        if isinstance(item, Broken):
            raise invalid_log(where, [unreadable(item.line, item.message)])
        offset = item.line - log.version - 1
        try:
            after = replay(log, item.entries)
        except Malformed as error:
            raise invalid_log(where, [unreadable(error.n + offset, str(error), error.n)]) from None
        n = after.position.halted
        if n != log.position.halted:
            # If its events fit, what halts the game is a fault at the table, such as a false `shows`.
            fits = n is None or _folded(after.at(n - 1), after.entry(n))
            misfit = None if n is None or fits else unreadable(n + offset, _MISFIT, n)
        log = after.packed()
    if misfit:
        raise invalid_log(where, [misfit])
    return log


def replay(log: Log, entries: Sequence[Entry]) -> Log:
    """The log with the entries appended. Events that cannot be folded halt it. Raises Malformed."""
    done = 0
    while done < len(entries):
        page = tuple(entries[done : done + log.room])
        done += len(page)
        if position := _fold_page(log, page):
            log = log.add_simple_moves(page, position)
        else:
            for entry in page:
                log = _replay_entry(log, entry)
    return log


def _fold_page(log: Log, entries: Sequence[Entry]) -> Position | None:
    """The same as `fold` for each entry, in one pass. None unless all are simple moves, and well formed."""
    position, variant, blanks = log.position, log.context.variant, log.context.stream is None
    if position.halted is not None:
        return None
    well_formed, players = variant.logged_moves[blanks].__getitem__, variant.players
    begins = log.version < 0 and is_simple_set_up(entries[0])
    events: list[Any] = [*entries[0].events] if begins else []
    entry: Any
    try:
        for n, entry in enumerate(entries[begins:], log.version + begins + 1):
            if entry.n != n or not (n and is_simple_move(entry)) or entry.seat >= players:
                return None
            well_formed(entry.move)
            events += entry.events
        state, draws = apply_events(variant.logged_plans[blanks], position.state, events)
    except REDUCER_ERRORS:
        return None
    return replace(position, state=state, draws=position.draws + draws)


def _replay_entry(log: Log, entry: Entry) -> Log:
    n, context = log.version + 1, log.context
    try:
        if entry.n != n:
            raise ValueError(f"Entry {entry.n} stands where entry {n} belongs.")
        check_form(context, entry)
        check_events(context, entry)
        if entry.ruling:
            check_ruling(log, entry.ruling)
    except ValueError as error:
        raise Malformed(n, str(error)) from None
    return log.add(entry, _folded(log, entry) or fold(context, log.position.halted_at(n), entry))


def _folded(log: Log, entry: Entry) -> Position | None:
    """The position after the entry, if its events fit."""
    try:
        return fold(log.context, log.start_of(entry.ruling), entry)
    except REDUCER_ERRORS:
        return None
