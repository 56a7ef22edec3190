import io

import pytest

from eventcore import Match, SetupError, find_game, to_record
from tests.disputes import DISPUTES, OPEN_HANDS, played, record, whole
from tests.stand_ins import validate
from tests.support import GAMES, as_bytes, lines_of, rehashed

# Red is popped on 3, and with move 3 refills and moves on.
MOVING_REFILL = ("Red 3 to 3", "Blue pop Red", "Red refill2 to 5")
READINGS = [(id, o.name, value) for id in GAMES for o in find_game(id).options for value in o.values[1:]]


def answer(report):
    return report.verdict, report.what_if.entry, report.what_if.changes


def test_a_move_can_be_legal_under_the_other_reading():
    report = validate(record(*MOVING_REFILL), options={"refill": "moves"})
    assert answer(report) == ("consistent", 3, "legality")
    assert "ignoring the recorded consequences" in report.notes[0]
    assert report.notes[1] == "That reading first matters at move 3 (line 6): it would not break peng/refill."


def test_a_move_can_be_illegal_under_the_other_reading():
    report = validate(io.BytesIO(record(*MOVING_REFILL, options="refill=moves")), options={"refill": "stays"})
    assert answer(report) == ("illegal", 3, "legality")
    assert [(each.line, each.rule) for each in report.findings] == [(6, "peng/refill")]


def test_a_reading_can_matter_by_its_consequences_alone():
    report = validate(DISPUTES / "reading.jsonl", options={"tied_lead": "all"})
    assert answer(report) == ("valid", 10, "consequences")
    assert report.checked == ("rules", "deduction")


def test_a_reading_that_never_matters_is_said_not_to():
    report = validate(OPEN_HANDS.encode(), options={"leftover": "all"})
    assert answer(report) == ("valid", None, None)
    assert "That reading never matters in this game." in report.notes


@pytest.mark.parametrize(("game", "option", "value"), READINGS)
def test_the_first_move_that_matters_is_where_the_same_seed_and_moves_first_go_otherwise(game, option, value):
    setup = {"board": "snoopy"} if option == "tied_lead" else {}
    for seed in "abcd":
        match = played(game, seed, players=2, moves=150, options=setup)
        other, expected = Match.new(game, match.players, seed=seed, options=setup | {option: value}), None
        for entry in match.entries(after=0):
            mover = match.players[entry.seat]
            if other.check(mover, entry.move) is None:
                other = other.play(mover, entry.move)
            if other.version < entry.n or other.entry(entry.n).events != entry.events:
                expected = entry.n
                break
        for content in (match.dumps(), to_record(match).encode()):
            report = validate(content, options={option: value})
            assert report.what_if.entry == expected
            assert report.verdict != "unreadable"


def test_a_reading_can_matter_by_deduction():
    report = validate(record("Red pop", "Red draws 6", "Red shows 3"), options={"idle_pop": "last_resort"})
    assert answer(report) == ("illegal", 1, "legality")


def test_a_short_move_keeps_its_meaning_where_the_other_reading_would_leave_it_open():
    moves = ("Red 1 to 1", "Blue pop Red", "Red 3")
    assert answer(validate(record(*moves, options="leftover=all"), options={"leftover": "any"}))[:2] == (
        "consistent",
        None,
    )


def test_a_gap_is_filled_afresh_under_the_other_reading():
    text = record("Red 1 to 1", "Blue pop Red", "Red 3")
    assert validate(text).whole.entry(3).assumed
    assert answer(validate(text, options={"leftover": "all"})) == ("consistent", 3, "consequences")


def test_a_fault_that_was_let_stand_may_be_none_under_the_other_reading():
    report = validate(record(*MOVING_REFILL, "ruling stand 3 by Judge: fine"), options={"refill": "moves"})
    assert (report.verdict, report.findings) == ("consistent", ())


def test_recorded_consequences_are_ignored():
    lines = lines_of(whole(OPEN_HANDS))
    lines[2]["events"][0]["to"] = "9"
    assert validate(rehashed(lines)).verdict == "illegal"
    assert answer(validate(rehashed(lines), options={"refill": "moves"})) == ("valid", None, None)


def test_a_broken_chain_or_receipt_still_counts():
    match = played("peng", moves=6)
    lines, options = lines_of(match), {"refill": "stays"}
    del lines[4]
    assert validate(as_bytes(lines), options=options).verdict == "tampered"
    assert validate(match.at(3).dumps(), options=options, against=match.view("Red")).verdict == "tampered"


@pytest.mark.parametrize(("options", "hint"), [({"refil": "moves"}, "refill"), ({"refill": "move"}, "moves")])
def test_an_unknown_option_is_wrong_usage(options, hint):
    with pytest.raises(SetupError, match=f"Did you mean '{hint}'"):
        validate(OPEN_HANDS.encode(), options=options)
