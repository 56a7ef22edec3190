"""A sheet: what each column holds, by its title, and so what each row says.

Round,Red,Blue,Winner               a row for each round, and a column for each player
1,"5, score",4,Red

Turn,Player,Card,From,To,Notes      a row for each move, which is read as the line
1,Red,6,Start,6,lucky               `Red, 6, from Start, to 6`, with the remark `lucky`
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from eventcore._base.text import is_number, listing, quote, slip_of, words
from eventcore._records.lines import LineParser, adds_no_move
from eventcore._records.parsed import (
    Parsed,
    ParsedLine,
    Told,
    count_moves,
    has_a_statement,
    makes_sense,
    refused,
)
from eventcore._records.statements import IN_PLACE_OF_A_NAME
from eventcore._records.text import cell_text, cells, content, row_of

TITLES = ("No.", "Player", "Move", "Chance")
STAMPS = ("Time", "By")
"""The titles that `to_csv` writes. It has the last two only if some entry needs them."""

COUNTER = re.compile(r"(?:round|rnd|rd|turn|go|step|hand|trick|no|nr|number of|n\u00b0|#)(?:\.| #| no\.?)?")
"""The title of a column that only counts, in lower case."""
LABEL = re.compile(r"(?i)(?:(?:r|rd|rnd|round|t|turn|hand|trick)\.? ?)?\d++(?:\.0)?\W?")
"""What stands in such a column."""
ERROR = re.compile(r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)|Err:\d{3}")
"""What a spreadsheet shows for a formula that has no value."""

_ROLES = {
    "counter": COUNTER,
    "player": re.compile(r"player|who|name"),
    "move": re.compile(r"(?:move|card|action|play)\w*(?: \w+)?"),
    "notes": re.compile(r"(?:note|remark|comment)s?\b.*"),
    "time": re.compile("time"),
    "chance": re.compile("chance"),
}
# The order in which the cells of a move's row are read. Those of any other role stand at "move".
_ORDER = ("counter", "player", "move", "notes", "fact", "chance")
_SUMS = re.compile(r"totals?|sum|(?:final )?scores?")
_NO_ROUND = (*IN_PLACE_OF_A_NAME, "result", "winner", "winners")
_SPACED_CELL = re.compile(r"\S++(?:\s\S++)*+")
_LONGEST = 2_000
_MOST_WORDS = 6
_NO_VALUE = "A cell holds an error, or a formula without a saved value. Type in what it should hold."
_UNREAD = (
    "What stands under {} may be a move, but is in no player's column. Write all of a player's moves for the "
    "round in that player's cell, with commas between them. If a column holds no moves, call it 'Notes'."
)
_NOT_ALIGNED = "It is not clear whose these cells are. Begin each right below its title, or use commas."

_Cutter = Callable[[str], list[str] | None]


class Sheet:
    """The columns under a row of titles. If those name every player, `seats` has each one's column."""

    def __init__(self, parser: LineParser, cut: _Cutter, titles: list[str], seats: dict[int, int]) -> None:
        self.parser, self._cut, self.seats = parser, cut, seats
        self._titles = [cell_text(title) for title in titles]
        self._spelt = [" ".join(words(title)) for title in self._titles]
        self.is_an_export = {each.lower() for each in TITLES} <= {*self._spelt}
        self._roles = [self._role(column, title) for column, title in enumerate(self._spelt)]

    @classmethod
    def under(cls, line: str, parser: LineParser) -> "Sheet | None":
        """The sheet, if the line has the look of a row of titles, and is no move with a slip."""
        for titles, cut in _layouts(line) if len(line) <= _LONGEST else ():
            filled = [typed for title in titles if (typed := words(cell_text(title)))]
            whose = (parser.statements.names.whole(words(cell_text(title))) for title in titles)
            seats = {column: seat for column, seat in enumerate(whose) if seat is not None}
            names_all = sorted(seats.values())[: parser.context.variant.players] == [
                *range(parser.context.variant.players)
            ]
            if line.lstrip('" ').startswith("#") and filled[:1] != [("#",)]:
                continue
            if (sheet := cls(parser, cut, titles, {})).is_an_export:
                return sheet
            # `Red,pip,Blue` is rather a move with a slip than two players with a column between them.
            if names_all and not (len(filled) == 3 and [*seats] == [0, 2] and not _is("notes", filled[1])):
                if not has_a_statement(parser.parse(line)):
                    return cls(parser, cut, titles, seats)
            elif len(filled) > (2 if cut_at_spaces(cut) else 1) and not _is_play(parser, filled):
                return sheet
        return None

    def has_the_titles(self, line: str) -> bool:
        return [*filter(None, self._titles)] == [*filter(None, map(cell_text, self._cut(line) or ()))]

    def notes(self) -> list[str]:
        unread = [
            quote(title) for title, role in zip(self._titles, self._roles, strict=True) if role == "unread"
        ]
        return [f"What stands under {listing(unread)} was not read."] if unread else []

    def _role(self, column: int, title: str) -> str:
        if column in self.seats:
            return "seat"
        role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(title)), None)
        if role or (self.is_an_export and title == "by"):
            return role or "by"
        if title and any(self._claim(0, title, value) for value in ("1", "")):
            return "fact"
        return (
            "unread" if title and (self.is_an_export or column > min(self.seats, default=column)) else "other"
        )

    def _claim(self, seat: int, title: str, value: str) -> Parsed | None:
        """What a cell claims by its title, as `4` under `From` or `Red` under `Winner`."""
        told = self.parser.statements.told(seat, words(f"{title} {value}"))
        return Parsed(told) if told else None

    def _cells(self, row: list[str]) -> Iterator[tuple[int, str, str]]:
        """The column, the role and the text of each cell that holds something."""
        for column, cell in enumerate(row):
            if cell.strip('" '):
                yield column, self._roles[column] if column < len(self._roles) else "chance", cell

    def _is_a_comment(self, line: str) -> bool:
        return (
            line.lstrip('" ')[:1] == "#"
            and self._roles[0] not in ("unread", "notes")
            and not ERROR.match(line)
        )

    def move(self, line: str) -> ParsedLine:
        """What a row says, in a sheet with a row for each move."""
        row = None if self._is_a_comment(line) or cut_at_spaces(self._cut) else self._cut(line)
        if row is None or len(row) == 1:
            return self.parser.parse(line)
        names, moves = self.parser.statements.names, self._roles.count("move")
        parts: dict[str, list[str]] = {role: [] for role in (*_ORDER, "time", "by", "unread")}
        for column, role, cell in self._cells(row):
            text = cell_text(cell)
            is_a_count = LABEL.fullmatch(text) or ERROR.fullmatch(text)
            if is_a_count and (
                role == "counter" or (column == 0 and role == ("move" if moves > 1 else "other"))
            ):
                continue
            if ERROR.fullmatch(text) and role not in ("time", "notes", "unread"):
                return refused(_NO_VALUE)
            if role == "other" and "player" not in self._roles and not parts["player"]:
                role = "player" if names.whole(words(text)) is not None else role
            is_a_value = len(words(text)) == 1 and names.whole(words(text)) is None
            if role == "fact" and is_a_value and _first_word(parts) not in IN_PLACE_OF_A_NAME:
                is_said = words(" ".join(parts["move"]))[-1:] == words(self._spelt[column])
                cell = cell if is_said else f"{self._spelt[column]} {text}"
            parts.get(role, parts["move"]).append(cell)
        notes, parts["notes"] = [cell_text(cell) for cell in parts["notes"]], []
        parsed = self.parser.parse(_joined(parts))
        # Like a bracket, a note is part of the move if it can be.
        longer = self.parser.parse(_joined(parts | {"notes": notes})) if notes else ()
        fits = notes and "#" not in "".join(notes) and adds_no_move(parsed, longer)
        parsed = longer if fits else (*parsed, *map(self.parser.remark, notes))
        stamps = {role: cell_text(cell) for role in ("time", "by") for cell in parts[role]}
        return tuple(replace(each, **stamps) for each in parsed)

    def round(self, line: str) -> list[ParsedLine] | None:
        """What each cell says, in a sheet with a column for each player. None for a check or the like."""
        if self._is_a_comment(line) or "".join(words(content(line))[:1]) in _NO_ROUND:
            return None
        if (row := self._cut(line)) is None or (len(row) == 1 and 0 not in self.seats):
            is_a_line = row is not None or makes_sense(self.parser.parse(line))
            return None if is_a_line else [refused(_NOT_ALIGNED)]
        labels = {role: " ".join(words(cell_text(cell))) for _, role, cell in self._cells(row)}
        label = labels.get("counter") or labels.get("other") or ""
        if label.partition(" ")[0] in _NO_ROUND or (not LABEL.fullmatch(label) and self._has_a_name(label)):
            return None
        variant = self.parser.context.variant
        facts = variant.standings(variant.initial, 0)
        total = label if label in facts else next(iter(facts), None) if _SUMS.fullmatch(label) else None
        said = [self._cell(column, role, cell, total) for column, role, cell in self._cells(row)]
        time = next((cell_text(cell) for _, role, cell in self._cells(row) if role == "time"), None)
        return [tuple(replace(each, time=each.time or time) for each in cell) for cell in said if cell]

    def _has_a_name(self, label: str) -> bool:
        return any(rest for _, rest in self.parser.statements.names.splits(words(label)))

    def _cell(self, column: int, role: str, cell: str, total: str | None) -> ParsedLine:
        """`total` is the fact of the standings that the row sums up, if it does."""
        parser, text = self.parser, cell_text(cell)
        if ERROR.fullmatch(text):
            return refused(_NO_VALUE) if role in ("seat", "fact", "move") else ()
        if role == "seat":
            seat = self.seats[column]
            return (
                parser.parse(f"check @{seat + 1} {total} {text}") if total else parser.parse_cell(cell, seat)
            )
        if role == "notes":
            return (parser.remark(text),)
        typed, title = parser.words_of(cell), self._titles[column] if column < len(self._titles) else ""
        if (named := parser.statements.names.whole(typed)) is not None:
            return tuple(filter(None, [self._claim(named, title, "")]))
        # Even a bare number may be a card that was bought. Without that move, a later one would seem illegal.
        counts = role == "counter" or (
            role == "other" and column < min(self.seats) and not self._has_a_name(title)
        )
        if (
            role == "time"
            or not typed
            or (counts and (LABEL.fullmatch(text) or not count_moves(parser.parse_cell(cell, 0))))
        ):
            return ()
        return refused(_UNREAD.format(quote(title) if title else "no title"))


