"""The table in a terminal, laid out as a bridge column prints a deal."""

from collections.abc import Iterator
from itertools import zip_longest

from eventcore.game import Seat

from .components import COMPASS, EAST, NORTH, SOUTH, SUITS, WEST, Act, in_order, side
from .scoring import overtricks
from .state import HANDS, Table

_COLUMN = 24
_CALL = 7


def picture(table: Table, names: tuple[str, ...]) -> str:
    north, east, south, west = (_hand(table, seat, names) for seat in range(len(COMPASS)))
    blocks = [(conditions(table), north, []), (west, _trick(table), east), ([], south, [])]
    lines = [
        "".join(cell.ljust(_COLUMN) for cell in row).rstrip()
        for block in blocks
        for row in zip_longest(*block, fillvalue="")
    ]
    if table.calls:
        rows = [[COMPASS[seat] for seat in COLUMNS], *auction_rows(table)]
        lines += ["", *("".join(call.ljust(_CALL) for call in row).rstrip() for row in rows)]
    return "\n".join((*lines, "", summary(table, names)))


def _hand(table: Table, seat: Seat, names: tuple[str, ...]) -> list[str]:
    cards, name = table.cards[HANDS[seat]], names[seat]
    title = name if name == COMPASS[seat] else f"{COMPASS[seat][0]}: {name}"
    title = title if len(title) < _COLUMN else f"{title[: _COLUMN - 4]}..."
    seen, unseen = in_sight(table, seat), cards.count(None)
    suits = [f"{suit} {''.join(card[1] for card in seen if card[0] == suit) or '-'}" for suit in SUITS]
    hidden = f"{unseen} unseen" if table.cards.followed else "not followed"
    return [title, *(suits if seen or not unseen else ()), *([hidden] if unseen else ())]


def _trick(table: Table) -> list[str]:
    cards = dict(on_the_table(table))
    north, east, south, west = (cards.get(seat, "") for seat in (NORTH, EAST, SOUTH, WEST))
    return ["+----------+", f"|{north:^10}|", f"| {west:<4}{east:>4} |", f"|{south:^10}|", "+----------+"]


# What the picture and the drawing share

COLUMNS = (WEST, NORTH, EAST, SOUTH)


def in_sight(table: Table, seat: Seat) -> list[str]:
    """The seen cards of a hand. Once the board is over it is shown as it was dealt, to go over it."""
    return table.dealt_to(seat) if table.over else in_order(table.cards[HANDS[seat]])


def on_the_table(table: Table) -> tuple[Act, ...]:
    """The trick that is being played. The last one stays in sight until the next is led to."""
    return table.trick or (table.tricks[-1].cards if table.tricks else ())


def conditions(table: Table) -> list[str]:
    vulnerable = ("Nobody", "N-S", "E-W", "Both")[table.vulnerable[0] + 2 * table.vulnerable[1]]
    return [f"{COMPASS[table.dealer]} deals", f"{vulnerable} vulnerable"]


def auction_rows(table: Table) -> Iterator[list[str]]:
    """The calls under `COLUMNS`. A player who was skipped has an empty cell."""
    cells: list[str] = []
    for seat, call in table.calls:
        cells += [*[""] * ((COLUMNS.index(seat) - len(cells)) % len(COLUMNS)), call]
    return (cells[start : start + len(COLUMNS)] for start in range(0, len(cells), len(COLUMNS)))


def result(table: Table) -> str:
    """How the contract of a finished board came out."""
    if table.contract is None:
        return "passed out"
    over = overtricks(table.contract, table.won[side(table.contract.declarer)])
    return f"down {-over}" if over < 0 else f"made +{over}" if over else "made"


def summary(table: Table, names: tuple[str, ...]) -> str:
    if (contract := table.in_play) is None:
        return "Passed out." if table.over else f"{names[table.turn]} is to call."
    told = f"{contract} by {names[contract.declarer]}"
    tricks = f"Tricks: N-S {table.won[0]}, E-W {table.won[1]}."
    if table.over:
        return f"{told}, {result(table)}. {tricks} N-S score {table.score(NORTH)}."
    claim = f" {names[table.claim.seat]} claims {table.claim.tricks}." if table.claim else ""
    return f"{told}. {tricks}{claim}"
