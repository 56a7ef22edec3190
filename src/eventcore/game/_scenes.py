"""Drawings that show more than a state: the last move, a fault, and the result as it was ruled."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

from eventcore.game._messages import Event, Move

S = TypeVar("S")


class Scene(Struct, Generic[S], frozen=True):
    """A position to draw. `to_move` and `winners` allow for rulings, of which the state knows nothing.

    In a replay it also has the state `before` the last entry, and that entry's `seat`, `move` and `events`.
    A judge's correction has only `before`, and a move that could not be played only that and its `seat`.
    `fault` says that the mover broke a rule.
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


class SceneDrawing(Struct, Generic[S], frozen=True):
    """A game's `drawing` whose `draw` is given a whole `Scene`.

    It can still be called as any `drawing` is, with a state and the names. The game's own `to_move` and
    `winners` then fill in the scene.
    """

    draw: Callable[[Scene[S]], str]
    to_move: Callable[[S], tuple[int, ...]]
    winners: Callable[[S], tuple[int, ...]]

    def __call__(self, state: S, names: tuple[str, ...]) -> str:
        to_move = self.to_move(state)
        return self.draw(Scene(state, names, to_move, () if to_move else self.winners(state)))
