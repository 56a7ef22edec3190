"""Several processes on one store: races, kills and a database that crashes."""

import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventcore import open_store, validate
from tests.engine.stores import tasks
from tests.engine.stores.workers import tell
from tests.postgres import cluster
from tests.stores import new_address, new_match, two_faults


def assert_nothing_lost(address, acknowledged):
    with open_store(address) as store:
        assert validate(store.dumps("t")).verdict == "valid"
        match = store.load("t")
        assert len({n for n, _ in acknowledged}) == len(acknowledged) > 0
        assert [[n, match.entry(n).hash] for n, _ in acknowledged] == acknowledged
        assert store.append_ruling("t", "note", 0, by="Judge").version == match.version + 1


def test_eight_processes_set_up_one_store_and_exactly_one_wins_each_version(address, start):
    workers = start(tasks.race, address, 8)
    assert [worker.hear() for worker in workers] == ["ready"] * 8
    for version in range(10):
        tell(workers, version)
        answers = [worker.hear() for worker in workers]
        assert (answers.count(version + 1), answers.count(None)) == (1, 7)
        tell(workers, version)
        assert [worker.hear() for worker in workers] == answers
    with open_store(address) as store:
        assert (store.load("t").version, validate(store.dumps("t")).verdict) == (10, "valid")


def test_writers_killed_at_random_moments_lose_no_acknowledged_move(address, start):
    with open_store(address) as store:
        store.create("t", new_match())
    rng, acknowledged = random.Random(0), []
    for _ in range(2):
        for worker in start(tasks.write, address, 4):
            acknowledged.append(worker.hear())
            time.sleep(rng.uniform(0, 0.05))
            acknowledged += worker.kill()
    assert_nothing_lost(address, acknowledged)


def test_a_crash_of_postgresql_loses_no_move_and_stops_no_writer_or_follower(start):
    address = cluster().new_store()
    with ThreadPoolExecutor(1) as thread, open_store(address) as store:
        store.create("t", new_match())
        followed = thread.submit(
            lambda follower: [entry.n for entry in until_note(follower)],
            store.follow("t", timeout=60, with_secrets=True),
        )
        workers = start(tasks.write, address, 2)
        said = [worker.hear() for worker in workers for _ in range(10)]
        cluster().crash()
        try:
            for worker in workers:
                said += iter(worker.hear, None)
        finally:
            cluster().start()
        for worker in workers:
            while not (answer := worker.hear()):
                pass
            said += [answer, *worker.kill()]
        assert_nothing_lost(address, [*filter(None, said)])
        assert followed.result(20) == list(range(store.load("t").version))


def until_note(entries):
    for entry in entries:
        if entry.ruling and entry.ruling.kind == "note":
            return
        yield entry


def test_a_childs_moves_outlast_the_store_that_its_parent_had_open(tmp_path):
    script = """if True:
        import os, sys, threading, eventcore
        parent = eventcore.open_store(sys.argv[1])
        parent.create("t", match := eventcore.Match.new("peng", ["Red", "Blue"]))
        threading.Thread(target=list, args=[parent.follow("t", with_secrets=True)], daemon=True).start()
        opened, closed = os.pipe(), os.pipe()
        if os.fork() == 0:
            child = eventcore.open_store(sys.argv[1])
            os.write(opened[1], b".")
            os.read(closed[0], 1)
            for _ in range(5):
                match = child.play("t", match.turn, match.legal_moves()[0])
            os._exit(0)
        os.read(opened[0], 1)
        parent.close()
        os.write(closed[1], b".")
        sys.exit(os.wait()[1])
    """
    subprocess.run([sys.executable, "-c", script, address := new_address("sqlite", tmp_path)], check=True)
    with open_store(address) as store:
        assert store.load("t").version == 5


