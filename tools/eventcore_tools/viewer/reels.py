"""Packs the many similar states of a page's parts into little space. `assets/viewer.js` unpacks them.

A reel holds what one element shows at each step. Its frames are HTML, cut into pieces. A frame is a list
of numbers: `i` stands for piece `i`, and `-n, start` for `n` pieces of the frame before, from `start` on.
"""

from collections.abc import Sequence

Frame = list[int]


class Pool:
    """The pieces that a page's reels share."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    @property
    def pieces(self) -> list[str]:
        return list(self._numbers)

    def number(self, html: str) -> list[int]:
        """The numbers of the pieces of a frame. A piece begins at a group, a table's cell or a span."""
        for tag in ("<g", "<td", "<span"):
            html = html.replace(tag, f"\0{tag}")
        numbers = self._numbers
        return [numbers.setdefault(piece, len(numbers)) for piece in html.split("\0") if piece]


class Reel:
    def __init__(self, pool: Pool) -> None:
        self.frames: list[Frame] = []
        self.first = ""
        self._pool = pool
        self._last: list[int] = []

    def add(self, html: str) -> None:
        if not self.frames:
            self.first = html
        numbers = self._pool.number(html)
        self.frames.append(_against(self._last, numbers))
        self._last = numbers


def _against(old: Sequence[int], new: Sequence[int]) -> Frame:
    # Three pieces in a row find their place in the old frame, where one alone may occur all over it.
    starts = {run: start for start, run in enumerate(zip(old, old[1:], old[2:], strict=False))}
    frame: Frame = []
    place = 0
    while place < len(new):
        run = tuple(new[place : place + 3])
        start = place if tuple(old[place : place + 3]) == run else starts.get(run)  # type: ignore[arg-type]
        if start is None or len(run) < 3:
            frame.append(new[place])
            place += 1
            continue
        length, most = 3, min(len(old) - start, len(new) - place)
        while length < most and old[start + length] == new[place + length]:
            length += 1
        frame += (-length, start)
        place += length
    return frame