def cut_at_spaces(cut: _Cutter) -> bool:
    return isinstance(cut, partial) and cut.func is _cells_under


def could_be_titles(text: str) -> bool:
    """Whether a line has the look of titles, in any language: two or more short cells, and no number."""
    row = [cell for cell in map(words, cells(text)) if cell] if len(text) <= _LONGEST else []
    return len(row) > 1 and all(len(cell) <= _MOST_WORDS and not cell[0][0].isdigit() for cell in row)


def without_an_error_in_front(line: str) -> ParsedLine | str:
    """For a row that stands under no titles. An error may stand for its number, but not for anything else."""
    first, *others = [cell_text(cell) for cell in re.split("[,;\t]", line)]
    if any(map(ERROR.fullmatch, others)) or (ERROR.fullmatch(first) and len([*filter(None, others)]) < 2):
        return refused(_NO_VALUE)
    return line.replace(first, "", 1) if ERROR.fullmatch(first) else line


def _is(role: str, title: tuple[str, ...]) -> bool:
    return _ROLES[role].fullmatch(" ".join(title)) is not None


def _is_play(parser: LineParser, row: list[tuple[str, ...]]) -> bool:
    """Whether a row is a statement, or one with a slip, as `Rde,pop`, `R,pip` or `Yellow,plays a 3`."""
    names, first, rest = parser.context.names, " ".join(row[0]), " ".join(sum(row[1:], ()))
    if any(
        is_number(cell[0][0]) or len(cell) > _MOST_WORDS or any(parser.context.terms.splits(cell))
        for cell in row
    ):
        return True
    # "Player" is a title, even beside "Player 1".
    is_a_name = slip_of(first, names) or (
        len(first) == 1 and len(row) == 2 and parser.statements.names.fitting(row[0])
    )
    if is_a_name or row[0][0] in IN_PLACE_OF_A_NAME:
        return True
    said = parser.parse_cell(rest, 0)
    return has_a_statement(said) and not isinstance(said[0].what, Told) and not _is("move", row[-1])


