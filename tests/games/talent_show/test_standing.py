"""A tie that goes to the wrong seat, and a purchase out of order, are taken as played."""

import random
from pathlib import Path

import pytest

from eventcore import Match, append_ruling, explain, to_record, validate
from tests.mishaps import header, lines, text
from tests.support import play_on

HERE = Path(__file__).parent
TURN, PHASE = "core/turn-order", "talent-show/phase"
THREE, FOUR, TWO = "Red, Blue, Green", "Red, Blue, Green, Yellow", "Red, Blue"
WRONG_TIE = "Red 5; Blue 2; Green 5; Red score; Blue pass; Green recruit 1+; Red 1; Blue 3; Green 2"


def record(moves, players=THREE, *more):
    head = ["game: talent-show", f"players: {players}", "components: stand-in", *more]
    options = "options: board=woodstock olaf_seat=second draw=each_round"
    stated = any(line.startswith("options") for line in more)
    return "\n".join([*head, *[options] * (not stated), *moves.split("; "), ""]).encode()


def faults(report):
    return [(each.player, each.rule, each.can_stand) for each in report.findings]


def fact(report, name):
    return [each[name] for each in report.whole.standings().values()]


def test_the_wrong_winner_of_a_tie_scores_and_leads_and_the_right_one_earns_coins():
    report = validate(record(WRONG_TIE))
    assert faults(report) == [("Red", TURN, True)]
    assert (fact(report, "points"), fact(report, "coins")) == ([5, 0, 0], [0, 2, 1])
    assert fact(report, "discard") == [["5"], ["2", "3"], ["1+", "5"]]
    assert (report.whole.turn, "rules" in report.checked) == ("Blue", True)
    assert "Green is denied the tie; Red wins the round with 5" in report.whole.narrate(4)


def test_the_rest_of_the_game_is_judged():
    report = validate(record(WRONG_TIE + "; Blue score; Green recruit 7"))
    assert faults(report) == [("Red", TURN, True), ("Green", "talent-show/cost", True)]


def test_the_wrong_winner_may_remove_the_card_just_played_but_no_other():
    report = validate(record("Red 5; Blue 2; Green 5; Red remove 5; Blue pass"))
    assert (faults(report), fact(report, "discard")[0]) == ([("Red", TURN, True)], [])
    assert faults(validate(record("Red 5; Blue 2; Green 5; Red remove 4"))) == [("Red", TURN, False)]


def test_a_card_that_the_right_winner_returned_to_the_box_goes_there_once():
    decks = (f"position {name} deck 9 2 3; position {name} discard none" for name in THREE.split(", "))
    report = validate(record("; ".join([*decks, "Red 9; Blue 2; Green 9; Red score; Blue pass"])))
    assert faults(report) == [("Red", TURN, True)]
    assert (fact(report, "discard")[2], fact(report, "coins")[2]) == ([], 9)


@pytest.mark.parametrize(
    ("moves", "fault", "points", "coins"),
    [
        # Olaf has won, and scored at once.
        ("Red 4; Olaf 4; Blue 2; Red score; Blue pass", ("Red", TURN, True), [4, 0, 0], [0, 2, 0]),
        (
            "Red 1; Olaf 2; Blue 3; Blue score; Red pass; Blue 4; Red 2; Olaf 4; Blue score; Red pass",
            ("Blue", PHASE, True),
            [0, 7, 0],
            [3, 0, 0],
        ),
        # Blue has won, but the round was given to Olaf.
        (
            "Red 2; Olaf 4; Blue 4; Blue recruit 1+; Red pass; Olaf 1",
            ("Blue", PHASE, True),
            [0, 0, 4],
            [2, 0, 0],
        ),
    ],
)
def test_a_tie_with_olaf_can_go_wrong_either_way(moves, fault, points, coins):
    report = validate(record(moves, TWO))
    assert (faults(report), fact(report, "points"), fact(report, "coins")) == ([fault], points, coins)


