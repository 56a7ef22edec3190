"""A reader of `changes` on PostgreSQL, where transactions commit in any order."""

import re
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from threading import Event

import pytest

from eventcore import open_store
from eventcore.stores import StoreUnavailable
from tests.engine.stores import tasks
from tests.postgres import cluster, execute
from tests.stores import all_changes, new_match, play_next
from tests.support import ROOT


def before_commit(address, statement):
    """Has each write do that once it has its positions, and before it commits."""
    execute(
        address,
        f"""CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {statement}; RETURN NEW; END$$;
        CREATE TRIGGER hold AFTER INSERT OR UPDATE ON eventcore_summaries
            FOR EACH ROW EXECUTE FUNCTION hold()""",
    )


@contextmanager
def open_transaction(address, statement):
    import psycopg

    with psycopg.connect(address) as connection:
        yield connection.execute(statement)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ending", ["commits", "fails"])
def test_a_slow_commit_holds_up_later_changes_but_no_move_or_follower(ending):
    address = cluster().new_store()
    fail = "RAISE 'no';" * (ending == "fails")
    waiters = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    with open_store(address) as store, open_store(address) as reader, ThreadPoolExecutor(3) as threads:
        store.create("quick", new_match())
        [first] = all_changes(reader)
        before_commit(address, f"IF NEW.game = 'slow' THEN PERFORM pg_advisory_xact_lock(7); {fail} END IF")
        with open_transaction(address, "SELECT pg_advisory_xact_lock(7)"):
            threads.submit(store.create, "slow", new_match())
            eventually(lambda: execute(address, waiters))
            followed = threads.submit(next, reader.follow("quick", after=0, with_secrets=True))
            waiting = threads.submit(reader.changes, after=first.cursor, wait=20)
            play_next(store, "quick", new_match())
            assert followed.result(10).n == 1
            with pytest.raises(TimeoutError):
                waiting.result(0.2)
        assert [change.id for change in waiting.result(10)] == ["slow", "quick"][ending == "fails" :]


def test_a_long_transaction_of_the_apps_own_holds_up_nothing():
    address = cluster().new_store()
    with open_store(address) as store, open_transaction(address, "CREATE TABLE own AS TABLE eventcore_lines"):
        store.create("t", new_match())
        assert [change.id for change in store.changes()] == ["t"]


def test_changes_go_on_in_order_in_a_dump_restored_to_a_younger_server():
    address = cluster().new_database()
    execute(address, "DO $$BEGIN FOR n IN 1..2000 LOOP PERFORM txid_current(); COMMIT; END LOOP; END$$")
    with open_store(address) as store:
        store.create("t", new_match())
        match, before = play_next(store, "t", new_match()), all_changes(store)
    with cluster().another() as younger:
        younger.load(younger.url("postgres"), cluster().client("pg_dump", "--no-privileges", address))
        with open_store(younger.url("postgres")) as store:
            assert all_changes(store) == before
            play_next(store, "t", play_next(store, "t", match))
            assert [change.entry.n for change in all_changes(store, before[-1].cursor)] == [2, 3]


def test_a_replica_gives_moves_and_changes_over_a_few_connections():
    address = cluster().new_store()
    with open_store(address) as store, ThreadPoolExecutor(2) as threads:
        store.create("t", new_match())
        with cluster().another(replica=True) as replica:
            copy = address.replace(str(cluster().folder), str(replica.folder))
            with open_store(copy) as reader:
                followed = threads.submit(next, reader.follow("t", after=0, with_secrets=True))
                waiting = threads.submit(reader.changes, after=store.changes()[0].cursor, wait=20)
                with pytest.raises(TimeoutError):
                    followed.result(1)
                play_next(store, "t", new_match())
                assert [followed.result(10)] == [change.entry for change in waiting.result(10)]
            assert execute(copy, "SELECT sum(sessions) FROM pg_stat_database")[0][0] <= 6


def start_leaderboard(address, folder):
    """The manual's program, word for word."""
    page = (ROOT / "docs/stores.md").read_text(encoding="utf-8")
    [program] = re.findall(r"<!-- file: leaderboard.py -->\n```python\n(.*?)```", page, re.DOTALL)
    (folder / "leaderboard.py").write_text(program, encoding="utf-8")
    script = "import sys, eventcore, leaderboard; leaderboard.keep_up(eventcore.open_store(sys.argv[1]))"
    return subprocess.Popen([sys.executable, "-c", script, address], cwd=folder)


def ask(folder, query):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(folder / "leaderboard.db")) as board:
        return board.execute(query).fetchall()


@pytest.mark.slow
def test_readers_see_every_entry_once_among_eight_writers_with_kills_and_a_crash(start, tmp_path):
    address, seen, enough = cluster().new_store(), [], Event()

    def read():
        while not enough.is_set():
            with suppress(StoreUnavailable):
                seen.extend(store.changes(after=seen[-1].cursor if seen else None, limit=20, wait=0.2))

    def carry_on():
        target = len(seen) + 150
        eventually(lambda: len(seen) > target)

    with ThreadPoolExecutor(1) as thread, open_store(address) as store:
        execute(
            address, "CREATE TABLE commits (game text, began bigint DEFAULT txid_current(), ended serial)"
        )
        before_commit(address, "PERFORM pg_sleep(random() / 50); INSERT INTO commits VALUES (NEW.game)")
        reading, board = thread.submit(read), start_leaderboard(address, tmp_path)
        try:
            writers = start(tasks.host, address, 8)
            acknowledged = [writer.hear() for writer in writers]
            for _ in range(2):
                carry_on()
                eventually(lambda: ask(tmp_path, "SELECT * FROM wins"))
                acknowledged += writers.pop().kill() + writers.pop().kill()
                assert board.poll() is None
                board.kill()
                board.wait()
                board = start_leaderboard(address, tmp_path)
                writers = start(tasks.host, address, 2) + writers
                acknowledged += [writer.hear() for writer in writers[:2]]
            # The new leaderboard must have opened its store before the crash, which it shows by going on.
            left_at = ask(tmp_path, "SELECT * FROM progress")
            eventually(lambda: ask(tmp_path, "SELECT * FROM progress") > left_at)
            eventually(lambda: ask(tmp_path, "SELECT * FROM progress")[0][0] >= seen[-100].cursor)
            with cluster().down():
                pass
            carry_on()
            acknowledged += [said for writer in writers for said in writer.kill()]
            busy = (
                "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT eventcore_w%'"
            )
            eventually(lambda: not execute(address, busy))
            last = all_changes(store)[-1]
            eventually(
                lambda: seen[-1] == last and ask(tmp_path, "SELECT * FROM progress") == [(last.cursor,)]
            )
        finally:
            enough.set()
            board.kill()
            board.wait()
        reading.result()
        games = {id: store.load(id) for id in store.list(limit=10_000)}
    for id, match in games.items():
        assert [change.entry for change in seen if change.id == id] == list(match.entries())
    assert all(n <= games[id].version for id, n in acknowledged)
    began = [transaction for (transaction,) in execute(address, "SELECT began FROM commits ORDER BY ended")]
    assert began != sorted(began)
    wins = Counter(name for match in games.values() for name in match.winners)
    assert dict(ask(tmp_path, "SELECT player, count(*) FROM wins GROUP BY player")) == wins