def _first_word(parts: dict[str, list[str]]) -> str:
    return "".join(words(content(",".join(parts["counter"] + parts["player"])))[:1])


def _joined(parts: dict[str, list[str]]) -> str:
    return ",".join(cell for role in _ORDER for cell in parts[role])


def _layouts(line: str) -> Iterator[tuple[list[str], _Cutter]]:
    """Each way to cut a row of titles into cells, with what cuts the rows below it alike."""
    for separator in filter(line.__contains__, ",;\t|"):
        yield row_of(line, separator), partial(row_of, separator=separator)
    if "  " in line.strip():
        titles = list(_SPACED_CELL.finditer(line))
        yield [title[0] for title in titles], partial(_cells_under, titles)


def _cells_under(titles: list[re.Match[str]], line: str) -> list[str] | None:
    """In a table that is laid out with spaces, a row has every cell, or each begins right below its title."""
    text, sign, comment = line.partition(" #")
    found = {each.start(): each[0] for each in _SPACED_CELL.finditer(text)}
    starts = [title.start() for title in titles]
    if found.keys() <= {*starts}:
        row = [found.get(start, "") for start in starts]
    elif len(found) == len(starts) and all(
        at == start or at not in starts for at, start in zip(found, starts, strict=True)
    ):
        row = [*found.values()]
    else:
        return None
    return [*row[:-1], row[-1] + sign + comment]
