"""A small game with what the built-in ones lack: simultaneous secret moves, and a secret that two share.

In each of three rounds all bid in secret, and then the bids are opened. The highest bidder, the earliest
seat on a tie, pays, and must give a card to another player, which just those two see. Whoever is left
with the fewest pips in hand wins.
"""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import (
    Card,
    Chance,
    Disclosed,
    Draw,
    Event,
    Game,
    Move,
    Pile,
    Piles,
    Reducers,
    Rule,
    Seat,
    Secret,
    SecretCard,
    put,
)

ROUNDS, PURSE, HAND_SIZE = 3, 5, 3
DECK, HANDS = Pile("deck"), Pile.each("hand")

PHASE = Rule("sealed-bids/phase", "all bid, and then the highest bidder gives a card away.")
PURSE_LIMIT = Rule("sealed-bids/purse", "a bid is from 0 to the coins that the bidder has.")
GIFT = Rule("sealed-bids/gift", "a gift is a card of the giver's hand, and goes to another player.")
DEAL = Rule("sealed-bids/deal", "each player begins with three secret cards.")
OPENING = Rule("sealed-bids/opening", "when all have bid, the bids are opened and the highest is paid.")
END = Rule("sealed-bids/end", "after three rounds the hands are shown, and the fewest pips win.")


class Table(Struct, frozen=True):
    cards: Piles
    coins: tuple[int, ...]
    has_bid: tuple[bool, ...]
    bid: tuple[int | None, ...]
    pips: tuple[int | None, ...]
    giver: int | None = None
    round: int = 0


class Bid(Move, frozen=True, tag="bid"):
    amount: Annotated[int | None, Secret()]


class Give(Move, frozen=True, tag="give"):
    card: Annotated[Card | None, Secret("to")]
    to: Seat


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = DEAL
    card: SecretCard


class Sealed(Event, frozen=True, tag="sealed"):
    rule = PURSE_LIMIT
    seat: Seat
    amount: Annotated[int | None, Secret("seat")]


class Opened(Event, frozen=True, tag="opened"):
    rule = OPENING
    seat: Seat
    amount: Annotated[int, Disclosed()]


class Paid(Event, frozen=True, tag="paid"):
    rule = OPENING
    seat: Seat
    coins: int


class Gave(Event, frozen=True, tag="gave"):
    rule = GIFT
    seat: Seat
    card: Annotated[Card | None, Secret("seat", "to")]
    to: Seat


class Counted(Event, frozen=True, tag="counted"):
    rule = END
    seat: Seat
    pips: Annotated[int, Disclosed()]


def initial(setup):
    nothing = (None,) * setup.players
    cards = Piles.of({DECK: list("12345" * 3), **{hand: [] for hand in HANDS[: setup.players]}})
    return Table(cards, (PURSE,) * setup.players, (False,) * setup.players, nothing, nothing)


evolve = Reducers[Table]()


@evolve.transfers(Dealt)
def dealt(event):
    return event.card, DECK, HANDS[event.seat]


@evolve.on(Sealed, Opened)
def bid(table, event):
    has_bid = put(table.has_bid, event.seat, True)
    return replace(table, has_bid=has_bid, bid=put(table.bid, event.seat, event.amount))


@evolve.on(Paid)
def paid(table, event):
    coins = put(table.coins, event.seat, table.coins[event.seat] - event.coins)
    return replace(table, coins=coins, giver=event.seat)


@evolve.on(Gave)
def gave(table, event):
    seats = len(table.coins)
    cards = table.cards.move(event.card, HANDS[event.seat], HANDS[event.to])
    return Table(cards, table.coins, (False,) * seats, (None,) * seats, table.pips, round=table.round + 1)


@evolve.on(Counted)
def counted(table, event):
    return replace(table, pips=put(table.pips, event.seat, event.pips))


def to_move(table):
    if table.round == ROUNDS:
        return ()
    if table.giver is not None:
        return (table.giver,)
    return tuple(seat for seat, done in enumerate(table.has_bid) if not done)


def legal_moves(table, seat):
    if table.giver is None:
        return [Bid(amount) for amount in range(table.coins[seat] + 1)]
    others = [other for other in range(len(table.coins)) if other != seat]
    return [Give(card, other) for card in table.cards.candidates(HANDS[seat]) for other in others]


def all_moves(table):
    gifts = [Give(card, seat) for card in table.cards.kinds for seat in range(len(table.coins))]
    return [*map(Bid, range(PURSE + 1)), *gifts]


def check(table, seat, move):
    if isinstance(move, Bid) != (table.giver is None):
        return PHASE.refuse("{player} is asked for another kind of move.")
    if isinstance(move, Bid):
        if move.amount is not None and not 0 <= move.amount <= table.coins[seat]:
            return PURSE_LIMIT.refuse("{player} can bid from 0 to {coins}.", coins=table.coins[seat])
    elif move.to == seat:
        return GIFT.refuse("{player} must give the card to another player.")
    elif move.card is not None and not table.cards.may_hold(HANDS[seat], move.card):
        return GIFT.refuse("{player} does not hold that card.")
    return None


def deal(table):
    for seat in range(len(table.coins)):
        for _ in range(HAND_SIZE):
            yield Draw(Dealt, seat, DECK)


def decide(table, seat, move):
    seats = range(len(table.coins))
    if isinstance(move, Give):
        table = yield Gave(seat, move.card, move.to)
        for each in seats if table.round == ROUNDS else ():
            hand = table.cards[HANDS[each]]
            yield Counted(each, None if None in hand else sum(map(int, hand)))
        return
    table = yield Sealed(seat, move.amount)
    if all(table.has_bid):
        for each in seats:
            table = yield Opened(each, table.bid[each])
        yield Paid(table.bid.index(max(table.bid)), max(table.bid))


def winners(table):
    return tuple(seat for seat, pips in enumerate(table.pips) if pips == min(table.pips))


GAME = Game(
    id="sealed-bids",
    title="Sealed Bids",
    players=range(2, 5),
    rules=(PHASE, PURSE_LIMIT, GIFT, DEAL, OPENING, END),
    moves=(Bid, Give),
    initial=initial,
    deal=deal,
    to_move=to_move,
    legal_moves=legal_moves,
    check=check,
    decide=decide,
    evolve=evolve,
    winners=winners,
    all_moves=all_moves,
)
