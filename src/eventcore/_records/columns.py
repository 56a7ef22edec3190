"""A spreadsheet's row of column titles."""

import re

from eventcore._base.text import listing, quote, words
from eventcore._records.cells import cells, content

TITLES = ("No.", "Player", "Move", "Chance")

_OWN = [words(title) for title in TITLES]
_LONGEST = 500
_MOST_WORDS = 6


def could_be_titles(text: str) -> bool:
    """Whether a line has the look of titles, in any language: two or more short cells, and no number."""
    row = [cell for cell in map(words, cells(text)) if cell] if len(text) <= _LONGEST else []
    return len(row) > 1 and all(len(cell) <= _MOST_WORDS and not cell[0][0].isdigit() for cell in row)


def is_numbered_blank(line: str) -> bool:
    """Whether a line is a row that was numbered ahead of play, and never filled in."""
    return re.fullmatch(r'"?\d++\.?"?[,;\t][,;\t" ]*+', line) is not None


class Columns:
    """The columns under the titles that `to_csv` writes, which may since have been moved or added to."""

    def __init__(self, separator: str, titles: list[str]) -> None:
        self._separator = separator
        spelt = [words(title) for title in titles]
        self._order = [spelt.index(title) for title in _OWN]
        self._added = {i: title for i, title in enumerate(titles) if spelt[i] and spelt[i] not in _OWN}

    @classmethod
    def under(cls, line: str) -> "Columns | None":
        """The columns, if the line has all four titles."""
        if "chance" in line.lower() and len(line) <= _LONGEST and could_be_titles(content(line)):
            for separator in ",;\t":
                titles = _split(line, separator)
                if {*map(words, titles)} >= {*_OWN}:
                    return cls(separator, titles)
        return None

    def notes(self) -> list[str]:
        titles = [quote(title.strip('" ')) for title in self._added.values()]
        return [f"What stands under {listing(titles)} was not read."] if titles else []

    def arrange(self, line: str) -> str:
        """The row with its cells in the order of the titles, and without those of added columns."""
        as_written = not self._added and self._order == sorted(self._order)
        if as_written or self._separator not in line or (line.startswith("#") and 0 not in self._added):
            return line
        row = dict(enumerate(_split(line, self._separator)))
        first = [row.pop(index, "") for index in self._order]
        return self._separator.join(first + [cell for i, cell in row.items() if i not in self._added])


def _split(line: str, separator: str) -> list[str]:
    """The cells of a row, each with its quotes."""
    cell = rf' *+"(?:[^"]++|"")*+" *+(?={separator}|$)|[^{separator}]*+'
    return re.findall(f"{separator}({cell})", separator + line)
