"""Packs the many similar states of a page's parts into little space. `assets/viewer.js` unpacks them.

A reel holds what one element shows at each step. That HTML is cut into pieces, and kept as an edit of the
step before. An edit is a list of numbers: `i` stands for piece `i`, and `-n, start` for `n` pieces of the
step before, from `start` on. Pieces and edits recur, between viewpoints above all, and are stored once.
"""

from collections.abc import Iterator

Numbers = tuple[int, ...]

# This many pieces in a row find their place in the step before, where one alone may occur all over it.
_RUN = 3


class Pool:
    """What a page's reels share. Each piece and each edit has its number, in order."""

    def __init__(self) -> None:
        self.pieces: dict[str, int] = {}
        self.edits: dict[Numbers, int] = {}


class Reel:
    def __init__(self, pool: Pool) -> None:
        self.edits: list[int] = []
        self.first = ""
        self._pool = pool
        self._last: Numbers = ()

    def add(self, html: str) -> None:
        """Adds the next step."""
        if not self.edits:
            self.first = html
        pieces, edits = self._pool.pieces, self._pool.edits
        numbers = tuple([pieces.setdefault(piece, len(pieces)) for piece in _cut(html)])
        self.edits.append(edits.setdefault(tuple(_edit(self._last, numbers)), len(edits)))
        self._last = numbers


def _cut(html: str) -> list[str]:
    for tag in ("<g", "<td", "<span"):
        html = html.replace(tag, f"\0{tag}")
    return html.split("\0")


def _edit(old: Numbers, new: Numbers) -> Iterator[int]:
    starts = {old[start : start + _RUN]: start for start in range(len(old))}
    place = shift = 0
    while place < len(new):
        run, start = new[place : place + _RUN], place + shift
        if old[start : start + _RUN] != run:
            start = starts.get(run, -1)
        if start < 0 or len(run) < _RUN:
            yield new[place]
            place += 1
            continue
        length, most = _RUN, min(len(old) - start, len(new) - place)
        while length < most and old[start + length] == new[place + length]:
            length += 1
        yield from (-length, start)
        place, shift = place + length, start - place
