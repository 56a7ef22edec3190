"""`check_game` holds a game to the parts that serve a replay."""

import pytest
from msgspec.structs import replace

from eventcore.games import peng
from eventcore.games.peng.state import HANDS
from eventcore.testing import CheckFailed, check_game


@pytest.mark.parametrize(
    ("part", "check"),
    [
        ({"commentary": lambda scene: [str(scene.state.cards[HANDS[0]])]}, "secrets"),
        ({"heading": lambda table, happened: str(table.cards[HANDS[0]])}, "secrets"),
        ({"drawing": lambda scene: "<svg>" if scene.move else "<svg/>"}, "wording"),
    ],
)
def test_a_part_that_tells_a_secret_or_draws_no_svg_is_caught(part, check):
    with pytest.raises(CheckFailed) as caught:
        check_game(replace(peng.GAME, **part), games=1)
    assert caught.value.check == check
