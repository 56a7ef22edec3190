"""Reads a typed record into entries for the referee.

The stages, each with its module: `pasted` bares the text, `heading` reads the header, `body` goes through
the other lines, and `saying` reads each. What they say is gathered into drafts here.
"""

from collections.abc import Callable, Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.text import name_fault
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Ruling, Shows, outlives_a_rewind
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import TOO_LONG
from eventcore._play.outcomes import Placed
from eventcore._records.body import Body, Row
from eventcore._records.drafts import DraftEntry, Result, Round
from eventcore._records.heading import Heading
from eventcore._records.lines import SAMPLE_LINES, RecordText, has_too_many_entries, other_kind_of_file
from eventcore._records.notes import Doubt, Notes
from eventcore._records.pasted import bare_lines
from eventcore._records.said import Said, Slip, makes_sense
from eventcore._records.saying import saying_for
from eventcore._records.statements import Played

# A line of a record goes into one entry, and its longest spelling there must fit a line of a log.
_OUTCOMES_AND_CLAIMS = 4_000
_TOO_MUCH = f"A move has more than the limit of {_OUTCOMES_AND_CLAIMS:,} cards and claims after it."
_ONLY_MOVES = {
    Doubt.MOVE_ABOVE: "The only moves stand above the header. Put the header first, and the moves below it.",
    Doubt.MOVE_IN_REMARK: "The only moves stand in remarks. A # begins a remark, so write '1.' for '#1'.",
}


class Record(Struct, frozen=True):
    """`items` gives them in line order, as often as it is called. Without a context they are only findings.

    `notes` fills once they have all been taken.
    """

    context: MatchContext | None
    items: Callable[[], Iterator[DraftEntry | Finding]]
    notes: list[str]


def read_record(text: RecordText) -> Record:
    text = replace(text, lines=bare_lines(text.lines))
    heading, cut = Heading(text), text.cut
    if heading.context is None:
        stranger = other_kind_of_file(text.lines) or (None if heading.fields.values else cut)
        return Record(None, lambda: iter([stranger] if stranger else heading.findings), [])
    length = heading.last_line + 1 - text.first_line
    lines = text.lines[length:]
    if has_too_many_entries(lines):
        lines, cut = text.lines[length:SAMPLE_LINES], unreadable(SAMPLE_LINES + text.first_line, TOO_LONG)
    saying, told = saying_for(heading.context), list[str]()

    def items() -> Iterator[DraftEntry | Finding]:
        notes = Notes()
        rows = Body(heading, saying, lines, notes).rows()
        yield from chain(heading.findings, _Drafts(heading, notes).items(rows, cut))
        told[:] = notes.all()

    return Record(heading.context, items, told)


