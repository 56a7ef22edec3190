"""A pool of processes on this machine. Run as a module, it is one of them.

With `concurrent.futures.ProcessPoolExecutor` one killed worker breaks the whole pool, Ctrl-C reaches the
workers too, and they outlive a command that was killed. Here each has its own pipes, and ends with them.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn

from eventcore_tools.batch.spreading import Ticket, perform


class Processes:
    """Each thread looks after one process, and starts another when that one is lost."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def workers(self) -> int:
        return self._count

    def submit(self, parcel: bytes) -> Ticket:
        return self._threads.submit(self._exchange, parcel).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _end(process)

    def _exchange(self, parcel: bytes) -> bytes | None:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                return None
            if thread not in self._processes:
                self._processes[thread] = _start()
            process: Any = self._processes[thread]
        try:
            pickle.dump(parcel, process.stdin)
            process.stdin.flush()
            answer: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                _end(self._processes.pop(thread))
            return None
        return answer


def _start() -> subprocess.Popen[bytes]:
    # In a group of its own, so that Ctrl-C reaches only the command, which then ends its workers.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def _serve() -> None:
    parcels: SimpleQueue[bytes] = SimpleQueue()
    # The pipes move aside, so that a game or a bot that prints or reads cannot disturb them.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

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
            # Closing `incoming` would wait for the thread that reads it.
            os._exit(1)


if __name__ == "__main__":
    _serve()
