"""The sums of a round, as a judge would do them aloud."""

from collections.abc import Iterator, Mapping

from eventcore.game import Event, Scene, Seat, listing

from .components import GOAL, STEP_COST
from .events import AnyMove, Perform, Recruit, Remove, RoundEnded, RoundReopened, Score, Step, WonRound
from .rules import cost, tied_with_the_winner
from .state import MARKET, Table, total


def progress(table: Table, seat: Seat) -> float:
    return min(table.points[seat] / GOAL, 1.0)


def heading(table: Table, happened: Mapping[type[Event], int]) -> str:
    return f"Round {happened.get(RoundEnded, 0) + 1}"


def commentary(scene: Scene[Table]) -> Iterator[str]:
    table, names = scene.state, scene.names
    happened = {type(each) for each in scene.events}
    if WonRound in happened and RoundReopened not in happened and (tied := tied_with_the_winner(table)):
        all_tied = listing(names[seat] for seat in sorted((*tied, table.meeple)))
        yield (
            f"{all_tied} tie at {total(table, table.meeple)}, and {names[table.meeple]} wins "
            "as the later to perform."
        )


def workings(table: Table, seat: Seat, move: AnyMove, names: tuple[str, ...]) -> Iterator[str]:
    name, kinds, points = names[seat], table.show.kinds, table.points[seat]
    if acts := [f"{names[each]} {_sum(table, each)}" for each in table.show.clockwise if table.acts[each]]:
        yield f"This round{' so far' if table.phase == 'perform' else ''}: {'; '.join(acts)}."
    if isinstance(move, Perform):
        more = ", and adds the top card of the deck" if kinds[move.card].ability == "reveal" else ""
        yield f"The {move.card} counts {kinds[move.card].value}{more}. Of equal totals, the later one wins."
    elif isinstance(move, Score):
        yield f"{name}'s points: {points} + {total(table, seat)} = {points + total(table, seat)}."
    elif isinstance(move, Step):
        yield f"{name}'s coins: {table.coins[seat]}. A point costs {STEP_COST}, and leads to {points + 1}."
    elif isinstance(move, Recruit) and kinds[move.card].cost is not None:
        left = table.cards[MARKET].count(move.card)
        stock = f", and the market has {left} of them" if table.cards.followed else ""
        offer = f"costs {cost(table, move.card)}{stock}"
        yield f"{name}'s coins: {table.coins[seat]}. The {move.card} {offer}."


def _sum(table: Table, seat: Seat) -> str:
    values = [str(table.show.kinds[card].value) for card in table.acts[seat]]
    return values[0] if len(values) == 1 else f"{' + '.join(values)} = {total(table, seat)}"


def label(table: Table, seat: Seat, move: AnyMove, names: tuple[str, ...]) -> str:
    if isinstance(move, Perform):
        return f"Perform {move.card}"
    if isinstance(move, Score):
        points = total(table, seat)
        return f"Score {points} point{'s' * (points != 1)}"
    if isinstance(move, Remove):
        return f"Remove a discarded {move.card}"
    if isinstance(move, Recruit):
        price = cost(table, move.card)
        return f"Recruit {move.card} for {price} coin{'s' * (price != 1)}"
    if isinstance(move, Step):
        return f"Buy a point for {STEP_COST} coins"
    return {"spend": "Buy nothing", "bonus": "Remove nothing"}.get(table.phase, "Pass")
