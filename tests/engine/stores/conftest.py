import pytest

from tests.engine.stores.workers import Worker, tell
from tests.stores import DURABLE, new_address


@pytest.fixture(params=DURABLE)
def address(request, tmp_path):
    return new_address(request.param, tmp_path)


@pytest.fixture
def start():
    """Starts workers, and lets them go together once all are ready. They are killed after the test."""
    started = []

    def start(task, address, number):
        workers = [Worker(task, address, f"w{len(started) + n}") for n in range(number)]
        started.extend(workers)
        assert [worker.hear() for worker in workers] == ["ready"] * number
        tell(workers, "go")
        return workers

    yield start
    for worker in started:
        worker.close()
