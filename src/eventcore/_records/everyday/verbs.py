"""The everyday wordings of a game's moves, as patterns over typed words.

A game lists them in `Game.verbs`, each under the notation that it stands for:

    {"recruit {card}": ["buy|bought|hire {card} [card]"]}

`|` parts alternatives, `[…]` may be left out, and `{…}` is one word or more. A word also fits its regular
forms, here "buys", "hired" and "hiring".
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct

from eventcore._base.errors import GameError
from eventcore._base.text import Words, quote, words
from eventcore.game import Game, Move
from eventcore.game._messages import tag_of

_PART = re.compile(r"[\[\]]|[^\s\[\]]+")
_SLOT = re.compile(r"\{(\w+)\}")
_SHORTEST_VERB = 3


class LeftOver(Struct, frozen=True):
    """A word in a slot that the notation lacks. `said` has it with the word before it, as `from 4`."""

    slot: str
    word: str
    said: str


class Fit(Struct, frozen=True):
    """The notation for some typed words."""

    typed: Words
    left_over: tuple[LeftOver, ...]
    kind: type[Move] | None


class Wording:
    """One way to say a move. With a `kind`, it holds only for a move of that kind."""

    def __init__(self, notation: str, pattern: str, kind: type[Move] | None = None) -> None:
        """Raises GameError."""
        self.notation, self.pattern, self._kind = notation, pattern, kind
        self.slots = _SLOT.findall(notation)
        self.own_words: set[str] = set()
        try:
            self._regex = re.compile("".join(map(self._expression, _PART.findall(pattern))))
        except re.error:
            raise GameError(f"The wording {quote(pattern)} has an open bracket, or a slot twice.") from None
        if lacking := [slot for slot in self.slots if slot not in self._regex.groupindex]:
            raise GameError(f"The wording {quote(pattern)} lacks the {{{lacking[0]}}} of {quote(notation)}.")

    def fit(self, typed: Words) -> Fit | None:
        found = self._regex.fullmatch(" ".join(typed) + " ")
        if found is None:
            return None
        slots = {slot: text.strip() for slot, text in found.groupdict("").items()}
        left_over = tuple(
            LeftOver(slot, text, " ".join(found.string[: found.end(slot)].split()[-2:]))
            for slot, text in slots.items()
            if text and slot not in self.slots
        )
        return Fit(words(_SLOT.sub(lambda slot: slots[slot[1]], self.notation)), left_over, self._kind)

    def example(self, values: Mapping[str, str]) -> tuple[str, str]:
        """The wording with all its parts, in their first spellings, and the notation that it stands for."""
        parts = (part.partition("|")[0] for part in _PART.findall(self.pattern) if part not in "[]")
        said, meant = (
            " ".join(words(_SLOT.sub(lambda slot: values.get(slot[1], "1"), text)))
            for text in (" ".join(parts), self.notation)
        )
        return said, meant

    def _expression(self, part: str) -> str:
        if part in "[]":
            return "(?:" if part == "[" else ")?"
        if slot := _SLOT.fullmatch(part):
            return rf"(?P<{slot[1]}>(?:\S+ )+?)" if slot[1] in self.slots else rf"(?P<{slot[1]}>\S+ )"
        spellings = {form for word in part.split("|") for form in forms(" ".join(words(word)))}
        self.own_words |= spellings
        return f"(?:{'|'.join(map(re.escape, sorted(spellings)))}) "


def forms(word: str) -> set[str]:
    """A word with the endings that English may give it. Some are no words, which does no harm."""
    if len(word) < _SHORTEST_VERB or not word.isalpha():
        return {word}
    stems = {word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word).removesuffix("e")}
    return {word, f"{word}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))}


def listed_wordings(game: Game[Any]) -> Iterator[Wording]:
    for notation, patterns in game.verbs.items():
        if isinstance(patterns, str):
            raise GameError(f"The wordings of {quote(notation)} are one string, and must be a list of them.")
        yield from (Wording(notation, pattern) for pattern in patterns)


@cache
def wordings_of(game: Game[Any]) -> tuple[Wording, ...]:
    """The game's own, and then those of any game: a move's tag as a verb, and "plays" before a move."""
    wordings = list(listed_wordings(game))
    for kind in game.moves:
        tag = " ".join(words(tag_of(kind)))
        if re.fullmatch(r"[\w -]+", tag):
            wordings += [
                Wording(f"{tag} {{rest}}", f"{tag} [{{rest}}]"),
                Wording("{rest}", f"{tag} {{rest}}", kind),
            ]
    return (*wordings, Wording("{move}", "play|choose|chose {move}"))
