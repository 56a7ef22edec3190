"""Of all the ways to fill a record's gaps, the one is taken that stays legal longest."""

import pytest

from eventcore._infer.gaps import search
from eventcore._judge import records
from eventcore.games.talent_show.components import GOAL
from tests.engine.validation.short import PENG, PENG_3, PIG, SHOW, faults, judged, moves

# Only a 6 in the gap makes line 5 legal, and the search tries five other cards first.
NEEDS_A_6 = "Red ? | Blue 1 | Red 1 to 7"
# A pop without a target is then legal only for a player who holds nothing else.
LAST_RESORT = PENG + "options: idle_pop=last_resort | "


def test_a_move_is_not_blamed_for_a_false_claim_below_it():
    assert faults(PENG + NEEDS_A_6 + " | check Red space 9") == [(6, "core/claim", None)]


def test_a_move_is_not_blamed_for_a_misdraw_below_it():
    assert faults(PENG + NEEDS_A_6 + " | Red draws 4 4") == [(6, "core/draw", "Red")]


def test_a_move_is_not_blamed_for_a_false_result_in_the_header():
    record = PENG + "winner: Blue | position Red space 24 | Red ? | Blue 1 | Red 1 to finish"
    assert faults(record) == [(3, "core/result", None)]


def test_a_claim_that_can_be_true_is_not_found_false_beside_one_that_cannot():
    record = PENG + "Red ? | Blue 1 | Red 1 | check Red space 29 | check Red space 7"
    assert faults(record) == [(6, "core/claim", None)]


def test_nobody_is_blamed_where_the_notes_may_only_lack_a_roll():
    assert faults(PIG + "Red ? | Red roll") == [(4, "file/unreadable", None)]


def test_a_fault_that_can_stand_is_assumed_before_one_that_cannot():
    record = PENG + "Red draws 1 2 3 | Red ? | Red draws 4 | Blue 1 | Red 1 to 20"
    assert faults(record) == [(7, "peng/distance", "Red")]
    assert faults(record + " | ruling stand 3 by Judge") == []


def test_the_fault_is_the_latest_whichever_way_is_tried_last():
    record = PENG + "Red ? | Blue 1 | Red 1 to 4 | Blue 1 to 9"
    assert faults(record) == [(6, "peng/distance", "Blue")]
    assert "Whatever they were, there is a fault by line 6." in judged(record).notes[1]


def test_a_fault_before_the_first_gap_is_not_put_down_to_it():
    record = PENG + "Red 1 to 2 | Blue ? | Red 1 | Blue 1 to 7"
    assert faults(record) == [(3, "peng/distance", "Red")]
    assert not [note for note in judged(record).notes if "No way" in note]


def test_an_earlier_gap_is_filled_afresh_once_a_later_one_has_no_way_left():
    assert moves(PENG + "Red ? | Blue ? | Red 1 to 3 | Blue 1 to 4").startswith("Red 2 to 2*, Blue 3 to 3*")


def test_a_gap_is_filled_around_a_player_who_leaves():
    assert moves(PENG_3 + "Red ? | Blue resigns | Green 1 | Red 1 to 7").startswith("Red 6 to 6*")
    assert faults(PENG_3 + "Red ? | Blue resigns | Blue resigns | Green 1") == [
        (5, "core/turn-order", "Blue")
    ]


@pytest.mark.parametrize(
    ("ruling", "gap"),
    [
        ("ruling stand 3 by Judge", "1 to 1"),
        ("ruling rewind 2 by Judge | Red 1 to 3", "2 to 2"),
        ("ruling rewind 2 by Judge", "6 to 6"),
        ("Blue 1 | ruling rewind 3 by Judge", "6 to 6"),
        ("ruling note 3 by Judge | ruling note 2 by Judge", "6 to 6"),
    ],
)
def test_a_fault_is_avoided_unless_a_ruling_needs_it(ruling, gap):
    assert moves(f"{PENG}{NEEDS_A_6} | {ruling}").startswith(f"Red {gap}*")


def test_a_rewind_excuses_nothing_below_it():
    assert "Red 6 to 6*" in moves(PENG + "Red 1 | ruling rewind 0 by Judge | " + NEEDS_A_6)


