"""A table that is laid out with spaces, as in a text editor. Two spaces or more part its cells.

Round  Red      Blue
1      5 score  4
2               3 step
"""

import re

_CELL = re.compile(r"\S++(?:\s\S++)*+")
_GAP = re.compile(r"(?<=\S)(?:\s*+\|\s*+|\s{2,}+)(?=\S)")


def with_tabs(line: str) -> str:
    """The line with a tab for each bar or run of spaces between its cells. A single one may be a slip."""
    tabbed, gaps = _GAP.subn("\t", line)
    return tabbed if gaps > 1 else line


class Alignment:
    """Where the `titles` of such a table stand."""

    def __init__(self, line: str) -> None:
        self._titles = list(_CELL.finditer(line))
        self.titles = [title[0] for title in self._titles]

    def cells(self, line: str) -> list[str] | None:
        """A cell for each title; None if it cannot be told which are empty.

        Each cell begins where its title begins, or each ends where its title ends. A row with no empty cell
        may be ragged, unless that puts a cell right below the title of another.
        """
        text, sign, comment = line.partition(" #")
        found = list(_CELL.finditer(text))
        cells = [each[0] for each in found[:-1]] + [each[0] + sign + comment for each in found[-1:]]
        for edge in (re.Match.start, re.Match.end):
            at = dict(zip(map(edge, found), cells, strict=True))
            if at.keys() <= {*map(edge, self._titles)}:
                return [at.get(edge(title), "") for title in self._titles]
        starts = {title.start(): index for index, title in enumerate(self._titles)}
        in_order = all(starts.get(each.start(), index) == index for index, each in enumerate(found))
        return cells if in_order and len(cells) == len(self._titles) else None
