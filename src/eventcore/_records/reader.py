"""Reads a typed record into entries for the referee."""

from collections.abc import Callable, Iterator
from itertools import chain

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import listing, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Ruling, Shows
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import JUNK_BYTES, TOO_LONG, TOO_MUCH_JUNK
from eventcore._play.outcomes import Placed
from eventcore._records.cells import content, has_separator
from eventcore._records.columns import Columns, could_be_titles, is_numbered_blank
from eventcore._records.drafts import DraftEntry
from eventcore._records.fields import is_field
from eventcore._records.heading import Heading
from eventcore._records.lines import SAMPLE_LINES, RecordText, has_too_many_entries, other_kind_of_file
from eventcore._records.statements import Played, Statement, Statements

# A line of a record goes into one entry, and its longest spelling there must fit a line of a log.
_OUTCOMES_AND_CLAIMS = 4_000
_TOO_MUCH = f"A move has more than the limit of {_OUTCOMES_AND_CLAIMS:,} cards, claims and rulings after it."
_ROWS_OF_TITLES = 3
_REPEATED_TITLES = 1_000


class Record(Struct, frozen=True):
    """`items` gives them in line order, as often as it is called. Without a context they are only findings.

    `notes` fills as the items are taken.
    """

    context: MatchContext | None
    items: Callable[[], Iterator[DraftEntry | Finding]]
    notes: list[str]


def read_record(text: RecordText) -> Record:
    lines, cut = text.lines, text.cut
    heading = Heading(text)
    if heading.context is None:
        stranger = other_kind_of_file(lines) or (None if heading.fields.values else cut)
        return Record(None, lambda: iter([stranger] if stranger else heading.findings), [])
    if has_too_many_entries(lines[heading.length :]):
        lines, cut = lines[:SAMPLE_LINES], unreadable(SAMPLE_LINES + text.first_line, TOO_LONG)
    statements, notes = Statements(heading.context), list[str]()

    def items() -> Iterator[DraftEntry | Finding]:
        notes.clear()
        return chain(heading.findings, _Body(heading, statements, lines, notes).items(cut))

    return Record(heading.context, items, notes)


class _Body:
    """The lines after the header."""

    def __init__(self, heading: Heading, statements: Statements, lines: list[str], notes: list[str]) -> None:
        self._start = heading.fields.last_line
        self._position_lines = heading.position_lines
        self._statements = statements
        self._lines = lines[heading.length :]
        self._columns: Columns | None = None
        self._titles = {words(line) for line in heading.fields.title if could_be_titles(line)}
        self._title_lines = list(heading.fields.titles_of_columns)
        self._blank_lines: list[int] = []
        self._moved = False
        self.notes = notes

    def items(self, cut: Finding | None) -> Iterator[DraftEntry | Finding]:
        # The last move or the set-up, and the rulings since. It is open for outcomes until the next move.
        group, size = [DraftEntry(self._start)], 0
        for number, said in self._said():
            size += _size(said)
            if size > _OUTCOMES_AND_CLAIMS:
                cut = unreadable(number, _TOO_MUCH)
                break
            if isinstance(said, Finding):
                group[0].cut_short = True
                yield from group
                yield said
                group, size = [DraftEntry(number)], 0
            elif isinstance(said, Played):
                yield from group
                group, size, self._moved = (
                    [DraftEntry(number, said.seat, said.text, leaves=said.text is None)],
                    0,
                    True,
                )
            elif isinstance(said, Ruling):
                group.append(DraftEntry(number, ruling=said))
            elif isinstance(said, tuple):
                group[0].outcomes += [Placed(outcome, number) for outcome in said]
            else:
                group[-1].claims.append((said, number))
        group[0].cut_short = cut is not None
        yield from group
        if cut:
            yield cut
        for numbers, what in ((self._title_lines, "titles of columns"), (self._blank_lines, "empty rows")):
            if numbers:
                self.notes.append(f"Read as {what}: line{'s' * (len(numbers) > 1)} {listing(numbers)}.")

    def _said(self) -> Iterator[tuple[int, Statement | Finding]]:
        junk = 0
        for number, line in enumerate(self._lines, self._start + 1):
            row = self._columns.arrange(line) if self._columns else line
            if not row or number in self._position_lines or not (text := content(row)):
                continue
            if is_numbered_blank(row):
                self._blank_lines.append(number)
            elif self._moved or self._columns or not self._takes_columns(line):
                try:
                    yield from [(number, statement) for statement in self._statements.of(text)]
                except UnreadableMove as error:
                    if not self._takes_titles(number, content(line)):
                        yield number, unreadable(number, str(error))
                        junk += len(line)
            if junk > JUNK_BYTES:
                yield number, unreadable(number, TOO_MUCH_JUNK)
                return

    def _takes_columns(self, line: str) -> bool:
        self._columns = Columns.under(line)
        if self._columns:
            self._titles.add(words(content(line)))
            self.notes += self._columns.notes()
        return self._columns is not None

    def _takes_titles(self, number: int, text: str) -> bool:
        """Titles stand above the first move, with columns below them, and may be repeated further down."""
        if len(self._title_lines) >= _REPEATED_TITLES or not could_be_titles(text):
            return False
        if words(text) not in self._titles:
            if self._moved or self._columns or len(self._title_lines) >= _ROWS_OF_TITLES:
                return False
            below = self._lines[number - self._start : number - self._start + 5]
            in_a_table = ", " not in text or any(map(has_separator, below))
            if not in_a_table or is_field(text) or self._statements.is_slip(text):
                return False
        self._titles.add(words(text))
        self._title_lines.append(number)
        return True


def _size(said: Statement | Finding) -> int:
    """How much a statement adds to the move before it."""
    if isinstance(said, tuple):
        return len(said)
    if isinstance(said, Shows):
        return len(said.cards)
    if isinstance(said, Check):
        return 1 + len(said.value) if isinstance(said.value, tuple) else 1
    return int(isinstance(said, Ruling))
