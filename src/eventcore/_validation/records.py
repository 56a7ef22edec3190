"""Judges the drafts and slips of a typed record, filling its gaps if it has any."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove, UsageError
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding, unreadable
from eventcore._log.history import Log, Position
from eventcore._play.notation import check_notation
from eventcore._records.drafts import DraftEntry
from eventcore._records.everyday.advice import advice_on
from eventcore._records.lines import RecordText
from eventcore._records.reader import read_record
from eventcore._validation.amounts import notes_on_amounts
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.drafted import add_draft
from eventcore._validation.gaps import search as gap_search
from eventcore._validation.gaps.hints import Hints
from eventcore._validation.gaps.notes import notes_on
from eventcore._validation.gaps.search import Search
from eventcore._validation.gaps.ways import Ways
from eventcore._validation.judgement import TOO_MANY, Item, Judgement, excused
from eventcore._validation.referee import Referee
from eventcore._validation.results import judge_results
from eventcore.game._rules import UNKNOWNS
from eventcore.game._unfollowed import follows_cards

_STEPS_TO_TELL = 1_000
# Only so many findings are given a hint, as working one out means trying moves.
_HINTED = 20
# After a record's first slip nothing more is judged, and other slips are looked for only so far.
_SLIPS = 1_000
_UNJUDGED = 20_000
_ENOUGH = f"The rest was not read: the limit is {_SLIPS:,} slips, or {_UNJUDGED:,} moves and cards after one."


def judge_text(text: RecordText) -> Judgement:
    record = read_record(text)
    if record.context is None:
        findings = [item for item in record.items() if isinstance(item, Finding)]
        return Judgement("record", findings=findings, notes=record.notes)
    judgement = judge_items(record.context, record.items)
    return replace(judgement, notes=[*record.notes, *judgement.notes])


def judge_items(
    context: MatchContext,
    items: Callable[[], Iterable[Item]],
    *,
    any_stand: bool = False,
    budget: Budget | None = None,
) -> Judgement:
    """Most records have no gap, so each is first judged as it stands. `items` is called again if it has.

    With a `budget`, only the places of the faults are wanted: no hints, and no doubts about the gaps. It
    then raises OutOfSteps.
    """
    if not context.passes_omitted:
        judgement = _judge_as_they_stand(context, items(), any_stand, budget, until_a_gap=True)
        if judgement:
            return replace(judgement, items=items)
    every = list(items())
    drafts = list(_before_any_slip(every))
    search = Search(context, drafts, any_stand=any_stand, budget=budget)
    filling = search.run() if budget is None else search.first_filling()
    filled: list[Item] = [draft for way in filling.ways for draft in way.drafts]
    if filling.out_of_steps:
        filled += [each for each in every if isinstance(each, Finding)]
    else:
        filled += every[len(filling.ways) :]
    judgement = _judge_as_they_stand(context, filled, any_stand, budget, until_a_gap=False)
    assert judgement is not None
    assert judgement.referee is not None
    if filling.out_of_steps:
        line = drafts[min(len(filling.ways), len(drafts) - 1)].line
        unjudged = _too_many_gaps(line, judgement.referee.next_entry)
        judgement.findings = sorted((*judgement.findings, unjudged), key=lambda each: each.line)
    return replace(
        judgement,
        notes=[*judgement.notes, *notes_on(context, drafts, filling)],
        cut=filling.out_of_steps,
        doubts=filling.doubts,
        result_open=filling.result_open,
        items=items,
    )


def _too_many_gaps(line: int, n: int) -> Finding:
    message = (
        "What were the missing moves? The gaps can be filled in too many ways for the budget of "
        f"{gap_search.STEPS:,} steps, so nothing is judged from this line on. "
        "Write more of them in place of '?'."
    )
    return Finding(line, "undecided", UNKNOWNS.id, message, n, depends_on=("gaps",))


def _before_any_slip(items: Iterable[Item]) -> Iterator[DraftEntry]:
    for item in items:
        if isinstance(item, Finding):
            return
        yield item


def _judge_as_they_stand(
    context: MatchContext, items: Iterable[Item], any_stand: bool, budget: Budget | None, *, until_a_gap: bool
) -> Judgement | None:
    """None if it is `until_a_gap`, and there may be one."""
    referee = Referee(Log.begin(context), any_stand=any_stand, alternatives=budget is None)
    judgement = Judgement("record", referee)
    judged = unjudged = 0
    (rest,) = tee(items, 1)
    hints = Hints(rest)
    for item in rest:
        if budget:
            budget.spend(1)
        if not referee.stopped:
            judged = len(referee.findings)
        elif isinstance(item, DraftEntry):
            unjudged += 1 + len(item.outcomes) + len(item.claims)
        if unjudged > _UNJUDGED or len(referee.findings) - judged >= _SLIPS:
            referee.stop(unreadable(item.line, _ENOUGH))
            break
        if len(referee.findings) >= limits.FINDINGS:
            referee.stop(unreadable(item.line, TOO_MANY))
            break
        if isinstance(item, Finding):
            referee.stop(item)
            continue
        if until_a_gap and item.round:
            return None
        if item.unrecognised and (cause := _why_no_move(referee, item)):
            referee.stop(unreadable(item.line, cause, referee.next_entry))
            continue
        before, known, stopped = referee.log.position, len(referee.findings), referee.stopped
        try:
            add_draft(referee, item, hints.hint if known < _HINTED and not budget else None)
        except UsageError as error:
            referee.stop(unreadable(item.line, str(error)))
            break
        if (
            until_a_gap
            and len(referee.findings) > known
            and not stopped
            and _may_be_a_gap(referee.context, before, item)
        ):
            return None
        if item.remarks and not referee.stopped:
            judgement.remarks[referee.log.version] = item.remarks
        if item.amounts:
            judgement.notes += notes_on_amounts(referee, item, before)
        if item.results:
            judgement.notes += judge_results(referee, item.results)
    return replace(
        judgement, findings=excused(referee, referee.findings), notes=[*judgement.notes, *hints.notes]
    )


def _why_no_move(referee: Referee, draft: DraftEntry) -> str | None:
    """Words that are no move accuse nobody, even of a move out of turn."""
    context, seat, text = referee.context, draft.seat, draft.move
    is_judged = not referee.stopped and referee.log.position.halted is None
    if is_judged and seat is not None and isinstance(text, str):
        try:
            check_notation(context, seat, text, referee.log.position.state)
        except UnreadableMove as error:
            return f"{error}{advice_on(context, seat, text)}"
    return None


def _may_be_a_gap(context: MatchContext, position: Position, draft: DraftEntry) -> bool:
    """Whether a draft that has a finding could be read in another way."""
    if context.game.may_lapse and not follows_cards(position.state):
        return True
    ways = Ways(context, Budget(_STEPS_TO_TELL), passes_omitted=False)
    try:
        return ways.to_read(position, draft)[0].drafts != (draft,)
    except OutOfSteps:
        return True
