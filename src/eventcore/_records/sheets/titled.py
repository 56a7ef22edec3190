"""A sheet with a row for each move, whose titles supply words that its cells leave out.

Turn,Player,Card,From,To,Notes
1,Red,6,Start,6,lucky           is read as `1, Red, 6, from Start, to 6`, with the remark `lucky`
"""

from eventcore._records.line_parser import LineParser
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Parsed, ParsedLine
from eventcore._records.sheets.columns import REMARKS
from eventcore._records.text.cells import cell_text, content, row_of

_PLACES = ("from", "to")


class TitledCells:
    """The columns called `From`, `To` and `Notes`. The other cells are read as they stand."""

    def __init__(self, separator: str, titles: list[str]) -> None:
        self._separator = separator
        self._places = {place: titles.index(place) for place in _PLACES if place in titles}
        self._remarks = [index for index, title in enumerate(titles) if REMARKS.fullmatch(title)]

    @classmethod
    def under(cls, line: str) -> "TitledCells | None":
        """None if the row of titles has none of these."""
        for separator in filter(line.__contains__, ",;\t|"):
            found = cls(separator, [cell_text(title).lower() for title in row_of(line, separator)])
            if found._places or found._remarks:
                return found
        return None

    def parse(self, line: str, parser: LineParser) -> ParsedLine:
        if self._separator not in line:
            return ()
        row = dict(enumerate(row_of(line, self._separator)))
        remarks = [parser.remark(text) for index in self._remarks if (text := cell_text(row.pop(index, "")))]
        places = [f"{place} {text}" for place, i in self._places.items() if (text := content(row.pop(i, "")))]
        noted = [Parsed(caveats=(Caveat.REMARKS_COLUMN,))] if remarks else []
        return (*parser.parse(self._separator.join([*row.values(), *places])), *remarks, *noted)
