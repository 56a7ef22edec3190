"""Keeps integers past 2^53 - 1 out of the moves and events that are played.

Strict RFC 8785 libraries refuse them, so others could not check the hashes. A stored log may hold 2^53
itself and must still open. So reading and validation use a game's `decide` and plans as they are, and play
uses the guarded ones that are made here.
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import islice
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from eventcore._base import limits
from eventcore._base.errors import GameError, UnreadableMove
from eventcore._base.memo import Memo
from eventcore._log.fold import Plan
from eventcore.game import Event, Game, Move, Steps
from eventcore.game._messages import fields_of

_WHY = "cannot go into a log: an integer is past the limit of 2^53 - 1."


def check_move(move: Move | None) -> None:
    if move is not None and _may_hold_a_number(type(move)) and _is_too_large(move):
        raise UnreadableMove(f"That move {_WHY}")


def check_event(event: Event) -> None:
    if _may_hold_a_number(type(event)) and _is_too_large(event):
        raise GameError(f"The event {type(event).__name__} {_WHY}")


def guarded_decide(game: Game[Any], initial: Any) -> Callable[[Any, int, Any], Steps[Any]]:
    """The game's `decide` for legal moves. It first checks the move, unless none can be too large."""

    def decide(state: Any, seat: int, move: Move) -> Steps[Any]:
        check_move(move)
        return game.decide(state, seat, move)

    return decide if _may_allow_a_large_move(game, initial) else game.decide


def guarded_plans(game: Game[Any], plans: Mapping[Any, Plan], size: int) -> Mapping[Any, Plan]:
    """The plans of the events that can be written. Each distinct event is checked once, if it need be."""

    def plan_of(key: Any) -> Plan:
        check_event((plan := plans[key]).event)
        return plan

    return Memo(plan_of, size) if any(map(_may_hold_a_number, game.events)) else plans


def _may_allow_a_large_move(game: Game[Any], initial: Any) -> bool:
    if not any(map(_may_hold_a_number, game.moves)):
        return False
    if game.all_moves is None:
        return True
    listed = list(islice(game.all_moves(initial), limits.LISTED_MOVES))
    return len(listed) == limits.LISTED_MOVES or _is_too_large(listed)


@cache
def _may_hold_a_number(kind: type[Struct]) -> bool:
    """A seat or a name is no such number: it is held to those that exist."""
    return any(not field.kind and not {*field.types} <= {str, bool, type(None)} for field in fields_of(kind))


def _is_too_large(value: object) -> bool:
    if isinstance(value, Struct):
        value = astuple(value)
    elif isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, list | tuple | frozenset):
        return any(map(_is_too_large, value))
    return isinstance(value, int) and abs(value) >= limits.INTEGER
