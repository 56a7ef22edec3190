"""Goes through the lines below the header, and tells play from titles, signatures and slips."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.text import Words, words
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK
from eventcore._records.header.record_header import RecordHeader
from eventcore._records.line_parser import LineParser
from eventcore._records.notes import Caveat, Notes
from eventcore._records.parsed import Parsed, ParsedLine, Played, Slip, Together, has_a_statement, makes_sense
from eventcore._records.run_together import RunTogether
from eventcore._records.sheets.aligned import with_tabs
from eventcore._records.sheets.columns import Columns, could_be_titles, is_numbered_blank
from eventcore._records.sheets.grid import Grid
from eventcore._records.sheets.titled import TitledCells
from eventcore._records.text.cells import content, has_separator
from eventcore._records.text.keys import is_field
from eventcore._records.text.times import CHAT_LINE, TIME

_ROWS_OF_TITLES = 3
_REPEATED_TITLES = 1_000
_LONGEST_TITLE = 2_000
_REMARKS = 20_000
_SIGNATURE_LINES = 200
_LONGEST_WRAPPED = 400
# A line that makes no sense counts as at least so many bytes of junk, as even a short one takes time.
_LEAST_JUNK = 100
_WRAPPED = "The move on line {} seems to be wrapped onto line {}. Write it on one line."
_TOLD_TWICE = "This may be the rest of the move before. Write the two as one, or give this one its own card."
_NO_GAPS = "If these are titles of columns, put a comma or two spaces between the cells of every row."
_FIRST_TITLE = re.compile(r'^"?#"?(?=[,;\t]| \||  )')
_CHAT_AUTHOR = re.compile(rf"(?i)(.{{1,70}}?)[\s,\u2013\u2014-]++\[?({TIME.pattern})\]?\s*")


class Row(Struct, frozen=True):
    """What a line says. A round of a sheet has `cells` instead.

    A row that `is_wrapped` is the second half of a move, and the row before it is dropped.
    """

    line: int
    parsed: ParsedLine = ()
    cells: list[ParsedLine] | None = None
    is_wrapped: bool = False


class Body:
    """A line that makes no sense as play is offered to each method named `_takes_…`, before it is a slip.

    Such a method says whether the line is of its kind, and then keeps what the line means for those below it.
    """

    def __init__(self, header: RecordHeader, parser: LineParser, lines: list[str], notes: Notes) -> None:
        """`lines` are those below the header."""
        assert header.context is not None
        self._players = header.context.variant.players
        self._start = header.last_line + 1
        self._position_lines = header.position_lines
        self._parser, self._lines, self._notes = parser, lines, notes
        self._columns: Columns | None = None
        self._grid: Grid | None = None
        titles = list(filter(could_be_titles, header.title))
        self._titles = set(map(words, titles))
        self._titled = TitledCells.under(titles[-1]) if titles else None
        self._run_together = RunTogether(header.context, parser, lines)
        self._moved = False
        self._remarks = 0
        self._author: str | None = None
        """In a chat that puts the name and the time on a line of their own, that line."""

    def rows(self) -> Iterator[Row]:
        """Each row is held back until the next is read, which may show that it is only half of a move."""
        held: Row | None = None
        for row in self._rows():
            if row.is_wrapped:
                held = None
            if held:
                yield held
            held = row
            self._moved = self._moved or bool(row.cells) or any(map(_is_a_move, row.parsed))
        if held:
            yield held

    def _rows(self) -> Iterator[Row]:
        junk = last = 0
        before: ParsedLine = ()
        for number, line in enumerate(self._lines, self._start):
            if not line or (line[0] == "#" and self._is_a_remark_too_many(number)):
                continue
            if parsed := self._grid is None and self._parser.parse_plain(line):
                yield Row(last := number, before := parsed)
            elif self._is_signature(number, line):
                self._notes.add(Caveat.SIGNATURE, number)
                return
            elif row := self._row(number, line):
                if not all(map(makes_sense, row.cells or [row.parsed])):
                    junk += max(len(line), _LEAST_JUNK)
                    if last == number - 1 and self._is_wrapped(last):
                        row = Row(number, (Parsed(Slip(_WRAPPED.format(last, number))),), is_wrapped=True)
                elif "?" not in line and _tells_a_move_twice((*before, *row.parsed)):
                    row = Row(number, (Parsed(Slip(_TOLD_TWICE)),))
                yield row
                last, before = number, row.parsed
            if junk > JUNK_BYTES:
                yield Row(number, (Parsed(Slip(TOO_MUCH_JUNK)),))
                return

    def _is_a_remark_too_many(self, number: int) -> bool:
        """Counts a line that begins with `#`, unless that may be the first cell of a sheet's row."""
        self._remarks += self._columns is None
        if self._remarks == _REMARKS + 1:
            self._notes.add(Caveat.MANY_REMARKS, number)
        return self._remarks > _REMARKS

    def _row(self, number: int, line: str) -> Row | None:
        """None for a line that has nothing to judge."""
        arranged, stamps = self._columns.arrange(line) if self._columns else (line, {})
        if not arranged or number in self._position_lines:
            return None
        if is_numbered_blank(arranged):
            self._notes.add(Caveat.EMPTY_ROW, number)
            return None
        if self._takes_columns(line):
            return None
        if self._grid and (cells := self._grid.row(line)) is not None:
            return Row(number, cells=cells) if any(cells) else None
        parsed = self._parser.parse(arranged)
        if not makes_sense(parsed):
            if parted := self._run_together.parse(arranged):
                parsed = parted
            elif self._takes_author(line) or self._takes_column_titles(number) or self._takes_title(number):
                return None
            elif not self._columns and (by_titles := self._by_titles(line)):
                parsed = by_titles
            elif not self._moved and self._is_titles_without_gaps(line):
                parsed = (Parsed(Slip(_NO_GAPS)),)
            else:
                parsed = next(filter(makes_sense, map(self._parser.parse, self._as_in_a_chat(line))), parsed)
        return Row(number, tuple(replace(each, **stamps) for each in parsed)) if parsed else None

    def _by_titles(self, line: str) -> ParsedLine:
        """What a row says by its titles, even if that is a slip. Nothing, if they make no difference."""
        parsed = self._titled.parse(line, self._parser) if self._titled else ()
        return () if parsed == self._parser.parse(line) else parsed

    def _takes_columns(self, line: str) -> bool:
        """The titles of a sheet whose columns have a meaning: those of `to_csv`, or the players' names."""
        if self._grid:
            return _as_titles(line) in self._titles
        if self._moved or self._columns:
            return False
        self._columns = Columns.under(line)
        self._grid = None if self._columns else Grid.under(line, self._parser, self._players)
        if found := self._columns or self._grid:
            self._titles.add(_as_titles(line))
            self._notes.others += found.notes()
        return found is not None

    def _takes_column_titles(self, number: int) -> bool:
        """Any other row of titles. It stands above the first move, and may be repeated further down."""
        text = content(with_tabs(self._line(number)))
        taken = len(self._notes.lines.get(Caveat.COLUMN_TITLES, ()))
        if taken >= _REPEATED_TITLES or not could_be_titles(text):
            return False
        is_late = self._moved or self._columns or taken >= _ROWS_OF_TITLES
        if words(text) not in self._titles and (is_late or not self._heads_a_table(number)):
            return False
        self._titles.add(words(text))
        self._titled = TitledCells.under(self._line(number))
        self._notes.add(Caveat.COLUMN_TITLES, number)
        return True

    def _heads_a_table(self, number: int) -> bool:
        """Whether the line is a row of titles. `Lunch, then coffee` is one only with cells below it."""
        text = content(with_tabs(self._line(number)))
        below = map(self._line, range(number + 1, number + 6))
        in_a_table = could_be_titles(text) and (", " not in text or any(map(has_separator, below)))
        return in_a_table and not is_field(text) and not self._parser.is_a_row_with_a_slip(text)

    def _takes_title(self, number: int) -> bool:
        """A line or two of text directly above the titles of the columns, such as `Second evening`."""
        taken = len(self._notes.lines.get(Caveat.TITLE, ()))
        if self._moved or self._columns or self._grid or taken >= _ROWS_OF_TITLES:
            return False
        filled = (
            each for each in range(number, number + 10) if _as_titles(self._line(each)[:_LONGEST_TITLE])
        )
        for each in islice(filled, _ROWS_OF_TITLES + 1):
            if len(line := self._line(each)) > _LONGEST_TITLE:
                break
            is_grid = Grid.under(line, self._parser, self._players)
            if each > number and (is_grid or Columns.under(line) or self._heads_a_table(each)):
                self._notes.add(Caveat.TITLE, number)
                return True
            if self._parser.is_meant_as_play(line):
                break
        return False

    def _is_titles_without_gaps(self, line: str) -> bool:
        """Below `Red Blue`, nothing would show whose the middle word of `5 score 4` is."""
        if len(line) > _LONGEST_TITLE:
            return False
        typed = words(line)
        with_commas = ",".join(typed) if len(typed) <= self._players + 2 else ""
        is_a_move = any(self._parser.names.splits(typed)) and len(typed) > self._players
        return not is_a_move and Grid.under(with_commas, self._parser, self._players) is not None

    def _as_in_a_chat(self, line: str) -> Iterator[str]:
        """What the line may mean as a message of a chat.

        Below an author's line, `3` is that player's move. And `[19:03] Red: Blue 4` only tells Blue's move.
        """
        if self._author:
            yield f"{self._author} {line}"
        if found := re.match(CHAT_LINE, line):
            yield f"[{found[1]}] {line[found.end() :]}"

    def _takes_author(self, line: str) -> bool:
        """A chat's line with only a player's name and a time, such as `Red - Today at 7:02 PM`."""
        found = _CHAT_AUTHOR.fullmatch(line)
        if found and any(not rest for _, rest in self._parser.names.splits(words(found[1]))):
            self._author = f"[{found[2]}] {found[1]}:"
            return True
        return False

    def _is_signature(self, number: int, line: str) -> bool:
        """Two dashes with play below them only divide the lines."""
        last = self._start + len(self._lines) - 1
        if line.strip() != "--" or last - number > _SIGNATURE_LINES:
            return False
        return not any(self._is_play(self._line(each)) for each in range(number + 1, last + 1))

    def _is_play(self, line: str) -> bool:
        rows = (self._grid and self._grid.row(line)) or [self._parser.parse(line)]
        return any(map(has_a_statement, rows))

    def _is_wrapped(self, number: int) -> bool:
        """Whether this line and the next, which makes no sense alone, make sense as one."""
        one, other = self._line(number), self._line(number + 1)
        if self._grid or len(one + other) > _LONGEST_WRAPPED:
            return False
        joined = self._parser.parse(f"{one} {other}")
        return (
            makes_sense(joined) and "#" not in one and any(parsed.what for parsed in self._parser.parse(one))
        )

    def _line(self, number: int) -> str:
        index = number - self._start
        return self._lines[index] if index < len(self._lines) else ""


def _is_a_move(parsed: Parsed) -> bool:
    return isinstance(parsed.what, Played | Together)


def _tells_a_move_twice(parsed: ParsedLine) -> bool:
    """After `Red plays a 3`, `Red moves to 7` need not be another move with an unknown card."""
    moves = (each.what for each in parsed if isinstance(each.what, Played))
    return any(one.seat == other.seat and (other.text or "")[:2] == "? " for one, other in pairwise(moves))


def _as_titles(line: str) -> Words:
    """The words of a line, were it a row of titles, of which the first may be `#`."""
    return words(content(_FIRST_TITLE.sub("No", line)))
