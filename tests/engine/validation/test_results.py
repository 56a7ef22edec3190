"""What a record claims about who has won."""

import pytest

from tests.engine.validation.short import PENG_3, faults, judged

ENDINGS = {
    "Red": "ruling award Red by Judge",
    "Red and Blue": "ruling award Red Blue by Judge",
    "nobody": "ruling abandon by Judge",
}


@pytest.mark.parametrize(
    ("claim", "true_of"),
    [
        ("Red wins", {"Red", "Red and Blue"}),
        ("Blue wins", {"Red and Blue"}),
        ("result: draw", {"Red and Blue", "nobody"}),
        ("winner: nobody", {"nobody"}),
    ],
)
@pytest.mark.parametrize("winners", ENDINGS)
def test_a_result_is_held_against_those_who_were_awarded_the_game(claim, true_of, winners):
    expected = [] if winners in true_of else [(5, "core/result", None)]
    assert faults(f"{PENG_3}Red 3 | {ENDINGS[winners]} | {claim}") == expected


@pytest.mark.parametrize(("line", "rule"), [("Red 1", "core/game-over"), ("Rde 1", "file/unreadable")])
def test_a_result_is_not_judged_if_the_game_was_not_judged_to_its_end(line, rule):
    record = f"{PENG_3}Blue resigns | Green resigns | {line} | Blue wins"
    assert [each[:2] for each in faults(record)] == [(5, rule)]
    assert (
        "Line 6: the result was not checked, as the game was not judged to its end." in judged(record).notes
    )
