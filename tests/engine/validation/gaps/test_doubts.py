"""A finding names its player only if no way to fill the gaps clears the move."""

import pytest

from eventcore._infer.gaps import search
from tests.engine.validation.short import PENG, PIG, SHOW, faults, judged
from tests.games.small import pig

# Red holds 2 3 5 and Blue 1 1 1. The next line is line 5.
HANDS = PENG + "Red draws 2 3 5 | Blue draws 1 1 1 | "


def named(record):
    """The line of each finding that no ruling excuses, with its player or else its suspects."""
    return [(each.line, each.player or each.suspects) for each in judged(record).findings if not each.excused]


@pytest.mark.parametrize(
    ("record", "found"),
    [
        # The same move stays wrong, however the check before it turns out.
        ("Red refill | check Red space 1 | Blue 1 | Red 1 to 9", [(6, "Red")]),
        # Only the first line that another way gets wrong is a suspect, and not one that is wrong anyway.
        (
            "Red refill | Blue 1 to 2 | check Red space 1 | check Red space 1 | Red 1 to 4",
            [(4, "Blue"), (7, (5, 7))],
        ),
        # A way is no witness if it ends before the move.
        ("Red refill | Red shows 1 | Blue 1 | Red 1 to 9 | Blue 1 to 9", [(6, "Red"), (7, "Blue")]),
        # It is one if it ends only with the move's draw.
        (
            "Red refill | check Red space 1 | Blue 1 | Red 1 to 4 | Red shows 1 1 1 1",
            [(6, (4, 6)), (7, ())],
        ),
        # A way counts even if it leaves a ruling with no fault to let stand.
        ("Red refill | check Red space 2 | ruling stand 1 by Judge | Blue 1 | Red 1 to 3", [(7, (7,))]),
        # Of two checks in one line, one is false whatever the gap was.
        ("Red refill | Blue 1 | check Red space 9, check Red space 3", [(5, ())]),
        ("Round,Blue,Red | 1,1,refill | 2,1,1 to 9", [(5, "Red")]),
        ("Round,Blue,Red | 1,1,refill | 2,1 to 9,1", [(5, "Blue")]),
        ("Round,Blue,Red | 1,?,4 to 4 | 2,3 to 9,2 to 2", [(5, (5,))]),
    ],
)
def test_who_is_named(record, found):
    assert named(PENG + record) == found


def test_ways_that_meet_are_kept_apart_if_a_rewind_parts_them_again():
    record = "Red refill | Blue 1 | Red 1 to 9 | Blue 1 | ruling rewind 2 by Judge"
    assert named(f"{PENG}{record} | check Red space 1 | Red 1 to 4") == [(9, (8, 9))]


def test_a_way_is_followed_past_a_fault_that_is_taken_back():
    record = "Red ? | Blue 6 | Red 1 | ruling rewind 1 by Judge | check Red space 2 | Blue 1 | Red 5 to 8"
    assert named(HANDS + record) == [(11, (9, 11))]


def test_a_way_that_a_ruling_speaks_against_still_clears_a_move():
    record = "Red refill | check Red space 1 | Blue 1 | Red 1 to 4 | ruling stand 3 by Judge"
    assert judged(PENG + record).findings[0].player is None


def test_ways_that_meet_are_kept_apart_if_the_fault_is_about_a_card():
    record = "Red ? | Red draws 6 | Blue 1 | Red 5 to 7 | Red draws 6 | Blue 1 | Red 2"
    assert named(HANDS + record) == [(11, (8, 11))]


def test_a_card_that_no_way_leaves_in_the_hand_is_the_players_fault():
    assert named(HANDS + "Red ? | Red draws 6 | Blue 1 | Red 1") == [(8, "Red")]


def test_a_move_that_one_way_refuses_for_another_reason_is_not_cleared():
    record = "Red ? | Red draws 6 | check Red space 2 | Blue 1 | Red 3 to 6"
    assert named(HANDS + record) == [(9, "Red")]


