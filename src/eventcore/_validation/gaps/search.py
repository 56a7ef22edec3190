"""Picks a way to read each draft, so that the record is legal for as long as it can be.

The search goes depth first, with a referee that can go back, and drops a way at its first fault. If every way
is dropped, the fault that came latest is one that no filling avoids. It is then tolerated, and the search
begins again, to judge what comes after it, be that only the same move's draw.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from math import inf

from msgspec import Struct

from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._records.drafts import DraftEntry
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.gaps.doubts import Doubter
from eventcore._validation.gaps.faults import Fault, Faults, deduced_faults, take_way
from eventcore._validation.gaps.rounds import Rounds
from eventcore._validation.gaps.ways import Way, Ways
from eventcore._validation.judgement import Doubts
from eventcore._validation.referee import Checkpoint, Referee

STEPS = 60_000
"""What a record may cost beyond `_STEPS_A_DRAFT` for each entry. A step is one move that is tried."""
_STEPS_A_DRAFT = 12
# The other moves that would fit are only for the notes, and are sought until the search has cost this much.
_TELLING, _TELLING_A_DRAFT = 400, 12


class Filling(Struct, frozen=True):
    """A way for each draft, as far as the search got.

    `fitting` has, by a draft's place, each move with which the record is as good; all of them if `complete`.
    `first_fault` is the first that no way avoids.
    """

    ways: Sequence[Way]
    fitting: dict[int, list[str]]
    complete: bool
    first_fault: Fault | None
    doubts: Doubts
    out_of_steps: bool = False
    result_open: bool = False


class _Choice(Struct, frozen=True):
    """A draft with ways that are still to be tried."""

    place: int
    checkpoint: Checkpoint
    others: list[Way]


class Search:
    def __init__(
        self, context: MatchContext, drafts: Sequence[DraftEntry], *, any_stand: bool, budget: Budget | None
    ) -> None:
        self._context = context
        self._drafts = drafts
        self._any_stand = any_stand
        self._steps = STEPS + _STEPS_A_DRAFT * len(drafts)
        self._ways = Ways(context, budget or Budget(self._steps), passes_omitted=context.passes_omitted)
        self._rounds = Rounds(context, drafts, self._ways)
        self._tolerated = set[Fault]()
        self._excusing = True
        """Whether a fault that a ruling will excuse is tolerated too."""
        self._faults: list[Faults] = []
        """Those of the ways that are being tried, by place."""
        self._first_choice = len(drafts)
        self._furthest: tuple[Fault, list[Way]] | None = None
        self._forced: list[Way] = []
        """The ways that are so in every filling, or that lead to a fault which every filling has."""
        rulings = [draft.ruling for draft in drafts]
        self._stood = {ruling.entry for ruling in rulings if ruling and ruling.kind == "stand"}
        targets = [(each.entry or 0) if each and each.kind == "rewind" else inf for each in rulings]
        self._rewound_to = list(accumulate(reversed(targets[1:]), min, initial=inf))[::-1]
        """For each place, the earliest entry that a later rewind goes back to."""

    def first_filling(self) -> Filling:
        """The filling that `run` begins with, and nothing on the others. Raises OutOfSteps."""
        return Filling(self._best()[0], {}, False, None, {})

    def run(self) -> Filling:
        try:
            found, fillings = self._best()
        except OutOfSteps:
            first = min(self._tolerated, default=None)
            return Filling(self._forced, {}, False, first, self._doubts(self._forced), out_of_steps=True)
        first, has_faults = min(self._tolerated, default=None), any(self._faults)
        found, fillings = self._with_fewer_to_excuse(found, fillings)
        doubts = self._doubts(found) if has_faults else {}
        fitting = {place: [way.move] for place, way in enumerate(found) if way.move}
        complete = self._find_what_else_fits(fillings, found, fitting)
        in_doubt = any(doubt.suspects for each in doubts.values() for doubt in each)
        result_open = self._first_choice < len(found) and self._doubter().results_differ(found)
        return Filling(found, fitting, complete and not in_doubt, first, doubts, result_open=result_open)

    def _best(self) -> tuple[list[Way], Iterator[list[Way]]]:
        """The filling that stays legal longest, and the others that are as good. Raises OutOfSteps."""
        while (found := next(fillings := self._fillings(), None)) is None:
            assert self._furthest is not None
            (fault, self._forced), self._furthest = self._furthest, None
            # Deduction can find a fault before those that were tolerated, and other ways may avoid these.
            self._tolerated = {fault, *(each for each in self._tolerated if each < fault)}
        return found, fillings

    def _with_fewer_to_excuse(
        self, found: list[Way], fillings: Iterator[list[Way]]
    ) -> tuple[list[Way], Iterator[list[Way]]]:
        """A filling without the faults that another avoids, as even an excused one blames a player."""
        needed = {fault for faults in self._faults for fault in faults}
        excused = sorted(each for each in needed - self._tolerated if each.place >= self._first_choice)
        self._excusing = False
        with suppress(OutOfSteps):
            for fault in excused:
                self._tolerated = needed - {fault}
                if (better := next(self._fillings(), None)) is not None:
                    found, needed = better, self._tolerated
        self._tolerated = needed
        return found, self._fillings() if excused else fillings

    def _doubts(self, ways: Sequence[Way]) -> Doubts:
        if self._first_choice >= len(ways):
            return {}
        return self._doubter().doubts(ways, self._first_choice)

    def _doubter(self) -> Doubter:
        return Doubter(self._context, self._drafts, self._steps)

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
                    had_a_choice, self._first_choice = True, min(self._first_choice, len(path))
                fault = self._take(referee, path, way)
                if not had_a_choice:
                    # Until there has been a choice, a fault is in every filling.
                    self._tolerated.update(self._untolerated(self._faults[-1]))
                if fault is None or not had_a_choice:
                    continue
            elif (fault := self._deduced_fault(referee, path) if had_a_choice else None) is None:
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
        """Puts a way before the referee, and gives its first fault that is not tolerated."""
        self._faults[len(path) :] = [take_way(referee, way, len(path), self._ways.budget)]
        path.append(way)
        return min(self._untolerated(self._faults[-1]), default=None)

    def _deduced_fault(self, referee: Referee, path: list[Way]) -> Fault | None:
        """The first fault of a whole filling that only deduction finds, and that is not tolerated."""
        self._faults[len(path) :] = [deduced_faults(referee, self._drafts, self._ways.budget)]
        return min(self._untolerated(self._faults[-1]), default=None)

    def _untolerated(self, faults: Faults) -> list[Fault]:
        return [
            fault
            for fault, finding in faults.items()
            if fault not in self._tolerated
            and not (self._excusing and self._will_be_excused(finding, fault.place))
        ]

    def _will_be_excused(self, finding: Finding, place: int) -> bool:
        if finding.verdict != "illegal" or finding.entry is None:
            return False
        stands = finding.can_stand and finding.entry in self._stood
        return bool(finding.excused) or stands or self._rewound_to[place] < finding.entry
