"""The lines of a log after its header."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from hashlib import sha256
from operator import getitem
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import asdict, force_setattr, replace

from eventcore._base import limits
from eventcore._base.json import canonical

if TYPE_CHECKING:
    # A default lets a bare `Entry` pass a strict check. The standard TypeVar has one from Python 3.13.
    from typing_extensions import TypeVar

    M = TypeVar("M", default=Any)
    E = TypeVar("E", default=Any)
else:
    from typing import TypeVar

    M, E = TypeVar("M"), TypeVar("E")

Index = Annotated[int, Meta(ge=0, le=limits.INTEGER)]
Integer = Annotated[int, Meta(ge=-limits.INTEGER, le=limits.INTEGER)]
Hash = Annotated[str, Meta(min_length=64, max_length=64)]
RulingKind = Literal["note", "stand", "rewind", "award", "abandon", "set", "upgrade"]
"""The kinds of ruling that a log can hold."""

_encoder = msgspec.json.Encoder()
_canonical_lines = msgspec.json.Encoder(order="sorted").encode_lines


class _Part(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    pass


class Ruling(_Part, frozen=True, kw_only=True, omit_defaults=True):
    """A judge's decision.

    `entry` goes with note, stand and rewind. An award has `winner`, a seat, or `winners` if it is shared.
    `set` gives the `seat` these `facts`, and `upgrade` has the `revision` under which the game goes on.
    """

    kind: RulingKind = field(name="type")
    entry: Index | None = None
    winner: Index | None = None
    winners: tuple[Index, ...] = ()
    seat: Index | None = None
    facts: dict[str, bool | Integer | str] | None = None
    revision: Index | None = None
    by: str
    reason: str

    @property
    def awarded(self) -> tuple[int, ...]:
        """The seats that it makes winners."""
        return self.winners if self.winner is None else (self.winner,)


def outlives_a_rewind(ruling: Ruling | None) -> bool:
    """Whether it stays in force when the moves around it are taken back. So no take-back undoes a fix."""
    return ruling is not None and ruling.kind in ("note", "stand", "upgrade")


class Shows(_Part, frozen=True, tag="shows"):
    """These cards are in that seat's hand."""

    seat: Index
    cards: tuple[str, ...]


class Check(_Part, frozen=True, tag="check"):
    """A fact of that seat's standings has this value."""

    seat: Index
    fact: str
    value: bool | Integer | str | tuple[str | None, ...]


Claim = Shows | Check


NO_CARD = ""


class Outcome(_Part, frozen=True, omit_defaults=True):
    """A card or number that was written down for a seat: drawn in secret, seen in a `peek`, or revealed.

    Its value is None if it was not seen, and "" where the notes say that no card came.
    """

    seat: Index
    secret: bool
    value: str | None
    peek: bool = False

    @property
    def verb(self) -> Literal["draws", "sees", "reveals"]:
        """How a record writes it."""
        return "sees" if self.peek else "draws" if self.secret else "reveals"


class Written(_Part, frozen=True):
    """A move or deal that could not be played, kept as it was written down."""

    move: str | None
    outcomes: tuple[Outcome, ...]


class AsNoted(_Part, frozen=True, omit_defaults=True):
    """What a record has for an entry, where that is not just the entry's move and events.

    The entry is `assumed` if it is one of the ways to fill a gap: `move` is then what was noted of it, or
    None for a pass that was left out. It is `misdrawn` if the outcomes have a card too many or too few.
    """

    move: str | None
    outcomes: tuple[Outcome, ...]
    assumed: bool = False
    misdrawn: bool = False


