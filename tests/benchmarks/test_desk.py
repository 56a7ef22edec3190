"""What a tap at the desk costs late in a long game, against one `validate` of the record."""

import json
import random
from http.client import HTTPConnection
from itertools import count
from statistics import median
from time import perf_counter

import pytest

from eventcore import Match, validate
from tests.mishaps import header, lines
from tests.support import COLOURS, GAMES
from tests.tools.desk.desks import Desk

MOVES = 200


def long_game(game):
    """The first game to last so long, of players who pop whenever they can and otherwise dawdle."""
    for seed in count():
        rng, match = random.Random(seed), Match.new(game, COLOURS[:4], seed=str(seed))
        while not match.over:
            if match.version == MOVES:
                return match
            legal = match.legal_moves()
            pops = [move for move in legal if getattr(move, "target", None) is not None]
            match = match.play(match.turn, rng.choice(pops or legal[:2]))
    raise AssertionError


@pytest.mark.parametrize("game", GAMES)
def test_a_tap_at_move_200_against_one_validate(benchmark, tmp_path, game):
    """The tap is timed from its request to its answer, with the wait for the disk. No draw was seen."""
    match, path, taps, validations = long_game(game), tmp_path / "game.txt", [], []
    earlier = "\n".join([*header(match), *lines(match.at(MOVES - 1)), ""])

    def one_round():
        path.write_text(earlier)
        screen = desk.open(path.name)
        last = [*lines(match, after=MOVES - 1)]
        body = json.dumps({"place": screen["place"], "lines": last, "known": screen["rows"]["key"]}).encode()
        start = perf_counter()
        connection.request("POST", f"{desk.client.base_url.path}add", body)
        answer = connection.getresponse().read()
        taps.append(perf_counter() - start)
        assert json.loads(answer)["at"] == MOVES
        start = perf_counter()
        assert validate(path).verdict == "consistent"
        validations.append(perf_counter() - start)

    with Desk(tmp_path) as desk:
        connection = HTTPConnection(desk.client.base_url.host, desk.client.base_url.port)
        benchmark.pedantic(one_round, rounds=30)
        connection.close()
    benchmark.extra_info["a tap, median, ms"] = round(1000 * median(taps), 1)
    benchmark.extra_info["a tap / one validate, medians"] = round(median(taps) / median(validations), 2)
