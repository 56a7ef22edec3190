"""The commands on bridge and PBN, of which they know nothing."""

import json
import shutil
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pytest
from pettingzoo.test import api_test, seed_test

from eventcore import Match, RulingError, append_ruling, decision, validate, validate_all
from eventcore.games import bridge_v0
from tests.games.bridge.tables import FOUR_SPADES, after, board
from tests.support import REPLAYS, play_on, run

NIGHT = REPLAYS / "disputes/club-night.pbn"


def test_a_report_on_one_of_many_boards_gives_the_number_that_the_players_know():
    done = run("validate", NIGHT)
    assert f"{NIGHT}#4: illegal\n  In the file, this is board 11.\n" in done.stdout


def test_pbn_is_found_in_folders_and_archives_and_on_standard_input(tmp_path):
    (tmp_path / "a.pbn").write_text(board())
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("round 1/b.PBN", f"{board()}\n{board(Deal='#')}")
    done = run("validate", "--json", "--jobs", 2, tmp_path, "-", input=board())
    assert [json.loads(line)["scores"]["North"] for line in done.stdout.splitlines()] == [420] * 4


def test_a_file_imports_no_game_but_its_own():
    code = "import sys, eventcore; [*eventcore.validate_all(sys.argv[1])]; print(*sys.modules)"
    for path, game in ((NIGHT, "bridge"), (REPLAYS / "peng-table-notes.txt", "peng")):
        modules = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
        assert [
            each for each in ("bridge", "peng", "talent_show") if f"eventcore.games.{each}" in modules
        ] == [game]


def test_stats_count_all_dealers_together_and_give_each_sides_score(tmp_path):
    boards = [board(), board(Result="9"), board(Result="9", Vulnerable="All")]
    (path := tmp_path / "three.pbn").write_text("\n".join(boards))
    (group,) = json.loads(run("stats", path, "--json").stdout)["groups"]
    ours, theirs = group["sides"]
    assert (ours["seats"], ours["wins"]["count"], theirs["wins"]["count"]) == ([0, 2], 1, 2)
    assert ours["score"] == {"of": 3, "mean": 90, "low": -234.63, "high": 414.63, "min": -100, "max": 420}
    assert ",mean_score,seat 2 and seat 4,-90.0,3,,-414.63,234.63" in run("stats", path, "--csv").stdout


def test_many_boards_are_exported_to_one_file_but_none_whose_fault_would_vanish(tmp_path):
    done = run("export", NIGHT, "-o", path := tmp_path / "night.pbn")
    assert "#3: PBN has no place for this game's false result" in done.stderr
    rules = [[finding.rule for finding in report.findings] for report in validate_all(path)]
    assert rules == [["bridge/revoke"], [], ["bridge/revoke"]]


def test_another_game_is_not_written_as_pbn(tmp_path):
    done = run("export", REPLAYS / "peng-photo-finish.jsonl", "-o", tmp_path / "race.pbn")
    assert (done.returncode, "none of its own" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_ruling_leaves_a_pbn_file_as_it_is(tmp_path):
    path = shutil.copy(NIGHT, tmp_path)
    with pytest.raises(RulingError, match=r"no place for a ruling.* -o ruled.jsonl"):
        append_ruling(f"{path}#1", "stand", 34, by="Director")
    assert (tmp_path / NIGHT.name).read_bytes() == NIGHT.read_bytes()


def test_tags_and_comments_stay_text_in_a_page_and_a_terminal(tmp_path):
    hostile = "<script>alert(1)</script>\x1b[2J[/bold]"
    auction = f'[Auction "N"]\n1S {{{hostile}}} Pass 4S AP\n'
    (path := tmp_path / "a.pbn").write_text(board(Event=hostile, West=hostile, auction=auction))
    told = run("replay", path).stdout
    assert ("alert(1)" in told, "\x1b" in told) == (True, False)
    assert run("export", path, "-o", tmp_path / "a.html").returncode == 0
    assert "<script>alert" not in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_what_if_the_other_side_had_been_vulnerable():
    assert validate(board().encode(), options={"vulnerable": "all"}).whole.scores["North"] == 620


def test_every_position_is_drawn_whatever_the_names():
    names = ["</svg><script>&", "\"'><b>" + "W" * 50, "c", "d"]
    match = play_on(Match.new("bridge", names, seed="names"))
    for each in (match, match.view("c")):
        for n in range(0, match.version + 1, 3):
            titles = ElementTree.fromstring(each.at(n).drawing()).iterfind(".//{*}title")
            assert set(names) <= {title.text for title in titles}


def test_a_click_on_a_card_means_its_move_and_an_unseen_card_says_nothing():
    drawing = ElementTree.fromstring(after(f"{FOUR_SPADES} DA").view("North").drawing())
    clicks = {part.get("data-card"): part.get("data-move") for part in drawing.iterfind(".//*[@data-move]")}
    assert (len(clicks), clicks["SA"], clicks["D8"]) == (26, "play", "play_dummy")


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_environment_passes_pettingzoos_own_test():
    api_test(bridge_v0.env(), num_cycles=3)
    seed_test(bridge_v0.env, num_cycles=3)


def test_a_decision_cites_the_proof_of_a_revoke_by_the_line_of_the_file():
    (explained,) = decision(f"{NIGHT}#4").explanations
    assert explained.findings[0].message == (
        "West revokes: the hand has a card of the suit that was led. Line 91 proves it: West plays C4."
    )