def test_a_child_that_was_forked_in_the_midst_of_a_call_is_refused_the_file(tmp_path):
    script = """if True:
        import os, sys, eventcore
        def fork(connection):
            if os.fork() == 0:
                try:
                    eventcore.open_store(sys.argv[1])
                except eventcore.StoreError as error:
                    print(error, flush=True)
                os._exit(0)
            os.wait()
        eventcore.open_store(sys.argv[1])._backend._pool.run(fork)
    """
    command = [sys.executable, "-c", script, new_address("sqlite", tmp_path)]
    assert "spawn" in subprocess.check_output(command, text=True, timeout=60)


def test_a_child_does_not_keep_the_lock_that_its_parent_had_on_a_game(tmp_path):
    script = """if True:
        import os, sys, eventcore
        from eventcore._base.locks import locked
        store = eventcore.open_store(sys.argv[1], timeout=1)
        store.create("t", eventcore.Match.new("peng", ["Red", "Blue"]))
        waiting, parent_alive = os.pipe()
        with locked(f"{sys.argv[1]}/t.jsonl"):
            if os.fork() == 0:
                os.close(parent_alive)
                os.read(waiting, 1)
                os._exit(0)
        print(store.resign("t", "Red").version)
    """
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], timeout=60).strip() == b"1"


def test_a_crash_amid_several_rulings_leaves_none_of_them_in_a_folder(tmp_path):
    script = """if True:
        import resource, signal, sys, eventcore
        store = eventcore.open_store(sys.argv[1])
        ruled = store.load("t").with_ruling("stand", [2, 3], by="Judge")
        # The system ends the process once a file has grown to the middle of the second ruling.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(ruled.dumps()) - 20,) * 2)
        store.append_ruling("t", "stand", [2, 3], by="Judge")
    """
    with open_store(tmp_path) as store:
        store.create("t", faulty := two_faults())
        assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -signal.SIGXFSZ
        assert store.dumps("t") == faulty.dumps()


@pytest.mark.parametrize("tidy", ["delete", "open"])
@pytest.mark.parametrize(
    ("write", "killed_at"),
    [
        ("store.create('u', store.load('t'))", "os.link"),
        ("store.create('u', store.load('t'))", "os.remove"),
        ("store.add_entropy('t', ['a', 'b'])", "os.rename"),
        ("store.load('t').save(sys.argv[1] + '/t.jsonl')", "os.rename"),
    ],
)
def test_a_killed_writer_leaves_no_seed_that_outlasts_its_game(tmp_path, write, killed_at, tidy):
    script = f"""if True:
        import os, sys, eventcore
        store = eventcore.open_store(sys.argv[1])
        sys.addaudithook(lambda event, _: event == "{killed_at}" and os.kill(os.getpid(), 9))
        {write}
    """
    with open_store(tmp_path) as store:
        store.create("t", new_match())
        assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == -signal.SIGKILL
        assert [b'"seed":"stored"' in path.read_bytes() for path in tmp_path.glob(".*")] == [True]
        store.delete("t") if tidy == "delete" else open_store(tmp_path).close()
        assert sorted(path.name for path in tmp_path.iterdir()) == [f"{id}.jsonl" for id in store.list()]


def test_a_folder_is_followed_on_both_sides_of_a_fork(tmp_path):
    script = """if True:
        import os, sys, eventcore
        store = eventcore.open_store(sys.argv[1])
        store.create("t", match := eventcore.Match.new("peng", ["Red", "Blue"]))
        follower = store.follow("t", after=0, timeout=20, with_secrets=True)
        if os.fork() == 0:
            os._exit(next(follower).n)
        store.play("t", "Red", match.legal_moves()[0])
        print(next(follower).n, os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], timeout=60).split() == [b"1"] * 2


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_database_store_refuses_to_be_used_across_a_fork(kind, tmp_path):
    script = """if True:
        import os, sys, eventcore
        with eventcore.open_store(sys.argv[1]) as store:
            if child := os.fork():
                os.waitpid(child, 0)
            try:
                print(store.list(), flush=True)
            except eventcore.StoreError as error:
                print(error, flush=True)
    """
    command = [sys.executable, "-c", script, new_address(kind, tmp_path)]
    child, parent = subprocess.check_output(command, text=True, timeout=60).splitlines()
    assert (child.endswith("Open it in each process."), parent) == (True, "[]")
