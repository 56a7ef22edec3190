"""An author changed a rule and forgot the revision. No call may take a stored game for a shorter one."""

import pytest
from msgspec.structs import replace

from eventcore import InvalidLog, Match, open_store, validate
from eventcore.game import Roll, Rule
from eventcore.testing import registered
from eventcore.testing.stores._fixtures import GAME, TURN, Rolled
from tests.support import ROOT

ONLY_ONES = Rule("store-contract/only-ones", "a player calls 1.")


def rolls_twice_for_a_2(table, seat, move):
    for _ in range(move.number):
        yield Roll(Rolled, seat, sides=6)


def refusing_a_2(rule):
    return lambda table, seat, move: None if move.number == 1 else rule.refuse("Call 1.")


CHANGED = {
    "a move is forbidden": replace(GAME, rules=(TURN, ONLY_ONES), check=refusing_a_2(ONLY_ONES)),
    "a move has other events": replace(GAME, decide=rolls_twice_for_a_2),
    "the game ends sooner": replace(GAME, to_move=lambda table: (table.turns % 2,) * (table.turns < 2)),
}


def stored(address, calls):
    match = Match.new(GAME, ["Red", "Blue"], seed="rules")
    for number in calls:
        match = match.play(match.turn, f"call {number}")
    with registered(GAME), open_store(address) as store:
        store.create("t", match)
    return match


@pytest.mark.parametrize("calls", ["112", "11211"], ids=["at the last move", "earlier"])
@pytest.mark.parametrize("change", CHANGED)
def test_a_game_that_the_rules_now_cut_short_is_neither_given_nor_built_on(address, change, calls):
    match = stored(address, calls)
    with registered(CHANGED[change]), open_store(address) as store:
        for call in (
            lambda: store.load("t"),
            lambda: store.follow("t", viewer=None),
            lambda: store.play("t", "Red", "call 1"),
            lambda: store.resign("t", "Red"),
            lambda: store.append_ruling("t", "award", "Red", by="Judge"),
            lambda: store.append_ruling("t", "rewind", 0, by="Judge"),
            lambda: store.add_entropy("t", ["a", "b"]),
            lambda: store.restore("u", match.dumps()),
        ):
            with pytest.raises(InvalidLog, match=r"entry 3.*without a new revision"):
                call()
        if "://" in address:
            assert [(it.version, it.to_move) for it in store.find()] == [(match.version, ("Blue",))]
        else:
            with pytest.raises(InvalidLog, match="without a new revision"):
                store.find()
        assert (store.list(), store.dumps("t")) == (["t"], match.dumps())
    with registered(GAME), open_store(address) as store:
        assert store.load("t").state == match.state


def test_a_game_is_given_whole_if_its_new_fault_can_stand(address):
    match = stored(address, "11211")
    with registered(replace(GAME, check=refusing_a_2(TURN))), open_store(address) as store:
        assert store.load("t").state == match.state


def test_a_game_whose_own_log_stops_at_a_fault_can_be_loaded_and_rewound(address):
    stopped = validate(ROOT / "tests/cases/peng/illegal-hand.txt").whole
    assert stopped.entry(stopped.version).written
    with open_store(address, cache_size=0) as store:
        store.create("t", stopped)
        assert store.load("t") == stopped
        assert validate(store.append_ruling("t", "rewind", 1, by="Judge")).ok
