"""Replay: folds entries into positions, trusting their events."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._errors import UnreadableMove
from eventcore._log.entries import AnyEntry, Check, Claim, Entry, Shows
from eventcore._log.header import Frame
from eventcore._log.history import Log, Position
from eventcore._log.rulings import ruled
from eventcore._text import unknown
from eventcore.game import NoSuchCard, Pile
from eventcore.game._defaults import piles_of
from eventcore.game._reducers import fold_events

# What reducers raise when they are fed events that no play of their game could give.
_MISFITS = (LookupError, ValueError, TypeError, ArithmeticError)


class Malformed(ValueError):
    """Entry `n` has no place in any log of this match."""

    def __init__(self, n: int, message: str) -> None:
        super().__init__(message)
        self.n = n


def fold(log: Log, entries: Sequence[AnyEntry]) -> Log:
    """The log with the entries appended. Events that cannot be folded halt it. Raises Malformed."""
    done = 0
    while done < len(entries):
        run = tuple(entries[done : done + log.room])
        done += len(run)
        if position := _fold_plain(log, run):
            log = log.add(run, position)
        else:
            for entry in run:
                log = _fold_one(log, entry)
    return log


def _fold_plain(log: Log, run: tuple[AnyEntry, ...]) -> Position | None:
    """The position after a run of ordinary entries, or None if any of them needs a closer look."""
    position, rulebook, n = log.position, log.frame.rulebook, log.version
    if position.halted is not None:
        return None
    blanks, players, vetted = log.frame.stream is None, rulebook.players, rulebook.vetted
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
            if entry.n != n or entry.seat >= players or entry.claims or entry.ruling or entry.written:
                return None
            if entry.move not in vetted:
                rulebook.vet(entry.move, blanks=blanks)
            events += entry.events
        state, draws = fold_events(rulebook.vetted_plans[blanks], position.state, events)
    except _MISFITS:
        return None
    return Position(state, position.draws + draws, position.ending, None, position.rewinds)


def _fold_one(log: Log, entry: AnyEntry) -> Log:
    if position := _fold_plain(log, (entry,)):
        return log.add((entry,), position)
    n, frame = log.version + 1, log.frame
    plans = frame.rulebook.vetted_plans[frame.stream is None]
    try:
        if entry.n != n:
            raise ValueError(f"Entry {entry.n} stands where entry {n} belongs.")
        check_form(frame, entry)
        for event in entry.events:
            frame.rulebook.vet(event, blanks=frame.stream is None)
        position = ruled(log, entry.ruling) if entry.ruling else log.position
    except ValueError as error:
        raise Malformed(n, str(error)) from None
    position = replace(position, draws=position.draws + frame.rulebook.count_draws(entry.events))
    if position.halted is not None or entry.written:
        return log.add_marked(entry, halted(position, n))
    try:
        position = replace(position, state=fold_events(plans, position.state, entry.events)[0])
        for claim in entry.claims:
            if isinstance(claim, Shows):
                position = replace(position, state=shown(position.state, claim))
    except _MISFITS:
        position = halted(position, n)
    return log.add_marked(entry, position)


def halted(position: Position, n: int) -> Position:
    return position if position.halted is not None else replace(position, halted=n)


def shown(state: Any, claim: Shows) -> Any:
    """The state once those cards were seen in that hand. Raises NoSuchCard."""
    cards, hand = piles_of(state), Pile("hand", claim.seat)
    if cards is None or hand not in cards:
        raise NoSuchCard(hand, claim.cards[0] if claim.cards else None)
    return replace(state, cards=cards.show(hand, claim.cards))


def check_form(frame: Frame, entry: AnyEntry) -> None:
    """Raises UnreadableMove unless the entry is of a known kind, and its move and claims name what exists."""
    rulebook, written = frame.rulebook, entry.written
    if entry.n == 0:
        fits = (
            entry.seat is None and entry.move is None and not entry.ruling and not (written and written.move)
        )
    elif entry.ruling:
        fits = entry.seat is None and entry.move is None and not written
    else:
        fits = entry.seat is not None and (entry.move is None) != (written is None)
    if not fits or ((entry.ruling or written) and entry.events):
        raise UnreadableMove("This is no set-up, move or ruling. If a newer eventcore wrote it, upgrade.")
    if entry.seat is not None and entry.seat >= rulebook.players:
        raise UnreadableMove(f"No player has seat {entry.seat}: they run from 0 to {rulebook.players - 1}.")
    if entry.move is not None:
        rulebook.vet(entry.move, blanks=frame.stream is None)
    for outcome in written.outcomes if written else ():
        rulebook.vet_name("seat", outcome.seat)
    for claim in entry.claims:
        _check_claim(frame, claim)


def _check_claim(frame: Frame, claim: Claim) -> None:
    rulebook = frame.rulebook
    rulebook.vet_name("seat", claim.seat)
    if isinstance(claim, Check):
        facts = rulebook.standings(rulebook.initial, claim.seat)
        if claim.fact not in facts:
            raise UnreadableMove(unknown("fact", claim.fact, facts))
        if isinstance(claim.value, tuple):
            rulebook.vet_name("card", claim.value)
    else:
        rulebook.vet_name("card", claim.cards)
