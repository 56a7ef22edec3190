"""Guesses at what a view hides: whole states, any of which could be the true one.

If a game's only secrets are cards that stay in its piles, a guess deals the unseen ones at random. Otherwise
a secret may have left a trace elsewhere: a sealed bid or a drafted card in a field of the state, or what one
player was told of the others' roles. The game is then played again from its start, with a guess for each
blank, and the guess is dropped if the rules would have shown the viewer something other than they saw.
"""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from types import NoneType
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from eventcore._engine.chance import Miss, drive
from eventcore._engine.legality import move_refusal
from eventcore._infer.deduction.guessing import CardGuesses
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.fold import Position, fold
from eventcore._log.history import Log
from eventcore._match import Match, log_of
from eventcore.game import Chance, Draw, Event, Game, Move, Piles, Roll
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of, is_blank, items_of
from eventcore.game._narrowed import dealt
from eventcore.game._open import pick_move
from eventcore.game._places import drawn_from, with_flat
from eventcore.game._reducers import parts_of

M = TypeVar("M", bound=Move | Event)

# How many entries are played in search of one world, before the best guess so far has to do.
_EFFORT = 1_000
# How often the secret moves since the last disclosure are guessed again, before the cards are blamed.
_RETRIES = 6

# The events in which the rules, under a guess, differ from the view: each with its place in the entry.
Clashes = frozenset[tuple[int, Event]]


def worlds_of(view: Match, rng: Random) -> Callable[[], Any]:
    """A function that gives another such state on each call, or None if it has found none."""
    state = view.state
    form: Any = type(state)
    if not _keeps_its_secrets_in_piles(view.game) or _has_room_for_an_unseen_card(form):
        return _Replays(log_of(view), rng).world
    return lambda: state if piles_of(state) is None else with_flat(state, lambda flat: dealt(flat, rng))


def at_random(rng: Random, state: Any, call: Draw | Roll) -> tuple[Any, ...]:
    """Answers a call for chance, in a state that has no unseen cards."""
    # Scaling one number, where `randrange` may take several, keeps equal generators in step.
    if isinstance(call, Roll):
        return call.event, call.seat, int(rng.random() * call.sides) + 1
    cards, pile = state.cards, drawn_from(state.cards, call.pile)
    return call.event, call.seat, cards.card_at(pile, int(rng.random() * cards.size(pile)))


def _keeps_its_secrets_in_piles(game: Game[Any]) -> bool:
    for kind, reducer in game.evolve.table.items():
        parts = parts_of(reducer)
        for field in fields_of(kind):
            is_in_a_pile = field.kind == "card" and (parts.transfer or parts.shown)
            is_secret = field.seen_by is not None
            if field.is_audience or (is_secret and parts.rest):
                return False
            if (is_secret or field.disclosed) and not is_in_a_pile:
                return False
    return True


@cache
def _has_room_for_an_unseen_card(form: Any, within: tuple[type, ...] = ()) -> bool:
    """Whether a state has a `str | None` outside its piles, to which a reducer may copy a card from them."""
    if form in within or not issubclass(form, Struct) or issubclass(form, Piles):
        return False
    try:
        kinds = [{*field.types} for field in fields_of(form)]
    except NameError:
        # An annotation that only a type checker can read may be anything.
        return True
    return any({str, NoneType} <= each for each in kinds) or any(
        _has_room_for_an_unseen_card(kind, (*within, form)) for each in kinds for kind in each
    )


