"""The outcomes that a record writes down for an entry: those of chance, and the secrets that it shows."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from itertools import takewhile
from typing import Any

from eventcore._base import limits
from eventcore._base.text import Words, is_number, spell, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Entry, Outcome
from eventcore.game import Chance, Event, Move
from eventcore.game._messages import Field, fields_of, is_secret, is_seen_by, items_of, outcome_of
from eventcore.game._places import has_order
from eventcore.game._reducers import parts_of
from eventcore.game._unfollowed import follows_cards


def outcomes_of(entry: Entry) -> list[Outcome]:
    """What a record writes down for an entry: the outcomes of chance, and the secrets that it shows."""
    if noted := entry.as_noted or entry.written:
        return list(noted.outcomes)
    outcomes = []
    for event in entry.events:
        if isinstance(event, Chance):
            value = outcome_of(event)
            outcomes.append(
                Outcome(event.seat, is_secret(type(event)), None if value is None else str(value))
            )
        for field in fields_of(type(event)):
            values = [as_word(field, each) for each in items_of(getattr(event, field.name))] or [NO_CARD]
            if seats := peekers(event, field, entry.seat, entry.move):
                outcomes += [Outcome(seats[0], True, each, peek=True) for each in values]
            elif field.disclosed:
                known = takewhile(lambda each: each is not None, values)
                outcomes += [Outcome(revealer(event, entry.seat), False, each) for each in known]
    # A peek that the writer did not share is worth a line only to keep the place of one that they did.
    shared = {each.seat for each in outcomes if each.peek and each.value is not None}
    return [each for each in outcomes if not each.peek or each.seat in shared]


def without_unseen_draws(entry: Entry) -> list[Outcome]:
    """The entry's outcomes, less the draws that only the rules told of, as no card of them was noted.

    Under another option, or with a gap filled otherwise, those might not be due.
    """
    outcomes = outcomes_of(entry)
    if entry.as_noted or entry.written:
        return outcomes
    seen = {(each.seat, each.verb) for each in outcomes if each.value is not None}
    return [each for each in outcomes if (each.seat, each.verb) in seen]


def spelt_outcome(outcome: Outcome) -> str:
    """The value as a record writes it."""
    return "none" if outcome.value == NO_CARD else spell(outcome.value)


# Secrets that an event shows, to all or in a peek. Where the state lacks one, it comes from the notes.


def peekers(event: Event, field: Field, mover: int | None, move: Move | None) -> list[int]:
    """The seats for which a record may note an event's secret field with `sees`. It is written for the first.

    That is one seat, if possible one that did not have the secret from the move. For an audience it is any
    member, since a player's notes need not know the others.
    """
    if field.seen_by is None or field.disclosed or isinstance(event, Chance) or not _has_words(field):
        return []
    seats = [seat for seat in range(limits.SEATS) if is_seen_by(seat, event, field)]
    if any(each.is_audience and each.name in field.seen_by for each in fields_of(type(event))):
        return seats
    for own in fields_of(type(move)) if move else ():
        if move and own.name == field.name and own.seen_by is not None:
            seats.sort(key=lambda seat: seat == mover or is_seen_by(seat, move, own))
    return seats[:1]


def revealer(event: Event, mover: int | None) -> int:
    """The seat for which a record notes what an event discloses: its public `seat`, or else the mover."""
    for field in fields_of(type(event)):
        if field.name == "seat" and field.seen_by is None and not field.disclosed:
            return int(getattr(event, field.name) or 0)
    return mover or 0


def as_word(field: Field, value: object) -> str | None:
    """One item of a field as an outcome holds it, with `@1` for the first seat. None if it cannot."""
    if isinstance(value, Enum):
        return spell(value)
    if isinstance(value, int) and field.kind == "seat":
        return f"@{value + 1}"
    if isinstance(value, str):
        return value
    return spell(value) if isinstance(value, bool) or is_number(str(value)) else None


def outcome_words(context: MatchContext) -> dict[Words, str]:
    """What a record may write after `sees` or `reveals` besides cards and numbers, each with its outcome."""
    found: dict[Words, str] = {}
    for field in (field for kind in context.game.events for field in fields_of(kind)):
        if field.kind != "card" and (field.disclosed or field.seen_by is not None):
            found |= {words(word): word for word in _meanings(context, field)} | {("none",): NO_CARD}
            if field.kind == "seat":
                found = {
                    words(context.terms.label(n)): f"@{n + 1}" for n in range(len(context.names))
                } | found
    return found


def completed(
    context: MatchContext, state: Any, event: Event, field: Field, written: Sequence[str | None]
) -> tuple[Any, int]:
    """The field's value once its blanks are filled from the written values, and how many of those it took.

    It takes them from the first on, for as long as they agree with what is known.
    """
    known, meanings = getattr(event, field.name), _meanings(context, field)
    values: list[Any] = []
    for word in written:
        if word and int in field.types and is_number(word):
            values.append(int(word))
        elif word is None or word in meanings or str in field.types or (field.disclosed and not values):
            values.append(meanings.get(word, word) if word else None)
        else:
            break
    if _has_any_length(state, field, known):
        return tuple(values) if any(each is not None for each in values) else known, len(values)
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


def _has_words(field: Field) -> bool:
    """Whether a record can write its values. Free text and structs it cannot."""
    return bool(field.kind or field.choices or int in field.types or bool in field.types)


def _meanings(context: MatchContext, field: Field) -> dict[str, Any]:
    """The values that the field can have, by their words. Cards and numbers are left out."""
    values = [*field.choices, *((True, False) if bool in field.types else ())]
    if field.kind == "seat":
        values += range(len(context.names))
    elif field.kind and field.kind != "card":
        values += context.variant.names.get(field.kind, ())
    return {word: value for value in values if (word := as_word(field, value))}


def _has_any_length(state: Any, field: Field, known: Any) -> bool:
    return field.many and (known is None or (field.kind == "card" and not follows_cards(state)))


def _is_unordered(context: MatchContext, state: Any, event: Event, field: Field) -> bool:
    shown = parts_of(context.variant.reducers[type(event)]).shown
    seen = shown(event) if shown else None
    return field.kind == "card" and not (seen and has_order(state.cards, seen[1]))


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
