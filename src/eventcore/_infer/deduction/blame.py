"""Finds the earlier moves that later lines prove to have broken a rule with an unseen hand.

Only a move that discloses something can be blamed, as it is legal only if the hand is as it says. So this
looks for the fewest disclosures without which the record fits. Each set that is tried leads to a first
conflict, and one of the few disclosures that this conflict needs must go too.

Say that three moves each disclose a hand of three pop cards, and the game has eight. The conflict needs all
three, and dropping any one ends it, so all are suspects. If the first hand then shows two other cards, only
dropping its move ends both conflicts, and that move is to blame.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from eventcore._infer.budget import Budget
from eventcore._infer.deduction.ledger import CardStep, Holds, Rewind, Sighting, Turn, named_by, pile_of
from eventcore._infer.deduction.narrowing import direct_clash, minimal
from eventcore._infer.deduction.play import Conflict, LineOfPlay
from eventcore._log.history import Log
from eventcore.game import HoldsOnly

Dropped = frozenset[Sighting]

# How many turns after a disclosure a card that refutes it directly is looked for.
_DIRECT_PROOF_WITHIN = 100


class Charge(Struct, frozen=True):
    """A disclosure that cannot be so, and the conflict that proves it.

    Where another could be false in its place, `suspects` has them all.
    """

    disclosure: Sighting
    proof: Conflict
    suspects: tuple[Sighting, ...] = ()


class Blame:
    """Each method may raise OutOfSteps."""

    def __init__(self, log: Log, ledger: Sequence[Turn | Rewind], budget: Budget) -> None:
        self._log = log
        self._ledger = ledger
        self._budget = budget
        turns = [turn for turn in ledger if isinstance(turn, Turn)]
        self._excused = {seen for turn in turns if turn.stood for seen in turn.loose()}
        """The checks and disclosures that a ruling lets stand."""
        disclosures = (
            seen for turn in turns for seen in turn.sightings() if isinstance(seen.what, HoldsOnly)
        )
        self._disclosures = [seen for seen in disclosures if self._in_force(seen)]
        self._open = [seen for seen in self._disclosures if seen not in self._excused]
        """The disclosures that may be blamed."""
        self._unblamable: set[Sighting] = set()
        """The conflicts that no disclosure has a part in."""

    def charges(self, conflicts: Sequence[Conflict]) -> list[Charge]:
        """What the ledger's conflicts come down to. A disclosure that was let stand is found too."""
        if not self._disclosures or (not conflicts and self._open == self._disclosures):
            return []
        self._unblamable = {
            conflict.seen for conflict in self.conflicts_without(frozenset(self._disclosures))
        }
        ways = self._fewest()
        # With the latest moves to blame, each proof is at the first line by which somebody must be.
        chosen = max(ways, key=lambda way: sorted(seen.entry for seen in way))
        charges = [self._charge(seen, chosen, ways) for seen in self._open if seen in chosen]
        for seen in self._disclosures:
            if seen in self._excused and (proof := self._first_conflict(frozenset(self._open), binding=seen)):
                charges.append(Charge(seen, proof))
        return charges

    def conflicts_without(self, dropped: Dropped) -> Iterator[Conflict]:
        return self._follow(self.without(dropped))

    def without(self, dropped: Dropped) -> Iterator[Turn | Rewind]:
        """The ledger as if those had not been disclosed."""
        entries = {seen.entry for seen in dropped}
        for item in self._ledger:
            yield item.without(dropped) if isinstance(item, Turn) and item.entry in entries else item

    def _fewest(self) -> list[Dropped]:
        """Each smallest set of disclosures without which there is no conflict."""
        tries = [Dropped()]
        while tries:
            conflicts = {dropped: found for dropped in tries if (found := self._first_conflict(dropped))}
            if fitting := [dropped for dropped in tries if dropped not in conflicts]:
                return fitting
            larger = (
                dropped | {seen} for dropped in tries for seen in self._needed(dropped, conflicts[dropped])
            )
            tries = list(dict.fromkeys(larger))
        return [Dropped()]

    def _needed(self, dropped: Dropped, conflict: Conflict) -> list[Sighting]:
        """A minimal set of disclosures that causes a conflict no later than this one."""
        last, everything = conflict.seen.entry, frozenset(self._open)
        kept = [seen for seen in self._open if seen not in dropped and seen.entry <= last]
        return minimal(
            kept, lambda fewer: bool(self._first_conflict(everything.difference(fewer), last=last))
        )

    def _charge(self, seen: Sighting, chosen: Dropped, ways: Sequence[Dropped]) -> Charge:
        """The charge against one of `chosen`, which is one of the `ways` to make the record fit."""
        others = chosen - {seen}
        proof = self._first_conflict(others)
        assert proof is not None
        if instead := {other for way in ways if seen not in way for other in way - chosen}:
            # With several faults, each is given the suspects that could take its place alone, if any can.
            in_its_place = {other for other in instead if others | {other} in ways} or instead
            return Charge(seen, proof, tuple(sorted({seen, *in_its_place}, key=lambda each: each.entry)))
        if direct := self._direct_proof(seen):
            return Charge(seen, direct)
        if isinstance(proof.seen.what, HoldsOnly):
            # Two disclosures that clash do not show which is false. Cards that are seen later may.
            proof = self._first_conflict(frozenset(self._open) - {seen}) or proof
        return Charge(seen, proof)

    def _direct_proof(self, blamed: Sighting) -> Conflict | None:
        """The first card that refutes a disclosure with no counting, as a spade does "no spades"."""
        ledger = self.without(frozenset(self._disclosures) - {blamed})
        turns = [turn for turn in ledger if isinstance(turn, Turn) and self._in_force(turn)]
        start = next(index for index, turn in enumerate(turns) if turn.entry == blamed.entry)
        limits = [step for step in turns[start].steps if isinstance(step, Holds) and step.seen is blamed]
        for index, turn in enumerate(turns[start : start + _DIRECT_PROOF_WITHIN], start):
            for step in turn.steps:
                if step.seen.can_stand:
                    continue
                if step.seen in self._unblamable:
                    # That card cannot be there whatever was disclosed, and nothing after it is judged.
                    return None
                if _may_clash(step, limits):
                    self._budget.spend(index)
                    if proof := direct_clash(Conflict(step.seen, turns[: index + 1], 0, turn.counted)):
                        return proof
        return None

    def _first_conflict(
        self, dropped: Dropped, *, last: float = inf, binding: Sighting | None = None
    ) -> Conflict | None:
        """The first that is in force and that a disclosure has a part in, up to entry `last`.

        `binding` is a disclosure whose entry is judged as if it had not been let stand.
        """
        ledger: Iterator[Turn | Rewind] = takewhile(
            lambda item: isinstance(item, Rewind) or item.entry <= last, self.without(dropped)
        )
        if binding:
            ledger = (
                replace(item, stood=False) if isinstance(item, Turn) and item.entry == binding.entry else item
                for item in ledger
            )
        for conflict in self._follow(ledger):
            seen = conflict.seen
            excused = seen in self._excused and not (binding and seen.entry == binding.entry)
            if self._in_force(seen) and not (excused or seen in self._unblamable):
                return conflict
        return None

    def _follow(self, ledger: Iterable[Turn | Rewind]) -> Iterator[Conflict]:
        return LineOfPlay(self._log.context.initial.cards, self._budget).follow(ledger)

    def _in_force(self, part: Sighting | Turn) -> bool:
        return not self._log.position.is_taken_back(part.entry)


def _may_clash(step: CardStep, limits: Sequence[Holds]) -> bool:
    """Whether the step names a card of a pile that one of the limits is about, and rules out."""
    return any(
        pile_of(step).whole is each.pile.whole and {*named_by(step)} - {*each.kinds} for each in limits
    )
