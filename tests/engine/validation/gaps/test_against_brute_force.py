"""On small boards, a record with gaps is as good as the best of the records that fill them."""

import random

import pytest

from eventcore import Match, find_game, to_record, validate
from tests.mishaps import lines, text
from tests.slow import slow_after
from tests.support import COLOURS, play_on

PENG = {
    "cards": {"1": 3, "2": 3, "pop": 3, "refill1": 1},
    "board": {
        "paths": [["start", "a", "b", "c", "d", "e", "f", "finish"], ["a", "x", "d"]],
        "stations": ["start", "c"],
    },
}
SHOW = {
    "starting": ["1", "2", "3", "3"],
    "olaf": [],
    "cards": {
        "1": {"value": 1},
        "2": {"value": 2},
        "3": {"value": 3},
        "6": {"value": 6, "copies": 2, "cost": 3},
    },
    "bonuses": {"3": {"remove": True}, "5": {"coins": 4}},
}
SEEDS = range(30)

each_game = pytest.mark.parametrize(
    ("game", "players", "components"),
    [("peng", 2, PENG), ("talent-show", 3, SHOW)],
    ids=["peng", "talent-show"],
)


def first_fault(report):
    """The line by which the record is wrong, or infinity."""
    return min((each.proved_at or each.line for each in report.findings), default=float("inf"))


class Gapped:
    """A random game's record with two gaps. With an odd seed, one more move is changed at random."""

    def __init__(self, game, players, components, seed):
        rng = random.Random(seed)
        options = {option.name: rng.choice(option.values) for option in find_game(game).options}
        start = Match.new(game, COLOURS[:players], seed=str(seed), components=components, options=options)
        match = play_on(start, 14, seed)
        self.head = to_record(start).split("\n\n")[0].split("\n")
        self.body = [line.split(" ", 1) for line in lines(match)]
        every = map(match.format_move, match.game.all_moves(match.state))
        self.every = [move for move in every if move != "recruit 1"]
        for place in rng.sample(range(len(self.body)), seed % 2):
            self.body[place][1] = rng.choice(self.every)
        self.gaps = sorted(rng.sample(range(len(self.body)), 2))

    def filled(self, moves, upto=None):
        given = dict(zip(self.gaps, moves, strict=False))
        body = [f"{player} {given.get(place, move)}" for place, (player, move) in enumerate(self.body)]
        return text(self.head, body[:upto])

    def worth_trying(self, earlier):
        """The moves for the next gap. Those that are wrong at once lead equally far, so one will do."""
        place = self.gaps[len(earlier)]
        before, player = validate(self.filled(earlier, upto=place)), self.body[place][0]
        allowed = [move for move in self.every if before.ok and not before.match.check(player, move)]
        return allowed or self.every[:1]

    def reach(self):
        """For each pair of moves, the line by which the record is wrong with them in its gaps."""
        pairs = ((first, second) for first in self.worth_trying([]) for second in self.worth_trying([first]))
        return {moves: first_fault(validate(self.filled(moves))) for moves in pairs}


@each_game
@pytest.mark.parametrize("seed", slow_after(4, SEEDS))
def test_the_verdict_the_line_and_the_moves_that_fit(game, players, components, seed):
    gapped = Gapped(game, players, components, seed)
    data = gapped.filled(["?", "?"])
    report, reach = validate(data), gapped.reach()
    best = max(reach.values())
    assert first_fault(report) == best, data.decode()
    for gap, note in enumerate(report.notes[:2] if report.ok else ()):
        if "other" not in note.lower():
            told = note.partition(" was " if " was " in note else " have been ")[2].partition(".")[0]
            fitting = {moves[gap] for moves, line in reach.items() if line == best}
            assert set(told.replace(" or ", ", ").split(", ")) == fitting, data.decode()


@each_game
def test_the_seeds_give_records_of_both_verdicts(game, players, components):
    verdicts = [
        validate(Gapped(game, players, components, seed).filled(["?", "?"])).verdict for seed in SEEDS
    ]
    assert min(verdicts.count("consistent"), verdicts.count("illegal")) >= 5
