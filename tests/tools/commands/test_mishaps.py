"""The commands on games that went wrong."""

import json

import pytest

from eventcore import Match, open_store, validate
from tests.disputes import whole
from tests.support import run

SIGNED = ("--by", "Judge", "--reason", "So")
NOTES = "game: peng\nplayers: Dark Red, Blue, Green\nDark Red 1 to 2\nBlue 1 to 3\nGreen leaves\n"


@pytest.fixture(params=["record", "sheet", "log", "store"])
def game(request, tmp_path):
    if request.param == "store":
        with open_store(url := f"sqlite:///{tmp_path}/games.db") as store:
            store.create("t", whole(NOTES))
        return f"{url}#t"
    (path := tmp_path / "notes.txt").write_text(NOTES)
    if request.param != "record":
        record, path = path, tmp_path / ("t.csv" if request.param == "sheet" else "t.jsonl")
        assert run("export", record, "-o", path).returncode == 0
    return path


def test_faults_stand_facts_are_set_and_a_win_is_shared(game):
    stood = run("ruling", game, "stand", 1, 2, *SIGNED)
    assert stood.stdout.count("lets the fault at entry") == 2
    assert run("ruling", game, "set", "Dark", "Red", "space", 9, "balloon", "no", *SIGNED).returncode == 0
    assert run("ruling", game, "award", "Dark Red", "Blue", *SIGNED).returncode == 0
    told = json.loads(run("replay", game, "--json").stdout)
    assert (told["verdict"], told["winners"], told["left"]) == ("consistent", ["Dark Red", "Blue"], ["Green"])
    assert (told["standings"]["Dark Red"]["space"], told["standings"]["Dark Red"]["balloon"]) == ("9", False)


@pytest.mark.parametrize("words", ["set Blue space", "set Blue space finish", "rewind 1 2", "stand 1 3"])
def test_a_ruling_that_makes_no_sense_changes_nothing(tmp_path, words):
    (path := tmp_path / "notes.txt").write_text(NOTES)
    assert (run("ruling", path, *words.split(), *SIGNED).returncode, path.read_text()) == (2, NOTES)


def test_a_game_that_was_awarded_is_not_told_that_play_goes_on():
    said = run(
        "validate",
        "-",
        input="game: peng\nplayers: Red, Blue\nRed draws 1 2 3\nRed 4\nruling award Blue by Judge",
    ).stdout
    assert "a ruling has ended the game" in said
    assert "rewind" not in said


def test_diff_lists_every_difference(tmp_path):
    for name, moves in (("a", "Red 1\nBlue 2\nRed 3\nBlue 4\nRed 5"), ("b", "Red 2\nBlue 2\nRed 3\nRed 5")):
        (tmp_path / name).write_text(f"game: peng\nplayers: Red, Blue\n{moves}")
    assert "they have 2 differences" in run("diff", "a", "b", cwd=tmp_path).stdout
    told = json.loads(run("diff", "a", "b", "--json", cwd=tmp_path).stdout)
    assert told["differences"] == [{"cause": "move", "a": 1, "b": 1}, {"cause": "missing", "a": 4, "b": None}]


def test_simulate_starts_from_a_position(tmp_path):
    assert run("simulate", "talent-show", "--position", "Blue points 49", "-o", tmp_path).returncode == 0
    (path,) = tmp_path.iterdir()
    assert (Match.load(path).at(0).standings()["Blue"]["points"], validate(path).verdict) == (49, "valid")
