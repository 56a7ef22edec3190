"""Stepping through the pages in Chromium."""

from xml.etree.ElementTree import canonicalize

import pytest
from playwright.sync_api import expect

from eventcore import Match, diff, register, validate
from tests.games import sealed_bids
from tests.support import GAMES, ROOT, play_on, random_game, run
from tests.tools.pages import MARKUP, assert_shows, diff_of, html_of, needs_axe, slot, violations

pytestmark = pytest.mark.slow

FAULTS = {"peng": "safe-zone", "talent-show": "cost"}


def faulty(game):
    return (ROOT / f"tests/cases/{game}/illegal-{FAULTS[game]}.txt").read_bytes()


def branches(game):
    a = random_game(game, moves=20)
    b = next(b for seed in range(1, 99) if diff(a, b := play_on(a.at(9), 6, seed)).parted_at == (10, 10))
    return a, b


@pytest.mark.parametrize("game", GAMES)
def test_an_exported_game_steps_seeks_and_switches_viewpoint(visit, tmp_path, game):
    match = random_game(game, moves=40)
    match.save(tmp_path / "game.jsonl")
    run("export", "game.jsonl", "-o", "game.html", "--with-secrets", cwd=tmp_path)
    page = visit((tmp_path / "game.html").read_text(encoding="utf-8"))
    assert_shows(page, match.at(0))
    page.get_by_role("button", name="Next move").click()
    assert_shows(page, match.at(1))
    page.get_by_role("slider").fill("17")
    assert_shows(page, match.at(17))
    for key, n in (("ArrowLeft", 16), ("End", match.version), ("ArrowRight", match.version), ("Home", 0)):
        page.keyboard.press(key)
        assert_shows(page, match.at(n))
    page.locator("#moves a").nth(12).click()
    assert_shows(page, match.at(12))
    for event in match.entry(12).events:
        expect(slot(page, "rules")).to_contain_text(type(event).rule.cite())
    for label, viewer in (("Player 2: Blue", "Blue"), ("A spectator", None)):
        page.get_by_label("Viewpoint").select_option(label=label)
        assert_shows(page, match.view(viewer).at(12))
        expect(page.locator("#moves a").first).to_contain_text(match.view(viewer).narrate(0))


EVERY_BOARD = """() => [...document.querySelectorAll('#moves a')].map((row) => {
    row.click();
    return new XMLSerializer().serializeToString(document.querySelector('[data-slot=board]').firstChild);
})"""


@pytest.mark.parametrize("game", GAMES)
def test_every_step_unpacks_to_the_drawing_that_was_packed(visit, game):
    match = random_game(game, 2, moves=70).view("Red")
    boards = visit(html_of(match)).evaluate(EVERY_BOARD)
    drawings = [match.at(n).drawing(last_move=True) for n in range(match.version + 1)]
    assert [*map(canonicalize, boards)] == [*map(canonicalize, drawings)]


def test_rulings_and_what_they_took_back_are_marked(visit):
    match = random_game(moves=6).with_ruling("rewind", 4, by="Judge", reason="A card fell")
    page = visit(html_of(match))
    expect(page.locator("#moves a:has(.undone) > b")).to_have_text(["5", "6"])
    slot(page, "marks").get_by_text("A card fell").click()
    assert_shows(page, match)


def test_a_link_leads_to_a_move_and_a_viewpoint(visit):
    match = random_game(moves=20)
    page = visit(html_of(match), "#move=7&as=2")
    assert_shows(page, match.view("Blue").at(7))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#link")).to_have_attribute("href", "#move=8&as=2")
    page.wait_for_url("**/*page.html#move=8&as=2")
    for nonsense, n in (("#move=999", 20), ("#move=-1", 0)):
        page.goto(page.url.partition("#")[0] + nonsense)
        assert_shows(page, match.at(n))


def test_play_runs_to_the_end_and_stops(visit):
    match = random_game(moves=3)
    page = visit(html_of(match), "#move=1")
    # In one go, as the game may have played to its end before a second look.
    assert page.get_by_role("button", name="Play").evaluate("e => (e.click(), e.ariaLabel)") == "Pause"
    assert_shows(page, match)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_click_on_the_chart_seeks(visit):
    match = random_game(moves=20)
    page = visit(html_of(match))
    page.locator(".plot").click()
    assert_shows(page, match.at(10))


@pytest.mark.parametrize("game", GAMES)
def test_markup_in_names_titles_and_reasons_stays_text(visit, game):
    match = play_on(Match.new(game, MARKUP, seed="markup", meta={"title": MARKUP[0]}), 6)
    match = match.with_ruling("note", 1, by=MARKUP[0], reason=" ".join(MARKUP))
    other = match.at(3)
    page = visit(html_of(match), "#move=7")
    assert_shows(page, match)
    expect(page.locator(".seats bdi")).to_have_text(MARKUP)
    assert page.locator("img, u").count() == 0
    page = visit(diff_of(match, other, (MARKUP[0], MARKUP[2])))
    expect(slot(page, "label-a")).to_have_text(MARKUP[0])
    assert page.locator("img, u").count() == 0


@pytest.mark.parametrize("game", GAMES)
def test_two_games_open_side_by_side_where_they_part(visit, game):
    a, b = branches(game)
    page = visit(diff_of(a, b))
    assert_shows(page, a.at(10), "-a")
    assert_shows(page, b.at(10), "-b")
    left, right = (slot(page, f"board-{side}").bounding_box() for side in "ab")
    assert left["x"] + left["width"] < right["x"]
    page = visit(diff_of(a, a.at(9)))
    page.keyboard.press("End")
    assert_shows(page, a, "-a")
    expect(slot(page, "told-b")).to_have_text("No more moves.")


def test_a_remark_does_not_put_the_two_sides_out_of_step(visit):
    a = random_game(moves=6)
    b = a.at(2).with_ruling("note", 1, by="Judge")
    for entry in list(a.entries(after=2))[:2]:
        b = b.play(a.names[entry.seat], entry.move)
    page = visit(diff_of(a, b))
    page.keyboard.press("ArrowLeft")
    assert_shows(page, a.at(4), "-a")
    assert_shows(page, b.at(5), "-b")


def test_a_game_with_no_drawing_is_shown_by_its_standings(visit):
    register(sealed_bids.GAME)
    match = random_game("sealed-bids")
    page = visit(html_of(match), f"#move={match.version}&as=public")
    expect(slot(page, "board")).to_be_hidden()
    expect(page.locator("thead th")).to_have_text(["player", *match.standings()["Red"]])
    expect(slot(page, "status")).to_contain_text(match.winners[0])


@pytest.mark.parametrize("game", GAMES)
def test_a_page_fits_a_phone_and_follows_dark_mode(visit, game):
    match = play_on(Match.new(game, ["W" * 64, "Blue"], seed="phone"), 10)
    page = visit(html_of(match), "#move=9", width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    shade = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    light = page.evaluate(shade)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(shade) < 50 < 200 < light


@needs_axe
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
@pytest.mark.parametrize("kind", [*GAMES, "diff"])
def test_axe_finds_no_violation(visit, kind, width, scheme):
    if kind == "diff":
        a, b = branches("peng")
        page = visit(diff_of(a, b), "", width, scheme)
    else:
        n = validate(faulty(kind)).findings[0].entry
        page = visit(
            html_of(faulty(kind) + b"\nruling note 1 by Judge: Noted\n"), f"#move={n}", width, scheme
        )
    assert violations(page) == []
