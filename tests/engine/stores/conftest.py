import subprocess
import sys
from pathlib import Path

import pytest

from tests.stores import DURABLE, hear, new_address, tell


@pytest.fixture(params=DURABLE)
def address(request, tmp_path):
    return new_address(request.param, tmp_path)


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
