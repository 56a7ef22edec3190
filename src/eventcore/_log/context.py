"""What follows from a header: the game, its variant, the names of the seats and the stream of draws."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from eventcore._base import json as _json
from eventcore._base import limits
from eventcore._base.errors import SetupError, UsageError
from eventcore._base.text import caseless, name_fault, quote, unknown
from eventcore._log.components import own_components, pinned
from eventcore._log.entries import Entry, key_of_seed
from eventcore._log.header import COMPONENTS, FORMAT, Header, as_keys, keys_by_name
from eventcore._log.registry import find_game
from eventcore._log.start import Start, read_start, starting_state, with_every_pile
from eventcore._log.stream import Stream
from eventcore._log.variant import Variant, check_options, pinned_options, variant_for
from eventcore.game import Game, Terms
from eventcore.game._unfollowed import follows_cards

_OTHER_BOX = (
    "If your box has it, the box differs from our stand-ins: describe it in a file, "
    "and add a line such as 'components: our-box.toml'."
)


class MatchContext:
    """A match's header, and all that follows from it. Only a fresh seed or an upgrade makes another.

    A log's `context` is that of its next entry. For the rules of an earlier one, use `of_entry`.
    """

    # What each move reads is in a slot. With cached properties, any other attribute is slower to reach.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "game",
        "is_view",
        "keys",
        "names",
        "plans",
        "seats",
        "stream",
        "variant",
    )

    def __init__(self, header: Header, game: Game[Any]) -> None:
        """Raises SetupError for a header that makes no sense."""
        self.header = header
        self.game = game
        self.variant: Variant = variant_for(game, len(header.players), header.options, header.components)
        self.plans = self.variant.plans
        self.may_be_older = self.variant.has_defaults
        """Whether the log so far can hold an `OlderEntry`."""
        self.names = header.players + self.variant.extras
        _check_names(self.names, len(header.players))
        if len(header.entropy) not in (0, len(header.players)) or (header.entropy and not header.commitment):
            raise SetupError(
                "Entropy is either empty or, in a game with a seed, one string for each player. "
                "A player who gives none, such as a bot, has the empty string."
            )
        self.is_view = header.viewer is not UNSET
        if isinstance(header.viewer, int) and header.viewer >= len(header.players):
            raise SetupError(f"The viewer is seat {header.viewer}, and there is no such player.")
        if self.is_view and header.seed is not None:
            raise SetupError("The header names a viewer, but a view holds no seed.")
        if header.assumed is not UNSET:
            _check_assumed(header, game)
        self._first: MatchContext | None = None
        self._upgrade: tuple[int, MatchContext] | None = None
        """The entry that brought this revision, and the context before it."""
        self.seats = {name: seat for seat, name in enumerate(header.players)}
        self.keys = {} if header.keys is UNSET else keys_by_name(header)
        self.stream = None if header.seed is None else Stream(header.seed, header.entropy)
        self.key = header.key
        self.initial = self.variant.initial
        """The state before the deal, in the revision that the header names."""
        if header.position is not UNSET:
            self.initial = starting_state(self.variant, self.terms, header.position)
            if header.commitment and not follows_cards(self.initial):
                raise SetupError("A game with a seed knows where its cards are, and this position does not.")

    @property
    def first(self) -> "MatchContext":
        """The context with which the log began."""
        return self._first or self

    def after(self, entry: Entry) -> "MatchContext":
        """The context of the entries that follow this one. Raises SetupError for a bad upgrade."""
        revision = entry.ruling.revision if entry.ruling else None
        if entry.seed is None and revision is None:
            return self
        context, header = copy(self), self.header
        context._first = self.first
        if entry.seed is not None:
            context.stream, context.key = Stream(entry.seed, header.entropy), key_of_seed(entry.seed)
        if revision is not None:
            context.variant, context._upgrade = self.variant_of(revision), (entry.n, self)
            context.game, context.plans = context.variant.game, context.variant.plans
            context.may_be_older |= context.variant.has_defaults
            vars(context).pop("terms", None)
        return context

    def variant_of(self, revision: int) -> Variant:
        """The same set-up under that revision of the rules. Raises SetupError."""
        header = self.header
        return variant_for(
            find_game(header.game, revision), len(header.players), header.options, header.components
        )

    def of_entry(self, n: int) -> "MatchContext":
        """A context with the revision under which entry `n` was made. For an upgrade, that is the old one."""
        return self._upgrade[1].of_entry(n) if self._upgrade and n <= self._upgrade[0] else self

    def of_kind(self, kind: type) -> "MatchContext":
        """A context with the newest revision so far that has this kind of move or event, if any has."""
        return self._upgrade[1].of_kind(kind) if self._upgrade and kind not in self.variant.kinds else self

    @property
    def assumed(self) -> tuple[str, ...]:
        """What the game's record left open: "components", and the names of options."""
        return self.header.assumed or ()

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.names, self.variant.vocabulary, _OTHER_BOX if COMPONENTS in self.assumed else "")

    @property
    def passes_omitted(self) -> bool:
        """Whether this is, or was made from, a record that leaves its passes out."""
        return self.header.meta.get("passes") == "omitted" and self.game.pass_move is not None

    def is_omitted_pass(self, entry: Entry) -> bool:
        noted = entry.as_noted
        return bool(
            noted and noted.assumed and not noted.move and entry.move == self.of_entry(entry.n).game.pass_move
        )

    def under(self, options: Mapping[str, str]) -> "MatchContext":
        """The same set-up under other options, without a seed. Raises SetupError."""
        game = self.first.game
        header = replace(
            self.header,
            options=self.first.variant.options | check_options(game, options),
            assumed=tuple(name for name in self.assumed if name not in options) or UNSET,
            seed=None,
            commitment=None,
            entropy=(),
            keys=UNSET,
            viewer=UNSET,
        )
        return MatchContext(header.sealed(), game)

    def seat_of(self, name: str, *, extras: bool = False) -> int:
        """The seat of a player, by name in any case or as `@1`. Raises UsageError.

        With `extras`, the seats that the game plays itself can be named too.
        """
        seat = self.seats.get(name)
        if seat is not None:
            return seat
        names = self.names if extras else self.header.players
        for spellings in ([*map(caseless, names)], [f"@{seat + 1}" for seat in range(len(names))]):
            if caseless(str(name)) in spellings:
                return spellings.index(caseless(str(name)))
        raise UsageError(unknown("player", name, names))


