"""Holds a board's Contract, Declarer, Result and Score to its moves, and checks its ScoreTable."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from eventcore.game import UnreadableLine

from ..components import COMPASS, CONTRACTS, PASS, TRICKS, Contract, partner, side
from ..revokes import tricks_transferred
from ..scoring import declarers_score
from ..state import Table
from . import values
from .tags import Board, Tag

_CELL = re.compile(r'"[^"]*+"|\S++')


class Scoreline(Struct, frozen=True):
    """A result with the scores that are stated for it. There is no contract if the board was passed out."""

    line: int
    contract: Contract | None
    tricks: int
    scores: dict[int, int]


def false_results(
    board: Board, checked: Sequence[str], rows: Sequence[Scoreline], table: Table
) -> Iterator[tuple[int, str]]:
    for row in rows:
        if cause := _false_score("This row of the ScoreTable", row, table.vulnerable):
            yield row.line, cause
    for name in () if table.to_pass else checked:
        if (tag := board.given(name)) and (cause := _CHECKS[name](tag, table)):
            yield tag.line, cause


def _contract(tag: Tag, table: Table) -> str | None:
    stated, bid = values.contract_of(tag), str(table.contract or PASS)
    return None if stated == bid else f"The Contract is given as {stated}, but the auction ends in {bid}."


def _declarer(tag: Tag, table: Table) -> str | None:
    if table.contract is None:
        return None
    stated, declarer = values.seat_of(tag), table.contract.declarer
    if stated == declarer or (values.is_marked(tag) and stated == partner(declarer) and not table.tricks):
        return None
    return f"The Declarer is given as {COMPASS[stated]}, but the auction makes it {COMPASS[declarer]}."


def _result(tag: Tag, table: Table) -> str | None:
    if table.contract is None:
        return None
    declarer, sides = table.contract.declarer, values.tricks_of(tag, table.contract)
    stated, left = values.declarers_tricks(tag, table.contract), TRICKS - sum(table.won)
    won = table.won[side(declarer)]
    if len(sides) > 1 and not sum(table.won) <= sum(sides.values()) <= TRICKS:
        return (
            f"The Result gives the sides {sum(sides.values())} tricks in all, but there are {sum(table.won)}."
        )
    if won <= stated <= won + left:
        return None
    told = f"The Result gives declarer {stated} of the tricks, but the play gives {won}"
    told += f", with {left} to come." if left else "."
    if values.is_marked(tag):
        return f"{told} The file marks it as a count that differs from the play."
    if not left and stated == won + tricks_transferred(table, side(declarer)):
        return f"{told} That is the transfer of Law 64 for a revoke, which only a director's 'set' makes."
    return told


def _score(tag: Tag, table: Table) -> str | None:
    declarer = table.contract.declarer if table.contract else 0
    stated = Scoreline(tag.line, table.contract, table.won[side(declarer)], values.scores_of(tag, declarer))
    return _false_score("The Score", stated, table.vulnerable) if table.over else None


def _false_score(what: str, row: Scoreline, vulnerable: Sequence[bool]) -> str | None:
    contract, declaring = row.contract, side(row.contract.declarer) if row.contract else 0
    points = declarers_score(contract, row.tricks, vulnerable[declaring]) if contract else 0
    for whose, stated in row.scores.items():
        if stated != (due := points if whose == declaring else -points):
            outcome = (
                f"{contract} with {row.tricks} of the tricks" if contract else "a board that is passed out"
            )
            return f"{what} gives {values.SIDES[whose]} {stated}, but {outcome} gives {due}."
    return None


_CHECKS: dict[str, Callable[[Tag, Table], str | None]] = {
    "Contract": _contract,
    "Declarer": _declarer,
    "Result": _result,
    "Score": _score,
}


# The ScoreTable


def score_rows(tag: Tag, notes: list[str]) -> list[Scoreline]:
    """The rows that can be checked. The others, such as those with an adjusted score, are noted."""
    columns = [name.partition("\\")[0].strip("+- ").lower() for name in tag.value.split(";")]
    if not {"score_ns", "score_ew"} & set(columns):
        return []
    read = [(line, _score_row(line, columns, cells)) for line, cells in _cells_by_row(tag, len(columns))]
    if unchecked := [line for line, row in read if row is None]:
        notes.append(
            f"{len(unchecked)} of the ScoreTable's {len(read)} rows cannot be checked, for lack of a plain "
            f"contract, declarer, result or score. The first is at line {unchecked[0]}."
        )
    return [row for _, row in read if row]


def _cells_by_row(tag: Tag, width: int) -> Iterator[tuple[int, list[str]]]:
    """A row may take several lines, and a line may hold several rows. A row that lacks a cell is short."""
    line, cells = tag.line, list[str]()
    for row in tag.rows:
        more = [cell.strip('"') for cell in _CELL.findall(row.text)]
        if cells and len(cells) + len(more) > width:
            yield line, cells
            cells = []
        line = line if cells else row.line
        cells += more
        if len(cells) % width == 0:
            yield from ((line, cells[start : start + width]) for start in range(0, len(cells), width))
            cells = []
    if cells:
        yield line, cells


def _score_row(line: int, columns: Sequence[str], cells: Sequence[str]) -> Scoreline | None:
    if len(cells) != len(columns):
        return None
    row = dict(zip(columns, cells, strict=True))
    written = enumerate((row.get("score_ns", ""), row.get("score_ew", "")))
    scores = {whose: int(text) for whose, text in written if re.fullmatch("[-+]?[0-9]{1,6}", text)}
    # Some programs write 0, and not '-', for the side that has no plus score.
    scores = {whose: score for whose, score in scores.items() if score} or scores
    contract, declarer, result = (
        Tag(line, "", row.get(name, "")) for name in ("contract", "declarer", "result")
    )
    try:
        if (name := values.contract_of(contract)) == PASS:
            return Scoreline(line, None, 0, scores)
        played = Contract(CONTRACTS[name][0], values.seat_of(declarer), CONTRACTS[name][1])
        tricks = values.declarers_tricks(result, played)
    except UnreadableLine:
        return None
    return Scoreline(line, played, tricks, scores) if any(scores.values()) else None
