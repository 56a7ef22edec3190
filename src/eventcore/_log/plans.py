"""What each event does to a state, worked out once, and the loop that applies known events."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import astuple, replace

from eventcore._base import json as _json
from eventcore._base.errors import GameError
from eventcore.game import Chance, Event, Reducers
from eventcore.game._piles import PreparedTransfer
from eventcore.game._reducers import Parts, Reducer, parts_of


class Plan(Struct, frozen=True, gc=False):
    """What an event does, worked out once for all games that have that very event."""

    event: Event
    transfer: PreparedTransfer | None
    """The card that it moves, if it declares one."""
    reducer: Reducer | None
    """All else that it does."""
    needs_cards: bool
    """Whether the reducer may look at the cards. One that has declared its transfer does not."""
    draws: int
    """1 for an outcome of chance, and else 0."""


def plan_of(evolve: Reducers[Any], initial: Any, key: Event | tuple[Any, ...]) -> Plan:
    """The plan of an event. An outcome of chance may be given as `(type, seat, value)`, a cheaper key.

    Raises GameError if the event has no reducer, or would make the log unreadable, as a huge number does.
    """
    event: Event = key[0](*key[1:]) if isinstance(key, tuple) else key
    if type(event) not in evolve.table:
        raise GameError(f"{type(event).__name__} has no reducer. Give it `on`, `transfers` or `shows`.")
    try:
        _json.check_items(to_builtins(astuple(event)))
    except _json.BadJson as error:
        raise GameError(f"The game's {type(event).__name__} cannot go into a log: {error}.") from None
    parts = parts_of(evolve.table[type(event)])
    if parts.shown:
        parts = Parts(rest=evolve.table[type(event)])
    transfer = parts.transfer and parts.transfer(event)
    prepared = initial.cards._prepare(transfer) if transfer else None
    return Plan(event, prepared, parts.rest, parts.transfer is None, int(isinstance(event, Chance)))


def apply_events(plans: Mapping[Any, Plan], state: Any, events: Iterable[Event]) -> tuple[Any, int]:
    """The state after the events, and their number of draws.

    Transfers are saved up, and made together only when a reducer could look at the cards.
    """
    draws = 0
    saved: list[PreparedTransfer] = []
    for plan in map(plans.__getitem__, events):
        draws += plan.draws
        if plan.transfer is not None:
            saved.append(plan.transfer)
        elif plan.needs_cards and saved:
            state, saved = replace(state, cards=state.cards._move_each(saved)), []
        if (reducer := plan.reducer) is not None:
            state = reducer(state, plan.event)
    return replace(state, cards=state.cards._move_each(saved)) if saved else state, draws
