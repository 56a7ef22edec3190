"""Where the search stops assuming."""

from eventcore._infer.gaps import candidates
from tests.engine.validation.short import OLAF, SHOW, faults


def test_no_more_passes_are_assumed_in_a_row_than_the_limit(monkeypatch):
    needs_two = SHOW + "passes: omitted | Red 5 | Blue 4 | Green 2 | Red score | Red 4"
    monkeypatch.setattr(candidates, "PASSES", 2)
    assert faults(needs_two) == []
    monkeypatch.setattr(candidates, "PASSES", 1)
    assert [line for line, _, _ in faults(needs_two)] == [8]


def test_no_more_reveals_are_guessed_for_a_move_than_the_limit(monkeypatch):
    assert faults(OLAF + "Red ?") == []
    monkeypatch.setattr(candidates, "_GUESSES", 0)
    assert faults(OLAF + "Red ?") == [(3, "core/draw", None)]
