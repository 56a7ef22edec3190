"""The ids in a folder, page by page."""

import os
from bisect import bisect
from time import monotonic

from eventcore.stores._ids import id_of

_LARGE = 1_000
# A reading of the folder is kept this many times as long as it took, so paging spends little time on them.
_KEPT_FOR = 20


class Listing:
    """A folder has no order, so any page needs all of it read. The pages after the first share one reading.

    That is only done for a large folder, and for a short while. The last page is always read afresh.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._kept: tuple[list[str], float] = ([], 0)

    def page(self, after: str, limit: int) -> list[str]:
        ids, fresh_until = self._kept
        if not after or monotonic() > fresh_until or bisect(ids, after) + limit > len(ids):
            ids = self._read()
        start = bisect(ids, after)
        return ids[start : start + limit]

    def _read(self) -> list[str]:
        began = monotonic()
        with os.scandir(self._folder) as files:
            ids = sorted(filter(None, (id_of(file.name) for file in files if file.is_file())))
        self._kept = (ids if len(ids) > _LARGE else [], began + _KEPT_FOR * (monotonic() - began))
        return ids
