"""A sheet: what each column holds, by its title, and so what each row says.

Round,Red,Blue,Winner               a row for each round, and a column for each player
1,"5, score",4,Red

Turn,Player,Card,From,To,Notes      a row for each move, which is read as the line
1,Red,6,Start,6,lucky               `Red, 6, from Start, to 6, (lucky)`
"""

import re
from collections import defaultdict
from itertools import chain

from msgspec.structs import replace

from eventcore._base.text import Words, is_number, listing, quote, slip_of, words
from eventcore._records.lines import RESULT_KEYS, LineParser
from eventcore._records.parsed import (
    Parsed,
    ParsedLine,
    Told,
    has_a_move,
    has_a_statement,
    makes_sense,
    refused,
)
from eventcore._records.statements import IN_PLACE_OF_A_NAME
from eventcore._records.text import cell_text, content, row_of, without_quoting

TITLES = ("No.", "Player", "Move", "Chance")
"""The titles that `to_csv` writes."""
COUNTER = re.compile(r"(?:round|rnd|rd|turn|go|hand|trick|no|nr|number of|n\u00b0|#)(?:\.| #| no\.?)?")
"""The title of a column that only counts, in lower case."""
LABEL = re.compile(r"(?i)(?:(?:r|rd|rnd|round|t|turn|hand|trick)\.? ?)?\d++(?:\.0)?\W?")
"""What stands in such a column."""
ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d{3}")
"""What a spreadsheet shows for a formula that has no value."""
NO_VALUE = "A cell holds an error, or a formula without a saved value. Type in what it should hold."

# A column may also be a "seat", a "fact" such as `From`, one that is "unread", or any "other".
_ROLES = {
    "counter": COUNTER,
    "player": re.compile(r"player|who|name"),
    "move": re.compile(r"(?:move|card|action|play)\w*(?: \w+)?"),
    "notes": re.compile(r"(?:note|remark|comment)s?\b.*"),
    "time": re.compile("time"),
    "by": re.compile("by"),
    "chance": re.compile("chance"),
}
_SUMS = re.compile(r"totals?|sum|(?:final )?scores?")
_SPACED_CELL = re.compile(r"\S++(?:\s\S++)*+")
_NEXT_OUTCOME = re.compile(r", (?=[^,]{1,200} (?:draws|reveals|sees) )")
_AS_ESCAPES = {ord(c): f"\\u{ord(c):04x}" for c in '()#"\\'}
_LONGEST_TITLES = 2_000
_WORDS_OF_A_TITLE = 6
_UNREAD = (
    "What stands under {} may be a move, but is in no player's column. Write all of a player's moves for the "
    "round in that player's cell, with commas between them. If a column holds no moves, call it 'Notes'."
)
_NOT_ALIGNED = "It is not clear whose these cells are. Begin each right below its title, or use commas."


