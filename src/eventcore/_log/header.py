"""The first line of a log."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from eventcore._base import json as _json
from eventcore._base.ed25519 import key_fault
from eventcore._base.errors import SetupError
from eventcore._base.text import caseless, name_fault, quote
from eventcore._log.entries import Hash, Index, Integer, key_of_seed, line_hash

FORMAT: Literal["eventcore/1"] = "eventcore/1"

# In a header's `assumed`, this stands for the box. Any other item is the name of an option.
COMPONENTS = "components"

Viewer = int | Literal["public"]

_encode = msgspec.json.Encoder(order="deterministic").encode


class Stated(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """One part of the position from which a game begins: a seat's fact, or the cards of a pile."""

    seat: Index | None = None
    fact: str
    value: bool | Integer | str | tuple[str, ...]


class Key(Struct, frozen=True, forbid_unknown_fields=True):
    """Somebody's Ed25519 public key, in hex."""

    name: str
    key: str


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
    position: tuple[Stated, ...] | UnsetType = UNSET
    assumed: tuple[str, ...] | UnsetType = UNSET
    keys: tuple[Key, ...] | UnsetType = UNSET
    viewer: Index | Literal["public"] | UnsetType = UNSET
    hash: Hash | UnsetType = UNSET

    def __repr__(self) -> str:
        return f"<Header of {self.game}>"

    def __rich_repr__(self) -> Iterator[Any]:  # type: ignore[override]
        yield self.game

    @property
    def key(self) -> str:
        return key_of_seed(self.seed)

    @property
    def holds_receipts(self) -> bool:
        """Whether this is a view of a seeded log, whose hashes it keeps but cannot check."""
        return self.seed is None and self.commitment is not None and self.viewer is not UNSET

    def right_commitment(self) -> str | None:
        if self.seed is None:
            return None
        bound = ("game", "revision", "players", "options", "components", "seed")
        position = {} if self.position is UNSET else {"position": self.position}
        content = _json.canonical({name: getattr(self, name) for name in bound} | position)
        return sha256(b"eventcore/1 commitment " + content).hexdigest()

    def right_hash(self) -> str:
        return line_hash(self.key, "", replace(self, hash=UNSET))

    def sealed(self) -> Header:
        return replace(self, hash=self.right_hash())

    def dumps(self) -> bytes:
        return _encode(self) + b"\n"


# The public keys in a header: a player's, or that of a judge or anybody else who writes entries


def as_keys(players: Sequence[str], given: Mapping[str, str]) -> tuple[Key, ...]:
    """A caller's keys as a header holds them: the players' by seat, then the others. Raises SetupError."""
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise SetupError("Give the keys as a dict, from a name to that person's public key.")
    seats = {caseless(name): seat for seat, name in enumerate(players)}
    placed = []
    for name, key in given.items():
        seat = seats.get(caseless(name), len(players))
        spelt = players[seat] if seat < len(players) else name
        placed.append((seat, _checked(Key(spelt, key.lower() if isinstance(key, str) else key))))
    return tuple(key for _, key in sorted(placed, key=lambda each: (each[0], each[1].name)))


def keys_by_name(header: Header) -> dict[str, str]:
    """Each key, by its owner's name in `caseless` form. Raises SetupError."""
    if not header.keys:
        raise SetupError("The header's list of keys is empty.")
    if header.commitment is None:
        raise SetupError("Keys need a game with a seed: only its views keep the hashes that are signed.")
    keys: dict[str, str] = {}
    for each in map(_checked, header.keys):
        if caseless(each.name) in keys:
            raise SetupError(f"There are two keys for {quote(each.name)}.")
        keys[caseless(each.name)] = each.key
    return keys


def _checked(key: Key) -> Key:
    if fault := name_fault(key.name):
        raise SetupError(f"Keys: {fault}.")
    if fault := key_fault(key.key):
        raise SetupError(f"The key of {quote(key.name)} cannot be used: {fault}.")
    return key
