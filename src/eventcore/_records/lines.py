"""The lines of a typed record, within the limits on its size."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.encodings import decode_lines
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import LONG_LINE, BadSource, GameText, chunks_of
from eventcore._records.text.keys import TITLE_LINES

# Of a record that is past a limit this much is still judged, so that its refusal stays quick.
SAMPLE_LINES = 5_000

_OTHER_KINDS = {
    "\xd0\xcf\x11\xe0": "This is an old kind of workbook or document. Save it as CSV, .xlsx or plain text.",
    "SQLite format 3": "This is an SQLite database. To read it as a store, write sqlite:/// before its path.",
    "{\\rtf": "This is rich text. Save it as plain text.",
}
_UTF16 = "This looks like UTF-16 without a byte-order mark. Add --encoding utf-16-le, or utf-16-be."


class RecordText(Struct, frozen=True):
    """The lines of one game."""

    lines: list[str]
    first_line: int = 1
    """The number that the first of them has in its file, member or sheet."""
    cut: Finding | None = None
    """Why the rest of the text cannot be read, if it cannot."""
    path: str | None = None
    """The file beside which the record's components may lie."""
    components: Mapping[str, Any] | str | None = None
    """What `validate` was given as `components`, for a record that names none."""


def read_text(game: GameText) -> RecordText:
    lines, cut = _read_lines(chunks_of(game), game.first_line)
    return RecordText(lines, game.first_line, cut, game.file, game._components)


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
        fault, keep = str(error), SAMPLE_LINES if len(data) > limits.LINE_BYTES else None
    # What follows the last line end counts as a line, even if it is empty.
    lines = decode_lines(bytes(data) + b"\r\n")
    long = next((n for n, line in enumerate(lines) if len(line.encode()) > limits.LINE_BYTES), None)
    if long is not None:
        return lines[: min(long, SAMPLE_LINES)], unreadable(first_line + long, LONG_LINE)
    return (lines[:-1][:keep], unreadable(first_line + len(lines) - 1, fault)) if fault else (lines, None)


def has_too_many_entries(body: list[str]) -> bool:
    """A quick count, of the lines that can only be moves or rulings."""
    if len(body) < limits.ENTRIES:
        return False
    no_entry = re.compile(r"(?i)^[^\w#]*+(?:#|$)|draws|reveals|shows|check").search
    return sum(times for line, times in Counter(body).items() if not no_entry(line)) >= limits.ENTRIES


def other_kind_of_file(lines: list[str]) -> Finding | None:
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