def test_a_move_is_not_cleared_by_a_way_in_which_it_is_out_of_turn():
    record = "Red 3 | Blue ? | Green 1 | Red score | Blue pass | Green recruit 20"
    assert named(SHOW + record) == [(8, "Green")]


def test_a_fault_of_the_gap_itself_needs_no_more_words():
    (finding,) = judged(PENG + "Red ? to 29").findings
    assert (finding.player, bool(finding.allowed)) == ("Red", True)


def test_a_slip_that_another_way_avoids_is_not_made_an_accusation():
    start = PENG + "position Red space 24 | position discard none | "
    record = start + "Red refill | check Red space 28 | Blue 1 | Red 2 | Red draws 4"
    (finding,) = judged(record).findings
    assert (finding.line, finding.verdict, finding.suspects) == (9, "unreadable", ())


def test_a_finding_that_every_way_words_alike_is_left_as_it_is():
    (finding,) = judged(PENG + "Red refill | Blue 1 to 9").findings
    assert finding.message.startswith("Blue cannot end on 9")


@pytest.mark.parametrize(
    ("record", "where"),
    [
        ("Red refill | check Red space 1 | Blue 1 | Red 1 to 4", "at line 4 or 6"),
        ("Red refill | Blue 1, check Red space 1, Red 1 to 4", "here or elsewhere"),
    ],
)
def test_the_message_gives_the_suspects(record, where):
    report = judged(PENG + record)
    (finding,) = report.findings
    assert (finding.message.partition(". ")[0], finding.allowed) == (f"A rule was broken {where}", ())
    assert report.notes[0].endswith("Other moves may fit too.")


def test_a_ruling_does_not_bring_a_fault_on_the_gaps_own_line():
    report = judged(PENG + "Red refill | check Red space 9 | check Red space 3 | ruling stand 1 by Judge")
    assert [each.line for each in report.findings] == [4]
    assert report.notes[0] == "Line 3: Red's 'refill' was refill3 to 3."


def test_a_finding_that_the_ways_word_differently_says_that_it_assumes_one():
    (finding,) = judged(PENG + "Red refill | Blue 1 | Red 1 to 9").findings
    assert finding.message.startswith("No way to fill the gaps avoids a fault here.")


def test_a_check_is_not_cleared_by_a_way_that_ends_at_its_move():
    assert named(HANDS + "Red ? | Red draws 6 | Blue 1 | Red 3 | check Red space 29") == [(9, ())]


def test_a_move_out_of_turn_is_not_cleared_by_a_way_in_which_it_is_of_the_wrong_kind():
    assert named(SHOW + "Red 3 | Blue ? | Green 1 | check Red discard 3 | Blue pass") == [(7, "Blue")]


def test_a_move_is_not_cleared_by_a_way_in_which_deduction_refutes_it():
    record = "options: idle_pop=last_resort | Red ? | Red shows 2 3 | check Blue hand 4 5 6 | Blue pop"
    assert named(PENG + record) == [(7, "Blue")]


def test_a_deduced_fault_is_compared_by_its_line_of_proof():
    record = "options: idle_pop=last_resort | Red ? | Blue 1 | Red 1 to 1 | Red shows 2 3"
    (finding,) = judged(PENG + record).findings
    assert (finding.line, finding.proved_at, finding.player, finding.suspects) == (4, 7, None, (4, 6))


def test_ways_that_meet_are_followed_once(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 400)
    gaps = "Red refill | Blue refill | "
    record = f"{gaps}Red 1 to 2 | Blue 1 to 3 | {gaps}Red 2 to 7 | Blue 2 to 9 | Red 3 to 29"
    assert named(PENG + record) == [(11, "Red")]


def test_a_gap_is_filled_so_that_a_claim_of_the_result_is_not_false():
    assert judged(PENG + "position Red space 29 | position Blue space 1 | Red ? | Blue wins").ok


