"""A false check is counted out, and an edit is named only if it clears the whole record."""

import random
import re
from itertools import product

import pytest

from eventcore import Match, decision, explain, pages
from eventcore._audit import checks
from tests.disputes import record
from tests.mishaps import header, lines
from tests.stand_ins import validate
from tests.support import COLOURS, play_on, run

SHOW = "game: talent-show; players: Red, Blue, Green; components: stand-in; board: woodstock"
ROUNDS = "Red 5; Blue 4; Green 2; Red score; Blue recruit 1+; Green pass; Red 4; Blue 3; Green 1; Red score"


def show(moves, head=SHOW):
    return f"{head}; {moves}".replace("; ", "\n").encode()


def edits(report):
    """Those that the findings name."""
    named = re.search(
        "one edit clears every finding: (.*?)\\.( Other|$)", " ".join(f.message for f in report.findings)
    )
    return named[1].split("; or ") if named else []


def edited(text, edit):
    """The record as a person would edit it."""
    rows = ["", *text.decode().split("\n")]
    if swap := re.fullmatch(r"swap lines (\d+) and (\d+)", edit):
        a, b = map(int, swap.groups())
        rows[a], rows[b] = rows[b], rows[a]
    else:
        n, new, old = re.fullmatch(r"on line (\d+), write '(.*)' for \w+'s '(.*)'", edit).groups()
        rows[int(n)], count = re.subn(rf"(?<= ){re.escape(old)}(?= |$)", new, rows[int(n)], count=1)
        assert count == 1
    return "\n".join(rows[1:]).encode()


def test_the_finding_counts_the_number_out():
    (finding,) = validate(show(f"{ROUNDS}; check Blue coins 7")).findings
    assert finding.workings == (
        "Blue's coins at the start: 0.",
        "Line 8, from 0 to 4: Red scores; Blue gains 4 coins.",
        "Line 9, from 4 to 0: Blue recruits 1+, paying 4 coins.",
        "Line 14, from 0 to 3: Red scores; Blue gains 3 coins.",
    )


def test_the_count_begins_at_the_last_check_of_that_fact():
    moves = "Red 3", "check Red space 3", "Blue 1", "check Blue space 1", "Red 2", "check Red space 6"
    assert validate(record(*moves)).findings[0].workings == (
        "Red's space after line 4: 3.",
        "Line 8, from 3 to 5: Red plays 2 and moves to 5, then draws a card.",
    )


def test_each_false_check_of_one_move_has_its_own_count():
    first, second = validate(record("Red 3", "check Blue space 2", "check Red space 4")).findings
    assert first.workings == ("Blue's space at the start: start.", "Nothing has changed that since.")
    assert second.workings[0] == "Red's space at the start: start."


def test_checks_on_one_line_are_told_apart_though_one_name_ends_in_the_other():
    text = b"game: peng\nplayers: Red, Dark Red\ncomponents: stand-in\n"
    log = validate(text + b"check Red space 2\ncheck Dark Red space 2\n").whole.dumps()
    assert [(each.standing, each.workings[0]) for each in validate(log).findings] == [
        (("Red", "space"), "Red's space at the start: start."),
        (("Dark Red", "space"), "Dark Red's space at the start: start."),
    ]


def test_a_ruling_counts_and_a_move_taken_back_does_not():
    rulings = "ruling rewind 0 by Judge", "ruling set Red space 7 by Judge"
    (finding,) = validate(record("Red 3", *rulings, "Red 1", "check Red space 9")).findings
    assert [each.partition(":")[0] for each in finding.workings[1:]] == [
        "Line 6, from start to 7",
        "Line 7, from 7 to 8",
    ]


def test_the_command_the_explanation_and_the_decision_show_the_count(tmp_path):
    (path := tmp_path / "game.txt").write_bytes(show(f"{ROUNDS}; check Blue coins 7"))
    step = "Line 9, from 4 to 0: Blue recruits 1+, paying 4 coins."
    assert step in run("validate", str(path)).stdout
    assert step in explain(path, 10).workings
    assert step in pages.decision(path)


def test_a_log_is_counted_out_by_its_own_lines():
    log = validate(record("Red 3", "check Red space 4")).whole.dumps()
    assert validate(log).findings[0].workings[1].startswith("Line 3, from start to 3")


HANDS = record("Red draws 3 4 pop", "Blue draws 1 2 5", "Red 3", "Red draws 6", "check Red space 4")


def test_an_edit_uses_the_hands_that_were_noted():
    assert edits(validate(HANDS)) == ["on line 6, write '4 to 4' for Red's '3 to 3'"]
    assert edits(validate(HANDS.replace(b"3 4 pop", b"3 5 pop"))) == []


