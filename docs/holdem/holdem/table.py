"""The table, and what each event does to it. The last seat has the button, and deals."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from eventcore.game import Card, Pile, Piles, Reducers, Seat, Setup, put
from holdem import events as e

MOST_CHIPS = 10**12
CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
DECK, BOARD, HOLE = Pile("deck"), Pile("board"), Pile.each("hand")

Chips = Annotated[int, Meta(ge=0, le=MOST_CHIPS)]


class Stakes(Struct, frozen=True, forbid_unknown_fields=True):
    """Blinds and antes go by seat, from the button's left. Two players swap them: the button is first."""

    stack: Chips
    min_bet: Annotated[int, Meta(ge=1, le=MOST_CHIPS)]
    blinds: tuple[Chips, ...]
    antes: tuple[Chips, ...] = ()
    dead_antes: bool = True
    """Whether all antes go to the main pot. If not, a player wins no more of each than their own."""


class Table(Struct, frozen=True):
    stakes: Stakes
    cards: Piles
    stack: tuple[int, ...]
    bet: tuple[int, ...]
    """In this round of betting."""
    paid: tuple[int, ...]
    """In the whole hand, apart from a dead ante."""
    dead: tuple[int, ...]
    won: tuple[int, ...]
    shown: tuple[tuple[Card, ...], ...]
    board: tuple[Card, ...] = ()
    out: tuple[Seat, ...] = ()
    """Who has folded or mucked, in that order."""
    waiting: tuple[Seat, ...] = ()
    """Who must still act in this round, in that order."""
    acted: tuple[Seat, ...] = ()
    high_bet: int = 0
    full_raise: int = 0
    showdown: bool = False


def initial(setup: Setup) -> Table:
    stakes, players = setup.components, setup.players
    cards = Piles.of({DECK: CARDS, BOARD: ()} | dict.fromkeys(HOLE[:players], ()))
    none = (0,) * players
    return Table(stakes, cards, (stakes.stack,) * players, none, none, none, none, shown=((),) * players)


def in_hand(table: Table, first: Seat = 0) -> list[Seat]:
    """Clockwise from that seat."""
    return [seat for seat in (*range(first, len(table.stack)), *range(first)) if seat not in table.out]


evolve = Reducers[Table]()
evolve.transfers(e.Dealt)(lambda event: (event.card, DECK, HOLE[event.seat]))
evolve.transfers(e.Turned)(lambda event: (event.card, DECK, BOARD))
evolve.shows(e.Shown)(lambda event: (event.cards, HOLE[event.seat]))
evolve.on(e.Turned)(lambda table, event: replace(table, board=(*table.board, event.card)))
evolve.on(e.Posted)(lambda table, event: paying(table, event.seat, event.chips))
evolve.on(e.Checked)(lambda table, event: after_acting(table, event.seat))
evolve.on(e.Called)(lambda table, event: after_acting(paying(table, event.seat, event.chips), event.seat))
evolve.on(e.Collected)(lambda table, event: replace(table, bet=(0,) * len(table.bet)))
evolve.on(e.Showdown)(lambda table, event: replace(table, showdown=True, waiting=tuple(in_hand(table))))


@evolve.on(e.Anted)
def anted(table: Table, event: e.Anted) -> Table:
    table = replace(table, stack=add(table.stack, event.seat, -event.chips))
    if table.stakes.dead_antes:
        return replace(table, dead=add(table.dead, event.seat, event.chips))
    return replace(table, paid=add(table.paid, event.seat, event.chips))


@evolve.on(e.Opened)
def opened(table: Table, event: e.Opened) -> Table:
    least = table.stakes.min_bet
    return replace(table, waiting=event.waiting, acted=(), high_bet=event.high_bet, full_raise=least)


@evolve.on(e.Raised)
def raised(table: Table, event: e.Raised) -> Table:
    return replace(
        paying(table, event.seat, event.to - table.bet[event.seat]),
        waiting=tuple(seat for seat in in_hand(table, event.seat)[1:] if table.stack[seat]),
        acted=(*table.acted, event.seat),
        high_bet=event.to,
        full_raise=max(table.full_raise, event.to - table.high_bet),
    )


@evolve.on(e.Folded, e.Mucked)
def gave_up(table: Table, event: e.Folded | e.Mucked) -> Table:
    table = replace(table, out=(*table.out, event.seat))
    return (
        after_acting(table, event.seat)
        if len(table.out) < len(table.stack) - 1
        else replace(table, waiting=())
    )


@evolve.on(e.Shown)
def shown(table: Table, event: e.Shown) -> Table:
    return after_acting(replace(table, shown=put(table.shown, event.seat, event.cards)), event.seat)


@evolve.on(e.Won)
def won(table: Table, event: e.Won) -> Table:
    stack, won = add(table.stack, event.seat, event.chips), add(table.won, event.seat, event.chips)
    return replace(table, stack=stack, won=won)


def paying(table: Table, seat: Seat, chips: int) -> Table:
    stack, bet, paid = (
        add(table.stack, seat, -chips),
        add(table.bet, seat, chips),
        add(table.paid, seat, chips),
    )
    return replace(table, stack=stack, bet=bet, paid=paid)


def after_acting(table: Table, seat: Seat) -> Table:
    waiting = tuple([other for other in table.waiting if other != seat])
    return replace(table, waiting=waiting, acted=(*table.acted, seat))


def add(amounts: tuple[int, ...], seat: Seat, chips: int) -> tuple[int, ...]:
    return put(amounts, seat, amounts[seat] + chips)
