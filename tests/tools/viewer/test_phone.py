"""The pages on a screen of 390 by 720."""

import pytest
from playwright.sync_api import expect

from eventcore import Match, validate
from tests.support import GAMES, ROOT, play_on, random_game
from tests.tools.pages import PHONE, diff_of, html_of, slot

pytestmark = pytest.mark.slow

LONG = [f"The Red Hedgehogs of the {side} Side of Town" for side in ("North", "South", "East", "West")]


def assert_in_view(page, *parts):
    bottom = page.locator(".transport").bounding_box()["y"]
    for part in parts:
        box = part.bounding_box()
        assert box["y"] >= 0
        assert box["y"] + box["height"] <= bottom
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


@pytest.mark.parametrize("game", [*GAMES, "bridge"])
def test_the_board_and_the_sentence_are_in_view_together_whatever_the_names(visit, game):
    page = visit(html_of(play_on(Match.new(game, LONG, seed="phone"), 8)), width=PHONE)
    for _ in range(9):
        assert_in_view(page, slot(page, "board"), slot(page, "told"))
        assert slot(page, "board").bounding_box()["height"] > 240
        page.keyboard.press("ArrowRight")
    shortened = slot(page, "board").locator("text", has_text="\u2026").all_text_contents()
    assert len(set(shortened)) == 4


@pytest.mark.parametrize("case", ["peng/illegal-safe-zone", "talent-show/illegal-cost"])
def test_a_finding_opens_with_its_board_sentence_and_message_in_view(visit, case):
    source = (ROOT / f"tests/cases/{case}.txt").read_bytes()
    page = visit(html_of(source), f"#move={validate(source).findings[0].entry}", PHONE)
    gist = (slot(page, "board"), slot(page, "told"), page.locator(".callout > :first-child"))
    assert_in_view(page, *gist)
    page.keyboard.press("Home")
    slot(page, "marks").get_by_role("link").click()
    assert_in_view(page, *gist)


def test_two_compared_moves_are_on_one_screen(visit):
    a = random_game("talent-show", 4, moves=12)
    page = visit(diff_of(a, play_on(a.at(5), 6, seed=3)), width=PHONE)
    assert_in_view(page, *(slot(page, f"{name}-{side}") for name in ("told", "board") for side in "ab"))


@pytest.mark.parametrize("kind", ["replay", "diff"])
def test_every_control_is_44_pixels_or_more_and_a_cut_list_says_so(visit, kind):
    match = random_game(moves=30).with_ruling("note", 2, by="Judge")
    page = visit(html_of(match) if kind == "replay" else diff_of(match, match.at(2)), "#move=2", PHONE)
    sizes = page.locator("a:visible, button:visible, select, input").evaluate_all(
        "all => all.map(each => Math.min(each.offsetWidth, each.offsetHeight))"
    )
    assert min(sizes) >= 44
    cut = "each => each.scrollHeight > each.clientHeight + 2 && getComputedStyle(each).overflowY != 'visible'"
    signs = page.evaluate(
        f"[...document.querySelectorAll('main *')].filter({cut})"
        ".map(each => getComputedStyle(each, '::after').content)"
    )
    assert signs
    assert all("more" in sign for sign in signs)
    page.keyboard.press("End")
    expect(page.locator("#moves")).to_have_attribute("data-more", "above")
