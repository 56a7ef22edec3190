"""The seeded draw, and the drivers that run a game's `decide` and answer its calls for chance."""

import struct
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from eventcore._errors import GameError
from eventcore._json import canonical
from eventcore.game import Draw, Event, Piles, Roll, Steps
from eventcore.game._reducers import Plan, Reducer

_RANGE = 1 << 32
_WORDS = struct.Struct(">8I").unpack
_RUN_OF_WORDS = struct.Struct(">32I").unpack


class Stream:
    """All the draws of a seed and its entropy. The algorithm is frozen by docs/log-format.md."""

    __slots__ = ("_last", "_secret")

    def __init__(self, seed: str, entropy: tuple[str, ...]) -> None:
        named = b"eventcore/1 draws " + canonical({"entropy": entropy, "seed": seed})
        self._secret = sha256(named).hexdigest().encode()
        # The first attempts of 32 draws, from four hashes. The pair is replaced whole, for threads' sake.
        self._last: tuple[int, tuple[int, ...]] = (-1, ())

    def index(self, number: int, choices: int) -> int:
        """A uniform index below `choices` for the draw with that number."""
        run, words = self._last
        if run != number >> 5:
            run = number >> 5
            words = _RUN_OF_WORDS(b"".join([self._block(4 * run + i, 0) for i in range(4)]))
            self._last = run, words
        value = words[number & 31]
        if 0 < choices <= _RANGE - value:
            return value % choices
        if not 0 < choices <= _RANGE:
            raise GameError("The rules draw from an empty pile, or roll a die without 1 to 2^32 sides.")
        attempt = 0
        while value >= _RANGE - _RANGE % choices:
            attempt += 1
            value = _WORDS(self._block(number // 8, attempt))[number % 8]
        return value % choices

    def _block(self, block: int, attempt: int) -> bytes:
        return sha256(b"%b %d %d" % (self._secret, block, attempt)).digest()


def run_seeded(
    plans: Mapping[Any, Plan], steps: Steps[Any], state: Any, stream: Stream, draws: int
) -> tuple[Any, tuple[Event, ...], int]:
    """Runs the steps with chance from the seed. Gives the state, the events and the new count of draws."""
    events: tuple[Any, ...] = ()
    # Each state that is appended is sent in turn. This ends a generator at half the cost of an `except`.
    states: list[Any] = [None]
    event: Any
    for event in map(steps.send, states):
        if type(event) is Draw:
            event = event.event, event.seat, state.cards._pick(event.pile, stream, draws)
        elif type(event) is Roll:
            event = event.event, event.seat, stream.index(draws, event.sides) + 1
        event, step, rest, whole, drawn = plans[event]
        if step and not (counts := (cards := state.cards)._counts + step) & cards._layout.below_zero:
            state = replace(state, cards=Piles(cards._layout, counts, cards._pools))
            if rest is not None:
                state = rest(state, event)
        else:
            state = whole(state, event)
        draws += drawn
        events += (event,)
        states.append(state)
    return state, events, draws


def run_guided(
    reducers: Mapping[Any, Reducer],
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
