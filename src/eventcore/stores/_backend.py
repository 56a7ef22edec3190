"""What a store needs from the place that keeps its lines."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from eventcore._base.errors import StoreError

HEADER = -1


class StoreUnavailable(StoreError):
    """The store is locked or cannot be reached. The same call may work later."""


class Backend(ABC):
    """Keeps each game as numbered lines, and knows nothing of what they mean. `Store` does the rest.

    The header is line -1, and entry `n` is line `n`. A line is UTF-8 without its line end. Methods are
    called from many threads at once, and raise only StoreError, with no password or line in the message.
    """

    poll_seconds: float = 0.1
    """How long a follower that nobody wakes waits before it reads again."""

    @abstractmethod
    def create(self, id: str, lines: Sequence[bytes]) -> bool:
        """Stores all the lines of a new game durably, or none. False if the id is taken."""

    @abstractmethod
    def read(self, id: str, start: int) -> Sequence[bytes]:
        """The lines from number `start` on, at a cost that those before do not add to. Empty if none."""

    @abstractmethod
    def append(self, id: str, n: int, line: bytes, previous: bytes) -> bool:
        """Stores line `n` durably if the last line is `previous`, as one atomic step. False if it is not."""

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
