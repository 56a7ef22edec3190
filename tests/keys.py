"""Keys for tests. Each person's is made from their name."""

import hashlib
import random
from functools import cache

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from eventcore import Match


@cache
def private(name):
    return Ed25519PrivateKey.from_private_bytes(hashlib.sha256(name.encode()).digest())


def public(*names):
    return {name: private(name).public_key().public_bytes_raw().hex() for name in names}


def signer(name):
    return lambda message: private(name).sign(message).hex()


def signed_on(match, moves=2_000, seed=0):
    """The match after that many random moves, each signed if its player has a key."""
    rng = random.Random(seed)
    for _ in range(moves):
        if match.over:
            break
        signature = signer(match.turn) if match.turn in match.keys else None
        match = match.play(match.turn, rng.choice(match.legal_moves()), signature=signature)
    return match


def signed_game(game="peng", moves=8, seed="signed", players=("Red", "Blue"), keys=None):
    keys = public(*players, "Judge") if keys is None else keys
    return signed_on(Match.new(game, players, seed=seed, keys=keys), moves)