class Sheet:
    """The columns under a row of titles. If those name every player, `seats` has the seat of each column."""

    def __init__(self, parser: LineParser, line: str, separator: str) -> None:
        """A `separator` of two spaces stands for a table that is laid out with spaces."""
        self.parser, self._line, self._separator = parser, line, separator
        self._starts = [title.start() for title in _SPACED_CELL.finditer(line)]
        self.titles = [cell_text(title) for title in self._cut(line) or ()]
        self._spelt = [" ".join(words(title)) for title in self.titles]
        self.is_an_export = {title.lower() for title in TITLES} <= {*self._spelt}
        players = range(parser.context.variant.players)
        whose = enumerate(parser.statements.names.whole(words(title)) for title in self.titles)
        seats = {column: seat for column, seat in whose if seat is not None}
        names_all = sorted(seats.values())[: len(players)] == [*players]
        self.seats = seats if names_all and not self.is_an_export else {}
        self._roles = [self._role(column, title) for column, title in enumerate(self._spelt)]

    @classmethod
    def under(cls, line: str, parser: LineParser) -> "Sheet | None":
        """The sheet, if the line has the look of a row of titles, and is no move with a slip."""
        if len(line) > _LONGEST_TITLES or re.match(r'[" ]*+#(?![,;\t|"]|  )', line):
            return None
        sheets = (cls(parser, line, each) for each in (*",;\t|", "  ") if each in line.strip(" "))
        return next((sheet for sheet in sheets if sheet.is_an_export or sheet._are_titles(line)), None)

    def _are_titles(self, line: str) -> bool:
        if has_a_statement(self.parser.parse(line)):
            return False
        if self.seats:
            # `Red,pip,Blue` is rather a move with a slip than two players with a column between them.
            return self._roles != ["seat", "unread", "seat"]
        filled = [words(title) for title in self._spelt if title]
        return len(filled) > (2 if self._separator == "  " else 1) and not self._is_a_slip(filled)

    def _is_a_slip(self, row: list[Words]) -> bool:
        """Whether a row is meant as a statement, as `Rde,pop`, `R,pip` or `Yellow,plays a 3` is."""
        context, first = self.parser.context, " ".join(row[0])
        if any(
            is_number(cell[0][0]) or cell[_WORDS_OF_A_TITLE:] or any(context.terms.splits(cell))
            for cell in row
        ):
            return True
        is_an_initial = len(first) == 1 and len(row) == 2 and self.parser.statements.names.fitting(row[0])
        if is_an_initial or slip_of(first, context.names) or row[0][0] in IN_PLACE_OF_A_NAME:
            return True
        rest = self.parser.parse_cell(" ".join(sum(row[1:], ())), 0)
        return has_a_statement(rest) and not isinstance(rest[0].what, Told) and self._roles[-1] != "move"

    def _role(self, column: int, title: str) -> str:
        if column in self.seats:
            return "seat"
        # Beside the players' columns, `Step` may hold a move of that name.
        if title == "step" and not (self.seats and column):
            return "counter"
        role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(title)), None)
        if role and (self.is_an_export or role not in ("by", "chance")):
            return role
        if title and (self._claim(0, f"{title} 1") or self._claim(0, title)):
            return "fact"
        is_right_of_a_seat = column > min(self.seats, default=column)
        return "unread" if title and (self.is_an_export or is_right_of_a_seat) else "other"

    def _claim(self, seat: int, text: str) -> Told | None:
        return self.parser.statements.told(seat, words(text))

    def has_the_titles(self, line: str) -> bool:
        if line == self._line:
            return True
        return [*filter(None, self.titles)] == [*filter(None, map(cell_text, self._cut(line) or ()))]

    def notes(self) -> list[str]:
        unread = [quote(self.titles[column]) for column, role in enumerate(self._roles) if role == "unread"]
        return [f"What stands under {listing(unread)} was not read."] if unread else []

    def _cut(self, line: str) -> list[str] | None:
        """In a table that is laid out with spaces, a row has every cell, or each begins below its title."""
        if self._separator != "  ":
            return row_of(line, self._separator)
        text, sign, comment = line.partition(" #")
        found = {each.start(): each[0] for each in _SPACED_CELL.finditer(text)}
        is_shifted = any(
            at != start and at in self._starts for at, start in zip(found, self._starts, strict=False)
        )
        if found.keys() <= {*self._starts}:
            row = [found.get(start, "") for start in self._starts]
        elif len(found) == len(self._starts) and not is_shifted:
            row = [*found.values()]
        else:
            return None
        return [*row[:-1], row[-1] + sign + comment]

    def _filled(self, row: list[str]) -> list[tuple[int, str, str]]:
        """The column, the role and the content of each cell that holds something."""
        roles = self._roles + ["other"] * (len(row) - len(self._roles))
        return [(column, roles[column], cell) for column, cell in enumerate(row) if cell.strip('" ')]

    def _is_a_comment(self, line: str) -> bool:
        return (
            line.lstrip('" ')[:1] == "#"
            and self._roles[0] not in ("unread", "notes")
            and not ERROR.match(line)
        )

    def move(self, line: str) -> ParsedLine:
        """What a row says, in a sheet with a row for each move."""
        if self._is_a_comment(line) or (row := self._cut(line)) is None or len(row) == 1:
            return self.parser.parse(line)
        parts = defaultdict[str, list[str]](list)
        # Without a column for the player, a move's first name is the player's, wherever it stands.
        lacks_a_player = "player" not in self._roles and not _is_no_play(line)
        for column, role, cell in self._filled(row):
            text = cell_text(cell)
            if role == "unread" or (
                self._counts(column, role) and (LABEL.fullmatch(text) or ERROR.fullmatch(text))
            ):
                continue
            if ERROR.fullmatch(text) and role not in ("time", "notes"):
                return refused(NO_VALUE)
            is_a_name = (
                role in ("other", "fact") and self.parser.statements.names.whole(words(text)) is not None
            )
            if role == "other":
                role = "player" if is_a_name and lacks_a_player and not parts["player"] else "move"
            elif role == "notes":
                cell = f"({text.translate(_AS_ESCAPES)})"
            elif (
                role == "fact" and len(words(content(cell))) == 1 and not is_a_name and not _is_no_play(line)
            ):
                is_said = words(" ".join(parts["move"]))[-1:] == words(self._spelt[column])
                cell = cell if is_said else f"{self._spelt[column]} {text}"
            parts[role].append(cell)
        in_order = (cell for role in ("counter", "player", "move", "notes", "fact") for cell in parts[role])
        outcomes = (each for cell in parts["chance"] for each in _NEXT_OUTCOME.split(without_quoting(cell)))
        text = (";" if self._separator == ";" else ",").join(in_order)
        parsed = chain(self.parser.parse(text), *map(self.parser.parse, outcomes))
        stamps = {role: cell_text(cell) for role in ("time", "by") for cell in parts[role]}
        return tuple(replace(each, **stamps) for each in parsed)

    def _counts(self, column: int, role: str) -> bool:
        """The first column may number the moves under any title, as in `Move,Player,Card`."""
        numbers_the_moves = self._spelt[0] == "move" and self._roles.count("move") > 1
        return role == "counter" or (column == 0 and (role == "other" or numbers_the_moves))

    def round(self, line: str) -> list[ParsedLine] | None:
        """What each cell says, in a sheet with a column for each player. None for a check or the like."""
        if self._is_a_comment(line) or _is_no_play(line):
            return None
        if (row := self._cut(line)) is None:
            return None if makes_sense(self.parser.parse(line)) else [refused(_NOT_ALIGNED)]
        texts = {role: cell_text(cell) for _, role, cell in self._filled(row)}
        label = " ".join(words(texts.get("counter") or texts.get("other") or ""))
        if (len(row) == 1 and 0 not in self.seats) or (
            self._has_a_name(label) and not LABEL.fullmatch(label)
        ):
            return None
        variant = self.parser.context.variant
        facts = variant.standings(variant.initial, 0)
        if _SUMS.fullmatch(label) and label not in facts:
            label = next(iter(facts), "")
        said = (self._cell(*each, total=label if label in facts else None) for each in self._filled(row))
        return [
            tuple(replace(each, time=each.time or texts.get("time")) for each in cell)
            for cell in said
            if cell
        ]

    def _has_a_name(self, text: str) -> bool:
        return any(rest for _, rest in self.parser.statements.names.splits(words(text)))

    def _cell(self, column: int, role: str, cell: str, total: str | None) -> ParsedLine:
        """`total` is the fact of the standings that the row sums up, if it does."""
        parser, text = self.parser, cell_text(cell)
        if ERROR.fullmatch(text):
            return refused(NO_VALUE) if role in ("seat", "fact", "move") else ()
        if role == "seat":
            seat = self.seats[column]
            return (
                parser.parse(f"check @{seat + 1} {total} {text}") if total else parser.parse_cell(cell, seat)
            )
        if role == "notes":
            return (parser.remark(text),)
        typed, title = parser.words_of(cell), self.titles[column] if column < len(self.titles) else ""
        if (named := parser.statements.names.whole(typed)) is not None:
            return (Parsed(told),) if (told := self._claim(named, title)) else ()
        # Even a bare number may be a card that was bought. Without that move, a later one would seem illegal.
        may_count = role == "counter" or (
            role == "other" and column < min(self.seats) and not self._has_a_name(title)
        )
        is_a_label = may_count and (LABEL.fullmatch(text) or not has_a_move(parser.parse_cell(cell, 0)))
        if role == "time" or is_a_label or not typed:
            return ()
        return refused(_UNREAD.format(quote(title) if title else "no title"))


def _is_no_play(line: str) -> bool:
    """Whether a row is a check, a ruling or a result, whichever columns its words stand in."""
    return "".join(words(content(line))[:1]) in (*IN_PLACE_OF_A_NAME, *RESULT_KEYS)
