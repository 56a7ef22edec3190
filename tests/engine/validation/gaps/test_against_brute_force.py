"""On small boards, a record with gaps is as good as the best of the records that fill them."""

import random
from itertools import product

import pytest

from eventcore import Match, find_game, to_record, validate
from tests.mishaps import lines, text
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


def first_fault(data):
    """The line by which the record is wrong, or infinity."""
    return min((each.proved_at or each.line for each in validate(data).findings), default=float("inf"))


@pytest.mark.parametrize(("game", "players", "components"), [("peng", 2, PENG), ("talent-show", 3, SHOW)])
def test_the_verdict_the_line_and_the_moves_that_fit(game, players, components):
    verdicts = []
    for seed in range(30):
        rng = random.Random(seed)
        options = {option.name: rng.choice(option.values) for option in find_game(game).options}
        start = Match.new(game, COLOURS[:players], seed=str(seed), components=components, options=options)
        match = play_on(start, 14, seed)
        head, body = to_record(start).split("\n\n")[0].split("\n"), list(lines(match))
        every = [match.format_move(move) for move in match.game.all_moves(match.state)]
        every = [move for move in every if move != "recruit 1"]
        for place in rng.sample(range(len(body)), seed % 2):
            body[place] = f"{body[place].split()[0]} {rng.choice(every)}"
        gaps = sorted(rng.sample(range(len(body)), 2))

        def filled(moves, body=body, gaps=gaps, head=head, upto=None):
            changed = {
                place: f"{body[place].split()[0]} {move}" for place, move in zip(gaps, moves, strict=False)
            }
            return text(head, [changed.get(place, line) for place, line in enumerate(body)][:upto])

        # A first move that is wrong at once cannot lead further than one that is not.
        firsts = [
            move for move in every if first_fault(filled([move], upto=gaps[0] + 1)) > len(head) + gaps[0] + 1
        ]
        reach = {moves: first_fault(filled(moves)) for moves in product(firsts or every[:1], every)}
        best, report = max(reach.values()), validate(filled(["?", "?"]))
        assert first_fault(filled(["?", "?"])) == best, filled(["?", "?"]).decode()
        verdicts.append(report.verdict)
        for gap, note in enumerate(report.notes[:2] if report.ok else ()):
            if "other" not in note.lower():
                told = note.partition(" was " if " was " in note else " have been ")[2].partition(".")[0]
                fitting = {moves[gap] for moves, line in reach.items() if line == best}
                assert set(told.replace(" or ", ", ").split(", ")) == fitting, filled(["?", "?"]).decode()
    assert min(verdicts.count("consistent"), verdicts.count("illegal")) >= 5
