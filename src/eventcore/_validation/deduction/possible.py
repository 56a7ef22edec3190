"""What an unseen pile must hold, and what it may."""

from collections import Counter, deque
from collections.abc import Sequence
from itertools import tee

from eventcore._log.history import Log
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.deduction import solver
from eventcore._validation.deduction.blame import Blame
from eventcore._validation.deduction.ledger import Turn, among
from eventcore._validation.deduction.play import LineOfPlay
from eventcore._validation.deduction.results import Possible
from eventcore._validation.deduction.tracing import Tracer
from eventcore.game import Pile, Piles
from eventcore.game._places import flat_of, has_order, parts_of_pile


def cards_of(log: Log, pile: Pile) -> Possible | None:
    cards: Piles = log.position.state.cards
    if not cards.followed:
        return None
    if None not in cards[pile]:
        return _by_counting(cards, pile)
    budget = Budget(solver.STEPS)
    line, (ledger, again) = LineOfPlay(log.context.initial.cards, budget), tee(Tracer(log))
    try:
        if (conflicts := list(line.follow(ledger))) and log.context.game.discloses:
            blame, line = Blame(log, list(again), budget), LineOfPlay(log.context.initial.cards, budget)
            deque(
                line.follow(blame.without(frozenset(c.disclosure for c in blame.charges(conflicts)))),
                maxlen=0,
            )
        if line.halted is not None or log.position.halted is not None:
            return None
        if line.counting.exact and not has_order(cards, pile):
            return _by_counting(cards, pile)
        return _by_trial(line, cards, pile)
    except OutOfSteps:
        return None


def _by_counting(cards: Piles, pile: Pile) -> Possible:
    must = [card for card in cards[pile] if card is not None]
    unseen = cards.size(pile) - len(must)
    for piles, pool in cards.unseen():
        if pile in piles:
            elsewhere = len(pool) - unseen
            must += [card for card, copies in Counter(pool).items() for _ in range(copies - elsewhere)]
    return Possible(tuple(sorted(must)), tuple(cards.candidates(pile)))


def _by_trial(line: LineOfPlay, cards: Piles, pile: Pile) -> Possible:
    flat = flat_of(cards)
    parts = [part for part in parts_of_pile(cards, pile) if flat.size(part)]
    examples = [line.example()]

    def can_hold(where: Sequence[Pile], count: int, kinds: Sequence[str]) -> bool:
        """An example that was found for one question often answers the next."""
        if any(sum(card in kinds for part in where for card in each[part]) >= count for each in examples):
            return True
        if found := line.example_with(Turn(0, flat, (among(where, tuple(kinds), count),))):
            examples.append(found)
        return found is not None

    def may_hold(part: Pile) -> tuple[str, ...]:
        """Asks for any of the cards that are left, so that one refusal rules them all out."""
        left = set(flat.candidates(part))
        while (left := left.difference(*(each[part] for each in examples))) and can_hold(
            [part], 1, sorted(left)
        ):
            pass
        return tuple(card for card in flat.candidates(part) if card not in left)

    by_part = tuple(map(may_hold, parts))
    may, example = (
        sorted({card for each in by_part for card in each}),
        [c for p in parts for c in examples[0][p]],
    )
    must: list[str] = []
    for card in may:
        others, least = [each for each in may if each != card], example.count(card)
        while least > cards[pile].count(card) and can_hold(parts, len(example) - least + 1, others):
            least -= 1
        must += [card] * least
    return Possible(
        tuple(must), tuple(may), tuple(each for part, each in zip(parts, by_part, strict=True) if part.place)
    )
