"""Guesses at the unseen cards of a whole log, for bots: each is one way that they could have gone."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from math import ceil
from random import Random

from msgspec.structs import replace

from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction import solver
from eventcore._infer.deduction.equations import solve_cards
from eventcore._infer.deduction.following import follow_cards
from eventcore._infer.deduction.ledger import CardStep, MovesCard, Rewind, Turn
from eventcore._infer.deduction.tracing import Tracer
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore.game import Event
from eventcore.game._messages import fields_of
from eventcore.game._places import flat_of


class CardGuesses:
    """Gives one guess after another for a log in which cards are kept."""

    def __init__(self, log: Log, rng: Random) -> None:
        self._log, self._rng = log, rng
        self._start = flat_of(log.context.initial.cards)
        self._kinds = {card: card for card in self._start.kinds}
        self._turns: list[Turn] = []
        for item in Tracer(log):
            if isinstance(item, Rewind):
                self._turns = [turn for turn in self._turns if turn.entry <= item.back_to]
            elif not item.refused:
                self._turns.append(item.without(item.loose()))

    def another(self) -> dict[int, Entry] | None:
        """The entries that move cards, by number, with the cards filled in. None if no way is found.

        Following the cards with random choices can lead into a dead end, the more likely the longer the game.
        More and more of the game is then taken from the solver's answer, which is sure to work out.
        """
        turns, fixed = self._turns, 0
        found = follow_cards(self._start, turns, self._kinds, self._rng)
        while found is None:
            if self._solved is None:
                return None
            fixed += ceil((len(turns) - fixed) / 2)
            solved, earlier = iter(self._solved), list[str]()
            known = [_with_named_cards(turn, solved, earlier) for turn in turns[:fixed]]
            later = follow_cards(self._start, known + turns[fixed:], self._kinds, self._rng)
            found = self._solved if fixed == len(turns) else None if later is None else earlier + later
        passed = iter(found)
        return {turn.entry: _filled_in(self._log.entry(turn.entry), turn, passed) for turn in turns}

    @cached_property
    def _solved(self) -> list[str] | None:
        try:
            return solve_cards(self._start, self._turns, self._kinds, Budget(solver.STEPS))
        except OutOfSteps:
            return None


def _is_unseen(step: CardStep) -> bool:
    return isinstance(step, MovesCard) and step.card is None


def _with_named_cards(turn: Turn, cards: Iterator[str], named: list[str]) -> Turn:
    """The turn with the next of those cards in each step that has none. They are also added to `named`."""
    steps = list(turn.steps)
    for index, step in enumerate(steps):
        if _is_unseen(step):
            named.append(next(cards))
            steps[index] = replace(step, card=named[-1])
    return replace(turn, steps=tuple(steps))


def _filled_in(entry: Entry, turn: Turn, passed: Iterator[str]) -> Entry:
    """The entry with the next of those cards, one for each that passes unseen in its turn."""
    moved = deque(
        (seen.what, [next(passed) for step in steps if _is_unseen(step)])
        for seen, steps in groupby(turn.steps, key=lambda step: step.seen)
        if isinstance(seen.what, Event)
    )
    events = [
        _with_cards(event, moved.popleft()[1]) if moved and moved[0][0] == event else event
        for event in entry.events
    ]
    return replace(entry, events=tuple(events))


def _with_cards(event: Event, cards: Sequence[str]) -> Event:
    """The event with those cards in its blank, if it is clear where they go."""
    fields = (field for field in fields_of(type(event)) if field.kind == "card" and field.seen_by is not None)
    blanks = [field for field in fields if getattr(event, field.name) is None]
    if len(blanks) != 1 or not cards:
        return event
    return replace(event, **{blanks[0].name: tuple(cards) if blanks[0].many else cards[0]})
