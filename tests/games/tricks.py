"""A small trick-taking game, with a hand that is turned face up and a move that discloses a void.

Each player has four cards, and the rest stay in the deck. After the first lead, the next player's hand is
spread. Players follow suit if they can, and the highest card of the suit led takes the trick.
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
    HoldsOnly,
    Move,
    Pile,
    Piles,
    Reducers,
    Rule,
    Seat,
    SecretCard,
    put,
)

SUITS = {"c": "clubs", "h": "hearts", "s": "spades"}
CARDS = [suit + rank for suit in SUITS for rank in "1234"]
HAND_SIZE = 4
DECK, PLAYED, HANDS = Pile("deck"), Pile("table"), Pile.each("hand")

DEAL = Rule("tricks/deal", "each player has four cards, and one hand is spread after the first lead.")
HAND = Rule("tricks/hand", "a card is played from the hand.")
REVOKE = Rule("tricks/revoke", "a player follows suit if they can.", can_stand=True)


class Table(Struct, frozen=True):
    cards: Piles
    tricks: tuple[int, ...]
    leader: int = 0
    trick: tuple[str, ...] = ()


class Play(Move, frozen=True, tag="play"):
    card: Card


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = DEAL
    card: SecretCard


class Spread(Event, frozen=True, tag="spread"):
    rule = DEAL
    seat: Seat
    cards: Annotated[tuple[Card | None, ...], Disclosed()]


class Played(Event, frozen=True, tag="played"):
    rule = HAND
    seat: Seat
    card: Card


evolve = Reducers[Table]()
evolve.transfers(Dealt)(lambda event: (event.card, DECK, HANDS[event.seat]))
evolve.shows(Spread)(lambda event: (event.cards, HANDS[event.seat]))
evolve.transfers(Played)(lambda event: (event.card, HANDS[event.seat], PLAYED))


@evolve.on(Played)
def played(table, event):
    trick, seats = (*table.trick, event.card), len(table.tricks)
    if len(trick) < seats:
        return replace(table, trick=trick)
    best = max(card for card in trick if card[0] == trick[0][0])
    winner = (table.leader + trick.index(best)) % seats
    return replace(table, trick=(), leader=winner, tricks=put(table.tricks, winner, table.tricks[winner] + 1))


def initial(setup):
    hands = dict.fromkeys(HANDS[: setup.players], ())
    return Table(Piles.of({DECK: CARDS, PLAYED: (), **hands}), (0,) * setup.players)


def to_move(table):
    return () if sum(table.tricks) == HAND_SIZE else ((table.leader + len(table.trick)) % len(table.tricks),)


def discloses(table, seat, move):
    if table.trick and move.card[0] != (led := table.trick[0][0]):
        others = tuple(card for card in CARDS if card[0] != led)
        yield HoldsOnly(HANDS[seat], others, REVOKE, label=f"no {SUITS[led]}")


def check(table, seat, move):
    if not table.cards.may_hold(HANDS[seat], move.card):
        return HAND.refuse("{player} does not hold that card.")
    for told in discloses(table, seat, move):
        if not set(table.cards[told.pile]) <= {*told.cards, None}:
            return REVOKE.refuse("{player} must follow suit.")
    return None


def legal_moves(table, seat):
    moves = map(Play, table.cards.candidates(HANDS[seat]))
    return [move for move in moves if check(table, seat, move) is None]


def deal(table):
    for seat in range(len(table.tricks)):
        for _ in range(HAND_SIZE):
            yield Draw(Dealt, seat, DECK)


def decide(table, seat, move):
    table = yield Played(seat, move.card)
    if not sum(table.tricks) and len(table.trick) == 1:
        yield Spread(1, table.cards[HANDS[1]])


GAME = Game(
    id="tricks",
    title="Tricks",
    players=range(2, 4),
    rules=(DEAL, HAND, REVOKE),
    moves=(Play,),
    initial=initial,
    deal=deal,
    to_move=to_move,
    legal_moves=legal_moves,
    check=check,
    decide=decide,
    evolve=evolve,
    discloses=discloses,
    winners=lambda table: tuple(s for s, won in enumerate(table.tricks) if won == max(table.tricks)),
)
