"""What the tests of stores share: empty stores of each kind, and games to put into them."""

import shutil
import sqlite3
from contextlib import closing
from threading import Lock

from eventcore import Match, validate
from eventcore.stores import Backend
from tests.postgres import cluster, execute

DATABASES = ["sqlite", "postgres"]
DURABLE = ["folder", *DATABASES]


class FourMethodBackend(Backend):
    """A user's back end, with only what the first release asked for."""

    def __init__(self):
        self.games, self.lock = {}, Lock()

    def create(self, id, lines):
        own = list(lines)
        return self.games.setdefault(id, own) is own

    def read(self, id, start):
        return self.games.get(id, [])[start + 1 :]

    def append(self, id, n, line, previous):
        with self.lock:
            if fits := self.games.get(id, [])[-1:] == [previous]:
                self.games[id].append(line)
            return fits

    def ids(self, after, limit):
        return [id for id in sorted(self.games) if id > after][:limit]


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
