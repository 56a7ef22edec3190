"""Says what to write, where a line that is missing or misplaced would explain a fault.

Each edit is first tried on the next lines, so that no hint is given which they contradict.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import listing
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log, Position
from eventcore._play.judge import seats_to_move
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.gaps.faults import take_way
from eventcore._validation.gaps.ways import LEGAL, Way, Ways
from eventcore._validation.referee import Referee
from eventcore.game import Refusal
from eventcore.game._rules import TURN_ORDER

_STEPS = 5_000
"""For all the hints of a record."""
# Each step plays all of a draft's outcomes.
_OUTCOMES = 100


class Hints:
    def __init__(self, rest: Iterator[DraftEntry | Finding]) -> None:
        """`rest` is the `tee` from which the referee's drafts are taken, so a copy of it looks ahead."""
        self._rest, self._budget = rest, Budget(_STEPS)
        self._upset: Sequence[DraftEntry] = ()
        """The moves whose turn the last early move has upset."""
        self._cause = ""
        self.notes: list[str] = []

    def hint(self, log: Log, draft: DraftEntry, refusal: Refusal | None) -> str:
        """A sentence for the finding at this draft, or "". Without a refusal, it has outcomes left over."""
        out_of_turn = refusal and refusal.rule == TURN_ORDER and not refusal.facts.get("has_left")
        if out_of_turn and any(draft is each for each in self._upset):
            name = log.context.terms.label(draft.seat or 0)
            self.notes.append(f"Move {log.version + 1} ({name}) is out of turn only because {self._cause}")
            return f"This is only because {self._cause}"
        if len(draft.outcomes) <= _OUTCOMES:
            with suppress(OutOfSteps, UnreadableMove, UsageError):
                edits = _Edits(log, [draft, *self._next_moves(log.context.variant.players)], self._budget)
                return self._of_the_turn(edits) if out_of_turn else edits.omitted_passes()
        return ""

    def _next_moves(self, most: int) -> Iterator[DraftEntry]:
        for item in islice(filter(lambda each: not _lets_stand(each), copy(self._rest)), most):
            if (
                isinstance(item, Finding)
                or item.seat is None
                or item.leaves
                or len(item.outcomes) > _OUTCOMES
            ):
                return
            yield item

    def _of_the_turn(self, edits: "_Edits") -> str:
        missing, order = edits.omitted_passes() or edits.missing_moves(), edits.in_turn()
        if not order:
            return missing
        if missing:
            return f"{missing} {edits.reordering(order)}".rstrip()
        early, due = (edits.label(each) for each in (edits.moves[0], order[0]))
        self._upset = edits.moves[1 : len(order) + 1]
        self._cause = (
            f"{early} moved before {due} at move {edits.log.version + 1}, and play went on from there."
        )
        return f"{due} moves only after this. {edits.reordering(order)}".rstrip()


def _lets_stand(item: DraftEntry | Finding) -> bool:
    return isinstance(item, DraftEntry) and item.ruling is not None and item.ruling.kind == "stand"


