"""The rules of the Talent Show, under the rulebook's headings and in its order.

Each part of a round has the moves that it allows, the checks on them, and what follows. A part runs on into
the next, until a player is asked to move. The last section hands each move to its part.

A function that yields tells what happens, one event at a time, and is handed the table after each.
`rulebook.py` words each rule, and marks what is our ruling. `state.py` applies the events.
"""

from contextlib import suppress
from functools import partial, reduce
from math import inf

from eventcore.game import Chance, Draw, Event, Refusal, Seat, Steps

from . import events as e
from . import rulebook
from .components import COIN_CAP, GOAL, HAND_SIZE, STEP_COST
from .events import AnyMove, Pass, Perform, Recruit, Remove, Score, Step
from .state import DECKS, DISCARDS, HANDS, MARKET, Table, evolve, putting_away, total

# "Game Setup"


def deal(table: Table) -> Steps[Table]:
    for seat in range(table.show.players):
        table = yield from fill_hand(table, seat, e.Dealt)
    # A new table already asks the first player to perform. A start in mid-game may need somebody else.
    if table.meeple != 0 or not table.cards.size(HANDS[0]):
        yield from next_to_perform(table, after=None)


# "Gameplay" 1: clockwise from the meeple, each player performs one card


def next_to_perform(table: Table, after: Seat | None) -> Steps[Table]:
    order = table.show.around[table.meeple]
    for seat in order if after is None else order[order.index(after) + 1 :]:
        if seat == table.show.olaf:
            table = yield from olaf_performs(table, seat)
        elif seat not in table.left and table.cards.size(HANDS[seat]):
            yield e.Asked(seat, "perform")
            return
    if any(table.acts):
        yield from win_the_round(table, highest(table))
    else:
        # Our ruling: if nobody has a card, the meeple stays and the round goes straight to the spending.
        table = yield e.NobodyPerformed()
        yield from next_to_spend(table, after=None)


def performing_moves(table: Table, seat: Seat) -> list[AnyMove]:
    moves: list[AnyMove] = [Perform(card) for card in table.cards.candidates(HANDS[seat])]
    return [*moves, Pass()] if may_have_no_card(table, seat) else moves


def check_perform(table: Table, seat: Seat, card: str) -> Refusal | None:
    if not table.cards.may_hold(HANDS[seat], card):
        return rulebook.HAND.refuse(
            "{player} cannot perform {card}: that card is not in the hand.", card=card
        )
    return None


