"""Picks a way to read each draft, so that the record is legal for as long as it can be.

The search goes depth first, with a referee that can go back, and drops a way at its first fault. If every way
is dropped, the fault that came latest is one that no filling avoids. It is then tolerated, and the search
begins again, to judge the lines after it.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf

from msgspec import Struct

from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.deduction import deduce
from eventcore._validation.drafted import add_draft
from eventcore._validation.gaps.rounds import Rounds
from eventcore._validation.gaps.ways import Way, Ways
from eventcore._validation.judgement import Judgement
from eventcore._validation.referee import Checkpoint, Referee
from eventcore._validation.results import judge_results
from eventcore.game._rules import RESULT

STEPS = 60_000
"""What a record may cost beyond `_STEPS_A_DRAFT` for each entry. A step is one move that is tried."""
_STEPS_A_DRAFT = 12
# Deducing the unseen cards costs about as much, for each entry, as trying this many moves.
_STEPS_TO_DEDUCE = 2
# The other moves that would fit are only for the notes, and are sought until the search has cost this much.
_TELLING, _TELLING_A_DRAFT = 400, 12

_Rank = tuple[float, bool, bool]
_NO_MORE: _Rank = (inf, True, True)


class Fault(Struct, frozen=True, order=True):
    """The findings at which a way ends. The greater is the better: it came further, or it is less grave."""

    place: int
    ranks: tuple[_Rank, ...]
    """That of each finding, and then `_NO_MORE`, so that a further finding makes it worse."""
    line: int

    @staticmethod
    def of(place: int, findings: Sequence[Finding]) -> "Fault":
        return Fault(place, (*sorted(map(_rank, findings)), _NO_MORE), _line_of_proof(findings[0]))


class Filling(Struct, frozen=True):
    """A way for each draft, as far as the search got.

    `fitting` has, by a draft's place, each move with which the record is as good; all of them if `complete`.
    `first_fault` is the first that no way avoids.
    """

    ways: Sequence[Way]
    fitting: dict[int, list[str]]
    complete: bool
    first_fault: Fault | None
    out_of_steps: bool = False


class _Choice(Struct, frozen=True):
    """A draft with ways that are still to be tried."""

    place: int
    checkpoint: Checkpoint
    others: list[Way]


class Search:
    def __init__(self, context: MatchContext, drafts: Sequence[DraftEntry], *, any_stand: bool) -> None:
        self._context = context
        self._drafts = drafts
        self._any_stand = any_stand
        self._steps = STEPS + _STEPS_A_DRAFT * len(drafts)
        self._ways = Ways(context, Budget(self._steps), passes_omitted=context.passes_omitted)
        self._rounds = Rounds(context, drafts, self._ways)
        self._tolerated: dict[int, Fault] = {}
        self._furthest: tuple[Fault, list[Way]] | None = None
        self._forced: list[Way] = []
        """The ways that are so in every filling, or that lead to a fault which every filling has."""
        rulings = [draft.ruling for draft in drafts]
        self._stood = {ruling.entry for ruling in rulings if ruling and ruling.kind == "stand"}
        targets = [(each.entry or 0) if each and each.kind == "rewind" else inf for each in rulings]
        self._rewound_to = list(accumulate(reversed(targets), min))[::-1]
        """For each place, the earliest entry that a rewind from there on goes back to."""

    def run(self) -> Filling:
        try:
            while (found := next(fillings := self._fillings(), None)) is None:
                assert self._furthest is not None
                (fault, self._forced), self._furthest = self._furthest, None
                # A deduced fault may lie before tolerated ones, and a way that has it may avoid those.
                earlier = {place: each for place, each in self._tolerated.items() if place < fault.place}
                self._tolerated = earlier | {fault.place: fault}
        except OutOfSteps:
            return Filling(self._forced, {}, False, self._first_fault(), out_of_steps=True)
        fitting = {place: [way.move] for place, way in enumerate(found) if way.move}
        complete = self._find_what_else_fits(fillings, found, fitting)
        return Filling(found, fitting, complete, self._first_fault())

    def _first_fault(self) -> Fault | None:
        return min(self._tolerated.values(), default=None)

    def _find_what_else_fits(
        self, fillings: Iterator[list[Way]], found: list[Way], fitting: dict[int, list[str]]
    ) -> bool:
        spent = self._steps - self._ways.budget.left
        self._ways.budget = Budget(_TELLING + _TELLING_A_DRAFT * len(self._drafts) - spent)
        try:
            for ways in fillings if fitting else ():
                for place, way in enumerate(ways):
                    is_same = place >= len(found) or way.written is found[place].written
                    if is_same and way.move and way.move not in fitting.setdefault(place, []):
                        fitting[place].append(way.move)
        except OutOfSteps:
            return False
        return True

    def _fillings(self) -> Iterator[list[Way]]:
        """Each way through all drafts that has no fault but the tolerated ones. Raises OutOfSteps."""
        referee = Referee(Log.begin(self._context), any_stand=self._any_stand, alternatives=False)
        path: list[Way] = []
        choices: list[_Choice] = []
        had_a_choice = False
        while True:
            if len(path) < len(self._drafts) and not referee.stopped:
                way, *others = self._rounds.to_read(referee.log.position, len(path))
                if others:
                    choices.append(_Choice(len(path), referee.checkpoint(), others[::-1]))
                    if not had_a_choice and len(path) > len(self._forced):
                        self._forced = list(path)
                    had_a_choice = True
                fault = self._take(referee, path, way)
                # Until there has been a choice, a fault is in every filling.
                if fault is None or not had_a_choice:
                    if fault:
                        self._tolerated[fault.place] = min(fault, self._tolerated.get(fault.place, fault))
                    continue
            elif (fault := self._deduced_fault(referee) if had_a_choice else None) is None:
                yield list(path)
            if not self._try_another(referee, path, choices, fault):
                return

    def _try_another(
        self, referee: Referee, path: list[Way], choices: list[_Choice], fault: Fault | None
    ) -> bool:
        """Goes back to the last choice that bears on the fault, and on by a way that has none at once."""
        while True:
            if fault and (self._furthest is None or fault > self._furthest[0]):
                self._furthest = fault, path[: fault.place + 1]
            while choices and (not choices[-1].others or (fault and choices[-1].place > fault.place)):
                choices.pop()
            if not choices:
                return False
            referee.back_to(choices[-1].checkpoint)
            del path[choices[-1].place :]
            if (fault := self._take(referee, path, choices[-1].others.pop())) is None:
                return True

    def _take(self, referee: Referee, path: list[Way], way: Way) -> Fault | None:
        """Puts a way before the referee, and gives its fault unless that is tolerated or will be excused."""
        place, known = len(path), len(referee.findings)
        path.append(way)
        self._ways.budget.spend(len(way.drafts))
        for draft in way.drafts:
            add_draft(referee, draft)
        judge_results(referee, way.drafts[-1].results)
        found = [each for each in referee.findings[known:] if not self._will_be_excused(each, place)]
        return self._untolerated(Fault.of(place, found)) if found else None

    def _deduced_fault(self, referee: Referee) -> Fault | None:
        """The first fault of a whole filling that only deduction finds."""
        if not referee.unseen:
            return None
        self._ways.budget.spend(_STEPS_TO_DEDUCE * referee.log.version)
        counted = {(each.line, each.rule) for each in referee.findings}
        for finding in sorted(deduce(Judgement.of(referee)).findings, key=_line_of_proof):
            if not finding.excused and (finding.line, finding.rule) not in counted:
                place = bisect(self._drafts, _line_of_proof(finding), key=lambda draft: draft.line) - 1
                if fault := self._untolerated(Fault.of(max(place, 0), [finding])):
                    return fault
        return None

    def _untolerated(self, fault: Fault) -> Fault | None:
        tolerated = self._tolerated.get(fault.place)
        return None if tolerated and fault >= tolerated else fault

    def _will_be_excused(self, finding: Finding, place: int) -> bool:
        if finding.verdict != "illegal" or finding.entry is None:
            return False
        return (finding.can_stand and finding.entry in self._stood) or self._rewound_to[place] < finding.entry


def _rank(finding: Finding) -> _Rank:
    """The later line is the better, then the finding that accuses nobody, and then one that can stand."""
    # A claim of the result is judged last, even if it stands in the header.
    line = inf if finding.rule == RESULT else _line_of_proof(finding)
    return line, finding.verdict != "illegal", finding.can_stand


def _line_of_proof(finding: Finding) -> int:
    return finding.proved_at or finding.line
