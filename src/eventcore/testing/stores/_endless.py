"""The game that the store contract plays: in turn and for ever, each calls a number and rolls in secret."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game import Chance, Game, Move, Reducers, Roll, Rule, Secret, Steps

TURN = Rule(
    "store-contract/turn", "a player calls a number, and rolls a die that nobody else sees.", can_stand=True
)


class Call(Move, frozen=True, tag="call"):
    number: int


class Rolled(Chance, frozen=True, tag="rolled"):
    rule = TURN
    pips: Annotated[int | None, Secret("seat")]


class Table(Struct, frozen=True):
    """Only a judge or a position gives points."""

    turns: int = 0
    points: tuple[int, ...] = (0, 0)


evolve = Reducers[Table]()


@evolve.on(Rolled)
def rolled(table: Table, event: Rolled) -> Table:
    return replace(table, turns=table.turns + 1)


def decide(table: Table, seat: int, move: Call) -> Steps[Table]:
    yield Roll(Rolled, seat, sides=6)


GAME = Game(
    id="store-contract",
    title="The store contract's game",
    players=range(2, 3),
    rules=(TURN,),
    moves=(Call,),
    initial=lambda setup: Table(),
    to_move=lambda table: (table.turns % 2,),
    legal_moves=lambda table, seat: [Call(1), Call(2)],
    check=lambda table, seat, move: (
        None if move.number in (1, 2) else TURN.refuse("{player} must call 1 or 2.")
    ),
    decide=decide,
    evolve=evolve,
    winners=lambda table: (),
)
