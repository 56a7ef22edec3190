"""Reads a typed record into drafts, and a finding for each slip."""

from collections.abc import Callable, Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from eventcore._engine.drafts import Draft
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import TOO_LONG, GameText
from eventcore._records.body import Body
from eventcore._records.drafting import Drafter
from eventcore._records.header.record_header import RecordHeader
from eventcore._records.line_parser import line_parser_for
from eventcore._records.lines import SAMPLE_LINES, has_too_many_entries, other_kind_of_file, read_text
from eventcore._records.notes import Notes
from eventcore._records.text.pasted import bare_lines


class Record(Struct, frozen=True):
    """`items` gives the drafts and findings in the order of their lines, as often as it is called.

    Without a `context` the header cannot be read, and they are only findings. `notes` is empty until all the
    items have been taken.
    """

    context: MatchContext | None
    items: Callable[[], Iterator[Draft | Finding]]
    notes: list[str]


def read_record(game: GameText) -> Record:
    text = read_text(game)
    text = replace(text, lines=bare_lines(text.lines))
    header, cut = RecordHeader(text), text.cut
    if header.context is None:
        no_record = other_kind_of_file(text.lines) or (None if header.fields.values else cut)
        return Record(
            None, lambda: iter([no_record] if no_record else header.findings), [*game.notes, *header.notes]
        )
    length = header.last_line + 1 - text.first_line
    lines = text.lines[length:]
    if has_too_many_entries(lines):
        lines, cut = text.lines[length:SAMPLE_LINES], unreadable(SAMPLE_LINES + text.first_line, TOO_LONG)
    parser, all_notes = line_parser_for(header.context), list(game.notes)

    def items() -> Iterator[Draft | Finding]:
        notes = Notes()
        rows = Body(header, parser, lines, notes).rows()
        yield from chain(header.findings, Drafter(header, notes).items(rows, cut))
        all_notes[:] = (*game.notes, *header.notes, *notes.all())

    return Record(header.context, items, all_notes)
