"""A pool of processes on this machine. Run as a module, it is one of them.

Each worker has its own pipes, and ends when they close. So a worker that is killed loses only its own
parcel, and none outlives the command. The pools of `concurrent.futures`, loky and pebble share one channel
among all workers, and can stall when one of them is killed.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import NoReturn

from eventcore_tools.batch.spreading import Ticket, perform


class Processes:
    """A thread takes each parcel to an idle worker, and starts another in place of one that is lost."""

    def __init__(self, count: int) -> None:
        self._workers = [_Worker() for _ in range(count)]
        self._idle: SimpleQueue[int] = SimpleQueue()
        for place in range(count):
            self._idle.put(place)
        self._threads = ThreadPoolExecutor(count)
        self._lock = threading.Lock()
        self._closed = False

    def workers(self) -> int:
        return len(self._workers)

    def submit(self, parcel: bytes) -> Ticket:
        return self._threads.submit(self._exchange, parcel).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.end()

    def _exchange(self, parcel: bytes) -> bytes | None:
        place = self._idle.get()
        try:
            # A worker that died while it was idle says nothing about this parcel.
            with suppress(BrokenPipeError):
                return self._workers[place].answer(parcel)
            self._replace(place)
            return self._workers[place].answer(parcel)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._replace(place)
            return None
        finally:
            self._idle.put(place)

    def _replace(self, place: int) -> None:
        with self._lock:
            if not self._closed:
                lost, self._workers[place] = self._workers[place], _Worker()
                lost.end()


class _Worker:
    """A process in a group of its own, so that Ctrl-C reaches only the command, which then ends it."""

    def __init__(self) -> None:
        (stdin, parcels), (answers, stdout) = os.pipe(), os.pipe()
        self._parcels, self._answers = os.fdopen(parcels, "wb"), os.fdopen(answers, "rb")
        self._started: subprocess.Popen[bytes] | None = None
        # A fork is at work at once, where a new Python would first import everything again.
        if sys.platform == "linux" and threading.active_count() == 1:
            self._forked = os.fork()
            if self._forked == 0:
                try:
                    os.setsid()
                    os.close(parcels)
                    os.close(answers)
                    _serve(stdin, stdout)
                finally:
                    os._exit(1)
        else:
            self._started = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=stdin,
                stdout=stdout,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        os.close(stdin)
        os.close(stdout)

    def answer(self, parcel: bytes) -> bytes:
        pickle.dump(parcel, self._parcels)
        self._parcels.flush()
        answer: bytes = pickle.load(self._answers)
        return answer

    def kill(self) -> None:
        if self._started:
            self._started.kill()
        else:
            with suppress(ProcessLookupError):
                os.kill(self._forked, signal.SIGKILL)

    def end(self) -> None:
        self.kill()
        if self._started:
            self._started.wait()
        else:
            with suppress(ChildProcessError):
                os.waitpid(self._forked, 0)
        with suppress(OSError), self._answers:
            self._parcels.close()


def _serve(stdin: int, stdout: int) -> NoReturn:
    incoming, outgoing = os.fdopen(stdin, "rb"), os.fdopen(stdout, "wb")
    # What a game or a bot prints or reads must not disturb the command's own streams.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    parcels: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> NoReturn:
        try:
            while True:
                parcels.put(pickle.load(incoming))
        finally:
            # The command is gone, however it ended, and so the work in hand is dropped.
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            pickle.dump(perform(parcels.get()), outgoing)
            outgoing.flush()
    except BrokenPipeError:
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)


if __name__ == "__main__":
    _serve(os.dup(0), os.dup(1))
