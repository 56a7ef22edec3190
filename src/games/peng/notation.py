"""Peng! in words: how moves are written, events told and standings listed."""

from collections.abc import Iterable, Sequence

from eventcore.game import Event, Fact, Notation, Seat, Terms, UnreadableMove, Words

from . import events
from .components import POP_CARD, is_refill
from .events import Pop, Walk
from .rules import REACH
from .state import HANDS, Table

PHRASES: dict[type[Event], str] = {
    events.Dealt: "is dealt {card:card}",
    events.Advanced: "plays {card} and moves to {to}",
    events.Refilled: "plays {card} and has a new balloon on {to}",
    # A miscount has these events too, even if it went forward. So only the commentary tells the way.
    events.WalkedBack: "plays {card} and moves to {to}, without a balloon",
    events.Returned: "plays {card} and moves to {to}, getting a new balloon",
    events.Popped: "pops {target:name}'s balloon",
    events.PoppedNobody: "plays a pop card to no effect",
    events.Reshuffled: "the discard pile becomes the deck",
    events.Drew: "draws {card:card}",
    events.Left: "(takes the hedgehog off the board)",
    events.Won: "wins",
}


def names(table: Table) -> dict[str, Iterable[str]]:
    numbered = [card for card in table.cards.kinds if card != POP_CARD]
    return {"space": table.race.board.spaces, "route or refill card": numbered}


def all_moves(table: Table) -> list[Walk | Pop]:
    spaces, cards = table.race.board.spaces, [card for card in table.cards.kinds if card != POP_CARD]
    pops = [Pop(target) for target in (None, *range(len(table.hedgehogs)))]
    return [*(Walk(card, space) for card in cards for space in spaces), *pops]


def standings(table: Table, seat: Seat) -> dict[str, Fact]:
    hedgehog = table.hedgehogs[seat]
    return {"space": hedgehog.space, "balloon": hedgehog.has_balloon, "hand": list(table.cards[HANDS[seat]])}


def write(move: Walk | Pop, terms: Terms) -> str:
    if isinstance(move, Walk):
        return f"{move.card} to {move.to}"
    return POP_CARD if move.target is None else f"{POP_CARD} {terms.label(move.target)}"


def read(table: Table, seat: Seat, typed: Words, terms: Terms) -> Sequence[Walk | Pop]:
    length = 2 if typed[0] == "refill" and typed[1:2] != ("to",) else 1
    cards, rest = _cards(typed[:length], terms), typed[length:]
    if cards == [POP_CARD]:
        return [Pop(terms.seat(rest) if rest else None)]
    if not rest:
        return [walk for card in cards for walk in REACH[table.race, table.hedgehogs[seat]][card].walks]
    if rest[0] != "to" or len(rest) == 1:
        raise UnreadableMove(
            f"After the card comes where the hedgehog ends, as in '{cards[0]} to SPACE', or nothing."
        )
    return [Walk(card, terms.name("space", rest[1:])) for card in cards]


def _cards(typed: Words, terms: Terms) -> list[str]:
    """A refill card whose number was not noted may be any of them."""
    refills = [card for card in terms.all("card") if is_refill(card)] if typed == ("refill",) else []
    return refills or [terms.name("card", typed)]


NOTATION = Notation(write, read)
