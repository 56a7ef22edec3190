"""How one check of a game says what it found."""

from collections.abc import Iterator
from contextlib import contextmanager


class Fault(Exception):
    """`check` is the name of the check that failed."""

    def __init__(self, check: str, message: str) -> None:
        super().__init__(message)
        self.check = check


@contextmanager
def blaming(check: str, doing: str) -> Iterator[None]:
    """Turns any error into a fault of that check."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        raise Fault(check, f"{doing} raised {type(error).__name__}: {error}") from error
