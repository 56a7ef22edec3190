"""Threads for calls that may block.

A ThreadPoolExecutor will not do: its threads do not come back after a fork, and one that is stuck keeps the
program from exiting.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any, TypeVar

T = TypeVar("T")

_IDLE_SECONDS = 2.0


class Workers:
    """Up to so many threads, which come with the work and go when there is none.

    Unlike a ThreadPoolExecutor, it works on after a fork and after the main thread has ended, and a call
    that is stuck does not keep the program from exiting.
    """

    def __init__(self, most: int) -> None:
        self._most = most
        self._reset()

    def _reset(self) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], object]]] = SimpleQueue()
        self._lock = Lock()
        self._threads = self._unfinished = 0
        self._process = os.getpid()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        if self._process != os.getpid():
            self._reset()
        future: Future[T] = Future()
        with self._lock:
            if self._threads < min(self._unfinished + 1, self._most):
                Thread(target=self._work, name="eventcore-worker", daemon=True).start()
                self._threads += 1
            self._unfinished += 1
            self._jobs.put((future, call))
        return future

    def _work(self) -> None:
        while True:
            try:
                _run(*self._jobs.get(timeout=_IDLE_SECONDS))
            except Empty:
                with self._lock:
                    if self._unfinished < self._threads:
                        self._threads -= 1
                        return
            else:
                with self._lock:
                    self._unfinished -= 1


def _run(future: Future[T], call: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)
