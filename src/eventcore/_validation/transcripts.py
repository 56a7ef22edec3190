"""Judges a game that is in a format of its own. The game reads it, and the referee takes it as a record."""

from collections.abc import Iterator, Sequence
from typing import Any

from eventcore._base.errors import SetupError, UsageError
from eventcore._base.text import visible
from eventcore._log.context import new_context
from eventcore._log.entries import Outcome
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore._log.registry import find_format
from eventcore._log.source import GameText
from eventcore._play.outcomes import Placed
from eventcore._records.drafts import DraftEntry
from eventcore._validation.drafted import add_draft
from eventcore._validation.judgement import Judgement, excused
from eventcore._validation.plain import accept_plain
from eventcore._validation.referee import Referee
from eventcore.game import Excerpt, Game, Step, Transcript, UnreadableLine
from eventcore.game._rules import RESULT


def judge_in_own_format(text: GameText, suffix: str) -> Judgement:
    excerpt = Excerpt(text.first_line, text.content.decode(errors="replace"), text._carried or {})
    try:
        game, format = find_format(suffix)
        return _judged(game, format.read(excerpt), excerpt.line)
    except UnreadableLine as error:
        return Judgement("record", findings=[_finding(error)])
    except SetupError as error:
        return Judgement("record", findings=[unreadable(excerpt.line, str(error))])


def _judged(game: Game[Any], transcript: Transcript, line: int) -> Judgement:
    """Raises SetupError."""
    setup: dict[str, Any] = {name: getattr(transcript, name) for name in ("options", "meta", "position")}
    context = new_context(game, transcript.players, seed=None, **setup)
    referee, steps = Referee(Log.begin(context)), transcript.steps
    if not steps or steps[0].seat is not None:
        steps = [Step(line), *steps]
    while (n := referee.next_entry) < len(steps) and not referee.stopped:
        try:
            _add_some(referee, steps[n : n + referee.log.room])
        except UsageError as error:
            referee.stop(unreadable(steps[n].line, str(error)))
    if transcript.fault:
        referee.stop(_finding(transcript.fault))
    findings = excused(referee, (*referee.findings, *_false_results(transcript, referee)))
    remarks = {n: tuple(step.remarks) for n, step in enumerate(steps[: referee.next_entry]) if step.remarks}

    def other_layouts() -> Iterator[tuple[str, Judgement]]:
        for question, other in transcript.other_layouts() if transcript.other_layouts else ():
            yield visible(question), _judged(game, other, line)

    notes = [*map(visible, transcript.notes)]
    return Judgement("record", referee, findings, notes, remarks, other_layouts=other_layouts)


def _add_some(referee: Referee, steps: Sequence[Step]) -> None:
    """As many as the tuned path takes, and the one at which it stops."""
    log = referee.log
    if not referee.unseen and log.position.halted is None:
        referee.log = accept_plain(log, steps)
    taken = referee.log.version - log.version
    referee.lines.extend([step.line for step in steps[:taken]])
    if taken == len(steps):
        return
    step = steps[taken]
    if step.seat is None and referee.next_entry:
        referee.stop(unreadable(step.line, "A step without a seat is the set-up, which can only come first."))
    else:
        add_draft(referee, _draft(step))


def _finding(error: UnreadableLine) -> Finding:
    return unreadable(error.line, visible(error.message))


def _draft(step: Step) -> DraftEntry:
    outcomes = [
        Placed(Outcome(seat, secret, value), step.line)
        for secret, given in ((True, step.draws), (False, step.reveals))
        if given
        for seat, values in given.items()
        for value in values
    ]
    return DraftEntry(step.line, step.seat, step.move, outcomes=outcomes)


def _false_results(transcript: Transcript, referee: Referee) -> Iterator[Finding]:
    position = referee.log.position
    if transcript.false_results and not referee.stopped and position.halted is None:
        for line, message in transcript.false_results(position.state):
            yield Finding(line, "illegal", RESULT.id, visible(message))
