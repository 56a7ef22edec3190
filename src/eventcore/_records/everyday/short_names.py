"""Players' names as people shorten them."""

import re
from collections.abc import Collection, Iterator
from copy import copy

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, listing, quote, words
from eventcore._log.context import MatchContext
from eventcore.game import Terms


class ShortNames(Terms):
    """Terms in which `R`, `Re` or `@Red` is the one player whose name begins so, and `LR` is Light Red.

    A name in full always comes first. The `reserved` words, such as "to", are never short for Tom.
    """

    def __init__(self, context: MatchContext, reserved: Collection[str]) -> None:
        super().__init__(context.names, context.variant.vocabulary)
        self._reserved = reserved
        self._spelt = [" ".join(words(name)) for name in self.names]
        self._initials = ["".join(re.findall(r"\b\w", name)) for name in self._spelt]
        self._longest = max(name.count(" ") for name in self._spelt) + 1

    def fitting(self, typed: Words) -> list[int]:
        """The seats that these words may be short for."""
        short = " ".join(typed).removeprefix("@").removesuffix(".")
        if not short[:1].isalpha() or (len(short) > 1 and short in self._reserved):
            return []
        if short in self._spelt:
            return [self._spelt.index(short)]
        # "Player 1" is not short for "Player 12".
        start = re.compile(re.escape(short) + r"(?!\d)" * short[-1].isdigit())
        seats = [seat for seat, name in enumerate(self._spelt) if start.match(name)]
        return seats or [seat for seat, each in enumerate(self._initials) if each == short.replace(".", "")]

    def seat(self, typed: Words) -> int:
        in_full = any(not rest for _, rest in super().splits(typed))
        if in_full or not (seats := self.fitting(typed)):
            return super().seat(typed)
        if len(seats) > 1:
            raise self.too_short(typed)
        return seats[0]

    def too_short(self, typed: Words) -> UnreadableMove:
        """The error for words that are short for several names."""
        names = listing((self.names[seat] for seat in self.fitting(typed)), "or")
        return UnreadableMove(f"{quote(' '.join(typed).title())} could be {names}. Write more of the name.")

    def splits(self, typed: Words) -> Iterator[tuple[int, Words]]:
        """Each seat whose name the words begin with, and the words after that name."""
        in_full = list(super().splits(typed))
        yield from in_full
        for length in range(0 if in_full else min(self._longest, len(typed)), 0, -1):
            if len(seats := self.fitting(typed[:length])) == 1:
                yield seats[0], typed[length:]


def with_terms(context: MatchContext, terms: Terms) -> MatchContext:
    """A copy of the context that knows the players by these terms."""
    changed = copy(context)
    changed.terms = terms
    return changed


def leading_seats(terms: Terms, typed: Words) -> tuple[tuple[int, ...], Words]:
    """The seats that the words begin with, as in `Red and Blue win`, and the words after them."""
    seats: list[int] = []
    while True:
        has_an_and = seats and typed[:1] in (("and",), ("&",))
        found = next(terms.splits(typed[1:] if has_an_and else typed), None)
        if found is None or found[0] in seats:
            return tuple(seats), typed
        seats.append(found[0])
        typed = found[1]
