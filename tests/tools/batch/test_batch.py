"""--jobs and --scheduler, with real processes and a real Dask cluster."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from itertools import count, islice
from pathlib import Path

import pexpect
import psutil
import pytest
from distributed import Client, LocalCluster

from eventcore_tools import batch
from eventcore_tools.batch.processes import Processes
from eventcore_tools.batch.spreading import spread
from tests.support import ROOT, random_game, run
from tests.tools.batch import moody

MOODY_FILE = "game-20.jsonl"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    """A folder in which the game "moody" is installed."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copy(moody.__file__, folder)
    (info := folder / "moody-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: moody\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[eventcore.games]\nmoody = moody:GAME\n")
    return folder


@pytest.fixture
def mood(plugin, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(plugin))
    yield plugin / "mood"
    for file in [*plugin.glob("mood"), *plugin.glob("hanging-*")]:
        file.unlink()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Forty logs with the one that acts up in their middle, and some of every other kind of file."""
    folder = tmp_path_factory.mktemp("archive")
    for n in range(40):
        random_game(moody.GAME, players=3 if n == 20 else 2, seed=str(n)).save(folder / f"game-{n:02}.jsonl")
    random_game("talent-show").save(folder / "show.jsonl.gz")
    (folder / "game-07.jsonl").write_bytes((folder / "game-07.jsonl").read_bytes()[:-30])
    shutil.copy(ROOT / "tests/cases/peng/illegal-safe-zone.txt", folder)
    shutil.copy(ROOT / "src/games/peng/components.toml", folder / "board.toml")
    (folder / "own-board.txt").write_text("game: peng\nplayers: Red, Blue\ncomponents: board.toml\nRed 3\n")
    return folder


@pytest.fixture(scope="module")
def alone(archive, plugin):
    """What one process says of the archive, with the game on its best behaviour."""
    done = run("validate", archive, "--json", env={"PYTHONPATH": str(plugin)})
    assert set(verdicts(done).values()) == {"valid", "consistent", "illegal", "unreadable"}
    return done


@contextmanager
def local_cluster(workers):
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=50,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def cluster(plugin):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(plugin)
        with local_cluster(2) as client:
            yield client


def verdicts(done):
    return {Path(each["path"]).name: each["verdict"] for each in map(json.loads, done.stdout.splitlines())}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(*arguments):
    """The command in a process group of its own, as a shell starts it."""
    with subprocess.Popen(
        [sys.executable, "-m", "eventcore_tools", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("jobs", [0, 3])
def test_verdicts_do_not_depend_on_the_workers(archive, alone, mood, jobs):
    done = run("validate", archive, "--json", "--jobs", jobs)
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)


@pytest.mark.parametrize("command", ["validate", "stats"])
def test_text_does_not_depend_on_the_workers(archive, mood, command):
    assert run(command, archive, "--jobs", 2).stdout == run(command, archive).stdout != ""


def test_standard_input_is_read_beside_workers(archive, mood):
    log = random_game().dumps().decode()
    for name in ("-", "/dev/stdin"):
        done = run("validate", archive / "show.jsonl.gz", name, "--json", "--jobs", 2, input=log)
        assert list(verdicts(done).values()) == ["valid", "valid"]


@pytest.mark.parametrize(("how", "jobs"), [("raises", 1), ("raises", 2), ("dies", 2)])
def test_a_game_that_crashes_is_exit_70_and_the_others_are_judged(archive, alone, mood, how, jobs):
    mood.write_text(how)
    done = run("validate", archive, "--json", "--jobs", jobs)
    assert done.returncode == 70
    assert verdicts(done) == verdicts(alone) | {MOODY_FILE: None}
    assert MOODY_FILE in done.stderr
    assert ("the game's own bug" if how == "raises" else "died") in done.stderr


def test_stats_counts_a_game_that_crashes_as_not_judged(archive, mood):
    mood.write_text("raises")
    done = run("stats", archive, "--json")
    assert (done.returncode, json.loads(done.stdout)["not_judged"]) == (70, 1)


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_a_game_prints_stays_out_of_the_results(archive, alone, mood, jobs):
    mood.write_text("prints")
    done = run("validate", archive, "--json", "--jobs", jobs)
    assert done.stdout == alone.stdout
    assert "chatter" in done.stderr


def test_a_killed_process_loses_no_result(archive, alone, mood):
    mood.write_text("dies once")
    done = run("validate", archive, "--json", "--jobs", 2)
    assert mood.read_text() == "died"
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)


def test_workers_that_were_killed_while_idle_cost_no_result():
    others = psutil.Process().children()
    with closing(Processes(4)) as pool:
        workers = [each for each in psutil.Process().children() if each not in others]
        assert len(workers) == 4
        for worker in workers:
            worker.kill()
        wait_until(lambda: all(has_ended(each) and each.num_threads() == 1 for each in workers))
        assert list(spread(pool, hex, iter([7]), lambda item: item)) == [(7, "0x7")]


@pytest.mark.parametrize(
    ("jobs", "ending", "code"), [(1, signal.SIGINT, 130), (2, signal.SIGINT, 130), (2, signal.SIGKILL, -9)]
)
def test_ctrl_c_or_a_kill_leaves_no_traceback_and_no_worker(archive, mood, jobs, ending, code):
    mood.write_text("hangs")
    with started("validate", archive, "--json", "--jobs", jobs) as process:
        wait_until(lambda: any(mood.parent.glob("hanging-*")))
        workers = psutil.Process(process.pid).children()
        os.killpg(process.pid, ending)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.strip()) == (code, "")
    assert len(workers) == (jobs if jobs > 1 else 0)
    wait_until(lambda: all(map(has_ended, workers)))


def test_a_closed_pipe_ends_the_run_and_its_workers(tmp_path):
    with started("simulate", "peng", "--games", 100_000, "-o", tmp_path, "--json", "--jobs", 2) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (141, "")
    assert len(workers) == 2
    assert all(map(has_ended, workers))


def test_work_in_flight_is_bounded():
    endless = count()
    with closing(batch.run(hex, endless, doing="", jobs=2, scheduler=None)) as results:
        assert list(islice(results, 20_000)) == [(n, hex(n)) for n in range(20_000)]
    assert next(endless) < 23_000


def test_one_game_loads_no_workers_and_no_progress_bar(archive):
    done = run("validate", archive / "show.jsonl.gz", "--jobs", 2, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "eventcore_tools.inputs.archive" in imported
    assert not imported & {"eventcore_tools.batch.spreading", "concurrent.futures", "distributed", "rich"}


def test_a_long_run_shows_its_progress_on_a_terminal(tmp_path):
    arguments = ["-m", "eventcore_tools", "simulate", "peng", "--games", "60", "-o", str(tmp_path)]
    shown = pexpect.run(
        " ".join([sys.executable, *arguments]), env=os.environ | {"TERM": "xterm"}, timeout=60
    )
    assert b"Playing" in shown
    assert b"Saved 60 games" in shown


def test_a_cluster_that_loses_a_worker_midway_gives_the_results_of_one_process(archive, alone, mood, cluster):
    before = set(cluster.run(os.getpid).values())
    mood.write_text("dies once")
    done = run("validate", archive, "--json", "--scheduler", cluster.scheduler.address)
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)
    assert mood.read_text() == "died"
    assert len(before - set(cluster.run(os.getpid).values())) == 1


def test_a_cluster_needs_none_of_our_files(mood, cluster, tmp_path):
    """The paths are relative to a folder in which no worker stands."""
    plan = ("simulate", "talent-show", "--games", 6, "--seed", "s", "--gzip")
    there = ("--scheduler", cluster.scheduler.address)
    assert run(*plan, "-o", "a", *there, cwd=tmp_path).returncode == 0
    assert run(*plan, "-o", "b", cwd=tmp_path).returncode == 0
    here, on_cluster = ([file.read_bytes() for file in sorted((tmp_path / name).iterdir())] for name in "ba")
    assert here == on_cluster
    done = run("stats", "a", "--json", *there, cwd=tmp_path)
    assert json.loads(done.stdout)["verdicts"]["valid"] == 6


def test_ctrl_c_leaves_a_cluster_running_and_without_our_work(mood, cluster, tmp_path):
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


def test_a_lost_scheduler_ends_the_run_with_a_reason(tmp_path):
    with local_cluster(1) as client:
        plan = ("simulate", "peng", "--games", 100_000, "-o", tmp_path)
        with started(*plan, "--scheduler", client.scheduler.address) as process:
            wait_until(lambda: any(tmp_path.glob("*.jsonl")))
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


@pytest.mark.parametrize(
    "flags", [("--jobs", -1), ("--jobs", 2, "--scheduler", "unused"), ("--scheduler", "")]
)
def test_workers_that_make_no_sense_are_wrong_usage(archive, flags):
    done = run("validate", archive, *flags)
    assert (done.returncode, done.stdout) == (2, "")
