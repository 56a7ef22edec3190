"""What is legal in the Talent Show, and what a move brings about, in the order of a round."""

from collections.abc import Iterator, Sequence

from eventcore.game import Chance, Draw, Refusal, Seat, Steps

from . import events as e
from . import rulebook
from .components import COIN_CAP, GOAL, HAND_SIZE, STEP_COST
from .events import AnyMove, Pass, Perform, Recruit, Remove, Score, Step
from .state import DECKS, DISCARDS, HANDS, MARKET, Table

# The moves of each phase, and how a refusal puts them.
_ASKED_FOR: dict[e.Phase, tuple[tuple[type, ...], str]] = {
    "perform": ((Perform,), "perform a card"),
    "reward": ((Score, Remove), "score or remove a card"),
    "bonus": ((Remove, Pass), "remove a card or pass"),
    "spend": ((Recruit, Step, Pass), "recruit, step or pass"),
}


def to_move(table: Table) -> tuple[Seat, ...]:
    return () if table.turn is None else (table.turn,)


def winners(table: Table) -> tuple[Seat, ...]:
    return () if table.winner is None else (table.winner,)


def total(table: Table, seat: Seat) -> int:
    return sum([table.show.kinds[card].value for card in table.acts[seat]])


def cost(table: Table, card: str) -> int:
    return table.show.kinds[card].cost or 0


def leads(table: Table, seat: Seat) -> bool:
    best_other = max(points for other, points in enumerate(table.points) if other != seat)
    return table.points[seat] > best_other or (
        table.points[seat] == best_other and table.show.tied_lead == "all"
    )


def has_cards_to_draw(table: Table, seat: Seat) -> bool:
    return bool(table.cards.size(DECKS[seat]) or table.cards.size(DISCARDS[seat]))


# What is legal


def legal_moves(table: Table, seat: Seat) -> Sequence[AnyMove]:
    cards, coins = table.cards, table.coins[seat]
    if table.phase == "perform":
        return [Perform(card) for card in cards.candidates(HANDS[seat])]
    if table.phase == "spend":
        recruits = [Recruit(card) for card in cards.candidates(MARKET) if cost(table, card) <= coins]
        return [*recruits, Step(), Pass()] if coins >= STEP_COST else [*recruits, Pass()]
    removals = [Remove(card) for card in cards.candidates(DISCARDS[seat])]
    return [Score(), *removals] if table.phase == "reward" else [*removals, Pass()]


def check(table: Table, seat: Seat, move: AnyMove) -> Refusal | None:
    cards, coins = table.cards, table.coins[seat]
    kinds, asked = _ASKED_FOR[table.phase]
    if not isinstance(move, kinds):
        return rulebook.PHASE.refuse("{player} is asked to {asked} now.", asked=asked)
    if isinstance(move, Perform) and not cards.may_hold(HANDS[seat], move.card):
        return rulebook.HAND.refuse(
            "{player} cannot perform {card}: that card is not in the hand.", card=move.card
        )
    if isinstance(move, Remove) and not cards.may_hold(DISCARDS[seat], move.card):
        return rulebook.REMOVE.refuse("{player} has no {card} in the discard pile to remove.", card=move.card)
    if isinstance(move, Recruit) and not cards.may_hold(MARKET, move.card):
        why = "no performer" if table.show.kinds[move.card].cost is None else "sold out"
        return rulebook.MARKET.refuse(
            "{player} cannot recruit {card}, which is {why}.", card=move.card, why=why
        )
    if isinstance(move, Recruit) and cost(table, move.card) > coins:
        return rulebook.COST.refuse(
            "{player} has {coins:coin(s)}, and {card} costs {cost}.",
            card=move.card,
            cost=cost(table, move.card),
            coins=coins,
        )
    if isinstance(move, Step) and coins < STEP_COST:
        return rulebook.STEP.refuse(
            "{player} has {coins:coin(s)}, and a point costs {cost}.", cost=STEP_COST, coins=coins
        )
    return None


def invariants(table: Table) -> Iterator[str]:
    if table.phase == "perform" and table.turn is not None and max(table.coins) > COIN_CAP:
        yield f"a round starts with more than {COIN_CAP} coins in one purse"
    if min(table.coins) < 0 or max(table.points) > GOAL:
        yield "coins are below 0, or a marker is beyond the goal"


# What happens. Each part of a round runs on into the next, until somebody is asked for a move.


def deal(table: Table) -> Steps[Table]:
    for seat in range(table.show.players):
        table = yield from _fill_hand(table, seat, e.Dealt)


