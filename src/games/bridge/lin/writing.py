"""A match as one line of LIN."""

from collections.abc import Iterator, Mapping, Sequence

from eventcore import Match, UsageError

from ..components import COMPASS, DOUBLED, PASS, REDOUBLED, SEATS, left_of, side
from ..state import Table
from ..transcribing import (
    ALERT,
    Remarks,
    board_number,
    has_a_dealer,
    has_a_swap,
    holdings,
    number_by_conditions,
    on_one_line,
    remarks_of,
)
from .reading import FROM_SOUTH, VULNERABLE

_CALLS = {PASS: "p", DOUBLED: "d", REDOUBLED: "r"}


def write(match: Match[Table], remarks: Mapping[int, Sequence[str]]) -> bytes:
    said = remarks_of(match, remarks, "LIN")
    if missing := _what_lin_cannot_hold(match, said):
        raise UsageError(f"LIN has no way to write {missing}. PBN or a log may hold this board.")
    pairs = (*_heading(match), *_moves(match.state, said))
    # A bar would end a value, and LIN has no escape for it.
    return ("".join(f"{key}|{on_one_line(value).replace('|', '/')}|" for key, value in pairs) + "\n").encode()


def _what_lin_cannot_hold(match: Match[Table], said: Remarks) -> str | None:
    """It names no seats, so everything must be in turn."""
    table = match.state
    if table.contract and not table.calls:
        return "a contract without its auction"
    if any(seat != turn % len(SEATS) for turn, ((seat, _), _) in enumerate(said.calls, table.dealer)):
        return "a call out of turn"
    if table.contract:
        leaders = [left_of(table.contract.declarer), *(trick.winner for trick in table.tricks)]
        if has_a_swap(match) or any(
            trick and trick[0][0] != due for trick, due in zip(table.every_trick, leaders, strict=True)
        ):
            return "a lead out of turn"
    return None if table.adjusted is None else "an adjusted score"


def _heading(match: Match[Table]) -> Iterator[tuple[str, str]]:
    table, meta = match.state, {key.title(): str(value) for key, value in match.meta.items()}
    names = (meta.get(COMPASS[seat], match.players[seat]) for seat in FROM_SOUTH)
    yield "pn", ",".join("" if name in (*COMPASS, "?") else name.replace(",", "") for name in names)
    number = board_number(meta.get("Board", "")) or number_by_conditions(match)
    if number and meta.get("Room") in ("Open", "Closed"):
        yield "qx", f"{meta['Room'][0].lower()}{number}"
    hands = ("".join(suit + ranks for suit, ranks in holdings(table, seat).items()) for seat in FROM_SOUTH)
    yield "st", ""
    yield "md", f"{FROM_SOUTH.index(table.dealer) + 1 if has_a_dealer(match) else 0}{','.join(hands)}"
    yield "rh", ""
    if number:
        yield "ah", f"Board {number}"
    if "vulnerable" not in match.assumed:
        yield "sv", next(letter for letter, name in VULNERABLE.items() if name == match.options["vulnerable"])


def _moves(table: Table, said: Remarks) -> Iterator[tuple[str, str]]:
    yield from (("at", comment) for comment in said.comments)
    for (_, call), remarks in said.calls:
        yield "mb", _CALLS.get(call, call[:2]) + "!" * (ALERT in remarks)
        if explanation := " ".join(remark for remark in remarks if remark != ALERT):
            yield "an", explanation
    cards = (card for trick in table.every_trick for _, card in trick)
    for place, (card, remarks) in enumerate(zip(cards, said.cards, strict=True)):
        if place % len(SEATS) == 0:
            yield "pg", ""
        yield "pc", card
        yield from (("nt", remark) for remark in remarks)
    if table.contract and table.over:
        # Even after the last card, as endplay counts the tricks wrongly without it.
        yield "mc", str(table.won[side(table.contract.declarer)])
    yield "pg", ""
