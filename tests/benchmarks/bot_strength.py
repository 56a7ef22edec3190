"""How often the search bot beats random players. It takes minutes, so pytest runs it only when named."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import mean

import pytest

from eventcore import Match
from eventcore.bots import play_out, random_bot, search_bot
from eventcore_tools.batch.statistics import share
from tests.games.small import hanabi
from tests.support import COLOURS

GAMES = 400


def on_every_core(work, numbers):
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        return [*pool.map(work, numbers)]


def the_search_bot_wins(game, players, number):
    seat, seed = number % players, f"strength/{number}"
    bots = [search_bot() if each == seat else random_bot for each in range(players)]
    match = play_out(Match.new(game, COLOURS[:players], seed=seed), bots, seed=seed, max_moves=10_000)
    return match.winners == (COLOURS[seat],)


@pytest.mark.parametrize(("game", "players"), [("peng", 2), ("talent-show", 3)])
def test_the_search_bot_wins_four_games_in_five(benchmark, game, players):
    wins = sum(benchmark.pedantic(on_every_core, (partial(the_search_bot_wins, game, players), range(GAMES))))
    low, high = (share(wins, GAMES)[bound] for bound in ("low", "high"))
    benchmark.extra_info["wins"] = f"{wins} of {GAMES}, {wins / GAMES:.1%}"
    benchmark.extra_info["95% Wilson interval"] = f"{low:.1%} to {high:.1%}"
    assert low >= 0.8


def hanabi_score(bot, number):
    start = Match.new(hanabi.GAME, COLOURS[:2], seed=f"strength/{number}")
    return play_out(start, [bot, bot], seed="strength", max_moves=200).scores["Red"]


def test_search_bots_score_three_times_what_random_ones_do_in_hanabi(benchmark):
    def mean_score(bot):
        return mean(hanabi_score(bot, number) for number in range(GAMES // 10))

    searching, at_random = benchmark.pedantic(mean_score, (search_bot(),)), mean_score(random_bot)
    benchmark.extra_info["mean score of search bots"] = round(searching, 1)
    benchmark.extra_info["mean score of random bots"] = round(at_random, 1)
    assert searching >= 3 * at_random
