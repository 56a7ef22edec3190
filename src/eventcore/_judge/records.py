"""Audits a typed record, which may have gaps and typing mistakes, and claims about points and the result."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._engine.audit import Audit, Item
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps import search as gap_search
from eventcore._infer.gaps.candidates import Candidates
from eventcore._infer.gaps.hints import Hints
from eventcore._infer.gaps.search import notes_on
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import RESULT_OPEN, TOO_MANY, Judgement
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log
from eventcore.game._rules import UNKNOWNS
from eventcore.game._unfollowed import follows_cards

_STEPS_TO_TELL_A_GAP = 1_000
# Only the first findings are given a hint, as working one out means trying moves.
_HINTED = 20
# After a record's first slip nothing more is judged, and other slips are looked for only so far.
_SLIPS = 1_000
_UNJUDGED = 20_000
_ENOUGH = f"The rest was not read: the limit is {_SLIPS:,} slips, or {_UNJUDGED:,} moves and cards after one."


def examine_record(drafts: Drafts, budget: Budget | None = None) -> Judgement:
    """Most records have no gap, so each is first taken as it stands.

    With a `budget`, only the places of the faults are wanted: no hints, and no doubts about the gaps. It
    then raises OutOfSteps.
    """
    assert drafts.start is not None
    context = drafts.start.context
    if not context.passes_omitted and (
        judgement := _audited(drafts, drafts.typed_items(), budget, filled=False)
    ):
        return judgement
    every = list(drafts.typed_items())
    readable = list(_before_any_slip(every))
    search = gap_search.Search(context, readable, any_stand=drafts.any_stand, budget=budget)
    filling = search.run() if budget is None else search.first_filling()
    done = len(filling.candidates)
    rest = [each for each in every if isinstance(each, Finding)] if filling.out_of_steps else every[done:]
    filled = [draft for candidate in filling.candidates for draft in candidate.drafts]
    judgement = _audited(drafts, [*filled, *rest], budget, filled=True)
    assert judgement is not None
    assert judgement.audit is not None
    cut = None
    if filling.out_of_steps:
        cut = _too_many_gaps(readable[min(done, len(readable) - 1)].line, judgement.audit.log.version + 1)
    return replace(
        judgement,
        findings=sorted(filter(None, (*judgement.findings, cut)), key=lambda each: each.line),
        notes=[*judgement.notes, *notes_on(context, readable, filling), *[RESULT_OPEN] * filling.result_open],
        cut=cut,
        filled=[*filled, *rest],
        with_doubts=filling.doubts and filling.doubts.applied_to,
        result_open=filling.result_open,
    )


def _audited(
    drafts: Drafts, items: Iterable[Item], budget: Budget | None, *, filled: bool
) -> Judgement | None:
    """None if the items may have a gap that is not yet `filled`."""
    assert drafts.start is not None
    audit = Audit.of(drafts.start, any_stand=drafts.any_stand, lists_allowed=budget is None)
    notes, remarks = list[str](), dict[int, tuple[str, ...]]()
    judged = unjudged = 0
    (rest,) = tee(items, 1)
    hints = Hints(rest)
    for item in rest:
        before, known = audit, len(audit.findings)
        if budget:
            budget.spend(1)
        if not audit.stopped:
            judged = known
        elif isinstance(item, Draft):
            unjudged += 1 + len(item.outcomes) + len(item.claims)
        if unjudged > _UNJUDGED or known - judged >= _SLIPS or known >= limits.FINDINGS:
            audit = audit.stop(unreadable(item.line, TOO_MANY if known >= limits.FINDINGS else _ENOUGH))
            break
        if isinstance(item, Finding):
            audit = audit.stop(item)
            continue
        if item.round and not filled:
            return None
        audit = audit.after((item,), hints.hint if known < _HINTED and not budget else None)
        if len(audit.findings) > known and not (filled or before.stopped) and _may_be_a_gap(before.log, item):
            return None
        if audit.stopped and audit.log.version + 1 >= limits.ENTRIES:
            break
        if item.remarks and not audit.stopped:
            remarks[audit.log.version] = tuple(item.remarks)
        if item.results:
            audit = audit.with_results(item.results)
            notes += _notes_on_results(item, audit)
    findings = audit.excused(audit.findings)
    notes = [*drafts.notes, *notes, *hints.notes]
    return Judgement(drafts=drafts, audit=audit, findings=findings, notes=notes, remarks=remarks)


def _before_any_slip(items: Sequence[Item]) -> Iterator[Draft]:
    for item in items:
        if isinstance(item, Finding):
            return
        yield item


def _may_be_a_gap(log: Log, draft: Draft) -> bool:
    """Whether a draft that has a finding could be read in another way."""
    if log.context.game.may_lapse and not follows_cards(log.position.state):
        return True
    candidates = Candidates(log.context, Budget(_STEPS_TO_TELL_A_GAP), passes_omitted=False)
    try:
        return candidates.of(log, draft)[0].drafts != (draft,)
    except OutOfSteps:
        return True


def _too_many_gaps(line: int, n: int) -> Finding:
    message = (
        "What were the missing moves? The gaps can be filled in too many ways for the budget of "
        f"{gap_search.STEPS:,} steps, so nothing is judged from this line on. "
        "Write more of them in place of '?'."
    )
    return Finding(line, "undecided", UNKNOWNS.id, message, n, depends_on=("gaps",))


def _notes_on_results(draft: Draft, audit: Audit) -> list[str]:
    if audit.is_running and not seats_to_move(audit.context, audit.log.position):
        return []
    why = "is unfinished" if audit.is_running else "was not judged to its end"
    return [f"Line {each.line}: the result was not checked, as the game {why}." for each in draft.results]
