"""What an unseen pile must hold, and what it may."""

from collections import Counter
from collections.abc import Sequence
from itertools import tee

from eventcore._infer.budget import Budget, OutOfSteps
from eventcore._infer.deduction import solver
from eventcore._infer.deduction.blame import Blame
from eventcore._infer.deduction.ledger import Turn, among
from eventcore._infer.deduction.play import LineOfPlay
from eventcore._infer.deduction.results import Possible
from eventcore._infer.deduction.tracing import Tracer
from eventcore._log.history import Log
from eventcore.game import Pile, Piles
from eventcore.game._places import flat_of, has_order, parts_of_pile


def cards_of(log: Log, pile: Pile) -> Possible | None:
    cards: Piles = log.position.state.cards
    if not cards.followed or log.position.halted is not None:
        return None
    try:
        play = _judged(log)
        if play.halted is not None:
            return None
        if play.counting.exact and not has_order(cards, pile):
            return _by_counting(cards, pile)
        return _by_trial(play, cards, pile)
    except OutOfSteps:
        return None


def _judged(log: Log) -> LineOfPlay:
    """The log's line of play, without the disclosures that are to blame for its conflicts."""
    start, budget = log.context.initial.cards, Budget(solver.STEPS)
    ledger, again = tee(Tracer(log))
    play = LineOfPlay(start, budget)
    if (conflicts := list(play.follow(ledger))) and log.context.game.discloses:
        blame = Blame(log, list(again), budget)
        dropped = frozenset(charge.disclosure for charge in blame.charges(conflicts))
        play = LineOfPlay(start, budget)
        list(play.follow(blame.without(dropped)))
    return play


def _by_counting(cards: Piles, pile: Pile) -> Possible:
    must = [card for card in cards[pile] if card is not None]
    unseen = cards.size(pile) - len(must)
    for piles, pool in cards.unseen():
        if pile in piles:
            # The pile has those copies for which the other piles have too few unseen cards.
            elsewhere = len(pool) - unseen
            must += [card for card, copies in Counter(pool).items() for _ in range(copies - elsewhere)]
    return Possible(tuple(sorted(must)), tuple(cards.candidates(pile)))


def _by_trial(play: LineOfPlay, cards: Piles, pile: Pile) -> Possible:
    """Asks of each card whether one more step, which says that the pile holds it, could follow."""
    flat = flat_of(cards)
    parts = [part for part in parts_of_pile(cards, pile) if flat.size(part)]
    examples = [play.example()]

    def can_hold(where: Sequence[Pile], count: int, kinds: Sequence[str]) -> bool:
        """An example that was found for one question often answers the next."""
        if any(sum(card in kinds for part in where for card in each[part]) >= count for each in examples):
            return True
        if found := play.example_with(Turn(0, flat, (among(where, tuple(kinds), count),))):
            examples.append(found)
        return found is not None

    def may_hold(part: Pile) -> tuple[str, ...]:
        """Asks for any of the cards that no example has there, so that one refusal rules them all out."""
        while True:
            held = {card for each in examples for card in each[part] if card}
            others = [card for card in flat.candidates(part) if card not in held]
            if not others or not can_hold([part], 1, others):
                return tuple(sorted(held))

    def fewest_copies(card: str) -> int:
        """A pile of 5 cards can have fewer than 2 copies if 4 of its cards can be of other kinds."""
        others = [each for each in may if each != card]
        copies = sum(examples[0][part].count(card) for part in parts)
        while copies > cards[pile].count(card) and can_hold(parts, cards.size(pile) - copies + 1, others):
            copies -= 1
        return copies

    by_part = {part: may_hold(part) for part in parts}
    may = sorted({card for each in by_part.values() for card in each})
    must = [card for card in may for _ in range(fewest_copies(card))]
    return Possible(tuple(must), tuple(may), tuple(by_part[part] for part in parts if part.place))
