"""Finds games: from the back end's index where it has one, and by reading them where it has none."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter

from eventcore._base.errors import GameNotFound
from eventcore._log.findings import InvalidLog
from eventcore.stores._backend import FullBackend, Unsupported
from eventcore.stores._lines import Misshapen
from eventcore.stores._snapshots import Snapshots
from eventcore.stores._summaries import UNREAD, Search, Summary, decode_summary, summary_of

Row = tuple[str, bytes]

_LONGEST_PAGE = 2_000


def find(
    backend: FullBackend, snapshots: Snapshots, search: Search, after: str, limit: int, skip_damaged: bool
) -> list[Summary]:
    def tagged(tag: str) -> Iterator[Row]:
        return _paged(lambda after, size: backend.tagged(tag, after, size), after, limit)

    def first(summaries: Iterable[Summary]) -> list[Summary]:
        return [*islice(filter(search.fits, summaries), limit)]

    try:
        indexed = (decode_summary(summary) for _, summary in tagged(search.tag))
        return first(
            heapq.merge(indexed, _read(snapshots, tagged(UNREAD), skip_damaged), key=attrgetter("id"))
        )
    except Unsupported:
        every = _paged(lambda after, size: [(id, b"") for id in backend.ids(after, size)], after, limit)
        return first(_read(snapshots, every, skip_damaged))


def _paged(page: Callable[[str, int], Sequence[Row]], after: str, size: int) -> Iterator[Row]:
    """Every row after that id. Pages grow, for the search that few of them fit."""
    while True:
        rows = page(after, size)
        yield from rows
        if len(rows) < size:
            return
        after, size = rows[-1][0], min(4 * size, _LONGEST_PAGE)


def _read(snapshots: Snapshots, rows: Iterable[Row], skip_damaged: bool) -> Iterator[Summary]:
    skipped = (GameNotFound, InvalidLog, Misshapen) if skip_damaged else (GameNotFound,)
    for id, _ in rows:
        with suppress(*skipped):
            yield summary_of(id, snapshots.peek(id).match)
