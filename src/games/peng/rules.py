"""The rules of Peng!, under the rulebook's headings: what is legal, and what a move brings about.

A function that yields tells what happens, one event at a time, and is handed the table after each.
`rulebook.py` words each rule, and marks what is our ruling. `state.py` applies the events.
"""

from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct

from eventcore.game import MAX_CARDS, Draw, HoldsOnly, Memo, Refusal, Seat, Steps

from .board import Ways
from .components import HAND_SIZE, POP_CARD, is_refill, value
from .events import (
    Advanced,
    Dealt,
    Drew,
    Pop,
    Popped,
    PoppedNobody,
    Refilled,
    Reshuffled,
    Returned,
    Walk,
    Walked,
    WalkedBack,
    Won,
)
from .rulebook import (
    DISTANCE,
    HAND,
    IDLE_POP,
    POP_TARGET,
    POP_WITHOUT_BALLOON,
    REFILL,
    RETURN,
    SAFE_ZONE,
)
from .state import DECK, HANDS, Hedgehog, Race, Table

# "Preparation"


def deal(table: Table) -> Steps[Table]:
    for seat in range(len(table.hedgehogs)):
        for _ in range(HAND_SIZE - table.cards.size(HANDS[seat])):
            yield Draw(Dealt, seat, DECK)


# "How to Play": a turn is one card played, and one drawn


def to_move(table: Table) -> tuple[Seat, ...]:
    return (table.turn,) if table.winner is None else ()


def legal_moves(table: Table, seat: Seat) -> list[Walk | Pop]:
    moves: list[Walk | Pop] = []
    reach = REACH[table.race, table.hedgehogs[seat]]
    for card in table.cards.candidates(HANDS[seat]):
        if card != POP_CARD:
            moves += reach[card].walks
        elif pops := possible_pops(table, seat):
            moves += pops
        elif may_pop_nobody(table, seat):
            moves.append(Pop(None))
    return moves


def check(table: Table, seat: Seat, move: Walk | Pop) -> Refusal | None:
    card = move.card if isinstance(move, Walk) else POP_CARD
    if not table.cards.may_hold(HANDS[seat], card):
        return HAND.refuse("{player} cannot play {card}: that card is not in the hand.", card=card)
    if isinstance(move, Walk):
        return check_walk(table, seat, move)
    return check_pop_at_nobody(table, seat) if move.target is None else check_pop(table, seat, move.target)


def decide(table: Table, seat: Seat, move: Walk | Pop) -> Steps[Table]:
    if isinstance(move, Walk):
        hedgehog = table.hedgehogs[seat]
        walked = Advanced if hedgehog.has_balloon else walk_without_a_balloon(table.race, hedgehog, move)
        table = yield walked(seat, move.card, move.to)
        # "End of Game": the first balloon on the finish wins.
        if move.to == table.race.finish and table.hedgehogs[seat].has_balloon:
            yield Won(seat)
            return
    else:
        table = yield PoppedNobody(seat) if move.target is None else Popped(seat, move.target)
    if not table.cards.size(DECK):
        yield Reshuffled()
    yield DRAW_FOR[seat]


def winners(table: Table) -> tuple[Seat, ...]:
    return () if table.winner is None else (table.winner,)


# "Route card" and "Refill card": how a hedgehog moves


def ways(race: Race, hedgehog: Hedgehog, card: str) -> tuple[Ways, Ways]:
    """The ways that a card allows: those that end with a balloon, and those that end without one."""
    here, no_way = Ways(race.board, {hedgehog.space}), Ways(race.board)
    points = value(card)

    # With a balloon, either kind of card moves the hedgehog forward.
    # Our ruling: the line on moving "one balloon" means that a hedgehog goes forward only with a balloon.
    if hedgehog.has_balloon:
        return forward(here, points), no_way

    # "Refill card": a new balloon on the spot. Only a house rule moves the hedgehog in the same turn.
    if is_refill(card):
        return forward(here, points if race.refill == "moves" else 0), no_way

    # "Pop card": back to the last filling station, for a new balloon. Each point is one step.
    # "Important hedgehog rules": the points that are left over may take the hedgehog forward again.
    going_back = here.not_at_a_station()
    going_forward = refilled = here.at_a_station()  # Empty, unless a miscount left the hedgehog there.
    stopped_early = no_way
    for _ in range(points):
        if race.leftover == "all_or_none":
            stopped_early |= refilled
        elif race.leftover == "any":
            stopped_early |= going_forward
        stepped_back = going_back.one_step_back()
        going_back, refilled = stepped_back.not_at_a_station(), stepped_back.at_a_station()
        going_forward = going_forward.one_step_forward() | refilled
    return going_forward | stopped_early, going_back


def forward(going: Ways, points: int) -> Ways:
    """By exactly that many steps, along either path of a fork. The finish needs no exact count."""
    for _ in range(points):
        going = going.one_step_forward()
    return going


class Reach(Struct, frozen=True, gc=False):
    """Where the ways of one card take one hedgehog."""

    ends: Mapping[str, bool]
    """Each space on which it can end, and whether it has a balloon there."""
    walks: list[Walk]


