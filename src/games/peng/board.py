"""The spaces of a board, and ways along them. Which ways a card allows is in `rules.py`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import chain, pairwise
from typing import Literal

from msgspec import Struct


class Board(Struct, frozen=True, forbid_unknown_fields=True, cache_hash=True):
    """The first path runs from start to finish. Each further one leaves a space and rejoins a later one."""

    paths: tuple[tuple[str, ...], ...]
    stations: tuple[str, ...]

    @property
    def start(self) -> str:
        return self.paths[0][0]

    @property
    def finish(self) -> str:
        return self.paths[0][-1]

    @property
    def spaces(self) -> tuple[str, ...]:
        return _links(self).spaces

    def is_station(self, space: str) -> bool:
        return space in self.stations

    def ahead(self, spaces: Iterable[str]) -> set[str]:
        """The spaces one step further on. The finish has none."""
        return set(chain.from_iterable(map(_links(self).ahead.__getitem__, spaces)))

    def behind(self, spaces: Iterable[str]) -> set[str]:
        return set(chain.from_iterable(map(_links(self).behind.__getitem__, spaces)))

    def is_fork(self, space: str) -> bool:
        return len(_links(self).ahead[space]) > 1

    def in_printed_order(self, spaces: Iterable[str]) -> list[str]:
        """These spaces as the paths list them."""
        return sorted(spaces, key=_links(self).places.__getitem__)

    def in_order(self) -> list[str]:
        """The spaces, each after all that lead to it. Those on or beyond a loop are left out."""
        ahead, behind = _links(self).ahead, _links(self).behind
        waiting = {space: len(before) for space, before in behind.items()}
        order = [space for space, left in waiting.items() if not left]
        for space in order:
            for after in ahead[space]:
                waiting[after] -= 1
                if not waiting[after]:
                    order.append(after)
        return order


class _Links(Struct, frozen=True):
    """A board's spaces, the place of each among them, those next to each, and its stations."""

    spaces: tuple[str, ...]
    places: dict[str, int]
    ahead: dict[str, list[str]]
    behind: dict[str, list[str]]
    stations: frozenset[str]


@lru_cache(maxsize=16)
def _links(board: Board) -> _Links:
    ahead: dict[str, list[str]] = {space: [] for path in board.paths for space in path}
    behind: dict[str, list[str]] = {space: [] for space in ahead}
    for before, after in dict.fromkeys(step for path in board.paths for step in pairwise(path)):
        ahead[before].append(after)
        behind[after].append(before)
    places = {space: place for place, space in enumerate(ahead)}
    return _Links(tuple(ahead), places, ahead, behind, frozenset(board.stations))


class Way(Struct, frozen=True, order=True):
    """The spaces that a hedgehog passes, from the one where it stood. Any steps back come first."""

    spaces: tuple[str, ...]
    steps_back: int = 0

    @property
    def back(self) -> tuple[str, ...]:
        return self.spaces[: self.steps_back + 1]

    @property
    def forward(self) -> tuple[str, ...]:
        return self.spaces[self.steps_back :]


class Ways(Struct, frozen=True, eq=False, gc=False):
    """A set of ways, which all take their steps together. `a | b` has the ways of both.

    Each fork can double the number of ways, so they are not stored one by one. A set holds only the spaces
    where its ways end, and the sets that it was made from. `to` follows those back to spell a way out.
    """

    board: Board
    ends: Set[str] = frozenset()
    made_from: tuple[Ways, ...] = ()
    step: Literal["forward", "back"] | None = None

    def one_step_forward(self) -> Ways:
        """Both paths of a fork are taken. A way that has reached the finish stays there."""
        if not self.ends:
            return self
        ends, finish = self.board.ahead(self.ends), self.board.finish
        if finish in self.ends:
            ends.add(finish)
        return Ways(self.board, ends, (self,), "forward")

    def one_step_back(self) -> Ways:
        return Ways(self.board, self.board.behind(self.ends), (self,), "back") if self.ends else self

    def at_a_station(self) -> Ways:
        return Ways(self.board, self.ends & _links(self.board).stations, (self,)) if self.ends else self

    def not_at_a_station(self) -> Ways:
        return Ways(self.board, self.ends - _links(self.board).stations, (self,)) if self.ends else self

    def __or__(self, other: Ways) -> Ways:
        return Ways(self.board, self.ends | other.ends, (self, other)) if other.ends else self

    def __iter__(self) -> Iterator[Way]:
        for end in self.board.in_printed_order(self.ends):
            yield from self.to(end)

    def to(self, end: str) -> Iterator[Way]:
        """Each way that ends on that space, once. They are found one at a time, as there may be billions."""
        seen = set()
        for way in self._traced(end):
            if way not in seen:
                seen.add(way)
                yield way

    def _traced(self, end: str) -> Iterator[Way]:
        if end not in self.ends:
            return
        if not self.made_from:
            yield Way((end,))
        for earlier in self.made_from:
            if self.step is None or (self.step == "forward" and end == self.board.finish):
                yield from earlier._traced(end)
            if self.step is not None:
                links, went_back = _links(self.board), self.step == "back"
                for before in links.ahead[end] if went_back else links.behind[end]:
                    for way in earlier._traced(before):
                        yield Way((*way.spaces, end), way.steps_back + went_back)
