"""Both ways of filling in agree with brute force, on ledgers of random steps that no game need take.

A world is piles in which every card is known.
"""

from contextlib import suppress
from random import Random

import pytest

from eventcore._infer.budget import Budget
from eventcore._infer.deduction.equations import solve_cards
from eventcore._infer.deduction.filling import fill_in
from eventcore._infer.deduction.following import Undecided, follow_cards
from eventcore._infer.deduction.ledger import Holds, Merges, MovesCard, Turn, among
from eventcore.game import Pile, Piles

PILES = Pile.each("hand")[:3]
KINDS = "abc"
EACH_ITS_OWN = {kind: kind for kind in KINDS}


def after(world, step, card=None):
    """The worlds that a step can lead to, with that card if it passes one unseen."""
    if isinstance(step, Merges):
        return [world.move_all(step.source, step.target)]
    if isinstance(step, Holds):
        held = sum(each in step.kinds for pile in step.parts or (step.pile,) for each in world[pile])
        return [world] if held >= step.count else []
    cards = (each for each in world.candidates(step.source) if (step.card or card) in (None, each))
    return [world.move(each, step.source, step.target) for each in cards]


def after_all(worlds, step):
    return list({repr(each): each for world in worlds for each in after(world, step)}.values())


def random_step(rng, piles):
    """A step that takes no card from an empty pile, but may name any."""
    source = rng.choice([pile for pile in PILES if piles.size(pile)])
    target = rng.choice(PILES)
    parts = list(dict.fromkeys((source, rng.choice((source, target)))))
    size, kinds = sum(map(piles.size, parts)), tuple(rng.sample(KINDS, rng.randint(1, 2)))
    steps = {
        MovesCard(None, source, target): 4,
        MovesCard(rng.choice(KINDS), source, target): 3,
        Merges(source, target): 0.5,
        among(parts, kinds, size): 2,
        among(parts, kinds[:1], rng.randint(1, size + 1)): 1,
        among(parts, kinds, rng.randint(1, size)): 0.5,
    }
    return rng.choices(list(steps), list(steps.values()))[0]


def questions(seed):
    """A start, and steps from it with whether they are possible. An impossible step is tried and left out."""
    rng = Random(seed)
    start = Piles.of({pile: rng.choices(KINDS, k=rng.randint(1, 3)) for pile in PILES}, kinds=KINDS)
    worlds, steps = [start], []
    if seed % 2:
        # All the cards of one pile go out of sight, and some of them move to another.
        start = start.move_all(PILES[1], PILES[0])
        worlds, hiding = [start], MovesCard(None, *PILES[:2])
        for _ in range(2):
            start, worlds = start.move(None, *PILES[:2]), after_all(worlds, hiding)
    first = worlds
    for _ in range(10):
        step = random_step(rng, worlds[0])
        left = after_all(worlds, step)
        yield start, first, [*steps, step], bool(left)
        if left:
            worlds, steps = left, [*steps, step]


def fits(worlds, steps, found):
    cards = iter(found)
    for step in steps:
        card = next(cards) if isinstance(step, MovesCard) and step.card is None else None
        worlds = [each for world in worlds for each in after(world, step, card)]
    return bool(worlds) and next(cards, None) is None


def by_equations(start, turns):
    return solve_cards(start, turns, EACH_ITS_OWN, Budget(100_000))


def by_following(start, turns):
    return follow_cards(start, turns, EACH_ITS_OWN)


@pytest.mark.parametrize(
    ("fill", "seeds"),
    [(by_equations, range(n, n + 4)) for n in range(0, 60, 4)]
    + [(by_following, range(n, n + 10)) for n in range(0, 200, 10)],
    ids=lambda value: getattr(value, "__name__", None) or value.start,
)
def test_a_filling_in_is_found_if_there_is_one_and_it_fits(fill, seeds):
    answers = set()
    for seed in seeds:
        for start, worlds, steps, possible in questions(seed):
            with suppress(Undecided):
                found = fill(start, [Turn(0, start, tuple(steps))])
                assert (found is not None) == possible, (start, steps)
                assert found is None or fits(worlds, steps, found), (start, steps)
                answers.add(possible)
    assert answers == {True, False}


DECK, BAG, HAND, AWAY = map(Pile, ("deck", "bag", "hand", "away"))


def only(pile, kinds):
    return Holds(pile, tuple(kinds), 1)


ONE_FROM_EACH = (MovesCard(None, DECK, HAND), MovesCard(None, BAG, HAND))
A_OR_B_AND_A_OR_C = (
    Merges(BAG, DECK),
    MovesCard(None, DECK, HAND),
    only(HAND, "ab"),
    MovesCard(None, DECK, AWAY),
    only(AWAY, "ac"),
    Merges(AWAY, HAND),
)
# The bag's cards, the steps that bring two cards into the hand, and two endings of which either can be so.
CHOICES = {
    "from two piles": (
        "ab",
        ONE_FROM_EACH,
        [(only(DECK, x), only(BAG, y), only(HAND, "b")) for x, y in ("ab", "ba")],
    ),
    "with two limits": ("ac", A_OR_B_AND_A_OR_C, [(only(HAND, "b"),), (only(HAND, "c"),)]),
    "seen and unseen": ("a", (Merges(BAG, HAND), ONE_FROM_EACH[0]), [(only(HAND, "a"),), (only(HAND, "b"),)]),
}


@pytest.mark.parametrize("card", ["a", None])
@pytest.mark.parametrize("choice", CHOICES)
def test_either_of_two_unlike_cards_may_be_the_one_that_leaves(choice, card):
    bag, before, endings = CHOICES[choice]
    start = Piles.of({DECK: "ab", BAG: bag, HAND: "", AWAY: ""}, kinds=KINDS)
    for ending in endings:
        steps = (*before, MovesCard(card, HAND, AWAY), *ending)
        assert fill_in(start, [Turn(0, start, steps)], Budget(100_000))


def test_a_filling_in_has_no_unseen_card():
    start = Piles.of({DECK: "ab", HAND: ""})
    turns = [Turn(0, start, (MovesCard(None, DECK, HAND),)), Turn(1, start, (only(DECK, "a"),))]
    assert [piles[HAND] for piles in fill_in(start, turns, Budget(100_000))] == [("b",), ("b",)]


NO_REAL_CHOICE = {
    "two seen cards go out of sight together": (MovesCard(None, DECK, HAND),),
    "a lone seen card stays seen": (
        MovesCard(None, BAG, HAND),
        MovesCard(None, DECK, HAND),
        MovesCard("a", HAND, AWAY),
    ),
    "what is known to hold needs no choice": (Merges(BAG, DECK), Holds(DECK, ("a", "c"), 2)),
    "nor what any unseen card meets": (MovesCard(None, DECK, HAND), Merges(DECK, HAND), only(HAND, "ab")),
    "nor does what is just known to": (
        MovesCard(None, DECK, HAND),
        MovesCard(None, BAG, HAND),
        Merges(DECK, HAND),
        Holds(HAND, ("a", "b"), 2),
        MovesCard("a", HAND, AWAY),
    ),
}


@pytest.mark.parametrize("case", NO_REAL_CHOICE)
def test_following_decides_where_there_is_no_real_choice(case):
    """Only what following decides counts as a proof that needs no counting."""
    start = Piles.of({DECK: "ab", BAG: "a", HAND: "", AWAY: ""}, kinds=KINDS)
    assert by_following(start, [Turn(0, start, NO_REAL_CHOICE[case])]) is not None
