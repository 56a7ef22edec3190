"""Guesses at what a view hides: whole states, any of which could be the true one."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from eventcore._engine.chance import Miss, drive
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.fold import Position, fold
from eventcore._log.plans import apply_events
from eventcore._match import Match, log_of
from eventcore.game import Draw, Event, Move, Roll
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of
from eventcore.game._narrowed import dealt
from eventcore.game._places import drawn_from, with_flat

M = TypeVar("M", bound=Move | Event)


def worlds_of(view: Match, rng: Random) -> Callable[[], Any]:
    """A function that gives another such state on each call.

    Unseen cards are dealt at random among the piles that can hold them, by counting and by what moves have
    disclosed. Any other secret, such as a sealed bid or a hidden die, is guessed by playing its entry again
    with a random legal value.
    """
    context = log_of(view).context
    counted, narrowed = log_of(view).position.state, view.state
    state, entries = (
        _since_open_secrets(view, rng) if any(map(_secrets, context.game.events)) else (counted, [])
    )

    def world() -> Any:
        guessed = state
        for entry in entries:
            guessed = _replay(context, guessed, entry, rng)
        if (cards := piles_of(guessed)) is None:
            return guessed
        if cards == counted.cards:
            guessed = replace(guessed, cards=narrowed.cards)
        return with_flat(guessed, lambda flat: dealt(flat, rng))

    return world


def at_random(rng: Random, state: Any, call: Draw | Roll) -> tuple[Any, ...]:
    """Answers a call for chance, in a state that has no unseen cards."""
    # Scaling one number, where `randrange` may take several, keeps equal generators in step.
    if isinstance(call, Roll):
        return call.event, call.seat, int(rng.random() * call.sides) + 1
    cards, pile = state.cards, drawn_from(state.cards, call.pile)
    return call.event, call.seat, cards.card_at(pile, int(rng.random() * cards.size(pile)))


def _since_open_secrets(view: Match, rng: Random) -> tuple[Any, Sequence[Entry]]:
    """The last state that no guess has a bearing on, and the entries in force since."""
    context = log_of(view).context
    seen = guessed = settled = context.initial
    since: list[Entry] = []
    for entry in view.entries(in_force=True):
        if entry.ruling and not entry.ruling.facts:
            continue
        guessed = _replay(context, guessed, entry, rng)
        seen = fold(context, Position(seen), entry).state
        since.append(entry)
        if guessed == seen:
            settled, since = seen, []
    return (settled, since) if since else (log_of(view).position.state, since)


def _replay(context: MatchContext, state: Any, entry: Entry, rng: Random) -> Any:
    """The state after an entry. What the viewer saw of it stands, and the rest is guessed."""
    if not any(map(_blanks, entry.events)):
        return fold(context, Position(state), entry).state
    move, recorded = entry.move, iter(entry.events)
    if entry.seat is not None and move is not None and _blanks(move):
        legal = context.game.legal_moves(state, entry.seat)
        fitting = (_filled(move, each) for each in legal if _fits(move, each))
        move = rng.choice([*fitting] or [move])

    def next_if(kind: type[Event]) -> Event:
        if type(event := next(recorded, None)) is not kind or event is None:
            raise Miss("A guess has sent the rules another way than the log went.")
        return event

    def answer(state: Any, call: Draw | Roll) -> Event:
        event = next_if(call.event)
        if isinstance(call, Draw):
            return event
        return _filled(event, context.variant.plans[at_random(rng, state, call)].event)

    def complete(_: Any, own: Event) -> Event:
        return _filled(next_if(type(own)), own)

    state, events, _, _ = drive(context, state, entry.seat, move, 0, answer, complete)
    return apply_events(context.variant.plans, state, entry.events[len(events) :])[0]


@cache
def _secrets(kind: type[Move | Event]) -> tuple[str, ...]:
    """The secret fields, but for cards, of which the piles keep count."""
    return tuple(
        field.name for field in fields_of(kind) if field.seen_by is not None and field.kind != "card"
    )


def _blanks(message: Move | Event) -> list[str]:
    return [name for name in _secrets(type(message)) if getattr(message, name) is None]


def _fits(seen: Move, move: Move) -> bool:
    return type(seen) is type(move) and all(
        getattr(seen, name) in (None, getattr(move, name)) for name in seen.__struct_fields__
    )


def _filled(seen: M, guess: M) -> M:
    return replace(seen, **{name: getattr(guess, name) for name in _blanks(seen)})
