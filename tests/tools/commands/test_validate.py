"""The command's own part: which games it finds, what it prints for many, and its exit code."""

import gzip
import json
import os
import re

import pytest

from eventcore import open_store
from tests.support import REPLAYS, ROOT, as_bytes, lines_of, random_game, run

CASES = ROOT / "tests/cases/peng"
RECORD = (CASES / "legal-2-players.txt").read_bytes()
MATCH = random_game()
LOG = MATCH.dumps()


def filled(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def judged(*arguments, **how):
    done = run("validate", *arguments, "--json", **how)
    assert "Traceback" not in done.stderr
    return done, [(each["path"], each["verdict"]) for each in map(json.loads, done.stdout.splitlines())]


def test_a_folder_is_read_to_any_depth_in_the_order_of_its_names(tmp_path):
    files = {"b.jsonl": LOG, "a/z.txt": RECORD, "a/b/c.jsonl.gz": gzip.compress(LOG), "c#1.jsonl": LOG}
    done, verdicts = judged("games", cwd=filled(tmp_path / "games", files).parent)
    assert verdicts == [(f"games/{name}", "valid") for name in sorted(files)]
    assert (done.returncode, done.stderr) == (0, "")


def test_a_game_is_found_by_its_content_under_any_name(tmp_path):
    files = {
        "log": LOG,
        "log.bak.gz": gzip.compress(LOG),
        "log.json": as_bytes([dict(sorted(line.items())) for line in lines_of(MATCH)]),
        "record.md": RECORD,
        "wide.rec": RECORD.decode().encode("utf-16"),
    }
    assert judged(".", cwd=filled(tmp_path, files))[1] == [(f"./{name}", "valid") for name in files]


def test_what_is_kept_beside_games_is_skipped_and_counted(tmp_path):
    others = {
        ".git/game.jsonl": LOG,
        ".hidden.jsonl": LOG,
        "README.md": RECORD,
        "README.txt": b"Our games",
        "board.toml": b"[cards]",
        "game.jsonl.lock": b"",
        "game.jsonl.torn": LOG[:200],
        "notes.md": b"Write this:\n```\n" + RECORD,
        "page.html": b"<!doctype html>\n" + RECORD + LOG,
        "photo.png": b"\x89PNG\0\0",
        "~$game.csv": b"",
    }
    done, verdicts = judged(".", cwd=filled(tmp_path, others | {"game.jsonl": LOG}))
    assert (done.returncode, verdicts) == (0, [("./game.jsonl", "valid")])
    assert "./README.md" in done.stderr
    assert f"and {len(others) - 5} more" in done.stderr


def test_a_damaged_file_with_the_name_of_a_game_gets_a_verdict(tmp_path):
    files = {
        "a.jsonl": b"",
        "b.jsonl.gz": gzip.compress(LOG)[:40],
        "c.txt": b"gmae: peng",
        "d.csv": b"\xff\0",
    }
    filled(tmp_path, files | {"z.jsonl": LOG})
    os.mkfifo(tmp_path / "e.jsonl")
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "f.jsonl").symlink_to("missing")
    (tmp_path / "g.jsonl").symlink_to("g.jsonl")
    done, verdicts = judged(tmp_path)
    assert (done.returncode, [verdict for _, verdict in verdicts]) == (3, ["unreadable"] * 7 + ["valid"])


def test_links_are_followed_but_no_folder_is_read_twice(tmp_path):
    filled(tmp_path, {"games/a/one.jsonl": LOG, "elsewhere/two.jsonl": LOG})
    (tmp_path / "games/a/loop").symlink_to("..")
    (tmp_path / "games/b").symlink_to("../elsewhere")
    (tmp_path / "games/c").symlink_to("a")
    assert [path for path, _ in judged("games", cwd=tmp_path)[1]] == [
        "games/a/one.jsonl",
        "games/b/two.jsonl",
    ]


def test_a_folder_without_games_is_no_success(tmp_path):
    done = run("validate", filled(tmp_path, {"README.md": b"Soon"}))
    assert done.returncode == 3
    assert "no game in it" in done.stdout


def test_a_run_goes_past_a_missing_file_sums_up_and_exits_with_its_highest_code():
    done = run("validate", CASES / "illegal-hand.txt", "missing.jsonl", "-", input=LOG.decode())
    assert done.returncode == 3
    assert done.stdout.endswith("\n3 games: 1 valid, 1 illegal, 1 unreadable.\n")
    assert run("validate", CASES / "illegal-hand.txt", CASES / "legal-2-players.txt").returncode == 1