def test_what_others_are_shown_does_not_depend_on_a_hidden_card():
    def shown(text):
        report = validate(text)
        page = pages.decision(decision(text, components="stand-in"), markdown=True)
        return (
            report.view("Blue").findings,
            report.view(None).findings,
            report.without_secrets().findings,
            page,
        )

    seen = shown(HANDS)
    assert seen == shown(HANDS.replace(b"3 4 pop", b"3 5 pop").replace(b"draws 6", b"draws 1"))
    assert seen[0][0].workings[1] == "Line 6, from start to 3: Red plays 3 and moves to 3, then draws a card."


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        (
            show("Red 5; Blue 4; Green 2; Red score; check Blue coins 3"),
            "on line 6, write '3' for Blue's '4'",
        ),
        (show("Red 5; Blue 4; Green 2; check Red points 5; Red score"), "swap lines 8 and 9"),
        (show("Red 5; Blue 4; Green 2; Red score; check Red points 0"), "swap lines 8 and 9"),
        (
            record("Red 3", "Blue 1", "check Red space 2", "Red 2", "Blue 1", "check Red space 5"),
            "swap lines 4 and 7",
        ),
        (
            show("Red 1; Olaf 5; Blue 2; check Olaf points 6", SHOW.replace(", Green", "")),
            "on line 6, write '6' for Olaf's '5'",
        ),
        (
            record("Red draws 3 4 pop", "Red 3", "Red draws 6", "check Red hand 4 pop 5"),
            "on line 6, write '5' for Red's '6'",
        ),
        (
            show("passes: omitted; Red 5; Blue 4; Green 2; Red score; Red 4; Blue 1; check Blue coins 3"),
            "on line 7, write '3' for Blue's '4'",
        ),
    ],
)
def test_one_card_or_one_swap_is_named(text, edit):
    assert edits(validate(text)) == [edit]
    assert validate(edited(text, edit)).findings == ()


def test_a_card_in_a_sheet_is_named():
    head = "game,talent-show\nplayers,Red,Blue,Green\nboard,woodstock\nRound,Red,Blue,Green\n"
    sheet = f'{head}1,"5, score",4,2\ncheck Blue coins 3\n2,"4, score",1,1\n'
    assert edits(validate(sheet.encode())) == ["on line 5, write '3' for Blue's '4'"]


@pytest.mark.parametrize(
    "later",
    [
        "Blue recruit 1+",  # It needs the four coins.
        "Blue pass; Green recruit 7",  # No edit of Blue's card pays for that.
        "Blue pass; Green pass; Red 4; Blue 3; check Blue discard 4",
        "Blue pass; Purple pass",
    ],
)
def test_an_edit_that_leaves_or_makes_another_finding_is_not_named(later):
    report = validate(show(f"Red 5; Blue 4; Green 2; Red score; check Blue coins 3; {later}"))
    assert report.findings[0].rule == "core/claim"
    assert edits(report) == []


def test_a_fault_that_was_let_stand_is_not_in_the_way():
    text = record("Red 3 to 4", "ruling stand 1 by Judge", "Blue 1", "check Blue space 2")
    assert "on line 6, write '2 to 2' for Blue's '1 to 1'" in edits(validate(text))


def test_three_edits_are_named_at_most():
    report = validate(
        record("Red 1", "Blue 1", "Red 1", "Blue 1", "Red 2", "Blue 2", "Red 2", "check Red space 7")
    )
    assert len(edits(report)) == 3
    assert report.findings[0].message.endswith("Other edits may do so too.")


def test_past_the_budget_no_edit_is_named(monkeypatch):
    monkeypatch.setattr(checks, "EDIT_STEPS", 2)
    (finding,) = validate(HANDS).findings
    assert finding.message.endswith("but the game gives 3.")


def test_no_edit_is_tried_unless_a_check_is_false(monkeypatch):
    monkeypatch.setattr(checks, "EDIT_STEPS", None)
    assert validate(record("Red 3 to 4", "check Red space 4")).verdict == "illegal"


@pytest.mark.parametrize("seed", range(8))
def test_a_miswritten_card_gets_an_edit_and_every_edit_clears_the_record(seed):
    rng = random.Random(seed)
    match = play_on(Match.new("talent-show", COLOURS[:3], seed=str(seed)), 35, seed)
    checks = [
        f"check {name} {fact} {of[fact]}"
        for name, of in match.standings().items()
        for fact in ("points", "coins")
    ]
    honest = [*header(match), *lines(match, passes=seed % 2), *checks]
    honest[3:3] = ["passes: omitted"] * (1 - seed % 2)
    cards = [n for n, row in enumerate(honest) if re.fullmatch(r"\w+ [1-5]", row)]
    for n, card in product(rng.sample(cards, len(cards)), "12345"):
        text = "\n".join([*honest[:n], f"{honest[n][:-1]}{card}", *honest[n + 1 :]]).encode()
        report = validate(text)
        if {each.rule for each in report.findings} == {"core/claim"}:
            assert edits(report)
            assert all(validate(edited(text, edit)).ok for edit in edits(report))
            return
    pytest.fail("No card could be changed so that only a check shows it.")
