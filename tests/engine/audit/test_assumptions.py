"""A finding that rests on an option which a typed record leaves out says so."""

import random
import re

import pytest

from eventcore import decision, explain, to_record, validate
from eventcore._audit import assumptions
from tests.disputes import played, record

# On Snoopy's side, Red's first score collects the two coins that the step at line 8 needs.
STEP = """game: talent-show
players: Red, Blue
Red 5, Olaf 3, Blue 4
Red scores
Blue passes
Red 4, Olaf 7, Blue 5
Blue buys 7
Red step
Olaf 2
"""
NOTE = (
    "The record does not give the option 'board', so board=woodstock was assumed. With board=snoopy, the "
    "finding at line 8 goes, and no finding is left. If that is how the game was played, add the line "
    "'board: snoopy' below 'game:'."
)


def on_options(notes):
    return [note for note in notes if "was assumed" in note]


def said(text, **how):
    return on_options(validate(text.encode() if isinstance(text, str) else text, **how).notes)


def with_line(text, line):
    return text.replace("players:", f"{line}\nplayers:")


def test_the_finding_stays_and_the_first_note_says_what_to_type():
    report = validate(STEP.encode())
    assert (report.verdict, [each.rule for each in report.findings]) == ("illegal", ["talent-show/step"])
    assert on_options(report.notes) == [report.notes[0]] == [NOTE]
    assert validate(with_line(STEP, "board: snoopy").encode()).findings == ()


@pytest.mark.parametrize("eyes", [{}, {"public": True}, {"viewer": "Blue"}])
def test_a_decision_and_an_explanation_say_so_at_the_move(eyes):
    decided, explained = decision(STEP.encode(), **eyes), explain(STEP.encode(), 8, **eyes)
    assert on_options(decided.notes) == on_options(explained.notes) == [NOTE]
    for explanation in (*decided.explanations, explained):
        assert [(each.option, each.value, each.changes) for each in explanation.readings] == [
            ("board", "snoopy", "legality")
        ]


@pytest.mark.parametrize("line", ["board: woodstock", "options: board=woodstock"])
def test_an_option_that_is_given_was_not_assumed(line):
    assert said(with_line(STEP, line)) == []


def test_a_log_and_a_what_if_assume_nothing():
    assert said(validate(STEP.encode()).whole.dumps()) == said(STEP, options={"tied_lead": "all"}) == []


def test_a_fault_that_was_let_stand_has_the_note_too():
    assert said(f"{STEP}ruling stand 8 by Judge\n") == [NOTE]


@pytest.mark.parametrize(
    "lines",
    [
        ["Red 3 to 4"],
        ["Red 3", "ruling stand 1 by Judge"],
        ["Red 3", "Blue flies"],
        # With refill=moves the second move is right, but the first is wrong.
        ["Red refill1 to 1", "Blue 5", "Red 2 to 9"],
    ],
)
def test_a_finding_that_no_option_clears_has_no_note(lines):
    assert (validate(record(*lines)).ok, said(record(*lines))) == (False, [])


def test_a_value_that_brings_an_earlier_fault_clears_nothing():
    lines = ["Red 3", "Blue pop Red", "Red refill1 to 3", "Blue pop Red", "Red refill2 to 5"]
    assert (len(validate(record(*lines)).findings), said(record(*lines))) == (1, [])


def test_other_findings_are_told_apart_from_those_that_go():
    text = record("Red 3 to 4", "Blue pop Red", "Red refill2 to 6")
    (note,) = said(text)
    assert "With refill=moves, the finding at line 6 goes, but line 4 has a finding." in note
    assert [len(on_options(explain(text, n).notes)) for n in (1, 3)] == [0, 1]
    assert [len(each.readings) for each in decision(text).explanations] == [0, 1]


def test_a_move_that_is_noted_in_part_is_read_anew_under_the_other_value():
    (note,) = said(record("Red 3", "Blue pop Red", "Red refill2", "Blue 1", "Red 1 to 6"))
    assert "With refill=moves, the finding at line 8 goes" in note


def test_a_setting_is_assumed_as_well():
    (note,) = said("game: bridge\nplayers: North, East, South, West\nEast 1S\nSouth pass\n")
    assert "so dealer=north was assumed. With dealer=east," in note


def test_a_view_is_told_nothing_that_rests_on_a_hidden_card():
    lines = ("Red 3", "Blue pop Red", "Red refill2 to 5", "Blue 1")
    honest, cheating = (record(*lines[:3], f"Red draws {card}", lines[3], "Red shows 1 2 4") for card in "16")
    assert said(honest) != said(cheating)
    seen = [on_options(decision(each, public=True).notes) for each in (honest, cheating)]
    assert seen[0] == seen[1] != []


def test_a_record_that_is_too_long_to_try_says_that(monkeypatch):
    monkeypatch.setattr(assumptions, "_LONGEST", 7)
    assert ["were not tried" in note for note in said(STEP)] == [True]


@pytest.mark.parametrize(
    ("game", "name", "value"),
    [
        ("peng", "refill", "moves"),
        ("peng", "leftover", "any"),
        ("talent-show", "board", "snoopy"),
        ("talent-show", "draw", "when_empty"),
        ("talent-show", "olaf_seat", "last"),
    ],
)
def test_a_game_whose_option_was_not_written_down_is_never_accused_in_silence(game, name, value):
    accused = 0
    for seed in map(str, range(6)):
        match = played(game, seed, players=2, options={name: value})
        text = to_record(match.view(None) if random.Random(seed).random() < 0.5 else match)
        report = validate(re.sub(r"options:.*\n", "", text).encode())
        accused += not report.ok
        assert report.ok or any(f"add the line '{name}: {value}'" in note for note in report.notes)
    assert accused


@pytest.mark.parametrize("game", ["peng", "talent-show"])
def test_the_quick_proof_never_costs_a_note(monkeypatch, game):
    texts = []
    for seed, option in enumerate(played(game, moves=0).game.options * 2):
        match = played(game, str(seed), players=2, moves=40, options={option.name: option.values[-1]})
        texts.append(re.sub(r"options:.*\n", "", to_record(match)))
    quick = [said(text) for text in texts]
    monkeypatch.setattr(assumptions, "has_the_same_faults", lambda *_: False)
    assert [said(text) for text in texts] == quick
    assert any(quick)
