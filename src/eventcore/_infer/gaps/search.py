"""Picks a candidate for each draft, so that the record stays legal for as long as it can.

The search goes depth first. It drops a candidate at its first fault, and goes back to the audit that it kept
at the last choice. If every filling is dropped, the fault that came latest is one that none avoids. That
fault is then tolerated, and the search begins again, to judge what comes after it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from math import inf

from msgspec import Struct

from eventcore._base.text import listing, quote
from eventcore._engine.audit import Audit
from eventcore._engine.drafts import Draft
from eventcore._engine.legality import seats_to_move
from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.gaps.candidates import Candidate, Candidates
from eventcore._infer.gaps.doubts import Doubts, OtherFillings
from eventcore._infer.gaps.rounds import Rounds
from eventcore._infer.gaps.setbacks import Setback, Setbacks, deduced_setbacks, take
from eventcore._log.context import MatchContext
from eventcore._log.findings import Finding
from eventcore._log.history import Log

STEPS = 60_000
"""What a record may cost beyond `_STEPS_A_DRAFT` for each entry. A step is one move that is tried."""
_STEPS_A_DRAFT = 12
# The other moves that would fit are only for the notes, and are sought until the search has cost this much.
_STEPS_FOR_NOTES = 400

Path = list[Candidate]


class Filling(Struct, frozen=True, kw_only=True):
    """A candidate for each draft, as far as the search got, and what is known of the other fillings."""

    candidates: Sequence[Candidate]
    fitting: dict[int, list[str]] = {}
    """By the index of a draft: the moves with which the record is as good. They are all, if `complete`."""
    complete: bool = False
    unavoidable: Setback | None = None
    """The first fault that no filling avoids."""
    doubts: Doubts | None = None
    out_of_steps: bool = False
    result_open: bool = False
    """Whether the game is over as assumed, and another filling gives another result."""


class _Choice(Struct, frozen=True):
    """A draft with candidates that are still to be tried, and the audit before it."""

    index: int
    audit: Audit
    untried: list[Candidate]


class Search:
    def __init__(
        self, context: MatchContext, drafts: Sequence[Draft], *, any_stand: bool, budget: Budget | None
    ) -> None:
        self._context, self._drafts = context, drafts
        self._start = Audit.of(Log.begin(context), any_stand=any_stand, lists_allowed=False)
        self._steps = STEPS + _STEPS_A_DRAFT * len(drafts)
        self._budget = budget or Budget(self._steps)
        self._rounds = Rounds(
            context, drafts, Candidates(context, self._budget, passes_omitted=context.passes_omitted)
        )
        self._tolerated = set[Setback]()
        self._excusing = True
        """Whether a fault that a ruling will excuse is tolerated too."""
        self._must_end = False
        """Whether only a filling that finishes the game will do."""
        self._is_over = False
        """Whether the newest whole filling finishes the game."""
        self._setbacks: list[Setbacks] = []
        """Those of the path that is being tried, by index. The last item may have the deduced ones."""
        self._first_choice = len(drafts)
        """The index of the first draft that has several candidates."""
        self._furthest: tuple[Setback, Path] | None = None
        self._forced: Path = []
        """The candidates that every filling has, or that lead to a fault which every filling has."""
        rulings = [draft.ruling for draft in drafts]
        self._stood = {ruling.entry for ruling in rulings if ruling and ruling.kind == "stand"}
        targets = [(each.entry or 0) if each and each.kind == "rewind" else inf for each in rulings]
        self._rewound_to = list(accumulate(reversed(targets[1:]), min, initial=inf))[::-1]
        """For each draft, the earliest entry that a later ruling goes back to."""

    def first_filling(self) -> Filling:
        """The filling that `run` begins with, and nothing on the others. Raises OutOfSteps."""
        return Filling(candidates=self._best()[0])

    def run(self) -> Filling:
        try:
            found, others = self._best()
        except OutOfSteps:
            first, doubts = min(self._tolerated, default=None), self._doubts(self._forced)
            return Filling(candidates=self._forced, unavoidable=first, doubts=doubts, out_of_steps=True)
        first, has_faults = min(self._tolerated, default=None), any(self._setbacks)
        found, others = self._with_fewer_to_excuse(found, others)
        if (
            self._drafts
            and self._drafts[-1].results
            and not self._is_over
            and self._first_choice < len(found)
        ):
            found, others = self._to_the_stated_result(found)
        doubts = self._doubts(found) if has_faults else None
        fitting = {index: [each.move] for index, each in enumerate(found) if each.move}
        complete = self._find_what_else_fits(others, found, fitting)
        return Filling(
            candidates=found,
            fitting=fitting,
            complete=complete and not (doubts and doubts.have_suspects),
            unavoidable=first,
            doubts=doubts,
            result_open=self._first_choice < len(found) and self._others().results_differ(found),
        )

    def _best(self) -> tuple[Path, Iterator[Path]]:
        """The filling that stays legal longest, and the others that are as good. Raises OutOfSteps."""
        while (found := next(fillings := self._fillings(), None)) is None:
            assert self._furthest is not None
            (setback, self._forced), self._furthest = self._furthest, None
            # Deduction can find a fault before those that were tolerated, and other fillings may avoid these.
            self._tolerated = {setback, *(each for each in self._tolerated if each < setback)}
        return found, fillings

    def _fillings(self) -> Iterator[Path]:
        """Each filling that has no fault but the tolerated ones. Raises OutOfSteps."""
        audit, path, choices = self._start, Path(), list[_Choice]()
        had_a_choice = False
        while True:
            if len(path) < len(self._drafts) and not audit.stopped:
                candidate, *others = self._rounds.candidates(audit.log, len(path))
                if others:
                    choices.append(_Choice(len(path), audit, others[::-1]))
                    if not had_a_choice and len(path) > len(self._forced):
                        self._forced = list(path)
                    had_a_choice, self._first_choice = True, min(self._first_choice, len(path))
                audit, setback = self._take(audit, path, candidate)
                if not had_a_choice:
                    # Until there has been a choice, a fault is in every filling.
                    self._tolerated.update(self._untolerated())
                if setback is None or not had_a_choice:
                    continue
            elif (setback := self._deduced_setback(audit, path) if had_a_choice else None) is None:
                self._is_over = not seats_to_move(audit.context, audit.log.position)
                if self._is_over or not self._must_end:
                    yield list(path)
            if (another := self._backtrack(path, choices, setback)) is None:
                return
            audit = another

    def _backtrack(self, path: Path, choices: list[_Choice], setback: Setback | None) -> Audit | None:
        """Goes back to the last choice that bears on the setback, and on with a candidate that has none."""
        while True:
            if setback and (self._furthest is None or setback > self._furthest[0]):
                self._furthest = setback, path[: setback.index + 1]
            while choices and (not choices[-1].untried or (setback and choices[-1].index > setback.index)):
                choices.pop()
            if not choices:
                return None
            del path[choices[-1].index :]
            audit, setback = self._take(choices[-1].audit, path, choices[-1].untried.pop())
            if setback is None:
                return audit

    def _take(self, audit: Audit, path: Path, candidate: Candidate) -> tuple[Audit, Setback | None]:
        """Adds a candidate to the path. Gives the audit after it, and its first setback if not tolerated."""
        audit, setbacks = take(audit, candidate, len(path), self._budget)
        self._setbacks[len(path) :] = [setbacks]
        path.append(candidate)
        return audit, min(self._untolerated(), default=None)

    def _deduced_setback(self, audit: Audit, path: Path) -> Setback | None:
        """The first fault of a whole filling that only deduction finds, and that is not tolerated."""
        self._setbacks[len(path) :] = [deduced_setbacks(audit, self._drafts, self._budget)]
        return min(self._untolerated(), default=None)

    def _untolerated(self) -> list[Setback]:
        """Those of the newest setbacks that are neither tolerated nor excused."""
        return [
            setback
            for setback, finding in self._setbacks[-1].items()
            if setback not in self._tolerated
            and not (self._excusing and self._will_be_excused(finding, setback.index))
        ]

    def _will_be_excused(self, finding: Finding, index: int) -> bool:
        if finding.verdict != "illegal" or finding.entry is None:
            return False
        stands = finding.can_stand and finding.entry in self._stood
        return bool(finding.excused) or stands or self._rewound_to[index] < finding.entry

    def _with_fewer_to_excuse(self, found: Path, others: Iterator[Path]) -> tuple[Path, Iterator[Path]]:
        """A filling without the faults that another avoids, as even an excused one blames a player."""
        needed = {setback for setbacks in self._setbacks for setback in setbacks}
        excused = sorted(each for each in needed - self._tolerated if each.index >= self._first_choice)
        self._excusing = False
        with suppress(OutOfSteps):
            for setback in excused:
                self._tolerated = needed - {setback}
                if (better := next(self._fillings(), None)) is not None:
                    found, needed = better, self._tolerated
        self._tolerated = needed
        return found, self._fillings() if excused else others

    def _to_the_stated_result(self, unfinished: Path) -> tuple[Path, Iterator[Path]]:
        """A filling that bears out who is said to have won, if there is one."""
        self._must_end, found = True, unfinished
        with suppress(OutOfSteps):
            found = next(self._fillings(), unfinished)
        self._must_end = False
        return found, self._fillings()

    def _doubts(self, path: Sequence[Candidate]) -> Doubts | None:
        return self._others().doubts(path, self._first_choice) if self._first_choice < len(path) else None

    def _others(self) -> OtherFillings:
        return OtherFillings(self._context, self._drafts, self._steps)

    def _find_what_else_fits(
        self, others: Iterator[Path], found: Path, fitting: dict[int, list[str]]
    ) -> bool:
        """Adds to `fitting`, and says whether that is all."""
        spent = self._steps - self._budget.left
        self._budget.left = _STEPS_FOR_NOTES + _STEPS_A_DRAFT * len(self._drafts) - spent
        try:
            for path in others if fitting else ():
                for index, each in enumerate(path):
                    is_same = index >= len(found) or each.written is found[index].written
                    if is_same and each.move and each.move not in fitting.setdefault(index, []):
                        fitting[index].append(each.move)
        except OutOfSteps:
            return False
        return True


# Telling the reader what was assumed


def notes_on(context: MatchContext, drafts: Sequence[Draft], filling: Filling) -> Iterator[str]:
    passes = []
    for index, candidate in enumerate(filling.candidates):
        draft = candidate.written or drafts[index]
        if candidate.move and candidate.is_playable and draft.seat is not None:
            whose = f"Line {draft.line}: {context.names[draft.seat]}'s {quote(draft.move)}"
            yield f"{whose} {_what_it_was(filling.fitting.get(index, [candidate.move]), filling.complete)}"
        yield from candidate.remarks
        passes += [
            each for each in candidate.drafts if each.as_noted and each.as_noted.move is None and each.move
        ]
    if passes:
        lines = listing(dict.fromkeys(each.line for each in passes))
        count = "A pass is" if len(passes) == 1 else f"{len(passes):,} passes are"
        why = (
            ""
            if context.passes_omitted
            else " The cards are not followed, so there may have been no card to play or remove."
        )
        yield f"{count} assumed, around line{'s' * (len({each.line for each in passes}) > 1)} {lines}.{why}"
    if (fault := filling.unavoidable) and any(
        candidate.move for candidate in filling.candidates[: fault.index]
    ):
        yield (
            f"Some moves are not written in full. Whatever they were, there is a fault by line {fault.line}. "
            "The findings assume one way to complete them."
        )


def _what_it_was(moves: Sequence[str], complete: bool) -> str:
    if len(moves) > 1:
        others = "" if complete else ", among others"
        return f"could have been {listing(moves, 'or')}{others}. The first is assumed."
    return f"was {moves[0]}." if complete else f"is assumed to be {moves[0]}. Other moves may fit too."
