"""What is legal in bridge, and what a move brings about."""

from collections.abc import Iterator, Sequence

from eventcore.game import Draw, Event, HoldsOnly, Refusal, Seat, Steps

from . import events
from .components import (
    BIDS,
    DOUBLED,
    HEIGHT,
    PACK,
    SEATS,
    SUITS,
    TRICKS,
    Contract,
    as_led_by,
    first_cancelled_pass,
    in_order,
    left_of,
    partner,
    side,
    winner_of,
)
from .events import (
    Agree,
    AnyMove,
    Bid,
    Call,
    CardPlay,
    Claim,
    Contest,
    Double,
    Pass,
    Play,
    PlayDummy,
    Redouble,
    Swap,
)
from .rulebook import AUCTION, CLAIM, DOUBLE, DUMMY, HAND, INSUFFICIENT_BID, LEAD, REVOKE, SWAP, TRICK
from .state import DECK, HANDS, Table

EVERY_BID = [Bid(bid) for bid in BIDS]
_IN_SUIT = {suit: frozenset(card for card in PACK if card[0] == suit) for suit in SUITS}
_OTHER_SUITS = {suit: tuple(card for card in PACK if card[0] != suit) for suit in SUITS}


def to_move(table: Table) -> tuple[Seat, ...]:
    if table.to_pass:
        return (table.turn,)
    if table.over:
        return ()
    if table.claim:
        return tuple(
            seat for seat in SEATS if side(seat) != side(table.claim.seat) and table.player_of(seat) == seat
        )
    return (table.player_of(table.turn),)


def winners(table: Table) -> tuple[Seat, ...]:
    return tuple(seat for seat in SEATS if table.score(seat) > 0)


def hand_of(seat: Seat, move: CardPlay) -> Seat:
    return seat if type(move) is Play else partner(seat)


def suit_led(table: Table) -> str | None:
    return table.trick[0][1][0] if table.trick else None


def is_seen_to_hold(table: Table, hand: Seat, suit: str) -> bool:
    return not _IN_SUIT[suit].isdisjoint(table.cards[HANDS[hand]])


def may_double(contract: Contract | None, seat: Seat) -> bool:
    return contract is not None and not contract.risk and side(contract.declarer) != side(seat)


def may_redouble(contract: Contract | None, seat: Seat) -> bool:
    return contract is not None and contract.risk == DOUBLED and side(contract.declarer) == side(seat)


# What is legal


def legal_moves(table: Table, seat: Seat) -> Sequence[AnyMove]:
    contract = table.contract
    if table.to_pass:
        doubles = [Double()] * may_double(contract, seat) + [Redouble()] * may_redouble(contract, seat)
        return [Pass(), *doubles, *EVERY_BID[HEIGHT[contract.bid] + 1 if contract else 0 :]]
    if table.claim:
        return [Agree(), Contest()]
    cards, led = in_order(table.cards.candidates(HANDS[table.turn])), suit_led(table)
    if led and is_seen_to_hold(table, table.turn, led):
        cards = [card for card in cards if card[0] == led]
    return [Play(card) if table.turn == seat else PlayDummy(card) for card in cards]


def check(table: Table, seat: Seat, move: AnyMove) -> Refusal | None:
    contract = None if table.to_pass else table.contract
    if contract and not table.claim and isinstance(move, CardPlay):
        return check_card(table, contract, seat, move)
    if isinstance(move, Call):
        return check_call(table, seat, move)
    if isinstance(move, Agree):
        return check_agreement(table, seat)
    if isinstance(move, Contest):
        # Anybody may, even the claimer's partner (Law 68B2) and dummy (Law 68D2).
        return None if table.claim else CLAIM.refuse("{player} has no claim to contest.")
    if contract is None:
        return TRICK.refuse("{player} cannot do that before the auction is over.")
    if table.claim:
        return CLAIM.refuse(
            "{player} cannot do that until {claimer:name}'s claim is answered.", claimer=table.claim.seat
        )
    if isinstance(move, Claim):
        return check_claim(table, contract, seat, move.tricks)
    return check_swap(table, contract, seat)


def check_call(table: Table, seat: Seat, call: Call) -> Refusal | None:
    contract = table.contract
    if not table.to_pass:
        return AUCTION.refuse("{player} cannot call: the auction is over.")
    if isinstance(call, Bid) and contract and HEIGHT[call.bid] <= HEIGHT[contract.bid]:
        return INSUFFICIENT_BID.refuse(
            "{player} bids {bid}, which does not beat {last}.", bid=call.bid, last=contract.bid
        )
    if isinstance(call, Double) and not may_double(contract, seat):
        return DOUBLE.refuse("{player} cannot double: the last call but for passes is no opponent's bid.")
    if isinstance(call, Redouble) and not may_redouble(contract, seat):
        return DOUBLE.refuse(
            "{player} cannot redouble: the last call but for passes is no opponent's double."
        )
    return None


