"""What unseen draws cost, and how that grows with the game. Tiny without --benchmark-enable."""

import re
from time import process_time

import pytest

from eventcore import validate
from tests.engine.validation.deduction.long_games import long_peng, long_talent_show, record_of


def seconds(record, rounds):
    times = []
    for _ in range(rounds):
        start = process_time()
        report = validate(record)
        times.append(process_time() - start)
        assert report.ok
        assert "deduction" in report.checked
    return min(times)


@pytest.mark.parametrize("long_game", [long_peng, long_talent_show])
def test_unseen_draws_against_seen_ones_and_ten_times_the_moves(benchmark, long_game):
    moves, rounds = (200, 5) if benchmark.enabled else (20, 1)
    match = long_game(10 * moves)
    unseen = record_of(match.at(moves), seen=0)
    benchmark.pedantic(validate, (unseen,))
    short = seconds(unseen, rounds)
    against_seen = short / seconds(record_of(match.at(moves), seen=1), rounds)
    growth = seconds(record_of(match, seen=0), rounds) / short
    benchmark.extra_info |= {
        f"{moves} moves, no draw seen / every draw seen (at most 100)": round(against_seen, 1),
        f"{10 * moves} moves / {moves} moves, no draw seen (at most 20)": round(growth, 1),
    }
    if benchmark.enabled:
        assert against_seen <= 100
        assert growth <= 20


def test_how_many_moves_the_budget_lasts(benchmark):
    record = record_of(long_peng(30_000 if benchmark.enabled else 20), seen=0)
    report = benchmark.pedantic(validate, (record,))
    stopped = re.search(r"line (\d+): undecided: Which cards were drawn", " ".join(map(str, report.findings)))
    assert bool(stopped) == benchmark.enabled
    if stopped:
        lines = record.splitlines()[: int(stopped[1])]
        benchmark.extra_info["moves of Peng!, no draw seen"] = sum(b" draws " in line for line in lines)
