"""--jobs, with real processes."""

import json
import multiprocessing
import os
import signal
import sys
import time
from contextlib import closing
from itertools import count, islice

import pexpect
import psutil
import pytest

from eventcore_tools import batch
from eventcore_tools.batch.processes import Processes
from eventcore_tools.batch.spreading import spread
from tests.support import random_game, run
from tests.tools.batch.running import started, verdicts, wait_until

MOODY_FILE = "game-20.jsonl"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker(seconds):
    """The process that takes this item, once it has worked for so long."""
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return os.getpid()


@pytest.mark.parametrize("jobs", [0, 3])
def test_verdicts_do_not_depend_on_the_workers(archive, alone, jobs):
    done = run("validate", archive, "--json", "--jobs", jobs)
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)


@pytest.mark.parametrize("command", ["validate", "stats"])
def test_text_does_not_depend_on_the_workers(archive, command):
    assert run(command, archive, "--jobs", 2).stdout == run(command, archive, new_python=True).stdout != ""


def test_a_short_run_starts_no_process_and_a_long_one_uses_every_core():
    def workers_of(items):
        return [pid for _, pid in batch.run(worker, items, doing="", jobs=None, scheduler=None)]

    assert set(workers_of([0] * 20)) == {os.getpid()}
    cores = len(psutil.Process().cpu_affinity())
    first, *others = workers_of([1.1, *[0] * 50 * cores])
    assert first == os.getpid()
    assert (os.getpid() in others) == (cores == 1)


def test_rows_do_not_depend_on_the_workers_and_a_game_that_crashes_has_one(archive, mood, tmp_path):
    mood.write_text("raises")
    for jobs in (1, 3):
        assert (
            run("table", archive, "--of", "moves", "-o", tmp_path / f"{jobs}.jsonl", "-j", jobs).returncode
            == 70
        )
    one, three = ((tmp_path / f"{jobs}.jsonl").read_text() for jobs in (1, 3))
    assert one == three
    assert [row["verdict"] for row in map(json.loads, one.splitlines()) if MOODY_FILE in row["path"]] == [
        None
    ]


def test_standard_input_is_read_beside_workers(archive):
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


@pytest.mark.parametrize("how", ["dies once", "dies while answering"])
def test_a_killed_process_loses_no_result(archive, alone, mood, how):
    mood.write_text(how)
    done = run("validate", archive, "--json", "--jobs", 2)
    assert mood.read_text() == "died"
    assert (done.returncode, done.stdout, done.stderr) == (3, alone.stdout, alone.stderr)


def test_workers_that_were_killed_while_idle_cost_no_result():
    others = multiprocessing.active_children()
    with closing(Processes(4)) as pool:
        workers = [
            psutil.Process(each.pid) for each in multiprocessing.active_children() if each not in others
        ]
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


def test_one_log_loads_no_workers_no_progress_bar_no_readers_of_other_files_and_no_html(archive):
    done = run("validate", archive / "show.jsonl.gz", "--jobs", 2, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "eventcore_tools.inputs.archive" in imported
    assert not imported & {"eventcore_tools.batch.spreading", "concurrent.futures", "distributed", "rich"}
    assert not imported & {"bs4", "tarfile", "openpyxl"}
    assert not imported & {"eventcore.pages.html", "eventcore.pages._page"}


def test_a_long_run_shows_its_progress_on_a_terminal(tmp_path):
    arguments = ["-m", "eventcore_tools", "simulate", "peng", "--games", "60", "-o", str(tmp_path)]
    shown = pexpect.run(
        " ".join([sys.executable, *arguments]), env=os.environ | {"TERM": "xterm"}, timeout=60
    )
    assert b"Playing" in shown
    assert b"Saved 60 games" in shown


@pytest.mark.parametrize(
    "flags", [("--jobs", -1), ("--jobs", 2, "--scheduler", "unused"), ("--scheduler", "")]
)
def test_workers_that_make_no_sense_are_wrong_usage(archive, flags):
    done = run("validate", archive, *flags)
    assert (done.returncode, done.stdout) == (2, "")
