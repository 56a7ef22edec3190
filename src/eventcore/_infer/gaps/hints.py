"""Says what to write, where a missing or misplaced line would explain a fault of the turn.

Each edit is tried on the next lines, so no hint is given that the record contradicts.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import islice

from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import listing
from eventcore._engine.audit import Audit, Item
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.candidates import Candidate, Candidates
from eventcore._infer.gaps.setbacks import take
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game import Refusal, each_move
from eventcore.game._rules import TURN_ORDER

_STEPS = 5_000
"""For all the hints of a record."""
# Each step plays all of a draft's outcomes.
_OUTCOMES = 100


class Hints:
    def __init__(self, rest: Iterator[Item]) -> None:
        """`rest` is the `tee` from which the audit's drafts are taken, so a copy of it looks ahead."""
        self._rest, self._budget = rest, Budget(_STEPS)
        self._upset: Sequence[Draft] = ()
        """The moves whose turn the last early move has upset."""
        self._cause = ""
        self.notes: list[str] = []

    def hint(self, log: Log, draft: Draft, refusal: Refusal | None) -> str:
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

    def _next_moves(self, most: int) -> Iterator[Draft]:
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


def _lets_stand(item: Item) -> bool:
    return isinstance(item, Draft) and item.ruling is not None and item.ruling.kind == "stand"


class _Edits:
    """Edits to some moves that follow a log, of which the first has a fault. Methods may raise OutOfSteps."""

    def __init__(self, log: Log, moves: Sequence[Draft], budget: Budget) -> None:
        self.log, self.moves, self._context, self._budget = log, moves, log.context, budget
        self._candidates = Candidates(log.context, budget, passes_omitted=log.context.passes_omitted)
        self._start = audit = Audit.of(log, lists_allowed=False)
        for move in moves:
            audit = self._take(audit, self._candidates.of(audit.log, move)[0])[0]
        self._as_written = {
            (each.line, each.player, each.rule) for each in audit.findings if each.rule != TURN_ORDER
        }
        """The faults that the moves have without any edit, other than those of the turn."""

    def label(self, draft: Draft) -> str:
        return self._context.terms.label(draft.seat or 0)

    def omitted_passes(self) -> str:
        if self._context.game.pass_move is None or self._context.passes_omitted:
            return ""
        candidates = Candidates(self._context, self._budget, passes_omitted=True)
        best = candidates.of(self.log, self.moves[0])[0]
        passers = {each.seat for each in best.drafts if each.as_noted and each.as_noted.move is None}
        if best.is_legal and passers and self._fits(self._start, self.moves, candidates, passers):
            return "If passes were not noted, write 'passes: omitted' in the header."
        return ""

    def missing_moves(self) -> str:
        draft = self.moves[0]
        seats = self._unnoted_movers(self.log, draft, self._context.variant.players - 1)
        gaps = [Draft(draft.line, seat, "?") for seat in seats]
        if not (gaps and self._fits(self._start, [*gaps, *self.moves], self._candidates, seats)):
            return ""
        lines = listing(f"'{self.label(each)} ?'" for each in gaps)
        return f"If {'moves were' if gaps[1:] else 'a move was'} not noted, write {lines} above this line."

    def in_turn(self) -> list[Draft]:
        """The first few moves in an order in which they and the next are in turn, if there is one."""
        audit, order = self._start, list[Draft]()
        waiting = list(self.moves[: self._context.variant.players])
        while not order or any(each is early for each in waiting for early in self.moves[: len(order)]):
            to_move = seats_to_move(self._context, audit.log.position)
            order.append(next((each for each in waiting if each.seat in to_move), waiting[0]))
            waiting = [each for each in waiting if each is not order[-1]]
            if (after := self._if_in_turn(audit, order[-1])) is None:
                return []
            audit = after
        return order if all(self._if_in_turn(audit, each) for each in self.moves[len(order) :][:1]) else []

    def reordering(self, order: Sequence[Draft]) -> str:
        edited = [*order, *self.moves[len(order) :][:1]]
        if not self._fits(self._start, edited, self._candidates, [each.seat for each in edited]):
            return ""
        edit = f"write the moves in the order {', '.join(map(self.label, order))}"
        return f"If only the notes are out of order, {edit if order[2:] else 'swap this move and the next'}."

    def _if_in_turn(self, audit: Audit, draft: Draft) -> Audit | None:
        after, found = self._take(audit, self._candidates.of(audit.log, draft)[0])
        return after if all(each.can_stand and each.rule != TURN_ORDER for each in found) else None

    def _fits(
        self, audit: Audit, moves: Sequence[Draft], candidates: Candidates, edited: Collection[int | None]
    ) -> bool:
        """Whether these moves can follow with no new fault that an edit to those seats' moves has caused."""
        for candidate in candidates.of(audit.log, moves[0]):
            after, found = self._take(audit, candidate)
            new = [each for each in found if (each.line, each.player, each.rule) not in self._as_written]
            if not new:
                if after.stopped or not moves[1:] or self._fits(after, moves[1:], candidates, edited):
                    return True
            elif moves[0].seat not in edited and self._may_be_unrelated(new[0]):
                return True
        return False

    def _may_be_unrelated(self, fault: Finding) -> bool:
        """Another line may be missing too. And where the first fault halts play, it may have hidden this."""
        return fault.rule == TURN_ORDER or not self._context.game.out_of_turn_can_stand

    def _take(self, audit: Audit, candidate: Candidate) -> tuple[Audit, Collection[Finding]]:
        after, setbacks = take(audit, candidate, 0, self._budget)
        return after, setbacks.values()

    def _unnoted_movers(self, log: Log, draft: Draft, most: int) -> list[int]:
        """The other players after whose moves the draft would be legal, if there are any."""
        context, candidates = self._context, self._candidates
        for seat in seats_to_move(context, log.position)[:1] if most else ():
            legal = context.game.legal_moves(log.position.state, seat) if seat != draft.seat else ()
            for move in each_move(legal):
                for attempt in candidates.attempts(log, Draft(draft.line, seat, move), guess=True):
                    if attempt.faults:
                        continue
                    if draft.seat not in seats_to_move(context, attempt.log.position):
                        if later := self._unnoted_movers(attempt.log, draft, most - 1):
                            return [seat, *later]
                    elif any(each.is_legal for each in candidates.without_passes_before(attempt.log, draft)):
                        return [seat]
        return []
