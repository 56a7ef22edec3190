"""What an unseen hand must and may hold, where brute force does not ask."""

import pytest

from eventcore._infer.deduction import possible_cards
from eventcore._match import log_of
from eventcore.game import Pile
from eventcore.testing import registered
from tests.engine.validation.deduction.short_records import PENG, PRY, judged
from tests.games import pry


def reds_hand(header, lines):
    with registered(pry.GAME):
        return possible_cards(log_of(judged(header, lines).whole), Pile("hand", 0))


@pytest.mark.parametrize(
    "lines",
    ["Red 1; Red draws 4 5", "Red shows 1 2 3 4", "check Red hand 1 2 3; Red 4"],
    ids=["a misdraw", "a fault that counting finds", "a deduced fault"],
)
def test_nothing_is_said_of_a_hand_after(lines):
    assert reds_hand(PENG, lines) is None


def test_a_move_that_is_to_blame_says_nothing_of_the_hand():
    assert reds_hand(PENG, "Red pop; Blue 1; Red shows 1 2").must == ("1", "2")


def test_a_hand_with_places_is_told_by_place_though_counting_is_exact():
    assert reds_hand(PRY, "Red draws ten ?").by_place == (("ten",), ("ace", "jack", "king", "queen"))
