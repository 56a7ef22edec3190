"""A sheet with a row for each round is judged as the same moves would be, a line each."""

from itertools import permutations

import pytest

from tests.engine.validation.short import OLAF, PENG, PENG_3, SHOW, faults, judged, moves

# In each, the first round is on line 4.
WITH_OLAF = OLAF + "Round,Red,Blue,Olaf | "
THREE = SHOW + "Round,Red,Blue,Green | "
BLUE_FIRST = PENG + "Round,Blue,Red | "


def peng_sheet(order, *rounds):
    rows = (",".join([str(n), *(cells.get(name, "") for name in order)]) for n, cells in enumerate(rounds, 1))
    return PENG_3 + " | ".join([f"Round,{','.join(order)}", *rows])


ALL = {"Red": "1", "Blue": "2", "Green": "3"}


@pytest.mark.parametrize("order", [order for order in permutations(ALL) if order[0] != "Green"])
@pytest.mark.parametrize(
    ("missing", "line", "blamed"), [("Red", 5, "Blue"), ("Blue", 5, "Green"), ("Green", 6, "Red")]
)
def test_after_an_empty_cell_the_next_player_is_blamed_whatever_the_order_of_columns(
    order, missing, line, blamed
):
    sheet = peng_sheet(order, ALL, ALL | {missing: ""}, ALL)
    assert faults(sheet) == [(line, "core/turn-order", blamed)]


def test_a_row_may_begin_with_a_player_who_is_not_the_first():
    assert faults(peng_sheet(["Green", "Red", "Blue"], ALL | {"Green": ""}, ALL)) == []


def test_a_note_on_a_gap_names_the_player_of_its_cell():
    assert judged(BLUE_FIRST + "1,1,? | 2,2,1 to 7").notes[0] == "Line 4: Red's '?' was 6 to 6."


def test_a_result_below_a_sheet_is_judged_after_its_last_move():
    assert faults(BLUE_FIRST + "1,resigns,3 | Blue wins") == [(5, "core/result", None)]
    report = judged(BLUE_FIRST + "1,resigns,3 | Red wins")
    assert (report.ok, [note for note in report.notes if "not checked" in note]) == (True, [])


def test_draws_and_claims_below_a_row_come_after_all_its_moves():
    assert faults(BLUE_FIRST + "1,2,3 | check Blue space 2 | Blue draws 4") == []
    assert faults(BLUE_FIRST + "1,2,3 | check Blue space 5") == [(5, "core/claim", None)]
    assert faults(BLUE_FIRST + "1,2,3 | Blue draws 4 4") == [(5, "core/draw", "Blue")]


def test_a_row_may_begin_with_a_cell_that_has_only_a_claim():
    assert faults(BLUE_FIRST + "1,2,3 | 2,shows 6 6 6 6,4") == [(5, "core/claim", None)]


def test_olafs_card_goes_to_the_move_that_calls_for_it_wherever_he_sits():
    rounds = '1,"5, score",4,2 | 2,1,"5, score",3 | 3,2,1,6 | 4,3,2,7 | check Olaf points 13'
    assert moves(WITH_OLAF + rounds).endswith("Blue 1, Red 2, Blue pass*, Red pass*, Blue 2, Red 3")


@pytest.mark.parametrize(
    ("rounds", "line"),
    [
        pytest.param("1,5,4,20", 4, id="between the players"),
        pytest.param("1,5,4,6 | 2,1,2,6", 5, id="before both"),
        pytest.param("1,5,4,6 | Red draws 4 | 2,1,2,6", 6, id="after a draw"),
        pytest.param('1,"5, score",4,2 | 2,1,"5, score",2', 5, id="after both"),
    ],
)
def test_a_card_that_olaf_cannot_have_is_illegal_in_its_row(rounds, line):
    assert faults(WITH_OLAF + rounds) == [(line, "core/draw", None)]


