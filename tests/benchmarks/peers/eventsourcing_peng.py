"""Peng! as an eventsourcing aggregate: one event a move, with integer fields, stored as JSON in memory."""

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from tests.benchmarks.peers.tables import AFTER, CARDS, FULL_DECK, PLAYERS, POP, POPS, START, legal_actions


class Peng(Aggregate):
    @event("Dealt")
    def __init__(self, dealt):
        self.deck, self.discard = FULL_DECK[:], [0] * len(CARDS)
        self.hands = [dealt[3 * seat : 3 * seat + 3] for seat in range(PLAYERS)]
        self.hedgehogs, self.seat = [START] * PLAYERS, 0
        for card in dealt:
            self.deck[card] -= 1

    def legal_actions(self):
        return legal_actions(self.hands[self.seat], self.hedgehogs, self.seat)

    @event("Moved")
    def move(self, action, drawn):
        seat, hedgehogs = self.seat, self.hedgehogs
        if action < POPS:
            card, hedgehogs[seat] = AFTER[hedgehogs[seat]][action]
        else:
            card = POP
            if action < POPS + PLAYERS:
                hedgehogs[action - POPS] -= 1
        self.hands[seat].remove(card)
        self.discard[card] += 1
        if drawn is not None:
            if not any(self.deck):
                self.deck, self.discard = self.discard, self.deck
            self.deck[drawn] -= 1
            self.hands[seat].append(drawn)
        self.seat = (seat + 1) % PLAYERS


def new_application():
    return Application()


def store(application, actions):
    """Plays a finished game's actions, saves its events, and gives its id."""
    game, rest = Peng(actions[: 3 * PLAYERS]), [*actions[3 * PLAYERS :], None]
    for action, drawn in zip(rest[::2], rest[1::2], strict=True):
        assert action in game.legal_actions()
        game.move(action, drawn)
    application.save(game)
    return game.id


def replay(application, id):
    return application.repository.get(id)
