"""Hold'em: validating PHH against PokerKit replaying it, and what a deep stack costs.

The hands are seeded, and have six players. To time others, name a `.phhs` file in the variable PHH_FILE.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import pytest
from pokerkit import HandHistory

from eventcore import IllegalMove, Match, validate_all
from eventcore.bots import random_bot
from eventcore.testing import registered
from tests.games.poker_hands import holdem, six_handed

HANDS, ROUNDS = 100, 10


def timed(work, *arguments):
    start = process_time()
    result = work(*arguments)
    return process_time() - start, result


def texts(enabled, stacks):
    if name := os.environ.get("PHH_FILE"):
        hands = re.split(r"(?m)^(?=\[\d+\]$)", Path(name).read_text())[1:]
        return ["".join(hands[first : first + HANDS]) for first in range(0, len(hands), HANDS)]
    return [six_handed(HANDS if enabled else 5, seed, stacks) for seed in range(ROUNDS if enabled else 1)]


def ours(path):
    return sum(report.verdict != "unreadable" for report in validate_all(path))


def theirs(path):
    hands = [*HandHistory.loads_all(path.read_text())]
    for hand in hands:
        with suppress(ValueError):
            for _ in hand:
                pass
    return len(hands)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("stacks", [[10_000], range(2_000, 20_000)], ids=["even", "uneven"])
def test_validating_against_pokerkit(benchmark, tmp_path, stacks):
    def rounds():
        path = tmp_path / "hands.phhs"
        for text in texts(benchmark.enabled, stacks):
            path.write_text(text)
            yield timed(ours, path), timed(theirs, path)

    with registered(holdem.GAME):
        times = benchmark.pedantic(lambda: [*rounds()], rounds=1)
    assert all(we[1] == they[1] for we, they in times)
    benchmark.extra_info["times PokerKit's speed"] = round(median(they[0] / we[0] for we, they in times), 2)
    for name, each in zip(("ours", "PokerKit"), zip(*times, strict=True), strict=True):
        benchmark.extra_info[f"{name}, ms a hand"] = round(median(1e3 * time / n for time, n in each), 2)


def move(match, rng):
    match.play(match.turn, holdem.rules.Raise(rng.randint(4, match.state.stakes.stack)))


def refusal(match, rng):
    with pytest.raises(IllegalMove):
        match.play(match.turn, holdem.rules.Raise(3))


def choice(match, rng):
    random_bot(match.view(match.turn), rng)


def test_a_million_chips_against_a_hundred(benchmark):
    def table(stack):
        stakes = {"stack": stack, "min_bet": 2, "blinds": [1, 2]}
        return Match.new(holdem.GAME, [*"ABCDEF"], seed="deep", components=stakes)

    shallow, deep, rng = table(100), table(10**6), Random(1)

    def cost(work, match):
        return timed(lambda: [work(match, rng) for _ in range(500 if benchmark.enabled else 2)])[0]

    def ratios():
        return {
            work.__name__: median(cost(work, deep) / cost(work, shallow) for _ in range(ROUNDS))
            for work in (move, refusal, choice)
        }

    for name, ratio in benchmark.pedantic(ratios, rounds=1).items():
        benchmark.extra_info[f"cost of a {name}"] = round(ratio, 2)
    benchmark.extra_info["bytes of to_json"] = len(json.dumps(deep.view(deep.turn).to_json()))
