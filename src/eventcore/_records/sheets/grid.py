"""A sheet with a column for each player and a row for each round.

Round,Red,Blue,Notes
1,"5, score",4,Blue saved up
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from eventcore._base.text import listing, quote, words
from eventcore._records.line_parser import LineParser
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Parsed, ParsedLine, Slip, has_a_move, makes_sense
from eventcore._records.sheets.aligned import Alignment
from eventcore._records.sheets.columns import REMARKS
from eventcore._records.text.cells import cell_text, content, row_of

_LONGEST = 2_000
_NO_CELLS = {("check",), ("ruling",), ("result",), ("winner",), ("winners",)}
_SUMS = re.compile(r"(?i)totals?|sum|(?:final )?scores?|points|coins")
_ROUND = re.compile(r"(?i)(?:r|rd|round|t|turn)\.? ?\d++\W?")
# As in `#,Red,Blue` or `Round #,Red,Blue`, where it begins no remark.
_NUMBER_SIGN = re.compile(r'#(?="? *+[,;\t|]|  )')
_UNREAD = (
    "What stands under {} may be a move, but is in no player's column. Write all of a player's moves for the "
    "round in that player's cell, with commas between them. If a column holds no moves, call it 'Notes'."
)
_NOT_ALIGNED = (
    "It is not clear whose these cells are. Begin each right below its title, or part all cells with commas."
)

_Cutter = Callable[[str], list[str] | None]


class Grid:
    """The columns under a row of titles that names every player once."""

    def __init__(
        self, parser: LineParser, cells_of: _Cutter, titles: list[str], seats: dict[int, int]
    ) -> None:
        self._parser, self._cells_of, self._seats = parser, cells_of, seats
        self._titles = {
            i: cell_text(title) for i, title in enumerate(titles) if i not in seats and words(title)
        }
        self._remarks = [i for i, title in self._titles.items() if REMARKS.fullmatch(title)]
        self._time = next((i for i, title in self._titles.items() if title.lower() == "time"), None)
        # What stands left of the players counts the rounds, but for remarks, times and `Red buys`.
        named = [i for i, title in self._titles.items() if any(parser.names.splits(words(title)))]
        others = (*self._remarks, self._time, *named)
        self._rounds = [i for i in range(min(seats)) if i not in others]

    @classmethod
    def under(cls, line: str, parser: LineParser, players: int) -> "Grid | None":
        """The grid, if the line is its row of titles. `Red,pop,Blue` names both players, but is a move."""
        for titles, cells_of in _layouts(line) if len(line) <= _LONGEST else ():
            if len(titles) < players:
                continue
            named = {
                index: seat
                for index, title in enumerate(titles)
                for seat, rest in parser.names.splits(words(cell_text(title)))
                if not rest
            }
            has_all = len({*named.values()}) == len(named) and {*named.values()} >= {*range(players)}
            if not has_all or _is_like_a_move(titles, named):
                continue
            if not makes_sense(parser.parse(_NUMBER_SIGN.sub("No", line, count=1))):
                return cls(parser, cells_of, titles, named)
        return None

    def notes(self) -> list[str]:
        read = (*self._rounds, *self._remarks, self._time)
        titles = [quote(title) for index, title in self._titles.items() if index not in read]
        return [f"What stands under {listing(titles)} was not read."] if titles else []

    def row(self, line: str) -> list[ParsedLine] | None:
        """What each cell says; None if the line is no round, but a ruling, a check or the like."""
        row = self._cells_of(line)
        if row is None:
            is_a_line = makes_sense(self._parser.parse(line)) or words(line)[:1] in _NO_CELLS
            return None if is_a_line else [(Parsed(Slip(_NOT_ALIGNED)),)]
        cells = dict(enumerate(row))
        first = next((text for cell in cells.values() if (text := content(cell))), "")
        label = " ".join(content(cells.get(index, "")) for index in self._rounds[:1])
        if _SUMS.fullmatch(label):
            return [(Parsed(caveats=(Caveat.TITLE,)),)]
        if line.lstrip('" ').startswith("#") or words(first)[:1] in _NO_CELLS:
            return None
        if label and not label.isdigit() and (label == content(line) or self._has_a_name(label)):
            return None
        if unread := [index for index, cell in cells.items() if self._may_hide_a_move(index, cell)]:
            titles = (quote(self._titles[i]) if i in self._titles else "no title" for i in unread)
            return [(Parsed(Slip(_UNREAD.format(listing(dict.fromkeys(titles))))),)]
        time = None if self._time is None else cell_text(cells.get(self._time, "")) or None
        return [
            tuple(replace(parsed, time=parsed.time or time) for parsed in cell) for cell in self._cells(cells)
        ]

    def _may_hide_a_move(self, index: int, cell: str) -> bool:
        """Whether a cell would be skipped that says more than a name, a date or the number of the round.

        Even a bare number may be a card that was bought. Without that move, a later one would seem illegal.
        """
        if index in self._seats or index in self._remarks or index == self._time:
            return False
        typed = self._parser.words_of(cell)
        if index in self._rounds:
            is_a_number = all(map(str.isdigit, typed)) or _ROUND.fullmatch(content(cell))
            return not is_a_number and has_a_move(self._parser.parse_cell(0, cell))
        return bool(typed) and all(rest for _, rest in self._parser.names.splits(typed))

    def _has_a_name(self, label: str) -> bool:
        """Whether the first cell is rather `Red wins` than `R 1`, for round 1."""
        return not _ROUND.fullmatch(label) and any(self._parser.names.splits(words(label)))

    def _cells(self, cells: dict[int, str]) -> Iterator[ParsedLine]:
        for index, cell in cells.items():
            if index in self._seats:
                yield self._parser.parse_cell(self._seats[index], cell)
            elif index in self._remarks and words(cell):
                yield (self._parser.remark(cell_text(cell)),)
            elif index not in self._titles and index not in self._rounds and words(cell):
                yield (Parsed(caveats=(Caveat.NO_COLUMN,)),)


def _is_like_a_move(titles: list[str], named: dict[int, int]) -> bool:
    """`Red,pip,Blue` is rather a move with a slip than two players with a column between them."""
    filled = [index for index, title in enumerate(titles) if words(title)]
    is_between = len(filled) == 3 and [*named] == filled[::2]
    return is_between and not REMARKS.fullmatch(cell_text(titles[filled[1]]))


def _layouts(line: str) -> Iterator[tuple[list[str], _Cutter]]:
    """Each way to cut a row of titles into cells, with what cuts the rows below it alike."""
    for separator in ",;\t|":
        if separator in line:
            yield row_of(line, separator), partial(row_of, separator=separator)
    if "  " in line.strip():
        alignment = Alignment(line)
        yield alignment.titles, alignment.cells