@pytest.mark.parametrize("name", ["legal-2-players.txt", "unseen-consistent-1.txt"])
def test_a_clean_game_prints_one_line_in_a_clubs_words(name):
    brief, full = (run("validate", name, *flags, cwd=CASES).stdout for flags in ([], ["--all"]))
    assert len(brief.splitlines()) == 1
    assert "draws as written" in brief.lower()
    assert "\n  The deal and the draws are taken as they were written down.\n" in full
    assert not re.search("seed|secret|deduction", brief + full)


def test_many_games_print_their_faults_and_say_once_what_they_share(tmp_path):
    faulty = (CASES / "illegal-hand.txt").read_bytes()
    gap = b"game: peng\nplayers: Red, Blue\nRed ?\n"
    filled(tmp_path, {"a.txt": RECORD, "b.txt": faulty, "c.txt": faulty, "d.txt": gap})
    faults, strict, everything = (
        run("validate", ".", *flags, cwd=tmp_path).stdout for flags in ([], ["--strict"], ["--all"])
    )
    games = [re.findall(r"^\./(\w)\.txt: ", each, re.MULTILINE) for each in (faults, strict, everything)]
    assert games == [[*"bc"], [*"bcd"], [*"abcd"]]
    for told in (faults, everything):
        assert told.count("taken as they were written") == told.count("Every game: The deal") == 1
        assert told.count("peng/hand (printed") == told.count("2 games: peng/hand (printed") == 1
        assert told.endswith("\n4 games: 1 valid, 1 consistent, 2 illegal.\n")
    assert "1 game: No fault, but a note, which --all prints." in faults
    assert "Red's '?'" in everything


def test_a_finding_gives_the_nearest_legal_moves_and_explain_gives_the_rest():
    path = REPLAYS / "disputes/miscount.txt"
    assert (
        "hand: 6 to s2, 6 to 10, 5 to s1, or 11 other moves (see `explain`)." in run("validate", path).stdout
    )
    [finding] = json.loads(run("validate", path, "--json").stdout)["findings"]
    explained = run("explain", path, "--at", 7).stdout
    assert [move in explained for move in finding["allowed"]] == [True] * 14


def test_strict_lets_only_valid_pass():
    unseen = CASES / "unseen-consistent-1.txt"
    assert [run("validate", unseen, *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_a_store_gives_each_of_its_games(tmp_path):
    url = f"sqlite:///{tmp_path}/games.db"
    store = open_store(url)
    for id in ("b", "a"):
        store.create(id, MATCH)
    store.close()
    for flags in ([], ["--jobs", 2]):
        assert judged(url, f"{url}#missing", *flags)[1] == [
            (f"{url}#a", "valid"),
            (f"{url}#b", "valid"),
            (f"{url}#missing", "unreadable"),
        ]


def test_an_address_that_names_no_store_does_not_stop_the_run():
    done, verdicts = judged("nostore://", CASES / "legal-2-players.txt")
    assert (done.returncode, [verdict for _, verdict in verdicts]) == (2, [None, "valid"])


def test_against_holds_every_log_to_the_view(tmp_path):
    files = {"view": MATCH.view("Blue").dumps(), "whole.jsonl": LOG, "cut.jsonl": MATCH.at(5).dumps()}
    done, verdicts = judged("whole.jsonl", "cut.jsonl", "--against", "view", cwd=filled(tmp_path, files))
    assert (done.returncode, verdicts) == (1, [("whole.jsonl", "valid"), ("cut.jsonl", "tampered")])
    missing, verdicts = judged("whole.jsonl", "--against", "missing", cwd=tmp_path)
    assert (missing.returncode, verdicts) == (3, [])


def test_what_if_goes_on_past_a_game_that_has_no_such_option():
    show, peng = ROOT / "tests/cases/talent-show/legal-2-players.txt", CASES / "legal-refill-moves.txt"
    done, verdicts = judged(show, peng, "--option", "refill=stays", "--components", "stand-in")
    assert (done.returncode, [verdict for _, verdict in verdicts]) == (2, [None, "illegal"])
    assert "refill" in done.stderr


@pytest.mark.parametrize("arguments", [("-", "-"), ("-", "--against", "-")])
def test_standard_input_cannot_be_read_twice(arguments):
    assert run("validate", *arguments, input="").returncode == 2
