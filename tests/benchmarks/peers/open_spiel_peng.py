"""Peng! as a tuned OpenSpiel game that shuffles inside its state. Its log is the seed and the moves."""

import json
from random import Random

import pyspiel

from tests.benchmarks.peers.tables import (
    ACTIONS,
    AFTER,
    CARDS,
    DECK,
    PLAYERS,
    POP,
    POPS,
    START,
    WON,
    legal_actions,
)

TERMINAL = int(pyspiel.PlayerId.TERMINAL)
TYPE = pyspiel.GameType(
    short_name="python_peng",
    long_name="Peng!",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.CONSTANT_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=PLAYERS,
    min_num_players=PLAYERS,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)
INFO = pyspiel.GameInfo(
    num_distinct_actions=ACTIONS,
    max_chance_outcomes=len(CARDS),
    num_players=PLAYERS,
    min_utility=0.0,
    max_utility=1.0,
    utility_sum=1.0,
    max_game_length=100_000,
)


class PengGame(pyspiel.Game):
    def __init__(self, params=None):
        super().__init__(TYPE, INFO, params or {})

    def new_initial_state(self, seed=0):
        return PengState(self, seed)


class PengState(pyspiel.State):
    def __init__(self, game, seed):
        super().__init__(game)
        self.random = Random(seed).random
        self.deck, self.discard = self.shuffled(DECK), []
        self.hands = [[self.deck.pop() for _ in range(3)] for _ in range(PLAYERS)]
        self.hedgehogs = [START] * PLAYERS
        self.player = 0

    def shuffled(self, cards):
        # Sorting by a random key is quicker than `Random.shuffle`, which loops in Python.
        random = self.random
        return sorted(cards, key=lambda _: random())

    def current_player(self):
        return self.player

    def is_terminal(self):
        return self.player == TERMINAL

    def returns(self):
        return [float(hedgehog == WON) for hedgehog in self.hedgehogs]

    def _legal_actions(self, player):
        return legal_actions(self.hands[player], self.hedgehogs, player)

    def _apply_action(self, action):
        seat, hedgehogs = self.player, self.hedgehogs
        if action < POPS:
            card, hedgehogs[seat] = AFTER[hedgehogs[seat]][action]
        else:
            card = POP
            if action < POPS + PLAYERS:
                hedgehogs[action - POPS] -= 1
        hand = self.hands[seat]
        hand.remove(card)
        self.discard.append(card)
        if hedgehogs[seat] == WON:
            self.player = TERMINAL
            return
        if not self.deck:
            self.deck, self.discard = self.shuffled(self.discard), []
        hand.append(self.deck.pop())
        self.player = (seat + 1) % PLAYERS


GAME = PengGame()


def replay(log):
    seed, actions = json.loads(log)
    state = GAME.new_initial_state(seed)
    apply = state.apply_action
    for action in actions:
        apply(action)
    return state


def validate(log):
    seed, actions = json.loads(log)
    state = GAME.new_initial_state(seed)
    apply = state.apply_action_with_legality_check
    for action in actions:
        apply(action)
    return state


def self_play(seed, rng):
    """The log of a random game, and its number of moves."""
    state = GAME.new_initial_state(seed)
    while state.current_player() != TERMINAL:
        state.apply_action(rng.choice(state.legal_actions()))
    actions = state.history()
    return json.dumps([seed, actions]), len(actions)