class _Drafts:
    """Gathers what the lines say into drafts."""

    def __init__(self, heading: Heading, notes: Notes) -> None:
        assert heading.context is not None
        self._players, self._notes = heading.context.variant.players, notes
        self._open = [DraftEntry(heading.last_line)]
        """The last move, round or set-up, and the rulings since. It takes outcomes until the next move."""
        self._move = self._open[0]
        self._round: Round | None = None
        self._size = 0
        self._remarks: list[str] = []
        self._results: list[Result] = []
        self._moved = False
        for line, said in heading.said:
            self._add(line, said)
        self._stated, self._results = self._results, []

    def items(self, rows: Iterator[Row], cut: Finding | None) -> Iterator[DraftEntry | Finding]:
        for row in rows:
            yield from self._take_line(row) if row.cells is None else self._take_round(row)
            if self._size > _OUTCOMES_AND_CLAIMS:
                cut = unreadable(row.line, _TOO_MUCH)
                del self._move.outcomes[_OUTCOMES_AND_CLAIMS:], self._open[-1].claims[_OUTCOMES_AND_CLAIMS:]
                break
        self._move.cut_short = cut is not None
        self._open[-1].results = (*self._stated, *self._results)
        yield from self._close()
        yield from [cut] if cut else self._moves_elsewhere()

    def _take_line(self, row: Row) -> Iterator[DraftEntry | Finding]:
        for said in map(_fit_for_a_log, row.said):
            if type(said.what) is Played:
                yield from self._close()
            if type(said.what) is Slip:
                yield from self._slip(row.line, said.what)
            else:
                self._add(row.line, said)

    def _take_round(self, row: Row) -> Iterator[DraftEntry | Finding]:
        """A round with a slip in it has no order, so none of its moves is judged."""
        cells = [tuple(map(_fit_for_a_log, cell)) for cell in row.cells or ()]
        if faulty := [said for cell in cells for said in cell if not makes_sense((said,))]:
            yield from self._take_line(Row(row.line, tuple(faulty)))
            return
        if not any(type(said.what) is Played for cell in cells for said in cell):
            yield from self._take_line(Row(row.line, tuple(chain(*cells))))
            return
        yield from self._close()
        self._round = Round()
        for cell in cells:
            self._move = DraftEntry(row.line, round=self._round)
            for said in cell:
                self._add(row.line, said)
        self._move = DraftEntry(row.line, round=self._round)

    def _add(self, line: int, said: Said) -> None:
        what = said.what
        for doubt in said.doubts:
            self._notes.add(doubt, line)
        if isinstance(what, Played):
            leaves = what.text is None
            self._move = DraftEntry(
                line,
                what.seat,
                what.text,
                leaves=leaves,
                in_doubt=said.in_doubt,
                round=self._round,
                by=said.by,
            )
            self._begin(self._move, said.time)
            self._moved = True
        elif isinstance(what, tuple):
            self._size += len(what)
            for outcome in what:
                self._place_of(outcome.seat).append(Placed(outcome, line))
        elif isinstance(what, Ruling):
            self._begin(DraftEntry(line, ruling=what), said.time)
        elif isinstance(what, Result):
            self._results.append(replace(what, line=line))
        elif isinstance(what, Shows | Check):
            self._size += _size(what)
            ends_a_round = self._round and self._move.seat is None and not self._open[-1].ruling
            (self._round if self._round and ends_a_round else self._open[-1]).claims.append((what, line))
        self._remarks += said.remarks

    def _place_of(self, seat: int) -> list[Placed]:
        """Where an outcome of that seat goes."""
        if self._round and seat >= self._players:
            return self._round.extras
        return self._round.outcomes if self._round and self._move.seat is None else self._move.outcomes

    def _begin(self, draft: DraftEntry, time: str | None) -> None:
        if self._remarks:
            self._hand_over_remarks()
        goes_on = self._results and not outlives_a_rewind(draft.ruling)
        if goes_on and not (self._round and self._results[0].line == draft.line):
            for result in self._results:
                self._notes.add(Doubt.EARLY_RESULT, result.line)
            self._results = []
        draft.time = time
        self._open.append(draft)
        self._size = len(self._move.outcomes)

    def _hand_over_remarks(self) -> None:
        if self._open:
            self._open[-1].remarks += tuple(self._remarks)
            self._remarks = []

    def _close(self) -> list[DraftEntry]:
        if self._remarks:
            self._hand_over_remarks()
        closed, self._open, self._round = self._open, [], None
        return closed

    def _slip(self, line: int, slip: Slip) -> Iterator[DraftEntry | Finding]:
        for draft in self._open:
            draft.cut_short = True
        yield from self._close()
        yield unreadable(line, slip.message)
        self._move, self._moved = DraftEntry(line), True
        self._begin(self._move, None)

    def _moves_elsewhere(self) -> Iterator[Finding]:
        """Without any move, a record whose moves were not read as such would pass for a sound one."""
        for doubt, message in () if self._moved else _ONLY_MOVES.items():
            if lines := self._notes.lines.pop(doubt, None):
                yield unreadable(lines[0], message)


def _fit_for_a_log(said: Said) -> Said:
    if said.by is not None and (fault := name_fault(said.by)):
        return Said(Slip(f"After 'by' stands who moved for the player, and {fault}."))
    if said.time is not None and len(said.time) > limits.TEXT_LENGTH:
        return Said(Slip(f"The time is past the limit of {limits.TEXT_LENGTH:,} characters."))
    return said


def _size(claim: Shows | Check) -> int:
    if isinstance(claim, Shows):
        return len(claim.cards)
    return 1 + len(claim.value) if isinstance(claim.value, tuple) else 1
