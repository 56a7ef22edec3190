"""This checkout against the last release, in turns within one run, on the same games."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

import pytest

from tests.support import ROOT

GAMES = ("peng", "talent-show", "bridge")
RELEASE = "788cade"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The release's sources, with the entry points of its own games."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", f"{RELEASE}:src"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.xfail("This needs a checkout that has its history.")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    (info := folder / "eventcore_games-1.0.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: eventcore-games\nVersion: 1.0.0\n")
    (info / "entry_points.txt").write_text(
        "[eventcore.games]\n"
        + "".join(f"{game} = eventcore.games.{game.replace('-', '_')}:GAME\n" for game in GAMES)
        + "[eventcore.formats]\npbn = eventcore.games.bridge:GAME\n"
    )
    return folder


def timer(sources):
    """Without `sources`, it times this checkout as it is installed."""
    return subprocess.Popen(
        [sys.executable, ROOT / "tests/benchmarks/timed.py"],
        env=os.environ | {"PYTHONPATH": str(sources or "")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def ask(process, line):
    print(line, file=process.stdin, flush=True)
    return json.loads(process.stdout.readline())


@pytest.mark.parametrize("game", GAMES)
def test_speed_against_the_release(benchmark, released, game):
    rounds = []

    def fresh_pair():
        # One process can be a few percent quicker than the next for all its life, so many are used.
        with ExitStack() as stack:
            timers = [stack.enter_context(timer(sources)) for sources in (released, None)]
            for _ in range(8 if benchmark.enabled else 1):
                rounds.append([ask(each, f"{game} {len(rounds)}") for each in timers])

    benchmark.pedantic(fresh_pair, rounds=12)
    assert rounds[0][0].keys() == rounds[0][1].keys()
    for task in rounds[0][0]:
        speed = median(then[task] / now[task] for then, now in rounds)
        benchmark.extra_info[f"{task}, times the release's speed"] = round(speed, 2)
