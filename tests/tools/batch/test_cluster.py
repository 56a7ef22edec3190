"""--scheduler, with a real Dask cluster."""

import json
import os
import select
import shutil
import signal
import socket
from contextlib import contextmanager
from functools import partial

import dask.config
import distributed
import pytest
from distributed import Client, LocalCluster

from eventcore_tools.batch.cluster import what_differs
from tests import support
from tests.tools.batch.running import started, wait_until

pytestmark = pytest.mark.slow

run = partial(support.run, preload=("distributed",))

# Workers fork from a server that imports Dask for all, and nothing keeps watch on how busy they are.
THRIFTY = {
    "distributed.worker.multiprocessing-method": "forkserver",
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "1m",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "1m",
}


@contextmanager
def local_cluster(workers, *, processes=True):
    """The scheduler is a thread of this process."""
    with (
        dask.config.set(THRIFTY),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=processes,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=50,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as client:
        yield client


def test_a_cluster_that_loses_a_worker_midway_gives_the_results_of_one_process(archive, alone, mood, cluster):
    before = set(cluster.run(os.getpid).values())
    mood.write_text("dies once")
    done = run("validate", archive, "--json", "--scheduler", cluster.scheduler.address)
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)
    assert mood.read_text() == "died"
    assert len(before - set(cluster.run(os.getpid).values())) == 1


@pytest.mark.parametrize("of", ["games", "moves", "events"])
def test_a_cluster_gives_the_rows_of_one_process(archive, cluster, tmp_path, of):
    here, there = tmp_path / "here.csv", tmp_path / "there.csv"
    run("table", archive, "--of", of, "-o", here, "--jobs", 1)
    run("table", archive, "--of", of, "-o", there, "--scheduler", cluster.scheduler.address)
    assert there.read_bytes() == here.read_bytes()
    assert here.read_text(encoding="utf-8").count("\n") > 43


def test_a_cluster_needs_none_of_our_files(cluster, tmp_path):
    """The paths are relative to a folder in which no worker stands."""
    plan = ("simulate", "talent-show", "--games", 6, "--seed", "s", "--gzip")
    there = ("--scheduler", cluster.scheduler.address)
    assert run(*plan, "-o", "a", *there, cwd=tmp_path).returncode == 0
    assert run(*plan, "-o", "b", cwd=tmp_path).returncode == 0
    here, on_cluster = ([file.read_bytes() for file in sorted((tmp_path / name).iterdir())] for name in "ba")
    assert here == on_cluster
    done = run("stats", "a", "--json", *there, cwd=tmp_path)
    assert json.loads(done.stdout)["verdicts"]["valid"] == 6


def test_ctrl_c_leaves_a_cluster_running_and_without_our_work(cluster, tmp_path):
    address = cluster.scheduler.address
    with started("simulate", "peng", "--games", 100_000, "-o", tmp_path, "--scheduler", address) as process:
        wait_until(lambda: any(tmp_path.glob("*.jsonl")))
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (130, "")
    assert not list(tmp_path.glob(".*"))
    wait_until(lambda: not cluster.cluster.scheduler.tasks)
    assert cluster.submit(abs, -1).result() == 1


def test_a_cluster_that_lacks_a_game_is_refused(archive, plugin, cluster, tmp_path):
    shutil.copytree(plugin / "moody-1.dist-info", info := tmp_path / "other-1.dist-info")
    (info / "entry_points.txt").write_text("[eventcore.games]\nother = other:GAME\n")
    done = run("stats", archive, "--scheduler", cluster.scheduler.address, env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (2, "")
    assert "lacks other" in done.stderr


def test_lost_workers_are_waited_for_aloud_and_a_lost_scheduler_ends_the_run(tmp_path):
    with local_cluster(1, processes=False) as client:
        plan = ("simulate", "peng", "--games", 100_000, "-o", tmp_path)
        with started(*plan, "--scheduler", client.scheduler.address) as process:
            wait_until(lambda: any(tmp_path.glob("*.jsonl")))
            client.cluster.scale(0)
            assert select.select([process.stderr], [], [], 60)[0]
            assert process.stderr.readline().endswith("has no workers. Waiting for one.\n")
            client.shutdown()
            _, errors = process.communicate(timeout=120)
    assert process.returncode == 3
    assert "was lost" in errors
    assert "Traceback" not in errors


def test_a_scheduler_that_does_not_answer_is_wrong_usage(archive):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        patience = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        done = run("validate", archive, "--scheduler", address, env=patience)
    assert done.returncode == 2
    assert done.stderr.startswith(f"eventcore: Cannot reach a Dask scheduler at {address}")


def test_without_the_extra_a_scheduler_says_how_to_install_it(archive, tmp_path):
    (tmp_path / "dask.py").write_text("raise ImportError")
    done = run("validate", archive, "--scheduler", "unused", env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 2
    assert "[dask]" in done.stderr


@pytest.fixture
def older(cluster, monkeypatch):
    """The scheduler, which now says that it is of an older release."""
    scheduler = cluster.cluster.scheduler
    told = scheduler.versions()
    told["packages"]["distributed"] = "2024.1.0"
    monkeypatch.setitem(scheduler.handlers, "versions", lambda packages=None: told)
    return scheduler


OLDER = f"This machine has distributed {distributed.__version__}, but the scheduler has distributed 2024.1.0."


def test_a_scheduler_of_another_version_that_works_gets_a_warning(archive, alone, older):
    done = run("validate", archive, "--json", "--scheduler", older.address)
    assert (done.returncode, done.stdout) == (3, alone.stdout)
    assert done.stderr == f"eventcore: {OLDER} Dask may fail on that.\n{alone.stderr}"


def test_a_scheduler_that_does_not_know_our_greeting_is_told_by_its_version(archive, older, monkeypatch):
    """An old `identity` takes none of the arguments that later clients give it."""
    monkeypatch.setitem(older.handlers, "identity", dict)
    done = run("validate", archive, "--scheduler", older.address)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"{OLDER} Install the same here" in done.stderr


def test_a_scheduler_that_hangs_up_on_our_work_is_told_by_its_version(archive, older, monkeypatch):
    """So does one whose `update_graph` takes other arguments than the client gives."""
    monkeypatch.setitem(older.stream_handlers, "update-graph", lambda: None)
    done = run("validate", archive, "--scheduler", older.address)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (3, "", 2)
    assert f"incomplete. {OLDER} That may be why." in done.stderr


@pytest.mark.parametrize(
    ("scheduler", "workers", "theirs"),
    [
        ("3.11.2", ["3.11.9"], None),
        ("3.12.1", ["3.12.1", "3.12.4"], "the cluster has Python 3.12"),
        ("3.11.7", ["3.11.7", "3.13.0"], "the worker at w1 has Python 3.13"),
        (
            "3.12.1",
            ["3.13.0", "3.11.7", "3.13.0"],
            "the scheduler has Python 3.12, and the worker at w0 and 1 more have Python 3.13",
        ),
    ],
)
def test_only_the_machines_and_the_versions_that_differ_are_named(scheduler, workers, theirs):
    def having(python):
        return {"packages": {"python": f"{python}.final.0", "dask": "2026.1.0", "distributed": "2026.1.0"}}

    versions = {
        "client": having("3.11.7"),
        "scheduler": having(scheduler),
        "workers": {f"w{n}": having(python) for n, python in enumerate(workers)},
    }
    assert what_differs(versions) == (theirs and f"This machine has Python 3.11, but {theirs}.")
