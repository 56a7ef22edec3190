"""Times whichever eventcore is first on the path, a round for each line that it reads.

It uses only what the last release offers, so that a benchmark can run it on that too.
"""

import json
import os
import random
import sys
from time import process_time

from eventcore import Match, to_format, to_record, validate

GAMES_A_ROUND = 20


def self_play(game, seed):
    match, rng = Match.new(game, ["Red", "Blue", "Green", "Yellow"], seed=seed), random.Random(seed)
    while not match.over:
        match = match.play(match.turn, rng.choice(match.legal_moves()))
    return match.dumps()


def timed(work, items):
    start = process_time()
    results = [work(item) for item in items]
    return process_time() - start, results


def one_round(game, number):
    seeds = [f"{number} {n}" for n in range(GAMES_A_ROUND)]
    play, logs = timed(lambda seed: self_play(game, seed), seeds)
    replay, matches = timed(lambda log: Match.loads(log, verify=False), logs)
    validation, reports = timed(validate, logs)
    records, more = timed(validate, [to_record(match).encode() for match in matches[:3]])
    times = {"play": play, "replay": replay, "validation": validation, "validating a record": records}
    if game == "bridge":
        times["validating PBN"], boards = timed(validate, [to_format(match, ".pbn") for match in matches])
        more += boards
    assert {report.verdict for report in reports + more} == {"valid"}
    return times


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    for line in sys.stdin:
        print(json.dumps(one_round(*line.split())), flush=True)
