"""Turns a sheet into sentences: in each row, each cell stands with its column's title."""

import csv
import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct

from eventcore._base.text import caseless
from eventcore._log.context import MatchContext
from eventcore._records.sheets import COUNTER, LABEL
from eventcore.transcripts._words import Sentence

_A_NUMBER = re.compile(r"(?:\w+ )?\d+(?:\.0)?")
_LONGEST_ROW = 10_000


class Row(Struct, frozen=True):
    """`label` counts the row's round, or says what else it is, such as "Totals". It holds until the next."""

    label: str
    cells: list[Sentence]


def as_a_sheet(context: MatchContext, lines: list[str]) -> tuple[list[str], list[Row]]:
    """The lines above a sheet's titles, and the rows below them. Other notes have only lines."""
    if (table := _table([line[:_LONGEST_ROW] for line in lines if any(map(str.isalnum, line))])) is None:
        return lines, []
    start = next((n for n, row in enumerate(table) if _counts_rounds(row[1:])), None)
    if start is not None:
        # The rounds go across.
        table[start][0] = "Round"
        table[start:] = map(list, zip_longest(*table[start:], fillvalue=""))
    else:
        # The titles are the fullest row above the first with a number.
        first = next((n for n, row in enumerate(table) if any(map(_A_NUMBER.fullmatch, row[1:]))), 1)
        start = max(range(first), key=lambda n: (sum(map(bool, table[n])), n), default=-1)
    above = [" ".join(row) for row in table[: max(start, 0)]]
    return above, list(_rows(context, table[start] if start >= 0 else [], table[start + 1 :]))


def _table(lines: list[str]) -> list[list[str]] | None:
    """The cells, if most lines have three or more. In prose, a space follows a comma."""
    for separator in "\t;|,":
        table = [[cell.strip() for cell in next(csv.reader([line], delimiter=separator))] for line in lines]
        prose = sum(f"{separator} " in re.sub('"[^"]*"', "", line) for line in lines if separator in ",;")
        if 2 * sum(len(row) > 2 for row in table) > len(table) > 2 * prose:
            return table
    return None


def _counts_rounds(cells: list[str]) -> bool:
    """The last may be a column of totals."""
    numbers = [re.sub(r"^\D{0,6}(?=\d)", "", cell) for cell in cells if cell]
    counted = [str(n + 1) for n in range(len(numbers))]
    return len(numbers) > 1 and (
        numbers == counted or (len(numbers) > 2 and numbers[:-1] == counted[:-1] and numbers[-1].isalpha())
    )


def _rows(context: MatchContext, titles: list[str], rows: list[list[str]]) -> Iterator[Row]:
    label = ""
    for row in rows:
        cells = []
        for column, (title, cell) in enumerate(zip_longest(titles, row, fillvalue="")):
            counts, cell = COUNTER.fullmatch(caseless(title)), re.sub(r"^(\d+)\.0$", r"\1", cell)
            is_a_label = LABEL.fullmatch(cell) and (counts or not column)
            label = cell if is_a_label or (counts and cell) else label
            if not is_a_label and caseless(cell).strip("-\u2013") not in ("", "no", "n", "none", "nothing"):
                cells.append(Sentence(context, cell, "" if counts else title))
        yield Row(label, cells)
