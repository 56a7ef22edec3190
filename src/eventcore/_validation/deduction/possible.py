"""What an unseen pile must hold, and what it may."""

from collections import Counter, deque
from itertools import tee

from eventcore._log.history import Log
from eventcore._validation.budget import Budget, OutOfSteps
from eventcore._validation.deduction import solver
from eventcore._validation.deduction.blame import Blame
from eventcore._validation.deduction.ledger import Holds, Turn
from eventcore._validation.deduction.play import LineOfPlay
from eventcore._validation.deduction.results import Possible
from eventcore._validation.deduction.tracing import Tracer
from eventcore.game import Pile, Piles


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
        return _by_counting(cards, pile) if line.counting.exact else _by_trial(line, cards, pile)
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
    def can_hold(count: int, kinds: tuple[str, ...]) -> bool:
        return line.allows(Turn(0, cards, (Holds(pile, kinds, count),)))

    example, candidates = line.example[pile], cards.candidates(pile)
    must: list[str] = []
    for card in candidates:
        others, least = tuple(each for each in candidates if each != card), example.count(card)
        while least > cards[pile].count(card) and can_hold(len(example) - least + 1, others):
            least -= 1
        must += [card] * least
    return Possible(
        tuple(must), tuple(card for card in candidates if card in example or can_hold(1, (card,)))
    )
