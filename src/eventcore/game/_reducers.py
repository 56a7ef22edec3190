"""`evolve`: what each type of event does to the state."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from eventcore.game._messages import Event
from eventcore.game._piles import Pile, Transfer

if TYPE_CHECKING:
    # A default lets a bare `Game` or `Reducers()` pass a strict check. `typing` has one from Python 3.13.
    import typing_extensions

    S = typing_extensions.TypeVar("S", default=Any)
else:
    S = TypeVar("S")

Reducer = Callable[[Any, Any], Any]

# A card or several, with None for what was not seen, and the pile in which they lie.
Shown = tuple[str | Sequence[str | None] | None, Pile]


class Parts(Struct, frozen=True):
    """What an event does: it may show cards, move a card, and change the rest of the state, in that order."""

    shown: Callable[[Any], Shown | None] | None = None
    transfer: Callable[[Any], Transfer | None] | None = None
    rest: Reducer | None = None


class Reducers(Generic[S]):
    """`evolve`: pure functions for each type of event. They never judge and never draw."""

    def __init__(self, table: Mapping[type[Event], Callable[[S, Any], S]] | None = None) -> None:
        self.table = dict(table or {})

    def on(self, *events: type[Event]) -> Callable[[Callable[[S, Any], S]], Callable[[S, Any], S]]:
        """Decorates the reducer of these events: `(state, event) -> state`."""

        def register(reducer: Callable[[S, Any], S]) -> Callable[[S, Any], S]:
            self._give(events, rest=reducer)
            return reducer

        return register

    def transfers(
        self, *events: type[Event]
    ) -> Callable[[Callable[[Any], Transfer | None]], Callable[[Any], Transfer | None]]:
        """Decorates a function that says which card these events move: `(event) -> (card, source, target)`.

        The engine moves the card. Such an event may have a reducer too, for the rest of its effect, and
        that reducer must neither read nor change `state.cards`. The function may give None where no card
        moves. That is worth declaring: replay is quicker if it knows that a reducer leaves the cards alone.
        """

        def register(transfer: Callable[[Any], Transfer | None]) -> Callable[[Any], Transfer | None]:
            self._give(events, transfer=transfer)
            return transfer

        return register

    def shows(
        self, *events: type[Event]
    ) -> Callable[[Callable[[Any], Shown | None]], Callable[[Any], Shown | None]]:
        """Decorates a function that says which cards these events show: `(event) -> (card or cards, pile)`.

        The cards stay where they are, and are no longer unseen to those who see the event's field.
        The function gives None if the pile is itself a secret that was not seen.
        """

        def register(shown: Callable[[Any], Shown | None]) -> Callable[[Any], Shown | None]:
            self._give(events, shown=shown)
            return shown

        return register

    def __call__(self, state: S, event: Event) -> S:
        return self.table[type(event)](state, event)

    def _give(self, events: Sequence[type[Event]], **part: Any) -> None:
        for event in events:
            self.table[event] = _joined(replace(parts_of(self.table.get(event)), **part))


def _joined(parts: Parts) -> Any:
    """One reducer that does all three. It keeps them as an attribute, so that the fold can run them apart."""
    shown, transfer, rest = parts.shown, parts.transfer, parts.rest
    if shown is None and transfer is None:
        return rest

    def whole(state: Any, event: Event) -> Any:
        if shown is not None and (seen := shown(event)):
            cards, pile = seen
            cards = (cards,) if isinstance(cards, str) else cards or ()
            state = replace(state, cards=state.cards.show(pile, cards))
        if transfer is not None and (moved := transfer(event)):
            state = replace(state, cards=state.cards.move(*moved))
        return state if rest is None else rest(state, event)

    vars(whole)["parts"] = parts
    return whole


def parts_of(reducer: Reducer | None) -> Parts:
    """What a reducer was joined from. One that declares nothing is all `rest`."""
    return getattr(reducer, "parts", None) or Parts(rest=reducer)
