"""Runs the tasks in processes of their own."""

import multiprocessing
import sys
from contextlib import suppress

# A new interpreter would spend most of a second on these imports. So each worker is forked from a process
# that has made them, and has done nothing else.
PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
PROCESSES.set_forkserver_preload(
    [
        "pytest",
        "eventcore.games.peng",
        "eventcore.stores._postgres",
        "eventcore.stores._sqlite",
    ]
)


class Line:
    """One end of the talk between a test and a worker."""

    def __init__(self, incoming, outgoing):
        self._incoming, self._outgoing = incoming, outgoing

    def say(self, value):
        self._outgoing.send(value)

    def hear(self):
        return self._incoming.recv()

    def close(self):
        self._incoming.close()
        self._outgoing.close()


class Worker(Line):
    """A process that says "ready", and begins its task when it hears anything."""

    def __init__(self, task, address, name):
        from_worker, to_test = PROCESSES.Pipe(duplex=False)
        from_test, to_worker = PROCESSES.Pipe(duplex=False)
        super().__init__(from_worker, to_worker)
        test = Line(from_test, to_test)
        self._process = PROCESSES.Process(target=_work, args=(task, test, address, name))
        self._process.start()
        test.close()

    def kill(self):
        """What the worker had still said."""
        assert self._process.is_alive()
        self._process.kill()
        said = []
        with suppress(EOFError):
            while True:
                said.append(self.hear())
        return said

    def close(self):
        self._process.kill()
        self._process.join()
        super().close()


def _work(task, test, address, name):
    test.say("ready")
    test.hear()
    task(test, address, name)


def tell(workers, value):
    for worker in workers:
        worker.say(value)
