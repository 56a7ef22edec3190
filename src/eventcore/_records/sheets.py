"""A sheet: what each column holds, by its title, and so what each row says.

Round,Red,Blue,Winner               a row for each round, and a column for each player
1,"5, score",4,Red

Turn,Player,Card,From,To,Notes      a row for each move, which is read as the line
1,Red,6,Start,6,lucky               `Red, 6, (lucky), from Start, to 6`
"""

import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from eventcore._base.text import Words, listing, quote, slip_of, words
from eventcore._records.lines import NO_VALUE, LineParser
from eventcore._records.parsed import (
    Caveat,
    Parsed,
    ParsedLine,
    Together,
    Told,
    has_a_move,
    has_a_statement,
    is_understood,
    makes_sense,
    refused,
    skipped,
)
from eventcore._records.statements import IN_PLACE_OF_A_NAME, RESULT_KEYS
from eventcore._records.text import ERROR, TIME, cell_text, content, row_of, without_quoting

TITLES = ("No.", "Player", "Move", "Chance")
"""The titles that `to_csv` writes."""
COUNTER = re.compile(r"(?:round|rnd|rd|turn|go|hand|trick|no|nr|number of|n\u00b0|#)(?:\.| #| no\.?)?")
"""The title of a column that only counts, in lower case."""
LABEL = re.compile(r"(?i)(?:(?:r|rd|rnd|round|t|turn|go|hand|trick)\.? ?)?\d++(?:\.0)?\W?")
"""What stands in such a column."""

# A column may also be a "seat", a "fact" such as `From`, one that is "unread", or any "other".
_ROLES = {
    "counter": COUNTER,
    "player": re.compile(r"player|who|name"),
    "move": re.compile(r"(?:move|card|action|play)\w*(?: \w+)?"),
    "notes": re.compile(r"(?:note|remark|comment)s?\b.*"),
    "time": re.compile("time"),
}
_TITLE = re.compile(r"\D\S*+(?: \S++){0,5}")
_NO_PLAY = (*IN_PLACE_OF_A_NAME, *RESULT_KEYS)
_SUMS = re.compile(r"totals?|sum|(?:final )?scores?")
SPACED_CELL = re.compile(r"\S++(?:\s\S++)*+")
_NEXT_OUTCOME = re.compile(r", (?=[^,]{1,200} (?:draws|reveals|sees) )")
_AS_ESCAPES = {ord(c): f"\\u{ord(c):04x}" for c in '()#"\\'}
_LONGEST_TITLES, _MOST_CELLS = 2_000, 1_000
_UNREAD = (
    "What stands {} may be a move, but is in no player's column. Write all of a player's moves for the "
    "round in that player's cell, with commas between them. If a column holds no moves, call it 'Notes'."
)
_NOT_ALIGNED = "It is not clear whose these cells are. Begin each right below its title, or use commas."


class _Cell(NamedTuple):
    column: int
    role: str
    typed: str
    """As it stands in the row, with its quotes."""
    text: str


