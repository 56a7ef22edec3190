"""What the processes of an app do. Each task talks to its test through `test`."""

import contextlib
import itertools
import random
import time

from eventcore import Conflict, Match, StoreError, open_store
from eventcore.stores import StoreUnavailable


def race(test, address, name):
    """Sets up the store and the game if nobody has, and tries the first move at each version it is told."""
    with open_store(address) as store:
        with contextlib.suppress(Conflict):
            store.create("t", Match.new("peng", ["Red", "Blue"], seed="race"))
        test.say("ready")
        for version in iter(test.hear, None):
            match = store.load("t").at(version)
            try:
                guards = {"expected_version": version, "request_id": f"{name}-{version}"}
                test.say(store.play("t", match.turn, match.legal_moves()[0], **guards).version)
            except Conflict:
                test.say(None)


def write(test, address, name):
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
                test.say([match.version, match.entry(match.version).hash])
                # Or the winner of one version, whose cache is current, would win nearly all of them.
                time.sleep(rng.uniform(0, 0.001))
            except Conflict:
                pass
            except StoreError:
                test.say(None)


def host(test, address, name):
    """Plays short games of its own for ever, and says each entry that the store acknowledged."""
    rng, store = random.Random(name), open_store(address)
    for id in (f"{name}-{number}" for number in itertools.count()):
        with contextlib.suppress(StoreUnavailable):
            store.create(id, match := Match.new("peng", rng.sample(["Red", "Blue", "Green"], 2)))
            while not match.over:
                if rng.random() < 0.1:
                    match = store.resign(id, match.turn)
                else:
                    match = store.play(id, match.turn, rng.choice(match.legal_moves()))
                test.say([id, match.version])
                time.sleep(0.01)
        time.sleep(0.02)


def upgrade(test, address, name):
    with open_store(address) as store:
        test.say([summary.id for summary in store.find()])


def stop_upgrading(test, address, name):
    """Says so when it has indexed one game of an old database, and then waits to be killed."""
    from eventcore.stores import _database

    index_entry, calls = _database.index_entry, itertools.count()

    def stop_at_the_second(*arguments):
        if next(calls):
            test.say("midway")
            time.sleep(60)
        return index_entry(*arguments)

    _database.index_entry = stop_at_the_second
    open_store(address)
