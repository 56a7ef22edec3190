"""Ways in which a replay page could tell a judge or a player something false."""

import pytest
from playwright.sync_api import expect

from eventcore import Match
from tests.disputes import DISPUTES, OPEN_HANDS, record
from tests.keys import signed_game, signer
from tests.support import REPLAYS, as_bytes, lines_of, play_on, random_game, run
from tests.tools.pages import assert_shows, diff_of, html_of, slot

SHORT_SHOW = {"Red": {"points": 45}}


def winners_on_the_board(page, side=""):
    tiles = slot(page, f"board{side}").locator("[data-seat]", has_text="wins!")
    return tiles.evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.seat))")


@pytest.mark.parametrize(("game", "start"), [("peng", {"Red": {"space": "27"}}), ("talent-show", SHORT_SHOW)])
def test_after_an_award_or_an_abandon_the_overruled_player_no_longer_wins(visit, game, start):
    won = random_game(game, position=start)
    seat = won.players.index(won.winners[0])
    other = (seat + 1) % 3
    ruled = won.with_ruling("award", won.players[other], by="Judge").with_ruling("abandon", by="Judge")
    page = visit(html_of(ruled.view(None)), f"#move={won.version}")
    expect(slot(page, "related")).to_contain_text(f"awards the game to {won.players[other]}")
    for winners in ([seat], [other], []):
        assert winners_on_the_board(page) == winners
        page.keyboard.press("ArrowRight")
    page = visit(diff_of(won, ruled.at(won.version + 1)))
    assert (winners_on_the_board(page, "-a"), winners_on_the_board(page, "-b")) == ([seat], [other])


@pytest.mark.parametrize(("damage", "name"), [("edit", "Move 20"), ("tear", "Line 22")])
def test_a_damaged_line_is_marked_as_itself_and_not_on_the_move_before(visit, damage, name):
    lines = lines_of(Match.load(REPLAYS / "peng-photo-finish.jsonl"))
    lines[21]["time"] = "19:02"
    page = visit(html_of(as_bytes(lines) if damage == "edit" else as_bytes(lines[:22])[:-30]))
    for viewpoint in ("all", "public"):
        page.get_by_label("Viewpoint").select_option(viewpoint)
        slot(page, "marks").get_by_role("link").click()
        expect(slot(page, "marks").locator("b")).to_have_text([name])
        expect(slot(page, "name")).to_have_text(name)
        expect(page.locator("#moves a:has(.finding.bad) > b")).to_have_text(["20"])
        expect(page.locator("#moves a:has(.finding.bad) .seat")).to_have_count(0)
        expect(slot(page, "result")).to_contain_text("as far as the file can be read and trusted")


def test_notes_outlive_nested_rewinds_and_a_rewind_that_was_taken_back_is_struck_out(visit):
    match = random_game(moves=6).with_ruling("note", 5, by="Judge", reason="First")
    match = match.with_ruling("rewind", 4, by="Judge", reason="Inner")
    match = play_on(match.with_ruling("note", 5, by="Judge", reason="Second"), 1)
    page = visit(html_of(match.with_ruling("rewind", 2, by="Judge", reason="Outer")), "#move=5")
    expect(slot(page, "notes")).to_contain_text("Entries 3-6, 8 and 10 were taken back")
    expect(page.locator("#moves a:has(.undone) > b")).to_have_text(["3", "4", "5", "6", "8", "10"])
    for reason, line in (("First", "none"), ("Inner", "line-through"), ("Second", "none"), ("Outer", "none")):
        expect(slot(page, "marks").get_by_text(reason)).to_have_css("text-decoration-line", line)
    expect(slot(page, "related").locator("b")).to_have_text(["Ruling 7", "Ruling 9", "Ruling 11"])
    expect(page.locator("#moves [aria-current]")).to_contain_text("see rulings 7 and 9")


