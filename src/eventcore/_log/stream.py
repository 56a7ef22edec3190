"""The draws that a seed gives."""

import os
import struct
from collections.abc import Iterable
from hashlib import sha256

from eventcore._base.errors import GameError
from eventcore._base.json import canonical

_RANGE = 1 << 32
_WORDS = struct.Struct(">8I").unpack
_RUN_OF_WORDS = struct.Struct(">32I").unpack


def fresh_seed() -> str:
    return os.urandom(32).hex()


class Stream:
    """All the draws of a seed and its entropy. The algorithm is frozen by docs/log-format.md."""

    __slots__ = ("_entropy", "_last", "_secret", "_seed")

    def __init__(self, seed: str, entropy: tuple[str, ...]) -> None:
        self._seed = seed
        self._entropy = entropy
        self._secret = b""
        # Which run of 32 draws was used last, and its values. The pair is replaced whole, for threads' sake.
        self._last: tuple[int, tuple[int, ...]] = (-1, ())

    def index(self, number: int, choices: int) -> int:
        """A uniform index below `choices` for the draw with that number."""
        run, words = self._last
        if run != number >> 5:
            run = number >> 5
            words = _RUN_OF_WORDS(self._blocks(range(4 * run, 4 * run + 4), 0))
            self._last = run, words
        value = words[number & 31]
        # Only a value at the very top of the range can need another attempt.
        if 0 < choices <= _RANGE - value:
            return value % choices
        if not 0 < choices <= _RANGE:
            raise GameError("The rules draw from an empty pile, or roll a die without 1 to 2^32 sides.")
        attempt = 0
        while value >= _RANGE - _RANGE % choices:
            attempt += 1
            value = _WORDS(self._blocks([number // 8], attempt))[number % 8]
        return value % choices

    def _blocks(self, blocks: Iterable[int], attempt: int) -> bytes:
        """A block is one hash, and has the values of eight draws."""
        if not self._secret:
            # Not made sooner, as replay never draws.
            named = b"eventcore/1 draws " + canonical({"entropy": self._entropy, "seed": self._seed})
            self._secret = sha256(named).hexdigest().encode()
        return b"".join([sha256(b"%b %d %d" % (self._secret, block, attempt)).digest() for block in blocks])
