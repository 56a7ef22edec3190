"""A whole game of the Talent Show: played, replayed and validated."""

import pytest

from eventcore import Match, validate
from tests.support import random_game


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("task", ["play", "replay", "validate"])
def test_a_whole_game(benchmark, task, players):
    def play():
        return random_game("talent-show", players, options={"board": "snoopy"})

    match = play()
    log = match.dumps()
    tasks = {
        "play": play,
        "replay": lambda: Match.loads(log, verify=False),
        "validate": lambda: validate(log).match,
    }
    benchmark.extra_info["moves"] = match.version
    assert benchmark(tasks[task]).state == match.state
