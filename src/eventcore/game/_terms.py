"""The words of one match: its players' names and the names of its cards and spaces."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from string import Formatter
from typing import Any

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, listing, quote, spell, unknown, words
from eventcore.game._messages import fields_of

Vocabulary = Mapping[str, Mapping[Words, str]]

_LETTERS = re.compile("[a-z]+")


class Terms:
    """Turns typed words into seats and names, and back. Words arrive in lower case, without quotes.

    `names` has a name for each seat: the players first, then those that the game plays itself.
    """

    def __init__(self, names: tuple[str, ...], vocabulary: Vocabulary, other_box: str = "") -> None:
        self.names = names
        self._other_box = other_box
        self._vocabulary = vocabulary
        self._seats: dict[Words, list[int]] = {}
        for seat, name in enumerate(names):
            self._seats.setdefault(words(name), []).append(seat)
        self._seats.pop((), None)
        self._seats.update({(f"@{seat + 1}",): [seat] for seat in range(len(names))})
        self._lengths = sorted({len(key) for key in self._seats}, reverse=True)

    def label(self, seat: int) -> str:
        """The seat's name, or `@1` and so on where the name would not read back as that seat."""
        name = self.names[seat]
        return name if self._seats.get(words(name)) == [seat] and "#" not in name else f"@{seat + 1}"

    def seat(self, typed: Words) -> int:
        """The seat that these words name. Raises UnreadableMove with the nearest fit."""
        seats = self._seats.get(typed)
        if seats is None:
            raise UnreadableMove(unknown("player", " ".join(typed), self.names))
        if len(seats) > 1:
            numbers = listing((f"@{seat + 1}" for seat in seats), "or")
            raise UnreadableMove(f"{quote(' '.join(typed))} fits several players. Write {numbers}.")
        return seats[0]

    def splits(self, typed: Words) -> Iterator[tuple[int, Words]]:
        """Each seat whose name the words begin with, the longest name first, and the words after it."""
        for length in self._lengths:
            if length <= len(typed):
                for seat in self._seats.get(typed[:length], ()):
                    yield seat, typed[length:]

    def knows(self, kind: str) -> bool:
        """Whether the game has names of that kind."""
        return kind in self._vocabulary

    def all(self, kind: str) -> list[str]:
        """Every name of a kind, such as "card"."""
        return list(self._vocabulary.get(kind, {}).values())

    def find(self, kind: str, typed: Words) -> str | None:
        """The name of that kind which the words spell, with or without spaces between them."""
        known = self._vocabulary.get(kind, {})
        if typed in known:
            return known[typed]
        # "refill 2" is one card, but "1 2" must never be read as "12".
        return known.get(("".join(typed),)) if len(typed) == 2 and typed[0].isalpha() else None

    def name(self, kind: str, typed: Words) -> str:
        """Like `find`, but raises UnreadableMove with the nearest fit."""
        found = self.find(kind, typed)
        if found is None:
            raise self.no_such(kind, " ".join(typed), self.all(kind))
        return found

    def no_such(self, kind: str, typed: str, choices: Iterable[str]) -> UnreadableMove:
        """The error for a name that the components lack. If those are only assumed, it says so."""
        return UnreadableMove(f"{unknown(kind, typed, choices)} {self._other_box}".rstrip())

    def fill(self, template: str, values: Mapping[str, Any]) -> str:
        """Fills a template. A tuple is listed with "and", and an unseen value is "?".

        `{x:name}` gives the name of a seat, `{x:or}` lists with "or", and `{x:name-or}` does both.
        `{x:coin(s)}` gives "1 coin" or "2 coins", and `{x:card}` says "a card" for an unseen one.
        """
        parts = []
        for literal, key, style, _ in Formatter().parse(template):
            parts.append(literal)
            if key:
                parts.append(self._spell(values[key], style or ""))
        return "".join(parts)

    def _spell(self, value: Any, style: str) -> str:
        if isinstance(value, Sequence) and not isinstance(value, str):
            if style == "card" and len(value) > 1 and set(value) == {None}:
                return f"{len(value)} cards"
            if style.startswith("name") and not value:
                return "nobody"
            last = "or" if "or" in _LETTERS.findall(style) else "and"
            return listing((self._spell(item, style) for item in value), last)
        if value is None:
            return "a card" if style == "card" else "?"
        if isinstance(value, Struct):
            parts = (
                f"{field.name} {self._spell(getattr(value, field.name), 'name' * (field.kind == 'seat'))}"
                for field in fields_of(type(value))
            )
            return f"({', '.join(parts)})"
        if isinstance(value, Enum):
            return spell(value)
        if style.startswith("name"):
            return self.names[int(value)]
        if style.endswith("(s)"):
            return f"{value} {style.removesuffix('(s)')}{'' if value == 1 else 's'}"
        return str(value)
