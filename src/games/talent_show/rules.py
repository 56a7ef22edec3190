"""What is legal in the Talent Show. What a move then brings about is in `rounds.py`."""

from collections.abc import Sequence

from eventcore.game import Refusal, Seat

from . import events as e
from . import rulebook
from .components import STEP_COST
from .events import AnyMove, Pass, Perform, Recruit, Remove, Score, Step
from .state import DECKS, DISCARDS, HANDS, MARKET, Table

# The moves of each phase, and how a refusal puts them.
ASKED_FOR: dict[e.Phase, tuple[tuple[type, ...], str]] = {
    "perform": ((Perform,), "perform a card"),
    "reward": ((Score, Remove), "score or remove a card"),
    "bonus": ((Remove, Pass), "remove a card or pass"),
    "spend": ((Recruit, Step, Pass), "recruit, step or pass"),
}
_TRIED = {
    Perform: "perform a card",
    Score: "score",
    Remove: "remove a card",
    Recruit: "recruit",
    Step: "step",
    Pass: "pass",
}


def to_move(table: Table) -> tuple[Seat, ...]:
    return () if table.turn is None else (table.turn,)


def winners(table: Table) -> tuple[Seat, ...]:
    return () if table.winner is None else (table.winner,)


def total(table: Table, seat: Seat) -> int:
    return sum([table.show.kinds[card].value for card in table.acts[seat]])


def cost(table: Table, card: str) -> int:
    return table.show.kinds[card].cost or 0


def is_performer(table: Table, card: str) -> bool:
    return table.show.kinds[card].cost is not None


def leads(table: Table, seat: Seat, points: int) -> bool:
    """Whether a marker of that seat on those points is in the lead."""
    best_other = max(
        each for other, each in enumerate(table.points) if other != seat and other not in table.left
    )
    return points > best_other or (points == best_other and table.show.tied_lead == "all")


def has_cards_to_draw(table: Table, seat: Seat) -> bool:
    return bool(table.cards.size(DECKS[seat]) or table.cards.size(DISCARDS[seat]))


def may_lapse(table: Table, seat: Seat) -> bool:
    """Where cards are not followed, a hand or a discard pile may be empty for all that is known."""
    if table.cards.followed:
        return False
    return table.phase == "bonus" or (table.phase == "perform" and not table.cards.surely_owns(seat))


def legal_moves(table: Table, seat: Seat) -> Sequence[AnyMove]:
    cards, coins = table.cards, table.coins[seat]
    if table.phase == "perform":
        performances = [Perform(card) for card in cards.candidates(HANDS[seat])]
        return [*performances, Pass()] if may_lapse(table, seat) else performances
    if table.phase == "spend":
        prices = [(card, table.show.kinds[card].cost) for card in cards.candidates(MARKET)]
        recruits = [Recruit(card) for card, price in prices if price is not None and price <= coins]
        return [*recruits, Step(), Pass()] if coins >= STEP_COST else [*recruits, Pass()]
    removals = [Remove(card) for card in cards.candidates(DISCARDS[seat])]
    return [Score(), *removals] if table.phase == "reward" else [*removals, Pass()]


def check(table: Table, seat: Seat, move: AnyMove) -> Refusal | None:
    cards, coins = table.cards, table.coins[seat]
    kinds, asked = ASKED_FOR[table.phase]
    if not isinstance(move, kinds) and not (isinstance(move, Pass) and may_lapse(table, seat)):
        return rulebook.PHASE.refuse(
            f"{{player}} cannot {_TRIED[type(move)]} now, but must {{asked}}.", asked=asked
        )
    if isinstance(move, Perform) and not cards.may_hold(HANDS[seat], move.card):
        return rulebook.HAND.refuse(
            "{player} cannot perform {card}: that card is not in the hand.", card=move.card
        )
    if isinstance(move, Remove) and not cards.may_hold(DISCARDS[seat], move.card):
        return rulebook.REMOVE.refuse("{player} has no {card} in the discard pile to remove.", card=move.card)
    if isinstance(move, Recruit) and not (
        is_performer(table, move.card) and cards.may_hold(MARKET, move.card)
    ):
        why = "sold out" if is_performer(table, move.card) else "no performer"
        return rulebook.MARKET.refuse(
            "{player} cannot recruit {card}, which is {why}.", card=move.card, why=why
        )
    if isinstance(move, Recruit) and cost(table, move.card) > coins:
        return rulebook.COST.refuse(
            "{player} cannot recruit {card}: it costs {cost}, and {player} has {coins:coin(s)}.",
            card=move.card,
            cost=cost(table, move.card),
            coins=coins,
        )
    if isinstance(move, Step) and coins < STEP_COST:
        return rulebook.STEP.refuse(
            "{player} cannot step up a point: that costs {cost}, and {player} has {coins:coin(s)}.",
            cost=STEP_COST,
            coins=coins,
        )
    return None
