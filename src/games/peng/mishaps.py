"""Peng! at a real table: late starts, corrections, players who leave, whose turn it is, and other boxes."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from eventcore.game import Fact, Move, Pile, Refusal, Seat, SetupError, Steps, put

from .components import HAND_SIZE
from .events import Left, Pop, Walk, Won
from .rulebook import HAND, TURN
from .state import DECK, DISCARD, HANDS, Hedgehog, Table


def set_facts(table: Table, seat: Seat, facts: Mapping[str, Fact]) -> Table:
    before = table.hedgehogs[seat]
    hedgehog = Hedgehog(str(facts.get("space", before.space)), bool(facts.get("balloon", before.has_balloon)))
    if seat in table.left:
        raise SetupError("That hedgehog has left the board.")
    if not hedgehog.has_balloon and table.race.board.is_station(hedgehog.space):
        raise SetupError(f"A hedgehog on the filling station at {hedgehog.space} always has a balloon.")
    winner = seat if hedgehog.space == table.race.finish else None
    return replace(table, hedgehogs=put(table.hedgehogs, seat, hedgehog), winner=winner)


def position_piles(table: Table) -> tuple[Pile, ...]:
    """Whatever is not in the discard pile is in the deck, from which the hands are dealt."""
    return (DISCARD,)


def leave(table: Table, seat: Seat) -> Steps[Table]:
    table = yield Left(seat)
    if len(table.left) == len(table.hedgehogs) - 1:
        yield Won(table.turn)


def why_turn(table: Table) -> Refusal:
    return TURN.refuse("{turn:name} is to play a card, as play goes round clockwise.", turn=table.turn)


def holds_in_any_box(table: Table, rule: str, seat: Seat | None, what: Move | str | None) -> bool:
    """Whether a fault is one on any board, and with any numbers on the cards."""
    if isinstance(what, Pop) and what.target in (seat, *table.left):
        return True
    if (rule == HAND or what == "hand") and seat is not None:
        return None not in table.cards[HANDS[seat]]
    if rule == "core/draw":
        # One card is drawn after each move but the winning one.
        return isinstance(what, Pop) or (isinstance(what, Walk) and what.to != table.race.finish)
    return rule == "core/turn-order"


def invariants(table: Table) -> Iterator[str]:
    for seat, hedgehog in enumerate(table.hedgehogs):
        if (
            seat not in table.left
            and not hedgehog.has_balloon
            and table.race.board.is_station(hedgehog.space)
        ):
            yield f"seat {seat} stands on a filling station without a balloon"
    if not table.cards.followed:
        return
    held = {
        seat: table.cards.size(HANDS[seat]) for seat in range(len(table.hedgehogs)) if seat != table.winner
    }
    for seat, size in held.items():
        if size != HAND_SIZE:
            yield f"seat {seat} holds {'more' if size > HAND_SIZE else 'fewer'} than {HAND_SIZE} cards"
    if sum(held.values()) + table.cards.size(DECK) < HAND_SIZE * len(held):
        yield f"the deck and the hands have too few cards for {HAND_SIZE} in each hand"
