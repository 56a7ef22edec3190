"""A file format that a game brings with it. The game reads the words, and the engine judges the moves."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from eventcore._base.errors import EventcoreError
from eventcore.game._messages import Move


class UnreadableLine(EventcoreError, ValueError):
    """A line of a game's own format makes no sense. Lines are those of the file, and count from 1."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)
        self.line = line
        self.message = message

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"


class Excerpt(Struct, frozen=True):
    """One game of a file, which begins at that line.

    `carried` is what it needs from the games before it, such as a value for which it says "as before".
    """

    line: int
    text: str
    carried: Mapping[str, str] = field(default_factory=dict)


class Step(Struct, frozen=True, gc=False):
    """A seat's move as a file has it or, without a seat, the set-up.

    `draws` has what chance gave each seat in secret, and `reveals` what it gave in the open. A secret that
    is left out stays unseen. `remarks` are shown beside the move, and go into no log.
    """

    line: int
    seat: int | None = None
    move: Move | None = None
    remarks: Sequence[str] = ()
    draws: Mapping[int, Sequence[str]] | None = None
    reveals: Mapping[int, Sequence[str]] | None = None


class Transcript(Struct, frozen=True, kw_only=True):
    """One game as it was read. The first five members are as for `Match.new`."""

    players: Sequence[str]
    options: Mapping[str, str] | None = None
    components: Mapping[str, Any] | None = None
    meta: Mapping[str, Any] | None = None
    position: Sequence[str] | None = None
    steps: Sequence[Step]
    """The set-up, if the file says anything of it, and then the moves."""
    notes: Sequence[str] = ()
    """Each thing that was assumed or skipped, with its line."""
    fault: UnreadableLine | None = None
    """Why there are no more steps, if the rest could not be read."""
    false_results: Callable[[Any], Iterable[tuple[int, str]]] | None = None
    """Given the last state: the line of each stated result that it contradicts, and a sentence on why."""
    other_layouts: "Callable[[], Iterable[tuple[str, Transcript]]] | None" = None
    """Other ways in which a program may have meant the file, each with the question that it raises. If one
    of them has no fault, the faults of this one are undecided."""


class Format(Struct, frozen=True, kw_only=True):
    """How a game is read from the files whose names end in `suffix`, such as ".pbn", and written to them.

    eventcore unpacks and decodes the file, and limits a game to 32 MiB. It imports the game when it meets a
    suffix that the entry points of `eventcore.formats` list.
    """

    name: str
    suffix: str
    read: Callable[[Excerpt], Transcript]
    """It raises UnreadableLine if not even the set-up can be told. It may run in another process."""
    write: Callable[[Any, Mapping[int, Sequence[str]]], bytes] | None = None
    """Given a `Match` and the remarks on its entries. It raises UsageError for what cannot be held."""
    split: Callable[[Iterator[str]], Iterator[Excerpt]] | None = None
    """Cuts a file's lines, which come without their ends, into games. By default a file is one game.
    It runs once over the whole file, so it must be quick, and must never raise."""
    recognises: Callable[[str], bool] | None = None
    """Whether a text that begins so is in this format. It is asked only where there is no name to go by."""
    encoding: str = "utf-8"
    """The encoding in which a line is read if it is not UTF-8, unless the user names one."""
