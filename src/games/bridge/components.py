"""The pack, the bids and the seats. A card is its suit and rank, as in "SK"; a bid is as in "3NT"."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

from msgspec import Struct

from eventcore.game import Seat

SEATS = NORTH, EAST, SOUTH, WEST = range(4)
COMPASS = ("North", "East", "South", "West")
TRICKS = 13

SUITS = {"S": "spade", "H": "heart", "D": "diamond", "C": "club"}
RANKS = "AKQJT98765432"
PACK = tuple(suit + rank for suit in SUITS for rank in RANKS)
_PLACE = {card: place for place, card in enumerate(PACK)}

STRAINS = ("C", "D", "H", "S", "NT")
BIDS = tuple(f"{level}{strain}" for level in range(1, 8) for strain in STRAINS)
HEIGHT = {bid: height for height, bid in enumerate(BIDS)}

PASS, DOUBLED, REDOUBLED = "Pass", "X", "XX"

# A seat and its call, or a hand and its card.
Act = tuple[Seat, str]


class Contract(Struct, frozen=True, gc=False):
    """The last bid, who would play it, and its risk: "", "X" or "XX"."""

    bid: str
    declarer: Seat
    risk: str = ""

    @property
    def level(self) -> int:
        return int(self.bid[0])

    @property
    def strain(self) -> str:
        return self.bid[1:]

    @property
    def dummy(self) -> Seat:
        return partner(self.declarer)

    def __str__(self) -> str:
        return self.bid + self.risk


# Each contract as it is written, with its bid and its risk.
CONTRACTS = {bid + risk: (bid, risk) for bid in BIDS for risk in ("", DOUBLED, REDOUBLED)}


def left_of(seat: Seat) -> Seat:
    return (seat + 1) % 4


def partner(seat: Seat) -> Seat:
    return (seat + 2) % 4


def side(seat: Seat) -> int:
    """0 for North and South, and 1 for East and West."""
    return seat % 2


def in_order(cards: Iterable[str | None]) -> list[str]:
    """The seen cards, from the ace of spades down to the two of clubs."""
    return sorted(filter(None, cards), key=_PLACE.__getitem__)


def contract_after(contract: Contract | None, calls: Sequence[Act], seat: Seat, call: str) -> Contract | None:
    """The contract once this call has followed those."""
    if call not in HEIGHT:
        return Contract(contract.bid, contract.declarer, call) if contract and call != PASS else contract
    strain = call[1:]
    for caller, earlier in calls:
        if earlier[1:] == strain and side(caller) == side(seat):
            return Contract(call, caller)
    return Contract(call, seat)


@cache
def yet_to_pass(waiting: tuple[Seat, ...], seat: Seat, call: str) -> tuple[Seat, ...]:
    """Who must still pass for the auction to end, once this call is made."""
    return tuple([other for other in (waiting if call == PASS else SEATS) if other != seat])


def first_cancelled_pass(calls: Sequence[Act]) -> int | None:
    """Its place in an auction that is not over, if a call has three passes after it (Law 17D3).

    One of them must then have been out of turn. That one is cancelled, with those that follow it.
    """
    if len(calls) < 4 or not calls[-1][1] == calls[-2][1] == calls[-3][1] == PASS:
        return None
    last_three = range(len(calls) - 3, len(calls))
    return next((n for n in last_three if calls[n][0] != left_of(calls[n - 1][0])), None)


def still_to_pass(calls: Sequence[Act]) -> tuple[Seat, ...]:
    return reduce(lambda waiting, act: yet_to_pass(waiting, *act), calls, tuple(SEATS))


def as_led_by(leader: Seat, trick: Sequence[Act]) -> list[Act]:
    """The cards of a trick, clockwise from that hand."""
    return sorted(trick, key=lambda act: (act[0] - leader) % 4)


def winner_of(trick: Sequence[Act], trumps: str) -> Seat:
    winner, best = trick[0]
    for hand, card in trick[1:]:
        if _PLACE[card] < _PLACE[best] if card[0] == best[0] else card[0] == trumps:
            winner, best = hand, card
    return winner
