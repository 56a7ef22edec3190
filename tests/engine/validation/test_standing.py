"""What a `stand` needs, and what a ruling does and does not excuse."""

from eventcore import Match, to_record
from tests.engine.validation.short import PENG, PENG_3, faults, judged
from tests.stand_ins import validate
from tests.support import COLOURS, lines_of, rehashed

LAST_RESORT = PENG_3 + "options: idle_pop=last_resort | "
SLIP = "file/unreadable"


def test_a_move_that_tells_of_unseen_cards_leaves_no_earlier_move_in_doubt():
    assert faults(LAST_RESORT + "Red 1 | Blue pop Red | Green pop | ruling stand 1 by Judge") == [
        (7, SLIP, None)
    ]


def test_doubt_begins_at_the_first_move_that_tells_of_unseen_cards():
    assert faults(LAST_RESORT + "Red pop | Blue 1 | Green pop Blue | Red pop | ruling stand 1 by Judge") == []


def test_a_move_out_of_turn_still_tells_of_unseen_cards():
    record = LAST_RESORT + "Blue pop | Green 1 | ruling stand 2 by Judge"
    assert faults(record) == [(4, "core/turn-order", None)]


def test_a_move_that_breaks_a_rule_of_the_game_tells_nothing_of_unseen_cards():
    record = LAST_RESORT + "Red shows 1 | Red pop | Blue 1 | ruling stand 2 by Judge"
    assert faults(record) == [(5, "peng/idle-pop", "Red"), (7, SLIP, None)]


def test_in_a_view_even_the_set_up_may_be_let_stand():
    stand = {"type": "stand", "entry": 0, "by": "Judge", "reason": ""}
    view = judged(PENG + "Red draws 1 2 3 | ruling note 0 by Judge").whole.view("Blue")
    *before, last = lines_of(view)
    assert validate(rehashed([*before, last | {"ruling": stand}])).verdict == "consistent"


def test_a_stand_does_not_excuse_a_fault_that_cannot_stand():
    record = PENG + "check Red hand 1 2 3 | Red shows 1 2 3 4 | ruling stand 0 by Judge"
    assert faults(record) == [(4, "core/claim", None)]


def test_a_rewind_does_not_excuse_a_false_result():
    record = PENG + "Red 1 | ruling rewind 0 by Judge | Blue resigns | Blue wins"
    assert faults(record) == [(6, "core/result", None)]


def test_a_rewind_does_not_excuse_an_entry_that_differs_from_a_receipt():
    kept = judged(PENG + "Red 2").whole.view("Blue")
    report = validate(judged(PENG + "Red 1 | ruling rewind 0 by Judge").whole, against=kept)
    assert (report.verdict, [each.excused for each in report.findings]) == ("tampered", [None])


def test_a_fault_just_before_a_gap_stays_let_stand_whichever_way_is_tried():
    assert faults(PENG + "Red 1 to 2 | Blue ? | ruling stand 1 by Judge | Red 1 | Blue 1 to 6") == []


def test_the_game_goes_on_past_a_fault_that_was_let_stand():
    assert judged(PENG + "Red 1 to 2 | ruling stand 1 by Judge | Blue 1").match.version == 3


def test_a_filling_that_was_dropped_leaves_no_fault_to_let_stand():
    record = PENG + "Red 1 | Blue ? | Red 1 | Blue 1 to 7 | ruling stand 1 by Judge"
    assert [each.message for each in judged(record).findings] == ["Entry 1 has no fault to let stand."]


def test_a_win_for_a_partnership_is_no_draw():
    match = Match.new("bridge", COLOURS[:4], seed="x")
    while not match.over:
        match = match.play(match.turn, match.legal_moves()[-1])
    assert len(match.winners) == 2
    assert [each.rule for each in validate(f"{to_record(match)}result: draw".encode()).findings] == [
        "core/result"
    ]
