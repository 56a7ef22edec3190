"""Small games with something to settle, for the tests of a judge's tools."""

import random

from eventcore import Match, register
from tests.games.small import pig, sealed_bids
from tests.stand_ins import validate
from tests.support import COLOURS, REPLAYS

register(pig.GAME)
register(sealed_bids.GAME)

DISPUTES = REPLAYS / "disputes"
ALL_GAMES = ["peng", "talent-show", "pig", "sealed-bids"]

# Red holds 4 6 pop and Blue 1 2 3. The moves are on lines 5, 7 and 9, and Blue is to move.
OPEN_HANDS = """game: peng
players: Red, Blue
Red draws 3 4 pop
Blue draws 1 2 5
Red 3 to 3
Red draws 5
Blue 5 to 5
Blue draws 3
Red 5 to 8
Red draws 6
"""

# A miscount at move 1, a pop of the own balloon at move 3, and a false claim after move 4.
THREE_FAULTS = """game: peng
players: Red, Blue, Green
Red 3 to 4
Blue 2 to 2
Green pop Green
Red 2 to 6
check Red space 7
Blue 1 to 3
"""


def record(*lines, players="Red, Blue", options=""):
    return "\n".join(["game: peng", f"players: {players}", f"options: {options}", *lines, ""]).encode()


def whole(text):
    """A game with all its faults."""
    return validate(text.encode() if isinstance(text, str) else text).whole


def steps(game, seed, players=3, moves=60, **setup):
    """Each match of a random game, from the set-up on. Of several players to move, any may go first."""
    rng, match = random.Random(seed), Match.new(game, COLOURS[:players], seed=seed, **setup)
    yield match
    while not match.over and match.version < moves:
        player = rng.choice(match.to_move)
        match = match.play(player, rng.choice(match.legal_moves(player)))
        yield match


def played(game, seed="test", **setup):
    *_, match = steps(game, seed, **setup)
    return match