class _Replays:
    """Plays a view's entries again, with guesses for their blanks."""

    def __init__(self, log: Log, rng: Random) -> None:
        self._context, self._rng = log.context, rng
        self._entries = list(log.in_force())
        self._guess_cards = dict if piles_of(log.context.initial) is None else CardGuesses(log, rng).another
        self._best: tuple[int, dict[int, Entry]] = -1, {}
        """Of the guesses at the cards that failed, the one that lasted for most entries, and how many."""

    def world(self) -> Any:
        effort = _EFFORT
        while effort > 0 and (cards := self._guess_cards()) is not None:
            state, lasted = self._play(cards, strictly=True)
            if state is not None:
                return state
            if lasted >= self._best[0]:
                self._best = lasted, cards
            # Filling in an entry takes far less time than playing it.
            effort -= 1 + lasted + len(cards) // 8
        return self._play(self._best[1], strictly=False)[0]

    def _play(self, with_cards: dict[int, Entry], *, strictly: bool) -> tuple[Any, int]:
        """The last state, or None if the guess fails, and the number of entries for which it lasted.

        A clash that comes out the same however the secret moves are guessed is down to the cards. Any other,
        such as an opened bid that was guessed wrong, is mended by taking the event as the viewer saw it.
        Unless `strictly`, so is any clash with what was disclosed, but never one with a secret that was told.
        """
        state = settled = self._context.initial
        since: list[Entry] = []
        for count, seen in enumerate(self._entries):
            since.append(entry := with_cards.get(seen.n, seen))
            state, clashes = self._after(state, [entry])
            may_vary = (state is None or clashes) and any(map(_needs_a_guess, since))
            for _ in range(_RETRIES if may_vary else 0):
                other, again = self._after(settled, since)
                if other is not None:
                    state, clashes = other, again if state is None else clashes & again
                if state is not None and not clashes:
                    break
            if state is None or any(strictly or not _discloses(event) for _, event in clashes):
                return None, count
            if any(map(_discloses, entry.events)):
                settled, since = state, []
        return state, len(self._entries)

    def _after(self, state: Any, entries: Sequence[Entry]) -> tuple[Any, Clashes]:
        """The state after the entries, or None if the rules go another way, and the clashes of the last."""
        clashes: Clashes = frozenset()
        for entry in entries:
            if self._context.of_entry(entry.n).variant.secretive.isdisjoint(map(type, entry.events)):
                state, clashes = fold(self._context, Position(state), entry).state, frozenset()
            else:
                state, clashes = self._replay(state, entry)
            if state is None:
                break
        return state, clashes

    def _replay(self, state: Any, entry: Entry) -> tuple[Any, Clashes]:
        context, move = self._context.of_entry(entry.n), entry.move
        if entry.seat is not None and move is not None and is_blank(move):
            move = self._guess_move(context, state, entry.seat, move, entry.events)
            if move is None:
                return None, frozenset()
        recorded, clashes = deque[Event](entry.events), set[tuple[int, Event]]()

        def next_if(kind: type[Event]) -> Event:
            if not recorded or type(recorded[0]) is not kind:
                raise Miss("A guess has sent the rules another way than the log went.")
            return recorded.popleft()

        def answer(state: Any, call: Draw | Roll) -> Event | tuple[Any, ...]:
            seen = next_if(call.event)
            return at_random(self._rng, state, call) if is_blank(seen) else seen

        def complete(_: Any, own: Event) -> Event:
            event = _merged(next_if(type(own)), own, context.header.viewer)
            if event != own:
                clashes.add((len(recorded), own))
            return event

        state, _, _, miss = drive(context, state, entry.seat, move, 0, answer, complete)
        return None if miss or recorded else state, frozenset(clashes)

    def _guess_move(
        self, context: MatchContext, state: Any, seat: int, seen: Move, events: Sequence[Event]
    ) -> Move | None:
        """A legal move that looks the same, if possible with the card that was guessed for its event."""
        legal = [each for each in context.game.legal_moves(state, seat) if type(each) is type(seen)]
        moves = [_merged(seen, pick_move(each, self._rng), None) for each in legal]
        told = {
            name: value
            for name in seen.__struct_fields__
            for event in events
            if getattr(seen, name) is None and (value := getattr(event, name, None)) is not None
            if _holds_a_card(event, name)
        }
        for tried in ({replace(move, **told): None for move in moves}, dict.fromkeys(moves)):
            for move in self._rng.sample(list(tried), len(tried)):
                if move_refusal(context, state, seat, move) is None:
                    return move
        return None


def _merged(seen: M, guess: M, viewer: object) -> M:
    """The guess, with whatever the viewer saw otherwise."""
    changes = {}
    for field in fields_of(type(seen)):
        ours, theirs = getattr(seen, field.name), getattr(guess, field.name)
        if field.is_audience:
            agrees = (viewer in ours) == (viewer in theirs)
        elif field.seen_by is not None or field.disclosed:
            is_reordered = field.kind == "card" and Counter(items_of(ours)) == Counter(items_of(theirs))
            agrees = is_reordered or None in items_of(ours) or ours == theirs
        else:
            agrees = ours == theirs
        if not agrees:
            changes[field.name] = ours
    return replace(guess, **changes) if changes else guess


def _needs_a_guess(entry: Entry) -> bool:
    """Whether it has a secret move or an unseen outcome of chance. All else follows from the rules."""
    return any(is_blank(each) for each in (entry.move, *entry.events) if isinstance(each, Move | Chance))


def _discloses(event: Event) -> bool:
    return any(field.disclosed for field in fields_of(type(event)))


def _holds_a_card(event: Event, name: str) -> bool:
    return any(field.name == name and field.kind == "card" for field in fields_of(type(event)))
