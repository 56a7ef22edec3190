"""The track, the stage and the market, drawn in a terminal."""

from collections.abc import Iterator

from .components import GOAL
from .rules import cost, total
from .state import BOX, MARKET, STAGES, Table


def picture(table: Table, names: tuple[str, ...]) -> str:
    """A lane for each seat, clockwise. On it `$` is a coin icon, `x` a removal icon and `O` the marker."""
    show, width = table.show, max(map(len, names))
    icons = {space: "$" if icon.coins else "x" for space, icon in show.icons if space not in table.used_icons}
    lines = [" " * (width + 2) + "".join(str(space).ljust(10) for space in range(0, GOAL + 1, 10)).rstrip()]
    for seat in show.clockwise:
        points = min(table.points[seat], GOAL)
        lane = "=" * points + "O" + "".join(icons.get(space, ".") for space in range(points + 1, GOAL + 1))
        meeple = "  meeple" if seat == table.meeple else ""
        meeple += "  has left" if seat in table.left else ""
        lines.append(f"{names[seat]:<{width}}  {lane} {table.points[seat]:>2}{meeple}")
    lines.append("")
    if acts := [seat for seat in show.clockwise if table.acts[seat] and table.cards.size(STAGES[seat])]:
        told = (f"{names[seat]} {' '.join(table.acts[seat])} (total {total(table, seat)})" for seat in acts)
        lines.append(f"In play  {', '.join(told)}")
    lines += _piles(table) if table.cards.followed else ["Cards are not followed."]
    if icons:
        lines.append("Icons    $ coins, x removal")
    return "\n".join(lines)


def _piles(table: Table) -> Iterator[str]:
    market = table.cards[MARKET]
    on_sale = sorted(table.cards.candidates(MARKET), key=lambda card: table.show.kinds[card].value)
    offers = ", ".join(f"{card} for {cost(table, card)} (x{market.count(card)})" for card in on_sale)
    yield f"Market   {offers or 'sold out'}"
    if removed := table.cards[BOX]:
        yield f"Removed  {' '.join(map(str, removed))}"
