"""Finds out which findings, and whether the result, rest on the way in which the gaps were filled.

Say that Blue's move is a gap. Red then walks back, which needs a pop, and Blue goes on from 6, which needs
a 6. The search assumes the pop, as it keeps the record legal for longer, and so finds fault with Blue. But
with the 6 the fault is Red's. So every filling is followed here, past any fault that can stand.

Many fillings lead to the same position, and differ only in which cards are left: a 3 and a refill3, say.
The first of them is followed as it is. One more stands for all the rest, and is *merged*: it is followed as
if any pile might hold any card. Only if a merged filling clears a move must the rest be followed one by one.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base.text import listing
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move, winners_of
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.candidates import Candidate, Candidates
from eventcore._infer.gaps.rounds import Rounds
from eventcore._infer.gaps.setbacks import MOVE, Setbacks, all_findings, deduced_setbacks, part_of, take
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore.game._unfollowed import follows_cards, losing_track

# What a finding shares with its twin under another filling, where it may be of another rule.
_Kind = tuple[int, str | None, int]


class _Doubt(Struct):
    """A finding of the assumed filling, the draft by which it shows, and what other fillings make of it."""

    finding: Finding
    draft: Draft
    earlier: int
    """How many findings of its kind come before it."""
    suspects: set[int] = field(default_factory=set)
    """The lines at which the fault may be. It stays empty if every filling has the fault at this line."""
    merged_suspects: set[int] = field(default_factory=set)
    """Those that a merged filling has found. They count only once a real one bears them out."""
    worded_otherwise: bool = False

    def reworded(self, finding: Finding) -> Finding:
        assumed = f"With the gaps filled as assumed: {finding.message}"
        if not self.suspects:
            message = f"No way to fill the gaps avoids a fault here. {assumed}"
            return replace(finding, message=message if self.worded_otherwise else finding.message, allowed=())
        lines = tuple(sorted({*self.suspects, *finding.suspects}))
        where = f"at line {listing(lines, 'or')}" if lines[1:] else "here or elsewhere"
        message = f"A rule was broken {where}. Who broke it cannot be told, because of the gaps. {assumed}"
        return replace(finding, message=message, player=None, allowed=(), suspects=lines)


class Doubts:
    def __init__(self, doubts: Iterable[_Doubt]) -> None:
        self._doubts = sorted(doubts, key=lambda each: each.finding.line)
        self.have_suspects = any(each.suspects for each in self._doubts)

    def applied_to(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings, with nothing told as a fact that is only so in the assumed filling."""
        waiting: dict[tuple[int | None, str], list[_Doubt]] = {}
        for each in reversed(self._doubts):
            waiting.setdefault((each.finding.entry, each.finding.rule), []).append(each)
        return [
            own.pop().reworded(each) if (own := waiting.get((each.entry, each.rule))) else each
            for each in findings
        ]


class _Stage(Struct, frozen=True):
    """One filling, just after the draft with that index."""

    index: int
    draft: Draft
    audit: Audit
    merged: bool