def test_a_way_that_only_deduction_rules_out_is_not_taken():
    record = LAST_RESORT + "Red ? | Red shows 2 3 | Blue 1 | Red 1 to 1"
    (finding,) = judged(record).findings
    assert (finding.line, finding.rule, finding.player, finding.suspects) == (
        7,
        "peng/distance",
        None,
        (4, 7),
    )
    assert moves(record + " | ruling stand 1 by Judge").startswith("Red pop*")


def test_a_deduced_fault_counts_from_the_line_that_proves_it():
    record = LAST_RESORT + "Red ? | Blue pop | Blue shows 2 3"
    assert [(each.line, each.rule, each.proved_at) for each in judged(record).findings] == [
        (5, "peng/idle-pop", 6)
    ]


def test_a_deduced_fault_that_no_way_avoids_brings_no_blame_on_later_moves():
    record = LAST_RESORT + "Red pop | Blue ? | Red shows 2 3 | Red 1 | Blue 1 to 7"
    assert faults(record) == [(4, "peng/idle-pop", "Red")]


def test_a_gap_is_filled_to_fit_a_claim_on_its_own_line():
    assert moves(PENG + "Red ?, check Red space 5") == "Red 5 to 5*"


def test_faults_before_any_choice_cost_no_search(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 100)
    record = SHOW + "passes: omitted | Red 5" + " | ruling note 1 by Judge | check Red points 9" * 60
    assert faults(record) == [(line, "core/claim", None) for line in range(6, 126, 2)]


def test_a_fault_before_the_gaps_is_still_found_past_the_budget(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 100)
    record = PENG + "Red 1 to 2" + " | Blue ? | Red ?" * 3 + " | check Red space finish"
    assert faults(record) == [(3, "peng/distance", "Red"), (4, "core/unknowns", None)]


def test_a_fault_that_no_way_avoids_is_still_found_past_the_budget(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 300)
    record = PENG + "Red ? | Blue 1 to 9" + " | Red ? | Blue ?" * 3 + " | check Red space finish"
    assert faults(record) == [(4, "peng/distance", "Blue"), (5, "core/unknowns", None)]


def test_the_budget_grows_with_the_record(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 0)
    assert "rules" in judged(SHOW + "passes: omitted | Red 5 | Blue 4 | Green 2 | Red score | Red 4").checked


@pytest.mark.parametrize(
    ("record", "note"),
    [
        (NEEDS_A_6, "was 6 to 6."),
        ("Red ? | Blue 1 | Red 1 to 3", "could have been 2 to 2 or refill2 to 2. The first is assumed."),
        (
            "Red ? | Blue ? | Red 1 to 3",
            "could have been 2 to 2 or 4 to 4, among others. The first is assumed.",
        ),
        ("Red ? | Blue ? | Red ? | Blue ?", "is assumed to be 1 to 1. Other moves may fit too."),
    ],
)
def test_a_note_says_whether_all_the_moves_that_fit_were_found(record, note):
    assert judged(PENG + record).notes[0] == f"Line 3: Red's '?' {note}"


def test_a_way_with_a_deduced_fault_gives_way_to_one_whose_fault_is_on_the_next_line():
    (finding,) = judged(LAST_RESORT + "Red ? | Red shows 2 3 | Blue pop").findings
    assert (finding.line, finding.rule, finding.suspects) == (6, "peng/pop-target", (4, 6))


def test_a_second_deduced_fault_is_avoided_too():
    record = LAST_RESORT + "Red pop | Red shows 2 3 | Blue ? | Blue shows 2 3 | Red 1 | Blue 1 to 1"
    assert faults(record) == [(4, "peng/idle-pop", "Red"), (9, "peng/distance", None)]
    assert judged(record).findings[1].suspects == (6, 9)


def test_a_rewind_does_not_excuse_a_way_in_which_a_line_makes_no_sense():
    start = PENG + "position Red space 24 | position discard none | "
    assert faults(start + "Red ? | Blue 1 | Red 5 | Red draws 4 | ruling rewind 2 by Judge") == []


def test_a_fault_of_a_way_that_was_dropped_gives_a_ruling_nothing_to_let_stand():
    record = PENG + "Red draws 5 6 refill2 | Red ? | Red draws 1 | Blue 1 | Red 1 to 7 | Red draws 2"
    assert moves(record + " | ruling stand 3 by Judge | Red shows 5").startswith("Red refill2 to 2*")


