"""The desk in Chromium, used by clicks and keys. Every test also fails on a script's error or a dialog."""

import pytest
from playwright.sync_api import expect

from eventcore import validate
from tests.chromium import chromium
from tests.games.bridge.tables import TRICKS, board
from tests.support import ROOT
from tests.tools.desk.desks import PENG, Desk
from tests.tools.pages import AXE, MARKUP, needs_axe

WIDE, PHONE = {"width": 1280, "height": 760}, {"width": 390, "height": 720}
EXAMPLES = ("holdem", "avalon")


class Judge:
    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, name):
        self.page.get_by_role("link", name=name).click()

    def choose(self, **choices):
        for group, label in choices.items():
            within = self.page.get_by_role("group", name=group.replace("_", " "))
            within.get_by_label(label, exact=True).last.click()

    def begin(self, **choices):
        self.follow("Keep score")
        self.choose(**choices)
        self.button("Begin").click()

    def enter(self, *labels):
        """Clicks on each button, and waits until the page says that this is saved."""
        for label in labels:
            self.button(label).click()
            expect(self.page.locator("#saved b")).to_have_text("Saved")

    def enter_another(self, **choices):
        self.button("Another move").click()
        self.choose(**choices)
        self.button("Write it down").click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def rule(self, ruling):
        self.button("Rule on this").click()
        self.choose(Your_ruling=ruling)
        self.enter("Record the ruling")

    def sees(self, verdict):
        expect(self.page.locator("#verdict")).to_have_text(verdict)

    def prints(self, *words):
        self.follow("Decision")
        decision = self.page.frame_locator("iframe").locator("body")
        for each in words:
            expect(decision).to_contain_text(each)
        decision.evaluate("body => void (window.print = () => (body.dataset.printed = 'yes'))")
        self.button("Print").click()
        expect(decision).to_have_attribute("data-printed", "yes")

    def checks(self, words):
        """The screen has those words, no markup of a user's, fits the window and is accessible."""
        expect(self.page.locator("body")).to_contain_text(words)
        expect(self.page.locator("img, u")).to_have_count(0)
        assert self.page.evaluate("document.documentElement.scrollWidth") == self.page.viewport_size["width"]
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run({preload: false, iframes: false, resultTypes: ['violations']})")
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in found["violations"]] == []


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("club")


@pytest.fixture(scope="module")
def desk(folder, tmp_path_factory):
    """Besides our games, it has the manual's examples installed."""
    site = tmp_path_factory.mktemp("site")
    (listed := site / "examples-1.dist-info").mkdir()
    (listed / "METADATA").write_text("Metadata-Version: 2.1\nName: examples\nVersion: 1\n")
    (listed / "entry_points.txt").write_text(
        "[eventcore.games]\n" + "".join(f"{each} = {each}:GAME\n" for each in EXAMPLES)
    )
    with Desk(
        folder, PYTHONPATH=":".join([str(site), *(f"{ROOT}/docs/{each}" for each in EXAMPLES)])
    ) as desk:
        yield desk


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


@pytest.fixture
def judge(page, desk, folder):
    trouble = []

    def note(event):
        trouble.append(event)

    for kind in ("pageerror", "dialog"):
        page.on(kind, note)
    page.set_viewport_size(WIDE)
    page.emulate_media(color_scheme="light")
    page.goto(desk.address)
    yield Judge(page)
    for kind in ("pageerror", "dialog"):
        page.remove_listener(kind, note)
    for each in folder.iterdir():
        each.unlink()
    assert trouble == []


def record_in(folder):
    [path] = folder.glob("*.txt")
    return path


def test_a_game_of_peng_with_a_miscount_is_entered_ruled_on_and_printed(judge, folder):
    judge.begin(Game="Peng!")
    judge.page.locator('.open[data-space="6"]').click()
    judge.enter("I missed it", "6: Walk to s4", "1: Walk to 2", "Undo")
    judge.button("I saw\u2026").click()
    judge.button("5").click()
    judge.enter("Write it down")
    judge.enter_another(Card="5", To="9")
    judge.sees("consistent")
    judge.enter_another(Card="5", To="22")
    judge.sees("undecided")
    judge.enter("The stand-in, as drawn here")
    judge.sees("illegal")
    expect(judge.page.locator(".now")).to_contain_text("Forward 5: s4 > 17 > 18 > 19 > 20 > 21.")
    judge.rule("Play it again")
    judge.enter("5: Walk to 21", "1: Walk to 10", "6: Walk to 27", "1: Walk to 11", "3: Walk to finish")
    judge.prints("Red cannot end on 22", "Red wins.")
    report = validate(record_in(folder))
    assert (report.verdict, report.whole.winners) == ("consistent", ("Red",))
    assert [(each.entry, each.excused) for each in report.findings] == [(5, "taken back")]
    assert "\nBlue ?\nRed 6 to s4\ncheck Blue hand 5 ? ?\n" in record_in(folder).read_text()


