"""Gathers the statements of a record into drafts: each move with the cards and claims that follow it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.text import name_fault
from eventcore._engine.drafts import Draft, Placed, Result, Round, Said
from eventcore._log.entries import Check, Ruling, Shows, outlives_a_rewind
from eventcore._log.findings import Finding, unreadable
from eventcore._records.parsed import (
    Caveat,
    Caveats,
    Parsed,
    ParsedLine,
    Played,
    Slip,
    Statement,
    Together,
    Told,
)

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

    def __init__(self, players: int, line: int, caveats: Caveats) -> None:
        """`line` is the header's last. It adds to the `caveats`."""
        self._players, self._caveats = players, caveats
        self._open = [Draft(line)]
        """The last move, round or set-up, and the rulings since."""
        self._move = self._open[0]
        """The draft that takes outcomes. It has no seat for the set-up, or between the cells of a round."""
        self._round: Round | None = None
        self._size = 0
        """How many cards and claims the last draft has."""
        self._remarks: list[str] = []
        # A result above the moves holds whatever follows. One among them holds only if it is the last.
        self._stated, self._results = list[Result](), list[Result]()
        self._moved = False

    def items(self, rows: Iterable[tuple[int, ParsedLine]], cut: Finding | None) -> Iterator[Draft | Finding]:
        """The drafts and findings. `cut` says why the text ends early, if it does."""
        for line, statements in rows:
            for parsed in statements:
                is_a_move = type(parsed.what) is Played
                size = 0 if is_a_move else _size(parsed.what)
                if fault := _TOO_MUCH if self._size + size > _OUTCOMES_AND_CLAIMS else self._fault_in(parsed):
                    yield from self._slip(line, fault)
                    continue
                if is_a_move or type(parsed.what) is Together:
                    yield from self._goes_on()
                self._add(line, parsed)
                self._size += size
        self._move.cut_short = cut is not None
        self._open[-1].results = (*self._stated, *self._results)
        yield from self._close()
        yield from [cut] if cut else self._moves_elsewhere()

    def _fault_in(self, parsed: Parsed) -> str | None:
        what = parsed.what
        if parsed.by is not None and (fault := name_fault(parsed.by)):
            return f"After 'by' stands who moved for the player, and {fault}."
        if parsed.time is not None and len(parsed.time) > limits.TEXT_LENGTH:
            return f"The time is past the limit of {limits.TEXT_LENGTH:,} characters."
        if type(what) is Played and what.said and what.seat == self._move.seat:
            # After `Red plays a 3`, `Red moves to 7` need not be another move with an unknown card.
            return _TOLD_TWICE if (what.text or "").startswith("? ") else None
        if type(what) is Together:
            return next(filter(None, map(self._fault_in, chain(*what.cells))), None)
        return what.message if type(what) is Slip else None

    def _add(self, line: int, parsed: Parsed) -> None:
        what = parsed.what
        for caveat in parsed.caveats:
            self._caveats[caveat].add(line)
        if isinstance(what, Played):
            self._move = Draft(line, what.seat, what.text, round=self._round, by=parsed.by)
            self._move.leaves, self._move.may_be_no_move = what.text is None, not what.recognised
            self._begin(self._move, parsed.time)
            self._moved = True
            if what.said:
                self._tell(line, what.said)
        elif isinstance(what, Together):
            self._round = self._round or Round()
            for cell in (*what.cells, ()):
                self._move = Draft(line, round=self._round)
                for each in cell:
                    self._add(line, replace(each, time=each.time or parsed.time, by=each.by or parsed.by))
        elif isinstance(what, tuple):
            for outcome in what:
                self._add_outcome(Placed(outcome, line))
        elif isinstance(what, Ruling):
            while self._results and not outlives_a_rewind(what):
                self._caveats[Caveat.EARLY_RESULT].add(self._results.pop().line)
            self._begin(Draft(line, ruling=what), parsed.time)
        elif isinstance(what, Result):
            (self._results if self._moved else self._stated).append(replace(what, line=line))
        elif isinstance(what, Told):
            self._tell(line, what.said)
        elif isinstance(what, Shows | Check):
            if self._round and self._move.seat is None and not (self._open and self._open[-1].ruling):
                self._round.claims.append((what, line))
            else:
                self._open[-1].claims = (*self._open[-1].claims, (what, line))
        self._remarks += parsed.remarks

    def _tell(self, line: int, said: Iterable[Said]) -> None:
        """Claims on the last move. Between the cells of a round, that is whichever comes last."""
        owner = self._round if self._round and self._move.seat is None else self._move
        owner.said = (*owner.said, *(replace(each, line=line) for each in said))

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

    def _slip(self, line: int, message: str) -> Iterator[Draft | Finding]:
        """The line may have held cards of the open drafts, so those are cut short."""
        for draft in self._open:
            draft.cut_short = True
        yield from self._close()
        yield unreadable(line, message)
        self._move, self._moved = Draft(line), True
        self._begin(self._move, None)

    def _moves_elsewhere(self) -> Iterator[Finding]:
        """Without any move, a record whose moves were not read as such would pass for a sound one."""
        for caveat, message in _ONLY_MOVES.items():
            if not self._moved and (lines := self._caveats.pop(caveat, None)):
                yield unreadable(min(lines), message)


def _size(what: Statement | None) -> int:
    """How many cards and claims a statement adds to its draft."""
    if isinstance(what, tuple):
        return len(what)
    if isinstance(what, Check):
        return 1 + len(what.value) if isinstance(what.value, tuple) else 1
    if isinstance(what, Together):
        return sum(_size(each.what) for each in chain(*what.cells))
    return len(what.cards) if isinstance(what, Shows) else len(what.said) if isinstance(what, Told) else 0