def test_moves_that_were_taken_back_are_veiled_in_the_chart(visit):
    match = play_on(random_game(moves=9).with_ruling("rewind", 5, by="Judge"), 10)
    page = visit(html_of(match))
    plot, veil = page.locator(".plot").bounding_box(), page.locator(".veil").first.bounding_box()
    ends = [(veil["x"] + part - plot["x"]) / plot["width"] * 20 for part in (0, veil["width"])]
    assert ends == pytest.approx([5, 10], abs=0.1)
    expect(slot(page, "chart")).to_contain_text("taken back")


def test_the_diff_page_tells_rewinds_faults_the_cause_and_every_difference(visit, tmp_path):
    folder = tmp_path / "private-folder"
    folder.mkdir()
    notes = (DISPUTES / "miscount.txt").read_text(encoding="utf-8")
    (folder / "again.txt").write_text(notes + "ruling rewind 6 by Judge: Miscounted\nRed 6 to s2\nBlue 3\n")
    run("diff", "-", folder / "again.txt", "-o", tmp_path / "diff.html", input=notes)
    html = (tmp_path / "diff.html").read_text(encoding="utf-8")
    assert "private-folder" not in html
    page = visit(html)
    expect(page.locator("header")).to_contain_text("They part after 6 shared moves: the moves differ.")
    expect(slot(page, "faults-a")).to_contain_text("Line 11: Red cannot end on s3")
    expect(slot(page, "notes-b")).to_contain_text("Taken back, and not compared: moves 7-19.")
    expect(slot(page, "notes-b")).to_contain_text("Miscounted")
    expect(slot(page, "heads").locator("bdi")).to_have_text(["-", "again.txt"])
    expect(slot(page, "differences").locator(".cell:nth-child(2) > b")).to_have_text(
        [*map(str, range(7, 20))]
    )


def test_a_move_that_one_record_lacks_does_not_put_the_rest_out_of_step(visit):
    moves = ["Red 1", "Blue 2", "Red 3", "Blue 4", "Red 5", "Blue 6"]
    page = visit(diff_of(record(*moves), record(*moves[:2], *moves[3:])))
    expect(slot(page, "differences").get_by_role("link")).to_have_count(1)
    expect(slot(page, "told-b")).to_contain_text("Nothing here.")
    page.keyboard.press("ArrowRight")
    for side in "ab":
        expect(slot(page, f"told-{side}")).to_contain_text("Blue plays 4")


def test_keys_step_the_replay_after_the_mouse_has_used_a_control(visit):
    match = random_game(moves=20)
    page = visit(html_of(match), "#move=7")
    menu = page.get_by_label("Viewpoint")
    menu.select_option("2")
    for key in ("ArrowRight", "ArrowDown", "ArrowUp", "ArrowUp", "a", "ArrowRight"):
        menu.focus()
        page.keyboard.press(key)
    assert_shows(page, match.view("Blue").at(9))
    page.get_by_role("button", name="Previous move").click()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert int(page.get_by_role("slider").input_value()) >= 8


def test_the_keyboard_alone_still_chooses_a_viewpoint_and_presses_a_button(visit):
    match = random_game(moves=5)
    page = visit(html_of(match))
    for key in ("Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Next move").focus()
    page.keyboard.press("Space")
    assert_shows(page, match.view("Red").at(2))


def test_an_address_opens_on_a_player_by_name_and_never_on_all_hands_by_mistake(visit):
    match = random_game(moves=6).with_ruling("note", 3, by="Judge")
    page = visit(html_of(match), "#as=Blue")
    assert_shows(page, match.view("Blue").at(0))
    expect(slot(page, "marks").get_by_role("link")).to_have_attribute("href", "#move=7&as=2")
    for asked, viewer in (("green", "Green"), ("Bleu", None), ("constructor", None), ("", None)):
        page.goto(f"{page.url.partition('#')[0]}#move=2&as={asked}")
        assert_shows(page, match.view(viewer).at(2))
        expect(page.locator("#notice")).to_contain_text("" if viewer else f'no player "{asked}"')


