"""Takes what the referee has found to its verdict. Every call that judges a whole game ends here."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from eventcore._log.findings import Finding, worst
from eventcore._log.history import Log
from eventcore._validation.deduction import Deduced, deduce
from eventcore._validation.judgement import Judgement
from eventcore._validation.logged import add_entries
from eventcore._validation.redrafting import drafts_of
from eventcore._validation.referee import Referee
from eventcore.game._rules import EVENTS


def concluded(judgement: Judgement) -> Deduced:
    """The judgement once unseen cards are deduced, and nothing is held against anybody on an assumption."""
    deduced, referee = deduce(judgement), judgement.referee
    if referee is None or (referee.context.header.commitment and not deduced.unfinished):
        return deduced
    if judgement.form == "log" and referee.log.has_gaps:
        deduced = _as_its_record(deduced, referee)
    findings = _questioned(deduced, referee) if deduced.findings else []
    if deduced.unfinished:
        findings = sorted((*findings, deduced.unfinished), key=lambda each: each.line)
    undecided = any(each.verdict == "undecided" and not each.excused for each in findings)
    return replace(deduced, findings=findings, result_open=deduced.result_open or undecided)


def judged_again(log: Log, lines: Sequence[int] | None = None) -> Referee:
    """Judges the entries of a log. Findings cite `lines`, those of the file that the log was made from."""
    referee = Referee(Log.begin(log.context))
    for entry in log.entries():
        add_entries(referee, entry.n + 2 if lines is None else lines[entry.n], [entry])
    return referee


def result_is_open(log: Log) -> bool:
    """Whether the result of a game that is over rests on a gap, or on an undecided finding."""
    return log.context.header.commitment is None and concluded(Judgement.of(judged_again(log))).result_open


def _questioned(deduced: Deduced, referee: Referee) -> list[Finding]:
    # Imported on first use, as a command that reads only seeded logs should start quickly.
    from eventcore._validation.questions import with_open_questions

    if referee.log.version < 0 and not referee.misfits:
        return deduced.findings
    return with_open_questions(deduced, deduced.items or partial(drafts_of, referee.log, referee.line_of))


def _as_its_record(deduced: Deduced, referee: Referee) -> Deduced:
    """A log holds one way to fill its record's gaps. Who is to blame, and who won, depend on them all."""
    from eventcore._validation.records import judge_items

    drafts = drafts_of(referee.log, referee.line_of)
    record = deduce(judge_items(referee.context.under({}), lambda: drafts, any_stand=referee.context.is_view))
    assert record.referee is not None
    own = [each for each in deduced.findings if each.is_damage or each.rule == EVENTS]
    findings = deduced.findings
    if worst(own) != "illegal" and len(own) < len(findings):
        entry_of = _entries_by_line(referee, record.referee)
        faults = (replace(each, entry=entry_of(each.entry)) for each in record.findings if not each.is_damage)
        findings = sorted((*faults, *own), key=lambda each: each.line)
    return replace(deduced, findings=findings, result_open=record.result_open or record.cut)


def _entries_by_line(ours: Referee, theirs: Referee) -> Callable[[int | None], int | None]:
    """Gives our number of their entry. The two differ if they assume other passes."""
    if ours.log.version == theirs.log.version:
        return lambda n: n
    numbers = {line: n for n, line in enumerate(ours.lines)}
    return lambda n: n and (numbers[theirs.line_of(n)] if n <= theirs.log.version else ours.next_entry)
