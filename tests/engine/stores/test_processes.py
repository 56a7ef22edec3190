"""Several processes on one store: races, kills and a database that crashes."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eventcore import open_store, validate
from tests.postgres import cluster
from tests.stores import new_address, new_match


@pytest.fixture
def start():
    """Starts workers, and lets them go together once all are ready. They are killed after the test."""
    started = []

    def start(task, address, number):
        command = [sys.executable, Path(__file__).with_name("worker.py"), task, address]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        workers = [subprocess.Popen([*command, f"w{len(started) + n}"], **pipes) for n in range(number)]
        started.extend(workers)
        assert [hear(worker) for worker in workers] == ["ready"] * number
        tell(workers, "go")
        return workers

    yield start
    for worker in started:
        with worker:
            worker.kill()


def tell(workers, line):
    for worker in workers:
        print(line, file=worker.stdin, flush=True)


def hear(worker):
    return json.loads(worker.stdout.readline())


def kill(worker):
    """What the worker had still said."""
    assert worker.poll() is None
    worker.kill()
    return [json.loads(line) for line in worker.stdout]


def assert_nothing_lost(address, acknowledged):
    with open_store(address) as store:
        assert validate(store.dumps("t")).verdict == "valid"
        match = store.load("t")
        assert len({n for n, _ in acknowledged}) == len(acknowledged) > 0
        assert [[n, match.entry(n).hash] for n, _ in acknowledged] == acknowledged
        assert store.append_ruling("t", "note", 0, by="Judge").version == match.version + 1


def test_eight_processes_set_up_one_store_and_exactly_one_wins_each_version(address, start):
    workers = start("race", address, 8)
    assert [hear(worker) for worker in workers] == ["ready"] * 8
    for version in range(10):
        tell(workers, version)
        answers = [hear(worker) for worker in workers]
        assert (answers.count(version + 1), answers.count(None)) == (1, 7)
        tell(workers, version)
        assert [hear(worker) for worker in workers] == answers
    with open_store(address) as store:
        assert (store.load("t").version, validate(store.dumps("t")).verdict) == (10, "valid")


def test_writers_killed_at_random_moments_lose_no_acknowledged_move(address, start):
    with open_store(address) as store:
        store.create("t", new_match())
    rng, acknowledged = random.Random(0), []
    for _ in range(2):
        for worker in start("write", address, 4):
            acknowledged.append(hear(worker))
            time.sleep(rng.uniform(0, 0.05))
            acknowledged += kill(worker)
    assert_nothing_lost(address, acknowledged)


def test_a_crash_of_postgresql_loses_no_move_and_stops_no_writer_or_follower(start):
    address = cluster().new_store()
    with ThreadPoolExecutor(1) as thread, open_store(address) as store:
        store.create("t", new_match())
        followed = thread.submit(
            lambda follower: [entry.n for entry in until_note(follower)], store.follow("t", timeout=60)
        )
        workers = start("write", address, 2)
        said = [hear(worker) for worker in workers for _ in range(10)]
        cluster().crash()
        try:
            for worker in workers:
                said += iter(lambda worker=worker: hear(worker), None)
        finally:
            cluster().start()
        for worker in workers:
            while not (answer := hear(worker)):
                pass
            said += [answer, *kill(worker)]
        assert_nothing_lost(address, [*filter(None, said)])
        assert followed.result(20) == list(range(store.load("t").version))


def until_note(entries):
    for entry in entries:
        if entry.ruling and entry.ruling.kind == "note":
            return
        yield entry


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
