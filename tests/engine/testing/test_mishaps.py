"""`check_game` holds a game to the parts that serve when something goes wrong."""

import pytest
from msgspec.structs import replace

from eventcore.game import Rule
from eventcore.games import peng, talent_show
from eventcore.games.peng.events import Left
from eventcore.games.peng.rulebook import TURN
from eventcore.games.peng.state import HANDS
from eventcore.testing import CheckFailed, check_game


def stays_seated(table, seat):
    yield from ()


def nobody_wins(table, seat):
    yield Left(seat)


def also_takes_the_turn(table, seat, facts):
    return replace(peng.GAME.set_facts(table, seat, facts), turn=seat)


def needs_a_known_card(table, seat, move):
    if not table.cards.followed:
        return TURN.refuse()
    return peng.GAME.check(table, seat, move)


@pytest.mark.parametrize(
    ("game", "part", "check"),
    [
        (peng, {"leave": stays_seated}, "leaving"),
        (peng, {"leave": nobody_wins}, "leaving"),
        (peng, {"set_facts": lambda table, seat, facts: table}, "positions"),
        (peng, {"set_facts": also_takes_the_turn}, "positions"),
        (peng, {"why_turn": lambda table: Rule("peng/unlisted").refuse("So.")}, "rules"),
        (peng, {"why_turn": lambda table: TURN.refuse("{nothing}")}, "wording"),
        (peng, {"why_turn": lambda table: TURN.refuse("{hand}", hand=table.cards[HANDS[0]])}, "secrets"),
        (peng, {"check": needs_a_known_card}, "gaps"),
        (talent_show, {"verbs": {"hire {card}": ["buy {card}"]}}, "verbs"),
        (talent_show, {"verbs": {"recruit {card}": ["buy"]}}, "verbs"),
        (talent_show, {"verbs": {"step": ["buy [one"]}}, "verbs"),
        (talent_show, {"verbs": {"step": ["go on"], "pass": ["go [on]"]}}, "verbs"),
        (talent_show, {"may_lapse": lambda table, seat: True}, "gaps"),
        (talent_show, {"pass_move": talent_show.Step()}, "gaps"),
    ],
)
def test_a_part_that_breaks_its_contract_fails_its_check(game, part, check):
    with pytest.raises(CheckFailed) as caught:
        check_game(replace(game.GAME, **part), games=1, max_moves=30)
    assert caught.value.check == check


def test_a_fault_of_the_verbs_is_reported_at_the_deal():
    with pytest.raises(CheckFailed, match="after entry 0 "):
        check_game(replace(talent_show.GAME, verbs={"hire {card}": ["buy {card}"]}), games=1, max_moves=3)
