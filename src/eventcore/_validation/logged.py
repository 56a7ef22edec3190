"""Puts the entries of a log before the referee."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._log.entries import AsNoted, Entry, Written
from eventcore._log.findings import Finding, unreadable
from eventcore._log.kinds import check_form
from eventcore._log.replay import halted
from eventcore._log.views import check_viewer
from eventcore._play.misdraws import play_as_noted
from eventcore._play.notation import as_spelt
from eventcore._play.outcomes import Placed
from eventcore._records.drafts import DraftEntry
from eventcore._validation.consequences import Mismatch, confirm
from eventcore._validation.drafted import play_draft
from eventcore._validation.honest import accept_honest
from eventcore._validation.referee import Halt, Referee
from eventcore.game._rules import EVENTS, SEEDED_DRAW
from eventcore.game._unfollowed import losing_track

_NOT_PLAYED = "The log keeps this as a move that could not be played, though the rules allow it."
_STOPS_UNSEEN = "Play stops here, for a fault at or before this move that this view cannot see."
_NOT_AS_NOTED = "The log's events are not those of the cards that it says were noted."


def add_entries(referee: Referee, line: int, entries: Sequence[Entry]) -> None:
    """Judges entries on consecutive lines, whose numbers and hashes hold."""
    done = 0
    while done < len(entries) and not referee.stopped:
        before = referee.log
        referee.log = accept_honest(before, entries[done : done + before.room])
        if not (count := referee.log.version - before.version):
            _add_entry(referee, line + done, entries[done])
            count = 1
        referee.lines.extend(range(line + done, line + done + count))
        done += count
    referee.log = referee.log.packed()


def _add_entry(referee: Referee, line: int, entry: Entry) -> None:
    context, position = referee.context, referee.log.position
    try:
        check_form(context, entry)
        check_viewer(context, entry)
        if entry.ruling:
            position = referee.judge_ruling(line, entry.ruling)
        elif position.halted is not None:
            _check_names(referee, line, entry)
        elif entry.written:
            _judge_unplayed(referee, line, entry, entry.written)
        else:
            position = replace(position, state=_judge_played(referee, line, entry))
    except Halt:
        position = halted(position, entry.n)
        if not referee.stopped:
            _check_names(referee, line, entry)
    except UnreadableMove as error:
        referee.stop(unreadable(line, str(error), entry.n))
    if not referee.stopped:
        draws = position.draws + context.variant.count_draws(entry.events)
        referee.append(entry, replace(position, draws=draws), [(claim, line) for claim in entry.claims])


def _judge_played(referee: Referee, line: int, entry: Entry) -> Any:
    """The state after the entry. Raises Halt or UnreadableMove."""
    position = referee.log.position
    if entry.seat is not None and entry.leaves:
        referee.judge_leaving(line, entry.seat)
    elif entry.seat is not None:
        referee.judge_move(line, entry.seat, entry.move, entry.as_noted)
    try:
        if entry.as_noted:
            position = replace(position, state=_before_the_draws(referee, line, entry, entry.as_noted))
        return confirm(referee.context, position, entry)
    except Mismatch as mismatch:
        if mismatch.rule is SEEDED_DRAW:
            referee.stop(Finding(line, "tampered", SEEDED_DRAW.id, str(mismatch), entry.n))
        else:
            referee.fault(line, mismatch.rule, str(mismatch))
        raise Halt from None


def _before_the_draws(referee: Referee, line: int, entry: Entry, noted: AsNoted) -> Any:
    """Finds a misdraw again, and gives the state from which the events follow. Raises Mismatch."""
    state, outcomes = referee.log.position.state, [Placed(each, line) for each in noted.outcomes]
    playing = play_as_noted(referee.context, state, entry.seat, entry.move, outcomes)
    # An assumed entry may hold outcomes that nobody noted, so its events go on where the notes stop.
    told = entry.events[: len(playing.trial.events)] if noted.assumed else entry.events
    if bool(playing.misdraw) != noted.misdrawn or (
        not referee.context.is_view and tuple(playing.trial.events) != told
    ):
        raise Mismatch(EVENTS, _NOT_AS_NOTED)
    if playing.misdraw is None:
        return state
    referee.judge_misdraw(playing.misdraw)
    return losing_track(state)


def _check_names(referee: Referee, line: int, entry: Entry) -> None:
    """Events that are kept but not applied are still told and viewed, so what they name must exist."""
    try:
        for event in entry.events:
            referee.context.variant.well_formed(event, blanks=referee.context.stream is None)
    except UnreadableMove as error:
        referee.stop(unreadable(line, str(error), entry.n))


def _judge_unplayed(referee: Referee, line: int, entry: Entry, written: Written) -> None:
    """Finds again why a move could not be played. A view may be unable to see why. Raises Halt."""
    outcomes = [Placed(each, line) for each in written.outcomes]
    move = written.move and as_spelt(referee.context, written.move)
    draft = DraftEntry(
        line, entry.seat, move, outcomes=outcomes, leaves=entry.leaves, as_noted=entry.as_noted
    )
    hidden = entry.seat is not None and written.move is None and not entry.leaves
    if hidden or play_draft(referee, draft).state is not None:
        referee.fault(line, EVENTS, _STOPS_UNSEEN if referee.context.is_view else _NOT_PLAYED)
    raise Halt
