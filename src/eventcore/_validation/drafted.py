"""Puts the entries of a typed record before the referee, who makes a log without a seed of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import words
from eventcore._log.entries import AsNoted, Entry, Written, seal
from eventcore._log.findings import unreadable
from eventcore._log.history import Log
from eventcore._log.replay import halted
from eventcore._play.misdraws import play_as_noted
from eventcore._play.notation import check_notation, write_move
from eventcore._play.outcomes import Trial, not_called_for
from eventcore._records.drafts import DraftEntry
from eventcore._records.everyday.advice import advice_on
from eventcore._validation.referee import Halt, Origin, Referee
from eventcore.game import Move, Refusal
from eventcore.game._rules import DRAW

# Says what the notes may lack, for a draft that is refused or, without a refusal, has outcomes left over.
Hint = Callable[[Log, DraftEntry, Refusal | None], str]


class Played(Struct, frozen=True):
    """What held of a draft, and the state after it, which is None if it could not be played."""

    origin: Origin
    state: Any = None
    as_noted: AsNoted | None = None


_UNPLAYED = Played(Origin(None, (), (), ()))


def add_draft(referee: Referee, draft: DraftEntry, hint: Hint | None = None) -> None:
    if referee.stopped:
        _check_notation(referee, draft)
        return
    referee.lines.append(draft.line)
    n, context, position = referee.next_entry, referee.context, referee.log.position
    claims = tuple(claim for claim, _ in draft.claims)
    entry: Entry = Entry(
        n=n,
        seat=draft.seat,
        leaves=draft.leaves,
        ruling=draft.ruling,
        events=(),
        claims=claims,
        time=draft.time,
        by=draft.by,
    )
    played = _UNPLAYED if draft.ruling else play_draft(referee, draft, hint)
    origin = played.origin
    if draft.ruling:
        position = referee.judge_ruling(draft.line, draft.ruling)
    elif played.state is None:
        text = write_move(context, draft.move) if isinstance(draft.move, Move) else draft.move
        written = Written(text, tuple(each.outcome for each in draft.outcomes))
        entry, position = replace(entry, written=written, as_noted=draft.as_noted), halted(position, n)
    else:
        typed = _short_form(referee, origin)
        entry = replace(entry, move=origin.move, typed=typed, events=origin.events, as_noted=played.as_noted)
        position = replace(position, state=played.state, draws=position.draws + len(origin.outcome_lines))
    if referee.stopped and (draft.ruling or entry.written):
        return
    if claims:
        origin = replace(origin, claim_lines=tuple(line for _, line in draft.claims))
    referee.origins[n] = origin
    referee.append(seal(entry, context.key, referee.log.head), position, draft.claims)


def _short_form(referee: Referee, origin: Origin) -> str | None:
    """The move as it was typed, if the rest of its notation was worked out from what is only assumed."""
    context, text = referee.context, origin.text
    if text is None or origin.move is None or not (context.assumed or referee.first_gap is not None):
        return None
    full = write_move(context, origin.move)
    return text if text != full and len(words(text)) < len(words(full)) else None


def play_draft(referee: Referee, draft: DraftEntry, hint: Hint | None = None) -> Played:
    """Judges a draft's move, and plays it."""
    context, position, n = referee.context, referee.log.position, referee.next_entry
    try:
        move = _judge(referee, draft, hint)
        playing = play_as_noted(context, position.state, draft.seat, move, draft.outcomes)
    except UnreadableMove as error:
        referee.stop(unreadable(draft.line, str(error), n))
        return _UNPLAYED
    except Halt:
        return _UNPLAYED
    trial, as_noted = playing.trial, draft.as_noted
    text = draft.move if isinstance(draft.move, str) else None
    origin = referee.origins[n] = Origin(
        move, tuple(trial.events), tuple(trial.lines), (), draft.seat, text, trial.shown_at
    )
    if trial.miss or trial.unused:
        _find_fault_with_the_outcomes(referee, draft, trial, hint)
    if trial.miss:
        return Played(origin)
    if playing.misdraw:
        referee.judge_misdraw(playing.misdraw)
    if not playing.as_played:
        as_noted = as_noted or AsNoted(None, tuple(each.outcome for each in draft.outcomes))
        as_noted = replace(as_noted, misdrawn=playing.misdraw is not None)
    return Played(origin, trial.state, as_noted)


def _judge(referee: Referee, draft: DraftEntry, hint: Hint | None) -> Move | None:
    """The draft's move, if it has one. Raises Halt or UnreadableMove."""
    position = referee.log.position
    if position.halted is not None:
        _check_notation(referee, draft)
        raise Halt
    if draft.seat is None:
        return None
    if draft.leaves:
        referee.judge_leaving(draft.line, draft.seat)
        return None
    return referee.judge_move(
        draft.line,
        draft.seat,
        draft.move,
        draft.as_noted,
        hint and partial(hint, referee.log, draft),
    )


def _find_fault_with_the_outcomes(
    referee: Referee, draft: DraftEntry, trial: Trial, hint: Hint | None
) -> None:
    context, n, miss = referee.context, referee.next_entry, trial.miss
    if miss and miss.impossible:
        referee.fault(miss.line or draft.line, DRAW, str(miss))
    elif miss and draft.cut_short:
        referee.stopped = True
    elif miss:
        referee.stop(unreadable(miss.line or draft.line, str(miss), n))
        referee.misfits[referee.findings[-1]] = miss.cause
    else:
        advice = hint(referee.log, draft, None) if hint else ""
        for line, outcome in {each.line: each.outcome for each in reversed(trial.unused)}.items():
            cause = not_called_for(context, outcome)
            referee.stop(unreadable(line, f"{cause} {advice}".rstrip(), n))
            referee.misfits[referee.findings[-1]] = cause


def _check_notation(referee: Referee, draft: DraftEntry) -> None:
    """Where moves can no longer be judged, their typing slips are still worth listing."""
    if draft.seat is not None and isinstance(draft.move, str):
        try:
            check_notation(referee.context, draft.seat, draft.move)
        except UnreadableMove as error:
            advice = advice_on(referee.context, draft.seat, draft.move) if draft.unrecognised else ""
            referee.stop(unreadable(draft.line, f"{error}{advice}"))
