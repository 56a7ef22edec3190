"""Growth, memory, parallel speed and start-up of the real command. Tiny without --benchmark-enable."""

import gzip
import os
import random
import subprocess
import sys
from contextlib import suppress
from statistics import mean
from time import perf_counter, sleep
from types import SimpleNamespace

import psutil
import pytest

from eventcore import Match
from tests.support import COLOURS, random_game

COMMAND = [sys.executable, "-c", "from eventcore_tools import main; main()"]
NOTHING = [sys.executable, "-c", "import typer; typer.run(lambda: None)"]
# Not `getrusage`, whose peak for a child starts at the size of its parent.
PEAK = "VmHWM:"


@pytest.fixture(scope="module", autouse=True)
def cached_bytecode(tmp_path_factory):
    cache = os.environ.get("PYTHONPYCACHEPREFIX", tmp_path_factory.getbasetemp() / "bytecode")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("PYTHONPYCACHEPREFIX", str(cache))
        # Compiling is not to be timed with the first command.
        alone(*simulation(tmp_path_factory.mktemp("first"), 1))
        yield


def seconds(*arguments, program=COMMAND):
    start = perf_counter()
    subprocess.run([*program, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - start


def alone(*arguments):
    """The seconds that a command takes in one process."""
    return seconds(*arguments, "--jobs", 1)


def seconds_and_megabytes(*arguments):
    """The time of a command, and the highest resident memory of it or of any worker, as Linux counts it."""
    if sys.platform != "linux":
        pytest.skip("peak memory is read from /proc")
    peak, start = 0, perf_counter()
    with psutil.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.Error, OSError):
                for process in [command, *command.children()]:
                    with open(f"/proc/{process.pid}/status") as status:
                        peak = max(
                            [peak, *(int(line.split()[1]) for line in status if line.startswith(PEAK))]
                        )
            sleep(0.05)
    assert (command.returncode, peak > 0) == (0, True)
    return perf_counter() - start, peak * 1024 / 1e6


def best_ratio(benchmark, first, second, rounds):
    """The best time of the first over the best of the second, taken in turns."""
    times = []
    benchmark.pedantic(lambda: times.append((first(), second())), rounds=rounds)
    return min(each for each, _ in times) / min(each for _, each in times)


def tell(benchmark, figures):
    benchmark.extra_info.update({label: round(figure, 2) for label, figure in figures.items()})


def simulation(folder, games):
    return "simulate", "peng", "--players", 4, "--games", games, "--seed", "benchmark", "-o", folder


def long_game(entries):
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
    return match


@pytest.fixture(scope="module")
def games(pytestconfig):
    """The size of a large archive. GAMES in the environment gives a shorter run."""
    return int(os.environ.get("GAMES", 100_000)) if pytestconfig.getoption("benchmark_enable") else 10


@pytest.fixture(scope="module")
def large(tmp_path_factory, games):
    """One gzipped file of that many games, with what it took to make it and to validate it, in two jobs."""
    file = tmp_path_factory.mktemp("large") / "games.jsonl.gz"
    _, simulate_mb = seconds_and_megabytes(*simulation(file, games), "--jobs", 2)
    time, validate_mb = seconds_and_megabytes("validate", file, "--jobs", 2)
    return SimpleNamespace(file=file, seconds=time, simulate_mb=simulate_mb, validate_mb=validate_mb)


@pytest.fixture(scope="module")
def tenth(tmp_path_factory, games):
    """The first tenth of the large file's games."""
    file = tmp_path_factory.mktemp("tenth") / "games.jsonl.gz"
    seconds(*simulation(file, games // 10), "--jobs", 2)
    return file


def test_what_a_game_costs_and_ten_times_the_games(benchmark, tmp_path, games):
    games = max(games // 10, 10)
    few, many = tmp_path / "few", tmp_path / "many"
    simulating = alone(*simulation(many, games))
    simulate = simulating / alone(*simulation(few, games // 10))
    validating = benchmark.pedantic(alone, ("validate", many))
    logs = [path.read_bytes() for path in many.glob("*.jsonl")]
    costs = {
        "simulating a game, ms": 1e3 * simulating / games,
        "validating a game, ms": 1e3 * validating / games,
        "a log, kB": mean(map(len, logs)) / 1e3,
        "a gzipped log, kB": mean(len(gzip.compress(log)) for log in logs) / 1e3,
    }
    growth = {
        "ten times the games, simulate (at most 12)": simulate,
        "ten times the games, validate (at most 12)": validating / alone("validate", few),
        "ten times the games, stats (at most 12)": alone("stats", many) / alone("stats", few),
    }
    tell(benchmark, costs | growth)
    assert len(logs) == games
    assert not benchmark.enabled or max(growth.values()) <= 12


def test_ten_times_the_entries(benchmark, tmp_path, games):
    match, short, long = long_game(5 * games), tmp_path / "short.jsonl", tmp_path / "long.jsonl"
    match.save(long)
    match.at(games // 2).save(short)
    ratio = best_ratio(benchmark, lambda: seconds("validate", long), lambda: seconds("validate", short), 2)
    _, peak = seconds_and_megabytes("validate", long)
    tell(benchmark, {"ten times the entries (at most 12)": ratio, "one long log, peak MB (under 200)": peak})
    assert peak < 200
    assert not benchmark.enabled or ratio <= 12


def test_two_jobs_against_one(benchmark, tmp_path, games, tenth):
    seconds(*simulation(tmp_path, games // 10), "--jobs", 2)

    def speed_up(source):
        turns = range(2 if benchmark.enabled else 1)
        times = [[seconds("validate", source, "--jobs", jobs) for jobs in (1, 2)] for _ in turns]
        one, two = map(min, zip(*times, strict=True))
        return one / two

    folder, file = benchmark.pedantic(lambda: (speed_up(tmp_path), speed_up(tenth)))
    tell(
        benchmark,
        {
            "speed of two jobs, a folder (at least 1.7)": folder,
            "speed of two jobs, one file (at least 1.7)": file,
        },
    )
    assert not benchmark.enabled or min(folder, file) >= 1.7


def test_one_gzipped_file_against_a_folder(benchmark, tmp_path, games, large):
    _, simulate_mb = seconds_and_megabytes(*simulation(tmp_path, games), "--gzip", "--jobs", 2)
    time, validate_mb = benchmark.pedantic(seconds_and_megabytes, ("validate", tmp_path, "--jobs", 2))
    peaks = {
        "simulate into a folder, peak MB (under 200)": simulate_mb,
        "validate a folder, peak MB (under 200)": validate_mb,
        "simulate into one file, peak MB (under 200)": large.simulate_mb,
        "validate one file, peak MB (under 200)": large.validate_mb,
    }
    tell(benchmark, peaks | {"speed of one file against a folder (at least 1)": time / large.seconds})
    assert max(peaks.values()) < 200
    assert not benchmark.enabled or large.seconds <= time


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_table_of_moves_against_validating(benchmark, tmp_path, large, tenth, form):
    table = ("table", "--of", "moves", "-o", tmp_path / f"moves.{form}", "--force", "--jobs", 2)
    short = seconds(*table, tenth)
    long, peak = benchmark.pedantic(seconds_and_megabytes, (*table, large.file))
    figures = {
        "time against validate (at most 2)": long / large.seconds,
        "ten times the games (at most 12)": long / short,
        "peak MB (under 300)": peak,
    }
    tell(benchmark, figures)
    assert peak < 300
    assert not benchmark.enabled or (long / large.seconds <= 2 and long / short <= 12)


def test_start_up_against_a_typer_program_that_does_nothing(benchmark, tmp_path):
    random_game(players=4).save(log := tmp_path / "game.jsonl")
    ratio = best_ratio(benchmark, lambda: seconds("validate", log), lambda: seconds(program=NOTHING), 30)
    tell(benchmark, {"start-up against typer (at most 1.3)": ratio})
    assert not benchmark.enabled or ratio <= 1.3
