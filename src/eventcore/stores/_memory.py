"""A store that lasts as long as its process, for tests."""

from bisect import bisect, bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from threading import Lock

from msgspec import Struct

from eventcore.stores._backend import HEADER, ChangeRow, Edit, FullBackend


class _Game(Struct):
    lines: list[bytes] = []
    positions: list[int] = []
    summary: bytes = b""
    tags: frozenset[str] = frozenset()


class MemoryBackend(FullBackend):
    def __init__(self) -> None:
        self._games: dict[str, _Game] = {}
        self._ids: list[str] = []
        self._tagged: defaultdict[str, list[str]] = defaultdict(list)
        self._changes: list[ChangeRow] = []
        self._positions = count(1)
        self._lock = Lock()

    def __repr__(self) -> str:
        return "memory://"

    def read(self, id: str, start: int) -> Sequence[bytes]:
        with self._lock:
            return self._games[id].lines[start + 1 :] if id in self._games else []

    def ids(self, after: str, limit: int) -> Sequence[str]:
        with self._lock:
            return _page(self._ids, after, limit)

    def tagged(self, tag: str, after: str, limit: int) -> Sequence[tuple[str, bytes]]:
        with self._lock:
            return [(id, self._games[id].summary) for id in _page(self._tagged.get(tag, []), after, limit)]

    def changes(self, after: int, limit: int) -> Sequence[ChangeRow]:
        with self._lock:
            start = bisect_left(self._changes, (after + 1,))
            return self._changes[start : start + limit]

    def write(self, edit: Edit) -> bool:
        with self._lock:
            game = self._games.get(edit.id)
            if (game.lines[-1] if game else None) != edit.previous:
                return False
            if edit.deletes:
                self._delete(edit.id)
            if edit.lines:
                self._add(edit)
            return True

    def _add(self, edit: Edit) -> None:
        if edit.start == HEADER:
            self._games[edit.id] = _Game()
            insort(self._ids, edit.id)
        game = self._games[edit.id]
        for n, line in enumerate(edit.lines, edit.start):
            game.lines.append(line)
            if n != HEADER:
                game.positions.append(next(self._positions))
                self._changes.append((game.positions[-1], edit.id, game.lines[0], line))
        game.summary = edit.summary
        self._tag(edit.id, frozenset(edit.tags))

    def _delete(self, id: str) -> None:
        self._tag(id, frozenset())
        del self._ids[bisect_left(self._ids, id)]
        for position in self._games.pop(id).positions:
            del self._changes[bisect_left(self._changes, (position,))]
        self._changes.append((next(self._positions), id, None, None))

    def _tag(self, id: str, tags: frozenset[str]) -> None:
        game = self._games[id]
        for tag in game.tags - tags:
            del self._tagged[tag][bisect_left(self._tagged[tag], id)]
        for tag in tags - game.tags:
            insort(self._tagged[tag], id)
        game.tags = tags


def _page(ids: list[str], after: str, limit: int) -> list[str]:
    start = bisect(ids, after)
    return ids[start : start + limit]
