"""Holds a board's Contract, Declarer, Result and Score to its auction and play."""

from collections.abc import Callable, Iterator, Sequence

from ..components import COMPASS, PASS, TRICKS, partner, side
from ..revokes import tricks_transferred
from ..state import Table
from . import values
from .tags import Board, Tag


def false_results(board: Board, checked: Sequence[str], table: Table) -> Iterator[tuple[int, str]]:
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
    declarer = table.contract.declarer
    stated, won, left = values.tricks_of(tag, declarer), table.won[side(declarer)], TRICKS - sum(table.won)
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
    for whose, stated in values.scores_of(tag, declarer).items() if table.over else ():
        if stated != table.score(whose):
            tricks = f"{table.contract} with {table.won[side(declarer)]} of the tricks"
            return (
                f"The Score gives {values.SIDES[whose]} {stated}, but "
                f"{tricks if table.contract else 'a board that is passed out'} gives {table.score(whose)}."
            )
    return None


_CHECKS: dict[str, Callable[[Tag, Table], str | None]] = {
    "Contract": _contract,
    "Declarer": _declarer,
    "Result": _result,
    "Score": _score,
}