def decide(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    points, coins = table.points[seat], table.coins[seat]
    if isinstance(move, Perform):
        table = yield e.Performed(seat, move.card)
        table = yield from _reveal(table, seat)
        order = table.show.around[table.meeple]
        yield from _perform(table, order[order.index(seat) + 1 :])
    elif table.phase == "bonus":
        table = yield e.BonusRemoved(seat, move.card) if isinstance(move, Remove) else e.RemovalDeclined(seat)
        yield from _collect_icons(table, seat, after=table.icon)
    elif isinstance(move, Score):
        table = yield e.Scored(seat, min(points + total(table, seat), GOAL))
        yield from _marker_moved(table, seat, points)
    elif isinstance(move, Step):
        table = yield e.Stepped(seat, points + 1, min(STEP_COST, coins))
        yield from _marker_moved(table, seat, points)
    else:
        if isinstance(move, Remove):
            table = yield e.Removed(seat, move.card)
        elif isinstance(move, Recruit):
            table = yield e.Recruited(seat, move.card, min(cost(table, move.card), coins))
        else:
            table = yield e.Passed(seat)
        yield from _end_turn(table, seat)


def _perform(table: Table, waiting: tuple[Seat, ...]) -> Steps[Table]:
    """Step 1."""
    for seat in waiting:
        if seat == table.show.olaf and has_cards_to_draw(table, seat):
            table = yield from _draw(table, seat, e.OlafPerformed)
            table = yield from _reveal(table, seat)
        elif table.cards.size(HANDS[seat]):
            yield e.Asked(seat, "perform")
            return
    if any(table.acts):
        yield from _reward(table)
    else:
        table = yield e.NobodyPerformed()
        yield from _spend(table, after=None)


def _reveal(table: Table, seat: Seat) -> Steps[Table]:
    while table.show.kinds[table.acts[seat][-1]].ability == "reveal" and has_cards_to_draw(table, seat):
        table = yield from _draw(table, seat, e.Revealed)
    return table


def _reward(table: Table) -> Steps[Table]:
    """Step 2."""
    latest_first = reversed(table.show.around[table.meeple])
    winner = max(latest_first, key=lambda seat: total(table, seat))
    table = yield e.WonRound(winner, total(table, winner))
    table = yield from _put_away(table, winner)
    if winner == table.show.olaf:
        points = table.points[winner]
        table = yield e.Scored(winner, min(points + total(table, winner), GOAL))
        yield from _marker_moved(table, winner, points)
    else:
        yield e.Asked(winner, "reward")


def _put_away(table: Table, seat: Seat) -> Steps[Table]:
    show = table.show
    for place, card in enumerate(table.acts[seat]):
        leaves = show.kinds[card].ability == "trash" and (place == 0 or show.revealed_trash == "removed")
        table = yield e.Trashed(seat, card) if leaves else e.Discarded(seat, card)
    return table


def _marker_moved(table: Table, seat: Seat, start: int) -> Steps[Table]:
    if table.points[seat] == GOAL:
        yield e.Won(seat)
    elif seat != table.show.olaf and leads(table, seat):
        yield from _collect_icons(table, seat, after=start)
    else:
        yield from _end_turn(table, seat)


def _collect_icons(table: Table, seat: Seat, after: int) -> Steps[Table]:
    for space, icon in table.show.icons:
        if after < space <= table.points[seat]:
            if icon.coins:
                table = yield from _gain(table, e.BonusPaid(seat, space, icon.coins))
            elif table.cards.size(DISCARDS[seat]):
                yield e.RemovalOffered(seat, space)
                return
    yield from _end_turn(table, seat)


def _end_turn(table: Table, seat: Seat) -> Steps[Table]:
    table = yield from _cap(table, seat)
    if seat == table.meeple and any(table.acts):
        yield from _pay_coins(table)
    else:
        yield from _spend(table, after=seat)


def _pay_coins(table: Table) -> Steps[Table]:
    """Step 3."""
    for seat in table.show.around[table.meeple][1:]:
        table = yield from _put_away(table, seat)
        if table.acts[seat] and seat != table.show.olaf:
            table = yield from _gain(table, e.Earned(seat, total(table, seat)))
    yield from _spend(table, after=None)


def _gain(table: Table, event: e.Earned | e.BonusPaid) -> Steps[Table]:
    table = yield event
    if table.show.coin_cap == "on_gain":
        table = yield from _cap(table, event.seat)
    return table


def _cap(table: Table, seat: Seat) -> Steps[Table]:
    if table.coins[seat] > COIN_CAP:
        table = yield e.Capped(seat, table.coins[seat] - COIN_CAP)
    return table


def _spend(table: Table, after: Seat | None) -> Steps[Table]:
    """Step 4. The meeple's holder spends too, and last, only in a round that nobody won."""
    holder, *others = table.show.around[table.meeple]
    spenders = others if any(table.acts) else [*others, holder]
    for seat in spenders if after is None else spenders[spenders.index(after) + 1 :]:
        if seat != table.show.olaf:
            yield e.Asked(seat, "spend")
            return
    if any(table.acts) or table.bought:
        yield from _next_round(table)
    else:
        yield e.Stalled()


def _next_round(table: Table) -> Steps[Table]:
    """Step 5."""
    table = yield e.RoundEnded()
    order = table.show.around[table.meeple]
    for seat in order:
        if seat != table.show.olaf and (table.show.draw == "each_round" or not table.cards.size(HANDS[seat])):
            table = yield from _fill_hand(table, seat, e.Drew)
    yield from _perform(table, order)


def _fill_hand(table: Table, seat: Seat, event: type[Chance]) -> Steps[Table]:
    while table.cards.size(HANDS[seat]) < HAND_SIZE and has_cards_to_draw(table, seat):
        table = yield from _draw(table, seat, event)
    return table


def _draw(table: Table, seat: Seat, event: type[Chance]) -> Steps[Table]:
    if not table.cards.size(DECKS[seat]):
        yield e.Reshuffled(seat)
    return (yield Draw(event, seat, DECKS[seat]))
