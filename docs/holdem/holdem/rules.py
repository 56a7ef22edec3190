"""One hand of no-limit Texas hold'em: what a player may do, and what follows from it."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from phevaluator import evaluate_cards

from eventcore.game import Between, Card, Choose, Draw, Move, NoSuchCard, Refusal, Seat, Steps
from holdem import events as e
from holdem.events import ACTION, MINIMUM, REOPEN, SHOWDOWN, STAKES
from holdem.table import DECK, HOLE, MOST_CHIPS, Table, in_hand


class Fold(Move, frozen=True, tag="fold"): ...


class Call(Move, frozen=True, tag="call"):
    """With nothing to call, this checks."""


class Raise(Move, frozen=True, tag="raise"):
    """The first bet of a round is a raise from 0."""

    to: int


class Show(Move, frozen=True, tag="show"):
    cards: tuple[Card, ...]


class Muck(Move, frozen=True, tag="muck"): ...


def all_in(table: Table, seat: Seat) -> int:
    return table.bet[seat] + table.stack[seat]


def least_raise(table: Table, seat: Seat) -> int:
    return min(table.high_bet + table.full_raise, all_in(table, seat))


# What may be done


def to_move(table: Table) -> tuple[Seat, ...]:
    return table.waiting if table.showdown else table.waiting[:1]


def legal_moves(table: Table, seat: Seat) -> list[Move]:
    if table.showdown:
        return [Show(Choose(2, table.cards.candidates(HOLE[seat]))), Muck()]
    if why_no_raise(table, seat):
        return [Fold(), Call()]
    return [Fold(), Call(), Raise(Between(least_raise(table, seat), all_in(table, seat)))]


def check(table: Table, seat: Seat, move: Move) -> Refusal | None:
    if isinstance(move, Show | Muck) != table.showdown:
        return ACTION.refuse("{player} must {due}.", due="show or muck" if table.showdown else "bet or fold")
    if isinstance(move, Show) and not holds(table, seat, move.cards):
        return SHOWDOWN.refuse("{player} must show the two cards that they were dealt.")
    if not isinstance(move, Raise):
        return None
    if refusal := why_no_raise(table, seat):
        return refusal
    if move.to > (most := all_in(table, seat)):
        return STAKES.refuse("{player} cannot raise to more than {most}.", most=most)
    if move.to < (least := least_raise(table, seat)):
        return MINIMUM.refuse("{player} must raise to {least} or more.", least=least)
    return None


def holds(table: Table, seat: Seat, cards: tuple[Card, ...]) -> bool:
    try:
        table.cards.show(HOLE[seat], cards)
    except NoSuchCard:
        return False
    return len(cards) == len({*cards}) == 2


def why_no_raise(table: Table, seat: Seat) -> Refusal | None:
    if all_in(table, seat) <= table.high_bet:
        return STAKES.refuse("{player} has too few chips to raise.")
    if seat in table.acted and table.high_bet - table.bet[seat] < table.full_raise:
        return REOPEN.refuse("{player} has acted, and does not face a full raise.")
    if not any(table.stack[other] for other in in_hand(table) if other != seat):
        return ACTION.refuse("{player} cannot raise, as everybody else is all in.")
    return None


# What follows


def deal(table: Table) -> Steps[Table]:
    seats = range(len(table.stack))
    antes, blinds = (by_seat(bets, len(seats)) for bets in (table.stakes.antes, table.stakes.blinds))
    for kind, bets in ((e.Anted, antes), (e.Posted, blinds)):
        for seat in filter(bets.__getitem__, seats):
            table = yield kind(seat, min(bets[seat], table.stack[seat]))
    for seat in (*seats, *seats):
        table = yield Draw(e.Dealt, seat, DECK)
    big_blind = max(seats, key=lambda seat: (blinds[seat], seat))
    table = yield e.Opened(who_can_bet(table, big_blind + 1), high_bet=blinds[big_blind])
    yield from carry_on(table)


def by_seat(bets: tuple[int, ...], players: int) -> tuple[int, ...]:
    bets = (bets + (0,) * players)[:players]
    return bets[::-1] if players == 2 else bets


def who_can_bet(table: Table, first: Seat) -> tuple[Seat, ...]:
    """Those who have chips, and an opponent who could make them pay more."""
    seats = in_hand(table, first)
    second_most = sorted([all_in(table, seat) for seat in seats])[-2]
    return tuple([seat for seat in seats if table.stack[seat] and table.bet[seat] < second_most])


def decide(table: Table, seat: Seat, move: Move) -> Steps[Table]:
    match move:
        case Fold():
            table = yield e.Folded(seat)
        case Call():
            owed = min(table.high_bet - table.bet[seat], table.stack[seat])
            table = yield e.Called(seat, owed) if owed else e.Checked(seat)
        case Raise(to):
            table = yield e.Raised(seat, to)
        case Show(cards):
            table = yield e.Shown(seat, cards)
        case Muck():
            table = yield e.Mucked(seat)
    yield from carry_on(table)


def carry_on(table: Table) -> Steps[Table]:
    """Deals on until somebody must act, or else pays out."""
    while not table.waiting:
        table = yield e.Collected()
        if table.showdown or len(in_hand(table)) == 1:
            yield from pay_out(table)
            return
        if len(table.board) == 5:
            table = yield e.Showdown()
        else:
            for _ in range(1 if table.board else 3):
                table = yield Draw(e.Turned, len(table.stack) - 1, DECK)
            table = yield e.Opened(who_can_bet(table, 0), high_bet=0)


def pay_out(table: Table) -> Steps[Table]:
    for contenders, chips in pots(table).items():
        best = best_hands(table, contenders)
        share, odd_chips = divmod(chips, len(best))
        for place, seat in enumerate(best):
            yield e.Won(seat, share + (place < odd_chips))


def pots(table: Table) -> dict[tuple[Seat, ...], int]:
    """The main pot and each side pot, by who may win it. The last to give up a pot keeps it."""
    found = {tuple(in_hand(table)): sum(table.dead)}
    for below, level in pairwise(sorted({0, *table.paid})):
        payers = [seat for seat, paid in enumerate(table.paid) if paid >= level]
        contenders = tuple([seat for seat in payers if seat not in table.out])
        contenders = contenders or (max(payers, key=table.out.index),)
        found[contenders] = found.get(contenders, 0) + (level - below) * len(payers)
    return {contenders: chips for contenders, chips in found.items() if chips}


def best_hands(table: Table, seats: tuple[Seat, ...]) -> list[Seat]:
    if len(seats) == 1:
        return [*seats]
    # After a misdeal a record may name a card twice, and the library ranks only five to seven different ones.
    hands = {seat: {*table.shown[seat], *table.board} for seat in seats}
    ranks = {seat: evaluate_cards(*cards) if len(cards) >= 5 else inf for seat, cards in hands.items()}
    return [seat for seat in seats if ranks[seat] == min(ranks.values())]


def score(table: Table, seat: Seat) -> int:
    return table.won[seat] - table.paid[seat] - table.dead[seat]


def invariants(table: Table) -> Iterator[str]:
    if not all(0 <= chips <= MOST_CHIPS * len(table.stack) for chips in table.stack):
        yield "a stack is below 0 or past the limit"
    if not table.waiting and sum(table.won) != sum(table.paid) + sum(table.dead):
        yield "the pots were not paid out in full"
