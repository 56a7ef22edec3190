"""A game's rules under one choice of options and components, with the tables that are computed once."""

import operator
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial, reduce
from typing import Any, TypeVar

import msgspec

from eventcore import _json
from eventcore._components import own_components, typed_components
from eventcore._errors import SetupError, UnreadableMove
from eventcore._log.entries import Entry
from eventcore._memo import Memo
from eventcore._text import quote, unknown, visible, words
from eventcore.game import Chance, Event, Fact, Game, Move, Setup
from eventcore.game._defaults import default_notation, default_standings, piles_of
from eventcore.game._messages import fields_of, is_blank
from eventcore.game._reducers import Plan, plan_of

M = TypeVar("M", Move, Event)

_REMEMBERED = 20_000


class Rulebook:
    """Shared by every match with the same set-up, whatever its players are called."""

    def __init__(self, game: Game[Any], players: int, options: Mapping[str, str], components: Any) -> None:
        if players not in game.players:
            counts = " to ".join(map(str, dict.fromkeys((game.players[0], game.players[-1]))))
            raise SetupError(f"{game.title} is for {counts} players, not {players}.")
        self.game = game
        self.players = players
        self.options = {o.name: o.absent or o.values[0] for o in game.options} | check_options(game, options)
        self.components = components
        self.initial = game.initial(Setup(players, self.options, typed_components(game, components)))
        self.extras = game.extras(self.initial) if game.extras else ()
        self.seats = players + len(self.extras)
        self.reducers = game.evolve.table
        self.chances = frozenset(event for event in game.events if issubclass(event, Chance))
        self.notation = game.notation or default_notation(game)
        self.entry_type = entry_type(game)
        self.decoder = msgspec.json.Decoder(self.entry_type)

        cards = piles_of(self.initial)
        self.names: dict[str, tuple[str, ...]] = {} if cards is None else {"card": cards.kinds}
        if game.names:
            self.names |= {kind: tuple(names) for kind, names in game.names(self.initial).items()}
        # The moves, with no secret blank, that `vet` has passed. Each maps to itself.
        self.vetted: dict[Any, Any] = {}
        self._vetted_events: dict[Any, Any] = {}
        self.plans = Memo(partial(plan_of, game.evolve, self.initial), _REMEMBERED)
        # The same for events from outside, which must pass `vet` first. By whether blanks pass.
        self.vetted_plans = {
            each: Memo(partial(self._vetted_plan, each), _REMEMBERED) for each in (False, True)
        }

    @cached_property
    def vocabulary(self) -> dict[str, dict[tuple[str, ...], str]]:
        return {kind: {words(name): name for name in names} for kind, names in self.names.items()}

    @cached_property
    def stand_in(self) -> bool:
        """Whether the components are the game's own stand-ins."""
        own = self.game.components
        return bool(own and own.stand_in and self.components == own_components(self.game))

    def standings(self, state: Any, seat: int) -> Mapping[str, Fact]:
        if self.game.standings:
            return self.game.standings(state, seat)
        return default_standings(state, seat, self.seats)

    def count_draws(self, events: Iterable[Event]) -> int:
        return sum(map(self.chances.__contains__, map(type, events)))

    def vet(self, message: M, *, blanks: bool) -> M:
        """The move or event, if it is well typed and all that it names exists. Raises UnreadableMove.

        Constructors check nothing and `True == 1`, so callers go on with the value that this returns.
        """
        vetted = self.vetted if isinstance(message, Move) else self._vetted_events
        try:
            known: M | None = vetted.get(message)
            if known is not None:
                return known
            if type(message) not in self.reducers and type(message) not in self.game.moves:
                raise UnreadableMove(f"{quote(repr(message))} is no move of {self.game.title}")
            plain = msgspec.to_builtins(message)
            _json.check(plain)
            message = msgspec.convert(plain, type(message))
        except (TypeError, msgspec.ValidationError, _json.BadJson) as error:
            raise UnreadableMove(f"That is no move of this game: {visible(str(error))}.") from None
        for field in fields_of(type(message)):
            if field.kind:
                self.vet_name(field.kind, getattr(message, field.name))
        if is_blank(message):
            if not blanks:
                raise UnreadableMove("A secret is left blank, and a game with a seed knows them all.")
        else:
            if len(vetted) >= _REMEMBERED:
                vetted.clear()
            vetted[message] = message
        return message

    def _vetted_plan(self, blanks: bool, event: Event) -> Plan:
        return self.plans[self.vet(event, blanks=blanks)]

    def vet_name(self, kind: str, value: Any) -> None:
        if isinstance(value, tuple):
            for item in value:
                self.vet_name(kind, item)
        elif kind == "seat":
            if value is not None and not 0 <= value < self.seats:
                raise UnreadableMove(f"There is no seat {value}: they run from 0 to {self.seats - 1}.")
        elif value is not None and value not in self.names.get(kind, ()):
            raise UnreadableMove(unknown(kind, value, self.names.get(kind, ())))


def entry_type(game: Game[Any]) -> Any:
    """The type of an entry in this game's logs."""
    generic: Any = Entry
    return generic[reduce(operator.or_, game.moves), reduce(operator.or_, game.events)]


def check_options(game: Game[Any], options: Mapping[str, str]) -> dict[str, str]:
    """The options, if the game has them and their values. Raises SetupError."""
    known = {option.name: option.values for option in game.options}
    for name, value in options.items():
        if name not in known:
            raise SetupError(unknown(f"{game.title} option", name, known))
        if value not in known[name]:
            raise SetupError(unknown(f"{name} value", value, known[name]))
    return dict(options)


def rulebook_for(game: Game[Any], players: int, options: Mapping[str, str], components: Any) -> Rulebook:
    """The shared rulebook for a set-up. Raises SetupError."""
    return _rulebook(game, players, msgspec.json.encode((options, components)))


@lru_cache(maxsize=64)
def _rulebook(game: Game[Any], players: int, pinned: bytes) -> Rulebook:
    # Through the canonical form, so that no game can come to depend on the order of keys.
    return Rulebook(game, players, *msgspec.json.decode(_json.canonical(msgspec.json.decode(pinned))))
