"""The search bot: it tries each legal move in many worlds that fit its view."""

from dataclasses import dataclass
from random import Random
from typing import Any

from msgspec.structs import replace

from eventcore._errors import UsageError
from eventcore._match import Match
from eventcore.bots._playing import Bot
from eventcore.game import Draw, Game, Move, Roll
from eventcore.game._defaults import piles_of


def search_bot(*, playouts: int = 64) -> Bot:
    if type(playouts) is not int or playouts < 1:
        raise UsageError("A search takes 1 playout or more.")
    return _Search(playouts)


@dataclass(frozen=True)
class _Search:
    playouts: int
    horizon: int = 12

    def __call__(self, view: Match, rng: Random) -> Move:
        mover = view.viewer or view.turn
        moves, seat, game = view.legal_moves(mover), view.players.index(mover), view.game
        if len(moves) == 1:
            return moves[0]
        totals = dict.fromkeys(moves, 0.0)
        for _ in range(max(1, self.playouts // len(moves))):
            world, luck = _sample(view.state, rng), rng.getrandbits(64)
            for move in moves:
                totals[move] += _playout(game, world, seat, move, Random(luck), len(view.names), self.horizon)
        return max(moves, key=totals.__getitem__)


def _sample(state: Any, rng: Random) -> Any:
    if (cards := piles_of(state)) is None:
        return state
    for piles, unseen in cards.unseen():
        deck = rng.sample(unseen, len(unseen))
        for pile in piles:
            cards = cards.show(pile, [card or deck.pop() for card in cards[pile]])
    return replace(state, cards=cards)


def _playout(game: Game[Any], state: Any, seat: int, move: Move, rng: Random, seats: int, horizon: int) -> float:
    mover, reducers = seat, game.evolve.table
    for _ in range(horizon):
        steps = game.decide(state, mover, move)
        try:
            step: Any = next(steps)
            while True:
                if type(step) is Draw:
                    index = int(rng.random() * state.cards.size(step.pile))
                    step = step.event(step.seat, state.cards.card_at(step.pile, index))
                elif type(step) is Roll:
                    step = step.event(step.seat, rng.randint(1, step.sides))
                state = reducers[type(step)](state, step)
                step = steps.send(state)
        except StopIteration:
            pass
        if not (to_move := game.to_move(state)):
            return 1.0 if seat in game.winners(state) else -1.0
        mover = to_move[0]
        move = rng.choice(game.legal_moves(state, mover))
    if not game.progress:
        return 0.0
    return game.progress(state, seat) - max(game.progress(state, s) for s in range(seats) if s != seat)
