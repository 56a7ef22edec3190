"""Guesses at the unseen cards of a whole log, for bots: each is one way that they could have gone."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from random import Random

from msgspec.structs import replace

from eventcore._infer.deduction.following import follow_cards
from eventcore._infer.deduction.ledger import Passes, Rewind, Turn
from eventcore._infer.deduction.tracing import Tracer
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore.game import Event
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of
from eventcore.game._places import flat_of


def card_guesses(log: Log, rng: Random) -> Callable[[], dict[int, Entry] | None]:
    """A function that gives the entries that move unseen cards, by number, with another guess on each call.

    It gives None if its guess has led nowhere.
    """
    if (cards := piles_of(log.context.initial)) is None:
        return dict
    turns: list[Turn] = []
    for item in Tracer(log):
        if isinstance(item, Rewind):
            turns = [turn for turn in turns if turn.entry <= item.back_to]
        elif not item.refused:
            turns.append(item.without(item.loose()))
    start, each_its_own = flat_of(cards), {card: card for card in cards.kinds}

    def guess() -> dict[int, Entry] | None:
        if (found := follow_cards(start, turns, each_its_own, rng)) is None:
            return None
        passed = iter(found)
        return {turn.entry: _filled_in(log.entry(turn.entry), turn, passed) for turn in turns}

    return guess


def _filled_in(entry: Entry, turn: Turn, passed: Iterator[str]) -> Entry:
    """The entry with the next of those cards, one for each that passes unseen in its turn."""
    moved = deque(
        (seen.what, [next(passed) for step in steps if isinstance(step, Passes) and step.card is None])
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