def test_a_purchase_after_a_tie_given_to_olaf_is_counted_with_the_coins_from_that_round():
    counting = explain(record("Red 2; Olaf 4; Blue 4; Blue recruit 1+", TWO), 3).workings
    assert counting[-1].startswith("Blue's coins: 4.")


@pytest.mark.parametrize(
    ("moves", "players"),
    [
        ("Red 4; Blue 2; Green 5; Red score", THREE),
        ("Red 5; Blue 2; Green 5; Green score; Red pass; Red score", THREE),
        ("Red 5; Blue 2; Green 5; Blue pass", THREE),
        ("Red 5; Green 2", THREE),
        ("Red 5; Blue 2; Green 4; Red score; Red pass", THREE),
        ("Red 5; Blue 2; Green 4; Red score; Blue pass; Blue pass", THREE),
        ("Red 5; Blue 2; Green 4; Red score; Green recruit 2", THREE),
        ("Red 4; Olaf 4; Blue 2; Blue pass; Red score", TWO),
        ("position Olaf points 47; Red 2; Olaf 4; Blue 4; Blue pass", TWO),
    ],
)
def test_no_other_move_out_of_turn_can_stand(moves, players):
    (finding,) = validate(record(moves, players)).findings
    assert not finding.can_stand


def test_olafs_win_is_not_undone_if_the_cap_has_hidden_what_a_purse_held():
    moves = "position Blue coins 29; Red 4; Olaf 4; Blue 2; Red score"
    for cap, can_stand in ("on_gain", False), ("after_spending", True):
        options = f"options: board=woodstock olaf_seat=second coin_cap={cap}"
        assert faults(validate(record(moves, TWO, options))) == [("Red", TURN, can_stand)]


@pytest.mark.parametrize(
    ("spending", "early"),
    [
        ("Green recruit 1+; Blue pass; Yellow pass", ["Green"]),
        ("Yellow pass; Blue pass; Green recruit 1+", ["Yellow"]),
        ("Yellow pass; Green recruit 1+; Blue pass", ["Yellow", "Green"]),
        ("Blue pass; Yellow pass; Green recruit 1+", ["Yellow"]),
    ],
)
def test_who_was_overtaken_still_spends_and_the_early_player_does_not_again(spending, early):
    again = "Red 4; Blue 1; Green 1; Yellow 1; Red score; Blue pass; Green pass; Yellow pass"
    report = validate(record(f"Red 5; Blue 2; Green 4; Yellow 3; Red score; {spending}; {again}", FOUR))
    assert faults(report) == [(name, TURN, True) for name in early]
    assert (fact(report, "coins"), report.whole.turn) == ([0, 3, 1, 4], "Red")


def test_an_early_purchase_must_still_be_paid_for():
    report = validate(record("Red 5; Blue 2; Green 4; Red score; Green recruit 7; Blue pass"))
    assert faults(report) == [("Green", TURN, True), ("Green", "talent-show/cost", True)]


def test_an_early_step_collects_its_bonus_before_the_turn_goes_back():
    start = "position Green points 9; position Green coins 5"
    moves = f"{start}; Red 5; Blue 2; Green 4; Red score; Green step; Green remove 4; Blue pass; Red 1"
    report = validate(record(moves, THREE, "options: board=snoopy"))
    assert faults(report) == [("Green", TURN, True)]


