"""Lays the entries of two games side by side, and lists every place where they disagree."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

from msgspec import Struct

from eventcore._audit.comparing import Cause, cause_of
from eventcore._base.text import Words
from eventcore._log.entries import Entry
from eventcore._match import Match

# After a disagreement, the two are in step again where so many entries in a row are the same moves. That
# place is looked for so far ahead.
_IN_STEP = 3
_AHEAD = 12
# How many entries of each game to pass over: the fewest first, and then as many of one as of the other.
_SKIPS = sorted(product(range(_AHEAD), repeat=2), key=lambda skip: (max(skip), -min(skip)))[1:]

Pair = tuple[Entry | None, Entry | None]


class Disagreement(Struct, frozen=True):
    """The entry of each game. Where one game lacks it, its number is None and the cause is "missing"."""

    cause: Cause
    a: int | None
    b: int | None


class Side(Struct, frozen=True):
    """A game, its entries that are compared, and the words in which a record has each move."""

    match: Match
    entries: Sequence[Entry]
    typed: Mapping[int, Words]


def disagreements(a: Side, b: Side) -> Iterator[Disagreement]:
    """Once the games have parted, the same move may have other consequences. That is not listed again."""
    parted = False
    for ours, theirs in pairs(a, b):
        cause = _cause(a, ours, b, theirs) if ours and theirs else "missing"
        if cause and not (parted and cause == "consequences"):
            parted = True
            yield Disagreement(cause, ours.n if ours else None, theirs.n if theirs else None)


def _cause(a: Side, ours: Entry, b: Side, theirs: Entry) -> Cause | None:
    cause = cause_of(a.match, ours, b.match, theirs)
    # The same words, such as a bare card, lead elsewhere once the positions differ.
    if cause == "move" and ours.seat == theirs.seat and a.typed.get(ours.n, ()) == b.typed.get(theirs.n):
        return "consequences"
    return cause


def pairs(a: Side, b: Side) -> Iterator[Pair]:
    """Each entry of either game, with the other's for the same turn, or with None."""

    @lru_cache(maxsize=4 * _AHEAD * _AHEAD)
    def same(i: int, j: int) -> bool:
        if i >= len(a.entries) or j >= len(b.entries):
            return i >= len(a.entries) and j >= len(b.entries)
        return _cause(a, a.entries[i], b, b.entries[j]) not in ("move", "ruling")

    def cheapest(here: range, there: range) -> Sequence[Pair]:
        """The pairing of two short stretches with the fewest disagreements. A pair is of one seat."""

        @cache
        def best(i: int, j: int) -> tuple[int, tuple[Pair, ...]]:
            ours, theirs = a.entries[i] if i in here else None, b.entries[j] if j in there else None
            steps: list[tuple[bool, Entry | None, Entry | None]] = []
            if ours and theirs and ours.seat == theirs.seat:
                steps.append((not same(i, j), ours, theirs))
            steps += [(True, x, y) for x, y in ((ours, None), (None, theirs)) if x or y]
            ways = []
            for differs, first, second in steps:
                count, rest = best(i + (first is not None), j + (second is not None))
                ways.append((differs + count, ((first, second), *rest)))
            return min(ways, key=lambda way: way[0], default=(0, ()))

        return best(here.start, there.start)[1]

    i = j = 0
    while i < len(a.entries) and j < len(b.entries):
        if same(i, j):
            yield a.entries[i], b.entries[j]
            i, j = i + 1, j + 1
            continue
        in_step = (s for s in _SKIPS if all(same(i + s[0] + k, j + s[1] + k) for k in range(_IN_STEP)))
        ahead = next(in_step, (_AHEAD, _AHEAD))
        ends = min(i + ahead[0], len(a.entries)), min(j + ahead[1], len(b.entries))
        yield from cheapest(range(i, ends[0]), range(j, ends[1]))
        i, j = ends
    yield from ((entry, None) for entry in a.entries[i:])
    yield from ((None, entry) for entry in b.entries[j:])
