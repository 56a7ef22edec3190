"""What the tests of stores share: empty stores of each kind, and games to put into them."""

import shutil
import sqlite3
import time
from contextlib import closing
from threading import Lock

from eventcore import Match, validate
from eventcore.stores import Backend, StoreUnavailable
from tests.postgres import cluster, execute

DATABASES = ["sqlite", "postgres"]
DURABLE = ["folder", *DATABASES]
# How long a test waits for what must come. Only a test that fails takes that long.
PATIENCE = 60


class LeastBackend(Backend):
    """A user's back end, with only the methods that it must have."""

    def __init__(self):
        self.games, self.lock = {}, Lock()

    def read(self, id, start):
        return self.games.get(id, [])[start + 1 :]

    def write(self, edit):
        with self.lock:
            lines = self.games.get(edit.id, [])
            if fits := (lines[-1] if lines else None) == edit.previous:
                self.games[edit.id] = [*lines[: edit.start + 1], *edit.lines]
            return fits

    def ids(self, after, limit):
        return [id for id in sorted(self.games) if id > after and self.games[id]][:limit]


def new_address(kind, folder):
    if kind == "postgres":
        return cluster().new_store()
    return {"folder": str(folder / "games"), "sqlite": f"sqlite:///{folder / 'games.db'}"}[kind]


def released(source, kind, folder):
    """The address of a copy of the store of that kind in `source`, which a release wrote."""
    if kind == "postgres":
        cluster().load(address := cluster().new_database(), (source / "postgres.sql").read_bytes())
        return address
    copied = shutil.copytree(source, folder / "released")
    return f"sqlite:///{copied}/games.db" if kind == "sqlite" else f"{copied}/folder"


def run_sql(address, statement):
    if address.startswith("postgresql"):
        return execute(address, statement)
    with closing(sqlite3.connect(address.removeprefix("sqlite:///"), isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def all_changes(store, after=None, limit=1_000):
    changes = []
    while page := store.changes(after=changes[-1].cursor if changes else after, limit=limit):
        changes += page
    return changes


def new_match():
    return Match.new("peng", ["Red", "Blue"], seed="stored")


def two_faults():
    """A game whose entries 2 and 3 are out of turn, and can stand."""
    return validate(b"game: peng\nplayers: Red, Blue\nRed 3\nRed 3\nRed 3\n").whole


def play_next(store, id, match, **more):
    """Plays the first legal move of that match in the store."""
    return store.play(id, match.turn, match.legal_moves()[0], **more)


def patiently(call, *arguments, **keywords):
    """Repeats a call that runs out of time, as one with a short timeout may on a busy machine."""
    end = time.monotonic() + PATIENCE
    while True:
        try:
            return call(*arguments, **keywords)
        except StoreUnavailable:
            if time.monotonic() > end:
                raise