def perform(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    if isinstance(move, Perform):
        table = yield e.Performed(seat, move.card)
        table = yield from reveal(table, seat)
    else:
        table = yield e.Passed(seat)
    yield from next_to_perform(table, after=seat)


# "Gameplay" 2: the highest total wins the round, and its player scores or removes a card


def highest(table: Table) -> Seat:
    # Of equal totals `max` takes the first that it meets, so the player who performed later wins a tie.
    latest_first = reversed(table.show.around[table.meeple])
    return max(latest_first, key=partial(total, table))


def tied_with_the_winner(table: Table) -> list[Seat]:
    """Once a round is won: the other seats with the same total."""
    others, best = table.show.around[table.meeple][1:], total(table, table.meeple)
    return [seat for seat in others if table.acts[seat] and total(table, seat) == best]


def win_the_round(table: Table, winner: Seat) -> Steps[Table]:
    table = yield e.WonRound(winner, total(table, winner))  # The winner takes the meeple.
    for card_goes in putting_away(table, winner):
        table = yield card_goes
    if winner == table.show.olaf:
        yield from score(table, winner)
    else:
        yield e.Asked(winner, "reward")


def reward_moves(table: Table, seat: Seat) -> list[AnyMove]:
    return [Score(), *map(Remove, table.cards.candidates(DISCARDS[seat]))]


def score(table: Table, seat: Seat) -> Steps[Table]:
    """Action A: the marker moves up by the winning total."""
    start = table.points[seat]
    table = yield e.Scored(seat, min(start + total(table, seat), GOAL))
    yield from after_the_marker_moves(table, seat, start)


def check_remove(table: Table, seat: Seat, card: str) -> Refusal | None:
    if not table.cards.may_hold(DISCARDS[seat], card):
        return rulebook.REMOVE.refuse("{player} has no {card} in the discard pile to remove.", card=card)
    return None


def remove(table: Table, seat: Seat, card: str) -> Steps[Table]:
    """Action B: one card of the discard pile leaves the game."""
    table = yield e.Removed(seat, card)
    yield from end_turn(table, seat)


# "Gameplay" 3: the other players gain coins, and then each chooses how to spend


def others_gain_coins(table: Table) -> Steps[Table]:
    for seat in table.show.around[table.meeple][1:]:
        if seat in table.left:
            continue
        for card_goes in putting_away(table, seat):
            table = yield card_goes
        if table.acts[seat] and seat != table.show.olaf:
            table = yield from gain_coins(table, e.Earned(seat, total(table, seat)))
    yield from next_to_spend(table, after=None)


def gain_coins(table: Table, gain: e.Earned | e.BonusPaid) -> Steps[Table]:
    table = yield gain
    if table.show.coin_cap == "on_gain":
        table = yield from lose_extra_coins(table, gain.seat)
    return table


def lose_extra_coins(table: Table, seat: Seat) -> Steps[Table]:
    if table.coins[seat] > COIN_CAP:
        table = yield e.Capped(seat, table.coins[seat] - COIN_CAP)
    return table


def spenders(table: Table) -> list[Seat]:
    """Clockwise from the winner's left. Our ruling: if nobody won, the meeple's holder spends too, last."""
    holder, *others = table.show.around[table.meeple]
    return others if any(table.acts) else [*others, holder]


def next_to_spend(table: Table, after: Seat | None) -> Steps[Table]:
    order = spenders(table)
    if after is not None:
        order = still_to_spend(table, order, after) if table.early else order[order.index(after) + 1 :]
    for seat in order:
        if seat != table.show.olaf and seat not in table.left:
            yield e.Asked(seat, "spend")
            return
    if any(table.acts) or table.bought:
        yield from next_round(table)
    else:
        # Our ruling: nobody performed and all passed, so the game ends with no winner.
        yield e.Stalled()


def spending_moves(table: Table, seat: Seat) -> list[AnyMove]:
    coins = table.coins[seat]
    prices = [(card, table.show.kinds[card].cost) for card in table.cards.candidates(MARKET)]
    recruits = [Recruit(card) for card, price in prices if price is not None and price <= coins]
    return [*recruits, Step(), Pass()] if coins >= STEP_COST else [*recruits, Pass()]


def is_performer(table: Table, card: str) -> bool:
    return table.show.kinds[card].cost is not None


def cost(table: Table, card: str) -> int:
    return table.show.kinds[card].cost or 0


def check_recruit(table: Table, seat: Seat, card: str) -> Refusal | None:
    if not (is_performer(table, card) and table.cards.may_hold(MARKET, card)):
        why = "sold out" if is_performer(table, card) else "no performer"
        return rulebook.MARKET.refuse("{player} cannot recruit {card}, which is {why}.", card=card, why=why)
    if cost(table, card) > table.coins[seat]:
        return rulebook.COST.refuse(
            "{player} cannot recruit {card}: it costs {cost}, and {player} has {coins:coin(s)}.",
            card=card,
            cost=cost(table, card),
            coins=table.coins[seat],
        )
    return None


def recruit(table: Table, seat: Seat, card: str) -> Steps[Table]:
    """Action A: a performer goes to the discard pile. If a fault stands, it takes all the player's coins."""
    table = yield e.Recruited(seat, card, min(cost(table, card), table.coins[seat]))
    yield from end_turn(table, seat)


def check_step(table: Table, seat: Seat) -> Refusal | None:
    if table.coins[seat] < STEP_COST:
        return rulebook.STEP.refuse(
            "{player} cannot step up a point: that costs {cost}, and {player} has {coins:coin(s)}.",
            cost=STEP_COST,
            coins=table.coins[seat],
        )
    return None


def step_up(table: Table, seat: Seat) -> Steps[Table]:
    """Action B: coins move the marker up one space. If a fault stands, it takes all the player's coins."""
    start = table.points[seat]
    table = yield e.Stepped(seat, start + 1, min(STEP_COST, table.coins[seat]))
    yield from after_the_marker_moves(table, seat, start)


def do_nothing(table: Table, seat: Seat) -> Steps[Table]:
    """Action C, which is written `pass`."""
    table = yield e.Passed(seat)
    yield from end_turn(table, seat)


def end_turn(table: Table, seat: Seat) -> Steps[Table]:
    """After the winner's action or a player's spending, and any bonus from it."""
    table = yield from lose_extra_coins(table, seat)
    yield from after_the_turn(table, seat)


def after_the_turn(table: Table, seat: Seat) -> Steps[Table]:
    won_the_round = seat == table.meeple and any(table.acts)
    return others_gain_coins(table) if won_the_round else next_to_spend(table, after=seat)


# Our ruling, as the rulebook never says when to draw: hands are filled between rounds


def next_round(table: Table) -> Steps[Table]:
    table = yield e.RoundEnded()
    for seat in table.show.around[table.meeple]:
        has_a_hand = seat != table.show.olaf and seat not in table.left
        if has_a_hand and (table.show.draw == "each_round" or not table.cards.size(HANDS[seat])):
            table = yield from fill_hand(table, seat, e.Drew)
    yield from next_to_perform(table, after=None)


def fill_hand(table: Table, seat: Seat, event: type[Chance]) -> Steps[Table]:
    while table.cards.size(HANDS[seat]) < HAND_SIZE and has_cards_to_draw(table, seat):
        table = yield from take_top_card(table, seat, event)
    return table


def has_cards_to_draw(table: Table, seat: Seat) -> bool:
    return bool(table.cards.size(DECKS[seat]) or table.cards.size(DISCARDS[seat]))


def take_top_card(table: Table, seat: Seat, event: type[Chance]) -> Steps[Table]:
    """If the deck is empty, the discard pile is first shuffled to form a new one."""
    if not table.cards.size(DECKS[seat]):
        yield e.Reshuffled(seat)
    return (yield Draw(event, seat, DECKS[seat]))


# "Winning The Game"


def after_the_marker_moves(table: Table, seat: Seat, start: int) -> Steps[Table]:
    if table.points[seat] == GOAL:
        yield e.Won(seat)
    elif seat != table.show.olaf and is_leading(table, seat, start):
        yield from collect_bonuses(table, seat, after=start)
    else:
        yield from end_turn(table, seat)


def winners(table: Table) -> tuple[Seat, ...]:
    return () if table.winner is None else (table.winner,)


# "2 Player Game". The parts above make Olaf score when he wins, and give him no coins, spending or bonus.


def olaf_performs(table: Table, olaf: Seat) -> Steps[Table]:
    if has_cards_to_draw(table, olaf):
        table = yield from take_top_card(table, olaf, e.OlafPerformed)
        table = yield from reveal(table, olaf)
    return table


# "Snoopy's Talent Show Board"


def is_leading(table: Table, seat: Seat, start: int) -> bool:
    """Whether a marker that has just moved from `start` counts as the farthest ahead."""
    own = table.points[seat] if table.show.lead == "after_move" else start
    best_other = max(
        points for other, points in enumerate(table.points) if other != seat and other not in table.left
    )
    return own > best_other or (own == best_other and table.show.tied_lead == "all")


def collect_bonuses(table: Table, seat: Seat, after: int) -> Steps[Table]:
    """Those of the icons beyond the space `after` that the marker has reached or passed, in track order."""
    for space, icon in table.show.icons:
        if after < space <= table.points[seat] and space not in table.used_icons:
            if icon.coins:
                table = yield from gain_coins(table, e.BonusPaid(seat, space, icon.coins))
            elif table.cards.size(DISCARDS[seat]):
                yield e.RemovalOffered(seat, space)
                return
            elif table.show.icons_pay_once:
                table = yield e.RemovalLapsed(seat, space)
    yield from end_turn(table, seat)


def bonus_moves(table: Table, seat: Seat) -> list[AnyMove]:
    return [*map(Remove, table.cards.candidates(DISCARDS[seat])), Pass()]


def remove_as_a_bonus(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    """The trash can icon. Our ruling: the removal may be declined."""
    table = yield e.BonusRemoved(seat, move.card) if isinstance(move, Remove) else e.RemovalDeclined(seat)
    yield from collect_bonuses(table, seat, after=table.icon)


# "Card Abilities". The trash can icon is in `putting_away`, in `state.py`.


def reveal(table: Table, seat: Seat) -> Steps[Table]:
    """A card with the card-stack icon adds the top card of the deck, which may have that icon too."""
    # The cards in play are counted because a record that does not follow the cards may say that none came.
    applied = 0
    while len(cards := table.acts[seat]) > applied and table.show.kinds[cards[-1]].ability == "reveal":
        applied = len(cards)
        if has_cards_to_draw(table, seat):
            table = yield from take_top_card(table, seat, e.Revealed)
    return table


# Our rulings for a player who leaves, and for a record that does not follow the cards


def leave(table: Table, seat: Seat) -> Steps[Table]:
    table = yield e.Left(seat)
    staying = [player for player in range(table.show.players) if player not in table.left]
    if len(staying) == 1:
        yield e.Won(staying[0])
    elif seat == table.turn and table.phase == "perform":
        yield from next_to_perform(table, after=seat)
    elif seat == table.turn:
        yield from after_the_turn(table, seat)


def may_have_no_card(table: Table, seat: Seat) -> bool:
    """Whether the hand or discard pile that a player must choose from may be empty. They may then pass."""
    if table.cards.followed:
        return False
    return table.phase == "bonus" or (table.phase == "perform" and not table.cards.surely_owns(seat))


# Two faults of the turn that can stand: a purchase out of order, and a tie that goes to the wrong seat


def out_of_order(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    """The table is put as the players had it, and the move is then played like any other."""
    for event in before_the_move(table, seat, move):
        table = yield event
    if seat == table.turn and isinstance(move, ASKED_FOR[table.phase][0]):
        yield from decide(table, seat, move)


def as_if_due(table: Table, seat: Seat, move: AnyMove) -> Table | None:
    """The position in which the players took this move to be due, if one of those faults explains it."""
    events = before_the_move(table, seat, move)
    table = reduce(evolve, events, table)
    return table if events and table.turn == seat else None


def before_the_move(table: Table, seat: Seat, move: AnyMove) -> list[Event]:
    """The events that would give this seat the turn, or none if neither fault explains the move."""
    is_spending = isinstance(move, Recruit | Step | Pass)
    if is_spending and table.phase == "spend" and table.turn is not None:
        return [e.SpentEarly(seat)] if seat in still_to_spend(table, spenders(table), table.turn) else []
    # Spending where a reward is due shows that the tie went to Olaf, whose reward is not a move.
    winner = table.show.olaf if is_spending else seat
    if winner is None or isinstance(move, Perform):
        return []
    if not (can_reopen(table) and winner in tied_with_the_winner(table)):
        return []
    events: list[Event] = [e.RoundReopened(table.meeple)]
    table = evolve(table, events[0])
    steps = win_the_round(table, winner)
    with suppress(StopIteration):
        event = next(steps)
        while isinstance(event, Event):  # Nothing is drawn before the next move.
            events.append(event)
            event = steps.send(table := evolve(table, event))
    return events


def still_to_spend(table: Table, order: list[Seat], after: Seat) -> list[Seat]:
    """After a player who spent early, the turn goes back to the one who had it."""
    overtaken = dict(table.early)
    start = order.index(overtaken[after]) if after in overtaken else order.index(after) + 1
    return [seat for seat in order[start:] if seat not in overtaken]


def can_reopen(table: Table) -> bool:
    """Whether no player has moved since the round was won, and what the win brought can be taken back."""
    olaf = table.show.olaf
    if table.meeple != olaf:
        return table.phase == "reward"
    players = table.show.around[olaf][1:]
    is_untouched = table.phase == "spend" and table.turn == players[0] and not table.early
    # It is not known how many coins a full purse held before, and a judge may have set a lower number.
    most = COIN_CAP - 1 if table.show.coin_cap == "on_gain" else inf
    has_the_gains = all(total(table, seat) <= table.coins[seat] <= most for seat in players)
    return is_untouched and has_the_gains and total(table, olaf) <= table.points[olaf]


# What the engine asks: who is to move, which moves are legal, and what a move brings about

# The kinds of move in each part of a round, and the words for them in a refusal.
ASKED_FOR: dict[e.Phase, tuple[tuple[type, ...], str]] = {
    "perform": ((Perform,), "perform a card"),
    "reward": ((Score, Remove), "score or remove a card"),
    "bonus": ((Remove, Pass), "remove a card or pass"),
    "spend": ((Recruit, Step, Pass), "recruit, step or pass"),
}
_ACTIONS = {
    Perform: "perform a card",
    Score: "score",
    Remove: "remove a card",
    Recruit: "recruit",
    Step: "step",
    Pass: "pass",
}


def to_move(table: Table) -> tuple[Seat, ...]:
    return () if table.turn is None else (table.turn,)


def legal_moves(table: Table, seat: Seat) -> list[AnyMove]:
    if table.phase == "perform":
        return performing_moves(table, seat)
    if table.phase == "spend":
        return spending_moves(table, seat)
    return reward_moves(table, seat) if table.phase == "reward" else bonus_moves(table, seat)


def check(table: Table, seat: Seat, move: AnyMove) -> Refusal | None:
    kinds, asked = ASKED_FOR[table.phase]
    if not isinstance(move, kinds) and not (isinstance(move, Pass) and may_have_no_card(table, seat)):
        return rulebook.PHASE.refuse(
            f"{{player}} cannot {_ACTIONS[type(move)]} now, but must {{asked}}.", asked=asked
        )
    if isinstance(move, Perform):
        return check_perform(table, seat, move.card)
    if isinstance(move, Remove):
        return check_remove(table, seat, move.card)
    if isinstance(move, Recruit):
        return check_recruit(table, seat, move.card)
    if isinstance(move, Step):
        return check_step(table, seat)
    return None


def decide(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    if table.phase == "perform":
        return perform(table, seat, move)
    if table.phase == "spend" and seat == table.turn:
        if isinstance(move, Recruit):
            return recruit(table, seat, move.card)
        if isinstance(move, Step):
            return step_up(table, seat)
        if isinstance(move, Pass):
            return do_nothing(table, seat)
    elif table.phase == "reward" and seat == table.turn:
        if isinstance(move, Score):
            return score(table, seat)
        if isinstance(move, Remove):
            return remove(table, seat, move.card)
    elif table.phase == "bonus":
        return remove_as_a_bonus(table, seat, move)
    return out_of_order(table, seat, move)
