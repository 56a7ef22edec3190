"""Goes through the lines that the header has left, and reads what depends on more than one of them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from eventcore._base.text import words
from eventcore._log.entries import Ruling
from eventcore._log.source import JUNK_BYTES, TOO_MUCH_JUNK
from eventcore._records.header import Header
from eventcore._records.lines import LineParser
from eventcore._records.parsed import (
    Caveat,
    Caveats,
    ParsedLine,
    Played,
    has_a_statement,
    makes_sense,
    refused,
)
from eventcore._records.text import BRACKETS, TITLE_LINES

# A line that makes no sense counts as at least so many bytes of junk, as even a short one takes time.
_LEAST_JUNK = 100
_LONGEST_LOOKED_INTO = 500
_WRAPPED = "The move on line {} seems to be wrapped onto line {}. Write it on one line."
# The remarks come first, so that nothing in them is parted. `R1:` is a label.
_RUN_TOGETHER = re.compile(rf"{BRACKETS}|#.*|//.*|(?<!\w)(?P<name>[^\W\d_]++)(?P<move>\d[\w+]*+)(?!\s?:)")


class Rows:
    """What each line says, with its number. The first has the number `start`."""

    def __init__(self, header: Header, parser: LineParser, lines: list[str], start: int) -> None:
        self._sheet, self._parser, self._lines, self._start = header.sheet, parser, lines, start
        self.caveats = Caveats(header.caveats)

    def __iter__(self) -> Iterator[tuple[int, ParsedLine]]:
        """Each line is held back until the next is read, which may show that it is only half of a move."""
        held, junk = (0, ParsedLine()), 0
        for number, line in enumerate(self._lines, self._start):
            if not line:
                continue
            if self._sheet and line == self._sheet.line and self._sheet.needs_a_note:
                self.caveats[Caveat.COLUMN_TITLES].add(number)
                continue
            if "--" in line and line.strip() == "--" and self._is_a_signature(number):
                self.caveats[Caveat.SIGNATURE].add(number)
                break
            parsed = self._read(line)
            if not (makes_sense(parsed) or makes_sense(parsed := self._read(self._apart(number, line)))):
                junk += max(len(line), _LEAST_JUNK)
                if held[0] == number - 1 and any(each.what for each in held[1]) and self._is_wrapped(number):
                    held, parsed = (0, ()), refused(_WRAPPED.format(number - 1, number))
                if junk > JUNK_BYTES:
                    yield from (held, (number, parsed + refused(TOO_MUCH_JUNK)))
                    return
            elif parsed and isinstance(parsed[0].what, Ruling):
                self._parser = self._parser.after(parsed[0].what)
            yield held
            held = number, parsed
        yield held

    def _read(self, line: str) -> ParsedLine:
        return self._sheet.read(line, self._parser) if self._sheet else self._parser.parse(line)

    def _is_a_signature(self, number: int) -> bool:
        """Two dashes with play below them only divide the lines."""
        below = self._lines[number - self._start : number - self._start + TITLE_LINES + 2]
        parsed = (self._read(line[:_LONGEST_LOOKED_INTO]) for line in below)
        return len(below) <= TITLE_LINES + 1 and not any(map(has_a_statement, parsed))

    def _is_wrapped(self, number: int) -> bool:
        """Whether a line that makes no sense alone would make sense as the end of the one above."""
        first, second = self._lines[number - self._start - 1 : number - self._start + 1]
        may_be = len(first + second) <= _LONGEST_LOOKED_INTO and "#" not in first + second[:1]
        return may_be and makes_sense(self._parser.parse(f"{first} {second}"))

    def _apart(self, number: int, line: str) -> str:
        """`Red3` as `Red 3`, and `R3` too if that is the record's style. Otherwise it might head round 3."""

        def apart(found: re.Match[str]) -> str:
            if self._seat_in(found) is None:
                return found[0]
            if not self._parser.has_a_name(words(found["name"])):
                if not self._runs_together:
                    return found[0]
                self.caveats[Caveat.RUN_TOGETHER].add(number)
            return f",{found['name']} {found['move']}"

        return _RUN_TOGETHER.sub(apart, line) if len(line) <= _LONGEST_LOOKED_INTO else line

    def _seat_in(self, found: re.Match[str]) -> int | None:
        """A space `s1`, or a player `P1`, is one word."""
        names, vocabulary = self._parser.statements.names, self._parser.context.variant.vocabulary
        word = words(found[0])
        if not found["name"] or names.fitting(word) or any(word in kind for kind in vocabulary.values()):
            return None
        return names.whole(words(found["name"]))

    @cached_property
    def _runs_together(self) -> bool:
        """The first two such words must name two players, and no move may be written as `R 3`."""
        top = [line[:_LONGEST_LOOKED_INTO] for line in islice(filter(None, self._lines), 100)]
        seats = [
            seat for seat in map(self._seat_in, _RUN_TOGETHER.finditer("\n".join(top))) if seat is not None
        ]
        said = (each.what for line in top for each in self._parser.parse(line))
        moves = (each.text or "" for each in said if isinstance(each, Played) and each.recognised)
        return len({*seats[:2]}) == 2 and not any(move[:1].isdigit() for move in moves)
