"""What a viewer may be shown of a report."""

from eventcore import validate
from tests.support import random_game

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
