"""What `play` asks, tells and lets a person take back, on a pseudo-terminal."""

import pytest

from eventcore import Match, validate
from tests.tools.terminals import on_a_terminal, until

AGAINST_A_BOT = ("--bot", "Blue=random", "--seed", "table")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def move(child, path):
    match = Match.load(path)
    child.sendline(match.format_move(match.legal_moves()[0]))


def test_each_turn_says_what_is_asked_and_the_rules_read_as_prose(path):
    with on_a_terminal("play", "talent-show", *AGAINST_A_BOT, "-o", path, env={"COLUMNS": "60"}) as child:
        assert "Red is to perform a card" in until(child, "Red> ")
        move(child, path)
        asked = until(child, "Red> ")
        assert "Red is to score or remove a card" in asked or "Red is to recruit, step or pass" in asked
        child.sendline("rules")
        prose = until(child, "Red> ")
    lines = prose.splitlines()
    assert max(map(len, lines)) < 60
    assert next(line for line in lines[1:] if line) == "Game Setup"
    assert "talent-show/" not in prose
    for rule in Match.load(path).game.rules:
        assert rule.text[1:] in " ".join(prose.split())


def test_undo_takes_back_ones_move_and_the_bots_reply_and_erases_nothing(path):
    with on_a_terminal("play", "peng", *AGAINST_A_BOT, "-o", path) as child:
        until(child, "Red> ")
        for _ in range(2):
            move(child, path)
            until(child, "Red> ")
        for kept in (2, 0):
            child.sendline("undo")
            assert f"Red takes the game back to just after entry {kept}" in until(child, "Red> ")
            match = Match.load(path)
            assert match.standings() == match.at(kept).standings()
        child.sendline("undo")
        assert "There is no move to take back." in until(child, "Red> ")
    assert (match.version, match.taken_back, validate(path).verdict) == (6, ((1, 5),), "valid")


def test_between_people_a_take_back_needs_agreement_and_opens_no_hand(path):
    with on_a_terminal("play", "peng", "--players", "Red,Blue", "--seed", "table", "-o", path) as child:
        until(child, "Pass the keyboard to Red")
        child.sendline()
        until(child, "Red> ")
        move(child, path)
        until(child, "type undo.")
        for answer, next_player in (("n", "Blue"), ("y", "Red")):
            child.sendline("undo")
            until(child, "Does everybody agree to take back Red's move 1?")
            child.sendline(answer)
            assert "balloon" not in until(child, f"Pass the keyboard to {next_player}")
    match = Match.load(path)
    assert (match.turn, match.version, match.entry(2).ruling.by) == ("Red", 2, "The table")
