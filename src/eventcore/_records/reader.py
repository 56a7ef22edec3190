"""Reads a typed record into drafts, and a finding for each slip, within the limits on its size."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.encodings import decode_lines
from eventcore._base.text import words
from eventcore._engine.drafts import Draft
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import (
    JUNK_BYTES,
    LONG_LINE,
    TOO_LONG,
    TOO_MUCH_JUNK,
    BadSource,
    GameText,
    chunks_of,
)
from eventcore._records.drafting import Drafter
from eventcore._records.header import Header
from eventcore._records.lines import LineParser, line_parser_for
from eventcore._records.parsed import (
    Caveat,
    ParsedLine,
    Played,
    has_a_statement,
    is_understood,
    makes_sense,
    notes_on,
    refused,
)
from eventcore._records.sheets import Sheet
from eventcore._records.text import BRACKETS, TITLE_LINES, bare_lines

# Of a record that is past a limit this much is still judged, so that its refusal stays quick.
_SAMPLE_LINES = 5_000

# A line that makes no sense counts as at least so many bytes of junk, as even a short one takes time.
_LEAST_JUNK = 100
_LONGEST_LOOKED_INTO = 500
_WRAPPED = "The move on line {} seems to be wrapped onto line {}. Write it on one line."
# The remarks come first, so that nothing in them is parted. `R1:` is a label.
_RUN_TOGETHER = re.compile(rf"{BRACKETS}|#.*|//.*|(?<!\w)(?P<name>[^\W\d_]++)(?P<move>\d[\w+]*+)(?!\s?:)")

_OTHER_KINDS = {
    "\xd0\xcf\x11\xe0": "This is an old kind of workbook or document. Save it as CSV, .xlsx or plain text.",
    "SQLite format 3": "This is an SQLite database. To read it as a store, write sqlite:/// before its path.",
    "{\\rtf": "This is rich text. Save it as plain text.",
}
_UTF16 = "This looks like UTF-16 without a byte-order mark. Add --encoding utf-16-le, or utf-16-be."


class Record(Struct, frozen=True):
    """`items` gives the drafts and findings in the order of their lines, as often as it is called.

    Without a `context` the header cannot be read, and they are only findings. `notes` is empty until all the
    items have been taken.
    """

    context: MatchContext | None
    items: Callable[[], Iterator[Draft | Finding]]
    notes: list[str]


def read_record(game: GameText) -> Record:
    text, cut = read_lines(game)
    header = Header(game, text)
    lines, context, notes = header.rest, header.context, [*game.notes, *header.notes]
    if context is None:
        no_record = _other_kind_of_file(text) or (None if header.keys else cut)
        return Record(None, lambda: iter([no_record] if no_record else header.findings), notes)
    if _has_too_many_entries(lines):
        lines, cut = lines[:_SAMPLE_LINES], unreadable(_SAMPLE_LINES + game.first_line, TOO_LONG)

    def items() -> Iterator[Draft | Finding]:
        caveats = set(header.caveats)
        body = _Body(line_parser_for(context), header.sheet, lines, game.first_line, caveats)
        yield from header.findings
        yield from Drafter(context.variant.players, game.first_line + header.end - 1, caveats).items(
            body, cut
        )
        notes[:] = (*game.notes, *header.notes, *notes_on(caveats))

    return Record(context, items, notes)


@dataclass
class _Body:
    """What each line says, with its number. This is where one line can change how another is read."""

    parser: LineParser
    sheet: Sheet | None
    lines: list[str]
    start: int
    caveats: set[tuple[Caveat, int]]

    def __iter__(self) -> Iterator[tuple[int, ParsedLine]]:
        """Each line is held back until the next is read, which may show that it is only half of a move."""
        held, junk = (0, ParsedLine()), 0
        for number, line in enumerate(self.lines, self.start):
            if not line:
                continue
            if line.strip() == "--" and self._is_a_signature(number):
                self.caveats.add((Caveat.SIGNATURE, number))
                break
            if makes_sense(parsed := self._read(line)) or makes_sense(
                parsed := self._read(self._apart(number, line))
            ):
                self.parser = self.parser.after(parsed)
            else:
                junk += max(len(line), _LEAST_JUNK)
                if held[0] == number - 1 and any(each.what for each in held[1]) and self._is_wrapped(number):
                    held, parsed = (0, ()), refused(_WRAPPED.format(number - 1, number))
            yield held
            held = number, (parsed if junk <= JUNK_BYTES else parsed + refused(TOO_MUCH_JUNK))
            if junk > JUNK_BYTES:
                break
        yield held

    def _read(self, line: str) -> ParsedLine:
        return self.sheet.read(line, self.parser) if self.sheet else self.parser.parse(line)

    def _is_a_signature(self, number: int) -> bool:
        """Two dashes with play below them only divide the lines."""
        below = self.lines[number - self.start : number - self.start + TITLE_LINES + 2]
        return len(below) <= TITLE_LINES + 1 and not any(map(has_a_statement, map(self._read, below)))

    def _is_wrapped(self, number: int) -> bool:
        """Whether a line that makes no sense alone would make sense as the end of the one above."""
        first, second = self.lines[number - self.start - 1 : number - self.start + 1]
        may_be = len(first + second) <= _LONGEST_LOOKED_INTO and "#" not in first + second[:1]
        return may_be and makes_sense(self.parser.parse(f"{first} {second}"))

    def _apart(self, number: int, line: str) -> str:
        """`Red3` as `Red 3`, and `R3` too if that is the record's style. Otherwise it might head round 3."""

        def apart(found: re.Match[str]) -> str:
            is_short = not self.parser.has_a_name(words(found["name"] or ""))
            if self._seat_in(found) is None or (is_short and not self._runs_together):
                return found[0]
            self.caveats.update([(Caveat.RUN_TOGETHER, number)] * is_short)
            return f",{found['name']} {found['move']}"

        return _RUN_TOGETHER.sub(apart, line) if len(line) <= _LONGEST_LOOKED_INTO else line

    def _seat_in(self, found: re.Match[str]) -> int | None:
        """A space `s1`, or a player `P1`, is one word."""
        names, word = self.parser.statements.names, words(found[0])
        is_one = names.fitting(word) or any(
            word in kind for kind in self.parser.context.variant.vocabulary.values()
        )
        return None if is_one or not found["name"] else names.whole(words(found["name"]))

    @cached_property
    def _runs_together(self) -> bool:
        """The first two such words must name two players, and no move may be written as `R 3`."""
        top = [*islice(filter(None, self.lines), 100)]
        found = _RUN_TOGETHER.finditer("\n".join(line[:_LONGEST_LOOKED_INTO] for line in top))
        seats = [seat for seat in map(self._seat_in, found) if seat is not None]
        moves = (each.what for line in top for each in self.parser.parse(line) if is_understood(each.what))
        return len({*seats[:2]}) == 2 and not any(
            type(x) is Played and (x.text or "")[:1].isdigit() for x in moves
        )


