"""Reads a log for a match: judged, or only replayed."""

from eventcore._log.findings import InvalidLog, invalid_log, unreadable, worst
from eventcore._log.history import Log
from eventcore._log.reader import LogReader
from eventcore._log.replay import replay_entries, replay_log
from eventcore._log.source import CHUNK, BadSource, Input, is_short_log, label_of, opened, path_of, sniff
from eventcore._validation.judgement import Judgement
from eventcore._validation.judging import judge_entries, judge_file, judge_record
from eventcore._validation.referee import Referee


def load(source: Input, *, verify: bool) -> Log:
    """The log of a file that is valid or consistent. Raises InvalidLog or FileError."""
    if verify:
        return _accepted(judge_file(source), label_of(source))
    if is_short_log(source):
        return replay_log(LogReader(iter((source,))), None)
    with opened(source) as chunks:
        try:
            is_log, chunks = sniff(chunks)
        except BadSource as error:
            raise invalid_log(label_of(source), [unreadable(1, str(error))]) from None
        if is_log:
            return replay_log(LogReader(chunks), label_of(source))
        return _accepted(judge_record(chunks, path_of(source)), label_of(source))


def extend(log: Log, lines: bytes, *, verify: bool) -> Log:
    """The log with more entries. Raises InvalidLog, with lines counted from the first of these."""
    reader = LogReader(lines[start : start + CHUNK] for start in range(0, len(lines), CHUNK))
    if not verify:
        return replay_entries(log, reader, None)
    referee = Referee(log)
    judge_entries(referee, reader)
    return _accepted(Judgement.of(referee), None)


def _accepted(judgement: Judgement, where: str | None) -> Log:
    if judgement.cut and not worst(judgement.findings):
        raise InvalidLog(f"{where + ': ' if where else ''}{judgement.notes[-1]}")
    if worst(judgement.findings) or judgement.referee is None:
        raise invalid_log(where, judgement.findings)
    return judgement.referee.log