class Sheet:
    """The columns under a row of titles. If those name every player, `seats` has the seat of each column."""

    def __init__(self, parser: LineParser, line: str, separator: str) -> None:
        """A `separator` of two spaces stands for a table that is laid out with spaces."""
        self._parser, self.line, self._separator = parser, line, separator
        self._starts = [title.start() for title in SPACED_CELL.finditer(line)]
        self._titles = [cell_text(title) for title in self._cut(line) or ()]
        self._spelt = [" ".join(words(title)) for title in self._titles]
        self._is_an_export = {title.lower() for title in TITLES} <= {*self._spelt}
        players = range(parser.context.variant.players)
        whose = enumerate(parser.statements.names.whole(words(title)) for title in self._titles)
        seats = {column: seat for column, seat in whose if seat is not None}
        names_all = sorted(seats.values())[: len(players)] == [*players]
        self.seats = seats if names_all and not self._is_an_export else {}
        self._roles = [self._role(column, title) for column, title in enumerate(self._spelt)]
        if not (self.seats or {"move", "other"} & {*self._roles}) and "counter" in self._roles[1:]:
            # In `Player,Turn,To`, the turn is what the player did.
            self._roles[self._roles.index("counter", 1)] = "move"
        self.names_the_players = "seat" in self._roles or "player" in self._roles
        self.needs_a_note = not (self.seats or self._is_an_export)

    @classmethod
    def under(cls, line: str, parser: LineParser) -> "Sheet | None":
        """The sheet, if the line has the look of a row of titles, and is no move with a slip."""
        if len(line) > _LONGEST_TITLES or re.match(r'[" ]*+#(?![,;\t|"]|  )', line):
            return None
        sheets = (cls(parser, line, each) for each in (*",;\t|", "  ") if each in line.strip(" "))
        return next((sheet for sheet in sheets if sheet._is_an_export or sheet._are_titles(line)), None)

    def _are_titles(self, line: str) -> bool:
        """`Rde,pop`, `Red,pip,Blue` and `Yellow,plays a 3` are mistyped moves, and no titles."""
        if self.seats:
            # `Red,Blue,Winner` is no claim about Blue.
            said = tuple(each for each in self._parser.parse(line) if not isinstance(each.what, Told))
            return not has_a_statement(said) and self._roles != ["seat", "unread", "seat"]
        if any(has_a_statement(self._parser.parse(text)) for text in (line, *self._titles)):
            return False
        titles = [*filter(None, self._spelt)]
        if len(titles) < (3 if self._separator == "  " else 2) or not all(map(_TITLE.fullmatch, titles)):
            return False
        others = (title for title, role in zip(self._spelt, self._roles, strict=True) if role == "other")
        rest = self._parser.parse_cell(" ".join(titles[1:]), 0)
        is_a_move = has_a_statement(rest) and not isinstance(rest[0].what, Told) and self._roles[-1] != "move"
        return not (is_a_move or is_play(self._parser, words(" ".join(others))))

    def _role(self, column: int, title: str) -> str:
        if column in self.seats:
            return "seat"
        # Beside the players' columns, `Step` may hold a move of that name.
        if title == "step" and not (self.seats and column):
            return "counter"
        if self._is_an_export and title in ("by", "chance"):
            return title
        if role := next((role for role, pattern in _ROLES.items() if pattern.fullmatch(title)), None):
            return role
        if title and (self._claim(0, f"{title} 1") or self._claim(0, title)):
            return "fact"
        is_right_of_a_seat = column > min(self.seats, default=column)
        return "unread" if title and (self._is_an_export or is_right_of_a_seat) else "other"

    def _claim(self, seat: int, text: str) -> Told | None:
        return self._parser.statements.told(seat, words(text))

    def notes(self) -> list[str]:
        roles = ("unread", "other") if self.seats else ("unread",)
        unread = [
            quote(title)
            for title, role in zip(self._titles, self._roles, strict=True)
            if title and role in roles
        ]
        return [f"What stands under {listing(unread)} was not read."] if unread else []

    def _cut(self, line: str) -> list[str] | None:
        """In a table that is laid out with spaces, a row has every cell, or each begins below its title."""
        if self._separator != "  ":
            return row_of(line, self._separator)
        text, sign, comment = line.partition(" #")
        found = {each.start(): each[0] for each in SPACED_CELL.finditer(text)}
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

    def read(self, line: str, parser: LineParser) -> ParsedLine:
        """What a row says. An upgrade may have changed the parser."""
        self._parser = parser
        if (row := self._cut(line)) is None:
            is_unclear = self.seats and not makes_sense(parser.parse(line))
            return refused(_NOT_ALIGNED) if is_unclear else parser.parse(line)
        if sum(map(bool, row)) > _MOST_CELLS:
            return refused(f"The row is past the limit of {_MOST_CELLS:,} cells.")
        roles = self._roles + ["other"] * (len(row) - len(self._roles))
        cells = [
            _Cell(at, roles[at], cell, cell_text(cell)) for at, cell in enumerate(row) if cell.strip('" ')
        ]
        if [cell.text for cell in cells] == [*filter(None, self._titles)]:
            return skipped(Caveat.COLUMN_TITLES) if self.needs_a_note else ()
        if not cells or self._is_a_line(line, cells):
            return parser.parse(line)
        return self._round(cells) if self.seats else self._move(cells)

    def _is_a_line(self, line: str, cells: list[_Cell]) -> bool:
        """A comment, a check or the like is no row, whichever columns its words stand in."""
        if re.match(rf'[" ]*+(?!{ERROR})#', line) and self._roles[0] not in ("unread", "notes"):
            return True
        first = cells[0]
        if first.column == 0 and first.role in ("counter", "other"):
            # `Blue,resigns` is a line. But under a title such as `Dealer`, a name alone is a cell.
            rests = [rest for _, rest in self._parser.statements.names.splits(words(first.text))]
            if not cells[1:] or (self.seats and rests and (any(rests) or first.role == "counter")):
                return True
        if self._is_an_export or "".join(words(content(line))[:1]) not in _NO_PLAY:
            return False
        # A note may begin with any word, as `check this` does.
        return first.role != "notes" or not cells[1:] or makes_sense(self._parser.parse(line))

    def _move(self, cells: list[_Cell]) -> ParsedLine:
        """Without a column for the player, the first name is the player's, wherever it stands."""
        parts = defaultdict[str, list[str]](list)
        # The first column may number the moves under any title, as in `Move,Player,Card`.
        first_counts = self._roles[0] == "other" or (self._spelt[0] == "move" and "move" in self._roles[1:])
        for column, role, cell, text in cells:
            counts = role == "counter" or (first_counts and column == 0)
            is_an_idle_error = re.fullmatch(ERROR, text) and (counts or role in ("time", "notes"))
            if is_an_idle_error or (counts and LABEL.fullmatch(text)):
                continue
            is_a_name = self._parser.statements.names.whole(words(text)) is not None
            if role == "other" or (role == "time" and not (self._is_an_export or TIME.fullmatch(text))):
                role = "player" if is_a_name and not (self.names_the_players or parts["player"]) else "move"
            elif role == "notes":
                cell = f"({text.translate(_AS_ESCAPES)})"
            elif role == "fact" and len(words(content(cell))) == 1 and not is_a_name:
                is_said = words(" ".join(parts["move"]))[-1:] == words(self._spelt[column])
                cell = cell if is_said else f"{self._spelt[column]} {text}"
            parts[role].append(cell)
        in_order = (cell for role in ("counter", "player", "move", "notes", "fact") for cell in parts[role])
        outcomes = (each for cell in parts["chance"] for each in _NEXT_OUTCOME.split(without_quoting(cell)))
        lines = (";" if self._separator == ";" else ",").join(in_order), *outcomes
        stamps = {role: cell_text(cell) for role in ("time", "by") for cell in parts[role]}
        return tuple(replace(each, **stamps) for line in lines for each in self._parser.parse(line))

    def _round(self, cells: list[_Cell]) -> ParsedLine:
        """A round with a slip in it has no order, so none of its moves is judged."""
        texts, variant = {cell.role: cell.text for cell in cells}, self._parser.context.variant
        label = " ".join(words(texts.get("counter") or texts.get("other") or ""))
        facts = variant.standings(variant.initial, 0)
        if _SUMS.fullmatch(label) and label not in facts:
            label = next(iter(facts), "")
        said = tuple(self._cell(cell, total=label if label in facts else None) for cell in cells)
        if makes_sense(flat := tuple(chain(*said))) and has_a_move(flat):
            return (Parsed(Together(said), texts.get("time")),)
        return tuple(each for each in flat if not is_understood(each.what)) or flat

    def _cell(self, cell: _Cell, total: str | None) -> ParsedLine:
        """`total` is the fact of the standings that the row sums up, if it does."""
        parser, (column, role, typed, text) = self._parser, cell
        if re.fullmatch(ERROR, text):
            return refused(NO_VALUE) if role in ("seat", "fact", "move") else ()
        if role == "seat" and total:
            return parser.parse(f"check @{self.seats[column] + 1} {total} {text}")
        if role == "seat":
            return parser.parse_cell(typed, self.seats[column])
        if role == "notes":
            return (parser.remark(text),)
        bare, title = parser.words_of(content(typed)), "".join(self._titles[column : column + 1])
        if (named := parser.statements.names.whole(bare)) is not None:
            return (Parsed(self._claim(named, title)),)
        # Even a bare number may be a card that was bought. Without that move, a later one would seem illegal.
        may_count = role == "other" and column < min(self.seats) and not is_play(parser, words(title))
        is_a_label = total or LABEL.fullmatch(text) or not has_a_statement(parser.parse_cell(typed, 0))
        if role == "time" or not bare or (is_a_label and (may_count or role == "counter")):
            return ()
        return refused(_UNREAD.format(f"under {quote(title)}" if title else "in a column without a title"))


def is_play(parser: LineParser, typed: Words) -> bool:
    """Whether words hold a player's name, or begin as a statement does, even with a slip in the name."""
    names, first = parser.statements.names, re.split(r"\d", "".join(typed[:1]))[0]
    if (
        first in IN_PLACE_OF_A_NAME
        or slip_of(first, names.names)
        or (len(first) == 1 and names.fitting((first,)))
    ):
        return True
    return any(parser.has_a_name(typed[at:]) for at in range(len(typed)))
