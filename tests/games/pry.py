"""A small game that does all that can be done with places, the top of a deck, and peeks.

Each player holds up to two cards in order. A game lasts twenty turns, and most cards played wins.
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
    OrderedPiles,
    Pile,
    Reducers,
    Rule,
    Seat,
    Secret,
    SecretCard,
    put,
)

CARDS, PLACES, TURNS = ["ace", "ace", "king", "king", "queen", "jack", "ten"], 2, 20
HIGH, LOW = ("ace", "king"), ("jack", "queen", "ten")
DECK, SPENT, HANDS = Pile("deck"), Pile("discards"), Pile.each("hand")

TURN = Rule("pry/turn", "a move needs the cards and the room for it.")
BOAST = Rule("pry/boast", "a boast names exactly the places of the aces and kings.", can_stand=True)


class Table(Struct, frozen=True):
    cards: OrderedPiles
    played: tuple[int, ...]
    turns: int = 0


class Do(Move, frozen=True, tag="do"):
    """The place is 0 where none is needed. For a boast, its bits are the places."""

    what: str
    place: int


class Drew(Chance, frozen=True, tag="drew"):
    rule = TURN
    card: SecretCard


class Looked(Drew, frozen=True, tag="looked"):
    """At the top of the deck."""


class Peeked(Event, frozen=True, tag="peeked"):
    rule = TURN
    seat: Seat
    owner: Seat
    place: int
    card: SecretCard


class Spied(Event, frozen=True, tag="spied"):
    rule = TURN
    seat: Seat
    owner: Seat
    cards: Annotated[tuple[Card | None, ...] | None, Secret("seat")]


class Played(Event, frozen=True, tag="played"):
    rule = TURN
    seat: Seat
    place: int
    card: Annotated[Card, Disclosed()]


class Moved(Event, frozen=True, tag="moved"):
    """A card goes face down to place 1 of a hand, or of the deck for None."""

    rule = TURN
    seat: Seat
    place: int
    to: Seat | None


class Shuffled(Event, frozen=True, tag="shuffled"):
    rule = TURN


class Ended(Event, frozen=True, tag="ended"):
    rule = TURN


evolve = Reducers[Table]()
evolve.transfers(Drew)(lambda e: (e.card, DECK, HANDS[e.seat]))
evolve.transfers(Looked)(lambda e: (e.card, DECK, DECK.at(1)))
evolve.transfers(Played)(lambda e: (e.card, HANDS[e.seat].at(e.place), SPENT))
evolve.transfers(Moved)(
    lambda e: (None, HANDS[e.seat].at(e.place), (DECK if e.to is None else HANDS[e.to]).at(1))
)
evolve.shows(Peeked)(lambda e: (e.card, HANDS[e.owner].at(e.place)))
evolve.shows(Spied)(lambda e: (e.cards, HANDS[e.owner]))
evolve.on(Played)(lambda t, e: replace(t, played=put(t.played, e.seat, t.played[e.seat] + 1)))
evolve.on(Shuffled)(lambda t, e: replace(t, cards=t.cards.move_all(DECK, DECK).move_all(SPENT, DECK)))
evolve.on(Ended)(lambda t, e: replace(t, turns=t.turns + 1))


def initial(setup):
    hands = HANDS[: setup.players]
    piles = {DECK: CARDS, SPENT: ()} | dict.fromkeys(hands, ())
    return Table(
        OrderedPiles.of(piles, places=dict.fromkeys(hands, PLACES), top={DECK: 2}), (0,) * len(hands)
    )


def deal(table):
    for seat in range(len(table.played)):
        for _ in range(PLACES - table.cards.size(HANDS[seat])):
            yield Draw(Drew, seat, DECK)


def neighbour(table, seat):
    return (seat + 1) % len(table.played)


def possible_moves(table, seat):
    size = table.cards.size
    own, theirs, deck = size(HANDS[seat]), size(HANDS[neighbour(table, seat)]), size(DECK)
    places = {
        "play": range(1, own + 1),
        "raise": range(2, own + 1),
        "put": range(1, own + 1) if not size(DECK.at(2)) else (),
        "give": range(1, own + 1) if theirs < PLACES else (),
        "peek": range(1, theirs + 1),
        "spy": [0] * bool(theirs),
        "look": [0] * bool(deck),
        "draw": [0] * bool(deck and own < PLACES),
        "shuffle": [0],
        "boast": range(1 << own) if own else (),
    }
    return [Do(what, place) for what in places for place in places[what]]


def discloses(table, seat, move):
    for place in range(1, table.cards.size(HANDS[seat]) + 1) if move.what == "boast" else ():
        cards, label = (HIGH, "a high card") if move.place >> place - 1 & 1 else (LOW, "a low card")
        yield HoldsOnly(HANDS[seat].at(place), cards, BOAST, label)


def check(table, seat, move):
    if move not in possible_moves(table, seat):
        return TURN.refuse()
    if any({*table.cards[told.pile]} - {*told.cards, None} for told in discloses(table, seat, move)):
        return BOAST.refuse("{player}'s boast is false.")
    return None


def decide(table, seat, move):
    other, place = neighbour(table, seat), move.place
    match move.what:
        case "play":
            yield Played(seat, place, *table.cards[HANDS[seat].at(place)])
        case "raise" | "put" | "give":
            yield Moved(seat, place, {"raise": seat, "put": None, "give": other}[move.what])
        case "peek":
            yield Peeked(seat, other, place, *table.cards[HANDS[other].at(place)])
        case "spy":
            yield Spied(seat, other, table.cards[HANDS[other]])
        case "look" | "draw":
            yield Draw(Looked if move.what == "look" else Drew, seat, DECK)
        case "shuffle":
            yield Shuffled()
    yield Ended()


GAME = Game(
    id="pry",
    title="Pry",
    players=range(2, 4),
    rules=(TURN, BOAST),
    moves=(Do,),
    initial=initial,
    deal=deal,
    to_move=lambda table: () if table.turns == TURNS else (table.turns % len(table.played),),
    legal_moves=lambda table, seat: [m for m in possible_moves(table, seat) if not check(table, seat, m)],
    check=check,
    decide=decide,
    evolve=evolve,
    discloses=discloses,
    winners=lambda table: tuple(s for s, count in enumerate(table.played) if count == max(table.played)),
)
