"""Honest games of any length, and their records with draws left out."""

import random

from eventcore import Match, to_record
from eventcore.game import Pile
from eventcore.games.talent_show.events import Pass, Perform, Recruit, Remove
from tests.support import COLOURS


def long_peng(moves, seed="long", players=4, **options):
    """The usual cards, on a track too long to finish."""
    components = Match.new("peng", COLOURS).components
    components["board"] = {
        "paths": [["start", *(f"s{i}" for i in range(990)), "finish"]],
        "stations": ["start"],
    }
    match = Match.new("peng", COLOURS[:players], seed=seed, components=components, options=options)
    return _play(match, moves, seed, Match.legal_moves)


def long_talent_show(moves, seed="long"):
    """Nobody scores: winners remove a card, and the others recruit one when they run low."""
    cards = {str(value): {"value": value, "copies": 150, "cost": 0} for value in range(1, 7)}
    components = {"starting": list("12345"), "olaf": [], "cards": cards}
    match = Match.new("talent-show", COLOURS[:3], seed=seed, components=components)

    def choices(match):
        state = match.state
        owned = sum(state.cards.size(Pile(name, state.turn)) for name in ("deck", "hand", "discard"))
        wanted = (Perform, Remove, Recruit if owned < 8 else Pass)
        return [move for move in match.legal_moves() if isinstance(move, wanted)] or match.legal_moves()

    return _play(match, moves, seed, choices)


def _play(match, moves, seed, choices):
    rng = random.Random(seed)
    for _ in range(moves):
        match = match.play(match.turn, rng.choice(choices(match)))
    return match


def record_of(match, seen, seed=0):
    """The match as a record in which that share of the draws is written down."""
    rng, lines = random.Random(seed), []
    for line in to_record(match).split("\n"):
        name, draws, cards = line.partition(" draws ")
        kept = (card if rng.random() < seen else "?" for card in cards.split())
        lines.append(name + draws + " ".join(kept))
    return "\n".join(lines).encode()
