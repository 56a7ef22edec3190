"""What a store needs from the place that keeps its lines."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf

from msgspec import Struct

from eventcore._base.errors import StoreError

HEADER = -1
# No game has this id. It stands for the list of changes, where a game's id would stand for the game.
ALL_GAMES = ""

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


class _Lines(ABC):
    poll_seconds: float = 0.1
    """How often a store that has followers looks for the writes of other processes."""

    @abstractmethod
    def read(self, id: str, start: int) -> Sequence[bytes]:
        """The lines from number `start` on, at a cost that those before do not add to. Empty if none."""

    @abstractmethod
    def ids(self, after: str, limit: int) -> Sequence[str]:
        """The first `limit` ids that sort after that one, by code point."""

    def listen(self, wake: Callable[[str | None], None]) -> None:  # noqa: B027 (optional)
        """Called once, before the first follower waits. It must not block.

        From then on, a back end that hears of others' writes calls `wake` with the game's id, and with
        None whenever it may have missed some.
        """

    def close(self) -> None:  # noqa: B027 (optional)
        """Gives up connections and threads."""


class Backend(_Lines):
    """Keeps each game as numbered lines, and knows nothing of what they mean. `Store` does the rest.

    The header is line -1, and entry `n` is line `n`. A line is UTF-8 without its line end. Methods are
    called from many threads at once, and raise only StoreError, with no password or line in the message.
    """

    @abstractmethod
    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        """Stores all the lines of a new game durably, or none. False if the id is taken."""

    @abstractmethod
    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        """Stores line `n` durably if the last line is `previous`, as one atomic step. False if it is not."""


class FullBackend(_Lines):
    """Like `Backend`, but it can also delete and replace games, and may keep an index and its changes."""

    timeout: float = inf
    """How many seconds it waits for a lock or a server."""

    @abstractmethod
    def write(self, edit: Edit) -> bool:
        """Makes the edit durably and as one atomic step. False if the last line is not its `previous`."""

    def tagged(self, tag: str, after: str, limit: int) -> Sequence[tuple[str, bytes]]:
        """The id and summary of the first `limit` games that have the tag and sort after that id."""
        raise Unsupported(f"The store at {self!r} keeps no index.")

    def changes(self, after: int, limit: int) -> Sequence[ChangeRow]:
        """The first `limit` changes past that position: each a position, an id, a header and a line.

        Positions are above 0, and no change may later turn up before one that was given. Every line but
        a header is a change while it is stored. So is an edit that `deletes`, with None for both lines.
        """
        raise Unsupported(f"The store at {self!r} keeps no list of changes. SQLite and PostgreSQL do.")

    def _watch(self, followed: Followed) -> Iterator[Mapping[str, object]]:
        """Without end, a stamp for games by id. A game's followers are woken when its stamp is new.

        `followed()` gives the ids that somebody waits for, each with a version that it had.
        """
        while True:
            yield {id: self._stamp(id, version) for id, version in followed().items()}

    def _stamp(self, id: str, version: int) -> object:
        if id == ALL_GAMES:
            return tuple(self.changes(version, 1))
        return hash(tuple(map(bytes, self.read(id, version))))


class FourMethods(FullBackend):
    """A `Backend` as a `FullBackend` that refuses what the four methods cannot do."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.poll_seconds = backend.poll_seconds

    def __repr__(self) -> str:
        return repr(self._backend)

    def read(self, id: str, start: int) -> Sequence[bytes]:
        return self._backend.read(id, start)

    def ids(self, after: str, limit: int) -> Sequence[str]:
        return self._backend.ids(after, limit)

    def write(self, edit: Edit) -> bool:
        if edit.previous is None:
            return self._backend.create(edit.id, edit.lines)
        if edit.deletes:
            raise Unsupported(f"The store at {self!r} cannot delete or replace a game. A FullBackend can.")
        # Only `restore` brings several lines. If it is cut short, it goes on from there when it is repeated.
        steps = enumerate(zip(edit.lines, (edit.previous, *edit.lines), strict=False), edit.start)
        return all(self._backend.append(edit.id, n, line, previous) for n, (line, previous) in steps)

    def listen(self, wake: Callable[[str | None], None]) -> None:
        self._backend.listen(wake)

    def close(self) -> None:
        self._backend.close()