def reach_of(race: Race, hedgehog: Hedgehog, card: str) -> Reach:
    with_balloon, without = ways(race, hedgehog, card)
    spaces = race.board.in_printed_order(with_balloon.ends | without.ends)
    # Our ruling: where two ways end on one space, the one with a balloon counts.
    ends = {space: space in with_balloon.ends for space in spaces}
    return Reach(ends, [Walk(card, space) for space in spaces])


def check_walk(table: Table, seat: Seat, move: Walk) -> Refusal | None:
    hedgehog = table.hedgehogs[seat]
    possible = REACH[table.race, hedgehog][move.card].ends
    if move.to in possible:
        return None
    rule = DISTANCE if hedgehog.has_balloon else REFILL if is_refill(move.card) else RETURN
    return rule.refuse(
        "{player} cannot end on {to}: from {space}, {balloon} a balloon, a {card} leads to {ends:or}.",
        card=move.card,
        space=hedgehog.space,
        balloon="with" if hedgehog.has_balloon else "without",
        to=move.to,
        ends=tuple(possible),
    )


def walk_without_a_balloon(race: Race, hedgehog: Hedgehog, move: Walk) -> type[Walked]:
    """The event that tells of it, which says whether the hedgehog has a new balloon."""
    if is_refill(move.card):
        return Refilled
    possible = REACH[race, hedgehog][move.card].ends
    has_balloon = possible.get(move.to)
    if has_balloon is None:
        # Our ruling on a miscount that stands: it gains a balloon on a station, or if a legal way would have.
        has_balloon = race.board.is_station(move.to) or any(possible.values())
    return Returned if has_balloon else WalkedBack


# "Pop card", and the safe zone of "Important hedgehog rules"


def may_pop(table: Table, seat: Seat) -> bool:
    return table.hedgehogs[seat].has_balloon or table.race.pop_without_balloon == "allowed"


def possible_pops(table: Table, seat: Seat) -> list[Pop]:
    """A move for each player whom this one could pop."""
    stations, found = table.race.board.stations, []
    if may_pop(table, seat):
        for other, hedgehog in enumerate(table.hedgehogs):
            if hedgehog.has_balloon and other != seat and hedgehog.space not in stations:
                found.append(POP_AT[other])
    return found


def may_pop_nobody(table: Table, seat: Seat) -> bool:
    """Whether a pop card that has no target may be played. An unseen card, None, may be a pop card."""
    return table.race.idle_pop == "allowed" or set(table.cards[HANDS[seat]]) <= {POP_CARD, None}


def check_pop(table: Table, seat: Seat, target: Seat) -> Refusal | None:
    hedgehog = table.hedgehogs[target]
    if not may_pop(table, seat):
        return POP_WITHOUT_BALLOON.refuse(
            "{player} has no balloon, and so cannot pop {target:name}.", target=target
        )
    if target == seat:
        return POP_TARGET.refuse("{target:name} cannot pop their own balloon.", target=target)
    if target in table.left:
        return POP_TARGET.refuse("{player} cannot pop {target:name}, who has left the game.", target=target)
    if not hedgehog.has_balloon:
        return POP_TARGET.refuse("{player} cannot pop {target:name}, who has no balloon.", target=target)
    if table.race.board.is_station(hedgehog.space):
        return SAFE_ZONE.refuse(
            "{player} cannot pop {target:name}, who stands on the filling station at {space}.",
            target=target,
            space=hedgehog.space,
        )
    return None


def check_pop_at_nobody(table: Table, seat: Seat) -> Refusal | None:
    if targets := tuple(pop.target for pop in possible_pops(table, seat)):
        return POP_TARGET.refuse("{player} names no target, but must pop {targets:name-or}.", targets=targets)
    if not may_pop_nobody(table, seat):
        return IDLE_POP.refuse(
            "{player} cannot play a pop card to no effect while holding another kind of card."
        )
    return None


def discloses(table: Table, seat: Seat, move: Walk | Pop) -> Iterator[HoldsOnly]:
    """What a move tells the table about a hand that it cannot see."""
    if table.race.idle_pop == "last_resort" and move == Pop(None):
        yield HoldsOnly(HANDS[seat], (POP_CARD,), IDLE_POP)


# Tables that are computed once, for speed. They hold no rule.


def _reach_by_card(key: tuple[Race, Hedgehog]) -> Mapping[str, Reach]:
    return Memo(partial(reach_of, *key), MAX_CARDS)


def _most_spaces_held(key: tuple[Race, Hedgehog], by_card: Mapping[str, Reach]) -> int:
    """What one entry of `REACH` can keep in memory: its board's spaces, and each card's ends."""
    race, _ = key
    return len(race.board.spaces) * (1 + race.kinds_of_card)


# `REACH[race, hedgehog][card]` is `reach_of(race, hedgehog, card)`. All games share it.
REACH = Memo(_reach_by_card, 500_000, _most_spaces_held)
DRAW_FOR = [Draw(Drew, seat, DECK) for seat in range(len(HANDS))]
POP_AT = [Pop(seat) for seat in range(len(HANDS))]
