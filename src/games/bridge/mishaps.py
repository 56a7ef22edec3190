"""Bridge at a real table: a board without its auction, a director's corrections, and whose turn it is."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from eventcore.game import Fact, Refusal, Seat, SetupError

from .components import CONTRACTS, SEATS, TRICKS, Contract, left_of, side
from .notation import standings
from .rulebook import AUCTION, CLAIM, DUMMY, LEAD, TRICK
from .scoring import LARGEST_SCORE
from .state import HANDS, Table, tricks_by_side


def set_facts(table: Table, seat: Seat, facts: Mapping[str, Fact]) -> Table:
    """A side's tricks come from the other side, and its score goes against it."""
    for fact, setting in (("contract", _set_contract), ("tricks", _set_tricks), ("score", _set_score)):
        if fact in facts and facts[fact] != standings(table, seat)[fact]:
            table = setting(table, seat, facts[fact])
    return table


def _set_contract(table: Table, seat: Seat, name: Fact) -> Table:
    if table.calls or table.contract:
        raise SetupError("A contract can be given only in place of the whole auction, and to one player.")
    bid, risk = CONTRACTS[str(name)]
    return replace(table, contract=Contract(bid, seat, risk), to_pass=(), turn=left_of(seat))


def _set_tricks(table: Table, seat: Seat, tricks: Fact) -> Table:
    total = sum(table.won)
    if not (isinstance(tricks, int) and 0 <= tricks <= total):
        raise SetupError(f"The two sides have {total} tricks between them, so one cannot have {tricks}.")
    if table.claim and not table.over:
        raise SetupError("The claim must be answered before tricks are moved.")
    return replace(table, won=tricks_by_side(seat, tricks, total), adjusted=None)


def _set_score(table: Table, seat: Seat, score: Fact) -> Table:
    if not table.over:
        raise SetupError("There is no score until the board is over.")
    if not (isinstance(score, int) and abs(score) <= LARGEST_SCORE):
        raise SetupError(f"No score is further from 0 than {LARGEST_SCORE:,}.")
    return replace(table, adjusted=-score if side(seat) else score)


def why_turn(table: Table) -> Refusal:
    turn = table.turn
    if table.to_pass:
        return AUCTION.refuse("{turn:name} is to call, as calls go clockwise from the dealer.", turn=turn)
    if table.claim:
        return CLAIM.refuse("{claimer:name} has claimed, and an opponent answers.", claimer=table.claim.seat)
    if table.player_of(turn) != turn:
        return DUMMY.refuse("The next card is from {turn:name}, the dummy, and declarer plays it.", turn=turn)
    if table.trick:
        return TRICK.refuse("{turn:name} is to play to the trick, as play goes clockwise.", turn=turn)
    why = "having won the last trick" if table.tricks else "sitting on declarer's left"
    return LEAD.refuse("{turn:name} is to lead, {why}.", turn=turn, why=why)


def invariants(table: Table) -> Iterator[str]:
    if table.cards.followed and (table.calls or table.tricks):
        for seat in SEATS:
            gone = len(table.tricks) + any(hand == seat for hand, _ in table.trick)
            if table.cards.size(HANDS[seat]) + gone != TRICKS:
                yield f"seat {seat} has not had {TRICKS} cards"
