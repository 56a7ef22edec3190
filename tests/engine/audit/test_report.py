"""What a viewer may be shown of a report."""

import pytest

from eventcore import Match, validate
from tests.engine.validation.short import PENG, judged
from tests.keys import public, signed_on
from tests.support import lines_of, random_game, rehashed

HIDDEN_FAULT = b"game: peng\nplayers: Red, Blue\nRed draws 1 2 3\nBlue draws 4 5 6\n\nRed 6\n"


def test_a_fault_that_rests_on_a_hand_is_told_in_full_only_to_its_holder():
    report = validate(HIDDEN_FAULT)
    (own,), (public,) = report.view("Red").findings, report.view(None).findings
    assert (own.line, own.rule, own.allowed) == (6, "peng/hand", ("1 to 1", "2 to 2", "3 to 3"))
    assert (public.line, public.rule, public.allowed) == (6, "core/events", ())
    assert report.view(None).whole.standings()["Red"]["hand"] == [None] * 3
    assert report.view("Red").match.version == 0


def test_the_cause_of_an_unreadable_line_is_withheld():
    seen = validate(b"game: peng\nplayers: Red, Blue\nRed 3\nRed draws popp\n").view("Blue")
    assert seen.verdict == "unreadable"
    assert "pop" not in seen.findings[0].message


def test_a_viewer_cannot_know_that_a_game_is_valid():
    seen = validate(random_game(moves=5)).view("Blue")
    assert (seen.verdict, seen.whole.viewer, seen.findings) == ("consistent", "Blue", ())
    assert seen.view("Blue") is seen


def test_a_viewer_is_told_each_fault_at_its_line_of_the_record():
    lines = ["winner: Blue", "", "Red 1 to 2", "", "Blue 2", "Red 1 to 9", "", "Blue resigns"]
    report = validate("\n".join(["game: peng", "players: Red, Blue", *lines]).encode())
    seen = report.view("Blue")
    assert sorted((each.line, each.rule) for each in seen.findings) == [
        (3, "core/result"),
        (5, "peng/distance"),
        (8, "peng/distance"),
    ]
    assert seen.match.version == 0


def test_a_viewer_sees_the_game_past_a_fault_that_was_let_stand():
    seen = validate(b"game: peng\nplayers: Red, Blue\nRed 1 to 2\nruling stand 1 by Judge\nBlue 2").view(None)
    assert (seen.verdict, seen.match.version) == ("consistent", 3)


def test_a_report_without_a_game_is_the_same_for_all():
    report = validate(b"game: chess")
    assert (report.view("Red"), report.keys, report.unsigned) == (report, {}, ())


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Red 1 to 2 | check Red space 5 | check Blue space 5", [3, 4, 5]),
        ("winner: Blue | check Red space 5 | Blue resigns", [3, 4]),
        ("check Red space 5 | Red 1 to 2", [3, 4]),
    ],
    ids=["of one move", "of the result and the set-up", "of the set-up and a move"],
)
def test_faults_that_a_viewer_sees_keep_their_own_lines(lines, expected):
    report = judged(PENG + lines)
    assert [each.line for each in report.findings] == expected
    seen = sorted((each.line, each.message) for each in report.view("Blue").findings)
    assert seen == [(each.line, each.message) for each in report.findings]


def test_a_fault_whose_cause_is_hidden_is_told_at_the_line_of_that_cause():
    report = judged(PENG + "Red draws 1 2 3 | Blue draws 4 5 6 | Red 1 to 2 | Red draws 1 | Blue 1")
    assert [(each.line, each.rule) for each in report.view(None).findings] == [
        (5, "peng/distance"),
        (7, "core/events"),
    ]


def test_a_viewer_sees_no_play_after_a_fault_that_cannot_stand():
    lines = lines_of(judged(PENG + "Red 1 | Blue 2").whole)
    lines[2]["events"][0]["to"] = "9"
    seen = validate(rehashed(lines)).view("Blue")
    assert [facts["space"] for facts in seen.whole.standings().values()] == ["start", "start"]


def test_a_viewer_keeps_a_move_that_holds_though_a_slip_follows_it():
    assert judged(PENG + "Red 3 | Blue draws 4").view("Blue").match.version == 1


def test_the_first_move_is_listed_if_it_is_unsigned():
    match = Match.new("peng", ["Red", "Blue"], seed="keys", keys=public("Blue"))
    assert validate(signed_on(match, 2)).unsigned == (1,)