@pytest.mark.parametrize(
    ("then", "excused"),
    [
        ("ruling rewind 2 by Judge", []),
        ("ruling rewind 2 by Judge | Red 1 to 2", ["taken back"]),
        ("Blue 1 | ruling rewind 3 by Judge | check Red space 4", []),
        ("ruling stand 3 by Judge", ["let stand"]),
    ],
)
def test_a_move_has_a_fault_to_excuse_only_if_the_later_lines_need_one(then, excused):
    report = judged(f"{PENG}Red refill | Blue 1 | Red 1 to 4 | {then}")
    assert [each.excused for each in report.findings] == excused
    assert excused or report.notes[0] == "Line 3: Red's 'refill' was refill3 to 3."


def test_a_rewind_excuses_no_fault_of_the_entry_that_it_goes_back_to():
    record = "Red refill | Blue 1 | check Red space 3 | Red 1 | ruling rewind 2 by Judge | Red 1 to 2"
    assert named(PENG + record) == [(8, (5, 8))]


@pytest.mark.parametrize(
    ("record", "found"),
    [
        # The 3 is played later, before the move in question or as that move.
        ("Red 3 | Blue 1 | Red 2 to 8", (9, (6, 9))),
        ("Red 3 to 6", (7, (6, 7))),
        # It is shown, or only deduction finds it gone.
        ("Blue shows 3 | Red 2 to 5", (8, (6, 8))),
        ("check Blue hand 3 5 5 | Red 2 to 5", (8, (6, 8))),
    ],
)
def test_a_way_that_lacks_a_card_does_not_speak_for_one_with_the_same_table(record, found):
    """One 3 is left, and the gap may as well have been a refill3."""
    start = PENG + "position discard 3 3 3 | Red ? | Blue 1 | check Red space 1 | "
    assert named(start + record) == [found]


def test_a_way_that_lacks_a_card_for_the_next_gap_does_not_speak_for_one_that_has_it():
    """Red can walk back 3 from 6 only if the first gap was the refill3, and not the last 3."""
    start = PENG + "position Red space 3 | position discard 3 3 3 | Red ? to 6 | Blue pop Red"
    assert named(f"{start} | Red ? | check Red space 5 | Blue 1 | Red 1 to 2") == [(10, (8, 10))]


def test_ways_that_meet_are_kept_apart_if_only_deduction_finds_the_fault():
    record = "position discard 2 2 | Red ? to 2 | check Red hand refill2 refill2 ? | check Blue hand 2 5 5"
    assert named(f"{PENG}{record} | Blue 5 | Red 2") == [(8, (5, 8))]


def test_a_fault_that_deduction_finds_in_every_way_is_the_players():
    assert named(PENG + "options: idle_pop=last_resort | Red pop | Blue refill | Red shows 2 3") == [
        (4, "Red")
    ]


def test_a_move_is_not_cleared_by_a_way_that_ends_before_the_line_of_proof():
    record = "Red pop | Blue refill | Blue shows refill1 refill1 | Red shows 2 3"
    assert named(f"{PENG}options: idle_pop=last_resort | {record}") == [(4, "Red")]


def test_a_line_that_may_only_be_misplaced_is_not_taken_for_a_wrong_draw():
    """After a refill4, Red's 2 wins, and no draw is due."""
    record = "position Red space 24 | position discard none | Red refill | Blue 1 | Red 2 | Red draws 4 4"
    assert faults(PENG + record) == [(8, "file/unreadable", None)]


def test_a_ruling_does_not_favour_a_way_whose_fault_cannot_stand():
    record = "Red ? | Red draws 6 | Blue 1 | Red 2 to 20 | Blue 1 to 9 | ruling stand 3 by Judge"
    assert named(HANDS + record) == [(9, "Blue")]


def test_a_gap_is_not_taken_for_a_move_that_cannot_be_played_if_another_can():
    record = "position Red space 28 | position discard none | Red ? | Red draws 4 4 | Blue 1 to 9"
    assert named(PENG + record) == [(6, "Red"), (7, "Blue")]


