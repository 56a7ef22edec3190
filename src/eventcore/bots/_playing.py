"""What a bot is, and how bots play a match."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from random import Random

from eventcore._base.errors import UsageError
from eventcore._match import Match
from eventcore.game import Move
from eventcore.game._open import pick_move

Bot = Callable[[Match, Random], Move | str]
"""Given the mover's view and that seat's own generator, a bot gives a move or its notation."""


def random_bot(view: Match, rng: Random) -> Move:
    """Plays each legal move with the same chance, and fills an open one in at random.

    Raises UsageError if it is not the viewer's turn.
    """
    if moves := view.legal_moves(view.viewer):
        return pick_move(rng.choice(moves), rng)
    why = "the game is over" if view.over else f"the turn is with {view.turn}"
    raise UsageError(f"The bot has no move to make: {why}.")


def play_out(match: Match, bots: Sequence[Bot], *, seed: str, max_moves: int) -> Match:
    """The match once the bots, one for each player, have finished it or made `max_moves` more moves.

    The same arguments give the same game. A bot's bad move raises IllegalMove or UnreadableMove.
    """
    players = match.players
    if not isinstance(bots, Sequence):
        raise UsageError("Give the bots as a list, in the order of the players.")
    if not all(map(callable, bots)):
        raise UsageError("A bot is a function. To get one by its name, use find_bot.")
    if len(bots) != len(players):
        raise UsageError(f"{len(players)} players need {len(players)} bots, not {len(bots)}.")
    seats = {name: (bots[seat], _generator(seed, match.version, seat)) for seat, name in enumerate(players)}
    for _ in range(max_moves):
        if (mover := match.turn) is None:
            break
        bot, rng = seats[mover]
        # The random bot reads only the mover's legal moves, so it is spared the cost of a view.
        match = match.play(mover, bot(match if bot is random_bot else match.view(mover), rng))
    return match


def _generator(seed: str, version: int, seat: int) -> Random:
    # A generator's state gives away what seeded it, and callers may well pass the match's own seed.
    # With one for each seat, no bot can tell from its own what another has chosen in secret.
    text = f"eventcore/1 bot {version} {seat} {seed}"
    return Random(int.from_bytes(sha256(text.encode(errors="surrogatepass")).digest()))
