"""Reads a log or a typed record and puts it before a referee. Unseen cards are counted, not deduced."""

import os
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore import _limits as limits
from eventcore._audit.chain import Chain, header_fault
from eventcore._audit.findings import Finding, invalid_log, unreadable, worst
from eventcore._audit.referee import Noted, Referee
from eventcore._errors import SetupError, UsageError
from eventcore._log.fold import Malformed, fold
from eventcore._log.header import Frame
from eventcore._log.history import Log
from eventcore._log.reader import Broken, LogReader
from eventcore._log.source import (
    CHUNK,
    JUNK_BYTES,
    TOO_MUCH_JUNK,
    BadSource,
    Input,
    is_content,
    is_short_log,
    opened,
    sniff,
)
from eventcore._registry import find_game
from eventcore._text import visible

_EMPTY = "The log ends after its header, with no set-up."
_MISFIT = "These events cannot happen in that position. `validate` says more."
# After a record's first slip nothing more is judged, and other slips are looked for only so far.
_SLIPS = 1_000
_UNJUDGED = 20_000
_ENOUGH = f"The rest was not read: the limit is {_SLIPS:,} slips, or {_UNJUDGED:,} moves and cards after one."
TOO_MANY = f"The rest was not read: the findings are past the limit of {limits.FINDINGS:,}."


class Hearing(Struct):
    """What was found. Without a referee, not even the header could be used."""

    form: Literal["log", "record"]
    referee: Referee | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def breaks(self) -> list[Finding]:
        """The findings at which reading stopped: what is tampered with or unreadable."""
        return [finding for finding in self.findings if finding.verdict != "illegal"]


def path_of(source: Input) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) and not is_content(source) else None


def hear(source: Input, *, path: str | None = None) -> Hearing:
    """Raises FileError; all other trouble is a finding. `path` says where the content is to lie."""
    if is_short_log(source):
        return _hear_log(LogReader(iter((source,))))
    with opened(source) as chunks:
        try:
            is_log, chunks = sniff(chunks)
        except BadSource as error:
            return Hearing("log", findings=[unreadable(1, str(error))])
        return _hear_log(LogReader(chunks)) if is_log else _hear_record(chunks, path or path_of(source))


def load(source: Input, *, verify: bool) -> Log:
    """The log of a file that is valid or consistent. Raises InvalidLog or FileError."""
    if verify:
        return _accepted(hear(source), _where(source))
    if is_short_log(source):
        return _replay(LogReader(iter((source,))), None)
    with opened(source) as chunks:
        try:
            is_log, chunks = sniff(chunks)
        except BadSource as error:
            raise invalid_log(_where(source), [unreadable(1, str(error))]) from None
        if is_log:
            return _replay(LogReader(chunks), _where(source))
        return _accepted(_hear_record(chunks, path_of(source)), _where(source))


def extend(log: Log, lines: bytes, *, verify: bool) -> Log:
    """The log with more entries. Raises InvalidLog, with lines counted from the first of these."""
    reader = LogReader(lines[start : start + CHUNK] for start in range(0, len(lines), CHUNK))
    if not verify:
        return _fold_all(log, reader, None)
    referee = Referee(log)
    _hear_entries(referee, reader)
    return _accepted(Hearing("log", referee, excused(referee, referee.findings)), None)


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


def _where(source: Input) -> str | None:
    path = path_of(source)
    return path and visible(path)


def _accepted(hearing: Hearing, where: str | None) -> Log:
    if worst(hearing.findings) or hearing.referee is None:
        raise invalid_log(where, hearing.findings)
    return hearing.referee.log


def _frame(reader: LogReader, *, verify: bool) -> Frame | Finding:
    header = reader.header()
    if isinstance(header, Broken):
        return unreadable(header.line, header.message)
    try:
        game = find_game(header.game, header.revision)
        return (verify and header_fault(header, reader.header_line)) or Frame(header, game)
    except SetupError as error:
        return unreadable(reader.header_line, str(error))


def _hear_log(reader: LogReader) -> Hearing:
    frame = _frame(reader, verify=True)
    if isinstance(frame, Finding):
        return Hearing("log", findings=[frame])
    referee = Referee(Log.begin(frame))
    _hear_entries(referee, reader)
    if referee.log.version < 0 and not referee.findings:
        referee.stop(unreadable(reader.header_line, _EMPTY))
    return Hearing("log", referee, excused(referee, referee.findings) if referee.findings else [])


def _hear_entries(referee: Referee, reader: LogReader) -> None:
    chain, junk = Chain(referee.log), 0
    for item in reader.entries(referee.frame, referee.log.head):
        if len(referee.findings) >= limits.FINDINGS or junk > JUNK_BYTES:
            referee.stop(unreadable(item.line, TOO_MUCH_JUNK if junk > JUNK_BYTES else TOO_MANY))
            return
        if isinstance(item, Broken):
            breaks = [*filter(None, (chain.skip(item), unreadable(item.line, item.message)))]
        else:
            breaks = list(chain.breaks(item.line, item.entries))
            whole = item.entries[: breaks[0].line - item.line] if breaks else item.entries
            referee.hear_logged(item.line, whole)
        for finding in breaks:
            referee.stop(finding)
            junk += reader.entry_size


def _hear_record(chunks: Iterator[bytes], path: str | None) -> Hearing:
    from eventcore._records.reader import read_record

    record = read_record(chunks, path)
    if record.frame is None:
        return Hearing("record", findings=[item for item in record.items if isinstance(item, Finding)])
    referee = Referee(Log.begin(record.frame))
    judged = unjudged = 0
    for item in record.items:
        if not referee.stopped:
            judged = len(referee.findings)
        elif isinstance(item, Noted):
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
            referee.hear_noted(item)
        except UsageError as error:
            referee.stop(unreadable(item.line, str(error)))
            break
    return Hearing("record", referee, excused(referee, referee.findings), record.notes)


def _replay(reader: LogReader, where: str | None) -> Log:
    frame = _frame(reader, verify=False)
    if isinstance(frame, Finding):
        raise invalid_log(where, [frame])
    log = _fold_all(Log.begin(frame), reader, where)
    if log.version < 0:
        raise invalid_log(where, [unreadable(reader.header_line, _EMPTY)])
    return log


def _fold_all(log: Log, reader: LogReader, where: str | None) -> Log:
    misfit = None
    for item in reader.entries(log.frame, log.head):
        if isinstance(item, Broken):
            raise invalid_log(where, [unreadable(item.line, item.message)])
        offset = item.line - log.version - 1
        try:
            after = fold(log, item.entries)
        except Malformed as error:
            raise invalid_log(where, [unreadable(error.n + offset, str(error), error.n)]) from None
        n = after.position.halted
        if n != log.position.halted:
            misfit = None if n is None or after.entry(n).written else unreadable(n + offset, _MISFIT, n)
        log = after.packed()
    if misfit:
        raise invalid_log(where, [misfit])
    return log
