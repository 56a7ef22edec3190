"""4-player Peng! with the default options, as the integer tables that a tuned program would use.

An action is `card * len(SPACES) + space` for a route or refill card, or `POPS + target`, where the
target `PLAYERS` is nobody. A hedgehog is `2 * space + has_balloon`.
"""

from eventcore import Match
from eventcore.games.peng import Pop, Walk
from eventcore.games.peng.rules import REACH
from eventcore.games.peng.state import Hedgehog

PLAYERS = 4

_table = Match.new("peng", ["Red", "Blue", "Green", "Yellow"], seed="tables").state
CARDS = _table.cards.kinds
SPACES = _table.race.board.spaces
POP = CARDS.index("pop")
POPS = len(CARDS) * len(SPACES)
ACTIONS = POPS + PLAYERS + 1
DECK = [
    n for n, card in enumerate(CARDS) for pile in _table.cards for _ in range(_table.cards[pile].count(card))
]

_HEDGEHOGS = [Hedgehog(space, has_balloon) for space in SPACES for has_balloon in (False, True)]
START = 1
WON = _HEDGEHOGS.index(Hedgehog(_table.race.board.finish, True))
POPPABLE = [each.has_balloon and not _table.race.board.is_station(each.space) for each in _HEDGEHOGS]


def action_of(move):
    if isinstance(move, Walk):
        return CARDS.index(move.card) * len(SPACES) + SPACES.index(move.to)
    assert isinstance(move, Pop)
    return POPS + (PLAYERS if move.target is None else move.target)


def _after(hedgehog, card):
    found = {} if card == "pop" else REACH[_table.race, hedgehog][card].ends
    return {action_of(Walk(card, space)): _HEDGEHOGS.index(Hedgehog(space, found[space])) for space in found}


# WALKS[hedgehog][card] lists the actions, and AFTER[hedgehog][action] is (card, the hedgehog afterwards).
WALKS = [[sorted(_after(hedgehog, card)) for card in CARDS] for hedgehog in _HEDGEHOGS]
AFTER = [
    {action: (i, after) for i, card in enumerate(CARDS) for action, after in _after(hedgehog, card).items()}
    for hedgehog in _HEDGEHOGS
]


def legal_actions(hand, hedgehogs, seat):
    walks, actions = WALKS[hedgehogs[seat]], []
    for card in sorted(set(hand)):
        actions += walks[card]
    if POP in hand:
        targets = [POPS + other for other, each in enumerate(hedgehogs) if POPPABLE[each] and other != seat]
        actions += targets or (POPS + PLAYERS,)
    return actions