def test_a_talent_show_with_an_unpaid_recruit_is_entered_ruled_on_and_printed(judge, folder):
    judge.begin(Game="Peanuts Talent Show!", Box="Stand-in")
    judge.button("Perform 5").click()
    judge.enter("6", "Perform 4")
    judge.enter_another(What="Recruit", Card="20")
    judge.sees("illegal")
    judge.rule("Let it stand")
    judge.sees("consistent")
    judge.prints("Blue cannot recruit 20", "the judge has let that stand")
    assert "\nRed 5\nOlaf reveals 6\nBlue 4\nBlue recruit 20\n" in record_in(folder).read_text()


def test_an_insufficient_bid_is_entered_ruled_on_and_printed(judge, folder):
    judge.begin(Game="Contract Bridge", Who_calls_first="east")
    judge.enter("2\u2660")
    judge.enter_another(What="Bid", Bid="1\u2665")
    judge.sees("illegal")
    judge.rule("Play it again")
    judge.enter("3\u2665", "Pass", "Pass", "Pass", "10\u2666")
    judge.prints("bridge/insufficient-bid", "Judge takes the game back")
    assert record_in(folder).read_text().endswith("\nEast pass\nWest DT\n")


def test_a_board_whose_layout_is_in_doubt_says_what_to_do_and_can_be_ruled_on_once_corrected(judge, folder):
    (path := folder / "board.pbn").write_text(board(play=[*TRICKS[:4], "SA S8 S5 S2", "*"]))
    judge.page.reload()
    judge.follow("board.pbn")
    expect(judge.page.locator(".now")).to_contain_text("If yes: correct the file in a text editor")
    for name in ("Ruling", "Rule on this", "Work on a copy"):
        expect(judge.button(name)).to_have_count(0)
    path.write_text(board(play=[*TRICKS[:4], "S8 S5 S2 SA", "*"]))
    judge.page.evaluate("dispatchEvent(new Event('focus'))")
    judge.sees("valid")
    for name in ("Ruling", "Work on a copy"):
        expect(judge.button(name)).to_be_visible()


NOTES = f"""Peng, table 2. Red, Blue and Green.
Red opened with a 6, then Blue went 4 and Green popped Red.
Red played a 2 and went back to 4. Blue did the thing with the 13 {MARKUP[0]}
Green 3 to 3. Red plays a 3 and ends on 2.
"""


@needs_axe
def test_pasted_notes_are_settled_into_a_record_that_validate_judges_alike(judge, folder):
    judge.follow("Read notes")
    notes = judge.page.get_by_label("Paste the notes")
    notes.fill("It was a fine evening.")
    expect(judge.page.get_by_role("status")).to_contain_text("Fill that in below the notes.")
    notes.fill(NOTES)
    judge.page.reload()
    judge.checks(f"??Blue did the thing with the 13 {MARKUP[0]}")
    judge.button("Save as a record").click()
    judge.checks("Which move belongs here?")
    judge.enter("5: Walk to 9")
    judge.sees("undecided")
    judge.enter("The stand-in, as drawn here")
    judge.sees("illegal")
    [finding] = validate(record_in(folder)).findings
    assert (finding.verdict, finding.player, finding.entry) == ("illegal", "Red", 7)
    expect(judge.page.locator(".now")).to_contain_text(finding.message)
    assert "\nBlue 5 to 9  # Blue did the thing with the 13" in record_in(folder).read_text()

    judge.enter("Change Red 3 to 2")
    judge.sees("1 piece to settle")
    judge.enter("3: Walk back to 1")
    judge.sees("consistent")
    assert validate(record_in(folder)).verdict == "consistent"


