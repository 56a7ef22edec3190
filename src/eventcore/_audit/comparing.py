"""Compares the entries of two games: whether two tell of the same thing, and where the games disagree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby, product, zip_longest
from typing import Any, Literal

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, words
from eventcore._engine.notation import fitting, meanings, write_move
from eventcore._engine.outcomes import outcomes_of
from eventcore._log.entries import Entry, Ruling
from eventcore._match import Match, log_of
from eventcore.game import Chance, OrderedPiles
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of, is_secret, items_of, outcome_of
from eventcore.game._unfollowed import follows_cards

Cause = Literal["header", "move", "chance", "consequences", "ruling", "length", "missing"]


def cause_of(a: Match, ours: Entry, b: Match, theirs: Entry) -> Cause | None:
    """How the two entries differ, if they do. A move that is assumed agrees with any of that seat."""
    if ours.ruling or theirs.ruling:
        alike = ours.ruling and theirs.ruling and _effect(ours.ruling) == _effect(theirs.ruling)
        return None if alike else "ruling"
    if ours.seat != theirs.seat or ours.leaves != theirs.leaves:
        return "move"
    if _is_a_gap(ours) or _is_a_gap(theirs):
        return None if _may_fill(ours, b, theirs) and _may_fill(theirs, a, ours) else "move"
    if ours.written or theirs.written:
        if not (_spells(a, ours, b, theirs) or _spells(b, theirs, a, ours)):
            return "move"
        return None if _outcomes_agree(ours, theirs) else "chance"
    if not _agree(ours.move, theirs.move):
        return "move"
    if ours.as_noted or theirs.as_noted or not (_follows(a, ours) and _follows(b, theirs)):
        return None if _outcomes_agree(ours, theirs) else "chance"
    in_order = isinstance(piles_of(log_of(a).context.initial), OrderedPiles)
    return None if ours.events == theirs.events else _events_cause(ours.events, theirs.events, in_order)


def _follows(match: Match, entry: Entry) -> bool:
    return follows_cards(log_of(match).position.state) or follows_cards(
        log_of(match).at(entry.n).position.state
    )


def _effect(ruling: Ruling) -> tuple[object, ...]:
    return ruling.awarded, ruling.seat, ruling.facts, ruling.revision


def _is_a_gap(entry: Entry) -> bool:
    return bool(entry.as_noted and entry.assumed and entry.as_noted.move)


def _may_fill(entry: Entry, other_match: Match, other: Entry) -> bool:
    """Whether the other entry's move fits what was noted of this one, if that is a gap."""
    if entry.as_noted is None or not _is_a_gap(entry) or _is_a_gap(other) or other.move is None:
        return True
    return _may_mean(other_match, other, str(entry.as_noted.move))


def _spells(match: Match, entry: Entry, other_match: Match, other: Entry) -> bool:
    """Whether the text of this entry is the other's, or is a way to write the other's move."""
    ours, theirs = _text(match, entry), _text(other_match, other)
    if not (ours and theirs) or words(ours) == words(theirs):
        return True
    return entry.written is not None and other.move is not None and _may_mean(other_match, other, ours)


def _may_mean(match: Match, entry: Entry, text: str) -> bool:
    log = log_of(match)
    try:
        return entry.move in meanings(
            log.context.of_entry(entry.n), log.at(entry.n - 1).position.state, entry.seat or 0, text
        )
    except UnreadableMove:
        return any(True for _ in fitting(log.context, text, [entry.move] if entry.move else []))


def _text(match: Match, entry: Entry) -> str | None:
    if entry.written:
        return entry.written.move
    return None if entry.move is None else write_move(log_of(match).context, entry.move)


def _outcomes_agree(a: Entry, b: Entry) -> bool:
    """For moves that were only written down, where an unseen draw may be left out."""
    ours, theirs = outcomes_of(a), outcomes_of(b)
    for key in {(each.seat, each.verb) for each in (*ours, *theirs)}:
        values = ([o.value for o in side if (o.seat, o.verb) == key] for side in (ours, theirs))
        if not cards_agree(*zip(*zip_longest(*values), strict=True)):
            return False
    return True


def _events_cause(a: Sequence[Any], b: Sequence[Any], in_order: bool) -> Cause | None:
    for ours, theirs in zip_longest(_runs(a), _runs(b), fillvalue=list[Any]()):
        if len(ours) != len(theirs) or _asked(ours[0]) != _asked(theirs[0]):
            return "consequences"
        if not isinstance(ours[0], Chance):
            if not all(map(_agree, ours, theirs)):
                return "consequences"
        elif not in_order and is_secret(type(ours[0])) and fields_of(type(ours[0]))[1].kind == "card":
            # Two note-takers need not list the cards of one draw in the same order, unless cards have places.
            if not cards_agree([*map(outcome_of, ours)], [*map(outcome_of, theirs)]):
                return "chance"
        elif not all(map(_agree, ours, theirs)):
            return "chance"
    return None


def _asked(event: Any) -> tuple[str, int | None]:
    return event.__struct_config__.tag, event.seat if isinstance(event, Chance) else None


def _runs(events: Iterable[Any]) -> Iterator[Sequence[Any]]:
    return (list(run) for _, run in groupby(events, key=_asked))


def _agree(a: Any, b: Any) -> bool:
    """Whether two moves or events are the same, but for secrets that one of them leaves blank."""
    if a is None or b is None or _asked(a) != _asked(b):
        return a is b
    for field in fields_of(type(a)):
        ours, theirs = getattr(a, field.name), getattr(b, field.name, None)
        if ours == theirs or field.is_audience or (field.seen_by is not None and None in (ours, theirs)):
            continue
        # Of a pile that was shown, one of the two may have noted only a part.
        shown, cards = field.disclosed or field.seen_by is not None, (items_of(ours), items_of(theirs))
        if not (shown and field.many and None in sum(cards, ()) and cards_agree(*cards)):
            return False
    return True


def cards_agree(a: Sequence[object], b: Sequence[object]) -> bool:
    """Whether two sets of cards can be the same, with None for any card."""
    surplus = Counter(a) - Counter(b)
    del surplus[None]
    return len(a) == len(b) and surplus.total() <= b.count(None)


# Laying the entries of two games side by side


# After a disagreement, the two are in step again where `_IN_STEP` entries in a row are the same moves. That
# place is looked for up to `_AHEAD` entries on.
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
        cause = _aligned_cause(a, ours, b, theirs) if ours and theirs else "missing"
        if cause and not (parted and cause == "consequences"):
            parted = True
            yield Disagreement(cause, ours.n if ours else None, theirs.n if theirs else None)


def _aligned_cause(a: Side, ours: Entry, b: Side, theirs: Entry) -> Cause | None:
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
        return _aligned_cause(a, a.entries[i], b, b.entries[j]) not in ("move", "ruling")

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
