"""The table, and what each event does to it."""

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Event, Pile, Piles, Reducers, Seat, Setup, Transfer, put

from . import events
from .components import (
    DOUBLED,
    PACK,
    PASS,
    REDOUBLED,
    SEATS,
    TRICKS,
    Act,
    Contract,
    contract_after,
    first_cancelled_pass,
    in_order,
    left_of,
    partner,
    side,
    still_to_pass,
    yet_to_pass,
)
from .rulebook import DEALERS, VULNERABILITIES
from .scoring import declarers_score

DECK, PLAYED, HANDS = Pile("deck"), Pile("played cards"), Pile.each("hand")[:4]
_NEW_PACK = Piles.of({DECK: PACK, PLAYED: (), **dict.fromkeys(HANDS, ())})


class Trick(Struct, frozen=True, gc=False):
    cards: tuple[Act, ...]
    winner: Seat


class Table(Struct, frozen=True, gc=False):
    """`vulnerable` and `won` have an item for each side. In the play, `turn` is a hand, even dummy."""

    cards: Piles
    dealer: Seat
    vulnerable: tuple[bool, bool]
    turn: Seat
    calls: tuple[Act, ...] = ()
    to_pass: tuple[Seat, ...] = tuple(SEATS)
    """Who must still pass for the auction to end. It is over when nobody must."""
    contract: Contract | None = None
    trick: tuple[Act, ...] = ()
    tricks: tuple[Trick, ...] = ()
    won: tuple[int, ...] = (0, 0)
    claim: events.Claimed | None = None
    """The claim that awaits its answer, or that ended the board."""
    contested: tuple[tuple[Seat, int], ...] = ()
    """Who made each claim that was contested, and after how many cards. It may establish a revoke."""
    adjusted: int | None = None
    """The score that a director gave North and South."""

    @property
    def over(self) -> bool:
        return self.won[0] + self.won[1] == TRICKS or not (self.to_pass or self.contract)

    @property
    def in_play(self) -> Contract | None:
        """The contract, once the auction has settled it."""
        return None if self.to_pass else self.contract

    @property
    def every_trick(self) -> list[tuple[Act, ...]]:
        """The cards of each trick, and last those of the one that is being played."""
        return [*(trick.cards for trick in self.tricks), self.trick]

    @property
    def cards_played(self) -> int:
        return len(SEATS) * len(self.tricks) + len(self.trick)

    @property
    def is_as_played(self) -> bool:
        """Whether the tricks and the score are those of the play and any claim, with no director's change."""
        if self.claim and self.over:
            seat, tricks = self.claim.seat, self.claim.tricks
        else:
            seat, tricks = 0, sum(side(trick.winner) == 0 for trick in self.tricks)
        return self.adjusted is None and self.won[side(seat)] == tricks

    def dealt_to(self, seat: Seat) -> list[str]:
        """The cards that the seat is seen to hold, and those that it has played."""
        played = (card for trick in self.every_trick for hand, card in trick if hand == seat)
        return in_order((*self.cards[HANDS[seat]], *played))

    def player_of(self, hand: Seat) -> Seat:
        """Declarer plays both hands of the side."""
        contract = self.contract
        return (
            contract.declarer if contract and not self.to_pass and hand % 2 == contract.declarer % 2 else hand
        )

    def score(self, seat: Seat) -> int:
        """That of the seat's side. It is 0 until the board is over."""
        if self.adjusted is not None:
            return -self.adjusted if side(seat) else self.adjusted
        if not (self.over and self.contract):
            return 0
        declaring = side(self.contract.declarer)
        points = declarers_score(self.contract, self.won[declaring], self.vulnerable[declaring])
        return points if side(seat) == declaring else -points


def initial(setup: Setup) -> Table:
    dealer, at_stake = (
        DEALERS.index(setup.options["dealer"]),
        VULNERABILITIES.index(setup.options["vulnerable"]),
    )
    return Table(_NEW_PACK, dealer, (bool(at_stake & 1), bool(at_stake & 2)), turn=dealer)


evolve = Reducers[Table]()


@evolve.transfers(events.Dealt)
def dealt(event: events.Dealt) -> Transfer:
    return event.card, DECK, HANDS[event.seat]


@evolve.transfers(events.Played)
def from_the_hand(event: events.Played) -> Transfer:
    return event.card, HANDS[event.seat], PLAYED


