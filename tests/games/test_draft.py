"""What a view and a bot know of cards that were passed on, and of a card that is also kept in the state."""

from collections import Counter
from random import Random

import pytest

from eventcore.bots import play_out, search_bot
from eventcore.bots._worlds import worlds_of
from eventcore.testing import check_game
from tests.games import draft
from tests.games.draft import HANDS, PICKS
from tests.support import random_game

SEEDS = ["one", "two", "three"]


def test_the_game_keeps_the_interface():
    assert check_game(draft.GAME, games=2).finished == 2


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_hand_that_was_passed_on_is_among_the_cards_that_it_had(seed, rounds):
    """Red's first hand goes to Blue and then Green, who each pick a card that Red does not see."""
    passed = random_game(draft.GAME, 4, seed, moves=4).state.cards[HANDS[1]]
    match = random_game(draft.GAME, 4, seed, moves=4 * rounds + rounds + 1)
    cards = match.view("Red").state.cards
    assert cards[HANDS[rounds]] == (None,) * (len(passed) - rounds)
    assert set(cards.candidates(HANDS[rounds])) == set(passed)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_guess_keeps_to_the_passed_cards_and_has_each_pick_in_its_field(seed):
    passed = random_game(draft.GAME, 4, seed, moves=4).state.cards[HANDS[1]]
    another = worlds_of(random_game(draft.GAME, 4, seed, moves=6).view("Red"), Random(0))
    worlds = [another() for _ in range(20)]
    for world in worlds:
        assert Counter((*world.cards[HANDS[1]], world.last_pick[1])) == Counter(passed)
        assert all(card in world.cards[PICKS[seat]] for seat, card in enumerate(world.last_pick))
    assert len({world.last_pick[1] for world in worlds}) > 2


@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_bot_plays_although_the_rules_read_a_pick_that_it_did_not_see(seed):
    match = random_game(draft.GAME, 3, seed, moves=3 * 6)
    assert play_out(match, [search_bot(playouts=8)] * 3, seed=seed, max_moves=6).over
