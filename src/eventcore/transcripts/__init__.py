"""Turns free notes into a typed record, for a person to confirm.

It knows no game and no grammar. `_setting` finds the game and the players. `_pieces` cuts the notes at each
name, and keeps the numbers and the words of the game's word list. `_walk` then goes through the game, and
looks among the `_moves` for one of which each piece is true.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UsageError
from eventcore._judge.files import read_text
from eventcore._judge.verdict import examine
from eventcore._log.components import Box, read_box
from eventcore._log.context import new_context
from eventcore._log.history import Log
from eventcore._log.source import GameText, Input
from eventcore._records.header import Header
from eventcore._records.reader import read_lines
from eventcore._records.text import UNPLACED
from eventcore._records.writer import as_record
from eventcore._sources.games import one_game
from eventcore.transcripts._pieces import cut
from eventcore.transcripts._setting import setting_of
from eventcore.transcripts._walk import Search

__all__ = ["Transcription", "transcribe"]

_LONGEST = 256 * 1024


class Transcription(Struct, frozen=True):
    """`text` is a typed record, in which each line has the words that it was made from as a remark."""

    text: str

    @property
    def unplaced(self) -> tuple[int, ...]:
        """The numbers of the lines that begin with `??`, as they have words that could not be placed."""
        return tuple(n for n, line in enumerate(self.text.split("\n"), 1) if line.startswith(f"{UNPLACED} "))

    @property
    def complete(self) -> bool:
        """Whether every piece of the notes was placed."""
        return not self.unplaced


def transcribe(
    source: Input,
    *,
    game: str | None = None,
    players: Sequence[str] | None = None,
    components: Box | None = None,
    encoding: str | None = None,
) -> Transcription:
    """The notes of one game as a record. `source` is a path, bytes or a binary file of text or of a sheet.

    A move that breaks a rule is written as it was played, for `validate` to judge. Below a record's header,
    the lines that are readable already are kept. So a transcript can be corrected and transcribed again.

    Raises UsageError if the notes show no game, no players or no move, and FileError or SetupError.
    """
    notes = replace(one_game(source, encoding), _components=read_box(components))
    lines = _lines_of(notes)
    header = Header(notes, lines)
    # `Players: 3 (Red first, then Blue)` is no record's header, though it can be read as one.
    if not header.context or header.findings or game or players or not _names_only(header.context.names):
        setting = setting_of(notes, lines, game, players)
        context = new_context(**setting)
        walk = Search(context).transcript([*cut(context, lines)])
        if all(line.startswith("#") for line in walk.lines):
            raise UsageError("No move was found in the notes. Each needs a player's name, and English words.")
        context = new_context(**setting, meta={"passes": "omitted"} if walk.omits_passes else None)
        lines = [*as_record(Log.begin(context), {}).split("\n")[:-1], *walk.lines]
    elif any(finding.is_damage for finding in examine(read_text(notes)).findings):
        blocks = [*cut(header.context, lines[header.end :], is_a_record=True)]
        walk = Search(header.context).transcript(blocks)
        lines = [*lines[: header.end], "", *walk.lines]
        if walk.omits_passes and "passes" not in header.keys:
            lines.insert(header.keys["players"] + 1, "passes: omitted")
    return Transcription("\n".join(lines).rstrip("\n") + "\n")


def _names_only(names: Sequence[str]) -> bool:
    return not any(
        name.count("(") != name.count(")") or " and " in name or name.count(" ") > 2 for name in names
    )


def _lines_of(notes: GameText) -> list[str]:
    if notes.is_log or notes.format:
        raise UsageError("This is a log or a file in a game's own format, which needs no transcript.")
    if len(notes.content) > _LONGEST:
        raise UsageError(f"The notes are past the limit of {_LONGEST // 1024} KiB for a transcript.")
    lines, fault = read_lines(notes)
    if fault:
        raise UsageError(f"Line {fault.line}: {fault.message}")
    return lines
