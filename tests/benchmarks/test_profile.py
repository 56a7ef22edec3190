"""Where the time of a game of Peng! goes.

A timer interrupts the work and notes what is running. Unlike cProfile, that does not slow small functions.
"""

import random
import signal
from collections import Counter
from contextlib import contextmanager
from traceback import walk_stack

from eventcore import Match, validate
from tests.benchmarks.test_peers import self_play

# The paths and the functions of each part. A sample counts for the first part that is on its stack.
PARTS = {
    "the header": ["new_context", "read_context"],
    "draws from the seed": ["_pick"],
    "moving and counting cards": ["/game/_piles.py"],
    "the game's rules and reducers": ["/games/peng/"],
    "driving decide, or folding events": ["drive", "apply_events"],
    "reading lines": ["/_log/reader.py"],
    "hashing and writing lines": ["chained_hashes", "seal", "dumps"],
    "the rest of the engine": ["/src/eventcore/"],
}


def part_of(frame):
    stack = [each.f_code for each, _ in walk_stack(frame)]
    for part, names in PARTS.items():
        for name in names:
            if any(name in code.co_filename if "/" in name else name == code.co_name for code in stack):
                return part
    return "the caller"


@contextmanager
def sampling(samples):
    before = signal.signal(signal.SIGPROF, lambda _, frame: samples.update([part_of(frame)]))
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def test_profile(benchmark):
    samples, rng = {task: Counter() for task in ("replay", "validation", "self-play")}, random.Random(0)

    def one_round():
        with sampling(samples["self-play"]):
            logs = [self_play("peng", str(rng.random()), rng)[0] for _ in range(100)]
        with sampling(samples["replay"]):
            for log in logs * 3:
                Match.loads(log, verify=False)
        with sampling(samples["validation"]):
            assert {validate(log).verdict for log in logs} == {"valid"}

    benchmark.pedantic(one_round, rounds=50)
    for part in (*PARTS, "the caller"):
        benchmark.extra_info[part] = ", ".join(
            f"{task} {each[part] / max(each.total(), 1):.0%}" for task, each in samples.items()
        )
    # A part without a sample has been renamed or moved.
    assert not benchmark.enabled or all(sum(samples.values(), Counter())[part] for part in PARTS)
