import subprocess
import sys

import pytest

from eventcore import SetupError, UsageError, find_game, validate
from eventcore.game import Pile
from eventcore.games import peng
from eventcore.testing import given, position
from tests.games.small import pig

PLAYERS = ["Red", "Blue"]
ROLLED, BUSTED = pig.Rolled(0, 1), pig.Banked(0, 0)


def busting():
    return given(position(pig.GAME, PLAYERS, state={"pot": 7})).when("Red", "roll", outcomes=[1])


def test_a_position_has_the_fields_and_piles_asked_for_and_no_deal():
    match = position("peng", PLAYERS, cards={Pile("hand", 1): ["pop", "3"]}, state={"turn": 1})
    assert match.turn == "Blue"
    assert [facts["hand"] for facts in match.standings().values()] == [[], ["3", "pop"]]
    assert find_game("peng") is peng.GAME


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"state": {"trun": 1}}, "Did you mean 'turn'"),
        ({"cards": {Pile("hand", 0): ["popp"]}}, "Did you mean 'pop'"),
        ({"cards": {Pile("hand", 2): ["pop"]}}, "has no Pile"),
    ],
)
def test_a_position_names_only_what_the_game_has(wrong, message):
    with pytest.raises(SetupError, match=message):
        position("peng", PLAYERS, **wrong)


@pytest.mark.parametrize("events", [(ROLLED, BUSTED), (..., BUSTED), (ROLLED, ...), (ROLLED, ..., BUSTED)])
def test_then_passes_on_the_events_that_happened(events):
    assert busting().then(*events).match.turn == "Blue"


@pytest.mark.parametrize("events", [(), (ROLLED,), (BUSTED, ROLLED), (..., ROLLED), (ROLLED, BUSTED, BUSTED)])
def test_then_fails_on_any_others_and_shows_both(events):
    with pytest.raises(AssertionError, match=r"The move gave:\n  Rolled\(seat=0, pips=1\)"):
        busting().then(*events)


def test_a_refusal_passes_only_with_its_own_rule_and_facts():
    refused = busting().when("Blue", "hold")
    assert refused.then_refused("pig/hold").when("Blue", "roll", outcomes=[2]).match.state.pot == 2
    with pytest.raises(AssertionError, match="Expected pig/roll"):
        refused.then_refused("pig/roll")
    with pytest.raises(AssertionError, match="'pot': 1"):
        refused.then_refused("pig/hold", pot=1)
    with pytest.raises(AssertionError, match="Expected a refusal"):
        busting().then_refused("pig/hold")


def test_a_refusal_that_nobody_expected_fails_the_test():
    refused = busting().when("Blue", "hold")
    with pytest.raises(AssertionError, match="Blue must roll before holding"):
        refused.then(...)
    with pytest.raises(AssertionError, match="Blue must roll before holding"):
        refused.when("Blue", "roll", outcomes=[2])


def test_a_position_for_a_test_is_not_saved_and_its_log_accuses_nobody(tmp_path):
    match = position("peng", ["Red", "Blue"], cards={Pile("hand", 0): ["3"]}).play("Red", "3 to 3")
    with pytest.raises(UsageError, match="cannot be read back"):
        match.save(tmp_path / "test.jsonl")
    (finding,) = validate(match).findings
    assert (finding.verdict, "testing.position" in finding.message) == ("unreadable", True)


def test_importing_all_of_the_kit_needs_no_pytest():
    script = (
        "import sys; sys.modules['pytest'] = None; from eventcore.testing import *; print(given.__name__)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "given\n"
