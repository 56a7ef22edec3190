"""The first line of a log, and the frame that it gives a match."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from eventcore import _json
from eventcore import _limits as limits
from eventcore._chance import Stream
from eventcore._components import own_components, pinned
from eventcore._errors import SetupError
from eventcore._log.entries import Hash, Index, line_hash
from eventcore._rulebook import Rulebook, check_options, rulebook_for
from eventcore._text import fold, name_fault, quote
from eventcore.game import Game, Terms

FORMAT: Literal["eventcore/1"] = "eventcore/1"

Viewer = int | Literal["public"]

_encode = msgspec.json.Encoder(order="deterministic").encode


class Header(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Pins everything that judges the game."""

    format: Literal["eventcore/1"]
    game: str
    revision: Index
    players: tuple[str, ...]
    options: dict[str, str]
    components: dict[str, Any]
    seed: str | None
    commitment: Hash | None
    entropy: tuple[str, ...]
    meta: dict[str, Any]
    viewer: Index | Literal["public"] | UnsetType = UNSET
    hash: Hash | UnsetType = UNSET

    def __repr__(self) -> str:
        return f"<Header of {self.game}>"

    def __rich_repr__(self) -> Iterator[Any]:  # type: ignore[override]
        yield self.game

    @property
    def key(self) -> str:
        return "" if self.seed is None else sha256(f"eventcore/1 key {self.seed}".encode()).hexdigest()

    @property
    def holds_receipts(self) -> bool:
        """Whether this is a view of a seeded log, whose hashes it keeps but cannot check."""
        return self.seed is None and self.commitment is not None and self.viewer is not UNSET

    def right_commitment(self) -> str | None:
        if self.seed is None:
            return None
        bound = ("game", "revision", "players", "options", "components", "seed")
        content = _json.canonical({name: getattr(self, name) for name in bound})
        return sha256(b"eventcore/1 commitment " + content).hexdigest()

    def right_hash(self) -> str:
        return line_hash(self.key, "", replace(self, hash=UNSET))

    def sealed(self) -> Header:
        return replace(self, hash=self.right_hash())

    def dumps(self) -> bytes:
        return _encode(self) + b"\n"


class Frame:
    """What stays the same throughout a match: its header, and all that follows from it."""

    def __init__(self, header: Header, game: Game[Any]) -> None:
        """Raises SetupError for a header that makes no sense."""
        self.header = header
        self.game = game
        self.rulebook: Rulebook = rulebook_for(game, len(header.players), header.options, header.components)
        self.names = header.players + self.rulebook.extras
        _check_names(self.names, len(header.players))
        if len(header.entropy) not in (0, len(header.players)) or (header.entropy and not header.commitment):
            raise SetupError("Entropy is either empty or, in a game with a seed, one string for each player.")
        self.is_view = header.viewer is not UNSET
        if isinstance(header.viewer, int) and header.viewer >= len(header.players):
            raise SetupError(f"The viewer is seat {header.viewer}, and there is no such player.")
        if self.is_view and header.seed is not None:
            raise SetupError("The header names a viewer, but a view holds no seed.")
        self.seats = {name: seat for seat, name in enumerate(header.players)}
        self.stream = None if header.seed is None else Stream(header.seed, header.entropy)

    @cached_property
    def key(self) -> str:
        return self.header.key

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.names, self.rulebook.vocabulary)


def new_frame(
    game: Game[Any],
    players: Sequence[str],
    *,
    seed: str | None,
    options: Mapping[str, str] | None = None,
    components: Mapping[str, Any] | Struct | None = None,
    entropy: Sequence[str] = (),
    meta: Mapping[str, Any] | None = None,
) -> Frame:
    """The frame of a new match, with every default written into its header. Raises SetupError."""
    for listed in (players, entropy):
        if not (isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed)):
            raise SetupError(
                "Give the players, and any entropy, as a list of strings in the order of the seats."
            )
    for given in (options, meta):
        if given is not None and not isinstance(given, Mapping):
            raise SetupError("Give the options, and any meta, as a dict.")
    texts = "".join((*players, *entropy, seed or ""))
    for what, value in (("players, seed or entropy", texts), ("meta", dict(meta) if meta else None)):
        try:
            _json.check(value, depth=2)
        except _json.BadJson as error:
            raise SetupError(f"The {what} cannot go into a log: {error}.") from None
    header = Header(
        format=FORMAT,
        game=game.id,
        revision=game.revision,
        players=tuple(players),
        options={option.name: option.values[0] for option in game.options}
        | check_options(game, options or {}),
        components=own_components(game) if components is None else pinned(game, components),
        seed=seed,
        commitment=None,
        entropy=tuple(entropy),
        meta=msgspec.json.decode(_json.canonical(dict(meta))) if meta else {},
    )
    # The components are most of what the two hashes cover, and the game's own are encoded only once.
    hashed = replace(header, components=_own_encoded(game)) if components is None else header
    hashed = replace(hashed, commitment=hashed.right_commitment())
    header = replace(header, commitment=hashed.commitment, hash=hashed.right_hash())
    # A view's header is a little longer than its log's, and must be readable too.
    may_be_long = meta or components is not None or len(texts) > limits.TEXT_LENGTH
    if may_be_long and len(header.dumps()) > limits.LINE_BYTES - 64:
        raise SetupError("The header would be past the limit of 1 MiB for a line.")
    return Frame(header, game)


@cache
def _own_encoded(game: Game[Any]) -> Any:
    return msgspec.Raw(_json.canonical(own_components(game)))


def _check_names(names: tuple[str, ...], players: int) -> None:
    taken: dict[str, str] = {}
    for seat, name in enumerate(names):
        if fault := name_fault(name):
            raise SetupError(f"Players: {fault}.")
        if (folded := fold(name)) in taken:
            if seat >= players:
                raise SetupError(f"No player may be named {name}: the game itself plays that seat.")
            raise SetupError(f"The players {quote(taken[folded])} and {quote(name)} have the same name.")
        taken[folded] = name
