"""The decision on a revoke, as a director hands it over."""

import re

import pytest

from eventcore import renamed_copy, to_format, validate
from tests.disputes import DISPUTES
from tests.games.bridge.tables import FOUR_SPADES, NAMES, board, lines_for, record
from tests.tools.pages import decision_of

SEEN, UNSEEN = (DISPUTES / f"club-night.pbn#{n}" for n in (1, 4))
# North and West each fail to follow suit once, and play a diamond to the third trick.
BOTH = "DA D8 D5 C2  DK D9 C8 D3  DQ DT D7 D4"
# East discards on a heart, and no later card shows that the hand had one.
CLAIMED = ("DA D8 D5 D2", "HJ H6 H2 HA", "C5 H7 H3 HK", "S8 S5 S2 SA", "*")


def ruled(source, tricks=None):
    report = validate(source)
    match = report.whole
    for each in report.findings:
        match = match.with_ruling("stand", each.entry, by="Director", reason="Established at trick 8, by S6")
    if tricks is not None:
        match = match.with_ruling("set", "West", facts={"tricks": tricks}, by="Director", reason="Law 64A2")
    return match


def cards(page, selector):
    return [each for each in page.locator(f"{selector} title").all_text_contents() if len(each) == 2]


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_revoke_is_told_in_tricks_and_suit_symbols(visit, form):
    told = visit(decision_of(SEEN, form)).inner_text("body")
    for words in (
        *("A rule was broken at trick 7 (move 34)", "Trick 7 (move 34): illegal", "As recorded: South ♣7"),
        *("Trick 8 (move 38) proves it: South plays ♠6.", "West plays 4♥", "Trick 7: East ♠J, South ♣7."),
    ):
        assert words in told
    assert not re.search(r"[Ll]ine \d", told)


def test_the_proof_is_placed_in_a_file_that_has_the_whole_board_on_one_line():
    lin = to_format(validate(SEEN).whole, ".lin")
    assert "Trick 8 (move 38) proves it: South plays ♠6." in decision_of(lin, "html")


@pytest.mark.parametrize(
    ("source", "seat", "revoke", "proof"),
    [
        (SEEN, 2, "C7", ["S6"]),
        (UNSEEN, 3, "D4", ["C4"]),
        (board(play=CLAIMED), 1, "C5", ["HT", "H9"]),
        (record(*lines_for(f"{FOUR_SPADES} DA CJ")), 2, "CJ", ["DT", "D9", "D8"]),
    ],
    ids=["seen", "unseen", "claimed", "dummy"],
)
def test_the_diagram_marks_the_revoke_and_turns_up_only_its_proof(visit, source, seat, revoke, proof):
    page = visit(decision_of(source, "html"))
    assert cards(page, 'g:has(> rect[stroke="#ff8a80"])') == [revoke]
    assert cards(page, "[data-mark=proof]") == proof
    for hand in page.locator("[data-seat]").all():
        if "dummy" not in hand.text_content():
            assert cards(hand, "g") == (proof if hand.get_attribute("data-seat") == str(seat) else [])


def test_a_board_that_may_go_on_keeps_its_proof_face_down(visit):
    unfinished = record(*lines_for(f"{FOUR_SPADES} DA D8 C8"))
    assert cards(visit(decision_of(unfinished, "html")), '[data-seat="3"]') == []
    page = visit(decision_of(unfinished, "html", with_secrets=True))
    assert cards(page, '[data-seat="3"]') == ["D7", "D6", "D5"]


def test_the_transfer_is_said_to_be_missing_only_until_it_is_made():
    missing = "The score does not include that transfer."
    assert missing in decision_of(SEEN, "html")
    assert missing in decision_of(ruled(SEEN), "html")
    settled = decision_of(ruled(SEEN, 12), "html")
    assert (missing in settled, "until" in settled) == (False, False)
    assert "Director lets the fault at trick 7 (move 34) stand" in settled
    assert "East and West score 680" in settled


def test_a_name_or_a_reason_that_reads_like_a_card_stays_as_it_is(visit):
    match = ruled(
        renamed_copy(validate(SEEN).whole, dict(zip(NAMES, ["N", "4H", "SA", "Mr C2"], strict=True)))
    )
    told = visit(decision_of(match, "html")).inner_text("body")
    for words in ("SA plays ♠6", "Trick 7: 4H ♠J, SA ♣7.", "Mr C2 plays", '"Established at trick 8, by S6"'):
        assert words in told


def test_a_player_is_not_named_again_among_the_tags(visit):
    told = visit(decision_of(board(North="Red", Event="Cup").encode(), "html")).inner_text("body")
    assert ("Red (North)" in told, "Event: Cup." in told, "North: Red" in told) == (True, True, False)


def test_revokes_print_on_one_page_with_their_rulings_and_five_signatures(visit):
    two = record(*lines_for(f"{FOUR_SPADES} {BOTH}"))
    for source, findings in ((SEEN, 1), (ruled(SEEN, 12), 1), (ruled(UNSEEN, 2), 1), (ruled(two), 2)):
        page = visit(decision_of(source, "html"))
        assert (page.locator("svg").count(), page.locator(".signatures p").count()) == (findings, 5)
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1


def test_a_revoke_that_spectators_could_only_count_out_is_proved_by_the_hand(visit):
    play = """
        C5 CQ C9 C3   S5 S2 SQ ST   SA S9 S6 S3   HQ H9 H7 H2   HA HJ H8 H5   HK HT H6 H4
        C4 C7 CK C8   S7 S4 SK S8   C2 C6 CA CT   D8 D5 D4 DQ   DA D9 D6 SJ
    """
    conceded = record(*lines_for(f"{FOUR_SPADES} {play}"), "North concede", "East agree")
    assert "however the unseen cards fell" in decision_of(conceded, "html", public=True)
    page = visit(decision_of(conceded, "html"))
    assert "North revokes with ♠J: a diamond was led" in page.inner_text("body")
    assert cards(page, "[data-mark=proof]") == ["D3", "D2"]
