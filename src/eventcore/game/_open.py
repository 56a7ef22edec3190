"""Open moves: one item of `legal_moves` that stands for many, such as `Raise(Between(200, 10_000))`.

`Between` and `Choose` may stand for a field, or for a part of a struct or tuple in a field. The functions
here take ordinary moves too: such a move stands for itself.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, force_setattr

from eventcore._base.errors import GameError, UnreadableMove
from eventcore._base.text import literal
from eventcore.game._messages import Move

M = TypeVar("M", bound=Move)

if TYPE_CHECKING:
    # A type checker lets a subclass of Any stand in a field of any type.
    class _Open(Struct, Any, frozen=True): ...  # type: ignore[misc]
else:

    class _Open(Struct, frozen=True, tag_field="open"): ...


class Between(_Open, frozen=True, tag="between"):
    """Any whole number from `low` to `high`, both included."""

    low: int
    high: int

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise GameError(f"{self} holds no number. Leave such a move out of `legal_moves`.")


class Choose(_Open, frozen=True, tag="choose"):
    """A tuple of any `count` of the items, whose order does not matter. An item that is listed twice, such
    as a card, may be chosen twice."""

    count: int
    items: Sequence[Any]

    def __post_init__(self) -> None:
        # Equal items are put side by side, so that each choice is always made in the same order.
        force_setattr(self, "items", tuple(Counter(self.items).elements()))
        if not 0 <= self.count <= len(self.items):
            raise GameError(f"{self} holds no choice. Leave such a move out of `legal_moves`.")


class OpenMove(UnreadableMove):
    """An open move was given where only one move will do."""


@lru_cache(maxsize=4096)
def is_open(move: Move) -> bool:
    """Whether the move holds a `Between` or a `Choose`. It cannot be played until those are filled in."""
    return _is_open(move)


def check_filled_in(message: object) -> None:
    """Raises OpenMove for an open move."""
    if _is_open(message):
        raise OpenMove(f"{literal(message)} stands for many moves. Give a value for each open field.")


def fits(move: Move, offered: Move) -> bool:
    """Whether `move` is one of those that `offered` stands for."""
    return _fits(move, offered) if is_open(offered) else move == offered


def is_offered(move: Move, offered: Sequence[Move]) -> bool:
    """Whether the move fits any of those."""
    return move in offered or any(_fits(move, each) for each in filter(is_open, offered))


def pick_move(offered: M, rng: Random) -> M:
    """One of the moves that `offered` stands for, at random. An ordinary move uses up no randomness."""
    return _pick(offered, rng) if is_open(offered) else offered


def each_move(offered: Iterable[M]) -> Iterator[M]:
    """The moves that these stand for, one at a time. There may be too many to list.

    Numbers go up, and each choice comes once, in the order of its items.
    """
    for move in offered:
        yield from _each(move) if is_open(move) else (move,)


def reorderings(value: Any, offered: Any) -> Iterator[Any]:
    """A move that fits `offered`, with its chosen items in each possible order. They all mean the same."""
    if isinstance(offered, Choose):
        yield from permutations(value)
    elif _parts(value):
        pairs = zip(_parts(value), _parts(offered), strict=True)
        for parts in lazy_product([partial(reorderings, *pair) for pair in pairs]):
            yield _with_parts(value, parts)
    else:
        yield value


def near_edges(offered: Any, rng: Random) -> Iterator[Any]:
    """Moves at the edges of an open one and just past them, where a mistake in the rules is most likely."""
    picked = _pick(offered, rng)
    if isinstance(offered, Between):
        yield from (offered.low - 1, offered.low, offered.high, offered.high + 1)
    elif isinstance(offered, Choose):
        yield from (picked, picked[::-1], picked[1:], (*picked[:1], *picked[:-1]))
        yield from ((*picked, item) for item in offered.items[:1])
    else:
        parts = _parts(picked)
        for index, part in enumerate(_parts(offered)):
            for edge in near_edges(part, rng):
                yield _with_parts(offered, (*parts[:index], edge, *parts[index + 1 :]))


def _parts(value: object) -> tuple[Any, ...]:
    if isinstance(value, Struct):
        return astuple(value)
    return value if isinstance(value, tuple) else ()


def _with_parts(value: Any, parts: Iterable[Any]) -> Any:
    if isinstance(value, Struct):
        return type(value)(**dict(zip(value.__struct_fields__, parts, strict=True)))
    return tuple(parts)


def _is_open(value: object) -> bool:
    for part in _parts(value):
        if type(part) not in (int, str) and _is_open(part):
            return True
    return isinstance(value, _Open)


def _fits(value: Any, offered: Any) -> bool:
    if isinstance(offered, Between):
        return type(value) is int and offered.low <= value <= offered.high
    if isinstance(offered, Choose):
        is_whole = isinstance(value, tuple) and len(value) == offered.count
        return is_whole and Counter(value) <= Counter(offered.items)
    if not _is_open(offered):
        return bool(value == offered)
    ours, theirs = _parts(value), _parts(offered)
    return type(value) is type(offered) and len(ours) == len(theirs) and all(map(_fits, ours, theirs))


def _pick(offered: Any, rng: Random) -> Any:
    if isinstance(offered, Between):
        return rng.randint(offered.low, offered.high)
    if isinstance(offered, Choose):
        chosen = rng.sample(range(len(offered.items)), offered.count)
        return tuple(offered.items[index] for index in sorted(chosen))
    if not _is_open(offered):
        return offered
    return _with_parts(offered, [_pick(part, rng) for part in _parts(offered)])


def _each(offered: Any) -> Iterator[Any]:
    if isinstance(offered, Between):
        yield from range(offered.low, offered.high + 1)
    elif isinstance(offered, Choose):
        yield from _choices(offered.items, offered.count)
    elif _is_open(offered):
        for parts in lazy_product([partial(_each, part) for part in _parts(offered)]):
            yield _with_parts(offered, parts)
    else:
        yield offered


def lazy_product(factors: Sequence[Callable[[], Iterator[Any]]]) -> Iterator[tuple[Any, ...]]:
    """Unlike `itertools.product`, this lists no factor's values first."""
    if not factors:
        yield ()
        return
    for first in factors[0]():
        yield from ((first, *rest) for rest in lazy_product(factors[1:]))


def _choices(items: Sequence[Any], count: int) -> Iterator[tuple[Any, ...]]:
    """Unlike `itertools.combinations`, this gives a choice once, however many equal items could make it."""
    if count == 0:
        yield ()
        return
    for index in range(len(items) - count + 1):
        if index == 0 or items[index] != items[index - 1]:
            yield from ((items[index], *rest) for rest in _choices(items[index + 1 :], count - 1))