class _Edits:
    """Edits to some moves that follow a log, of which the first has a fault. Methods may raise OutOfSteps."""

    def __init__(self, log: Log, moves: Sequence[DraftEntry], budget: Budget) -> None:
        self.log, self.moves, self._context = log, moves, log.context
        self._ways = Ways(log.context, budget, passes_omitted=log.context.passes_omitted)
        referee = Referee(log, alternatives=False)
        for move in moves:
            self._take(referee, self._ways.to_read(referee.log.position, move)[0])
        self._anyway = {
            (each.line, each.player, each.rule) for each in referee.findings if each.rule != TURN_ORDER
        }

    def label(self, draft: DraftEntry) -> str:
        return self._context.terms.label(draft.seat or 0)

    def omitted_passes(self) -> str:
        if self._context.game.pass_move is None or self._context.passes_omitted:
            return ""
        ways = Ways(self._context, self._ways.budget, passes_omitted=True)
        way = ways.to_read(self.log.position, self.moves[0])[0]
        passers = {each.seat for each in way.drafts if each.as_noted and each.as_noted.move is None}
        if way.gravity == LEGAL and passers and self._fits(self.log, self.moves, ways, passers):
            return "If passes were not noted, write 'passes: omitted' in the header."
        return ""

    def missing_moves(self) -> str:
        context, draft = self._context, self.moves[0]
        seats = _unnoted(context, self._ways, self.log.position, draft, context.variant.players - 1)
        gaps = [DraftEntry(draft.line, seat, "?") for seat in seats]
        if not (gaps and self._fits(self.log, [*gaps, *self.moves], self._ways, seats)):
            return ""
        lines = listing(f"'{self.label(each)} ?'" for each in gaps)
        return f"If {'moves were' if gaps[1:] else 'a move was'} not noted, write {lines} above this line."

    def in_turn(self) -> list[DraftEntry]:
        """The first few moves in an order in which they and the next are in turn, if there is one."""
        referee, order = Referee(self.log, alternatives=False), list[DraftEntry]()
        waiting = list(self.moves[: self._context.variant.players])
        while not order or any(each is early for each in waiting for early in self.moves[: len(order)]):
            to_move = seats_to_move(self._context, referee.log.position)
            order.append(next((each for each in waiting if each.seat in to_move), waiting[0]))
            waiting = [each for each in waiting if each is not order[-1]]
            if not self._is_in_turn(referee, order[-1]):
                return []
        return order if all(self._is_in_turn(referee, each) for each in self.moves[len(order) :][:1]) else []

    def reordering(self, order: Sequence[DraftEntry]) -> str:
        edited = [*order, *self.moves[len(order) :][:1]]
        if not self._fits(self.log, edited, self._ways, [each.seat for each in edited]):
            return ""
        edit = f"write the moves in the order {', '.join(map(self.label, order))}"
        return f"If only the notes are out of order, {edit if order[2:] else 'swap this move and the next'}."

    def _is_in_turn(self, referee: Referee, draft: DraftEntry) -> bool:
        found = self._take(referee, self._ways.to_read(referee.log.position, draft)[0])
        return all(each.can_stand and each.rule != TURN_ORDER for each in found)

    def _fits(
        self, log: Log, moves: Sequence[DraftEntry], ways: Ways, edited: Collection[int | None]
    ) -> bool:
        """Whether these moves can follow with no new fault that an edit to those seats' moves has caused."""
        for way in ways.to_read(log.position, moves[0]):
            referee = Referee(log, alternatives=False)
            new = [f for f in self._take(referee, way) if (f.line, f.player, f.rule) not in self._anyway]
            if not new:
                if referee.stopped or not moves[1:] or self._fits(referee.log, moves[1:], ways, edited):
                    return True
            elif moves[0].seat not in edited and self._may_be_unrelated(new[0]):
                return True
        return False

    def _may_be_unrelated(self, fault: Finding) -> bool:
        """Another line may be missing too. And where the first fault halts play, it may have hidden this."""
        return fault.rule == TURN_ORDER or not self._context.game.out_of_turn_can_stand

    def _take(self, referee: Referee, way: Way) -> Collection[Finding]:
        return take_way(referee, way, 0, self._ways.budget).values()


def _unnoted(
    context: MatchContext, ways: Ways, position: Position, draft: DraftEntry, most: int
) -> list[int]:
    """The other players after whose moves the draft would be legal, if there are any."""
    for seat in seats_to_move(context, position)[:1] if most else ():
        for move in context.game.legal_moves(position.state, seat) if seat != draft.seat else ():
            for trial, _ in ways.outcomes_of(position, seat, move, (), guess=True):
                after = replace(position, state=trial.state)
                if trial.miss:
                    continue
                if draft.seat not in seats_to_move(context, after):
                    if later := _unnoted(context, ways, after, draft, most - 1):
                        return [seat, *later]
                elif ways.gravity(after, draft) == LEGAL:
                    return [seat]
    return []
