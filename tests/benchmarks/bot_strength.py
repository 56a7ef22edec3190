"""How often the search bot beats random players. It takes minutes, so pytest runs it only when named."""

import time
from statistics import mean

import pytest

from eventcore import Match
from eventcore.bots import play_out, random_bot, search_bot
from eventcore_tools.batch.statistics import share
from tests.games.small import hanabi
from tests.support import COLOURS

GAMES = 400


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
    low, high = (share(wins, GAMES)[bound] for bound in ("low", "high"))
    benchmark.extra_info.update(wins=wins, games=GAMES, interval=[low, high])
    with capsys.disabled():
        seconds = (time.process_time() - start) / GAMES
        print(f"\n{game}: {wins} of {GAMES}, {low:.1%} to {high:.1%}; {seconds:.2f} s of CPU a game")
    assert low >= 0.8


def test_search_bots_score_three_times_what_random_ones_do_in_hanabi(benchmark, capsys):
    def mean_score(bot):
        starts = (
            Match.new(hanabi.GAME, COLOURS[:2], seed=f"strength/{number}") for number in range(GAMES // 10)
        )
        return mean(
            play_out(start, [bot, bot], seed="strength", max_moves=200).scores["Red"] for start in starts
        )

    searching, at_random = benchmark.pedantic(mean_score, (search_bot(),), rounds=1), mean_score(random_bot)
    with capsys.disabled():
        print(
            f"\nhanabi: a mean score of {searching:.1f} in {GAMES // 10} games, and {at_random:.1f} at random"
        )
    assert searching >= 3 * at_random
