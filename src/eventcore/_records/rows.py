"""Goes through the lines below the header, and tells play from titles, signatures and slips."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from eventcore._base.text import slip_of, words
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK
from eventcore._records.header import RecordHeader
from eventcore._records.lines import BRACKETS, LineParser
from eventcore._records.parsed import (
    Caveat,
    Notes,
    ParsedLine,
    has_a_move,
    has_a_statement,
    makes_sense,
    refused,
)
from eventcore._records.sheets import ERROR, NO_VALUE, Sheet
from eventcore._records.statements import KEYWORDS
from eventcore._records.text import TITLE_LINES, UNPLACED, cell_text, cells

_ROWS_OF_TITLES = 3
_REMARKS = 20_000
_LONGEST_LOOKED_INTO = 500
# A line that makes no sense counts as at least so many bytes of junk, as even a short one takes time.
_LEAST_JUNK = 100
_WRAPPED = "The move on line {} seems to be wrapped onto line {}. Write it on one line."
_UNPLACED = (
    "The notes could not be transcribed here. Write the moves in place of this line, or put # before it."
)
_ONLY_NUMBERED = re.compile(r'"?\d++\.?"?[,;\t][,;\t" ]*+')
# The remarks come first, so that nothing in them is parted. `R1:` is a label.
_RUN_TOGETHER = re.compile(rf"{BRACKETS}|#.*|//.*|(?<!\w)(?P<name>[^\W\d_]++)(?P<move>\d[\w+]*+)(?!\s?:)")


class Row(Struct, frozen=True):
    """What a line says. A round of a sheet has `cells` instead."""

    line: int
    parsed: ParsedLine = ()
    cells: list[ParsedLine] | None = None


class Rows:
    def __init__(self, header: RecordHeader, parser: LineParser, lines: list[str], notes: Notes) -> None:
        """`lines` are those below the header."""
        self._start, self._position_lines = header.last_line + 1, header.position_lines
        self._parser, self._lines, self._notes = parser, lines, notes
        above = (Sheet.under(title, parser) for title in reversed(header.titles))
        self._sheet = next((each for each in above if each and not each.seats), None)
        self._moved = False
        self._sheets = self._remarks = 0

    def __iter__(self) -> Iterator[Row]:
        """Each row is held back until the next is read, which may show that it is only half of a move."""
        held: Row | None = None
        junk = 0
        for number, line in enumerate(self._lines, self._start):
            if not line or (line[0] == "#" and self._is_a_remark_too_many(number)):
                continue
            if parsed := not (self._sheet and self._sheet.seats) and self._parser.parse_plain(line):
                row, self._moved = Row(number, parsed), self._moved or has_a_move(parsed)
            elif line.strip() == "--" and self._is_signature(number):
                self._notes.add(Caveat.SIGNATURE, number)
                break
            elif self._is_skipped(number, line):
                continue
            elif makes_sense(said := _all_of(row := self._row(number))):
                self._moved = self._moved or has_a_move(said)
                self._parser = self._parser.after(said)
                if self._sheet:
                    self._sheet.parser = self._parser
            else:
                junk += max(len(line), _LEAST_JUNK)
                if held and held.line == number - 1 and not row.cells and self._is_wrapped(held):
                    held, row = None, Row(number, refused(_WRAPPED.format(number - 1, number)))
            if held:
                yield held
            held = row
            if junk > JUNK_BYTES:
                yield held
                held = Row(number, refused(TOO_MUCH_JUNK))
                break
        if held:
            yield held

    def _row(self, number: int) -> Row:
        line, sheet = self._line(number), self._sheet
        if line.lstrip().startswith(f"{UNPLACED} "):
            return Row(number, refused(_UNPLACED))
        if sheet and not sheet.seats:
            return Row(number, sheet.move(line))
        if sheet and (said := sheet.round(line)) is not None:
            return Row(number, cells=said)
        if ERROR.search(line):
            # Without titles, an error may stand for the row's number, but not for anything else.
            first, *others = (cell_text(cell) for cell in cells(line))
            if any(map(ERROR.fullmatch, others if others[1:] else [first, *others])):
                return Row(number, refused(NO_VALUE))
            line = line.replace(first, "", 1) if ERROR.fullmatch(first) else line
        return Row(number, self._parser.parse(self._parted(number, line)))

    # What is not play

    def _is_a_remark_too_many(self, number: int) -> bool:
        """Counts a line that begins with `#`, unless that may be the first cell of a sheet's row."""
        if self._sheet or ERROR.match(self._line(number)):
            return False
        self._remarks += 1
        if self._remarks == _REMARKS + 1:
            self._notes.add(Caveat.MANY_REMARKS, number)
        return self._remarks > _REMARKS

    def _is_skipped(self, number: int, line: str) -> bool:
        """Titles of columns stand above the first move, and may be repeated further down."""
        if number in self._position_lines:
            return True
        is_repeated = self._sheet and self._sheet.has_the_titles(line)
        if not is_repeated and (sheet := self._sheet_at(number)):
            self._sheet, self._sheets, is_repeated = sheet, self._sheets + 1, True
            self._notes.others += sheet.notes()
        if self._sheet and is_repeated:
            if not (self._sheet.seats or self._sheet.is_an_export):
                self._notes.add(Caveat.COLUMN_TITLES, number)
        elif _ONLY_NUMBERED.fullmatch(line) and not (self._sheet and 0 in self._sheet.seats):
            self._notes.add(Caveat.EMPTY_ROW, number)
        elif not (self._moved or self._sheet) and self._heads_a_sheet(number):
            self._notes.add(Caveat.TITLE, number)
        else:
            return False
        return True

    def _sheet_at(self, number: int) -> Sheet | None:
        """`Lunch, then coffee` is a row of titles only with cells below it."""
        is_settled = self._sheet and (self._sheet.seats or self._sheet.is_an_export)
        if self._moved or is_settled or self._sheets == _ROWS_OF_TITLES:
            return None
        line, below = self._line(number), self._below(number, 5)
        sheet = Sheet.under(self._parted(number, line), self._parser)
        is_prose = re.search(r", |=|^\W*+\w++:", line) and not any(cells(each)[1:] for each in below)
        return sheet if sheet and (sheet.seats or not is_prose) else None

    def _heads_a_sheet(self, number: int) -> bool:
        """Whether the line is text directly above the titles of the columns, such as `Second evening`."""
        line, names = self._line(number), self._parser.statements.names
        filled = (at for at, each in enumerate(self._below(number, 5), number + 1) if each.strip(' ,;\t"'))
        if makes_sense(self._parser.parse(line)) or not any(map(self._sheet_at, islice(filled, 1))):
            return False
        typed = self._parser.words_of(line)
        return not any(names.splits(typed)) and not slip_of("".join(typed[:1]), (*names.names, *KEYWORDS))

    def _is_signature(self, number: int) -> bool:
        """Two dashes with play below them only divide the lines."""
        below = range(number + 1, self._start + len(self._lines))
        return len(below) <= TITLE_LINES and not any(has_a_statement(_all_of(self._row(at))) for at in below)

    def _is_wrapped(self, row: Row) -> bool:
        """Whether a line and the next, which makes no sense alone, would make sense as one."""
        first, second = self._line(row.line), self._line(row.line + 1)
        if len(first + second) > _LONGEST_LOOKED_INTO or "#" in first + second[:1]:
            return False
        return any(each.what for each in row.parsed) and makes_sense(self._parser.parse(f"{first} {second}"))

    # Names that are run together with their moves

    def _parted(self, number: int, line: str) -> str:
        """`Red3` as `Red 3`, and `R3` too if that is the record's style. Otherwise it might head round 3."""

        def parted(found: re.Match[str]) -> str:
            if (seat := self._seat_run_together(found)) is None:
                return found[0]
            if words(found["name"]) != words(self._parser.context.names[seat]):
                if not self._runs_together:
                    return found[0]
                self._notes.add(Caveat.RUN_TOGETHER, number)
            return f",{found['name']} {found['move']}"

        return _RUN_TOGETHER.sub(parted, line) if len(line) <= _LONGEST_LOOKED_INTO else line

    def _seat_run_together(self, found: re.Match[str]) -> int | None:
        """A space `s1`, or a player `P1`, is one word."""
        names, vocabulary = self._parser.statements.names, self._parser.context.variant.vocabulary
        word = words(found[0])
        if not found["name"] or names.fitting(word) or any(word in kind for kind in vocabulary.values()):
            return None
        return names.whole(words(found["name"]))

    @cached_property
    def _runs_together(self) -> bool:
        """The first two such words must name two players, and no move may be written as `R 3`."""
        text = "\n".join(line[:_LONGEST_LOOKED_INTO] for line in islice(filter(None, self._lines), 100))
        seats = (
            seat
            for found in _RUN_TOGETHER.finditer(text)
            if (seat := self._seat_run_together(found)) is not None
        )
        spaced = re.findall(r"(?m)^(?:[^\w\n]|\d)*+(\w++):? \d", text)
        names = self._parser.statements.names
        return len({*islice(seats, 2)}) == 2 and all(names.whole(words(each)) is None for each in spaced)

    def _line(self, number: int) -> str:
        return self._lines[number - self._start]

    def _below(self, number: int, count: int) -> list[str]:
        start = number + 1 - self._start
        return self._lines[start : start + count]


def _all_of(row: Row) -> ParsedLine:
    return row.parsed if row.cells is None else tuple(chain(*row.cells))
