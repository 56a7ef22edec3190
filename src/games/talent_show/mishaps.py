"""The Talent Show at a real table: late starts, corrections, printed names, turns, and other boxes."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from eventcore.game import Fact, Move, Pile, Refusal, Seat, SetupError, put, unknown

from . import rulebook
from .components import COIN_CAP, GOAL, HAND_SIZE
from .events import Pass, Remove
from .rules import ASKED_FOR
from .state import DECKS, DISCARDS, HANDS, Table, total


def more_facts(table: Table, seat: Seat) -> dict[str, Fact]:
    """Who holds the meeple, which may be Olaf, and the spaces of the icons that a seat has used up."""
    return {"meeple": seat == table.meeple, "icons": ""}


def set_facts(table: Table, seat: Seat, facts: Mapping[str, Any]) -> Table:
    points, coins = facts.get("points", table.points[seat]), facts.get("coins", table.coins[seat])
    if min(points, coins) < 0:
        raise SetupError("Points and coins are never below 0.")
    if coins and seat == table.show.olaf:
        raise SetupError("Olaf has no coins.")
    table = replace(table, points=put(table.points, seat, points), coins=put(table.coins, seat, coins))
    if facts.get("meeple") and seat != table.meeple:
        if seat != table.show.olaf:
            raise SetupError("The meeple is with the first player listed, or with Olaf.")
        table = replace(table, meeple=seat)
    if "icons" in facts:
        table = replace(table, used_icons=(*table.used_icons, *_icons(table, facts["icons"])))
    return replace(table, turn=None, winner=seat) if points >= GOAL else table


def _icons(table: Table, text: str) -> list[int]:
    spaces = [str(space) for space, _ in table.show.icons]
    if not table.show.icons_pay_once:
        raise SetupError("Icons are used up only with the option icons=once.")
    for word in text.split():
        if word not in spaces:
            raise SetupError(unknown("icon at", word, spaces))
    return [int(word) for word in text.split()]


def position_piles(table: Table) -> list[Pile]:
    """Hands are dealt from the decks. Performers come from the market, and what is left is in the box."""
    return [piles[seat] for seat in range(len(table.points)) for piles in (DECKS, DISCARDS)]


def printed_names(table: Table) -> dict[str, str]:
    """The rulebook calls the performer "1+" just "1"."""
    kinds = table.show.kinds
    revealing = [card for card, kind in kinds.items() if kind.ability == "reveal" and card.endswith("+")]
    return {
        card[:-1]: card for card in revealing if card[:-1] in kinds and kinds[card[:-1]].ability != "reveal"
    }


def why_turn(table: Table) -> Refusal:
    facts = {"turn": table.turn, "asked": ASKED_FOR[table.phase][1], "meeple": table.meeple}
    waiting = "{turn:name} is to {asked}"
    if table.phase == "perform":
        return rulebook.HAND.refuse(f"{waiting}: all perform clockwise from {{meeple:name}}.", **facts)
    if table.phase == "bonus":
        return rulebook.BONUS.refuse(f"{waiting}, for the icon at {{space}}.", space=table.icon, **facts)
    if table.phase == "spend":
        return rulebook.PHASE.refuse(
            f"{waiting}: spending goes clockwise from the left of {{meeple:name}}.", **facts
        )
    best = total(table, table.meeple)
    tied = tuple(seat for seat in table.show.clockwise if seat != table.meeple and total(table, seat) == best)
    tie = " That ties with {tied:name}, and of equal totals the later one wins." if tied else ""
    return rulebook.ROUND.refuse(
        f"{waiting}, having won the round with {{total}}.{tie}", total=best, tied=tied, **facts
    )


def holds_in_any_box(table: Table, rule: str, seat: Seat | None, what: Move | str | None) -> bool:
    """The values and abilities of the cards are printed. Their copies and costs, and the icons, are not."""
    if (
        not table.cards.followed
        or rule in (rulebook.MARKET, rulebook.COST, rulebook.STEP)
        or what in ("coins", "paid")
    ):
        return False
    if (
        not table.show.icons
        or not any(table.points)
        or what in ("points", "scored", "earned", "wins the round")
    ):
        return True
    # Where a removal icon lies decides whether its question is asked, and so when a round ends.
    may_be_a_bonus = table.phase == "bonus" or not isinstance(what, Move) or isinstance(what, Remove | Pass)
    return rule in (rulebook.HAND, rulebook.PHASE, "core/turn-order") and not may_be_a_bonus


def invariants(table: Table) -> Iterator[str]:
    purses = [coins for seat, coins in enumerate(table.coins) if seat not in table.left]
    if table.phase == "perform" and table.turn is not None and max(purses) > COIN_CAP:
        yield f"a round starts with more than {COIN_CAP} coins in one purse"
    if min(table.coins) < 0 or max(table.points) > GOAL:
        yield "coins are below 0, or a marker is beyond the goal"
    for seat in range(len(table.points)) if table.cards.followed else ():
        if table.cards.size(HANDS[seat]) > (0 if seat == table.show.olaf else HAND_SIZE):
            yield f"a hand holds more than {HAND_SIZE} cards, or Olaf holds one"
