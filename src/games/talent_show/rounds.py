"""What a move brings about. Each part of a round runs on into the next, until a player is asked to move."""

from eventcore.game import Chance, Draw, Seat, Steps

from . import events as e
from .components import COIN_CAP, GOAL, HAND_SIZE, STEP_COST
from .events import AnyMove, Perform, Recruit, Remove, Score, Step
from .rules import cost, has_cards_to_draw, leads, total
from .state import DECKS, DISCARDS, HANDS, Table


def deal(table: Table) -> Steps[Table]:
    for seat in range(table.show.players):
        table = yield from _fill_hand(table, seat, e.Dealt)
    # Only from a position can it be that somebody other than the first player begins.
    if table.meeple or not table.cards.size(HANDS[0]):
        yield from _perform(table, table.show.around[table.meeple])


def decide(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    points, coins = table.points[seat], table.coins[seat]
    if isinstance(move, Perform):
        table = yield e.Performed(seat, move.card)
        table = yield from _reveal(table, seat)
        yield from _perform(table, _still_to_perform(table, seat))
    elif table.phase == "perform":
        table = yield e.Passed(seat)
        yield from _perform(table, _still_to_perform(table, seat))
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


def leave(table: Table, seat: Seat) -> Steps[Table]:
    table = yield e.Left(seat)
    staying = [player for player in range(table.show.players) if player not in table.left]
    if len(staying) == 1:
        yield e.Won(staying[0])
    elif seat == table.turn and table.phase == "perform":
        yield from _perform(table, _still_to_perform(table, seat))
    elif seat == table.turn:
        yield from _pass_the_turn(table, seat)


def _still_to_perform(table: Table, after: Seat) -> tuple[Seat, ...]:
    order = table.show.around[table.meeple]
    return order[order.index(after) + 1 :]


def _perform(table: Table, waiting: tuple[Seat, ...]) -> Steps[Table]:
    """Step 1."""
    for seat in waiting:
        if seat == table.show.olaf and has_cards_to_draw(table, seat):
            table = yield from _draw(table, seat, e.OlafPerformed)
            table = yield from _reveal(table, seat)
        elif seat != table.show.olaf and seat not in table.left and table.cards.size(HANDS[seat]):
            yield e.Asked(seat, "perform")
            return
    if any(table.acts):
        yield from _reward(table)
    else:
        table = yield e.NobodyPerformed()
        yield from _spend(table, after=None)


def _reveal(table: Table, seat: Seat) -> Steps[Table]:
    acted = 0
    while len(act := table.acts[seat]) > acted and table.show.kinds[act[-1]].ability == "reveal":
        acted = len(act)
        if has_cards_to_draw(table, seat):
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
    judged_on = table.points[seat] if table.show.lead == "after_move" else start
    if table.points[seat] == GOAL:
        yield e.Won(seat)
    elif seat != table.show.olaf and leads(table, seat, judged_on):
        yield from _collect_icons(table, seat, after=start)
    else:
        yield from _end_turn(table, seat)


def _collect_icons(table: Table, seat: Seat, after: int) -> Steps[Table]:
    for space, icon in table.show.icons:
        if after < space <= table.points[seat] and space not in table.used_icons:
            if icon.coins:
                table = yield from _gain(table, e.BonusPaid(seat, space, icon.coins))
            elif table.cards.size(DISCARDS[seat]):
                yield e.RemovalOffered(seat, space)
                return
            elif table.show.icons_pay_once:
                table = yield e.RemovalLapsed(seat, space)
    yield from _end_turn(table, seat)


def _end_turn(table: Table, seat: Seat) -> Steps[Table]:
    table = yield from _cap(table, seat)
    yield from _pass_the_turn(table, seat)


def _pass_the_turn(table: Table, seat: Seat) -> Steps[Table]:
    won_the_round = seat == table.meeple and any(table.acts)
    return _pay_coins(table) if won_the_round else _spend(table, after=seat)


def _pay_coins(table: Table) -> Steps[Table]:
    """Step 3."""
    for seat in table.show.around[table.meeple][1:]:
        if seat in table.left:
            continue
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
        if seat != table.show.olaf and seat not in table.left:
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
        plays = seat != table.show.olaf and seat not in table.left
        if plays and (table.show.draw == "each_round" or not table.cards.size(HANDS[seat])):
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
