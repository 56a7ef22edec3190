"""The search bot: it tries each legal move in many worlds that fit its view."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import ceil, log2
from random import Random
from typing import Any

from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._engine.chance import drive
from eventcore._log.context import MatchContext
from eventcore._match import Match, log_of
from eventcore.bots._playing import Bot
from eventcore.bots._worlds import at_random, worlds_of
from eventcore.game import Game, Move
from eventcore.game._game import side_of
from eventcore.game._open import each_move, pick_move

# How many moves a playout lasts at most, where progress can stand for the outcome and where it cannot.
_HORIZON = 10
_LONGEST = 400
# Where all are partners, random moves only wreck what was gained. A playout is then this many single moves.
_TRIES = 10
# How many of the moves that an open one stands for are tried.
_FILLINGS = 10


def search_bot(*, playouts: int = 50) -> Bot:
    """A bot for any game, which spends at most that many playouts on a move.

    It guesses what it cannot see, tries each move against that guess with the same luck, and plays on at
    random. A playout is scored after 10 moves by the side's lead in `Game.progress`. Without `progress`, or
    in a game with `scoring`, it runs to the end or for 400 moves, which takes far longer. In a cooperative
    game with `progress`, that is measured right after the bot's own move, on ten guesses for each playout. Of
    an open move it tries up to ten values. Where the game's `rule_of_thumb` gives a move, it plays that.
    """
    if type(playouts) is not int or playouts < 1:
        raise UsageError(f"A search takes 1 playout or more, not {quote(playouts)}.")
    return _Search(playouts)


@dataclass(frozen=True)
class _Search:
    """Sequential halving: the budget is spent in rounds, and each drops the worse half of the moves."""

    playouts: int

    def __call__(self, view: Match, rng: Random) -> Move:
        mover = view.viewer or view.turn
        legal = view.legal_moves(mover)
        if mover is None or not legal:
            raise UsageError(f"{view.viewer or 'The bot'} has no move to make now.")
        rule_of_thumb = view.game.rule_of_thumb
        if rule_of_thumb and (move := rule_of_thumb(view.view(mover).state, view.players.index(mover))):
            return move
        legal = [move for offered in legal for move in _some_of(offered, rng)]
        # In random order, so that no move is favoured in a tie or by a budget too small for them all.
        moves = rng.sample(legal, min(len(legal), self.playouts))
        if len(moves) == 1:
            return moves[0]
        game, seat, seats = view.game, view.players.index(mover), len(view.names)
        another_world = worlds_of(view.view(mover), rng)
        totals, budget = dict.fromkeys(moves, 0.0), self.playouts
        horizon = _HORIZON if game.progress and not game.scoring else _LONGEST
        all_are_partners = seats > 1 and len(side_of(game, view.state, seat)) == seats
        if game.progress and all_are_partners:
            horizon, budget = 1, budget * _TRIES
        while 1 < len(moves) <= budget:
            for _ in range(max(1, budget // ceil(log2(len(moves))) // len(moves))):
                # Every move meets the same world and the same luck, so what differs is down to the move.
                world, luck = another_world(), rng.getrandbits(64)
                for move in moves if world is not None else ():
                    end = _playout(log_of(view).context, world, seat, move, horizon, Random(luck))
                    totals[move] += _worth(game, end, seat, seats)
                budget -= len(moves)
            moves = sorted(moves, key=totals.__getitem__, reverse=True)[: ceil(len(moves) / 2)]
        return moves[0]


def _some_of(offered: Move, rng: Random) -> Iterable[Move]:
    """All the moves that it stands for if they are few, and else the first and some at random."""
    moves = list(islice(each_move([offered]), _FILLINGS + 1))
    if len(moves) <= _FILLINGS:
        return moves
    return dict.fromkeys([moves[0], *(pick_move(offered, rng) for _ in range(_FILLINGS - 1))])


def _playout(context: MatchContext, state: Any, seat: int, move: Move, horizon: int, rng: Random) -> Any:
    """The state after that move, and random ones from there to the horizon."""
    game, answer = context.game, partial(at_random, rng)
    for left in reversed(range(horizon)):
        state = drive(context, state, seat, move, 0, answer)[0]
        if not (left and (to_move := game.to_move(state))):
            break
        seat = to_move[0]
        # A world that only nearly fits the view can be a dead end.
        if not (legal := game.legal_moves(state, seat)):
            break
        move = pick_move(legal[int(rng.random() * len(legal))], rng)
    return state


def _worth(game: Game[Any], state: Any, seat: int, seats: int) -> float:
    """From -1 to 1: the score, or a loss or a win. Short of the end, the lead over the best opponent."""
    side = side_of(game, state, seat)
    if not game.to_move(state):
        if game.scoring:
            return game.scoring.score(state, seat) / game.scoring.limit
        winners = game.winners(state)
        return len(side) / len(winners) if seat in winners else -1.0 if winners else 0.0
    if game.progress is None:
        return 0.0
    others = [game.progress(state, other) for other in range(seats) if other not in side]
    return max(game.progress(state, each) for each in side) - max(others, default=0.0)
