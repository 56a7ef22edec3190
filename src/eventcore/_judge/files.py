"""Reads the one game of a file into drafts: a log, a typed record, or a format of the game's own."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import SetupError
from eventcore._base.text import visible
from eventcore._engine.drafts import Batch
from eventcore._judge.chain import Chain
from eventcore._judge.drafts import Drafts
from eventcore._log.components import Box, read_box
from eventcore._log.context import new_context
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore._log.reader import NO_SET_UP, Broken, LogReader, read_context
from eventcore._log.registry import find_format
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK, GameText, Input, chunks_of, is_short_log
from eventcore._sources.games import one_game
from eventcore.game import Excerpt, Game, Step, Transcript, UnreadableLine
from eventcore.game._rules import RESULT


def read_game(source: Input, *, encoding: str | None = None, components: Box | None = None) -> Drafts:
    """`components` serve a typed record that names none.

    Raises FileError, or UsageError for an unknown encoding. All other trouble is a finding among the items.
    """
    if is_short_log(source) and encoding is None:
        drafts = _of_a_log(LogReader(iter((source,))))
        # A second game would have broken the first, so a sound log need not be searched for one.
        if Finding not in map(type, items := list(drafts.items())):
            return replace(drafts, items=lambda: items)
    game = one_game(source, encoding)
    return read_text(game if components is None else replace(game, _components=read_box(components)))


def read_text(game: GameText) -> Drafts:
    if game.fault and not game.content:
        drafts = Drafts.unusable("log", unreadable(game.first_line, game.fault))
    elif game.format:
        drafts = _of_an_own_format(game, game.format)
    elif game.is_log:
        drafts = _of_a_log(LogReader(chunks_of(game), game.first_line))
    else:
        return _of_a_record(game)
    return replace(drafts, notes=[*game.notes, *drafts.notes])


def more_of_a_log(log: Log, reader: LogReader) -> Drafts:
    """The reader's entries, which are to follow the log."""
    return Drafts(form="log", start=log, items=partial(_log_items, log, reader))


def _of_a_log(reader: LogReader) -> Drafts:
    context = read_context(reader, verify=True)
    if isinstance(context, Finding):
        return Drafts.unusable("log", context)
    return more_of_a_log(Log.begin(context), reader)


def _log_items(log: Log, reader: LogReader) -> Iterator[Batch | Finding]:
    """The entries, and a finding for each break in the chain of hashes."""
    chain, junk, item = Chain(log), 0, None
    for item in reader.entries(log.context):
        if junk > JUNK_BYTES:
            yield unreadable(item.line, TOO_MUCH_JUNK)
            return
        if isinstance(item, Broken):
            breaks = [*filter(None, (chain.skip(item), unreadable(item.line, item.message)))]
        else:
            breaks = chain.breaks(item.line, item.entries)
            if whole := item.entries[: breaks[0].line - item.line] if breaks else item.entries:
                yield Batch(range(item.line, item.line + len(whole)), whole)
        yield from breaks
        junk += reader.entry_size * len(breaks)
    if item is None and log.version < 0:
        yield unreadable(reader.header_line, NO_SET_UP)


def _of_a_record(game: GameText) -> Drafts:
    # Imported on first use, as a command that reads only logs should start quickly.
    from eventcore._records.reader import read_record

    record = read_record(game)
    if record.context is None:
        return Drafts(form="record", start=None, items=record.items, notes=record.notes)
    return replace(Drafts.typed(record.context, record.items), notes=record.notes)


def _of_an_own_format(text: GameText, suffix: str) -> Drafts:
    excerpt = Excerpt(text.first_line, text.content.decode(errors="replace"), text._carried or {})
    try:
        game, format = find_format(suffix)
        return _of_a_transcript(game, format.read(excerpt), excerpt.line)
    except UnreadableLine as error:
        return Drafts.unusable("record", unreadable(error.line, visible(error.message)))
    except SetupError as error:
        return Drafts.unusable("record", unreadable(excerpt.line, str(error)))


def _of_a_transcript(game: Game[Any], transcript: Transcript, first_line: int) -> Drafts:
    """Raises SetupError."""
    setup: dict[str, Any] = {
        name: getattr(transcript, name) for name in ("options", "components", "meta", "position")
    }
    context = new_context(game, transcript.players, seed=None, **setup)

    def items() -> Iterator[Batch | Finding]:
        steps = transcript.steps
        if not steps or steps[0].seat is not None:
            steps = [Step(first_line), *steps]
        end = [*[step.seat for step in steps], None].index(None, 1)
        yield Batch([step.line for step in steps[:end]], steps[:end])
        if end < len(steps):
            yield unreadable(
                steps[end].line, "A step without a seat is the set-up, which can only come first."
            )
        if fault := transcript.fault:
            yield unreadable(fault.line, visible(fault.message))

    def false_results(state: Any) -> Iterable[Finding]:
        for line, message in transcript.false_results(state) if transcript.false_results else ():
            yield Finding(line, "illegal", RESULT.id, visible(message))

    def other_layouts() -> Iterable[tuple[str, Drafts]]:
        for question, other in transcript.other_layouts() if transcript.other_layouts else ():
            yield visible(question), _of_a_transcript(game, other, first_line)

    return Drafts(
        form="record",
        start=Log.begin(context),
        items=items,
        notes=[*map(visible, transcript.notes)],
        false_results=false_results,
        other_layouts=other_layouts,
    )
