"""Peng! as a tuned OpenSpiel game with explicit chance: a draw is an action in the log, like a move."""

import json

import pyspiel

from tests.benchmarks.peers.open_spiel_game import CHANCE, INFO, TERMINAL, game_type
from tests.benchmarks.peers.tables import (
    AFTER,
    CARDS,
    FULL_DECK,
    PLAYERS,
    POP,
    POPS,
    START,
    WON,
    legal_actions,
)


class PengGame(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(game_type("EXPLICIT_STOCHASTIC"), INFO, params or {})

    def new_initial_state(self):
        return PengState(self)


class PengState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.deck, self.discard = FULL_DECK[:], [0] * len(CARDS)
        self.left = sum(FULL_DECK)
        self.hands = [[] for _ in range(PLAYERS)]
        self.hedgehogs = [START] * PLAYERS
        self.player, self.seat, self.dealing = CHANCE, 0, True

    def current_player(self):
        return self.player

    def is_terminal(self):
        return self.player == TERMINAL

    def returns(self):
        return [float(hedgehog == WON) for hedgehog in self.hedgehogs]

    def chance_outcomes(self):
        left = self.left
        return [(card, copies / left) for card, copies in enumerate(self.deck) if copies]

    def _legal_actions(self, player):
        return legal_actions(self.hands[player], self.hedgehogs, player)

    def _apply_action(self, action):
        seat = self.seat
        hand = self.hands[seat]
        if self.player == CHANCE:
            self.deck[action] -= 1
            self.left -= 1
            hand.append(action)
            if not self.dealing:
                self.player = self.seat = (seat + 1) % PLAYERS
            elif len(hand) == 3:
                self.seat = (seat + 1) % PLAYERS
                if not self.seat:
                    self.player, self.dealing = 0, False
            return
        hedgehogs = self.hedgehogs
        if action < POPS:
            card, hedgehogs[seat] = AFTER[hedgehogs[seat]][action]
        else:
            card = POP
            if action < POPS + PLAYERS:
                hedgehogs[action - POPS] -= 1
        hand.remove(card)
        self.discard[card] += 1
        self.player = TERMINAL if hedgehogs[seat] == WON else CHANCE
        if not self.left:
            self.deck, self.discard = self.discard, self.deck
            self.left = sum(self.deck)


GAME = PengGame()


def replay(log):
    state = GAME.new_initial_state()
    apply = state.apply_action
    for action in json.loads(log):
        apply(action)
    return state


def validate(log):
    state = GAME.new_initial_state()
    apply = state.apply_action_with_legality_check
    for action in json.loads(log):
        apply(action)
    return state


def self_play(rng):
    """The log of a random game, and its number of moves."""
    state, moves = GAME.new_initial_state(), 0
    while (player := state.current_player()) != TERMINAL:
        if player == CHANCE:
            ticket = rng.random()
            for action, probability in state.chance_outcomes():  # noqa: B007 (the action is used below)
                ticket -= probability
                if ticket < 0:
                    break
        else:
            action = rng.choice(state.legal_actions())
            moves += 1
        state.apply_action(action)
    return json.dumps(state.history()), moves
