"""What checking signatures costs beyond the arithmetic. Tiny without --benchmark-enable."""

from statistics import median
from time import process_time

import pytest

from eventcore import validate
from tests.keys import private, signed_game
from tests.support import COLOURS, GAMES


def seconds(work):
    start = process_time()
    assert work()
    return process_time() - start


@pytest.mark.parametrize("game", GAMES)
def test_a_signed_game_against_its_signatures_and_an_unsigned_one(benchmark, game):
    ratios, keys = [], [private(name).public_key() for name in COLOURS]

    def one_game():
        setup = {"moves": 2_000, "seed": str(len(ratios)), "players": COLOURS}
        match = signed_game(game, **setup)
        signed, unsigned = match.dumps(), signed_game(game, keys={}, **setup).dumps()
        checks = [
            (keys[e.seat], bytes.fromhex(e.signature), match.at(e.n - 1).to_sign(COLOURS[e.seat], e.move))
            for e in match.entries(after=0)
        ]
        bare = seconds(lambda: [key.verify(signature, message) for key, signature, message in checks])
        ratios.append(seconds(lambda: validate(signed)) / (bare + seconds(lambda: validate(unsigned))))

    benchmark.pedantic(one_game, rounds=25)
    benchmark.extra_info["signed / (bare signatures + unsigned), at most 1.3"] = round(median(ratios), 2)
