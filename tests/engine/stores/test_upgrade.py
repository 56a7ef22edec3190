"""What the first release stored: it opens whole, and a database is upgraded by its first writer."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from eventcore import InvalidLog, Match, StoreError, open_store, validate
from eventcore.stores import Unsupported
from eventcore.testing import registered
from eventcore.testing.stores._fixtures import GAME
from tests.engine.stores import tasks
from tests.postgres import cluster
from tests.stores import DATABASES, DURABLE, all_changes, play_next, released, run_sql
from tests.support import ROOT, run

RELEASED = ROOT / "tests/released/1"
NAMES = {"Table 7/\u00e9": "%54able%207%2F%C3%A9", "peng": "peng", "talent-show": "talent-show"}
LOGS = {id: (RELEASED / f"folder/{name}.jsonl").read_bytes() for id, name in NAMES.items()}


@pytest.fixture(params=DATABASES)
def old(request, tmp_path):
    return released(RELEASED, request.param, tmp_path)


def schema_of(address):
    [(version,)] = run_sql(address, "SELECT version FROM eventcore_schema")
    return version


def assert_whole(store):
    assert {id: store.load(id).dumps() for id in store.list()} == LOGS
    matches = {id: Match.loads(log) for id, log in LOGS.items()}
    assert [(it.id, it.version, it.to_move) for it in store.find(over=False)] == [
        (id, match.version, match.to_move) for id, match in matches.items()
    ]


@pytest.mark.parametrize("kind", DURABLE)
def test_the_stores_of_the_first_release_open_whole_and_play_on(kind, tmp_path):
    with open_store(released(RELEASED, kind, tmp_path), create=False) as store:
        assert_whole(store)
        for id in LOGS:
            match = store.load(id)
            assert play_next(store, id, match.at(0), request_id="first") == match.at(1)
            assert play_next(store, id, match, expected_version=match.version).version == match.version + 1
            assert validate(store.dumps(id)).verdict == "valid"


def test_old_entries_are_the_first_changes(old):
    with open_store(old) as store:
        entries = [(id, entry) for id in LOGS for entry in store.load(id).entries()]
        match = play_next(store, "peng", store.load("peng"))
        entries.append(("peng", match.entry(match.version)))
        assert [(change.id, change.entry) for change in all_changes(store, limit=7)] == entries


def test_reading_upgrades_nothing(old, tmp_path):
    assert [run(*command).returncode for command in (["validate", old], ["copy", old, tmp_path / "out"])] == [
        0,
        0,
    ]
    with open_store(old, read_only=True) as store:
        assert_whole(store)
        with pytest.raises(Unsupported, match="upgraded"):
            store.changes()
    assert schema_of(old) == 1


def test_a_reader_goes_on_through_the_upgrade(old):
    with open_store(old, read_only=True) as reader, ThreadPoolExecutor(1) as thread:
        match = reader.load("peng")
        waiting = thread.submit(
            next, reader.follow("peng", after=match.version, timeout=20, with_secrets=True)
        )
        with pytest.raises(TimeoutError):
            waiting.result(0.1)
        with open_store(old) as writer:
            play_next(writer, "peng", match)
        assert all_changes(reader)[-1].entry == waiting.result(10)


def test_accounts_that_may_not_upgrade_read_before_it_and_keep_their_rights_after(tmp_path):
    owner = released(RELEASED, "postgres", tmp_path)
    reading, writing = (cluster().new_role(owner, rights) for rights in ("SELECT", "SELECT, INSERT"))
    with open_store(reading) as reader, open_store(writing) as writer:
        assert_whole(reader)
        with pytest.raises(StoreError, match="as its owner"):
            play_next(writer, "peng", match := writer.load("peng"))
        open_store(owner).close()
        assert_whole(reader)
        assert play_next(writer, "peng", match).version == all_changes(reader)[-1].entry.n
        with pytest.raises(StoreError, match="permission denied"):
            reader.append_ruling("peng", "abandon", by="Judge")


def test_several_writers_may_upgrade_at_once(old, start):
    assert [worker.hear() for worker in start(tasks.upgrade, old, 4)] == [list(LOGS)] * 4
    with open_store(old) as store:
        assert len(all_changes(store)) == sum(log.count(b"\n") - 1 for log in LOGS.values())


def test_an_upgrade_that_is_killed_leaves_the_old_database_whole(old, start):
    before = run_sql(old, "SELECT * FROM eventcore_lines ORDER BY game, n")
    [worker] = start(tasks.stop_upgrading, old, 1)
    assert worker.hear() == "midway"
    worker.kill()
    assert (schema_of(old), run_sql(old, "SELECT * FROM eventcore_lines ORDER BY game, n")) == (1, before)
    with open_store(old) as store:
        assert_whole(store)
    assert schema_of(old) == 2


def test_a_writer_of_the_first_release_cannot_go_past_the_index(old):
    open_store(old).close()
    with pytest.raises(Exception, match=r"position|5 columns"):
        run_sql(old, "INSERT INTO eventcore_lines VALUES ('new', -1, '{}')")


def test_games_that_cannot_be_read_are_kept_and_found_once_they_can(old):
    match = Match.new(GAME, ["Red", "Blue"]).play("Red", "call 1")
    for n, line in enumerate(match.dumps().decode().splitlines(), -1):
        run_sql(old, f"INSERT INTO eventcore_lines VALUES ('own', {n}, '{line}')")
    run_sql(old, "UPDATE eventcore_lines SET line = 'rubbish' WHERE game = 'peng' AND n = 1")
    with open_store(old) as store:
        with pytest.raises(InvalidLog, match="game 'own'"):
            store.find()
        found = [it.id for it in store.find(skip_damaged=True)]
        assert (len(store.list()), found) == (4, ["Table 7/\u00e9", "talent-show"])
        *_, called, last = store.changes()
        assert (called.entry.move, last.id) == ({"type": "call", "number": 1}, "peng")
        with pytest.raises(InvalidLog, match="game 'peng'"):
            store.changes(after=last.cursor)
        store.delete("peng")
        assert store.changes(after=last.cursor)[-1].entry is None
        with registered(GAME):
            assert [it.version for it in store.find(game=GAME.id, to_move="Blue")] == [1]
            store.play("own", "Blue", "call 2")
        assert [it.version for it in store.find(game=GAME.id)] == [2]
