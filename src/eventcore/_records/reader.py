"""Reads a typed record into entries for the referee."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from eventcore import _limits as limits
from eventcore._audit.findings import Finding, unreadable
from eventcore._audit.referee import Noted
from eventcore._errors import UnreadableMove
from eventcore._files import split_lines
from eventcore._log.entries import Ruling
from eventcore._log.header import Frame
from eventcore._log.source import BadSource
from eventcore._records.cells import content
from eventcore._records.heading import Heading
from eventcore._records.statements import Played, Statements
from eventcore._text import words

# A line of a record goes into one entry, and its longest spelling there must fit a line of a log.
_OUTCOMES_AND_CLAIMS = 4_000
_SAMPLE_LINES = 20_000


class Record(Struct, frozen=True):
    """Either a frame and items, in line order, or the findings about a header that cannot be used."""

    frame: Frame | None
    items: Iterator[Noted | Finding]
    findings: list[Finding]
    notes: list[str]


def read_record(chunks: Iterator[bytes], path: str | None) -> Record:
    lines, cut = _lines(chunks)
    heading = Heading(lines, path)
    if heading.frame is None:
        return Record(None, iter(()), [cut] if cut and not heading.length else heading.findings, [])
    notes: list[str] = []
    body = islice(enumerate(lines, 1), heading.length, None)
    return Record(
        heading.frame, _items(Statements(heading.frame), body, heading.length, cut, notes), [], notes
    )


def _lines(chunks: Iterator[bytes]) -> tuple[list[str], Finding | None]:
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
    lines = split_lines(bytes(data))
    long = next((n for n, line in enumerate(lines) if len(line) > limits.LINE_BYTES), None)
    if long is not None:
        return lines[: min(long, _SAMPLE_LINES)], unreadable(long + 1, "The line is past the limit of 1 MiB.")
    return (lines[:-1][:keep], unreadable(len(lines), fault)) if fault else (lines, None)


def _items(
    statements: Statements, body: Iterator[tuple[int, str]], start: int, cut: Finding | None, notes: list[str]
) -> Iterator[Noted | Finding]:
    # The last move or the set-up, and the rulings since. It is open for outcomes until the next move.
    group, size, begun = [Noted(start)], 0, False
    for number, line in body:
        if not line or not (text := content(line)):
            continue
        try:
            said = statements.of(text) if words(text) else []
            size += sum(
                len(each) if isinstance(each, tuple) else len(getattr(each, "cards", "1")) for each in said
            )
            if size > _OUTCOMES_AND_CLAIMS:
                raise UnreadableMove(
                    f"One move has more than the limit of {_OUTCOMES_AND_CLAIMS:,} cards and claims."
                )
        except UnreadableMove as error:
            if not begun and statements.is_row_of_titles(text):
                notes.append(f"Line {number} was read as the titles of columns.")
            else:
                group[0].cut_short = True
                yield from group
                yield unreadable(number, str(error))
                group, size = [Noted(number)], 0
            said = []
        begun = True
        for statement in said:
            if isinstance(statement, Played):
                yield from group
                group, size = [Noted(number, statement.seat, statement.text)], 0
            elif isinstance(statement, Ruling):
                group.append(Noted(number, ruling=statement))
                size -= 1
            elif isinstance(statement, tuple):
                group[0].outcomes += [(outcome, number) for outcome in statement]
            else:
                group[-1].claims.append((statement, number))
    group[0].cut_short = cut is not None
    yield from group
    if cut:
        yield cut
