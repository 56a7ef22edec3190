"""How one check of a game says what it found, and the first place at which two values differ."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from eventcore.game import Piles
from eventcore.game._messages import Event, fields_of
from eventcore.game._places import flat_of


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


class Difference(Struct, frozen=True):
    """A place such as `votes[2]`, and the two values there, all as text for a message."""

    place: str
    first: str
    second: str


def difference(first: Any, second: Any, place: str = "", *, unseen: bool = False) -> Difference | None:
    """Where they first differ. With `unseen`, the second may have None for what a view does not hold."""
    if first == second or (unseen and second is None):
        return None
    if unseen and _is_part_of(second, first):
        return None
    parts = list(_parts(first, second, place, unseen))
    for part in parts:
        if found := difference(*part, unseen=unseen):
            return found
    return None if parts and unseen else Difference(f"`{place.lstrip('.')}`", repr(first), repr(second))


def _is_part_of(seen: Any, full: Any) -> bool:
    """Whether a view's value holds less of the truth, but no falsehood, in another way than None in place."""
    if isinstance(seen, set) and isinstance(full, set):
        return full <= seen
    if not (isinstance(seen, tuple | list) and type(full) is type(seen) and len(full) == len(seen)):
        return False
    # Unseen cards sort last, so the known ones need not keep their places.
    known = Counter(repr(item) for item in seen if item is not None)
    return None in seen and known <= Counter(map(repr, full))


def _parts(first: Any, second: Any, place: str, unseen: bool) -> Iterator[tuple[Any, Any, str]]:
    """The parts that correspond to each other, with their places. None, if the two have other shapes."""
    if isinstance(first, Piles) and isinstance(second, Piles):
        first, second = flat_of(first), flat_of(second)
        for pile in first:
            yield first[pile], second[pile], f"{place}[{pile}]"
            yield {*first.candidates(pile)}, {*second.candidates(pile)}, f"{place}.candidates({pile})"
    elif type(first) is not type(second):
        return
    elif isinstance(first, Event):
        # A view knows only a part of an audience.
        for name in (field.name for field in fields_of(type(first)) if not (unseen and field.is_audience)):
            yield getattr(first, name), getattr(second, name), f"{place}.{name}"
        yield None, None, place
    elif isinstance(first, Struct):
        for name in first.__struct_fields__:
            yield getattr(first, name), getattr(second, name), f"{place}.{name}"
    elif isinstance(first, dict) and first.keys() == second.keys():
        for key in first:
            yield first[key], second[key], f"{place}[{key!r}]" if place else str(key)
    elif isinstance(first, tuple | list) and len(first) == len(second):
        for index, pair in enumerate(zip(first, second, strict=True)):
            yield *pair, f"{place}[{index}]"
