"""Reads a log or a typed record and puts it before a referee. Unseen cards are counted, not deduced."""

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._log.components import Box, read_box
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore._log.reader import NO_SET_UP, Broken, LogReader, read_context
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK, GameText, Input, chunks_of, is_short_log
from eventcore._sources.games import one_game
from eventcore._validation.chain import Chain
from eventcore._validation.judgement import TOO_MANY, Judgement
from eventcore._validation.logged import add_entries
from eventcore._validation.referee import Referee


def judge_file(source: Input, *, encoding: str | None = None, components: Box | None = None) -> Judgement:
    """Judges the one game of a file. `components` serve a typed record that names none.

    Raises FileError, or UsageError for an unknown encoding. All other trouble is a finding.
    """
    if is_short_log(source) and encoding is None:
        judgement = _judge_log(LogReader(iter((source,))))
        # A second game would have broken the first, so a sound log need not be searched for one.
        if not judgement.breaks:
            return judgement
    return judge_game(with_components(one_game(source, encoding), components))


def with_components(game: GameText, components: Box | None) -> GameText:
    """The game, to be judged with that box unless it names its own. Raises FileError or SetupError."""
    return game if components is None else replace(game, _components=read_box(components))


def judge_game(game: GameText) -> Judgement:
    if game.fault and not game.content:
        judgement = Judgement("log", findings=[unreadable(game.first_line, game.fault)])
    elif game.format:
        from eventcore._validation.transcripts import judge_in_own_format

        judgement = judge_in_own_format(game, game.format)
    elif game.is_log:
        judgement = _judge_log(LogReader(chunks_of(game), game.first_line))
    else:
        judgement = _judge_record(game)
    return replace(judgement, notes=[*game.notes, *judgement.notes]) if game.notes else judgement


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
    for item in reader.entries(referee.context):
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


def _judge_record(game: GameText) -> Judgement:
    # Imported on first use, as a command that reads only logs should start quickly.
    from eventcore._records.lines import read_text
    from eventcore._validation.records import judge_text

    return judge_text(read_text(game))
