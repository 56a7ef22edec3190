"""Takes from the lines above the first move those that set the match up, and leaves the others to be read."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eventcore._base import limits
from eventcore._base.errors import FileError, SetupError, UnreadableMove
from eventcore._base.text import visible, words
from eventcore._log.context import MatchContext, new_context
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import GameText
from eventcore._records import fields
from eventcore._records.lines import LineParser, line_parser_for
from eventcore._records.parsed import Caveat, Caveats, has_a_move, makes_sense
from eventcore._records.sheets import Sheet, is_play
from eventcore._records.text import KEYS, REQUIRED_KEYS, TITLE_LINES, cells, content, field_of, free_text

# So many lines below the header may be headings or titles of columns.
_ROWS_OF_TITLES = 4


class Header:
    """It is read in two passes, as it takes the players' names to tell `Red: 3` from `table: 3`.

    The first reads its own keys, such as `game:`. The second adds the title, the other fields, the position
    and the titles of columns. There is a `context` if the moves can be read, even if `findings` forbid
    judging them. Lines are known by their index, `at`.
    """

    def __init__(self, source: GameText, lines: list[str]) -> None:
        self.rest = lines.copy()
        """The record's lines. Of one that the header has taken, only the comment is left."""
        self.keys: dict[str, int] = {}
        self.end = 0
        """The index after the last line that sets the match up."""
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.caveats = Caveats()
        self.context: MatchContext | None = None
        self.sheet: Sheet | None = None
        self._source, self._lines = source, lines
        self._setup: dict[str, Any] = {"seed": None, "options": {}, "meta": {}}
        self._position: dict[int, str] = {}
        if self._find_its_keys() and (plain := self._from_its_keys()):
            self._take_other_lines(line_parser_for(plain))
            self.context = self._completed(plain)
        self.findings.sort(key=lambda finding: finding.line)

    def _find_its_keys(self) -> bool:
        """Whether the required ones are there. `game: peng` goes before a title `Game, set and match`."""
        top, keys, with_a_colon = {}, self.keys, set[str]()
        for at, text in self._filled():
            if not (field := field_of(text)) and text and keys.keys() >= {*REQUIRED_KEYS}:
                break
            top[at] = text
            if field and field.key in KEYS and field.is_a_row:
                keys.setdefault(field.key, at)
            elif field and field.key in with_a_colon:
                self._refuse(at, f"The header has a second '{field.key}:' line.")
            elif field and field.key in KEYS:
                keys[field.key], with_a_colon = at, {*with_a_colon, field.key}
        absent = [key for key in KEYS if key not in keys]
        for at, text in top.items() if keys else ():
            if at in keys.values() or text.lower() == "sep=":
                self._take(at)
            elif slip := fields.misspelt_key(text, absent):
                self._refuse(at, slip)
        if (is_complete := keys.keys() >= {*REQUIRED_KEYS}) or self.findings:
            return is_complete
        what = "The header has" if keys else "This is neither a log nor a typed record: it has"
        where = f" in its first {TITLE_LINES} lines" if len(top) >= TITLE_LINES else ""
        cause = f"{what} no line that begins with '{absent[0]}:'{where}."
        command = f"eventcore transcribe {visible(shlex.quote(self._source.path or 'FILE'))}"
        self._refuse(min(keys.values(), default=0), f"{cause} To make a record of free notes, run: {command}")
        return False

    def _from_its_keys(self) -> MatchContext | None:
        game, setup = None, self._setup
        with self._reading("game") as line:
            game = fields.game_named(fields.value_in(line))
        if game is None:
            return None
        with self._reading("revision") as line:
            game = fields.revision_in(game, line)
        with self._reading("options") as line:
            setup["options"] = fields.options_in(game, line)
        with self._reading("passes") as line:
            setup["meta"] = {"passes": "omitted"} if fields.omits_passes(game, line) else {}
        with self._reading("components") as line:
            setup["components"] = fields.box_in(game, line, self._source, self.notes)
        with self._reading("players") as line:
            players = fields.players_in(game, line, below=(text for _, text in self._filled()))
            context = new_context(game, players, **setup)
            return context if "components" in setup else None
        return None

    def _take_other_lines(self, parser: LineParser) -> None:
        """Goes on until a line below the keys is a move, or may be one."""
        first, moves_begin = min(self.keys.values()), self._end_of_its_paragraph(parser)
        doubtful, has_titles = list[int](), False
        for at, text in self._filled():
            line = self.rest[at]
            is_a_title = at < first and fields.is_a_title(parser, line)
            if self._take_a_setting(at, parser, is_a_title=is_a_title) or (at < first and not is_a_title):
                continue
            if is_a_title:
                self._take_as_meta(at, "title", text, parser)
                if (sheet := Sheet.under(line, parser)) and not sheet.seats:
                    self.sheet = sheet
            elif text and at >= self.end and (has_titles or len(doubtful) == _ROWS_OF_TITLES):
                return
            elif field := fields.meta_in(parser, line, may_be_a_move=at >= moves_begin):
                self._take_as_meta(at, field.key, field.value, parser)
            elif (sheet := Sheet.under(line, parser)) and (sheet.names_the_players or not self._is_prose(at)):
                self._take_titles(at, sheet, above=doubtful[-1:])
                doubtful, has_titles = [*doubtful, at], sheet.names_the_players and at >= self.end
            elif not (makes_sense(parsed := parser.parse(line)) or is_play(parser, words(text[:1000]))):
                doubtful.append(at)
            elif at >= self.end and (has_a_move(parsed) or not makes_sense(parsed)):
                return

    def _take_a_setting(self, at: int, parser: LineParser, *, is_a_title: bool) -> bool:
        """Whether the line is an option or a position."""
        try:
            if option := fields.option_in(parser, self.rest[at], may_be_a_title=is_a_title):
                fields.choose(self._setup["options"], *option)
            elif not is_a_title and (stated := fields.position_in(parser, self.rest[at])):
                self._position[at] = stated
            else:
                return False
        except (SetupError, UnreadableMove) as error:
            self._refuse(at, str(error))
        self._take(at)
        return True

    def _take_as_meta(self, at: int, key: str, value: str, parser: LineParser) -> None:
        if caveat := fields.caveat_on(parser, content(self.rest[at])):
            self._note(at, caveat)
        if value := free_text(value):
            meta = self._setup["meta"]
            meta[key] = f"{meta[key]}\n{value}" if key in meta else value
        self._take(at)

    def _take_titles(self, at: int, sheet: Sheet, above: list[int]) -> None:
        """Takes the titles of the columns, and a heading `above` them such as `Second evening`."""
        self.sheet, self.rest[at] = sheet, ""
        self.notes += sheet.notes()
        if sheet.needs_a_note:
            self._note(at, Caveat.COLUMN_TITLES)
        for heading in filter(self.rest.__getitem__, above):
            self._note(heading, Caveat.TITLE)
            self.rest[heading] = ""

    def _is_prose(self, at: int) -> bool:
        """Below the header, `Lunch, then coffee` is a row of titles only with cells below it."""
        has_cells_below = any(cells(line)[1:] for line in self.rest[at + 1 : at + 6])
        return at >= self.end and ", " in self.rest[at] and not has_cells_below

    def _completed(self, plain: MatchContext) -> MatchContext:
        setup, header = self._setup, plain.header
        if self.sheet and self.sheet.seats and plain.game.pass_move is not None and "passes" not in self.keys:
            setup["meta"]["passes"] = "omitted"
        stated = header.options.keys() - {*plain.assumed}
        if not self._position and (setup["meta"], setup["options"].keys()) == (header.meta, stated):
            return plain
        try:
            return new_context(plain.game, header.players, position=[*self._position.values()], **setup)
        except SetupError as error:
            self._refuse(min(self._position, default=self.keys["players"]), str(error))
            return plain

    def _end_of_its_paragraph(self, parser: LineParser) -> int:
        """The first empty line or row of titles below the keys, if there are only fields above it."""
        for at, line in enumerate(self.rest[self.end : self.end + TITLE_LINES], self.end):
            field = field_of(text := content(line))
            has_one_value = field and not (field.is_a_row and cells(field.value)[1:])
            if has_one_value and not has_a_move(parser.parse(line)):
                continue
            sheet = Sheet.under(line, parser)
            return at if not text or (sheet and sheet.names_the_players) else self.end
        return self.end

    def _filled(self) -> Iterator[tuple[int, str]]:
        """The content of the lines that are left, as far as a header can reach: it must fit a log's line."""
        count = size = 0
        for at, line in enumerate(self.rest):
            if line:
                yield at, (text := content(line))
                count, size = count + bool(text), size + max(len(line), 100)
                if count == TITLE_LINES or size > 2 * limits.LINE_BYTES:
                    return

    def _take(self, at: int) -> None:
        self.rest[at], self.end = fields.comment_in(self.rest[at]), max(self.end, at + 1)

    def _note(self, at: int, caveat: Caveat) -> None:
        self.caveats[caveat].add(self._source.first_line + at)

    def _refuse(self, at: int, message: str) -> None:
        self.findings.append(unreadable(self._source.first_line + at, message))
        self.rest[at : at + 1] = [""]

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        """Gives the line of a key, or an empty one. An error in the block becomes a finding there."""
        try:
            yield self._lines[self.keys[key]] if key in self.keys else ""
        except (SetupError, FileError) as error:
            self._refuse(self.keys.get(key, self.keys["game"]), str(error))
