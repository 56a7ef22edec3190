"""The seeded draw, and the drivers that run a game's `decide` and answer its calls for chance."""

from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from eventcore._errors import GameError
from eventcore._json import canonical
from eventcore.game import Draw, Event, Roll, Steps

Table = Mapping[Any, Callable[[Any, Any], Any]]

_RANGE = 1 << 48


def stream_for(seed: str, entropy: tuple[str, ...]) -> bytes:
    """The secret from which all of a game's draws come."""
    return sha256(b"eventcore/1 draws " + canonical({"entropy": entropy, "seed": seed})).hexdigest().encode()


def draw_index(stream: bytes, number: int, choices: int) -> int:
    """A uniform index below `choices` for the draw with that number. Frozen by docs/log-format.md."""
    attempt = 0
    while True:
        value = int.from_bytes(sha256(b"%b %d %d" % (stream, number, attempt)).digest()[:6])
        if value < _RANGE - _RANGE % choices:
            return value % choices
        attempt += 1


def run_seeded(
    reducers: Table, steps: Steps[Any], state: Any, stream: bytes, draws: int
) -> tuple[Any, tuple[Event, ...], int]:
    """Runs the steps with chance from the seed. Gives the state, the events and the new count of draws."""
    events = []
    step: Any
    try:
        step = next(steps)
        while True:
            kind = type(step)
            if kind is Draw:
                cards, pile = state.cards, step.pile
                if not (size := cards.size(pile)):
                    raise GameError(f"The rules draw from {pile}, which is empty.")
                kind = step.event
                step = kind(step.seat, cards.card_at(pile, draw_index(stream, draws, size)))
                draws += 1
            elif kind is Roll:
                kind = step.event
                step = kind(step.seat, draw_index(stream, draws, step.sides) + 1)
                draws += 1
            state = reducers[kind](state, step)
            events.append(step)
            step = steps.send(state)
    except StopIteration:
        return state, tuple(events), draws


def run_guided(
    reducers: Table,
    steps: Steps[Any],
    state: Any,
    guide: Callable[[Any, Event | Draw | Roll], Event],
    events: list[Event],
) -> Any:
    """Runs the steps, asking `guide` which event each one was, and gives the state.

    The events are appended to `events`, so the caller still has them if the guide raises.
    """
    try:
        step = next(steps)
        while True:
            event = guide(state, step)
            state = reducers[type(event)](state, event)
            events.append(event)
            step = steps.send(state)
    except StopIteration:
        return state
