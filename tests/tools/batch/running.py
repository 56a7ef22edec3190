"""Watching a command while it runs."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path


def verdicts(done):
    return {Path(each["path"]).name: each["verdict"] for each in map(json.loads, done.stdout.splitlines())}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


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
