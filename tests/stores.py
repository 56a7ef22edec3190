"""What the tests of stores share: empty stores of each kind, and games to put into them."""

from eventcore import Match
from tests.postgres import cluster

DURABLE = ["folder", "sqlite", "postgres"]


def new_address(kind, folder):
    if kind == "postgres":
        return cluster().new_store()
    return {"folder": str(folder / "games"), "sqlite": f"sqlite:///{folder / 'games.db'}"}[kind]


def new_match():
    return Match.new("peng", ["Red", "Blue"], seed="stored")


def play_next(store, id, match, **more):
    """Plays the first legal move of that match in the store."""
    return store.play(id, match.turn, match.legal_moves()[0], **more)
