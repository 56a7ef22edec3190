"""The first line of a log."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from eventcore._base import json as _json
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
