"""What each step costs late in a long game, as a multiple of its cost early on."""

from itertools import count
from time import process_time

from tests.support import endless_game, play_on

# New moves each round: a view of moves that were viewed before would be a step back.
SEEDS = count()
STEPS = {
    "play": lambda match: play_on(match, 64).dumps(after=match.version),
    "at": lambda match: [match.at(match.version * tenth // 10 - 1).state for tenth in range(1, 11)],
    "step back": lambda match: [(match := match.at(match.version - 1)) for _ in range(64)],
    "play and view": lambda match: [
        (match := play_on(match, 1, next(SEEDS))).view("Blue") for _ in range(64)
    ],
}


def test_late_against_early(benchmark):
    early, late = endless_game(100), endless_game(100_000 if benchmark.enabled else 200)
    best = {}

    def one_round():
        for name, step in STEPS.items():
            for match in (early, late):
                start = process_time()
                step(match)
                best[name, match] = min(process_time() - start, best.get((name, match), 1e9))

    benchmark.pedantic(one_round, rounds=20)
    assert not late.over
    for name in STEPS:
        benchmark.extra_info[f"{name}: move 100,000 against move 100"] = round(
            best[name, late] / best[name, early], 2
        )
