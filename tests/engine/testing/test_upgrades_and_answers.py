"""What `check_game` asks of an `upgrade`, of an earlier revision's events, and of an `Answer`."""

import pytest
from msgspec.structs import replace

from eventcore import SetupError
from eventcore.testing import CheckFailed, check_game
from tests.games import council, sealed_bids, tricks
from tests.games.revised import second_revision
from tests.games.small import pig

TRICKS = second_revision(tricks, trick="led", played="laid", leader="first")
BIDS = replace(sealed_bids.GAME, revision=2, earlier=(sealed_bids.GAME,))


def never(table):
    raise SetupError("Not in this position.")


def counting_bids(table):
    """In a view the bids are unseen, so it gives other coins there."""
    return replace(table, coins=tuple(9 + sum(filter(None, table.bid)) for _ in table.coins))


def expecting_seat_order(table):
    assert table.has_bid[0] or not any(table.has_bid), "a later seat has bid first"
    return table


@pytest.mark.parametrize("game", [council.GAME, TRICKS, replace(TRICKS, upgrade=never)])
@pytest.mark.slow
def test_a_sound_game_passes(game):
    assert check_game(game, games=3).finished == 3


@pytest.mark.parametrize(
    ("game", "check", "message"),
    [
        (
            replace(TRICKS, upgrade=lambda table: table),
            "revisions",
            "upgrading the game raised AttributeError",
        ),
        (replace(BIDS, upgrade=counting_bids), "views", "coins"),
        (replace(BIDS, upgrade=expecting_seat_order), "revisions", "a later seat has bid first"),
        (second_revision(pig, pips="spots"), "revisions", "must list the earlier Rolled in `formerly`"),
        (
            replace(
                council.GAME,
                legal_moves=lambda table, seat: [council.Vote(True), council.Vote(False)][
                    :: -1 if any(table.votes) else 1
                ],
            ),
            "answers",
            r"is an `Answer`, yet it changes \w+'s legal moves",
        ),
    ],
)
def test_a_fault_is_named(game, check, message):
    with pytest.raises(CheckFailed, match=message) as raised:
        check_game(game, games=6, max_moves=20)
    assert raised.value.check == check
