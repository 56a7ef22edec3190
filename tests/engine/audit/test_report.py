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
