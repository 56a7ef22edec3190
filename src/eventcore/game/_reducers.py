"""`evolve`: what each type of event does to the state, and the fast way to do it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from eventcore.game._messages import Chance, Event
from eventcore.game._piles import Pile, Piles

S = TypeVar("S")
E = TypeVar("E", bound=Event)

# A card, or None for an unseen one; the pile that it leaves; and the pile that it goes to.
Transfer = tuple[str | None, Pile, Pile]
Reducer = Callable[[Any, Any], Any]

# An event and what it does, worked out once: what its transfer adds to the counts of the piles, or 0; the
# rest of its effect, if any; all of its effect, for when addition will not do; and its number of draws.
Plan = tuple[Event, int, Reducer | None, Reducer, int]


class Reducers(Generic[S]):
    """`evolve`: pure functions for each type of event. They never judge and never draw."""

    def __init__(self, table: Mapping[type[Event], Callable[[S, Any], S]] | None = None) -> None:
        self.table = dict(table or {})

    def on(self, *events: type[Event]) -> Callable[[Callable[[S, E], S]], Callable[[S, E], S]]:
        """Decorates the reducer of these events: `(state, event) -> state`."""

        def register(reducer: Callable[[S, E], S]) -> Callable[[S, E], S]:
            for event in events:
                self.table[event] = _joined(_parts(self.table.get(event))[0], reducer)
            return reducer

        return register

    def transfers(self, *events: type[Event]) -> Callable[[Callable[[E], Transfer]], Callable[[E], Transfer]]:
        """Decorates a function that says which card these events move: `(event) -> (card, source, target)`.

        The engine moves the card. Such an event may have a reducer too, for the rest of its effect, and
        that reducer must neither read nor change `state.cards`.
        """

        def register(transfer: Callable[[E], Transfer]) -> Callable[[E], Transfer]:
            for event in events:
                self.table[event] = _joined(transfer, _parts(self.table.get(event))[1])
            return transfer

        return register

    def __call__(self, state: S, event: Event) -> S:
        return self.table[type(event)](state, event)


def _joined(transfer: Callable[[Any], Transfer] | None, rest: Reducer | None) -> Any:
    if transfer is None:
        return rest

    def whole(state: Any, event: Event) -> Any:
        state = replace(state, cards=state.cards.move(*transfer(event)))
        return state if rest is None else rest(state, event)

    vars(whole)["parts"] = transfer, rest
    return whole


def _parts(reducer: Reducer | None) -> tuple[Callable[[Any], Transfer] | None, Reducer | None]:
    return getattr(reducer, "parts", (None, reducer))


def plan_of(evolve: Reducers[Any], initial: Any, key: Event | tuple[Any, ...]) -> Plan:
    """The plan of an event. An outcome of chance may be given as its type and fields, a cheaper key."""
    event: Event = key if isinstance(key, Event) else key[0](*key[1:])
    whole = evolve.table[type(event)]
    transfer, rest = _parts(whole)
    step = initial.cards._layout.steps[transfer(event)] if transfer else 0
    return event, step, rest, whole, int(isinstance(event, Chance))


def fold_events(plans: Mapping[Any, Plan], state: Any, events: Iterable[Event]) -> tuple[Any, int]:
    """The state after the events, and their number of draws.

    Transfers are summed on the side, and put into the state only when something could look at them.
    """
    draws, cards = 0, getattr(state, "cards", None)
    counts, below_zero = (cards._counts, cards._layout.below_zero) if isinstance(cards, Piles) else (0, 0)
    in_state = counts
    for event in events:
        _, step, rest, whole, drawn = plans[event]
        draws += drawn
        if step and not (moved := counts + step) & below_zero:
            counts = moved
            if rest is not None:
                state = rest(state, event)
        else:
            state = whole(state if counts is in_state else _with_counts(state, counts), event)
            counts = in_state = state.cards._counts if below_zero else 0
    return state if counts is in_state else _with_counts(state, counts), draws


def _with_counts(state: Any, counts: int) -> Any:
    return replace(state, cards=Piles(state.cards._layout, counts, state.cards._pools))
