"""What gaps cost, and many faults that are let stand. Tiny without --benchmark-enable."""

import random
import re
from statistics import median
from time import process_time

import pytest

from eventcore import append_ruling, decision, to_record, validate
from tests.engine.validation.deduction.long_games import long_peng
from tests.mishaps import header, lines, some_game, text
from tests.support import GAMES


def seconds(work, *arguments):
    times = []
    for _ in range(3):
        start = process_time()
        assert work(*arguments)
        times.append(process_time() - start)
    return min(times)


@pytest.mark.parametrize("game", GAMES)
def test_three_gaps_against_none(benchmark, game):
    ratios = []

    def one_game():
        match = some_game(game, len(ratios))
        blank = random.Random(len(ratios)).sample(range(1, match.version + 1), 3)
        with_gaps, without = (text(header(match), lines(match, after=-1, blank=each)) for each in (blank, ()))
        ratios.append(seconds(validate, with_gaps) / seconds(validate, without))

    benchmark.pedantic(one_game, rounds=30)
    benchmark.extra_info["three gaps / none, median"] = round(median(ratios), 1)
    benchmark.extra_info["three gaps / none, at worst"] = round(max(ratios), 1)


def test_ten_times_the_faults_let_stand(benchmark, tmp_path):
    def let_stand(count):
        moves = [f"{('Red', 'Blue')[n % 2]} 1 to start" for n in range(count)]
        (path := tmp_path / "faults.txt").write_bytes(
            text(["game: peng", "players: Red, Blue", "position Red space 1"], moves)
        )
        return append_ruling(path, "stand", list(range(1, count + 1)), by="Judge")

    few = 30 if benchmark.enabled else 2
    benchmark.pedantic(let_stand, (few,), rounds=1)
    benchmark.extra_info["300 faults let stand / 30"] = round(
        seconds(let_stand, 10 * few) / seconds(let_stand, few), 1
    )


def miscounted(match, *, every):
    """Its record, in which every so many moves a walk is said to end on a far space. That can stand."""
    noted = re.sub(r"(?m) to \w+$", "", to_record(match)).splitlines()
    walks = [at for at, line in enumerate(noted) if re.match(r"\d+\. \w+ \d$", line)]
    return text(
        [
            f"{line} to s900" if at in walks[:: every * len(walks) // match.version] else line
            for at, line in enumerate(noted)
        ]
    )


def test_a_decision_on_ten_times_the_moves_and_faults(benchmark):
    few = 80 if benchmark.enabled else 10
    short, long = (miscounted(long_peng(moves), every=10) for moves in (few, 10 * few))
    assert len(benchmark.pedantic(decision, (long,), rounds=1).explanations) >= few // 2
    benchmark.extra_info["800 moves / 80 (at most 15)"] = round(
        seconds(decision, long) / seconds(decision, short), 1
    )


@pytest.mark.parametrize("game", GAMES)
def test_a_faulty_record_against_a_clean_one(benchmark, game):
    ratios, with_a_check = [], []

    def one_game():
        match = some_game(game, len(ratios))
        head, body = [*header(match), "components: stand-in"], list(lines(match, after=-1))
        fact, false = ("space", "start") if game == "peng" else ("points", 51)
        clean = seconds(validate, text(head, body))
        # Each fault comes last, so that the whole game is judged.
        for fault, found in ("Red 1", ratios), (f"check Red {fact} {false}", with_a_check):
            found.append(seconds(lambda faulty: not validate(faulty), text(head, body, [fault])) / clean)

    benchmark.pedantic(one_game, rounds=30)
    benchmark.extra_info["a faulty move / none, median (at most 2)"] = round(median(ratios), 2)
    benchmark.extra_info["a false check / none, median"] = round(median(with_a_check), 1)