def test_a_way_that_needs_a_card_which_is_gone_clears_nothing():
    record = "position discard 6 6 6 6 | Red ? to 1 | Blue 1 | Red ? | Blue 1 | Red 1 to 8"
    assert named(PENG + record) == [(8, "Red")]


def test_a_card_that_is_gone_in_every_way_is_the_players_fault():
    assert named(PENG + "position discard 6 6 6 6 | Red ? to 1 | Blue 1 | Red 6") == [(6, "Red")]


@pytest.mark.parametrize(
    ("then", "found"),
    [("Red 3 | Blue 1 | Red 3 to 9", (9, (6, 9))), ("Blue shows 3 3 | Red 2 to 5", (8, (6, 8)))],
)
def test_a_move_is_cleared_by_the_last_of_four_ways_to_the_same_table(then, found):
    """Two 3s are left, and both are needed. So each gap must have been a refill3."""
    start = PENG + "position discard 3 3 | Red ? | Blue ? to 3 | check Red space 1 | "
    assert named(start + then) == [found]


def test_ways_are_kept_apart_in_a_game_whose_state_cannot_be_hashed(monkeypatch):
    monkeypatch.setattr(pig.Table, "__hash__", None)
    record = "Red ? | Red hold | check Red score 2 | Blue roll | Blue reveals 1 | check Red score 6"
    assert named(PIG + record) == [(8, (5, 8))]


def test_the_only_way_that_clears_a_move_may_have_halted_before_a_rewind():
    """If the gap was Red's 3, the second 3 cannot be played, but it is taken back."""
    record = "Red ? | Red draws 6 | Blue 1 | Red 3 | ruling rewind 2 by Judge | check Red space 2"
    assert named(f"{HANDS}{record} | Red 5 to 8") == [(11, (8, 11))]


def test_a_way_that_halts_at_a_claim_clears_no_later_move_of_the_same_line():
    assert named(HANDS + "Red ? | Red draws 6 | Blue 1, Red shows 3, Red 5 to 20") == [(7, "Red")]


def test_a_way_that_stops_at_a_slip_does_not_clear_the_result_in_the_header():
    """After a refill4, Red's 2 wins, and no draw is due. In every way that reaches the end, Blue wins."""
    start = PENG + "winner: Red | position Red space 24 | position Blue space 28 | position discard none | "
    assert named(start + "Red refill | Blue 1 | Red 2 | Red draws 4 | Blue 1") == [(3, ())]


def test_gaps_below_the_last_finding_cost_nothing_to_clear_it(monkeypatch):
    monkeypatch.setattr(search, "STEPS", 200)
    assert named(PENG + "Red refill | Blue 1 to 9" + " | Red ? | Blue ?" * 2) == [(4, "Blue")]


def test_nobody_is_named_if_the_steps_run_out_before_every_way_is_asked(monkeypatch):
    record = PENG + "Red refill | Blue refill | Red refill | Blue 1 to 29 | ruling rewind 3 by Judge"
    assert judged(record).findings[0].player == "Blue"
    monkeypatch.setattr(search, "STEPS", 100)
    assert judged(record).findings[0].player is None


def test_a_deduced_fault_is_found_in_a_line_that_is_not_read_to_its_end():
    record = "Red refill | check Red hand 6 6 6 | Blue 1, check Blue hand 6 6 6, Red 6, Red reveals 3, Blue 1"
    assert faults(PENG + record) == [(5, "core/claim", None), (5, "file/unreadable", None)]


def test_a_check_that_deduction_refutes_in_every_way_is_not_in_doubt():
    assert named(PENG + "Red refill | check Red hand 6 6 6 | check Blue hand 6 6 6") == [(5, ())]


def test_a_move_is_not_cleared_by_a_way_that_halts_at_the_move_just_above_the_proof():
    start = PENG + "options: idle_pop=last_resort | Blue draws 1 refill1 refill2 | Red pop | "
    record = "Blue refill | Blue draws 1 | Red 1 | Blue refill1 | Red shows 2 3"
    assert named(start + record) == [(5, "Red")]
