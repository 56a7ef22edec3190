"""`validate`: a verdict on a log or a typed record."""

from collections.abc import Iterator, Mapping

from eventcore._audit.report import Report, report_on
from eventcore._base.errors import FileError
from eventcore._judge.drafts import Drafts
from eventcore._judge.files import read_game
from eventcore._judge.verdict import concluded, examine
from eventcore._log.components import Box, read_box
from eventcore._log.findings import unreadable
from eventcore._log.source import Input, path_of
from eventcore._match import Match
from eventcore._sources.games import split_games


def validate(
    source: Match | Input,
    *,
    against: Match | Input | None = None,
    options: Mapping[str, str] | None = None,
    encoding: str | None = None,
    components: Box | None = None,
) -> Report:
    """Judges a log or a typed record: a path, bytes, a binary file or a match. Bad input gives a report.

    `against` is a view that a player kept: the log must hold every entry of it. `options` asks "what if":
    the moves and draws are judged under those options, ignoring the seed and the recorded consequences.
    An option that the game does not have raises SetupError.

    `encoding` is that of the text, and an unknown one raises UsageError. `components` serve a typed record
    that names none: a components file's content or path, or "stand-in". A file of several games is
    unreadable here: name one as `FILE#2`, or use `validate_all`.
    """
    source = source.dumps() if isinstance(source, Match) else source
    path, answer, box = path_of(source), None, read_box(components)
    try:
        recorded = examine(read_game(source, encoding=encoding, components=box))
        if options:
            from eventcore._audit.what_if import what_if

            judgement, answer = what_if(recorded, options)
        else:
            judgement = concluded(recorded)
        if against is not None:
            from eventcore._audit.receipts import held_against

            judgement = held_against(judgement, recorded, against)
    except FileError as error:
        return _unread(path, error)
    return report_on(judgement, path, answer)


def validate_all(
    source: Input, *, encoding: str | None = None, components: Box | None = None
) -> Iterator[Report]:
    """A report on each game of a file, which is read as they are taken. There is always at least one.

    The file may hold logs or records end to end, or be a workbook or an archive, packed or not. Where it has
    several games, a report's `path` is `FILE#2`. Members and sheets that are no games are in the last note.
    """
    box = read_box(components)
    try:
        for game in split_games(source, encoding=encoding):
            yield validate(game, components=box)
    except FileError as error:
        yield _unread(path_of(source), error)


def _unread(path: str | None, error: FileError) -> Report:
    return report_on(examine(Drafts.unusable("log", unreadable(1, str(error)))), path)