def test_slips_after_a_gap_are_listed_and_the_moves_after_them_fill_no_gap():
    record = PENG + "Red ? | Blue 1 | Rde 2 | Red 1 to 20 | Blue jumps"
    assert faults(record) == [(5, "file/unreadable", None), (7, "file/unreadable", None)]
    assert "1 to 1, 2 to 2" in judged(record).notes[0]


def test_past_the_budget_a_slip_is_still_listed_and_no_record_is_valid(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 0)
    record = (
        PENG + "Red draws 1 2 3 | Blue draws 4 5 6" + " | Red ? | Blue ?" * 3 + " | check Red space finish"
    )
    assert (judged(record).verdict, judged(record).checked) == ("undecided", ())
    assert faults(record + " | Rde 2") == [(5, "core/unknowns", None), (12, "file/unreadable", None)]


def test_a_line_that_is_too_costly_to_tell_from_a_gap_is_taken_for_one(monkeypatch):
    monkeypatch.setattr(records, "_STEPS_TO_TELL_A_GAP", 0)
    assert faults(PENG + NEEDS_A_6) == []


def test_a_false_claim_is_assumed_before_an_illegal_move_above_it():
    record = (
        "Red draws 1 1 6 | Red ? | Red draws 2 | Blue 1 | Red 1 to 7 | Red draws 3 | check Red hand 2 3 6"
    )
    assert faults(PENG + record) == [(9, "core/claim", None)]


def test_a_false_result_in_the_header_is_assumed_before_an_illegal_last_move():
    start = PENG + "winner: Blue | position Red space 24 | position discard none | Red draws 1 2 5 | "
    assert faults(start + "Red ? | Red draws 3 | Blue 1 | Red 1 to finish") == [(3, "core/result", None)]


def test_a_gap_is_filled_to_fit_a_result_that_follows_omitted_passes():
    start = SHOW + f"passes: omitted | position Green points {GOAL - 3} | position Green coins 5 | "
    rounds = "Red 1 | Blue 1 | Green 2 | Green ? | Green 1 | Red 5 | Blue 1 | Red score | Green step"
    assert "Green score*" in moves(start + rounds + " | Green wins")
    assert "Green remove" in moves(start + rounds + " | Red wins")


def test_a_gap_may_be_a_move_whose_false_claim_was_let_stand():
    assert moves(PENG + "Red ? | check Red space 5 | ruling stand 1 by Judge") == "Red 1 to 1*"


@pytest.mark.parametrize("entry", [0, 1])
def test_a_judges_note_excuses_nothing(entry):
    record = f"Red refill | check Red space 2 | ruling note {entry} by Judge | Blue 1 | Red 1 to 4"
    assert faults(PENG + record) == [(7, "peng/distance", None)]


def test_a_rewind_does_not_excuse_a_check_just_below_it():
    record = "Red refill | Blue 1 | Red 1 | ruling rewind 2 by Judge | check Red space 2 | Red 1 to 4"
    assert faults(PENG + record) == [(8, "peng/distance", None)]


def test_a_rewind_to_the_start_excuses_the_first_move_too():
    """The check holds only after a refill4. But then Red's 2 wins, and no draw is due."""
    start = PENG + "position Red space 24 | position discard none | Red refill | check Red space 28 | "
    assert faults(start + "Blue 1 | Red 2 | Red draws 4 | ruling rewind 0 by Judge") == []


def test_a_rewind_excuses_a_deduced_fault_of_a_draw_that_is_noted_below_it():
    """Red holds one of the last two 6s. The last move needs the other in the gap, and not in the deck."""
    start = PENG + "position discard 6 6 | Red ? | check Red hand 6 ? ? | "
    assert faults(start + "Blue 1 | ruling rewind 1 by Judge | Blue draws 6 | Blue 1 | Red 1 to 7") == []


def test_a_gap_before_the_line_of_proof_is_filled_to_clear_an_earlier_move():
    """Red held three pops, and has room for the two cards only if the gap was another pop."""
    assert moves(LAST_RESORT + "Red pop | Blue 1 | Red ? | Red shows 2 3").endswith("Red pop Blue*")


def test_past_the_budget_nothing_is_judged_below_the_proof_of_a_fault(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 600)
    record = "Red pop | Blue ? to 1 | Red shows 2 3 | Red 1 | Blue refill | Red refill | Blue refill"
    report = judged(f"{LAST_RESORT}{record} | check Red hand 6 6 6 | check Blue hand 6 6 6")
    assert (report.findings[-1].line, report.findings[-1].depends_on) == (7, ("gaps",))
