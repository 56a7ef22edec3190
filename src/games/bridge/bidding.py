"""How the search bot bids: naturally, by points and length, twice at most, and never past game."""

from collections import Counter
from collections.abc import Sequence

from eventcore.game import Seat

from .components import BIDS, HEIGHT, SUITS, in_order, partner, side
from .events import Bid, Pass
from .state import HANDS, Table

_HIGH_CARD_POINTS = {"A": 4, "K": 3, "Q": 2, "J": 1}
# The points that a bid needs, and so promises.
_TO_OPEN, _TO_RESPOND, _FOR_NOTRUMP = 13, 6, range(15, 18)
# The points of both hands that a contract needs.
_FOR_TWO, _FOR_THREE, _FOR_GAME = 19, 23, 25
_FIT = 8
_MAJORS = ("S", "H")


def call_by_points(table: Table, seat: Seat) -> Bid | Pass | None:
    """None once the auction is over, as the cards are left to the search."""
    if not table.to_pass:
        return None
    hand = in_order(table.cards[HANDS[seat]])
    ours = [(caller, call) for caller, call in table.calls if call in HEIGHT and side(caller) == side(seat)]
    own, partners = ([bid for caller, bid in ours if caller == each] for each in (seat, partner(seat)))
    if not ours:
        strain, highest = _first_bid(hand, is_overcall=table.contract is not None)
    elif partners and len(own) < 2:
        strain, highest = _answer(hand, partners[-1], partner_began=ours[0][0] != seat, has_bid=bool(own))
    else:
        return Pass()
    higher = BIDS[HEIGHT[table.contract.bid] + 1 if table.contract else 0 :]
    affordable = [bid for bid in higher if bid[1:] == strain and int(bid[0]) <= highest]
    game = next((bid for bid in affordable if bid in ("3NT", "4H", "4S")), None)
    return Bid(game or affordable[0]) if affordable else Pass()


def _points(hand: Sequence[str]) -> int:
    """High cards, and one for each card past the fourth of a suit."""
    for_length = sum(max(length - 4, 0) for length in _lengths(hand).values())
    return sum(_HIGH_CARD_POINTS.get(card[1], 0) for card in hand) + for_length


def _lengths(hand: Sequence[str]) -> dict[str, int]:
    counted = Counter(card[0] for card in hand)
    return {suit: counted[suit] for suit in SUITS}


def _first_bid(hand: Sequence[str], *, is_overcall: bool) -> tuple[str, int]:
    """The strain in which to begin for the side, and the highest level at which to. At 0 it is a pass."""
    points, lengths = _points(hand), _lengths(hand)
    longest = max(lengths, key=lengths.__getitem__)
    if points in _FOR_NOTRUMP and min(lengths.values()) >= 2 and lengths[longest] <= 5:
        return "NT", 1
    if points < _TO_OPEN or (is_overcall and lengths[longest] < 5):
        return longest, 0
    return longest, 2 if is_overcall else 1


def _answer(hand: Sequence[str], bid: str, *, partner_began: bool, has_bid: bool) -> tuple[str, int]:
    """The same, after that bid by partner. It promises four cards of its suit, or two of each in notrump."""
    lengths, theirs = _lengths(hand), bid[1:]
    opening = _FOR_NOTRUMP[0] if bid == "1NT" else _TO_OPEN
    together = _points(hand) + (opening if partner_began else _TO_RESPOND)
    promised = {suit: 4 if suit == theirs else 2 if theirs == "NT" else 0 for suit in SUITS}
    fits = [suit for suit in SUITS if lengths[suit] + promised[suit] >= _FIT]
    if bid in ("3NT", "4H", "4S"):
        return theirs, 0
    if together >= _FOR_GAME:
        return next(((suit, 4) for suit in fits if suit in _MAJORS), ("NT", 3))
    if together < _FOR_TWO or (has_bid and (int(bid[0]) > 1 or not fits)):
        return theirs, 0
    if fits:
        return fits[0], 3 if together >= _FOR_THREE else 2
    longest = max(lengths, key=lengths.__getitem__)
    # Without a fit, a new suit is shown only at the one level.
    return longest if HEIGHT[f"1{longest}"] > HEIGHT[bid] else "NT", 1
