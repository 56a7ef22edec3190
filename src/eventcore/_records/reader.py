"""Reads a typed record into drafts, and a finding for each slip, within the limits on its size."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.encodings import decode_lines
from eventcore._engine.drafts import Draft
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import (
    LONG_LINE,
    TOO_LONG,
    BadSource,
    GameText,
    chunks_of,
)
from eventcore._records.drafting import Drafter
from eventcore._records.header import Header
from eventcore._records.lines import line_parser_for
from eventcore._records.rows import Rows
from eventcore._records.text import TITLE_LINES, bare_lines

# Of a record that is past a limit this much is still judged, so that its refusal stays quick.
_SAMPLE_LINES = 5_000

_OTHER_KINDS = {
    "\xd0\xcf\x11\xe0": "This is an old kind of workbook or document. Save it as CSV, .xlsx or plain text.",
    "SQLite format 3": "This is an SQLite database. To read it as a store, write sqlite:/// before its path.",
    "{\\rtf": "This is rich text. Save it as plain text.",
}
_UTF16 = "This looks like UTF-16 without a byte-order mark. Add --encoding utf-16-le, or utf-16-be."


class Record(Struct, frozen=True):
    """`items` gives the drafts and findings in the order of their lines, as often as it is called.

    Without a `context` the header cannot be read, and they are only findings. `notes` is complete once all
    the items have been taken.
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
        rows = Rows(header, line_parser_for(context), lines, game.first_line)
        drafter = Drafter(context.variant.players, game.first_line + header.end - 1, rows.caveats)
        yield from chain(header.findings, drafter.items(rows, cut))
        notes[:] = (*game.notes, *header.notes, *rows.caveats.notes())

    return Record(context, items, notes)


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