@pytest.mark.parametrize(
    ("rounds", "line", "cause"),
    [
        ('1,5,4,"6, 7" | 2,1,2,8', 4, "do not call for Olaf to reveal '7'"),
        ("1,5,4,1+ | 2,1,2,8", 4, "reveal one more card for Olaf"),
        ("1,5,4,6 | 2,1,2, | 3,2,1,8", 5, "reveal a card for Olaf"),
        ("1,5,4,6 | 2,1,2,1+", 5, "card for Olaf"),
        ('1,5,"4, reveals 3",6 | 2,1,2,8', 4, "do not call for Blue to reveal '3'"),
    ],
)
def test_a_card_too_many_or_too_few_is_a_slip_in_its_row(rounds, line, cause):
    (finding,) = judged(f"olaf_seat: second | {WITH_OLAF}{rounds}").findings
    assert (finding.line - 1, finding.verdict, cause in finding.message) == (line, "unreadable", True)


def test_a_fault_in_spending_leaves_olafs_next_card_to_the_next_round():
    assert faults(WITH_OLAF + '1,5,"4, recruit 20",6 | 2,1,2,8') == [(4, "talent-show/cost", "Blue")]


def test_a_gap_that_opens_a_round_is_no_pass_of_the_round_before():
    played = moves(THREE + '1,"5, score",4,2 | 2,"4, score",?,1')
    assert played.endswith("Blue pass*, Green pass*, Red 4, Blue 1*, Green 1, Red score")


def test_a_gap_within_a_round_may_be_a_spend():
    assert "Blue recruit 1+*" in moves(
        THREE + '1,"5, score","4, ?",2 | 2,"4, score",1,1 | check Blue coins 1'
    )


def test_without_the_cards_a_gap_that_opens_a_round_is_still_a_performance():
    sheet = SHOW + "position Red points 1 | Round,Red,Blue,Green | 1,?,4,2"
    assert moves(sheet) == "Red 1*, Blue 4, Green 2"


def test_an_illegal_spend_is_judged_in_its_players_turn():
    sheet = THREE + '1,"5, score","4, recruit 3","2, pass"'
    assert faults(sheet) == [(4, "talent-show/market", "Blue")]


@pytest.mark.parametrize("spend", ["recruit 1+", "?"])
def test_spends_are_taken_in_turn_though_the_next_round_cannot_be_reached(spend):
    played = moves(WITH_OLAF + f'1,"5, step","4, {spend}",6 | 2,1,2,7')
    assert played.replace("*", "") == "Red 5, Blue 4, Blue recruit 1+, Red step, Blue 2, Red 1"


def test_a_spend_may_stand_in_the_next_row_or_in_one_of_its_own():
    first = THREE + '1,4,"5, score",2 | '
    assert "Red recruit 1+, Blue 4" in moves(first + '2,"recruit 1+, plays 1",4,1')
    assert "Red recruit 1+, Blue 4" in moves(first + "2,recruit 1+,, | 3,1,4,1")


def test_a_row_with_one_move_takes_only_its_own_card_for_olaf():
    assert faults(WITH_OLAF + "1,5,4,6 | 2,,2,7 | 3,1,,8") == []


def test_olafs_next_card_is_no_fault_if_a_gap_may_have_beaten_him():
    sheet = WITH_OLAF + "1,1,?,2 | 2,,score,2"
    assert [rule for _, rule, _ in faults(sheet)] == ["file/unreadable"]


def test_after_two_empty_cells_the_player_who_opens_the_next_row_is_blamed():
    sheet = peng_sheet(["Red", "Blue", "Green"], ALL, {"Red": "1"}, ALL)
    assert faults(sheet) == [(6, "core/turn-order", "Red")]


def test_a_round_may_be_spread_over_two_rows():
    assert faults(peng_sheet(["Green", "Blue", "Red"], {"Red": "1"}, {"Blue": "2", "Green": "3"})) == []
