"""A draft: all pick a card in secret, pass their hands on and look at the new ones. The picks stay face down.

The last pick is also kept in a field of the state, which the rules read when they score it.
"""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import (
    Card,
    Chance,
    Draw,
    Event,
    Game,
    Move,
    Pile,
    Piles,
    Reducers,
    Revealed,
    Rule,
    Seat,
    Secret,
    SecretCard,
    put,
)

HAND_SIZE = 9
CARDS = [f"{letter}{pips}" for letter in "abcdefgh" for pips in "123"] * 2
DECK, ASIDE, HANDS, PICKS = Pile("deck"), Pile("aside"), Pile.each("hand"), Pile.each("picks")
PICK = Rule("draft/pick", "a player picks a card of their hand.")


class Table(Struct, frozen=True):
    cards: Piles
    waiting_for: tuple[int, ...]
    last_pick: tuple[str | None, ...]
    points: tuple[int, ...]


class Pick(Move, frozen=True, tag="pick"):
    card: Annotated[Card | None, Secret()]


class Dealt(Chance, frozen=True, tag="dealt"):
    rule = PICK
    card: SecretCard


class Picked(Event, frozen=True, tag="picked"):
    rule = PICK
    seat: Seat
    card: SecretCard


class Passed(Event, frozen=True, tag="passed"):
    rule = PICK


class Looked(Event, frozen=True, tag="looked"):
    rule = PICK
    seat: Seat
    cards: Annotated[tuple[Card | None, ...] | None, Secret("seat")]


class Scored(Event, frozen=True, tag="scored"):
    rule = PICK
    seat: Seat
    points: Revealed[int]


evolve = Reducers[Table]()
evolve.transfers(Dealt)(lambda event: (event.card, DECK, HANDS[event.seat]))
evolve.transfers(Picked)(lambda event: (event.card, HANDS[event.seat], PICKS[event.seat]))
evolve.shows(Looked)(lambda event: (event.cards, HANDS[event.seat]))
evolve.on(Scored)(lambda table, event: replace(table, points=put(table.points, event.seat, event.points)))


@evolve.on(Picked)
def picked(table, event):
    others = tuple(seat for seat in table.waiting_for if seat != event.seat)
    return replace(table, last_pick=put(table.last_pick, event.seat, event.card), waiting_for=others)


@evolve.on(Passed)
def passed(table, event):
    seats, cards = range(len(table.points)), table.cards
    for source, target in zip(
        [*HANDS[seats[-1] :: -1], ASIDE], [ASIDE, *HANDS[seats[-1] :: -1]], strict=True
    ):
        cards = cards.move_all(source, target)
    return replace(table, cards=cards, waiting_for=tuple(seats))


def initial(setup):
    piles = dict.fromkeys((ASIDE, *HANDS[: setup.players], *PICKS[: setup.players]), ())
    seats = tuple(range(setup.players))
    return Table(Piles.of({DECK: CARDS} | piles), seats, (None,) * setup.players, (0,) * setup.players)


def check(table, seat, move):
    return None if move.card is None or table.cards.may_hold(HANDS[seat], move.card) else PICK.refuse()


def decide(table, seat, move):
    table = yield Picked(seat, move.card)
    if table.waiting_for:
        return
    if table.cards.size(HANDS[0]) > 1:
        table = yield Passed()
        for each in table.waiting_for:
            yield Looked(each, table.cards[HANDS[each]])
    else:
        for each, card in enumerate(table.last_pick):
            yield Scored(each, None if None in table.cards[PICKS[each]] else int(card.lstrip("abcdefgh")))


GAME = Game(
    id="draft",
    title="Draft",
    players=range(2, 5),
    rules=(PICK,),
    moves=(Pick,),
    initial=initial,
    deal=lambda table: (Draw(Dealt, seat, DECK) for seat in table.waiting_for * HAND_SIZE),
    to_move=lambda table: table.waiting_for,
    legal_moves=lambda table, seat: [Pick(card) for card in table.cards.candidates(HANDS[seat])],
    check=check,
    decide=decide,
    evolve=evolve,
    winners=lambda table: tuple(s for s, points in enumerate(table.points) if points == max(table.points)),
)
