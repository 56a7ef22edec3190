"""A game's rules under one choice of options and components, with the tables that are computed once."""

import operator
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial, reduce
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from eventcore._base import json as _json
from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import literal, unknown, visible, words
from eventcore._log.components import own_components, typed_components
from eventcore._log.entries import Entry
from eventcore._log.plans import Plan, plan_of
from eventcore.game import Chance, Event, Fact, Game, Move, Setup
from eventcore.game._defaults import default_standings, fields_by_seat, piles_of
from eventcore.game._game import CARD, WINS, change_of
from eventcore.game._messages import fields_of, is_blank, names_in, tag_of
from eventcore.game._notation import default_notation
from eventcore.game._open import check_filled_in

M = TypeVar("M", Move, Event)

_REMEMBERED = 20_000
_BLANK = "A secret is left blank, and a game with a seed knows them all."


def _from_numpy(value: object) -> object:
    """A scalar of an array library as the plain value that it equals."""
    if hasattr(value, "item") and not getattr(value, "shape", ()):
        return value.item()
    raise TypeError(f"a {type(value).__name__} is not a JSON value")


_encode = msgspec.json.Encoder(enc_hook=_from_numpy).encode


class _Checked(Struct, frozen=True):
    message: Any
    is_blank: bool


class Variant:
    """Shared by every match with the same set-up, whatever its players are called.

    Its tables only save time: each holds what a function of its key gives.
    """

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
        self.secretive = frozenset(kind for kind in (*game.moves, *game.events) if _has_a_secret(kind))
        """The kinds of move and event with a field that is secret, or was until then."""
        self.has_secret_moves = not self.secretive.isdisjoint(game.moves)
        self.passes_secret_cards = any(
            field.kind == "card" and field.seen_by is not None
            for kind in {*game.events} - self.chances
            for field in fields_of(kind)
        )
        """Whether cards are moved or shown in secret other than by chance, as in a draft."""
        self.narrows = self.passes_secret_cards or game.discloses is not None
        """Whether a player may know more of unseen cards than counting tells."""
        self.has_defaults = any(
            kind.__struct_defaults__ or any(field.is_mixed for field in fields_of(kind))
            for kind in (*game.moves, *game.events)
        )
        """Whether a move or an event has a field with a default, or holds a struct that may."""
        self.only_names = frozenset(filter(_has_only_names, game.moves))
        """The kinds of move that hold nothing but names, so never a huge number or an open field."""
        self.notation = game.notation or default_notation(game)
        self.entry_type = entry_type(game)
        self.decoder: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(self.entry_type)

        cards = piles_of(self.initial)
        self.names: dict[str, tuple[str, ...]] = {} if cards is None else {"card": cards.kinds}
        if game.names:
            self.names |= {kind: tuple(names) for kind, names in game.names(self.initial).items()}
        self.cards = frozenset(self.names.get("card", ()))
        self.kinds = {*game.moves, *game.events}
        self._checked: Memo[tuple[type, bytes], _Checked] = Memo(self._check, _REMEMBERED)
        self.plans = Memo(partial(plan_of, game.evolve, self.initial), _REMEMBERED)
        self.is_blank = Memo(is_blank, _REMEMBERED).__getitem__
        # A log's lines are decoded by type, so there a move or an event can be looked up by its value.
        # Each has two tables: for a game without a seed, where secrets may be blank, and for one with.
        self.logged_moves = {each: Memo(partial(self._logged, each), _REMEMBERED) for each in (False, True)}
        self.logged_plans = {
            each: Memo(partial(self._logged_plan, each), _REMEMBERED) for each in (False, True)
        }

    @cached_property
    def vocabulary(self) -> dict[str, dict[tuple[str, ...], str]]:
        return {kind: {words(name): name for name in names} for kind, names in self.names.items()}

    @cached_property
    def facts(self) -> tuple[str, ...]:
        """The name of each fact that a record may claim of a move."""
        game, standings = self.game, self.standings(self.initial, 0)
        names = [*(game.word_list.words if game.word_list else ()), CARD, WINS]
        names += (name for name, value in standings.items() if not isinstance(value, list))
        names += (change_of(name) for name, value in standings.items() if type(value) is int)
        names += (field.name for kind in game.moves for field in fields_of(kind) if field.kind != "seat")
        return tuple(dict.fromkeys(filter(None, (*names, *map(tag_of, (*game.moves, *game.events))))))

    @cached_property
    def stand_in(self) -> bool:
        """Whether the components are the game's own stand-ins."""
        own = self.game.components
        return bool(own and own.stand_in and self.components == own_components(self.game))

    def standings(self, state: Any, seat: int) -> Mapping[str, Fact]:
        if self.game.standings:
            return self.game.standings(state, seat)
        return default_standings(state, seat, self.seats, self._fields_by_seat)

    @cached_property
    def _fields_by_seat(self) -> tuple[str, ...]:
        """Told from this set-up and from one with another number of seats, if the game has one."""
        game, openings = self.game, [(self.initial, self.seats)]
        for players in game.players:
            with suppress(SetupError):
                other = game.initial(Setup(players, self.options, typed_components(game, self.components)))
                if (seats := players + len(game.extras(other) if game.extras else ())) != self.seats:
                    openings.append((other, seats))
                    break
        return fields_by_seat(openings)

    def count_draws(self, events: Iterable[Event]) -> int:
        return sum(map(self.chances.__contains__, map(type, events)))

    def well_formed(self, message: M, *, blanks: bool) -> M:
        """The move or event, if it is well typed and all that it names exists. Raises UnreadableMove.

        Constructors check nothing, and `Pop(True)` equals `Pop(1)`. So it is looked up by its JSON, which
        tells the two apart, and callers go on with the value that this returns.
        """
        if type(message) not in self.kinds:
            raise UnreadableMove(f"{literal(message)} is no move of {self.game.title}")
        try:
            checked = self._checked[type(message), _encode(message)]
        except msgspec.ValidationError as error:
            check_filled_in(message)
            raise _no_move(error) from None
        except (TypeError, UnicodeError, RecursionError) as error:
            raise _no_move(error) from None
        if checked.is_blank and not blanks:
            raise UnreadableMove(_BLANK)
        known: M = checked.message
        return known

    def move_from(self, members: Mapping[str, Any]) -> Move:
        """The move that a log writes with these members. Raises UnreadableMove."""
        try:
            move: Move = msgspec.convert(dict(members), reduce(operator.or_, self.game.moves))
        except (UnicodeError, RecursionError, msgspec.ValidationError) as error:
            raise _no_move(error) from None
        return move

    def _check(self, key: tuple[Any, bytes]) -> _Checked:
        kind, members = key[0], msgspec.json.decode(key[1])
        for name, field in zip(kind.__struct_encode_fields__, fields_of(kind), strict=True):
            if name in members and type(members[name]) not in field.types:
                members[name] = _as_declared(members[name], field.types)
        message = self._logged(True, msgspec.convert(members, kind))
        return _Checked(message, is_blank(message))

    def _logged(self, blanks: bool, message: M) -> M:
        """`well_formed` for a move or event whose types are known to be right."""
        if type(message) not in self.kinds:
            raise UnreadableMove(f"{literal(message)} is no move of {self.game.title}")
        if isinstance(message, Move):
            check_filled_in(message)
        try:
            _json.check_items(msgspec.to_builtins(msgspec.structs.astuple(message)))
        except _json.BadJson as error:
            raise _no_move(error) from None
        for kind, name in names_in(message):
            self.check_name(kind, name)
        if not blanks and type(message) in self.secretive and is_blank(message):
            raise UnreadableMove(_BLANK)
        return message

    def _logged_plan(self, blanks: bool, event: Event) -> Plan:
        return self.plans[self._logged(blanks, event)]

    def check_name(self, kind: str, value: Any) -> None:
        if isinstance(value, tuple):
            for item in value:
                self.check_name(kind, item)
        elif kind == "seat":
            if value is not None and not 0 <= value < self.seats:
                raise UnreadableMove(f"There is no seat {value}: they run from 0 to {self.seats - 1}.")
        elif value is not None and value not in self.names.get(kind, ()):
            raise UnreadableMove(unknown(kind, value, self.names.get(kind, ())))


