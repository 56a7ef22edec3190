"""What is legal in Peng!, and what a move brings about."""

from collections.abc import Iterator

from eventcore.game import Draw, HoldsOnly, Refusal, Seat, Steps

from .components import HAND_SIZE, POP_CARD, is_refill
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
from .routes import ROUTES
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

POPS = [Pop(seat) for seat in range(len(HANDS))]


def to_move(table: Table) -> tuple[Seat, ...]:
    return (table.turn,) if table.winner is None else ()


def winners(table: Table) -> tuple[Seat, ...]:
    return () if table.winner is None else (table.winner,)


# Whom a pop card reaches


def may_pop(table: Table, seat: Seat) -> bool:
    return table.hedgehogs[seat].has_balloon or table.race.pop_without_balloon == "allowed"


def pops(table: Table, seat: Seat) -> list[Pop]:
    """A move for each player whom this one could pop."""
    stations, found = table.race.board.stations, []
    if may_pop(table, seat):
        for other, hedgehog in enumerate(table.hedgehogs):
            if hedgehog.has_balloon and other != seat and hedgehog.space not in stations:
                found.append(POPS[other])
    return found


def may_pop_idly(table: Table, seat: Seat) -> bool:
    return table.race.idle_pop == "allowed" or set(table.cards[HANDS[seat]]) <= {POP_CARD, None}


# What is legal


def legal_moves(table: Table, seat: Seat) -> list[Walk | Pop]:
    moves: list[Walk | Pop] = []
    routes = ROUTES[table.race, table.hedgehogs[seat]]
    for card in table.cards.candidates(HANDS[seat]):
        if card != POP_CARD:
            moves += routes[card].walks
        elif aimed := pops(table, seat):
            moves += aimed
        elif may_pop_idly(table, seat):
            moves.append(Pop(None))
    return moves


def check(table: Table, seat: Seat, move: Walk | Pop) -> Refusal | None:
    card = move.card if isinstance(move, Walk) else POP_CARD
    if not table.cards.may_hold(HANDS[seat], card):
        return HAND.refuse("{player} cannot play {card}: that card is not in the hand.", card=card)
    if isinstance(move, Walk):
        return check_walk(table, seat, move)
    return check_idle_pop(table, seat) if move.target is None else check_pop(table, seat, move.target)


def check_walk(table: Table, seat: Seat, move: Walk) -> Refusal | None:
    hedgehog = table.hedgehogs[seat]
    possible = ROUTES[table.race, hedgehog][move.card].ends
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


def check_idle_pop(table: Table, seat: Seat) -> Refusal | None:
    if targets := tuple(pop.target for pop in pops(table, seat)):
        return POP_TARGET.refuse("{player} names no target, but must pop {targets:name-or}.", targets=targets)
    if not may_pop_idly(table, seat):
        return IDLE_POP.refuse(
            "{player} cannot play a pop card to no effect while holding another kind of card."
        )
    return None


def discloses(table: Table, seat: Seat, move: Walk | Pop) -> Iterator[HoldsOnly]:
    if move == Pop(None) and table.race.idle_pop == "last_resort":
        yield HoldsOnly(HANDS[seat], (POP_CARD,), IDLE_POP)


# What happens


def deal(table: Table) -> Steps[Table]:
    for seat in range(len(table.hedgehogs)):
        for _ in range(HAND_SIZE - table.cards.size(HANDS[seat])):
            yield Draw(Dealt, seat, DECK)


def decide(table: Table, seat: Seat, move: Walk | Pop) -> Steps[Table]:
    if isinstance(move, Walk):
        hedgehog = table.hedgehogs[seat]
        walked = Advanced if hedgehog.has_balloon else _without_a_balloon(table.race, hedgehog, move)
        table = yield walked(seat, move.card, move.to)
        if move.to == table.race.finish and table.hedgehogs[seat].has_balloon:
            yield Won(seat)
            return
    else:
        table = yield PoppedNobody(seat) if move.target is None else Popped(seat, move.target)
    if not table.cards.size(DECK):
        yield Reshuffled()
    yield Draw(Drew, seat, DECK)


def _without_a_balloon(race: Race, hedgehog: Hedgehog, move: Walk) -> type[Walked]:
    if is_refill(move.card):
        return Refilled
    possible = ROUTES[race, hedgehog][move.card].ends
    has_balloon = possible.get(move.to)
    if has_balloon is None:
        # A miscount that is taken as played.
        has_balloon = race.board.is_station(move.to) or any(possible.values())
    return Returned if has_balloon else WalkedBack
