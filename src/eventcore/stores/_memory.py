"""A store that lasts as long as its process, for tests."""

import heapq
from collections.abc import Sequence
from threading import Lock

from eventcore.stores._backend import Backend


class MemoryBackend(Backend):
    def __init__(self) -> None:
        self._games: dict[str, list[bytes]] = {}
        self._lock = Lock()

    def __repr__(self) -> str:
        return "memory://"

    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        own = list(lines)
        with self._lock:
            return self._games.setdefault(id, own) is own

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._lock:
            return self._games.get(id, [])[start + 1 :]

    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        with self._lock:
            lines = self._games.get(id)
            if not lines or lines[-1] != previous:
                return False
            lines.append(line)
            return True

    def ids(self, after: str, limit: int) -> Sequence[str]:
        with self._lock:
            return heapq.nsmallest(limit, (id for id in self._games if id > after))
