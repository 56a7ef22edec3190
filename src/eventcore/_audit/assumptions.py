"""Whether the findings of a typed record rest on an option that it leaves out.

An option can matter long before the move that it makes illegal: the side of the board gives the coins that
are spent rounds later. So the record is judged again from its start, under each other value in turn.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile, tee
from math import inf

from msgspec import Struct

from eventcore._audit.same_faults import has_the_same_faults
from eventcore._audit.what_if import context_under, items_of_log
from eventcore._base.errors import SetupError
from eventcore._base.text import listing
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._play.judge import seats_to_move
from eventcore._validation.deduction import Deduced, deduce
from eventcore._validation.judgement import Judgement
from eventcore._validation.records import Item, judge_items
from eventcore._validation.referee import Referee
from eventcore.game import Option
from eventcore.game._rules import RESULT

# A record of more entries is not judged again. No game at a table comes near.
_LONGEST = 2_000


class Assumption(Struct, frozen=True):
    """The findings that go if the option has `value` in place of its default, and those that it then has."""

    option: Option
    value: str
    cleared: Sequence[Finding]
    left: Sequence[Finding]

    def clears(self, findings: Iterable[Finding]) -> bool:
        return not _keys(self.cleared).isdisjoint(_keys(findings))

    @property
    def note(self) -> str:
        name, lines = self.option.name, sorted({each.line for each in self.cleared})
        which = f"line{'s' * (len(lines) > 1)} {listing(lines)}"
        which = f"the findings at {which} go" if self.cleared[1:] else f"the finding at {which} goes"
        rest = f"but line {self.left[0].line} has a finding" if self.left else "and no finding is left"
        return (
            f"The record does not give the option '{name}', so {name}={self.option.values[0]} was assumed. "
            f"With {name}={self.value}, {which}, {rest}. "
            f"If that is how the game was played, add the line '{name}: {self.value}' below 'game:'."
        )


def assumptions(judgement: Deduced) -> list[Assumption] | None:
    """Each value that would clear a finding, changing one option at a time. None if that costs too much."""
    record, referee = judgement.record, judgement.referee
    if not (record and referee and record.options_left_out and _of_the_play(judgement.findings)):
        return []
    if judgement.cut or not judgement.complete or referee.log.version > _LONGEST:
        return None
    # The record is read once for all values, and only as far as one of them needs it.
    (read,) = tee(record.items(), 1)
    return list(_tried(judgement, record.options_left_out, lambda: tee(read)[1]))


def assumptions_in_a_view(view: Referee, recorded: Judgement) -> list[Assumption] | None:
    """The same from a view of the record alone, so that the answer tells of no hidden card."""
    if not (recorded.record and recorded.record.options_left_out):
        return []
    if view.log.version > _LONGEST:
        return None if view.findings else []
    items = list(items_of_log(view))
    as_assumed = deduce(judge_items(context_under(view.context, {}), lambda: items, any_stand=True))
    return list(_tried(as_assumed, recorded.record.options_left_out, lambda: items))


def notes_on_assumptions(found: list[Assumption] | None) -> list[str]:
    if found is None:
        return [
            "An option that the record does not give was assumed to have its default. Other values were not "
            "tried, as the record is very long or has much that is unknown: `validate --option` tries one."
        ]
    return [each.note for each in found]


def _tried(
    as_assumed: Deduced, options: Sequence[Option], items: Callable[[], Iterable[Item]]
) -> Iterator[Assumption]:
    """Each value passes three tests, of which the cheaper ones rule most values out."""
    if (referee := as_assumed.referee) is None:
        return
    # Under another value a `stand` needs no fault, so the finding that it has none would always go.
    idle = referee.idle_stand and _key(referee.idle_stand[0])
    if not (ours := [each for each in _of_the_play(as_assumed.findings) if _key(each) != idle]):
        return
    last, are_counted = max(map(_place, ours)), _keys(ours) <= _keys(referee.findings)

    def up_to_the_last() -> Iterator[Item]:
        return takewhile(lambda item: item.line <= last, items())

    for option, value, other in _other_values(referee.context, options):
        if has_the_same_faults(referee.log, ours, other):
            continue
        if are_counted and not _cleared(ours, judge_items(other, up_to_the_last, any_stand=True)):
            continue
        theirs = deduce(judge_items(other, items, any_stand=True))
        if theirs.complete and (cleared := _cleared(ours, theirs)):
            yield Assumption(option, value, cleared, theirs.findings)


def _other_values(
    context: MatchContext, options: Sequence[Option]
) -> Iterator[tuple[Option, str, MatchContext]]:
    for option in options:
        for value in option.values[1:]:
            try:
                yield option, value, context_under(context, {option.name: value})
            except SetupError:
                continue


def _cleared(ours: Sequence[Finding], theirs: Judgement) -> list[Finding]:
    """A finding is not cleared by one that takes its place or comes before it, nor by going unjudged."""
    if theirs.cut or theirs.referee is None:
        return []
    log, known, kept = theirs.referee.log, _keys(ours), _keys(theirs.findings)
    new = [each for each in _of_the_play(theirs.findings) if _key(each) not in known]
    first_new = min((each.line for each in new), default=inf)
    has_a_result = not new and not seats_to_move(log.context, log.position)
    return [
        each
        for each in ours
        if _key(each) not in kept and (has_a_result if each.rule == RESULT else _place(each) < first_new)
    ]


def _of_the_play(findings: Iterable[Finding]) -> list[Finding]:
    """Without the slips in the text, which no option mends."""
    return [each for each in findings if each.verdict == "illegal" or each.entry is not None]


def _place(finding: Finding) -> float:
    """The line up to which a record must be judged to show it. A result is judged at the end."""
    return inf if finding.rule == RESULT else finding.proved_at or finding.line


def _key(finding: Finding) -> tuple[int, str | None, str]:
    """Not its entry, as another value may call for other passes to be assumed."""
    return finding.line, finding.player, finding.rule


def _keys(findings: Iterable[Finding]) -> set[tuple[int, str | None, str]]:
    return set(map(_key, findings))
