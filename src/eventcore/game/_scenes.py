"""What a game draws and comments on: a state, the last move, a fault, and the result as it was ruled."""

from typing import Generic, TypeVar

from msgspec import Struct

from eventcore.game._messages import Event, Move

S = TypeVar("S")


class Scene(Struct, Generic[S], frozen=True):
    """A position to draw. `to_move` and `winners` allow for rulings, of which the state knows nothing.

    In a replay it also has the state `before` the last entry, and that entry's `seat`, `move` and `events`.
    A judge's correction has only `before`, and a move that could not be played only that and its `seat`.
    `fault` says that the mover broke a rule. In a decision, `proof` has the mover's cards that prove it,
    which the state may have as unseen.
    """

    state: S
    names: tuple[str, ...]
    to_move: tuple[int, ...]
    winners: tuple[int, ...]
    before: S | None = None
    seat: int | None = None
    move: Move | None = None
    events: tuple[Event, ...] = ()
    fault: bool = False
    proof: tuple[str, ...] = ()