@pytest.mark.parametrize(
    ("moves", "players", "early"),
    [
        ("Red 5; Blue 4; Green 4; Red score; Green recruit 1+; Blue recruit 1+; Red 1", THREE, ["Green"]),
        ("Red 5; Blue 4; Green 4; Red score; Green recruit 1+; Red 1; Blue 2", THREE, []),
        (
            "Red 5; Blue 4; Green 4; Yellow 4; Red score; Yellow recruit 1+; Green recruit 1+; Red 1",
            FOUR,
            ["Yellow"],
        ),
        (
            "Red 5; Blue 4; Green 4; Yellow 4; Red score; "
            "Green recruit 1+; Yellow recruit 1+; Blue recruit 1+",
            FOUR,
            ["Green", "Yellow"],
        ),
        ("Red 4; Olaf 5; Blue 4; Red recruit 1+; Blue recruit 1+; Olaf 1; Blue 2", TWO, ["Red"]),
        ("Red 4; Olaf 5; Blue 4; Red recruit 1+; Olaf 1; Blue 2", TWO, []),
        ("Red 4; Olaf 4; Blue 2; Red score; Red 1; Olaf 1", TWO, ["Red"]),
        ("Red 5; Blue 2; Green 5; Red score; Red 1; Blue 3", THREE, ["Red"]),
    ],
)
def test_with_passes_omitted_a_move_is_early_only_if_no_pass_explains_it(moves, players, early):
    report = validate(record(moves, players, "passes: omitted"))
    assert faults(report) == [(name, TURN, True) for name in early]
    assert faults(validate(report.whole.dumps())) == faults(report)


def test_a_missing_card_of_olafs_is_not_taken_for_an_early_purchase():
    report = validate(record("Red 4; Olaf 5; Blue 4; Red recruit 1+; Blue 2", TWO, "passes: omitted"))
    assert report.verdict == "unreadable"


def sheet(row):
    head = "game,talent-show\nplayers,Red,Blue,Green\ncomponents,stand-in\nboard,woodstock\n"
    return f"{head}Round,Red,Blue,Green\n1,{row}\n2,1,3,2\n".encode()


def test_a_wrong_winner_in_a_sheet_is_found_in_any_column():
    assert faults(validate(sheet('"5, score","2, pass","5, pass"'))) == [("Red", TURN, True)]


def test_a_sheet_gives_no_order_in_which_a_purchase_could_be_early():
    (finding,) = validate(sheet('"5, score","2, score","4, pass"')).findings
    assert (finding.player, finding.can_stand) == ("Blue", False)


def test_a_judge_lets_it_stand_and_the_game_is_saved_and_read_back(tmp_path):
    (path := tmp_path / "game.txt").write_bytes(record(WRONG_TIE))
    ruled = append_ruling(path, "stand", 4, by="Judge")
    for saved in path, ruled.dumps(), to_record(ruled).encode():
        report = validate(saved)
        assert (report.verdict, report.findings[0].excused) == ("consistent", "let stand")
        assert report.whole.standings() == ruled.standings()
    assert Match.loads(ruled.dumps(), verify=False).state == ruled.state


def test_play_still_refuses_both():
    tie = validate(record("Red 5; Blue 2; Green 5")).match
    assert tie.check("Red", "score").rule == TURN
    assert tie.play("Green", "score").check("Blue", "pass").rule == TURN


@pytest.mark.parametrize(
    ("name", "found"), [("tie", [("Red", TURN, False)]), ("purchase", [("Blue", TURN, False)])]
)
def test_a_log_that_an_earlier_release_halted_is_judged_as_it_was(name, found):
    path = HERE / f"halted-at-a-{name}.jsonl"
    report = validate(path)
    assert (faults(report), report.whole.dumps()) == (found, path.read_bytes())


@pytest.mark.parametrize("seed", range(6))
def test_two_purchases_in_the_other_order_give_one_fault_and_the_same_end(seed):
    match = play_on(Match.new("talent-show", FOUR.split(", "), seed=str(seed)), 90, seed)
    written = [*lines(match)]
    is_purchase = [line.split()[1] in ("recruit", "step", "pass") for line in written]
    pairs = [n for n in range(len(written) - 1) if is_purchase[n] and is_purchase[n + 1]]
    n = random.Random(seed).choice(pairs)
    written[n : n + 2] = written[n + 1], written[n]
    report = validate(text(header(match), written), components="stand-in")
    assert faults(report) == [(written[n].split()[0], TURN, True)]
    assert (fact(report, "points"), fact(report, "coins")) == tuple(
        [each[name] for each in match.standings().values()] for name in ("points", "coins")
    )