def read_lines(game: GameText) -> tuple[list[str], Finding | None]:
    """The bare lines of a text, and why the rest cannot be read if it cannot."""
    lines, cut = _read_lines(chunks_of(game), game.first_line)
    return bare_lines(lines), cut


def _read_lines(chunks: Iterator[bytes], first_line: int) -> tuple[list[str], Finding | None]:
    """The lines that can be read, and why the rest cannot. Past a limit, only the first lines are kept."""
    data, ends, fault, keep = bytearray(), 0, None, None
    try:
        for chunk in chunks:
            data += chunk
            ends += max(chunk.count(b"\n"), chunk.count(b"\r"))
            if len(data) > limits.RECORD_BYTES or ends > limits.RECORD_LINES:
                limit = f"{limits.RECORD_BYTES // limits.MIB} MiB and {limits.RECORD_LINES:,} lines"
                raise BadSource(f"The file is past the limit of {limit} for a typed record.")
    except BadSource as error:
        fault, keep = str(error), _SAMPLE_LINES if len(data) > limits.LINE_BYTES else None
    # What follows the last line end counts as a line, even if it is empty.
    lines = decode_lines(bytes(data) + b"\r\n")
    long = next((n for n, line in enumerate(lines) if len(line.encode()) > limits.LINE_BYTES), None)
    if long is not None:
        return lines[: min(long, _SAMPLE_LINES)], unreadable(first_line + long, LONG_LINE)
    return (lines[:-1][:keep], unreadable(first_line + len(lines) - 1, fault)) if fault else (lines, None)


def _has_too_many_entries(body: list[str]) -> bool:
    """A quick count, of the lines that can only be moves or rulings."""
    if len(body) < limits.ENTRIES:
        return False
    no_entry = re.compile(r"(?i)^[^\w#]*+(?:#|$)|draws|reveals|shows|check").search
    return sum(times for line, times in Counter(body).items() if not no_entry(line)) >= limits.ENTRIES


def _other_kind_of_file(lines: list[str]) -> Finding | None:
    """What a file without a header really is, if that can be told."""
    for start, message in _OTHER_KINDS.items():
        if lines and lines[0].startswith(start):
            return unreadable(1, message)
    if any("g\0a\0m\0e" in line.lower() for line in lines[:TITLE_LINES]):
        return unreadable(1, _UTF16)
    header = next((n for n, line in enumerate(lines[:TITLE_LINES], 1) if '"eventcore/1"' in line), None)
    if header is None:
        return None
    return unreadable(1, f"A log begins with its header. Take away what stands before it, on line {header}.")