def test_an_open_move_of_an_installed_game_takes_its_number_or_its_choice(judge, desk, folder):
    judge.begin(Game=next(each["title"] for each in desk.ask("games") if each["id"] == "holdem"))
    judge.button("Raise\u2026").click()
    judge.page.get_by_role("spinbutton").fill("777")
    judge.enter("Raise")
    assert record_in(folder).read_text().endswith(" 777\n")
    record_in(folder).unlink()

    judge.follow("Back")
    judge.begin(Game=next(each["title"] for each in desk.ask("games") if each["id"] == "avalon"))
    judge.button("Propose\u2026").click()
    for name in ("Blue", "Green"):
        judge.choose(choose_2=name)
    judge.enter("Propose")
    assert record_in(folder).read_text().endswith("\nRed propose Blue Green\n")


@pytest.mark.slow
def test_the_page_says_saved_only_of_what_a_changed_file_and_a_killed_desk_have_kept(judge, folder):
    (path := folder / "game.txt").write_text(PENG)
    with Desk(path) as own:
        judge.page.goto(own.printed)
        judge.button("3: Walk to 3").dblclick()
        expect(judge.page.locator(".turn h2")).to_have_text("What did Blue do?")
        judge.button("2: Walk to 2").dispatch_event("click", {"detail": 2})
        judge.page.reload()
        judge.button("2: Walk to 2").wait_for()
        path.write_text(path.read_text() + "Blue 4 to 4\n")
        judge.button("2: Walk to 2").click()
        expect(judge.page.get_by_role("alert")).to_contain_text("changed by another tab or program")
        judge.button("Edit the text").click()
        path.write_text(path.read_text() + "# checked\n")
        for _ in range(2):
            judge.button("Save").click()
            expect(judge.page.get_by_role("dialog")).to_contain_text("your change was not saved")
        judge.button("Cancel").click()
        judge.enter("Pop Red")
    judge.button("I missed it").click()
    expect(judge.page.get_by_role("alert")).to_contain_text("The desk has stopped")
    expect(judge.page.locator("#saved b")).to_have_text("Not saved")
    assert path.read_text() == PENG + "Red 3 to 3\nBlue 4 to 4\n# checked\nGreen pop Red\n"


@needs_axe
@pytest.mark.slow
def test_a_dispute_is_settled_by_keyboard_on_a_phone_and_markup_stays_text(judge, folder):
    page, keys = judge.page, judge.page.keyboard
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")

    def press(target, key="Enter"):
        target.wait_for()
        for _ in range(80):
            keys.press("Tab")
            if target.evaluate("each => each === document.activeElement"):
                return keys.press(key)
        pytest.fail(f"Tab never reaches {target}.")

    def write(label, words):
        press(page.get_by_label(label), "Control+A")
        keys.insert_text(words)

    press(page.get_by_role("link", name="Keep score"))
    press(page.get_by_label("Avalon"), "Space")
    while not page.get_by_label("Peng!").is_checked():
        keys.press("ArrowRight")
    write("Player 1", MARKUP[0])
    write("Table or occasion", MARKUP[2])
    judge.checks("Stand-in")
    keys.press("Enter")
    press(judge.button("3: Walk to 3"))
    judge.checks(f"{MARKUP[0]} plays 3")
    press(judge.button("Another move"))
    press(page.get_by_label("Walk", exact=True), "ArrowLeft")
    write("The move, without the name", f"2 to 5 # {MARKUP[2]}")
    judge.checks("Enter what was played")
    keys.press("Enter")
    judge.checks("Which box was used?")

    press(page.get_by_role("link", name="Our own"))
    press(page.get_by_role("textbox"), "Control+End")
    keys.insert_text("# Our own")
    judge.checks("Path 1, from start to finish")
    press(judge.button("Keep for this folder"))
    judge.sees("illegal")
    press(judge.button("Rule on this"))
    press(page.get_by_label("Let it stand"), "Space")
    write("Your reason", MARKUP[1] + MARKUP[0])
    keys.press("Enter")
    judge.sees("consistent")
    keys.press("ArrowLeft")
    judge.checks("You are looking at an earlier move.")
    press(page.get_by_role("link", name="Decision"))
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(MARKUP[1] + MARKUP[0])
    judge.checks("Print")
    page.go_back()
    page.goto(page.url.partition("#")[0] + "#")
    judge.checks(f"{MARKUP[2]} \u00b7 {MARKUP[0]} and Blue")
