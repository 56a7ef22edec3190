"""The track, the stage, the market and the box, drawn in a terminal."""

from collections.abc import Iterator

from .components import GOAL, Components
from .rules import cost
from .state import BOX, MARKET, STAGES, Table, total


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


def box(components: Components) -> str:
    """The cards as they lie after the set-up, and the icons in the order of the track."""
    performers = components.performers()
    width = max(map(len, ("Performer", *performers)))
    row = f"  {{:<{width}}}  {{:>5}}  {{:>4}}  {{:>6}}  {{}}".format
    lines = [
        f"Starting cards     {'  '.join(components.starting)}",
        f"Olaf's performers  {'  '.join(components.olaf) or 'none'}",
        "",
        "Market, before Olaf takes his cards",
        row("Performer", "Value", "Cost", "Copies", "Ability"),
        *(row(name, it.value, it.cost, it.copies, it.ability or "") for name, it in performers.items()),
        row("In all", "", "", sum(it.copies or 0 for it in performers.values()), ""),
        "",
        "Icons on Snoopy's side" if components.bonuses else "Snoopy's side has no icons.",
    ]
    for space in sorted(components.bonuses, key=int):
        coins = components.bonuses[space].coins
        gift = f"{coins} coin{'s' * (coins > 1)}" if coins else "remove a card"
        lines.append(f"  Space {space:>2}  {gift}")
    return "\n".join(line.rstrip() for line in lines)
