"""Reads a log or a typed record and puts it before a referee. Unseen cards are counted, not deduced."""

from collections.abc import Iterator

from eventcore._base import limits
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
from eventcore._validation.chain import Chain
from eventcore._validation.judgement import TOO_MANY, Judgement
from eventcore._validation.logged import add_entries
from eventcore._validation.referee import Referee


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
            add_entries(referee, item.line, whole)
        for finding in breaks:
            referee.stop(finding)
            junk += reader.entry_size


def judge_record(chunks: Iterator[bytes], path: str | None) -> Judgement:
    # Imported on first use, as a command that reads only logs should start quickly.
    from eventcore._records.lines import read_text
    from eventcore._validation.records import judge_text

    return judge_text(read_text(chunks, path))
