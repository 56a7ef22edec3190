"""`judge`: from a game's drafts to its findings. Every call that gives a verdict on a game ends here."""

from collections.abc import Callable, Iterable, Sequence
from typing import cast

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Batch, Draft
from eventcore._engine.legality import seats_to_move
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import TOO_MANY, Judgement
from eventcore._judge.marks import ORDER_MARK, RESULT_MARKS, marks_of, with_marks_applied
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, unreadable, worst
from eventcore._log.history import Log
from eventcore.game import Step
from eventcore.game._rules import EVENTS, RESULT


def judge(drafts: Drafts) -> Judgement:
    return concluded(examine(drafts))


def examine(drafts: Drafts) -> Judgement:
    """The first half of `judge`. It gives the log, and the faults that show without deduction."""
    if drafts.start is None:
        findings = [item for item in drafts.items() if isinstance(item, Finding)]
        return Judgement(drafts=drafts, audit=None, findings=findings, notes=drafts.notes)
    if drafts.may_have_gaps:
        # Imported on first use, as a command that reads only logs should start quickly.
        from eventcore._judge.records import examine_record

        return examine_record(drafts)
    audit, remarks = Audit.of(drafts.start), dict[int, tuple[str, ...]]()
    for item in drafts.items():
        if len(audit.findings) >= limits.FINDINGS:
            audit = audit.stop(unreadable(item.line, TOO_MANY))
            break
        if not isinstance(item, Batch):
            audit = audit.after([item])
            continue
        first, audit = audit.log.version + 1, audit.after_batch(item)
        if isinstance(item.members[0], Step):
            played = cast("Sequence[Step]", item.members[: audit.log.version + 1 - first])
            remarks |= {n: tuple(each.remarks) for n, each in enumerate(played, first) if each.remarks}
        if (packed := audit.log.packed()) is not audit.log:
            audit = replace(audit, log=packed)
    if drafts.false_results and audit.is_running:
        audit = replace(audit, findings=(*audit.findings, *drafts.false_results(audit.log.position.state)))
    findings = audit.excused(audit.findings) if audit.findings else []
    return Judgement(drafts=drafts, audit=audit, findings=findings, notes=drafts.notes, remarks=remarks)


def concluded(judgement: Judgement) -> Judgement:
    """The second half. Unseen cards are deduced, and nothing is held against anybody on an assumption."""
    audit = judgement.audit
    if audit is None or audit.context.stream:
        # With a seed, nothing is unseen or assumed.
        return judgement
    judgement = judgement.deduced()
    unfinished = judgement.deduction and judgement.deduction.unfinished
    if audit.context.header.commitment and not unfinished:
        return judgement
    if judgement.form == "log" and audit.log.has_gaps:
        judgement = _as_its_record(judgement, audit)
    findings: Sequence[Finding]
    findings = _with_layout_questioned(judgement) or _with_assumptions_questioned(judgement, audit)
    findings = with_marks_applied(audit, findings)
    if unfinished:
        findings = sorted((*findings, unfinished), key=lambda each: each.line)
    undecided = any(each.verdict == "undecided" and not each.excused for each in findings)
    return replace(judgement, findings=findings, result_open=judgement.result_open or undecided)


def result_is_open(log: Log) -> bool:
    """Whether the result of a game that is over rests on a gap, or on an undecided finding."""
    return log.context.header.commitment is None and judge(Drafts.of_log(log)).result_open


def marked_log(judgement: Judgement, audit: Audit) -> Log:
    """The log of a record with a mark for each thing that it needs to get the record's verdict again."""
    log, findings = audit.log, judgement.findings
    marks = {RESULT_MARKS[each.verdict]: each.message for each in findings[::-1] if each.rule == RESULT}
    asked = {name for each in findings for name in each.depends_on}
    options = [each.name for each in log.context.game.options if each.name in asked]
    has_rounds = any(isinstance(each, Draft) and each.round for each in judgement.filled)
    if options and has_rounds and _accused(judge(Drafts.of_log(log)).findings) - _accused(findings):
        marks[ORDER_MARK] = ", ".join(options)
    if marks.keys() <= marks_of(log.context).keys():
        return log
    header = replace(log.context.header, meta=log.context.header.meta | marks)
    return rehashed(MatchContext(header.sealed(), log.context.first.game), log.entries()).log


def rehashed(context: MatchContext, entries: Iterable[Entry]) -> Audit:
    """The entries under another header. They are judged, and not only replayed, so they halt as before."""
    copies = [replace(entry, hash="") for entry in entries]
    return Audit.of(Log.begin(context), any_stand=True).after_batch(Batch(range(2, len(copies) + 2), copies))


def _accused(findings: Iterable[Finding]) -> set[tuple[int | None, str | None]]:
    return {(each.entry, each.player) for each in findings if each.verdict == "illegal"}


def _with_layout_questioned(judgement: Judgement) -> list[Finding] | None:
    """The findings as undecided, if the file has none in another of its format's layouts."""
    layouts = judgement.drafts.other_layouts
    if layouts and any(not each.is_damage for each in judgement.findings):
        for question, other in layouts():
            if not examine(other).deduced().findings:
                return [
                    each if each.is_damage else _of_the_layout(each, question) for each in judgement.findings
                ]
    return None


def _of_the_layout(finding: Finding, question: str) -> Finding:
    message = f"{question} Read as the format has it: {finding.message} To settle it, mend the file."
    return finding._undecided(message, ("layout",))


def _with_assumptions_questioned(judgement: Judgement, audit: Audit) -> list[Finding]:
    if not judgement.findings or (audit.log.version < 0 and not audit.misfits):
        return list(judgement.findings)
    from eventcore._judge.questions import with_open_questions

    return with_open_questions(judgement)


def _as_its_record(judgement: Judgement, audit: Audit) -> Judgement:
    """A log holds one way to fill its record's gaps. Who is to blame, and who won, depend on them all."""
    record = examine(judgement.as_typed().under({})).deduced()
    assert record.audit is not None
    own = [each for each in judgement.findings if each.is_damage or each.rule == EVENTS]
    findings = judgement.findings
    if worst(own) != "illegal" and len(own) < len(findings):
        entry_of = _entries_by_line(audit, record.audit)
        faults = (replace(each, entry=entry_of(each.entry)) for each in record.findings if not each.is_damage)
        findings = sorted((*faults, *own), key=lambda each: each.line)
    # The log's filling may have been chosen for a result that its record stated.
    ours, theirs = (seats_to_move(each.context, each.log.position) for each in (audit, record.audit))
    result_open = record.result_open or bool(record.cut) or bool(theirs and not ours)
    return replace(judgement, findings=findings, result_open=result_open)


def _entries_by_line(ours: Audit, theirs: Audit) -> Callable[[int | None], int | None]:
    """Gives our number of their entry. The two differ if they assume other passes."""
    if ours.log.version == theirs.log.version:
        return lambda n: n
    numbers = {line: n for n, line in enumerate(ours.lines)}
    return lambda n: n and (numbers[theirs.line_of(n)] if n <= theirs.log.version else ours.log.version + 1)
