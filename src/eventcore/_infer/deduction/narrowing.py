"""Cuts a conflict down to the few cards and lines that are needed to show it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction.filling import could_follow
from eventcore._infer.deduction.following import Undecided, follow_cards
from eventcore._infer.deduction.ledger import CardStep, Holds, Turn, among, flat_piles_of, named_by
from eventcore._infer.deduction.play import Conflict

T = TypeVar("T")


def minimal(items: Sequence[T], suffice: Callable[[list[T]], bool]) -> list[T]:
    """Some of the items that suffice, and of which each is needed. Early ones are dropped first.

    It tries to do without all of them, then without each half, each quarter, and so on down to each item.
    """
    kept, size = list(items), len(items)
    while size:
        start = 0
        while start < len(kept):
            if suffice(fewer := kept[:start] + kept[start + size :]):
                kept = fewer
            else:
                start += size
        size = 0 if size == 1 else (min(size, len(kept)) + 1) // 2
    return kept


def sharpened(conflict: Conflict, budget: Budget) -> Conflict:
    """The conflict without those parts of disclosures that it does not need."""
    before, turns = conflict.turns[: conflict.start], conflict.turns[conflict.start :]
    disclosed = [step for turn in turns for step in turn.steps if isinstance(step, Holds) and step.disclosure]

    def with_only(kept: Sequence[Holds]) -> list[Turn]:
        gone = {*map(id, disclosed)} - {*map(id, kept)}
        return [replace(t, steps=tuple(step for step in t.steps if id(step) not in gone)) for t in turns]

    with suppress(OutOfSteps):
        kept = minimal(disclosed, lambda fewer: not could_follow(with_only(fewer), budget))
        sharper = replace(conflict, turns=[*before, *with_only(kept)])
        return sharper if sharper.steps else conflict
    return conflict


def disclosed_in(conflict: Conflict) -> list[Holds]:
    """What earlier moves disclosed, as far as the conflict rests on it."""
    steps = (step for turn in conflict.turns[conflict.start :] for step in turn.steps)
    return [
        step
        for step in steps
        if isinstance(step, Holds) and step.disclosure and step.seen is not conflict.seen
    ]


def direct_clash(conflict: Conflict) -> Conflict | None:
    """The conflict with no other line that names a card, if one earlier disclosure is enough for it."""
    needed = {conflict.seen, *(step.seen for step in disclosed_in(conflict))}
    if len(needed) == 2:
        turns = [turn.without(set(turn.sightings()) - needed) for turn in conflict.turns]
        start = turns[0].counted
        with suppress(Undecided):
            if follow_cards(start, turns, {card: card for card in start.kinds}) is None:
                return replace(conflict, turns=turns, start=0)
    return None


def _told_apart(step: CardStep, kinds: Sequence[str]) -> Sequence[str]:
    """The cards that a step names or, where it allows most kinds, those that it rules out."""
    named = named_by(step)
    is_wide = isinstance(step, Holds) and step.disclosure and 2 * len(named) > len(kinds)
    return [kind for kind in kinds if kind not in named] if is_wide else named


def narrow(conflict: Conflict, budget: Budget) -> tuple[list[Turn], list[str]]:
    """The last turns, and the kinds of card, that are impossible on their own.

    Each cut is proved before it is made, so where the budget runs out the answer is only longer.
    """
    turns = list(conflict.turns[conflict.start :])
    kinds = list(turns[0].counted.kinds)
    named = list(dict.fromkeys(card for step in conflict.steps for card in _told_apart(step, kinds)))
    with suppress(OutOfSteps):
        if not could_follow(turns, budget, named):
            kinds = named
        possible_from = bisect_left(
            range(len(turns)), True, 1, key=lambda start: could_follow(turns[start:], budget, kinds)
        )
        turns = turns[possible_from - 1 :]
        others = [kind for kind in kinds if kind not in named]
        kinds = named + minimal(others, lambda fewer: not could_follow(turns, budget, named + fewer))
        held = (step.seen for turn in turns for step in turn.steps if isinstance(step, Holds))
        for seen in dict.fromkeys(held):
            if seen is not conflict.seen:
                rest = [turn.without([seen]) if turn.entry == seen.entry else turn for turn in turns]
                if not could_follow(rest, budget, kinds):
                    turns = rest
    return turns, sorted(kinds, key=lambda kind: kind not in named)


def cards_left(conflict: Conflict, budget: Budget) -> list[str] | None:
    """Cards that include all which the conflict's pile can hold at its line. None past the budget."""
    *turns, last = conflict.turns[conflict.start :]
    step = conflict.steps[0]
    before = last.steps[: last.steps.index(step)]

    def can_hold(card: str) -> bool:
        supposed = among(flat_piles_of(step), (card,), 1)
        return could_follow([*turns, replace(last, steps=(*before, supposed))], budget)

    try:
        return list(filter(can_hold, last.counted.kinds))
    except OutOfSteps:
        return None