@evolve.transfers(events.PlayedDummy)
def from_dummy(event: events.PlayedDummy) -> Transfer:
    return event.card, HANDS[partner(event.seat)], PLAYED


@evolve.shows(events.Spread)
def spread(event: events.Spread) -> tuple[tuple[str | None, ...], Pile]:
    return event.cards, HANDS[event.seat]


@evolve.transfers(events.PassedOut, events.Scored)
def moves_no_card(event: Event) -> None:
    return None


# The auction


def _called(table: Table, seat: Seat, call: str) -> Table:
    return replace(
        table,
        turn=left_of(seat),
        calls=(*table.calls, (seat, call)),
        to_pass=yet_to_pass(table.to_pass, seat, call),
        contract=contract_after(table.contract, table.calls, seat, call),
    )


@evolve.on(events.Passed)
def passed(table: Table, event: events.Passed) -> Table:
    return _called(table, event.seat, PASS)


@evolve.on(events.BidMade)
def bid_made(table: Table, event: events.BidMade) -> Table:
    return _called(table, event.seat, event.bid)


@evolve.on(events.Doubled)
def doubled(table: Table, event: events.Doubled) -> Table:
    return _called(table, event.seat, DOUBLED)


@evolve.on(events.Redoubled)
def redoubled(table: Table, event: events.Redoubled) -> Table:
    return _called(table, event.seat, REDOUBLED)


@evolve.on(events.PassesCancelled)
def passes_cancelled(table: Table, event: events.PassesCancelled) -> Table:
    calls = table.calls[: first_cancelled_pass(table.calls)]
    return replace(table, turn=event.seat, calls=calls, to_pass=still_to_pass(calls))


@evolve.on(events.Declared)
def declared(table: Table, event: events.Declared) -> Table:
    return replace(table, turn=left_of(event.seat))


# The play


@evolve.on(events.Played)
def played(table: Table, event: events.Played) -> Table:
    return replace(table, trick=(*table.trick, (event.seat, event.card)), turn=left_of(event.seat))


@evolve.on(events.PlayedDummy)
def played_dummy(table: Table, event: events.PlayedDummy) -> Table:
    dummy = partner(event.seat)
    return replace(table, trick=(*table.trick, (dummy, event.card)), turn=left_of(dummy))


@evolve.on(events.WonTrick)
def won_trick(table: Table, event: events.WonTrick) -> Table:
    winner, tricks = event.seat, (*table.tricks, Trick(table.trick, event.seat))
    won = put(table.won, side(winner), table.won[side(winner)] + 1)
    return replace(table, turn=winner, trick=(), tricks=tricks, won=won)


@evolve.on(events.Swapped)
def swapped(table: Table, event: events.Swapped) -> Table:
    return replace(table, contract=table.contract and replace(table.contract, declarer=partner(event.seat)))


@evolve.on(events.Claimed)
def claimed(table: Table, event: events.Claimed) -> Table:
    return replace(table, claim=event)


@evolve.on(events.Contested)
def contested(table: Table, event: events.Contested) -> Table:
    if table.claim is None or _partner_objects(table, table.claim, event.seat):
        return replace(table, claim=None)
    return replace(table, claim=None, contested=(*table.contested, (table.claim.seat, table.cards_played)))


def _partner_objects(table: Table, claim: events.Claimed, seat: Seat) -> bool:
    """If a defender gives up a trick and partner objects, there has been no claim at all (Law 68B2)."""
    is_defender = table.contract is not None and side(seat) != side(table.contract.declarer)
    concedes = claim.tricks < TRICKS - table.won[1 - side(claim.seat)]
    return is_defender and seat == partner(claim.seat) and concedes


@evolve.on(events.Agreed)
def agreed(table: Table, event: events.Agreed) -> Table:
    if table.claim is None or not 0 <= table.claim.tricks <= TRICKS:
        # Only a forged log has such an event, and no score could be worked out from it.
        return table
    return replace(table, won=tricks_by_side(table.claim.seat, table.claim.tricks, TRICKS))


def tricks_by_side(seat: Seat, tricks: int, total: int) -> tuple[int, int]:
    """Each side's tricks, if that seat's side has so many of the total."""
    return (total - tricks, tricks) if side(seat) else (tricks, total - tricks)
