"""What a store needs from the place that keeps its lines, and how long a call may wait for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from msgspec import Struct

from eventcore._base.errors import StoreError

HEADER = -1
# No game has this id. Whoever waits for the list of changes waits for this.
ALL_GAMES = ""

# Gives the ids that somebody waits for, each with the last version that they saw.
Followed = Callable[[], Mapping[str, int]]
ChangeRow = tuple[int, str, bytes | None, bytes | None]


class StoreUnavailable(StoreError):
    """The store is locked or cannot be reached. The same call may work later."""


class Unsupported(StoreError):
    """This kind of store cannot do that. Nothing was changed."""


class Edit(Struct, frozen=True):
    """One write: the game's lines from number `start` on become `lines`, if its last line is `previous`.

    | To      | `previous`    | `start`         | `lines`     |
    | create  | None          | -1              | all         |
    | append  | the last line | the next number | those added |
    | replace | the last line | -1              | all         |
    | delete  | the last line | -1              | none        |

    `summary` and `tags` take the place of those that the game had. A tag is text without a line end.
    """

    id: str
    previous: bytes | None
    start: int
    lines: Sequence[bytes]
    summary: bytes = b""
    tags: Sequence[str] = ()

    @property
    def deletes(self) -> bool:
        """Whether the game that is stored goes, to be replaced or not."""
        return self.previous is not None and self.start == HEADER


class Backend(ABC):
    """Keeps each game as numbered lines, and knows nothing of what they mean. `Store` does the rest.

    The header is line -1, and entry `n` is line `n`. A line is UTF-8 without its line end. Methods are
    called from many threads at once, and raise only StoreError, with no password or line in the message.
    """

    timeout: float = inf
    """How many seconds a call may spend waiting for a lock or a server."""
    poll_seconds: float = 0.1
    """How often a store that has followers looks for the writes of other processes."""

    @abstractmethod
    def read(self, id: str, start: int) -> Sequence[bytes]:
        """The lines from number `start` on, at a cost that those before do not add to. Empty if none."""

    @abstractmethod
    def write(self, edit: Edit) -> bool:
        """Makes the edit durably and as one atomic step. False if the last line is not its `previous`."""

    @abstractmethod
    def ids(self, after: str, limit: int) -> Sequence[str]:
        """The first `limit` ids that sort after that one, by code point."""

    def tagged(self, tag: str, after: str, limit: int) -> Sequence[tuple[str, bytes]]:
        """The id and summary of the first `limit` games that have the tag and sort after that id."""
        raise Unsupported(f"The store at {self!r} keeps no index.")

    def changes(self, after: int, limit: int) -> Sequence[ChangeRow]:
        """The first `limit` changes past that position: each a position, an id, a header and a line.

        Positions are above 0, and no change may later turn up before one that was given. Every line but
        a header is a change while it is stored. So is an edit that `deletes`, with None for both lines.
        """
        raise Unsupported(f"The store at {self!r} keeps no list of changes. SQLite and PostgreSQL do.")

    def close(self) -> None:  # noqa: B027 (optional)
        """Gives up connections and threads."""

    def _poll(self, followed: Followed) -> Iterator[Mapping[str, object]]:
        """For each round of polling, fingerprints by id. A game's followers are woken when its one is new."""

        def fingerprint(id: str, version: int) -> object:
            if id == ALL_GAMES:
                return tuple(self.changes(version, 1))
            return hash(tuple(map(bytes, self.read(id, version))))

        while True:
            yield {id: fingerprint(id, version) for id, version in followed().items()}


_deadline = ContextVar("deadline", default=inf)
# So that a call which spent its time verifying a long game can still write to a store that is working.
_GRACE_SECONDS = 0.25


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """One call of a store may wait several times. All the waits in here share these seconds."""
    outer = _deadline.set(min(monotonic() + seconds, _deadline.get()))
    try:
        yield
    finally:
        _deadline.reset(outer)


def time_is_up() -> bool:
    return monotonic() > _deadline.get()


def seconds_left(timeout: float) -> float:
    """How long a back end with that timeout may wait now."""
    return min(timeout, max(_deadline.get() - monotonic(), _GRACE_SECONDS))