def new_context(
    game: Game[Any],
    players: Sequence[str],
    *,
    seed: str | None,
    options: Mapping[str, str] | None = None,
    components: Mapping[str, Any] | Struct | None = None,
    entropy: Sequence[str] = (),
    meta: Mapping[str, Any] | None = None,
    position: Start | None = None,
    keys: Mapping[str, str] | None = None,
) -> MatchContext:
    """The context of a new match, with every default written into its header. Raises SetupError.

    A game without a seed was played elsewhere, so its header also says which of those were only assumed.
    """
    for what, listed in (("players", players), ("entropy", entropy)):
        if not (isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed)):
            raise SetupError(f"Give the {what} as a list of strings in the order of the seats.")
    for given in (options, meta):
        if given is not None and not isinstance(given, Mapping):
            raise SetupError("Give the options, and any meta, as a dict.")
    texts = "".join((*players, *entropy, seed or ""))
    _check_writable("players, seed or entropy", texts)
    if meta:
        _check_writable("meta", dict(meta))
    header = Header(
        format=FORMAT,
        game=game.id,
        revision=game.revision,
        players=tuple(players),
        options=pinned_options(game, check_options(game, options or {})),
        components=own_components(game) if components is None else pinned(game, components),
        seed=seed,
        commitment=None,
        entropy=tuple(entropy),
        meta=msgspec.json.decode(_json.canonical(dict(meta))) if meta else {},
    )
    if seed is None:
        assumed = [COMPONENTS] if components is None and game.components and game.components.stand_in else []
        assumed += [option.name for option in game.options if option.name not in (options or ())]
        header = replace(header, assumed=tuple(assumed) or UNSET)
    if position is not None and position not in ({}, [], ()):
        usual = MatchContext(replace(header, seed=None, entropy=()), game)
        stated = read_start(usual.variant, usual.terms, position)
        if seed is not None:
            stated = with_every_pile(usual.variant, usual.terms, stated)
        header = replace(header, position=tuple(sorted(stated, key=lambda each: (each.seat or 0, each.fact))))
    if keys is not None:
        header = replace(header, keys=as_keys(players, keys) or UNSET)
    # The components are most of what the two hashes cover, and the game's own are encoded only once.
    hashed = replace(header, components=_own_encoded(game)) if components is None else header
    hashed = replace(hashed, commitment=hashed.right_commitment())
    header = replace(header, commitment=hashed.commitment, hash=hashed.right_hash())
    # A view's header is a little longer than its log's, and must be readable too.
    may_be_long = meta or position or keys or components is not None or len(texts) > limits.TEXT_LENGTH
    if may_be_long and len(header.dumps()) > limits.LINE_BYTES - 64:
        raise SetupError("The header would be past the limit of 1 MiB for a line.")
    return MatchContext(header, game)


def _check_assumed(header: Header, game: Game[Any]) -> None:
    if header.commitment or not header.assumed:
        raise SetupError("Only a log that was made from a record has `assumed`, which is never empty.")
    known = [COMPONENTS] * bool(game.components) + [option.name for option in game.options]
    for name in header.assumed:
        if name not in known:
            raise SetupError(f"The header's `assumed`: {unknown('option', name, known)}")


def _check_writable(what: str, value: object) -> None:
    try:
        _json.check(value, depth=2)
    except _json.BadJson as error:
        raise SetupError(f"The {what} cannot go into a log: {error}.") from None


@cache
def _own_encoded(game: Game[Any]) -> Any:
    return msgspec.Raw(_json.canonical(own_components(game)))


@lru_cache(maxsize=64)
def _check_names(names: tuple[str, ...], players: int) -> None:
    """The games of an archive mostly share their names, which are then checked only once."""
    taken: dict[str, str] = {}
    for seat, name in enumerate(names):
        if fault := name_fault(name):
            raise SetupError(f"Players: {fault}.")
        if (lowered := caseless(name)) in taken:
            if seat >= players:
                raise SetupError(f"No player may be named {name}: the game itself plays that seat.")
            raise SetupError(f"The players {quote(taken[lowered])} and {quote(name)} have the same name.")
        taken[lowered] = name
