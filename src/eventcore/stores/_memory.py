"""A store that lasts as long as its process, for tests."""

from bisect import bisect_left
from collections.abc import Sequence
from heapq import nsmallest
from itertools import count
from threading import Lock

from eventcore.stores._backend import HEADER, Backend, ChangeRow, Edit


class MemoryBackend(Backend):
    def __init__(self) -> None:
        self._lines: dict[str, list[bytes]] = {}
        self._index: dict[str, tuple[bytes, Sequence[str]]] = {}
        self._changes: list[ChangeRow] = []
        self._positions = count(1)
        self._lock = Lock()

    def __repr__(self) -> str:
        return "memory://"

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._lock:
            return self._lines.get(id, [])[start + 1 :]

    def write(self, edit: Edit) -> bool:
        with self._lock:
            if self._lines.get(edit.id, [None])[-1] != edit.previous:
                return False
            if edit.deletes:
                del self._lines[edit.id], self._index[edit.id]
                self._changes = [change for change in self._changes if change[1] != edit.id or not change[3]]
                self._changes.append((next(self._positions), edit.id, None, None))
            for n, line in enumerate(edit.lines, edit.start):
                self._lines.setdefault(edit.id, []).append(line)
                self._index[edit.id] = edit.summary, edit.tags
                if n != HEADER:
                    self._changes.append((next(self._positions), edit.id, self._lines[edit.id][0], line))
            return True

    def ids(self, after: str, limit: int) -> Sequence[str]:
        with self._lock:
            return nsmallest(limit, [id for id in self._lines if id > after])

    def tagged(self, tag: str, after: str, limit: int) -> Sequence[tuple[str, bytes]]:
        with self._lock:
            rows = [
                (id, summary) for id, (summary, tags) in self._index.items() if id > after and tag in tags
            ]
        return nsmallest(limit, rows)

    def changes(self, after: int, limit: int) -> Sequence[ChangeRow]:
        with self._lock:
            start = bisect_left(self._changes, (after + 1,))
            return self._changes[start : start + limit]
