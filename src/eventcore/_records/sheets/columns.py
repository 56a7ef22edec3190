"""A sheet with a row for each move, and what a row of titles looks like."""

import re

from eventcore._base.text import listing, quote, words
from eventcore._records.text.cells import cell_text, cells, content, row_of

TITLES = ("No.", "Player", "Move", "Chance")
STAMPS = ("Time", "By")
"""The titles of columns that a sheet has only if some entry needs them."""

REMARKS = re.compile(r"(?i)(?:note|remark|comment)s?\b.*")
"""The title of a column of remarks."""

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
        read = [*_OWN, *map(words, STAMPS), ()]
        self._stamps = {each.lower(): spelt.index(words(each)) for each in STAMPS if words(each) in spelt}
        self._added = {i: title for i, title in enumerate(titles) if spelt[i] not in read}

    @classmethod
    def under(cls, line: str) -> "Columns | None":
        """The columns, if the line has all four titles."""
        if "chance" in line.lower() and len(line) <= _LONGEST and could_be_titles(content(line)):
            for separator in ",;\t":
                titles = row_of(line, separator)
                if {*map(words, titles)} >= {*_OWN}:
                    return cls(separator, titles)
        return None

    def notes(self) -> list[str]:
        titles = [quote(title.strip('" ')) for title in self._added.values()]
        return [f"What stands under {listing(titles)} was not read."] if titles else []

    def arrange(self, line: str) -> tuple[str, dict[str, str]]:
        """The row in the order of the titles and without added columns; and its `time` and `by`."""
        as_written = not self._added and not self._stamps and self._order == sorted(self._order)
        if as_written or self._separator not in line or (line.startswith("#") and 0 not in self._added):
            return line, {}
        row = dict(enumerate(row_of(line, self._separator)))
        first = [row.pop(index, "") for index in self._order]
        stamps = {key: text for key, i in self._stamps.items() if (text := cell_text(row.pop(i, "")))}
        others = [cell for i, cell in row.items() if i not in self._added]
        return self._separator.join(first + others), stamps
