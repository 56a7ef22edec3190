"""Finds out which findings rest on the way in which the gaps were filled.

Say that Blue's move is a gap. Red then walks back, which needs a pop, and Blue goes on from 6, which needs
a 6. The search assumes the pop, as it keeps the record legal for longer, and so finds fault with Blue. But
with the 6 the fault is Red's. So every way is followed here, past any fault that can stand.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.gaps.faults import MOVE, Faults, deduced_faults, part_of, take_way, with_deduction
from eventcore._validation.gaps.rounds import Rounds
from eventcore._validation.gaps.ways import Way, Ways
from eventcore._validation.judgement import Doubt, Doubts
from eventcore._validation.referee import Checkpoint, Referee
from eventcore.game._unfollowed import losing_track


class _Question(Struct):
    """A finding, the draft by which it shows, and what other ways make of it."""

    finding: Finding
    draft: DraftEntry
    earlier: int
    """How many findings of its kind come before it."""
    suspects: set[int] = field(default_factory=set)
    worded_otherwise: bool = False


class Doubter:
    def __init__(self, context: MatchContext, drafts: Sequence[DraftEntry], steps: int) -> None:
        self._context, self._drafts, self._steps = context, drafts, steps
        self._ways = Ways(context, Budget(steps), passes_omitted=context.passes_omitted)
        self._rounds = Rounds(context, drafts, self._ways)
        rewinds = (at for at, each in enumerate(drafts) if each.ruling and each.ruling.kind == "rewind")
        self._last_rewind = max(rewinds, default=0)

    def doubts(self, assumed: Sequence[Way], first_choice: int) -> Doubts:
        """A doubt for each finding that the assumed ways have after the first choice between ways."""
        referee, counted = self._referee(), Faults()
        for place, way in enumerate(assumed):
            counted |= take_way(referee, way, place, Budget(self._steps))
        faults = counted | deduced_faults(referee, self._drafts, Budget(self._steps))
        kinds = [_kind(each) for each in faults.values()]
        questions = [
            _Question(
                each, assumed[fault.place].written or self._drafts[fault.place], kinds[:at].count(kinds[at])
            )
            for at, (fault, each) in enumerate(faults.items())
            if each.verdict == "illegal" and (fault.place, fault.part) > (first_choice, MOVE)
        ]
        if not questions:
            return {}
        try:
            filled = [draft for way in assumed for draft in way.drafts]
            by_cards = faults != counted or any(
                self._is_about_cards(referee.log, filled, each.finding.entry) for each in questions
            )
            for draft, other in self._walk(max(each.draft.line for each in questions), by_cards=by_cards):
                for question in questions:
                    if question.draft is draft:
                        self._ask(question, other, set(kinds))
        except OutOfSteps:
            for question in questions:
                question.suspects.add(question.finding.line)
        doubts: Doubts = {}
        for each in sorted(questions, key=lambda each: each.finding.line):
            doubt = Doubt(tuple(sorted(each.suspects)), each.worded_otherwise)
            doubts.setdefault((each.finding.entry, each.finding.rule), []).append(doubt)
        return doubts

    def _referee(self) -> Referee:
        return Referee(Log.begin(self._context), any_stand=True, alternatives=False)

    def _is_about_cards(self, log: Log, filled: Sequence[DraftEntry], n: int | None) -> bool:
        """Whether that entry would have fewer faults if any pile might hold any card."""
        if n is None:
            return False
        position = log.at(n - 1).position
        blind = replace(position, state=losing_track(position.state, remember=False))
        return self._ways.gravity(blind, filled[n]) < self._ways.gravity(position, filled[n])

    def _walk(self, last_line: int, *, by_cards: bool) -> Iterator[tuple[DraftEntry, Referee]]:
        """Each draft up to that line, and the referee that has just judged it, under every filling.

        Fillings that lead to the same table, cards apart, are followed once, unless a fault is `by_cards`.
        """
        referee, drafts, met = self._referee(), self._drafts, set[tuple[int, object]]()
        waiting: list[tuple[int, Checkpoint, Way]] = []
        place = 0
        while True:
            position = referee.log.position
            goes_on = not referee.stopped and (position.halted is None or place <= self._last_rewind)
            goes_on = goes_on and place < len(drafts) and drafts[place].line <= last_line
            if goes_on and (by_cards or not self._was_met(met, place, position.state)):
                ways = self._rounds.to_read(position, place)
                waiting += ((place, referee.checkpoint(), way) for way in reversed(ways))
            if not waiting:
                return
            place, checkpoint, way = waiting.pop()
            referee.back_to(checkpoint)
            take_way(referee, way, place, self._ways.budget)
            yield way.written or drafts[place], referee
            place += 1

    def _was_met(self, met: set[tuple[int, object]], place: int, state: object) -> bool:
        """Before a rewind, more than the table decides how play goes on."""
        if place <= self._last_rewind:
            return False
        known = len(met)
        with suppress(TypeError):  # A game's state need not be hashable.
            met.add((place, losing_track(state, remember=False)))
            return len(met) == known
        return False

    def _ask(self, question: _Question, other: Referee, assumed: set[tuple[int, str | None, int]]) -> None:
        """Notes whether another filling has the fault too, and if not, where it goes wrong instead."""
        finding = question.finding
        if not (twins := _twins(question, other.findings)):
            findings = with_deduction(other, self._ways.budget)
            twins = _twins(question, findings)
            # A move is cleared only if all of it was judged.
            judged = (finding.proved_at or finding.line, max(part_of(finding), MOVE))
            halts = ((each.line, part_of(each)) for each in findings if not (each.can_stand or each.excused))
            if not twins and all(halt > judged for halt in halts):
                instead = [each.line for each in findings if _kind(each) not in assumed]
                question.suspects |= {finding.line, *instead[:1]}
        question.worded_otherwise |= not twins or twins[0].message != finding.message


def _kind(finding: Finding) -> tuple[int, str | None, int]:
    """What a finding shares with its twin under another filling, where it may be of another rule."""
    return finding.line, finding.player, part_of(finding)


def _twins(question: _Question, findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if _kind(each) == _kind(question.finding)][question.earlier :]
