"""Every command and page blames as much as the finding does, and no more."""

import re

import pytest
from playwright.sync_api import expect

from tests.disputes import record
from tests.support import run
from tests.tools.pages import slot

BLAME = re.compile(r"illegal|fault|been broken|was broken|cannot stand|has stopped|could have played", re.I)
QUESTIONS = {
    "play goes on": record("Red 3 to 4", "Blue 2"),
    "judging stops": b"game: talent-show\nplayers: Red, Blue\nBlue 5\nRed 4\nOlaf 3\n",
}


def written(tmp_path, command, source, name):
    (tmp_path / "game.txt").write_bytes(source)
    run(*command.split(), "-o", name, cwd=tmp_path)
    return (tmp_path / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("source", QUESTIONS.values(), ids=QUESTIONS)
def test_an_open_question_accuses_nobody_at_the_terminal_or_in_a_decision(tmp_path, source):
    told = [written(tmp_path, "decision game.txt", source, "decision.md")]
    for command in ("validate game.txt", "replay game.txt", "explain game.txt --at 1"):
        told.append(run(*command.split(), cwd=tmp_path).stdout)
    for words in told:
        assert ("undecided" in words, BLAME.findall(words)) == (True, [])


@pytest.mark.parametrize("source", QUESTIONS.values(), ids=QUESTIONS)
@pytest.mark.parametrize("command", ["export game.txt", "diff game.txt game.txt"])
def test_an_open_question_accuses_nobody_on_a_page(visit, tmp_path, command, source):
    page = visit(written(tmp_path, command, source, "page.html"))
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        words = page.inner_text("body")
        assert ("no result until the open question" in words, BLAME.findall(words)) == (True, [])
        expect(page.locator(".bad")).to_have_count(0)


def test_a_fault_with_several_suspects_is_not_put_on_the_move_that_proves_it(visit, tmp_path):
    # Each pop says that the hand holds only pops, and the box has too few for all three.
    pops = ("components: stand-in", "Red pop", "Blue pop", "Green pop")
    source = record(*pops, players="Red, Blue, Green", options="idle_pop=last_resort")
    page = visit(written(tmp_path, "export game.txt", source, "page.html"), "#move=3")
    expect(slot(page, "told").locator(".tag")).to_have_text("a rule was broken at or before this move")
    decided = written(tmp_path, "decision game.txt", source, "decision.md")
    assert "A rule was broken at or before move 3" in decided


def test_a_fault_that_may_lie_in_a_later_move_says_so(tmp_path):
    lines = ("components: stand-in", "Red ?", "Blue 1", "Red 1 to 1", "Red shows 2 3")
    decided = written(tmp_path, "decision game.txt", record(*lines, options="idle_pop=last_resort"), "d.md")
    assert "A rule was broken at move 1 or elsewhere" in decided