def test_a_player_who_is_named_like_another_seat_gets_their_own_hand(visit):
    match = Match.new("peng", ["2", "1"], seed="numbers")
    page = visit(html_of(match), "#as=2")
    assert_shows(page, match.view("@1"))
    page.goto(page.url.partition("#")[0] + page.locator("#link").get_attribute("href"))
    assert_shows(page, match.view("@1"))


def test_a_false_claim_does_not_call_the_move_before_it_illegal(visit):
    page = visit(html_of(record("Red 3", "check Red space 4")))
    expect(page.locator("#moves .tag")).to_have_text(["illegal claim"])


def test_the_page_says_why_the_board_is_frozen(visit):
    page = visit(html_of(OPEN_HANDS + "Blue 6\nRed 4\n"), "#move=5")
    expect(slot(page, "commentary")).to_contain_text(
        "The fault at move 4 cannot stand: play goes on only after a rewind to 3 or before. "
        "The board is frozen."
    )
    for name in ("status", "result"):
        expect(slot(page, name)).to_have_text("Play has stopped at move 4.")


def test_the_talent_show_is_listed_by_round_and_a_tie_is_told(visit):
    moves = "Red 5\nBlue 5\nGreen 3\nBlue score\nBlue 1\n"
    page = visit(
        html_of(f"game: talent-show\nplayers: Red, Blue, Green\npasses: omitted\n{moves}"), "#move=3"
    )
    expect(page.locator("#moves h3")).to_have_text(["Round 1", "Round 2"])
    expect(page.locator("#moves h3 + a > b")).to_have_text(["1", "7"])
    expect(slot(page, "commentary")).to_contain_text("Red and Blue tie at 5")
    faded = slot(page, "board").locator('[data-seat]:has([opacity="0.5"])')
    assert faded.evaluate_all("tiles => tiles.map(tile => tile.dataset.seat)") == ["0", "2"]


def test_positions_corrections_leavers_and_assumed_moves_are_shown(visit):
    lines = [
        "position Red space 14",
        "Red draws 1 2 3",
        "Red 3",
        "Blue ?",
        "Green resigns",
    ]
    source = record(*lines, "ruling set Red space 16 by Judge", players="Red, Blue, Green")
    page = visit(html_of(source), "#move=4")
    expect(slot(page, "notes")).to_contain_text("From a position: Red space 14.")
    expect(slot(page, "commentary")).to_have_text("Before that: space 17.")
    expect(slot(page, "standings").locator("tr", has_text="has left")).to_contain_text("Green")
    expect(page.locator("#moves a:has(.tag:text-is('assumed')) > b")).to_have_text(["2"])


def test_times_are_shown_to_all_and_remarks_only_with_every_hand(visit):
    page = visit(html_of(record("19:02 Red 3 # <b>kept</b> the 1")), "#move=1")
    expect(slot(page, "asides").locator("span")).to_have_text(["19:02", "<b>kept</b> the 1"])
    for viewpoint in ("1", "public"):
        page.get_by_label("Viewpoint").select_option(viewpoint)
        expect(slot(page, "asides")).to_have_text("19:02")
        expect(page.locator("#moves")).not_to_contain_text("kept")


def test_a_false_result_is_marked_at_its_line_and_on_no_move(visit):
    page = visit(
        html_of(record("Red draws 1 2 3", "Red 3", "Blue resigns", "Blue wins")), "#move=9&as=public"
    )
    expect(slot(page, "name")).to_have_text("Line 7")
    expect(slot(page, "faults")).to_contain_text("The record claims that Blue wins, but Red wins.")
    expect(slot(page, "verdict")).to_have_text("illegal")


def test_the_page_says_who_signed_and_who_did_not(visit):
    match = signed_game(moves=1)
    match = match.play("Blue", match.legal_moves()[0], by="clock", time="19:05")
    match = match.with_ruling("note", 2, by="Judge", signature=signer("Judge"))
    page = visit(html_of(match), "#as=public")
    stamps = ["signed by Red", "19:05, made for Blue by clock, and not signed", "signed by Judge"]
    expect(page.locator("#moves .stamp")).to_have_text(stamps)
