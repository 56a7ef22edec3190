"""Plain replay: appends entries to a log and folds their events, trusting them. Nothing is judged."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, Shows
from eventcore._log.facts import with_facts
from eventcore._log.findings import Finding, invalid_log, unreadable
from eventcore._log.fold import fold
from eventcore._log.history import Log, Position
from eventcore._log.kinds import check_form
from eventcore._log.reader import NO_SET_UP, Broken, LogReader, read_context
from eventcore._log.rulings import ruled
from eventcore.game._defaults import piles_of
from eventcore.game._hands import hand_of, showing
from eventcore.game._places import with_flat
from eventcore.game._unfollowed import losing_track

# What reducers raise when they are fed events that no play of their game could give.
_MISFITS = (LookupError, ValueError, TypeError, ArithmeticError)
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
            misfit = None if n is None or _events_fit(after, n) else unreadable(n + offset, _MISFIT, n)
        log = after.packed()
    if misfit:
        raise invalid_log(where, [misfit])
    return log


def replay(log: Log, entries: Sequence[Entry]) -> Log:
    """The log with the entries appended. Events that cannot be folded halt it. Raises Malformed."""
    done = 0
    while done < len(entries):
        run = tuple(entries[done : done + log.room])
        done += len(run)
        if position := _replay_plain(log, run):
            log = log.add(run, position)
        else:
            for entry in run:
                log = _replay_one(log, entry)
    return log


def _replay_plain(log: Log, run: tuple[Entry, ...]) -> Position | None:
    """The tuned path: one fold for a page of ordinary moves. None if any of them needs a closer look."""
    position, variant, n = log.position, log.context.variant, log.version
    if position.halted is not None:
        return None
    blanks, players = log.context.stream is None, variant.players
    well_formed = variant.logged_moves[blanks].__getitem__
    events: list[Any] = []
    entry: Any
    if n < 0:
        setup, run, n = run[0], run[1:], 0
        if setup != Entry(n=0, events=setup.events, hash=setup.hash):
            return None
        events += setup.events
    try:
        for entry in run:
            n += 1
            if (
                entry.n != n
                or entry.seat >= players
                or entry.claims
                or entry.ruling
                or entry.written
                or entry.as_noted
                or entry.leaves
                or entry.by is not None
            ):
                return None
            well_formed(entry.move)
            events += entry.events
        state, draws = fold(variant.logged_plans[blanks], position.state, events)
    except _MISFITS:
        return None
    return Position(state, position.draws + draws, position.ending, None, position.take_back, position.left)


def _replay_one(log: Log, entry: Entry) -> Log:
    if position := _replay_plain(log, (entry,)):
        return log.add((entry,), position)
    n, context = log.version + 1, log.context
    try:
        if entry.n != n:
            raise ValueError(f"Entry {entry.n} stands where entry {n} belongs.")
        check_form(context, entry)
        for event in entry.events:
            context.variant.well_formed(event, blanks=context.stream is None)
        position = ruled(log, entry.ruling) if entry.ruling else log.position
    except ValueError as error:
        raise Malformed(n, str(error)) from None
    position = replace(position, draws=position.draws + context.variant.count_draws(entry.events))
    if position.halted is not None or entry.written:
        return log.add_marked(entry, halted(position, n))
    try:
        position = replace(position, state=after_events(context, position.state, entry))
        if entry.leaves and entry.seat is not None:
            position = position.without(entry.seat, context.variant.players)
        for claim in entry.claims:
            if isinstance(claim, Shows):
                position = replace(position, state=shown(position.state, claim))
    except _MISFITS:
        position = halted(position, n)
    return log.add_marked(entry, position)


def after_events(context: MatchContext, state: Any, entry: Entry) -> Any:
    state = losing_track(state) if entry.as_noted and entry.as_noted.misdrawn else state
    return fold(context.variant.logged_plans[context.stream is None], state, entry.events)[0]


def after_entry(context: MatchContext, state: Any, entry: Entry) -> Any:
    """The state after an entry that is in force, in a log that does not halt."""
    if (ruling := entry.ruling) and ruling.seat is not None and ruling.facts:
        state = with_facts(context.game, state, ruling.seat, ruling.facts)
    state = after_events(context, state, entry)
    for claim in entry.claims:
        state = shown(state, claim) if isinstance(claim, Shows) else state
    return state


def _events_fit(log: Log, n: int) -> bool:
    """If so, what halts the game at entry `n` is a fault at the table, such as a false `shows`."""
    try:
        after_events(log.context, log.at(n - 1).position.state, log.entry(n))
    except _MISFITS:
        return False
    return True


def halted(position: Position, n: int) -> Position:
    return position if position.halted is not None else replace(position, halted=n)


def shown(state: Any, claim: Shows) -> Any:
    """The state once those cards were seen in that hand. Raises NoSuchCard."""
    hand = hand_of(piles_of(state), claim.seat)
    return with_flat(state, lambda flat: showing(flat, hand, claim.cards)) if hand else state
