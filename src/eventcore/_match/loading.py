"""Reads a log for a match: judged, or only replayed."""

from contextlib import suppress

from eventcore._judge.files import more_of_a_log, read_game
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import examine, judge
from eventcore._log.components import Box
from eventcore._log.findings import InvalidLog, invalid_log, worst
from eventcore._log.history import Log
from eventcore._log.reader import LogReader
from eventcore._log.replay import replay_entries, replay_log
from eventcore._log.source import Input, chunks_of, is_short_log, label_of, sliced
from eventcore._sources.games import one_game


def load(
    source: Input, *, verify: bool, encoding: str | None, components: Box | None
) -> tuple[Log, bool | None]:
    """The log of a file that is valid or consistent and, if it was judged, whether its result is open.

    Raises InvalidLog or FileError.
    """
    where = label_of(source)
    if not verify:
        if is_short_log(source) and encoding is None:
            # Only a log that does not replay is searched for a second game.
            with suppress(InvalidLog):
                return replay_log(LogReader(iter((source,))), None), None
        source = one_game(source, encoding)
        if source.is_log:
            return replay_log(LogReader(chunks_of(source), source.first_line), where), None
    judgement = judge(read_game(source, encoding=encoding, components=components))
    return _accepted(judgement, where), judgement.result_open


def extend(log: Log, lines: bytes, *, verify: bool) -> Log:
    """The log with more entries. Raises InvalidLog, with lines counted from the first of these."""
    reader = LogReader(sliced(lines))
    return (
        _accepted(examine(more_of_a_log(log, reader)), None) if verify else replay_entries(log, reader, None)
    )


def _accepted(judgement: Judgement, where: str | None) -> Log:
    if worst(judgement.findings) or judgement.audit is None:
        raise invalid_log(where, judgement.findings)
    return judgement.audit.log
