"""`eventcore.pages` from Python: whole pages, and the moves that a page offers."""

import re

import pytest

from eventcore import InvalidLog, Match, explain, pages, validate
from eventcore.output import moments
from eventcore.pages import moves
from eventcore.testing import registered
from tests.games.sealed_bids import GAME as SEALED_BIDS
from tests.support import REPLAYS, run

PENG = "game: peng\nplayers: Red, Blue\ncomponents: stand-in\n"
SHOW = "game: talent-show\nplayers: Red, Blue, Green\nRed 5\nBlue 5\nGreen 3\n"
BRIDGE = "game: bridge\nplayers: North, East, South, West\n"


def labels(record):
    match = Match.loads(record)
    return [each["label"] for each in moves.legal(match, match.turn)]


def test_a_game_that_is_only_registered_gets_every_page():
    with registered(SEALED_BIDS):
        start = Match.new(SEALED_BIDS, ["Red", "Blue"], seed="pages")
        one, other = (start.play("Red", move) for move in start.legal_moves("Red")[:2])
        assert one.view(None).narrate() in pages.replay(one)
        assert "They part after 0 shared moves" in pages.diff(one, other, with_secrets=True)
        assert f"Decision on a game of {SEALED_BIDS.title}" in pages.decision(one)
        assert f"The rules of {SEALED_BIDS.title}" in pages.rules(SEALED_BIDS)


def test_the_replay_of_a_game_that_may_go_on_shows_no_hand_unless_asked():
    match = Match.new("peng", ["Red", "Blue"], seed="pages")
    assert "data-pile" not in pages.replay(match)
    assert "data-pile" in pages.replay(match, viewer="Red")
    with pytest.raises(InvalidLog, match="cannot be read"):
        pages.replay(b"game: chess\nplayers: Red, Blue\n")


@pytest.mark.parametrize(
    ("record", "label"),
    [
        (PENG + "Red 5\nBlue pop Red\n", "3: Walk back to 2"),
        (PENG + "Red 5\nBlue pop Red\n", "Refill 2: New balloon"),
        (PENG + "Red 5\n", "Pop Red"),
        (SHOW, "Score 5 points"),
        (SHOW + "Blue score\nGreen pass\n", "Buy a point for 5 coins"),
        (BRIDGE, "4\u2665"),
        (BRIDGE + "North 1S\nEast pass\nSouth pass\nWest pass\n", "10\u2666"),
    ],
)
def test_a_button_says_what_its_move_does(record, label):
    assert label in labels(record)


def test_a_card_in_the_hand_means_no_removal_from_the_discard_pile():
    drawing = Match.new("talent-show", ["Red", "Blue"], seed="pages").drawing()
    assert set(re.findall(r'data-pile="hand"[^>]*data-move="([^"]*)"', drawing)) == {"perform"}


def test_a_report_says_which_card_a_record_lacks():
    lacking = validate(b"game: talent-show\nplayers: Red, Blue\nRed 5\n").unnoted
    assert (lacking.player, lacking.verb, "1+" in lacking.values) == ("Olaf", "reveals", True)
    assert validate(SHOW.encode()).unnoted is None


def test_moments_from_any_entry_on_are_those_of_the_whole_game():
    rulings = (
        "Red 20\nBlue pass\nruling rewind 2 by Judge: no\nGreen 4\nBlue score\nGreen pass\nRed pass\nBlue 1\n"
    )
    report = validate((SHOW + rulings).encode())
    every = list(moments(report))
    assert (every[5].stopped_at, every[-1].heading) == (4, "Round 2")
    for first in range(len(every)):
        assert list(moments(report, first)) == every[first:]


@pytest.mark.parametrize(("game", "finish"), [("peng", "peng/finish"), ("talent-show", "talent-show/win")])
def test_a_win_by_leaving_does_not_cite_the_rule_of_the_finish(game, finish):
    match = Match.new(game, ["Red", "Blue"], seed="pages").resign("Red")
    assert match.game.rule(finish)
    for cited in (pages.replay(match), explain(match).rules):
        assert "core/leaving" in cited
        assert finish not in cited


def test_two_files_of_one_name_are_told_apart_by_the_nearest_folder_that_differs(tmp_path):
    paths = [tmp_path / "club" / whose / "games/final.txt" for whose in ("red", "blue")]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.write_text(PENG)
    run("diff", *paths, "-o", tmp_path / "diff.html")
    page = (tmp_path / "diff.html").read_text()
    assert "<title>final.txt in red and final.txt in blue</title>" in page
    assert "club" not in page


def test_the_table_of_changes_is_about_the_two_boards_at_which_a_diff_opens():
    played = Match.load(REPLAYS / "disputes/final.jsonl")
    ruled = played.with_ruling("rewind", 10, by="Judge").with_ruling("award", "Blue", by="Judge")
    table = re.search(r"What that changed.*?</table>", pages.diff(played, ruled))[0]
    assert "to move</th><td>Blue</td><td>Red</td>" in table
    assert "winners" not in table


@pytest.mark.parametrize("flags", [["--public"], ["--public", "--anonymous"], ["--name", "South=Red"]])
def test_a_page_of_a_pbn_board_cites_the_lines_of_that_file(tmp_path, flags):
    run("export", f"{REPLAYS}/disputes/club-night.pbn#1", "-o", tmp_path / "board.html", *flags)
    assert set(re.findall(r"Line (\d+)", (tmp_path / "board.html").read_text())) == {"21", "22"}