def _has_a_secret(kind: Any) -> bool:
    return any(field.seen_by is not None or field.disclosed for field in fields_of(kind))


def _has_only_names(kind: Any) -> bool:
    return not any(each.kind in (None, "seat") or each.many or each.is_mixed for each in fields_of(kind))


def _no_move(error: Exception) -> UnreadableMove:
    return UnreadableMove(f"That is no move of this game: {visible(str(error))}.")


def _as_declared(value: object, types: tuple[type, ...]) -> object:
    """The equal value of the declared type, if there is one: 1 for a seat that was given as True or 1.0."""
    if isinstance(value, list):
        return [_as_declared(item, types) for item in value]
    if isinstance(value, int | float) and type(value) not in types:
        return next((kind(value) for kind in (int, bool) if kind in types and kind(value) == value), value)
    return value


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


def pinned_options(game: Game[Any], chosen: Mapping[str, str]) -> dict[str, str]:
    """The options as a header holds them, with the defaults written out."""
    values = ((option, chosen.get(option.name, option.values[0])) for option in game.options)
    return {o.name: value for o, value in values if not (o.later and value == (o.absent or o.values[0]))}


def variant_for(game: Game[Any], players: int, options: Mapping[str, str], components: Any) -> Variant:
    """The shared variant for a set-up. Raises SetupError."""
    # Through the canonical form, so that no game can come to depend on the order of keys.
    return _variant(game, players, _json.canonical((options, components)))


@lru_cache(maxsize=32)
def _variant(game: Game[Any], players: int, pinned: bytes) -> Variant:
    return Variant(game, players, *msgspec.json.decode(pinned))
