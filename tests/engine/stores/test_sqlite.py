"""SQLite's write-ahead log, and its index that is kept up in batches."""

import random
import sqlite3
from contextlib import closing

import pytest

from eventcore import Match, open_store
from eventcore.stores._sqlite import BATCH, SqliteBackend
from tests.stores import new_match, play_next, run_sql


def test_no_writer_can_commit_during_a_checkpoint(tmp_path, monkeypatch):
    checkpoint, made = SqliteBackend._checkpoint, []

    def checkpoint_with_a_rival(backend):
        with closing(sqlite3.connect(tmp_path / "games.db", timeout=0)) as rival:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                rival.execute("BEGIN IMMEDIATE")
            checkpoint(backend)
            made.append((tmp_path / "games.db").stat().st_size)

    monkeypatch.setattr(SqliteBackend, "_checkpoint", checkpoint_with_a_rival)
    with open_store(f"sqlite:///{tmp_path}/games.db") as store:
        store.create("t", new_match())
        sizes = {(tmp_path / "games.db").stat().st_size}
        for _ in range(1_000):
            store.append_ruling("t", "note", 0, by="Judge")
            sizes.add((tmp_path / "games.db").stat().st_size)
        # The file grew at those checkpoints and at no other, and the log began afresh after each.
        assert sorted(sizes)[1:] == made != []
        assert (tmp_path / "games.db-wal").stat().st_size < 5 << 20


def test_a_search_is_up_to_date_at_every_point_of_a_batch(tmp_path):
    address, rng, ids = f"sqlite:///{tmp_path}/games.db", random.Random(0), "abcdefg\u00e9"
    searches = [{}, {"to_move": "Red"}, {"over": True}, {"player": "Green", "over": False}]
    with open_store(address) as store, open_store(address) as reader, open_store("memory://") as model:
        for id in ids:
            match = Match.new("peng", rng.sample(["Red", "Blue", "Green"], 2), seed=id)
            for each in (store, model):
                each.create(id, match)
        for step in range(2 * BATCH):
            # The first game moves once, and must still be found when that move is over a batch ago.
            match = model.load(id := rng.choice(ids[1:]) if step else ids[0])
            move = None if match.over or (step and rng.random() < 0.1) else rng.choice(match.legal_moves())
            if move:
                store.play(id, match.turn, move)
            else:
                store.append_ruling(id, *(("rewind", 0) if match.over else ("abandon",)), by="Judge")
            model.restore(id, store.dumps(id))
            page = {"after": rng.choice([None, *ids]), "limit": rng.choice([1, 3, 10])}
            for search in searches:
                assert reader.find(**search, **page) == model.find(**search, **page)
        [(unindexed,)] = run_sql(address, "SELECT count(summary) FROM eventcore_lines")
        assert 0 < unindexed < BATCH


def test_a_deleted_game_leaves_none_of_its_lines_in_the_file(tmp_path):
    with open_store(address := f"sqlite:///{tmp_path}/games.db") as store:
        store.create("t", new_match())
    assert b"Blue" in (tmp_path / "games.db").read_bytes()
    with open_store(address) as store:
        store.delete("t")
    assert [b"Blue" in path.read_bytes() for path in tmp_path.iterdir()] == [False]


def test_a_reader_holds_up_no_move_in_a_copy_made_by_vacuum_into(tmp_path):
    with open_store(original := f"sqlite:///{tmp_path}/games.db") as store:
        store.create("t", new_match())
    run_sql(original, f"VACUUM INTO '{tmp_path}/copy.db'")
    open_store(copy := f"sqlite:///{tmp_path}/copy.db", read_only=True).close()
    assert run_sql(copy, "PRAGMA journal_mode") == [("delete",)]
    with open_store(copy) as store, closing(sqlite3.connect(tmp_path / "copy.db")) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT count(*) FROM eventcore_lines").fetchone() == (2,)
        assert play_next(store, "t", new_match()).version == 1
