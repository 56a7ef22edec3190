"""The game that the store contract plays: in turn and for ever, each calls a number and rolls in secret."""

from typing import Annotated

from eventcore.game import Chance, Game, Move, Reducers, Roll, Rule, Secret, Steps

TURN = Rule("store-contract/turn", "a player calls a number, and rolls a die that nobody else sees.")


class Call(Move, frozen=True, tag="call"):
    number: int


class Rolled(Chance, frozen=True, tag="rolled"):
    rule = TURN
    pips: Annotated[int | None, Secret("seat")]


evolve = Reducers[int]()


@evolve.on(Rolled)
def rolled(turns: int, event: Rolled) -> int:
    return turns + 1


def decide(turns: int, seat: int, move: Call) -> Steps[int]:
    yield Roll(Rolled, seat, sides=6)


GAME = Game(
    id="store-contract",
    title="The store contract's game",
    players=range(2, 3),
    rules=(TURN,),
    moves=(Call,),
    initial=lambda setup: 0,
    to_move=lambda turns: (turns % 2,),
    legal_moves=lambda turns, seat: [Call(1), Call(2)],
    check=lambda turns, seat, move: (
        None if move.number in (1, 2) else TURN.refuse("{player} must call 1 or 2.")
    ),
    decide=decide,
    evolve=evolve,
    winners=lambda turns: (),
)