def check_card(table: Table, contract: Contract, seat: Seat, move: CardPlay) -> Refusal | None:
    hand, card, led = hand_of(seat, move), move.card, suit_led(table)
    if hand != seat and seat != contract.declarer:
        return DUMMY.refuse("{player} is not declarer, and so cannot play from dummy.")
    if led and hand != table.turn:
        return TRICK.refuse(
            "{player} cannot play from that hand: the next card of this trick is {turn:name}'s.",
            turn=table.turn,
        )
    if not table.cards.may_hold(HANDS[hand], card):
        return HAND.refuse(
            "{player} cannot play {card}: it is not in {hand:name}'s hand.", card=card, hand=hand
        )
    if not (led or table.tricks) and side(hand) == side(contract.declarer):
        return TRICK.refuse("{player} cannot make the opening lead, which is a defender's.")
    if hand != table.turn and seat == table.player_of(table.turn):
        return LEAD.refuse(
            "{player} leads from the wrong hand: the lead is with {turn:name}.", turn=table.turn
        )
    if led and card[0] != led and is_seen_to_hold(table, hand, led):
        return REVOKE.refuse(
            "{player} revokes with {card}: a {suit} was led, and {hand:name}'s hand has one.",
            card=card,
            suit=SUITS[led],
            hand=hand,
        )
    return None


def check_claim(table: Table, contract: Contract, seat: Seat, tricks: int) -> Refusal | None:
    won, left = table.won[side(seat)], TRICKS - sum(table.won)
    if seat == contract.dummy:
        return CLAIM.refuse("{player} is dummy, and cannot claim.")
    if not won <= tricks <= won + left:
        return CLAIM.refuse(
            "{player} cannot claim a total of {tricks}: that side has {won:trick(s)}, with {left} to play.",
            tricks=tricks,
            won=won,
            left=left,
        )
    return None


def check_agreement(table: Table, seat: Seat) -> Refusal | None:
    if table.claim is None or side(table.claim.seat) == side(seat):
        return CLAIM.refuse("{player} has no opponent's claim to answer.")
    return None


def check_swap(table: Table, contract: Contract, seat: Seat) -> Refusal | None:
    leaders = [hand for hand, _ in table.trick]
    if seat != contract.declarer or table.tricks or leaders != [left_of(contract.dummy)]:
        return SWAP.refuse(
            "{player} cannot swap: only declarer can, right after an opening lead out of turn."
        )
    return None


def discloses(table: Table, seat: Seat, move: AnyMove) -> Iterator[HoldsOnly]:
    """A player who does not follow suit shows that the hand has none of it."""
    if isinstance(move, CardPlay) and (led := suit_led(table)) and move.card[0] != led:
        yield HoldsOnly(HANDS[hand_of(seat, move)], _OTHER_SUITS[led], REVOKE, label=f"no {SUITS[led]}s")


# What happens


def deal(table: Table) -> Steps[Table]:
    for seat in SEATS:
        draw = Draw(events.Dealt, seat, DECK)
        for _ in range(TRICKS - table.cards.size(HANDS[seat]) * table.cards.followed):
            yield draw


def decide(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    contract = table.contract
    if table.to_pass or contract is None:
        table = yield _call_made(seat, move)
        if not table.to_pass:
            contract = table.contract
            yield events.Declared(contract.declarer, str(contract)) if contract else events.PassedOut()
        elif isinstance(move, Pass) and (cancelled := first_cancelled_pass(table.calls)):
            yield events.PassesCancelled(left_of(table.calls[cancelled - 1][0]))
        return
    if isinstance(move, CardPlay):
        table = yield (events.Played if type(move) is Play else events.PlayedDummy)(seat, move.card)
        if not table.tricks and len(table.trick) == 1:
            yield events.Spread(contract.dummy, table.cards[HANDS[contract.dummy]])
        if len(table.trick) < len(SEATS):
            return
        table = yield events.WonTrick(trick_winner(table, contract))
    elif isinstance(move, Swap):
        yield events.Swapped(seat)
        yield events.Spread(seat, table.cards[HANDS[seat]])
    elif isinstance(move, Claim):
        yield events.Claimed(seat, move.tricks)
    else:
        table = yield events.Agreed(seat) if isinstance(move, Agree) else events.Contested(seat)
    if table.over:
        declarer = contract.declarer
        yield events.Scored(declarer, table.won[side(declarer)], table.score(declarer))


def trick_winner(table: Table, contract: Contract) -> Seat:
    """A lead out of turn is never accepted at the last trick, so the right hand's card leads (Law 53A)."""
    is_last = len(table.tricks) == TRICKS - 1
    trick = as_led_by(table.tricks[-1].winner, table.trick) if is_last else table.trick
    return winner_of(trick, contract.strain)


def _call_made(seat: Seat, call: AnyMove) -> Event:
    if isinstance(call, Bid):
        return events.BidMade(seat, call.bid)
    if isinstance(call, Pass):
        return events.Passed(seat)
    return events.Doubled(seat) if isinstance(call, Double) else events.Redoubled(seat)