class Entry(_Part, Generic[M, E], frozen=True, kw_only=True, omit_defaults=True):
    """One line of a log: the set-up (number 0), a move or a leaving with its consequences, or a ruling.

    `by` names who moved or left for the seat, if its player did not. `signature` is the author's.
    `typed` has a record's short form of the move, such as "4" for "4 to 12", where the rest was worked out
    from something that was only assumed. A rewind that reopens a finished game has a fresh `seed`.
    """

    n: Index
    seat: Index | None = None
    move: M | None = None
    typed: str | None = None
    leaves: bool = False
    written: Written | None = None
    as_noted: AsNoted | None = None
    ruling: Ruling | None = None
    seed: str | None = None
    events: tuple[E, ...]
    claims: tuple[Claim, ...] = ()
    time: str | None = None
    request_id: str | None = None
    by: str | None = None
    signature: str | None = None
    hash: Hash = ""

    @property
    def assumed(self) -> bool:
        """Whether the notes have a gap here, and this is only one way to fill it."""
        return self.as_noted is not None and self.as_noted.assumed

    def dumps(self) -> bytes:
        """The line, with its line end."""
        return _encoder.encode(as_logged(self)) + b"\n"


# The way to a member of a line, such as ("events", 0, "points").
Path = tuple[str | int, ...]


class OlderEntry(Entry, frozen=True, kw_only=True):
    """An entry from before its move or events gained a field. It is written and hashed without that field.

    `absent` has the path of each such field, with the default that the entry holds there.
    """

    absent: tuple[tuple[Path, Any], ...]


def with_absent_fields(entry: Entry, line: dict[str, Any]) -> Entry:
    """The entry that was read from this line, as an `OlderEntry` if a default was filled in."""
    absent = tuple(_absent(msgspec.to_builtins({"move": entry.move, "events": entry.events}), line, ()))
    return OlderEntry(**asdict(entry), absent=absent) if absent else entry


def _absent(whole: Any, given: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(whole, dict) and isinstance(given, dict):
        for key, value in whole.items():
            if key in given:
                yield from _absent(value, given[key], (*path, key))
            elif path and key != "type":
                yield (*path, key), value
    elif isinstance(whole, list | tuple) and isinstance(given, list):
        for index, (value, item) in enumerate(zip(whole, given, strict=False)):
            yield from _absent(value, item, (*path, index))


def as_logged(entry: Entry) -> Any:
    """What is encoded for an entry: itself or, for an older one, the members that its line has."""
    if type(entry) is not OlderEntry:
        return entry
    members = msgspec.to_builtins(entry)
    del members["absent"]
    for (*way, name), default in entry.absent:
        # A view may have blanked the field, or one that holds it.
        with suppress(LookupError, TypeError):
            if (holder := reduce(getitem, way, members))[name] == default:
                del holder[name]
    return members


def encode_lines(entries: Sequence[Entry], may_be_older: bool = True) -> bytes:
    """Here and in hashing, it saves time to know that none is an `OlderEntry`."""
    return _encoder.encode_lines([*map(as_logged, entries)] if may_be_older else entries)


def key_of_seed(seed: str | None) -> str:
    """What goes into each hash, so that nobody without the seed can guess a hidden card from one."""
    return "" if seed is None else sha256(f"eventcore/1 key {seed}".encode()).hexdigest()


def line_hash(key: str, previous: str, content: object) -> str:
    """The hash of a line, given all its members but `hash`."""
    return sha256((key + previous).encode() + canonical(content)).hexdigest()


def chained_hashes(entries: Sequence[Entry], key: str, previous: str, may_be_older: bool) -> list[str]:
    """The hash that each entry should have, if they follow that one. It is quicker than `line_hash`."""
    encode = _canonical_lines_as_logged if may_be_older else _canonical_lines
    keyed, hashes, lines = sha256(key.encode()), [], b"" if entries[0].hash else encode(entries)
    # The first entry gets its hash first. So while it has none, no other thread has changed any of them.
    if entries[0].hash:
        lines = encode([replace(entry, hash="") for entry in entries])
    for content in lines.split(b"\n")[:-1]:
        digest = keyed.copy()
        digest.update(previous.encode() + content)
        hashes.append(previous := digest.hexdigest())
    return hashes


def _canonical_lines_as_logged(entries: Iterable[Entry]) -> bytes:
    return _canonical_lines([*map(as_logged, entries)])


def seal(entries: Sequence[Entry], key: str, previous: str, may_be_older: bool = True) -> None:
    """Gives new entries their hashes. Threads that do so at once agree, so they need no lock."""
    for entry, value in zip(entries, chained_hashes(entries, key, previous, may_be_older), strict=True):
        force_setattr(entry, "hash", value)
