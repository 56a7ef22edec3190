"""How often the search bot beats random players. It takes minutes, so pytest runs it only when named."""

import time
from math import sqrt

import pytest

from eventcore import Match
from eventcore.bots import play_out, random_bot, search_bot
from tests.support import COLOURS

GAMES = 400


def wilson(wins, games, z=1.96):
    """The 95 percent Wilson score interval."""
    middle = (wins + z**2 / 2) / (games + z**2)
    half = z * sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    return middle - half, middle + half


def wins_of_the_search_bot(game, players):
    wins = 0
    for number in range(GAMES):
        seat, seed = number % players, f"strength/{number}"
        bots = [search_bot() if each == seat else random_bot for each in range(players)]
        match = play_out(Match.new(game, COLOURS[:players], seed=seed), bots, seed=seed, max_moves=10_000)
        wins += match.winners == (COLOURS[seat],)
    return wins


@pytest.mark.parametrize(("game", "players"), [("peng", 2), ("talent-show", 3)])
def test_the_search_bot_wins_four_games_in_five(benchmark, capsys, game, players):
    start = time.process_time()
    wins = benchmark.pedantic(wins_of_the_search_bot, (game, players), rounds=1)
    low, high = wilson(wins, GAMES)
    benchmark.extra_info.update(wins=wins, games=GAMES, interval=[low, high])
    with capsys.disabled():
        seconds = (time.process_time() - start) / GAMES
        print(f"\n{game}: {wins} of {GAMES}, {low:.1%} to {high:.1%}; {seconds:.2f} s of CPU a game")
    assert low >= 0.8
