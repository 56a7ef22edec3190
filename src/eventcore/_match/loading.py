"""Reads a log for a match: judged, or only replayed."""

from contextlib import suppress

from eventcore._log.findings import InvalidLog, invalid_log, worst
from eventcore._log.history import Log
from eventcore._log.reader import LogReader
from eventcore._log.replay import replay_entries, replay_log
from eventcore._log.source import Input, chunks_of, is_short_log, label_of, sliced
from eventcore._sources.games import one_game
from eventcore._validation.files import judge_entries, judge_file, judge_game
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Referee


def load(source: Input, *, verify: bool, encoding: str | None = None) -> Log:
    """The log of a file that is valid or consistent. Raises InvalidLog or FileError."""
    if verify:
        return _accepted(judge_file(source, encoding=encoding), label_of(source))
    if is_short_log(source) and encoding is None:
        # Only a log that does not replay is searched for a second game.
        with suppress(InvalidLog):
            return replay_log(LogReader(iter((source,))), None)
    game = one_game(source, encoding)
    if game.is_log:
        return replay_log(LogReader(chunks_of(game), game.first_line), label_of(source))
    return _accepted(judge_game(game), label_of(source))


def extend(log: Log, lines: bytes, *, verify: bool) -> Log:
    """The log with more entries. Raises InvalidLog, with lines counted from the first of these."""
    reader = LogReader(sliced(lines))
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
