"""What an unseen hand must and may hold, where brute force does not ask."""

import pytest

from eventcore import explain
from eventcore.testing import registered
from tests.engine.validation.deduction.short_records import PENG, PRY, judged
from tests.games import pry


def reds_hand(header, lines):
    """As it is explained for a next move."""
    with registered(pry.GAME):
        match = judged(header, lines).whole
        holdings = explain(match, move=match.at(0).legal_moves()[0]).holdings
    return next(each for each in holdings if (each.player, each.fact) == ("Red", "hand"))


@pytest.mark.parametrize(
    "lines",
    ["Red 1; Red draws 4 5", "Red shows 1 2 3 4", "check Red hand 1 2 3; Red 4"],
    ids=["a misdraw", "a fault that counting finds", "a deduced fault"],
)
def test_nothing_is_said_of_a_hand_after(lines):
    assert explain(judged(PENG, "Red 1; Blue 1").whole).holdings
    assert explain(judged(PENG, f"{lines}; Blue 1").whole).holdings == ()


def test_a_move_that_is_to_blame_says_nothing_of_the_hand():
    assert reds_hand(PENG, "Red pop; Blue 1; Red shows 1 2").must == ("1", "2")


def test_a_hand_with_places_is_told_by_place_though_counting_is_exact():
    assert reds_hand(PRY, "Red draws ten ?").may_by_place == (("ten",), ("ace", "jack", "king", "queen"))
