"""The table, and how each event changes it."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Pile, Piles, Reducers, Setup, Transfer, put

from .board import Board
from .components import POP_CARD, Components, check_components
from .events import (
    Advanced,
    Dealt,
    Drew,
    Left,
    Popped,
    PoppedNobody,
    Refilled,
    Reshuffled,
    Returned,
    Walked,
    WalkedBack,
    Won,
)

DECK = Pile("deck")
DISCARD = Pile("discard pile")
HANDS = Pile.each("hand")


class Race(Struct, frozen=True, gc=False, cache_hash=True):
    """What stays the same throughout a game: the board, how many kinds of card there are, and the options."""

    board: Board
    finish: str
    kinds_of_card: int
    idle_pop: str
    pop_without_balloon: str
    refill: str
    leftover: str


class Hedgehog(Struct, frozen=True, gc=False):
    space: str
    has_balloon: bool


class Table(Struct, frozen=True, gc=False):
    race: Race
    cards: Piles
    hedgehogs: tuple[Hedgehog, ...]
    next_seat: tuple[int, ...]
    """Whose turn follows each seat's."""
    turn: int
    winner: int | None
    left: tuple[int, ...] = ()


# Equal races are one object, so the tables that are keyed by them are found by identity.
_race = lru_cache(maxsize=64)(Race)


def initial(setup: Setup) -> Table:
    components: Components = setup.components
    check_components(components, setup.players)
    deck = [card for card, copies in components.cards.items() for _ in range(copies)]
    piles = {DECK: deck, DISCARD: [], **{hand: [] for hand in HANDS[: setup.players]}}
    return Table(
        _race(components.board, components.board.finish, len(components.cards), **setup.options),
        Piles.of(piles, kinds=components.cards),
        hedgehogs=(Hedgehog(components.board.start, has_balloon=True),) * setup.players,
        next_seat=(*range(1, setup.players), 0),
        turn=0,
        winner=None,
    )


evolve = Reducers[Table]()


@evolve.transfers(Dealt, Drew)
def _drawn(event: Dealt | Drew) -> Transfer:
    return event.card, DECK, HANDS[event.seat]


@evolve.transfers(Advanced, Refilled, WalkedBack, Returned, Popped, PoppedNobody)
def _played(event: Walked | Popped | PoppedNobody) -> Transfer:
    return event.card if isinstance(event, Walked) else POP_CARD, HANDS[event.seat], DISCARD


@evolve.on(Advanced, Refilled, WalkedBack, Returned)
def _walked(table: Table, event: Walked) -> Table:
    hedgehogs = [*table.hedgehogs]
    hedgehogs[event.seat] = Hedgehog(event.to, type(event) is not WalkedBack)
    return replace(table, hedgehogs=tuple(hedgehogs), turn=table.next_seat[event.seat])


@evolve.on(Popped, PoppedNobody)
def _popped(table: Table, event: Popped | PoppedNobody) -> Table:
    hedgehogs = [*table.hedgehogs]
    if isinstance(event, Popped):
        hedgehogs[event.target] = Hedgehog(hedgehogs[event.target].space, False)
    return replace(table, hedgehogs=tuple(hedgehogs), turn=table.next_seat[event.seat])


@evolve.on(Reshuffled)
def _reshuffled(table: Table, event: Reshuffled) -> Table:
    return replace(table, cards=table.cards.move_all(DISCARD, DECK))


@evolve.on(Left)
def _left(table: Table, event: Left) -> Table:
    """The balloon goes with the hedgehog, so there is nothing left to pop."""
    seat, after = event.seat, table.next_seat[event.seat]
    return replace(
        table,
        hedgehogs=put(table.hedgehogs, seat, Hedgehog(table.hedgehogs[seat].space, False)),
        next_seat=tuple(after if each == seat else each for each in table.next_seat),
        turn=after if table.turn == seat else table.turn,
        left=(*table.left, seat),
    )


@evolve.on(Won)
def _won(table: Table, event: Won) -> Table:
    return replace(table, winner=event.seat)
