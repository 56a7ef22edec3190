"""A pool of processes on this machine.

Each worker has a pipe of its own, so one that is killed loses only its own parcel. The workers of a
`ProcessPoolExecutor` share a pipe, and it waits for ever if one is killed halfway through an answer.
"""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue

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
                worker.end()
        self._threads.shutdown(cancel_futures=True)

    def _exchange(self, parcel: bytes) -> bytes | None:
        place = self._idle.get()
        try:
            # A worker that died while it was idle says nothing about this parcel.
            with suppress(BrokenPipeError):
                return self._workers[place].answer(parcel)
            self._replace(place)
            return self._workers[place].answer(parcel)
        except (OSError, EOFError):
            self._replace(place)
            return None
        finally:
            self._idle.put(place)

    def _replace(self, place: int) -> None:
        with self._lock:
            if not self._closed:
                self._workers[place].end()
                self._workers[place] = _Worker()


class _Worker:
    def __init__(self) -> None:
        # A fork is at work at once, where a new Python first imports everything. It is unsafe among threads.
        forks = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork") if forks else multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs,))
            self._process.start()

    def answer(self, parcel: bytes) -> bytes:
        self._pipe.send_bytes(parcel)
        return self._pipe.recv_bytes()

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection) -> None:
    # Ctrl-C is for the command, which then ends its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a game or a bot prints must not get into the command's output.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_the_command, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send_bytes(perform(pipe.recv_bytes()))


def _end_with_the_command() -> None:
    """Drops the work in hand as soon as the command is gone, even if that was killed."""
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(0)
