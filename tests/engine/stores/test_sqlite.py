"""SQLite's write-ahead log."""

import sqlite3
from contextlib import closing

import pytest

from eventcore import open_store
from eventcore.stores._sqlite.backend import SqliteBackend
from tests.stores import new_match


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


def test_a_deleted_game_leaves_none_of_its_lines_in_the_file(tmp_path):
    with open_store(address := f"sqlite:///{tmp_path}/games.db") as store:
        store.create("t", new_match())
    assert b"Blue" in (tmp_path / "games.db").read_bytes()
    with open_store(address) as store:
        store.delete("t")
    assert [b"Blue" in path.read_bytes() for path in tmp_path.iterdir()] == [False]
