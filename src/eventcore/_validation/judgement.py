"""Reads a log or a typed record and puts it before a referee. Unseen cards are counted, not deduced."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UsageError
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore._log.reader import NO_SET_UP, Broken, LogReader, read_context
from eventcore._log.source import (
    JUNK_BYTES,
    TOO_MUCH_JUNK,
    BadSource,
    Input,
    is_short_log,
    opened,
    path_of,
    sniff,
)
from eventcore._records.drafts import DraftEntry
from eventcore._validation.chain import Chain
from eventcore._validation.referee import Referee

# After a record's first slip nothing more is judged, and other slips are looked for only so far.
_SLIPS = 1_000
_UNJUDGED = 20_000
_ENOUGH = f"The rest was not read: the limit is {_SLIPS:,} slips, or {_UNJUDGED:,} moves and cards after one."
TOO_MANY = f"The rest was not read: the findings are past the limit of {limits.FINDINGS:,}."


class Judgement(Struct):
    """What was found. Without a referee, not even the header could be used."""

    form: Literal["log", "record"]
    referee: Referee | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @staticmethod
    def of(referee: Referee) -> "Judgement":
        """What a referee has found in a log."""
        return Judgement("log", referee, excused(referee, referee.findings) if referee.findings else [])

    @property
    def breaks(self) -> list[Finding]:
        """The findings at which reading stopped: what is tampered with or unreadable."""
        return [finding for finding in self.findings if finding.verdict != "illegal"]


def judge_file(source: Input, *, path: str | None = None) -> Judgement:
    """Raises FileError; all other trouble is a finding. `path` says where the content is to lie."""
    if is_short_log(source):
        return _judge_log(LogReader(iter((source,))))
    with opened(source) as chunks:
        try:
            is_log, chunks = sniff(chunks)
        except BadSource as error:
            return Judgement("log", findings=[unreadable(1, str(error))])
        return _judge_log(LogReader(chunks)) if is_log else judge_record(chunks, path or path_of(source))


def excused(referee: Referee, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in line order, with those marked that a ruling took back or let stand."""
    stretches = sorted(referee.log.position.taken_back())

    def marked(finding: Finding) -> Finding:
        n = finding.entry
        if finding.verdict != "illegal" or n is None:
            return finding
        before = bisect(stretches, n, key=lambda stretch: stretch[0])
        if before and n <= stretches[before - 1][1]:
            return replace(finding, excused="taken back")
        return replace(finding, excused="let stand") if finding.can_stand and n in referee.stood else finding

    return sorted(map(marked, findings), key=lambda finding: finding.line)


def _judge_log(reader: LogReader) -> Judgement:
    context = read_context(reader, verify=True)
    if isinstance(context, Finding):
        return Judgement("log", findings=[context])
    referee = Referee(Log.begin(context))
    judge_entries(referee, reader)
    if referee.log.version < 0 and not referee.findings:
        referee.stop(unreadable(reader.header_line, NO_SET_UP))
    return Judgement.of(referee)


def judge_entries(referee: Referee, reader: LogReader) -> None:
    chain, junk = Chain(referee.log), 0
    for item in reader.entries(referee.context, referee.log.head):
        if len(referee.findings) >= limits.FINDINGS or junk > JUNK_BYTES:
            referee.stop(unreadable(item.line, TOO_MUCH_JUNK if junk > JUNK_BYTES else TOO_MANY))
            return
        if isinstance(item, Broken):
            breaks = [*filter(None, (chain.skip(item), unreadable(item.line, item.message)))]
        else:
            breaks = list(chain.breaks(item.line, item.entries))
            whole = item.entries[: breaks[0].line - item.line] if breaks else item.entries
            referee.add_entries(item.line, whole)
        for finding in breaks:
            referee.stop(finding)
            junk += reader.entry_size


def judge_record(chunks: Iterator[bytes], path: str | None) -> Judgement:
    from eventcore._records.reader import read_record

    record = read_record(chunks, path)
    if record.context is None:
        return Judgement("record", findings=[item for item in record.items if isinstance(item, Finding)])
    referee = Referee(Log.begin(record.context))
    judged = unjudged = 0
    for item in record.items:
        if not referee.stopped:
            judged = len(referee.findings)
        elif isinstance(item, DraftEntry):
            unjudged += 1 + len(item.outcomes) + len(item.claims)
        if unjudged > _UNJUDGED or len(referee.findings) - judged >= _SLIPS:
            referee.stop(unreadable(item.line, _ENOUGH))
            break
        if len(referee.findings) >= limits.FINDINGS:
            referee.stop(unreadable(item.line, TOO_MANY))
            break
        if isinstance(item, Finding):
            referee.stop(item)
            continue
        try:
            referee.add_draft(item)
        except UsageError as error:
            referee.stop(unreadable(item.line, str(error)))
            break
    return Judgement("record", referee, excused(referee, referee.findings), record.notes)
