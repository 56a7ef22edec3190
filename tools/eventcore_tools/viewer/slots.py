"""Packs what a page shows at each step into little space. `assets/viewer.js` unpacks it.

A slot is an element of the page that the script fills, such as the board. Its HTML changes little from one
step to the next, so it is cut into numbered pieces, and each step is kept as an edit of the step before.
In an edit, `i` means "piece i", and `-n, skip` means "copy n pieces of the step before", from where the
last copy ended and `skip` pieces on:

    step   pieces         edit
    0      0 1 2 3 4      0, 1, 2, 3, 4
    1      0 5 2 3 4      0, 5, -3, 2

The same pieces and edits turn up in many slots and viewpoints, so a page stores each only once.
"""

from collections.abc import Iterator

Numbers = tuple[int, ...]

# The fewest pieces that an edit copies. A copy takes two numbers, so a shorter one would save nothing.
_SHORTEST_COPY = 3


class Catalogue:
    """The distinct pieces and edits of a page, each numbered in the order in which it first appeared."""

    def __init__(self) -> None:
        self.pieces: dict[str, int] = {}
        self.edits: dict[Numbers, int] = {}


class Slot:
    """What one element shows at each step: `edits` has the number of each step's edit in the catalogue."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.edits: list[int] = []
        self.first_html = ""
        self._catalogue = catalogue
        self._previous: Numbers = ()

    def add(self, html: str) -> None:
        """Adds the next step."""
        if not self.edits:
            self.first_html = html
        pieces, edits = self._catalogue.pieces, self._catalogue.edits
        numbers = tuple([pieces.setdefault(piece, len(pieces)) for piece in _cut(html)])
        self.edits.append(edits.setdefault(tuple(_edit(self._previous, numbers)), len(edits)))
        self._previous = numbers


def _cut(html: str) -> list[str]:
    """The pieces: a new one starts at each group of a drawing, cell of a table and span of text.

    A group that only labels its content with `data-` attributes stays with what is before it.
    """
    for tag in ("<g", "<td", "<span"):
        html = html.replace(tag, f"\0{tag}")
    return html.replace("\0<g data-", "<g data-").split("\0")


def _edit(old: Numbers, new: Numbers) -> Iterator[int]:
    """The edit that makes the pieces `new` from the pieces `old`."""
    starts = {old[start : start + _SHORTEST_COPY]: start for start in range(len(old))}
    place = shift = copied_to = 0
    while place < len(new):
        # Look first where the last copy left off, and only then anywhere in the step before.
        run, start = new[place : place + _SHORTEST_COPY], place + shift
        if old[start : start + _SHORTEST_COPY] != run:
            start = starts.get(run, -1)
        if start < 0 or len(run) < _SHORTEST_COPY:
            yield new[place]
            place += 1
            continue
        length, most = _SHORTEST_COPY, min(len(old) - start, len(new) - place)
        while length < most and old[start + length] == new[place + length]:
            length += 1
        yield from (-length, start - copied_to)
        place, shift, copied_to = place + length, start - place, start + length
