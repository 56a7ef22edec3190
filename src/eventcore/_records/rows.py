"""Goes through the lines below the header, and tells play from titles, signatures and slips."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from eventcore._base.text import words
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK
from eventcore._records.header import RecordHeader
from eventcore._records.lines import BRACKETS, LineParser
from eventcore._records.parsed import (
    Caveat,
    Notes,
    ParsedLine,
    count_moves,
    has_a_statement,
    makes_sense,
    refused,
)
from eventcore._records.sheets import ERROR, Sheet, without_an_error_in_front
from eventcore._records.text import UNPLACED, cells, content

_ROWS_OF_TITLES = 3
_REMARKS = 20_000
_SIGNATURE_LINES = 200
_LONGEST_LOOKED_INTO = 500
# A line that makes no sense counts as at least so many bytes of junk, as even a short one takes time.
_LEAST_JUNK = 100
_WRAPPED = "The move on line {} seems to be wrapped onto line {}. Write it on one line."
_UNPLACED = "These words could not be transcribed. Write their moves in their place, or put # before them."
_ONLY_NUMBERED = re.compile(r'"?\d++\.?"?[,;\t][,;\t" ]*+')
# The remarks come first, so that nothing in them is parted. `R1:` is a label.
_RUN_TOGETHER = re.compile(rf"{BRACKETS}|#.*|//.*|(?<!\w)(?P<name>[^\W\d_]++)(?P<move>\d[\w+]*+)(?!\s?:)")
_LINES_THAT_SET_THE_STYLE = 100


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
        self._titles = self._remarks = 0

    def __iter__(self) -> Iterator[Row]:
        """Each row is held back until the next is read, which may show that it is only half of a move."""
        held: Row | None = None
        junk = 0
        for number, line in enumerate(self._lines, self._start):
            if not line or (line[0] == "#" and self._is_a_remark_too_many(number)):
                continue
            if parsed := not (self._sheet and self._sheet.seats) and self._parser.parse_plain(line):
                row, self._moved = Row(number, parsed), self._moved or count_moves(parsed) > 0
            elif self._is_signature(number, line):
                self._notes.add(Caveat.SIGNATURE, number)
                break
            elif (found := self._row(number, line)) is None:
                continue
            elif all(map(makes_sense, (row := found).cells or [row.parsed])):
                self._moved = self._moved or bool(row.cells or count_moves(row.parsed))
                self._parser = self._parser.after(chain(*row.cells or [row.parsed]))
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

    def _is_a_remark_too_many(self, number: int) -> bool:
        """Counts a line that begins with `#`, unless that may be the first cell of a sheet's row."""
        self._remarks += self._sheet is None and not ERROR.match(self._line(number))
        if self._remarks == _REMARKS + 1:
            self._notes.add(Caveat.MANY_REMARKS, number)
        return self._remarks > _REMARKS and self._sheet is None and not ERROR.match(self._line(number))

    def _row(self, number: int, line: str) -> Row | None:
        """None for a line that has nothing to judge."""
        sheet = self._sheet
        if line.lstrip().startswith(f"{UNPLACED} "):
            return Row(number, refused(_UNPLACED))
        if _ONLY_NUMBERED.fullmatch(line) and not (sheet and 0 in sheet.seats):
            self._notes.add(Caveat.EMPTY_ROW, number)
            return None
        if number in self._position_lines or self._takes_titles(number, line):
            return None
        if sheet and sheet.seats and (said := sheet.round(line)) is not None:
            return Row(number, cells=said) if said else None
        if sheet and not sheet.seats:
            parsed = sheet.move(line)
        else:
            bare = without_an_error_in_front(line) if ERROR.search(line) else line
            parsed = self._parser.parse(self._parted(number, bare)) if isinstance(bare, str) else bare
        if not makes_sense(parsed) and self._is_a_title(number):
            self._notes.add(Caveat.TITLE, number)
            return None
        return Row(number, parsed) if parsed else None

    def _takes_titles(self, number: int, line: str) -> bool:
        """Titles of columns stand above the first move, and may be repeated further down."""
        if not (self._sheet and self._sheet.has_the_titles(line)):
            if (sheet := self._sheet_at(number)) is None:
                return False
            self._sheet, self._titles = sheet, self._titles + 1
            self._notes.others += sheet.notes()
        if not (self._sheet.seats or self._sheet.is_an_export):
            self._notes.add(Caveat.COLUMN_TITLES, number)
        return True

    def _sheet_at(self, number: int) -> Sheet | None:
        """`Lunch, then coffee` is a row of titles only with cells below it."""
        is_settled = self._sheet and (self._sheet.seats or self._sheet.is_an_export)
        if self._moved or is_settled or self._titles >= _ROWS_OF_TITLES:
            return None
        line, below = self._line(number), map(self._line, range(number + 1, number + 6))
        is_prose = re.search(r", |[=]|\.toml|^\W*+\w++:", line) and not any(cells(each)[1:] for each in below)
        sheet = Sheet.under(line, self._parser)
        return (
            sheet
            if sheet
            and (
                sheet.seats
                or not (is_prose or has_a_statement(self._parser.parse(self._parted(number, line))))
            )
            else None
        )

    def _is_a_title(self, number: int) -> bool:
        """A line or two of text directly above the titles of the columns, such as `Second evening`."""
        if self._moved or self._sheet or len(self._notes.lines.get(Caveat.TITLE, ())) >= _ROWS_OF_TITLES:
            return False
        filled = (at for at in range(number, number + 10) if self._line(at).strip(' ,;\t"'))
        for at in islice(filled, _ROWS_OF_TITLES + 1):
            if at > number and self._sheet_at(at):
                return True
            typed = words(content(self._line(at)[:_LONGEST_LOOKED_INTO]))
            is_numbered = len(typed) == 2 and typed[0] in ("table", "game", "heat", "match", "evening")
            is_a_move = not is_numbered and count_moves(self._parser.parse_cell(" ".join(typed[1:]), 0))
            if is_a_move or any(
                len(rest) < 2 or rest[0][0].isdigit() for _, rest in self._parser.context.terms.splits(typed)
            ):
                break
        return False

    def _parted(self, number: int, line: str) -> str:
        """`Red3` as `Red 3`, and `R3` too if that is the record's style. Otherwise it might head round 3."""

        def parted(found: re.Match[str]) -> str:
            seat = self._seat_run_together(found)
            if seat is not None and words(found["name"]) != words(self._parser.context.names[seat]):
                if not self._runs_together:
                    return found[0]
                self._notes.add(Caveat.RUN_TOGETHER, number)
            return found[0] if seat is None else f",{found['name']} {found['move']}"

        return _RUN_TOGETHER.sub(parted, line) if len(line) <= _LONGEST_LOOKED_INTO else line

    def _seat_run_together(self, found: re.Match[str]) -> int | None:
        """A space `s1`, or a player `P1`, is one word."""
        names, word = self._parser.statements.names, words(found[0])
        if not found["name"] or any(
            word in kind for kind in self._parser.context.variant.vocabulary.values()
        ):
            return None
        return None if names.fitting(word) else names.whole(words(found["name"]))

    @cached_property
    def _runs_together(self) -> bool:
        """The first two such words must name two players, and no move may be written as `R 3`."""
        lines = [
            each[:_LONGEST_LOOKED_INTO]
            for each in islice(filter(None, self._lines), _LINES_THAT_SET_THE_STYLE)
        ]
        seats = (self._seat_run_together(found) for line in lines for found in _RUN_TOGETHER.finditer(line))
        spaced = (found[1] for line in lines if (found := re.match(r"[\W\d]*+(\w++):? \d", line)))
        names = self._parser.statements.names
        first_two = {*islice((seat for seat in seats if seat is not None), 2)}
        return len(first_two) == 2 and all(names.whole(words(each)) is None for each in spaced)

    def _is_signature(self, number: int, line: str) -> bool:
        """Two dashes with play below them only divide the lines."""
        below = (
            self._lines[number + 1 - self._start :][: _SIGNATURE_LINES + 1] if line.strip() == "--" else None
        )
        if below is None or len(below) > _SIGNATURE_LINES:
            return False
        rounds = self._sheet and self._sheet.seats and self._sheet.round
        return not any(
            has_a_statement(cell)
            for each in below
            for cell in (rounds and rounds(each)) or [self._parser.parse(each)]
        )

    def _is_wrapped(self, row: Row) -> bool:
        """Whether a line and the next, which makes no sense alone, would make sense as one."""
        joined = f"{self._line(row.line)} {self._line(row.line + 1)}"
        is_short = len(joined) <= _LONGEST_LOOKED_INTO and "#" not in self._line(row.line)
        return is_short and any(each.what for each in row.parsed) and makes_sense(self._parser.parse(joined))

    def _line(self, number: int) -> str:
        index = number - self._start
        return self._lines[index] if index < len(self._lines) else ""
