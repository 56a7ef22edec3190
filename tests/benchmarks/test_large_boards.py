"""Memory and time on the largest boards, each measured in a process of its own."""

import json
import subprocess
import sys

import pytest

from eventcore import explain, validate
from tests.support import ROOT

# Not `getrusage`, whose peak for a child starts at the size of its parent.
MEASURE = """
import sys, time
from tests.benchmarks import test_large_boards as cases
start = time.process_time()
getattr(cases, sys.argv[1])(int(sys.argv[2]))
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM:"))
print(time.process_time() - start, peak * 1024 / 1e6)
"""
EVERY_CARD = {f"{kind}{number}": 4 for kind in ("", "refill") for number in range(1, 101)}


def record(cards, paths, moves):
    components = json.dumps({"cards": cards, "board": {"paths": paths, "stations": ["start"]}})
    return "\n".join(["game: peng", "players: Red, Blue", f"components: {components}", *moves]).encode()


def many_boards(count):
    for board in range(count):
        path = ["start", *(f"{board}-{space}" for space in range(998)), "finish"]
        assert validate(record({"1": 20, "2": 20}, [path], ["Red 1", "Blue 2", "Red 2", "Blue 1"])).ok


def dense_record(miscounts):
    """A path leads from the start to each later space, so each card leads from there to almost any."""
    path = ["start", *map(str, range(1, 999)), "finish"]
    moves = [f"{('Red', 'Blue')[n % 2]} {n % 100 + 1} to start" for n in range(miscounts)]
    return record(EVERY_CARD, [path, *(["start", space] for space in path[2:-1])], moves)


def many_miscounts(count):
    assert [each.rule for each in validate(dense_record(count)).findings] == ["peng/distance"] * count


def explaining(count):
    assert explain(dense_record(count), count).verdict == "illegal"


def measured(case, count):
    output = subprocess.check_output([sys.executable, "-c", MEASURE, case.__name__, str(count)], cwd=ROOT)
    return [float(figure) for figure in output.split()]


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_large_boards(benchmark):
    sizes = {many_boards: 4_000, many_miscounts: 100, explaining: 100}

    def run():
        for case, count in sizes.items():
            seconds, megabytes = measured(case, count if benchmark.enabled else 2)
            benchmark.extra_info[case.__name__] = f"{megabytes:.0f} MB at the peak, {seconds:.1f} s"

    benchmark.pedantic(run, rounds=1)
