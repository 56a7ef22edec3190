"""Gathers the statements of a record into drafts: each move with the cards and claims that follow it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.text import name_fault
from eventcore._engine.drafts import Draft, Placed, Result, Round, Said
from eventcore._log.entries import Check, Ruling, Shows, outlives_a_rewind
from eventcore._log.findings import Finding, unreadable
from eventcore._records.parsed import Caveat, Notes, Parsed, Played, Slip, Together, Told, is_understood
from eventcore._records.rows import Row

# A line of a record goes into one entry, and its longest spelling there must fit a line of a log.
_OUTCOMES_AND_CLAIMS = 4_000
_TOO_MUCH = f"A move has more than the limit of {_OUTCOMES_AND_CLAIMS:,} cards and claims after it."
_TOLD_TWICE = "This may be the rest of the move before. Write the two as one, or give this one its own card."
_NOT_THE_END = "Play goes on below this result. If it is that of a round, write 'wins the round'."
_ONLY_MOVES = {
    Caveat.MOVE_ABOVE: "The only moves stand above the header. Put the header first, and the moves below it.",
    Caveat.MOVE_IN_REMARK: "The only moves stand in remarks. A # begins a remark, so write '1.' for '#1'.",
}


class Drafter:
    """A move's draft stays open until the next move, as the lines between may still add to it.

        Red 3                      opens a draft
        ruling note 1 by Judge     opens one of its own
        Red draws 5                an outcome goes to the last move
        check Red space 3          a check goes to the last draft, here the ruling
        Blue 4                     closes both

    Each move of a sheet's round, or of `Red and Blue pass`, gets a draft, and all of them are open together.
    """

    def __init__(self, players: int, line: int, above: Iterable[tuple[int, Parsed]], notes: Notes) -> None:
        """`line` is the header's last, and `above` has what it says beyond the set-up."""
        self._players, self._notes = players, notes
        self._open = [Draft(line)]
        """The last move, round or set-up, and the rulings since."""
        self._move = self._open[0]
        """The draft that takes outcomes. It has no seat for the set-up, or between the cells of a round."""
        self._round: Round | None = None
        self._size = 0
        """How many cards and claims the last draft has."""
        self._remarks: list[str] = []
        self._results: list[Result] = []
        self._moved = False
        for number, parsed in above:
            self._add(number, parsed)
        # A result in the header holds whatever follows. One among the moves holds only if it is the last.
        self._stated, self._results = self._results, []

    def items(self, rows: Iterable[Row], cut: Finding | None = None) -> Iterator[Draft | Finding]:
        """The drafts and findings. `cut` says why the text ends early, if it does."""
        for row in rows:
            yield from self._take_line(row) if row.cells is None else self._take_round(row)
            if self._size > _OUTCOMES_AND_CLAIMS:
                cut = unreadable(row.line, _TOO_MUCH)
                self._move.outcomes = self._move.outcomes[:_OUTCOMES_AND_CLAIMS]
                self._move.said = self._move.said[:_OUTCOMES_AND_CLAIMS]
                self._open[-1].claims = self._open[-1].claims[:_OUTCOMES_AND_CLAIMS]
                break
        self._move.cut_short = cut is not None
        self._open[-1].results = (*self._stated, *self._results)
        yield from self._close()
        yield from [cut] if cut else self._moves_elsewhere()

    def _take_line(self, row: Row) -> Iterator[Draft | Finding]:
        for parsed in map(_fit_for_a_log, row.parsed):
            what = parsed.what
            if type(what) is Played and what.seat == self._move.seat and _may_be_the_same_move(what):
                what = Slip(_TOLD_TWICE)
            if type(what) is Slip:
                yield from self._slip(row.line, what)
            elif type(what) is Together:
                yield from self._take_round(Row(row.line, cells=[(parsed,)]))
            else:
                if type(what) is Played:
                    yield from self._goes_on()
                self._add(row.line, parsed)

    def _take_round(self, row: Row) -> Iterator[Draft | Finding]:
        """A round with a slip in it has no order, so none of its moves is judged."""
        cells = [tuple(chain(*map(_apart, map(_fit_for_a_log, cell)))) for cell in row.cells or ()]
        faulty = tuple(parsed for cell in cells for parsed in cell if not is_understood(parsed.what))
        if faulty or not any(type(parsed.what) is Played for cell in cells for parsed in cell):
            yield from self._take_line(Row(row.line, faulty or tuple(chain(*cells))))
            return
        yield from self._goes_on()
        self._round = Round()
        for cell in cells:
            self._move = Draft(row.line, round=self._round)
            for parsed in cell:
                self._add(row.line, parsed)
        self._move = Draft(row.line, round=self._round)

    def _add(self, line: int, parsed: Parsed) -> None:
        what = parsed.what
        for caveat in parsed.caveats:
            self._notes.add(caveat, line)
        if isinstance(what, Played):
            self._move = Draft(line, what.seat, what.text, round=self._round, by=parsed.by)
            self._move.leaves, self._move.may_be_no_move = what.text is None, not what.recognised
            self._begin(self._move, parsed.time)
            self._moved = True
            if what.said:
                self._tell(line, what.said)
        elif isinstance(what, tuple):
            self._size += len(what)
            for outcome in what:
                self._add_outcome(Placed(outcome, line))
        elif isinstance(what, Ruling):
            while self._results and not outlives_a_rewind(what):
                self._notes.add(Caveat.EARLY_RESULT, self._results.pop().line)
            self._begin(Draft(line, ruling=what), parsed.time)
        elif isinstance(what, Result):
            self._results.append(replace(what, line=line))
        elif isinstance(what, Told):
            self._tell(line, what.said)
        elif isinstance(what, Shows | Check):
            self._size += _size(what)
            if self._round and self._move.seat is None and not (self._open and self._open[-1].ruling):
                self._round.claims.append((what, line))
            else:
                self._open[-1].claims = (*self._open[-1].claims, (what, line))
        self._remarks += parsed.remarks

    def _tell(self, line: int, said: Iterable[Said]) -> None:
        """Claims on the last move. Between the cells of a round, that is whichever comes last."""
        owner = self._round if self._round and self._move.seat is None else self._move
        owner.said = (*owner.said, *(replace(each, line=line) for each in said))
        self._size = max(self._size, len(owner.said))

    def _add_outcome(self, placed: Placed) -> None:
        if self._round and placed.outcome.seat >= self._players:
            self._round.extras.append(placed)
        elif self._round and self._move.seat is None:
            self._round.outcomes.append(placed)
        elif isinstance(self._move.outcomes, list):
            self._move.outcomes.append(placed)
        else:
            self._move.outcomes = [placed]

    def _begin(self, draft: Draft, time: str | None) -> None:
        self._hand_over_remarks()
        draft.time = time
        self._open.append(draft)
        self._size = len(self._move.outcomes)

    def _goes_on(self) -> Iterable[Draft | Finding]:
        """Closes the open drafts, as another move follows."""
        if not self._results:
            return self._close()
        line, self._results = self._results[0].line, []
        return [*self._close(), unreadable(line, _NOT_THE_END)]

    def _hand_over_remarks(self) -> None:
        if self._remarks and self._open:
            self._open[-1].remarks = (*self._open[-1].remarks, *self._remarks)
            self._remarks = []

    def _close(self) -> list[Draft]:
        self._hand_over_remarks()
        closed, self._open, self._round = self._open, [], None
        return closed

    def _slip(self, line: int, slip: Slip) -> Iterator[Draft | Finding]:
        """The line may have held cards of the open drafts, so those are cut short."""
        for draft in self._open:
            draft.cut_short = True
        yield from self._close()
        yield unreadable(line, slip.message)
        self._move, self._moved = Draft(line), True
        self._begin(self._move, None)

    def _moves_elsewhere(self) -> Iterator[Finding]:
        """Without any move, a record whose moves were not read as such would pass for a sound one."""
        for caveat, message in _ONLY_MOVES.items():
            if not self._moved and (lines := self._notes.lines.pop(caveat, None)):
                yield unreadable(min(lines), message)


def _may_be_the_same_move(played: Played) -> bool:
    """After `Red plays a 3`, `Red moves to 7` need not be another move with an unknown card."""
    return bool(played.said) and (played.text or "").startswith("? ")


def _fit_for_a_log(parsed: Parsed) -> Parsed:
    if parsed.by is not None and (fault := name_fault(parsed.by)):
        return Parsed(Slip(f"After 'by' stands who moved for the player, and {fault}."))
    if parsed.time is not None and len(parsed.time) > limits.TEXT_LENGTH:
        return Parsed(Slip(f"The time is past the limit of {limits.TEXT_LENGTH:,} characters."))
    return parsed


def _apart(parsed: Parsed) -> list[Parsed]:
    """A statement for each move that was told together with others. The last keeps the remarks."""
    if not isinstance(parsed.what, Together):
        return [parsed]
    *others, last = parsed.what.moves
    return [*(replace(parsed, what=move, remarks=()) for move in others), replace(parsed, what=last)]


def _size(claim: Shows | Check) -> int:
    if isinstance(claim, Shows):
        return len(claim.cards)
    return 1 + len(claim.value) if isinstance(claim.value, tuple) else 1
