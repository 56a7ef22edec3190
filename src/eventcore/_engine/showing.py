"""Secrets that an event shows, to all or in a peek. Where the state lacks one, it comes from the notes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from eventcore._base import limits
from eventcore._base.text import is_number
from eventcore._log.context import MatchContext
from eventcore.game import Chance, Event, Move
from eventcore.game._messages import Field, fields_of, is_seen_by, items_of
from eventcore.game._places import has_order
from eventcore.game._reducers import parts_of
from eventcore.game._unfollowed import follows_cards


def peeker(event: Event, field: Field, mover: int | None, move: Move | None) -> int | None:
    """The first seat to which an event's secret field shows a card or number that the move does not."""
    if field.seen_by is None or field.disclosed or isinstance(event, Chance):
        return None
    if field.kind != "card" and int not in field.types:
        return None
    seats = [seat for seat in range(limits.SEATS) if is_seen_by(seat, event, field)]
    for own in fields_of(type(move)) if move else ():
        if move and own.name == field.name:
            seats = [
                s for s in seats if own.seen_by is not None and s != mover and not is_seen_by(s, move, own)
            ]
    return next(iter(seats), None)


def completed(
    context: MatchContext, state: Any, event: Event, field: Field, written: Sequence[str | None]
) -> tuple[Any, int]:
    """The field's value once its blanks are filled from the written values, and how many of those it took.

    It takes them from the first on, for as long as they agree with what is known.
    """
    known = getattr(event, field.name)
    values = [int(each) if each and int in field.types and is_number(each) else each for each in written]
    if _has_any_length(state, field, known):
        return tuple(values) if any(written) else known, len(values)
    fit = _in_any_order if field.many and _is_unordered(context, state, event, field) else _in_order
    items, taken = fit(items_of(known), values)
    return items if isinstance(known, tuple) else items[0], taken


def may_complete(context: MatchContext, state: Any, event: Event, field: Field, logged: Any) -> bool:
    """Whether a log's value is the event's own, with blanks filled."""
    known = getattr(event, field.name)
    if known is None or not (isinstance(known, tuple) and isinstance(logged, tuple)):
        return known is None or bool(known == logged)
    if _has_any_length(state, field, known):
        return True
    fit = _in_any_order if _is_unordered(context, state, event, field) else _in_order
    return fit(known, logged) == (logged, len(logged))


def shows_cards(context: MatchContext, event: Event) -> bool:
    return parts_of(context.variant.reducers[type(event)]).shown is not None


def _has_any_length(state: Any, field: Field, known: Any) -> bool:
    return field.many and (known is None or (field.kind == "card" and not follows_cards(state)))


def _is_unordered(context: MatchContext, state: Any, event: Event, field: Field) -> bool:
    shown = parts_of(context.variant.reducers[type(event)]).shown
    return field.kind == "card" and not (shown and has_order(state.cards, shown(event)[1]))


def _in_order(known: Sequence[Any], values: Sequence[Any]) -> tuple[tuple[Any, ...], int]:
    items = []
    for ours, theirs in zip(known, values, strict=False):
        if None not in (ours, theirs) and str(ours) != str(theirs):
            break
        items.append(theirs if ours is None else ours)
    return (*items, *known[len(items) :]), len(items)


def _in_any_order(known: Sequence[Any], values: Sequence[Any]) -> tuple[tuple[Any, ...], int]:
    """Cards that were unseen are sorted in, as they would be in the pile."""
    left, found, taken = Counter(known), [], 0
    for value in values[: len(known)]:
        if value is not None:
            if not (left[value] or left[None]):
                break
            found += [] if left[value] else [value]
            left[value if left[value] else None] -= 1
        taken += 1
    if not found:
        return tuple(known), taken
    return (*sorted([*filter(None, known), *found]), *[None] * left[None]), taken
