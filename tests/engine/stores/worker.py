"""A process of an app: `worker.py TASK ADDRESS NAME`. It says "ready", and starts on a line of input."""

import contextlib
import importlib
import json
import random
import sys
import time

from eventcore import Conflict, Match, StoreError, open_store


def say(value):
    sys.stdout.write(json.dumps(value) + "\n")
    sys.stdout.flush()


def race(address, name):
    """Sets up the store and the game if nobody has, and tries the first move at each version it is told."""
    with open_store(address) as store:
        with contextlib.suppress(Conflict):
            store.create("t", Match.new("peng", ["Red", "Blue"], seed="race"))
        say("ready")
        for version in map(int, sys.stdin):
            match = store.load("t").at(version)
            try:
                guards = {"expected_version": version, "request_id": f"{name}-{version}"}
                say(store.play("t", match.turn, match.legal_moves()[0], **guards).version)
            except Conflict:
                say(None)


def write(address, name):
    """Plays for ever, and says the number and hash of each entry that the store acknowledged."""
    rng = random.Random(name)
    with open_store(address) as store:
        while True:
            try:
                match = store.load("t")
                if match.over:
                    match = store.append_ruling("t", "rewind", 0, by="Judge", expected_version=match.version)
                else:
                    match = store.play(
                        "t", match.turn, rng.choice(match.legal_moves()), expected_version=match.version
                    )
                say([match.version, match.entry(match.version).hash])
                # Or the winner of one version, whose cache is current, would win nearly all of them.
                time.sleep(rng.uniform(0, 0.001))
            except Conflict:
                pass
            except StoreError:
                say(None)


if __name__ == "__main__":
    task, address, name = sys.argv[1:]
    if address.startswith("postgresql"):
        importlib.import_module("eventcore.stores._postgres")
    say("ready")
    sys.stdin.readline()
    {"race": race, "write": write}[task](address, name)
