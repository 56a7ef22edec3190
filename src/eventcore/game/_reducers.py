"""`evolve`: what each type of event does to the state."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game._messages import Event
from eventcore.game._piles import Transfer

S = TypeVar("S")
E = TypeVar("E", bound=Event)

Reducer = Callable[[Any, Any], Any]


class Parts(Struct, frozen=True):
    """What an event does: it may move a card, and it may change the rest of the state."""

    transfer: Callable[[Any], Transfer | None] | None
    rest: Reducer | None


class Reducers(Generic[S]):
    """`evolve`: pure functions for each type of event. They never judge and never draw."""

    def __init__(self, table: Mapping[type[Event], Callable[[S, Any], S]] | None = None) -> None:
        self.table = dict(table or {})

    def on(self, *events: type[Event]) -> Callable[[Callable[[S, E], S]], Callable[[S, E], S]]:
        """Decorates the reducer of these events: `(state, event) -> state`."""

        def register(reducer: Callable[[S, E], S]) -> Callable[[S, E], S]:
            for event in events:
                self.table[event] = _joined(parts_of(self.table.get(event)).transfer, reducer)
            return reducer

        return register

    def transfers(
        self, *events: type[Event]
    ) -> Callable[[Callable[[E], Transfer | None]], Callable[[E], Transfer | None]]:
        """Decorates a function that says which card these events move: `(event) -> (card, source, target)`.

        The engine moves the card. Such an event may have a reducer too, for the rest of its effect, and
        that reducer must neither read nor change `state.cards`. The function may give None for an event that
        moves no card: with that same promise, replay is quicker.
        """

        def register(transfer: Callable[[E], Transfer | None]) -> Callable[[E], Transfer | None]:
            for event in events:
                self.table[event] = _joined(transfer, parts_of(self.table.get(event)).rest)
            return transfer

        return register

    def __call__(self, state: S, event: Event) -> S:
        return self.table[type(event)](state, event)


def _joined(transfer: Callable[[Any], Transfer | None] | None, rest: Reducer | None) -> Any:
    if transfer is None:
        return rest

    def whole(state: Any, event: Event) -> Any:
        if moved := transfer(event):
            state = replace(state, cards=state.cards.move(*moved))
        return state if rest is None else rest(state, event)

    vars(whole)["parts"] = Parts(transfer, rest)
    return whole


def parts_of(reducer: Reducer | None) -> Parts:
    return getattr(reducer, "parts", None) or Parts(None, reducer)
