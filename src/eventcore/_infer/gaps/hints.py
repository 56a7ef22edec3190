"""Says what to write, where a line that is missing, misplaced or miswritten would explain a fault.

No hint is given that the record contradicts. For a fault of the turn, `Hints` tries each edit on the next
lines. A false check may have its cause far back, so `single_edits` tries each on all the rest of the record.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._base.text import listing, quote
from eventcore._engine.audit import Audit, Item
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._engine.notation import write_move
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.candidates import Candidate, Candidates
from eventcore._infer.gaps.setbacks import take
from eventcore._log.entries import Claim
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game import Refusal, each_move, is_open
from eventcore.game._defaults import piles_of
from eventcore.game._rules import TURN_ORDER

_STEPS = 5_000
"""For all the hints of a record."""
EDIT_STEPS = 20_000
"""For the edits that would clear a false check. So many are named, from so many drafts before the fault."""
_NAMED, _DRAFTS_BACK = 3, 1_000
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


class _Edit(Struct, frozen=True):
    """What to do, in words, and the drafts that it changes, by their index."""

    words: str
    drafts: dict[int, Draft]


def single_edits(
    start: Audit,
    drafts: Sequence[Draft],
    findings: Sequence[Finding],
    is_clean: Callable[[Sequence[Draft], Budget], bool],
    *,
    draws: bool,
) -> str:
    """A sentence on the changes of one card, and the swaps of two lines, that each clear every finding.

    `drafts` have their gaps filled. The edits nearest to the first fault are tried first, each from the audit
    that was kept before it, until it meets a fault. One that meets none must pass `is_clean` too, which
    judges in full. Secret cards are changed only with `draws`.
    """
    excused = {(each.entry, each.rule) for each in findings if each.excused}
    first_fault = min(each.proved_at or each.line for each in findings if not each.excused)
    audits, audit = deque[tuple[int, Audit]](maxlen=_DRAFTS_BACK), start
    for index, draft in enumerate(drafts):
        if draft.line > first_fault or audit.stopped:
            break
        audits.append((index, audit))
        audit = audit.after([draft])
    budget, found = Budget(EDIT_STEPS), list[str]()

    def clears(edit: _Edit, first: int, audit: Audit) -> bool:
        for index in range(first, len(drafts)):
            audit, setbacks = take(audit, Candidate((edit.drafts.get(index, drafts[index]),)), 0, budget)
            if audit.stopped or any((each.entry, each.rule) not in excused for each in setbacks.values()):
                return False
        # A sheet's moves are in their order already.
        return is_clean(
            [replace(edit.drafts.get(i, each), round=None) for i, each in enumerate(drafts)], budget
        )

    def edits() -> Iterator[str]:
        for index, audit in reversed(audits):
            played = _other_cards_played(drafts[index], index, audit)
            drawn = _other_cards_drawn(drafts[index], index, audit, secret_too=draws)
            every = chain(_swaps(drafts, index, audit), played, drawn)
            yield from (edit.words for edit in every if clears(edit, index, audit))

    is_complete = False
    with suppress(OutOfSteps):
        # What was found before the steps run out stays in the list.
        found.extend(islice(edits(), _NAMED + 1))
        is_complete = len(found) <= _NAMED and len(audits) < _DRAFTS_BACK
    if not found:
        return ""
    others = "" if is_complete else " Other edits may do so too."
    named = "; or ".join(dict.fromkeys(found[:_NAMED]))
    return f"If the notes are wrong, one edit clears every finding: {named}.{others}"


def _is_as_written(draft: Draft) -> bool:
    """Whether it is a move that was noted in full, and no gap or omitted pass."""
    return draft.seat is not None and not draft.leaves and not (draft.as_noted and draft.as_noted.assumed)


def _other_cards_played(draft: Draft, index: int, before: Audit) -> Iterator[_Edit]:
    context, position, log = before.context, before.log.position, before.after([draft]).log
    move = log.entry(log.version).move if log is not before.log and _is_as_written(draft) else None
    if move is None or draft.seat not in seats_to_move(context, position):
        return
    # The first field that names a card is the card. In a later one, "3" may be the name of a space.
    for field in [each for each in move.__struct_fields__ if getattr(move, each) in _cards(before)][:1]:
        for other in context.game.legal_moves(position.state, draft.seat):
            if (
                type(other) is type(move)
                and not is_open(other)
                and getattr(other, field) != getattr(move, field)
            ):
                new, old = (quote(write_move(context, each)) for each in (other, move))
                words = f"on line {draft.line}, write {new} for {context.names[draft.seat]}'s {old}"
                yield _Edit(words, {index: replace(draft, move=other)})


def _other_cards_drawn(draft: Draft, index: int, before: Audit, *, secret_too: bool) -> Iterator[_Edit]:
    cards = _cards(before)
    for place, placed in enumerate(draft.outcomes):
        old, name = placed.outcome, before.context.names[placed.outcome.seat]
        for card in cards if old.value in cards and (secret_too or not old.secret) else ():
            if card != old.value:
                outcomes = [*draft.outcomes]
                outcomes[place] = replace(placed, outcome=replace(old, value=card))
                words = f"on line {placed.line}, write {quote(card)} for {name}'s {quote(old.value)}"
                yield _Edit(words, {index: replace(draft, outcomes=outcomes)})


def _cards(audit: Audit) -> Sequence[str]:
    piles = piles_of(audit.context.variant.initial)
    return () if piles is None else piles.kinds


def _swaps(drafts: Sequence[Draft], index: int, before: Audit) -> Iterator[_Edit]:
    """This draft's move with each of the next few, and a claim with the move above or below it."""
    draft, reach = drafts[index], 4 * before.context.variant.players
    near = range(max(index - 2, 0), min(index + reach + 2, len(drafts)))
    lines = [drafts[each].line for each in near if _is_as_written(drafts[each])]
    # A line with several moves cannot be swapped as one of them.
    moves = {
        each: drafts[each]
        for each in range(index, min(index + reach, len(drafts)))
        if _is_as_written(drafts[each]) and not drafts[each].round and lines.count(drafts[each].line) == 1
    }
    later = [each for each in moves if each > index]
    for other in later if index in moves else ():
        changed = {index: _in_place_of(draft, moves[other]), other: _in_place_of(moves[other], draft)}
        yield _Edit(f"swap lines {draft.line} and {moves[other].line}", changed)
    following = (each for each in range(index + 1, near.stop) if not _is_an_omitted_pass(drafts[each]))
    if (other := next(following, -1)) not in moves:
        return
    move, (*_, last) = moves[other], _lines_of(draft)
    if last != draft.line and (early := _claims_on(draft, last)):
        changed = {
            index: _without_claims_on(draft, last),
            other: replace(move, claims=[*early, *move.claims]),
        }
        yield _Edit(f"swap lines {last} and {move.line}", changed)
    _, *below = _lines_of(move)
    if other == index + 1 and below and (late := _claims_on(move, below[0])):
        changed = {
            index: replace(draft, claims=[*draft.claims, *late]),
            other: _without_claims_on(move, below[0]),
        }
        yield _Edit(f"swap lines {move.line} and {below[0]}", changed)


def _is_an_omitted_pass(draft: Draft) -> bool:
    return draft.as_noted is not None and draft.as_noted.assumed and draft.as_noted.move is None


def _lines_of(draft: Draft) -> list[int]:
    return sorted({draft.line, *(each.line for each in draft.outcomes), *(line for _, line in draft.claims)})


def _claims_on(draft: Draft, line: int) -> list[tuple[Claim, int]]:
    """The claims of a line that holds nothing else."""
    is_shared = any(each.line == line for each in draft.outcomes)
    return [] if is_shared else [each for each in draft.claims if each[1] == line]


def _without_claims_on(draft: Draft, line: int) -> Draft:
    return replace(draft, claims=[each for each in draft.claims if each[1] != line])


def _in_place_of(old: Draft, new: Draft) -> Draft:
    """The line of the new move, followed by the lines that followed the old one."""
    outcomes = [each for each in new.outcomes if each.line == new.line]
    outcomes += [each for each in old.outcomes if each.line != old.line]
    claims = [each for each in new.claims if each[1] == new.line]
    claims += [each for each in old.claims if each[1] != old.line]
    return replace(new, line=old.line, outcomes=outcomes, claims=claims, results=old.results)
