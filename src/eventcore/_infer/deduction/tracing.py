"""Folds a log again, to write its ledger."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, cast

from msgspec.structs import astuple, replace

from eventcore._base.errors import UnreadableMove
from eventcore._engine.audit import Audit, Origin
from eventcore._engine.claims import why_false
from eventcore._engine.legality import move_refusal
from eventcore._engine.notation import read_move
from eventcore._infer.deduction.ledger import (
    CardStep,
    Holds,
    Merges,
    MovesCard,
    Rewind,
    Sighting,
    Turn,
    holding,
)
from eventcore._log.entries import Check, Claim, Entry, Shows
from eventcore._log.facts import with_facts
from eventcore._log.fold import shown, upgraded
from eventcore._log.history import Log
from eventcore._log.plans import apply_events
from eventcore.game import Chance, Move, Pile, Piles
from eventcore.game._messages import is_secret
from eventcore.game._piles import Stepwise
from eventcore.game._places import flat_of, hand_of, parts_of_pile, with_flat
from eventcore.game._rules import CLAIM, DRAW
from eventcore.game._unfollowed import follows_cards

# A sighting's rank is (_PLAY, line, one of the three below) or (_CLAIMS, its number among the claims).
_PLAY, _CLAIMS = range(2)
_MOVE, _DISCLOSURE, _CHANCE = range(3)


class Traced(Stepwise, frozen=True):
    """Piles that note what is done with them, and each card that they were asked for in vain.

    The piles that a change gives share both lists with these.
    """

    steps: list[CardStep]
    missed: list[tuple[Pile, str]]

    @classmethod
    def starting_from(cls, piles: Piles) -> Self:
        return cls(*astuple(piles)[: len(Piles.__struct_fields__)], [], [])  # type: ignore[call-arg]

    def move(self, card: str | None, source: Pile, target: Pile) -> Piles:
        return self._noting(
            [MovesCard(card, source, target)], Piles.move(self._untraced(), card, source, target)
        )

    def move_all(self, source: Pile, target: Pile) -> Piles:
        return self._noting([Merges(source, target)], Piles.move_all(self._untraced(), source, target))

    def show(self, pile: Pile, cards: Iterable[str | None]) -> Piles:
        seen = tuple(filter(None, cards))
        return self._noting(holding((pile,), seen), Piles.show(self._untraced(), pile, seen))

    def may_hold(self, pile: Pile, card: str) -> bool:
        if not (possible := Piles.may_hold(self, pile, card)):
            self.missed.append((pile, card))
        return possible

    def _untraced(self) -> Piles:
        return Piles(*astuple(self)[:-2])

    def _noting(self, steps: Iterable[CardStep], after: Piles) -> Piles:
        self.steps.extend(steps)
        return Traced(*astuple(after), self.steps, self.missed)  # type: ignore[call-arg]


class Tracer:
    """Gives each entry that moves or names a card as a turn, and each rewind, in the log's order.

    Without an audit, every line is 0.
    """

    def __init__(self, log: Log, audit: Audit | None = None) -> None:
        self._log = log
        self._context = log.context
        self._audit = audit
        self._origins = audit.origins if audit else {}
        self._stood: set[int] = set()
        self._state: Any = None
        self._steps: list[CardStep] = []

    def __iter__(self) -> Iterator[Turn | Rewind]:
        log, rewinds = self._log, []
        for entry in log.entries():
            if (ruling := entry.ruling) and ruling.entry is not None:
                if ruling.kind == "stand":
                    self._stood.add(ruling.entry)
                elif ruling.kind == "rewind":
                    rewinds.append((entry.n, ruling.entry))
        first, state = 0, self._context.initial
        for n, back_to in rewinds:
            yield from self._stretch(state, first, log.at(n - 1))
            yield Rewind(back_to)
            # The ruling itself begins the next stretch, as claims may follow it.
            first, state = n, log.at(n - 1).start_of(log.entry(n).ruling).state
        yield from self._stretch(state, first, log)
        # A record's last move may have stopped the audit half way, and is then not in the log.
        if follows_cards(log.position.state) and (origin := self._origins.get(n := log.version + 1)):
            yield from self._turn(n, origin.seat, origin, ())

    def _stretch(self, state: Any, first: int, log: Log) -> Iterator[Turn]:
        """The turns from entry `first` on, as far as cards are followed and the audit has judged."""
        if not follows_cards(state):
            return
        self._state = with_flat(state, Traced.starting_from)
        halted = log.position.halted
        for entry in log.entries(first):
            if (entry.as_noted and entry.as_noted.misdrawn) or (halted is not None and entry.n > halted):
                return
            self._context, ruling = log.context.of_entry(entry.n), entry.ruling
            if ruling and ruling.revision is not None:
                self._state = upgraded(self._context.game, self._state, ruling.revision)
                self._context = log.context.of_entry(entry.n + 1)
            if ruling and ruling.seat is not None and ruling.facts:
                self._state = with_facts(self._context.game, self._state, ruling.seat, ruling.facts)
            if entry.n == halted:
                yield from self._refusal(entry)
                if not self._has_sound_events(halted):
                    return
            origin = self._origins.get(entry.n) or self._origin(entry)
            yield from self._turn(entry.n, entry.seat, origin, () if entry.written else entry.claims)

    def _has_sound_events(self, halted: int) -> bool:
        """Whether the events of the entry that stopped the game passed their checks.

        A record keeps only those that did. A log's did if the audit went on to the entry's claims.
        """
        findings = self._audit.findings if self._audit else ()
        return halted in self._origins or any(
            each.entry == halted and each.rule == CLAIM for each in findings
        )

    def _refusal(self, entry: Entry) -> Iterator[Turn]:
        """The card that a move needs, if counting says that none of a pile's unseen cards can be it."""
        state, move = self._state, entry.written.move if entry.written else entry.move
        if entry.seat is None or move is None:
            return
        try:
            move = read_move(self._context, state, entry.seat, move)
        except UnreadableMove:
            return
        traced = self._traced
        traced.missed.clear()
        refusal = move_refusal(self._context, state, entry.seat, move)
        if refusal and traced.missed:
            pile, card = traced.missed[-1]
            if None in traced[pile]:
                seen = Sighting(entry.n, self._line(entry.n), (), Shows(entry.seat, (card,)), refusal.rule)
                yield Turn(entry.n, traced, (Holds(pile, (card,), 1, seen),), refused=True)

    @property
    def _traced(self) -> Traced:
        return cast("Traced", flat_of(self._state.cards))

    def _line(self, n: int) -> int:
        return self._audit.line_of(n) if self._audit else 0

    def _origin(self, entry: Entry) -> Origin:
        lines = (self._line(entry.n),) * len(entry.claims)
        return Origin(entry.seat, entry.move, entry.events, claim_lines=lines)

    def _turn(self, n: int, seat: int | None, origin: Origin, claims: Sequence[Claim]) -> Iterator[Turn]:
        counted = self._traced
        self._steps = []
        mover = None if seat is None or origin.move is None else (seat, origin.move)
        if mover:
            self._disclose(n, *mover)
        self._fold(n, mover, origin)
        for number, (claim, line) in enumerate(zip(claims, origin.claim_lines, strict=False)):
            if not self._claim(n, claim, line, number):
                break
        if self._steps:
            yield Turn(n, counted, tuple(self._steps), stood=n in self._stood)

    def _disclose(self, n: int, seat: int, move: Move) -> None:
        game, state, line = self._context.game, self._state, self._line(n)
        disclosures = list(game.discloses(state, seat, move)) if game.discloses else []
        if not disclosures or move_refusal(self._context, state, seat, move):
            return
        sightings: dict[str, Sighting] = {}
        for only in disclosures:
            # A move out of turn was reported, and is taken as played whatever the hand held.
            rule, rank = only.rule, (_PLAY, line, _DISCLOSURE)
            binds = not rule.can_stand or seat in game.to_move(state)
            seen = sightings.setdefault(
                rule, Sighting(n, line, rank, only, rule, rule.can_stand, binds, (seat, move))
            )
            self._steps += [
                Holds(part, only.cards, self._traced.size(part), seen, disclosure=only)
                for part in parts_of_pile(state.cards, only.pile)
            ]

    def _fold(self, n: int, mover: tuple[int, Move] | None, origin: Origin) -> None:
        """Applies the events, and gives the steps of each the line that tells of it."""
        plans, taken = self._context.variant.plans, self._traced.steps
        lines = iter(origin.outcome_lines)
        # What follows from a reveal is known only from the reveal's line on.
        known_at, phase = self._line(n), _MOVE
        for index, event in enumerate(origin.events):
            self._state = apply_events(plans, self._state, (event,))[0]
            line = known_at
            if isinstance(event, Chance):
                line, phase = next(lines, None) or self._line(n), _CHANCE
                if not is_secret(type(event)):
                    known_at = max(known_at, line)
            elif origin.shown_at and index in origin.shown_at:
                line, phase = origin.shown_at[index], _CHANCE
                known_at = max(known_at, line)
            if taken:
                seen = Sighting(
                    n, line, (_PLAY, line, phase), event, DRAW, mover=mover if phase == _MOVE else None
                )
                self._steps += [replace(step, seen=seen) for step in taken]
                taken.clear()

    def _claim(self, n: int, claim: Claim, line: int, number: int) -> bool:
        """Notes a claim's steps, unless counting refutes it. Returns whether later claims are judged."""
        state, taken = self._state, self._traced.steps
        holds = why_false(self._context, state, claim) is None
        steps: Sequence[CardStep] = ()
        if holds and isinstance(claim, Check):
            # Judging a check on a pile has noted its steps.
            steps = list(taken)
        elif holds and isinstance(claim, Shows) and (hand := hand_of(state.cards, claim.seat)):
            steps, self._state = holding(hand, claim.cards), shown(state, claim)
        seen = Sighting(n, line, (_CLAIMS, number), claim, CLAIM, can_stand=isinstance(claim, Check))
        self._steps += [replace(step, seen=seen) for step in steps]
        taken.clear()
        return holds or seen.can_stand
