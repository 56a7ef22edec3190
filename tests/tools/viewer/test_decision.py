"""`eventcore decision`, in both its forms. The Markdown is read as a browser would get it."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from eventcore import Match, decision, joint_decision, pages, validate
from tests.disputes import DISPUTES, OPEN_HANDS, record
from tests.keys import signed_game, signer
from tests.support import ROOT, random_game, run
from tests.tools.pages import MARKUP, PHONE, decision_of, needs_axe, rendered, violations

MARKDOWN = ["# [a](http://x.test) ![b](y)", "1. *c* __d__ `e` | ~~f~~", "```", "- <http://x.test> &lt; \\"]
RULED = (DISPUTES / "miscount.txt").read_text(encoding="utf-8") + "ruling stand 7 by Umpire: Too late\n"


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_decision_has_all_that_an_appeal_needs(visit, tmp_path, form):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/notes.txt").write_text(RULED, encoding="utf-8")
    done = run("decision", "private/notes.txt", "-o", f"out.{form}", cwd=tmp_path)
    assert done.stdout == f"Wrote out.{form}: consistent, with 1 finding and 1 ruling.\n"
    written = (tmp_path / f"out.{form}").read_text(encoding="utf-8")
    told = visit(written if form == "html" else rendered(written)).inner_text("body")
    whole = validate(RULED.encode()).whole
    for words in (
        *("Peng!", "Club night, table 2", "Red, Blue, Green", "Verdict: consistent"),
        *("Checked in full: each move against the rules", "Cannot be checked: that the record tells"),
        "A rule was broken at move 7, and the judge has let that stand. No other rule was broken",
        *("Move 7: illegal, let stand", "Line 11: Red cannot end on s3", "The position before move 7"),
        *("Forward 6: 4 > 5 > 6 > 7 > 8 > s1 > s2.", whole.game.rule("peng/distance").cite()),
        *('Umpire lets the fault at move 7 stand: "Too late"', "Red wins.", whole.entry(20).hash),
        *("Judge: Umpire", "Player: Green"),
    ):
        assert words in told
    assert "private" not in written


@pytest.mark.parametrize(
    ("lines", "verdict", "result"),
    [
        (["Red 3"], "No rule was broken, as far as the record shows.", "Blue to move."),
        (
            ["Red 3 to 4", "Blue 1 to 2"],
            "A rule was broken at move 1 and at move 2, and no ruling has settled that",
            "Red to move.",
        ),
        (
            ["Red 3 to 4", "ruling rewind 0 by Judge"],
            "at move 1, and the judge has taken that back. No other",
            "Red to move.",
        ),
        (
            ["Red 3 to 4", "ruling stand 1 by Judge", "ruling award Blue by Judge"],
            "at move 1, and the judge has let that stand. No other",
            "Blue wins.",
        ),
    ],
)
def test_the_players_are_told_once_what_was_decided_and_how_the_game_stands(lines, verdict, result):
    # The lists hold the notes of `validate`.
    written = re.sub(r"<ul>.*?</ul>", "", decision_of(record(*lines), "md"), flags=re.DOTALL)
    sections = written.split("<h2>")
    assert (verdict in sections[1], result in sections[4]) == (True, True)
    assert (written.count(verdict), written.count(result)) == (1, 1)


def test_each_assumption_is_told_in_words_with_the_lines_that_would_settle_it():
    bare = b"game: talent-show\nplayers: Red, Blue\n"
    stated = bare + b"board: snoopy\n"
    draw = "draw: each_round | Whether every hand is filled after a round, or only empty ones. | draw: when"
    written = pages.decision(stated, markdown=True)
    assert draw in written
    assert "| components: stand-in | Which box was used. | components: our-box.toml |" in written
    assert ("The side of the board" in written, "draw=" in written) == (False, False)
    joint = pages.joint_decision(joint_decision(stated, bare), markdown=True)
    assert draw in joint
    assert "| Record B only: The side of the board." in joint


def test_a_decision_on_one_move_does_not_clear_the_others():
    written = decision_of(record("Red 3", "Blue 1 to 2"), "md", at=1)
    assert "A rule was broken at another move, and no ruling" in written
    written = decision_of(record("Red 3", "Blue 1 to 2", "ruling stand 2 by Judge"), "md", at=1)
    assert ("Nothing is left to rule on." in written, "No rule was broken" in written) == (True, False)


def test_judging_that_stopped_at_a_fault_is_said_to_have_got_that_far():
    written = decision_of(f"{OPEN_HANDS}Blue 6\nRed 4\n", "md")
    assert "Checked in part:</strong> each move against the rules, as far as move 4." in written
    assert "Checked in full" not in written


def test_only_a_game_that_an_app_dealt_is_said_to_lack_the_checks_of_an_app():
    match = random_game(moves=4)
    assert "Not checked in full:</strong> that the file shows no sign of being changed" in decision_of(
        match, "md", public=True
    )
    assert "Cannot be checked" not in decision_of(match, "md")
    assert "the app" not in decision_of(record("Red 3"), "md")


@pytest.mark.parametrize(("ruling", "ruled"), [("", ""), ("ruling stand 1 by Judge", ", let stand")])
def test_two_faults_of_one_move_share_a_heading_and_its_time_reads_as_typed(ruling, ruled):
    decided = decision(record("19:37:30 Red 3 to 4", "Red draws ? ?", ruling), components="stand-in")
    written = pages.decision(decided, label="game", markdown=True)
    assert f"### Move 1: illegal move and draw{ruled}\n" in written
    assert "As recorded (19:37:30)" in written


def test_one_dispute_prints_on_one_page(visit):
    cost = (ROOT / "tests/cases/talent-show/illegal-cost.txt").read_text(encoding="utf-8")
    four = record("Red 3", "Blue pop Green", "ruling rewind 1 by Judge", players="Red, Blue, Green, Yellow")
    revoke = DISPUTES / "club-night.pbn#1"
    for source, at in (
        (RULED, None),
        (cost, None),
        (four, None),
        (revoke, None),
        (DISPUTES / "reading.jsonl", 10),
    ):
        page = visit(decision_of(source, "html", at=at))
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


@pytest.mark.parametrize("form", ["html", "md"])
@pytest.mark.parametrize("names", [MARKUP, MARKDOWN], ids=["html", "markdown"])
def test_names_and_reasons_made_of_markup_stay_text(visit, form, names):
    def elements(players, reason):
        match = Match.new("peng", players, seed="markup", meta={"title": reason})
        match = match.play(match.turn, match.legal_moves()[0]).with_ruling(
            "note", 1, by=players[1], reason=reason
        )
        page = visit(decision_of(match, form, at=1, label=reason.replace("/", "").replace("\\", "")))
        return page.evaluate("[...document.querySelectorAll('body *')].map(each => each.tagName)"), page

    plain, _ = elements([f"Player{seat}" for seat in range(len(names))], "Plain")
    tags, page = elements(names, " ".join(names))
    assert tags == plain
    told = page.inner_text("body")
    assert f'{names[1]} makes a note on move 1: "{" ".join(names)}"' in told
    assert all(f"Player: {name}" in told for name in names)


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_decision_holds_no_seed_and_no_draw(form):
    match = random_game(moves=4, seed="a-secret-seed").with_ruling("note", 2, by="Judge")
    for at, n in ((None, 2), (3, 3)):
        written = unescape(decision_of(match, form, at=at))
        assert match.view(None).narrate(n) in written
        for secret in ("a-secret-seed", match.narrate(n), 'data-pile="hand"'):
            assert secret not in written


def test_the_command_warns_of_a_hand_that_it_shows_and_a_view_leaves_it_out(tmp_path):
    def decided(*flags):
        done = run(
            "decision",
            "-",
            "-o",
            tmp_path / "d.md",
            "--force",
            "--components",
            "stand-in",
            *flags,
            input=f"{OPEN_HANDS}Blue 6\n",
        )
        return done.stdout, (tmp_path / "d.md").read_text(encoding="utf-8")

    assert "1 2 3" not in decided()[1]
    said, written = decided("--with-secrets")
    assert "It shows cards of Blue's hand" in said
    assert "could not see:** 1 2 3." in written
    assert "Play has stopped at move 4" in written
    said, written = decided("--as", "Red", "--at", "4")
    assert ("4 6 pop" in written, "1 2 3" in written, "It shows" in said) == (True, False, False)


def test_a_decision_says_who_signed_and_when():
    match = signed_game(moves=2).with_ruling("note", 2, by="Judge", time="19:40", signature=signer("Judge"))
    written = decision_of(match, "html", at=2)
    for words in ("Ruling 3 (19:40, signed by Judge)", "signed by Blue", "the signatures", match.keys["Red"]):
        assert words in written


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("-o", "d.pdf"), "must end in .html or .md"), (("-o", "d.md", "--at", "99"), "no entry '99'")],
)
def test_a_request_that_makes_no_sense_writes_nothing(tmp_path, arguments, message):
    done = run("decision", DISPUTES / "miscount.txt", *arguments, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr


@needs_axe
def test_axe_finds_no_violation_and_a_phone_needs_no_scrolling_sideways(visit):
    page = visit(decision_of(RULED + "ruling rewind 3 by Umpire\nrubbish\n", "html"), width=PHONE)
    expect(page.get_by_role("heading", level=3)).to_have_count(2)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_a_decision_from_two_records_fits_one_sheet_and_keeps_markup_as_text(visit):
    name = "<b>Red</b>"
    ours = (DISPUTES / "miscount.txt").read_text(encoding="utf-8").replace("Red", name)
    joint = joint_decision(ours.encode(), ours.replace("Blue 2 to 20", "Blue 2 to 21").encode())
    page = visit(pages.joint_decision(joint, labels=("<i>a", "b")))
    assert f"Line 11: {name} cannot end on s3" in page.inner_text("body")
    assert page.locator("td b, i").count() == 0
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