class OtherFillings:
    def __init__(self, context: MatchContext, drafts: Sequence[Draft], steps: int) -> None:
        self._drafts, self._steps, self._budget = drafts, steps, Budget(steps)
        self._start = Audit.of(Log.begin(context), any_stand=True, lists_allowed=False)
        candidates = Candidates(context, self._budget, passes_omitted=context.passes_omitted)
        self._rounds = Rounds(context, drafts, candidates)
        rewinds = (at for at, each in enumerate(drafts) if each.ruling and each.ruling.kind == "rewind")
        self._last_rewind = max(rewinds, default=0)

    def doubts(self, assumed: Sequence[Candidate], first_choice: int) -> Doubts:
        """A doubt for each finding that the assumed filling has after the first choice between candidates."""
        audit, setbacks = self._audit_of(assumed)
        setbacks |= deduced_setbacks(audit, self._drafts[: len(assumed)], Budget(self._steps))
        kinds = [_kind(each) for each in setbacks.values()]
        doubts = [
            _Doubt(each, assumed[rank.index].written or self._drafts[rank.index], kinds[:at].count(kinds[at]))
            for at, (rank, each) in enumerate(setbacks.items())
            if each.verdict == "illegal" and (rank.index, rank.part) > (first_choice, MOVE)
        ]
        self._test_all(doubts, set(kinds), merging=True)
        unconfirmed = [each for each in doubts if not each.merged_suspects <= each.suspects]
        self._test_all(unconfirmed, set(kinds), merging=False)
        return Doubts(doubts)

    def results_differ(self, assumed: Sequence[Candidate]) -> bool:
        """Whether the assumed filling ends the game, and another with no more faults may not end it so."""
        audit = self._audit_of(assumed)[0]
        if (result := _result(audit.log)) is None:
            return False
        faults = len(all_findings(audit, Budget(self._steps)))

        def ends_otherwise(stage: _Stage) -> bool:
            other = stage.audit
            if stage.index < len(assumed) - 1 or not other.is_running or _result(other.log) == result:
                return False
            return len(other.findings if stage.merged else all_findings(other, self._budget)) <= faults

        def first(*, merging: bool) -> _Stage | None:
            return next(filter(ends_otherwise, self._stages(inf, merging=merging, most_faults=faults)), None)

        try:
            found = first(merging=True)
            return found is not None and (not found.merged or first(merging=False) is not None)
        except OutOfSteps:
            return True

    def _audit_of(self, filling: Sequence[Candidate]) -> tuple[Audit, Setbacks]:
        audit, every = self._start, Setbacks()
        for index, candidate in enumerate(filling):
            audit, setbacks = take(audit, candidate, index, Budget(self._steps))
            every |= setbacks
        return audit, every

    def _stages(self, last_line: float, *, merging: bool, most_faults: float = inf) -> Iterator[_Stage]:
        """Every filling, after each of its drafts up to that line. Raises OutOfSteps."""
        audit, drafts, met = self._start, self._drafts, set[object]()
        waiting: list[tuple[int, Audit, Candidate, bool]] = []
        index, merged = 0, False
        while True:
            position = audit.log.position
            goes_on = not audit.stopped and (position.halted is None or index <= self._last_rewind)
            goes_on = goes_on and len(audit.findings) <= most_faults
            goes_on = goes_on and index < len(drafts) and drafts[index].line <= last_line
            # While a rewind is still to come, the past matters too, so fillings cannot be merged.
            if goes_on and index > self._last_rewind and (merging or not follows_cards(position.state)):
                cardless = losing_track(position.state, remember=False)
                key = (index, cardless, len(audit.findings) if most_faults < inf else None)
                if not merged and not _is_new(met, (*key, "real")):
                    # Where cards are not followed, the two fillings do not even differ in those.
                    goes_on, merged = follows_cards(position.state), True
                    audit = replace(audit, log=replace(audit.log, position=replace(position, state=cardless)))
                goes_on = goes_on and (not merged or _is_new(met, (*key, "merged")))
            if goes_on:
                waiting += (
                    (index, audit, each, merged) for each in self._rounds.candidates(audit.log, index)[::-1]
                )
            if not waiting:
                return
            index, audit, candidate, merged = waiting.pop()
            audit = take(audit, candidate, index, self._budget)[0]
            yield _Stage(index, candidate.written or drafts[index], audit, merged)
            index += 1

    def _test_all(self, doubts: Sequence[_Doubt], assumed: set[_Kind], *, merging: bool) -> None:
        """Tests the doubts on every filling. If the steps run out first, none of them names a player."""
        if not doubts:
            return
        try:
            for stage in self._stages(max(each.draft.line for each in doubts), merging=merging):
                for doubt in doubts:
                    if doubt.draft is stage.draft:
                        self._test(doubt, stage, assumed)
        except OutOfSteps:
            for doubt in doubts:
                doubt.suspects.add(doubt.finding.line)

    def _test(self, doubt: _Doubt, stage: _Stage, assumed: set[_Kind]) -> None:
        """Notes whether another filling has the fault too, and if not, where it goes wrong instead."""
        finding, other = doubt.finding, stage.audit
        if not (twins := _twins(doubt, other.findings)):
            findings = other.excused(other.findings) if stage.merged else all_findings(other, self._budget)
            twins = _twins(doubt, findings)
            # A move is cleared only if all of it was judged.
            judged = (finding.proved_at or finding.line, max(part_of(finding), MOVE))
            halts = ((each.line, part_of(each)) for each in findings if not (each.can_stand or each.excused))
            if not twins and all(halt > judged for halt in halts):
                instead = [each.line for each in findings if _kind(each) not in assumed]
                (doubt.merged_suspects if stage.merged else doubt.suspects).update(
                    [finding.line, *instead[:1]]
                )
        doubt.worded_otherwise |= twins[0].message != finding.message if twins else not stage.merged


def _result(log: Log) -> tuple[object, ...] | None:
    """The winners and any scores, if the game is over."""
    context, position, scoring = log.context, log.position, log.context.game.scoring
    if seats_to_move(context, position):
        return None
    seats = range(context.variant.seats) if position.ending is None else ()
    return winners_of(context, position), scoring and [scoring.score(position.state, seat) for seat in seats]


def _is_new(met: set[object], key: object) -> bool:
    """Adds the key to those that were met. One that cannot be hashed, as a game's state may be, is new."""
    known = len(met)
    try:
        met.add(key)
    except TypeError:
        return True
    return len(met) > known


def _kind(finding: Finding) -> _Kind:
    return finding.line, finding.player, part_of(finding)


def _twins(doubt: _Doubt, findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if _kind(each) == _kind(doubt.finding)][doubt.earlier :]
