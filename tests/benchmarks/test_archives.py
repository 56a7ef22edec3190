"""Growth, memory, parallel speed and start-up of the real command. Tiny without --benchmark-enable."""

import gzip
import os
import random
import subprocess
import sys
from contextlib import suppress
from statistics import mean
from time import perf_counter, sleep

import psutil
import pytest

from eventcore import Match
from tests.support import COLOURS, random_game

COMMAND = [sys.executable, "-c", "from eventcore_tools import main; main()"]
NOTHING = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]
# Not `getrusage`, whose peak for a child starts at the size of its parent.
PEAK = "VmHWM:"


@pytest.fixture(autouse=True)
def cached_bytecode(tmp_path_factory, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    cache = os.environ.get("PYTHONPYCACHEPREFIX", tmp_path_factory.getbasetemp() / "bytecode")
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(cache))


def seconds(*arguments, program=COMMAND):
    start = perf_counter()
    subprocess.run([*program, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - start


def alone(*arguments):
    """The seconds that a command takes in one process."""
    return seconds(*arguments, "--jobs", 1)


def cpu_seconds_of_children():
    return sum(os.times()[2:4])


def peak_megabytes(*arguments):
    """The highest resident memory of the command or of any of its workers, as Linux counts it."""
    if sys.platform != "linux":
        pytest.skip("peak memory is read from /proc")
    peak = 0
    with psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.Error, OSError):
                for process in [command, *command.children()]:
                    with open(f"/proc/{process.pid}/status") as status:
                        peak = max(
                            [peak, *(int(line.split()[1]) for line in status if line.startswith(PEAK))]
                        )
            sleep(0.02)
    assert (command.returncode, peak > 0) == (0, True)
    return peak * 1024 / 1e6


def best_ratio(benchmark, first, second, rounds):
    """The best time of the first over the best of the second, taken in turns."""
    times = []
    benchmark.pedantic(lambda: times.append((first(), second())), rounds=rounds)
    return min(each for each, _ in times) / min(each for _, each in times)


def tell(benchmark, **figures):
    benchmark.extra_info.update({name: round(each, 2) for name, each in figures.items()})


def simulation(folder, games):
    return "simulate", "peng", "--players", 4, "--games", games, "--seed", "benchmark", "-o", folder


def long_log(path, entries):
    """A game of Peng! that never ends: it is played on the longest track, and taken back at the finish."""
    track = ["start", *map(str, range(1, 999)), "finish"]
    components = Match.new("peng", COLOURS).components | {"board": {"paths": [track], "stations": ["start"]}}
    match, rng = Match.new("peng", COLOURS, seed="long", components=components), random.Random(0)
    resumed = 0
    while match.version < entries:
        if match.over:
            match = match.with_ruling("rewind", resumed, by="Judge")
            resumed = match.version
        else:
            match = match.play(match.turn, rng.choice(match.legal_moves()))
    match.save(path)
    return path


def test_ten_times_the_games(benchmark, tmp_path):
    games = 1_000 if benchmark.enabled else 1
    few, many = tmp_path / "few", tmp_path / "many"
    simulate = alone(*simulation(many, 10 * games)) / alone(*simulation(few, games))
    ratio = best_ratio(benchmark, lambda: alone("validate", many), lambda: alone("validate", few), 3)
    stats = alone("stats", many) / alone("stats", few)
    tell(benchmark, simulate=simulate, validate=ratio, stats=stats)
    assert not benchmark.enabled or max(simulate, ratio, stats) <= 12


def test_what_a_game_costs_to_simulate_validate_and_keep(benchmark, tmp_path):
    games = 10_000 if benchmark.enabled else 1
    simulate = alone(*simulation(tmp_path, games))
    validate = benchmark.pedantic(alone, ("validate", tmp_path))
    logs = [path.read_bytes() for path in tmp_path.glob("*.jsonl")]
    assert len(logs) == games
    tell(benchmark, simulate_ms=1e3 * simulate / games, validate_ms=1e3 * validate / games)
    tell(benchmark, log_kb=mean(map(len, logs)) / 1e3)
    tell(benchmark, gzipped_kb=mean(len(gzip.compress(log)) for log in logs) / 1e3)


def test_ten_times_the_moves(benchmark, tmp_path):
    moves = 50_000 if benchmark.enabled else 20
    short, long = long_log(tmp_path / "short.jsonl", moves), long_log(tmp_path / "long.jsonl", 10 * moves)
    ratio = best_ratio(benchmark, lambda: seconds("validate", long), lambda: seconds("validate", short), 3)
    tell(benchmark, validate=ratio)
    assert not benchmark.enabled or ratio <= 12


def test_memory_for_many_games(benchmark, tmp_path):
    plan = simulation(tmp_path, 100_000 if benchmark.enabled else 2)
    simulate = peak_megabytes(*plan, "--gzip", "--jobs", 2)
    validate = benchmark.pedantic(peak_megabytes, ("validate", tmp_path, "--jobs", 2))
    tell(benchmark, simulate_mb=simulate, validate_mb=validate)
    assert max(simulate, validate) < 200


def test_memory_for_one_long_log(benchmark, tmp_path):
    log = long_log(tmp_path / "long.jsonl", 500_000 if benchmark.enabled else 200)
    peak = benchmark.pedantic(peak_megabytes, ("validate", log))
    tell(benchmark, validate_mb=peak)
    assert peak < 200


def test_two_jobs_against_one(benchmark, tmp_path):
    seconds(*simulation(tmp_path, 10_000 if benchmark.enabled else 2), "--jobs", 2)
    one, two = (("validate", tmp_path, "--jobs", jobs) for jobs in (1, 2))
    ratio = best_ratio(benchmark, lambda: seconds(*one), lambda: seconds(*two), 3)
    tell(benchmark, speed_up=ratio)
    assert not benchmark.enabled or ratio >= 1.7


def test_one_gzipped_file_against_a_folder(benchmark, tmp_path):
    """GAMES in the environment gives a shorter run."""
    games = int(os.environ.get("GAMES", 100_000)) if benchmark.enabled else 2
    file, folder = tmp_path / "games.jsonl.gz", tmp_path / "games"
    simulate = peak_megabytes(*simulation(file, games), "--jobs", 2)
    seconds(*simulation(folder, games), "--gzip", "--jobs", 2)
    one = benchmark.pedantic(alone, ("validate", file))
    against_a_folder = alone("validate", folder) / one
    speed_up = one / seconds("validate", file, "--jobs", 2)
    validate = peak_megabytes("validate", file, "--jobs", 2)
    tell(benchmark, speed=against_a_folder, speed_up=speed_up, simulate_mb=simulate, validate_mb=validate)
    assert max(simulate, validate) < 200
    assert not benchmark.enabled or (against_a_folder >= 1 and speed_up >= 1.7)


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_table_of_moves_against_validating(benchmark, tmp_path, form):
    """GAMES in the environment gives a shorter run."""
    games = int(os.environ.get("GAMES", 100_000)) if benchmark.enabled else 10
    few, many = tmp_path / "few.jsonl.gz", tmp_path / "many.jsonl.gz"
    seconds(*simulation(few, games // 10))
    many.write_bytes(few.read_bytes() * 10)
    table = ("table", "--of", "moves", "-o", tmp_path / f"moves.{form}", "--force")

    def timed(*arguments):
        before = cpu_seconds_of_children()
        return seconds(*arguments, "--jobs", 2), cpu_seconds_of_children() - before

    (short, short_cpu), (validate, validate_cpu) = timed(*table, few), timed("validate", many)
    long, long_cpu = benchmark.pedantic(timed, (*table, many))
    peak = peak_megabytes(*table, many, "--jobs", 2)
    tell(benchmark, against_validate=long / validate, against_validate_cpu=long_cpu / validate_cpu)
    tell(benchmark, ten_times=long / short, ten_times_cpu=long_cpu / short_cpu, table_mb=peak)
    assert peak < 300
    assert not benchmark.enabled or (long / validate <= 2 and long / short <= 12)


def test_start_up_against_a_typer_program_that_does_nothing(benchmark, tmp_path):
    random_game(players=4).save(log := tmp_path / "game.jsonl")
    ratio = best_ratio(benchmark, lambda: seconds("validate", log), lambda: seconds(program=NOTHING), 30)
    tell(benchmark, ratio=ratio)
    assert not benchmark.enabled or ratio <= 1.3
