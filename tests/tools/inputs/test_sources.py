"""Commands read games straight from a store."""

import json

import pytest

from eventcore import open_store
from eventcore_tools.inputs import sources
from eventcore_tools.inputs.sources import label_of, source_of, stored_game, stored_games
from tests.postgres import PASSWORD, cluster
from tests.stores import DURABLE, new_address
from tests.support import random_game, run

MATCH = random_game(moves=5)


@pytest.mark.parametrize("kind", DURABLE)
def test_a_command_reads_a_stored_game_and_shows_no_password(kind, tmp_path):
    with open_store(address := new_address(kind, tmp_path)) as store:
        store.create("Table #7@a/b", MATCH)
    found, missing = run("validate", "--json", f"{address}#Table #7@a/b"), run("replay", f"{address}#8")
    report = json.loads(found.stdout)
    assert (report["verdict"], report["path"]) == (
        "valid",
        f"{address.replace(PASSWORD, '***')}#Table #7@a/b",
    )
    assert (missing.returncode, "no game '8'" in missing.stderr) == (3, True)


def test_a_store_gives_all_its_games_page_by_page(monkeypatch):
    monkeypatch.setattr(sources, "_PAGE", 2)
    with open_store(address := cluster().new_store()) as store:
        for id in "dcba":
            store.create(id, MATCH)
    assert list(stored_games(address)) == [f"{address}#{id}" for id in "abcd"]
    assert [stored_games(each) for each in (f"{address}#a", "games", "-")] == [None] * 3


@pytest.mark.parametrize("argument", ["sqlite:///games.db#t", "games#t"])
def test_reading_creates_nothing(argument, tmp_path):
    assert run("replay", argument, cwd=tmp_path).returncode == 3
    assert not list(tmp_path.iterdir())


def test_a_tampered_game_in_a_store_gets_its_verdict(tmp_path):
    (tmp_path / "t.jsonl").write_bytes(MATCH.dumps().replace(b'"n":2,', b'"n":2,"time":"noon",'))
    assert json.loads(run("validate", "--json", f"{tmp_path}#t").stdout)["verdict"] == "tampered"


def test_a_name_that_exists_keeps_its_hash_sign(tmp_path):
    (tmp_path / "club#2").mkdir()
    (tmp_path / "club#2#t").touch()
    (tmp_path / "a#b.db").touch()
    assert source_of(f"{tmp_path}/club#2#t") == f"{tmp_path}/club#2#t"
    assert stored_game(f"{tmp_path}/club#2#u") == (f"{tmp_path}/club#2", "u")
    assert stored_game(f"sqlite:///{tmp_path}/a#b.db#t") == (f"sqlite:///{tmp_path}/a#b.db", "t")


@pytest.mark.parametrize(
    ("argument", "label"),
    [
        ("postgresql://red:a#b@db/games#t", "postgresql://red:***@db/games#t"),
        ("postgresql://red:a/b#c@db/games#t", "postgresql://***"),
        ("postgresql://red:a@b#c@db/games#t", "postgresql://***"),
        ("postgresql://db/games?password=a#t", "postgresql://db/games?password=***#t"),
        ("postgresql://red:a@db", "postgresql://red:***@db"),
    ],
)
def test_a_label_holds_no_part_of_a_password(argument, label):
    assert label_of(argument) == label
