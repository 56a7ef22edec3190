"""The everyday wordings of a game's moves, as patterns over typed words.

A game lists them in `Game.verbs`, each under the notation that it stands for:

    {"recruit {card}": ["buy|bought|hire {card} [for {paid} coins]"]}

`|` parts alternatives, `[…]` may be left out, and `{…}` is one word or more. A word also fits its regular
forms, here "buys", "hired" and "hiring". A slot that the notation lacks is a claim on the move.

Articles and `'s` are ignored, an arrow is read as "to", and a `?` in the notation makes the move a gap.
Wordings are tried in order, and only on a move that is not in notation already.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from msgspec import Struct

from eventcore._base.errors import GameError
from eventcore._base.text import Words, quote, words
from eventcore.game import Game, Move
from eventcore.game._messages import tag_of

PART = re.compile(r"[\[\]]|[^\s\[\]]+")
SLOT = re.compile(r"\{(\w+)\}")
_SHORTEST_VERB = 3
_OF_ANY_GAME = {
    "{move}": ["play|choose|chose {move}"],
    "draws {cards}": ["draw|drew|drawn|pick [up] {cards}", "is|was|get|got dealt {cards}"],
    "reveals {cards}": ["reveal|flip [up|over] {cards}", "turn up|over {cards}"],
    "sees {cards}": ["see|saw|seen {cards}", "peek|look at {cards}"],
    "shows {cards}": ["show|shown {cards}"],
    "leaves": [
        "resign|leave|left|quit|concede|retire|forfeit|surrender|withdraw|withdrew|withdrawn [game|table]",
        *("give|gave|given up", "goes|went|gone home", "drop out"),
    ],
}


class Pattern:
    """A wording or a phrase, compiled. It matches words that each end in a space. Raises GameError."""

    def __init__(self, text: str, slot: Callable[[str], str]) -> None:
        """`slot` gives the expression for a slot of that name."""
        self.text, self.own_words, expression = text, set[str](), ""
        for part in PART.findall(text):
            if part in "[]":
                expression += "(?:" if part == "[" else ")?"
            elif found := SLOT.fullmatch(part):
                expression += slot(found[1])
            else:
                spellings = {form for word in part.split("|") for form in _forms(" ".join(words(word)))}
                self.own_words |= spellings
                expression += f"(?:{'|'.join(map(re.escape, sorted(spellings)))}) "
        try:
            self.regex = re.compile(expression)
        except re.error:
            raise GameError(f"The wording {quote(text)} has an open bracket, or a slot twice.") from None


class Fit(Struct, frozen=True):
    """The notation for some typed words, and the word in each slot that the notation lacks."""

    typed: Words
    left_over: Mapping[str, str] = {}
    kind: type[Move] | None = None


class Wording(Pattern):
    """One way to say a move. With a `kind`, it holds only for a move of that kind."""

    def __init__(self, notation: str, text: str, kind: type[Move] | None = None) -> None:
        self.notation, self.slots, self._kind = notation, SLOT.findall(notation), kind
        super().__init__(text, lambda slot: rf"(?P<{slot}>(?:\S+ ){'+?' * (slot in self.slots)})")
        if lacking := [slot for slot in self.slots if slot not in self.regex.groupindex]:
            raise GameError(f"The wording {quote(text)} lacks the {{{lacking[0]}}} of {quote(notation)}.")

    def fit(self, typed: Words) -> Fit | None:
        if (found := self.regex.fullmatch(" ".join(typed) + " ")) is None:
            return None
        slots = {slot: text.strip() for slot, text in found.groupdict("").items()}
        left_over = {slot: word for slot, word in slots.items() if word and slot not in self.slots}
        return Fit(words(SLOT.sub(lambda slot: slots[slot[1]], self.notation)), left_over, self._kind)


def _forms(word: str) -> set[str]:
    """A word with the endings that English may give it. Some are no words, which does no harm."""
    if len(word) < _SHORTEST_VERB or not word.isalpha():
        return {word}
    stems = {word.removesuffix("e"), word + word[-1], re.sub("y$", "i", word).removesuffix("e")}
    return {word, f"{word}s", *(stem + ending for stem in stems for ending in ("es", "ed", "ing"))}


def listed_wordings(verbs: Mapping[str, Sequence[str]]) -> Iterator[Wording]:
    for notation, patterns in verbs.items():
        if isinstance(patterns, str):
            raise GameError(f"The wordings of {quote(notation)} are one string, and must be a list of them.")
        yield from (Wording(notation, pattern) for pattern in patterns)


@cache
def wordings_of(game: Game[Any]) -> tuple[Wording, ...]:
    """The game's own, then a move's tag as a verb, and then those of any game."""
    wordings = list(listed_wordings(game.verbs))
    for kind in game.moves:
        tag = " ".join(words(tag_of(kind)))
        if re.fullmatch(r"[\w -]+", tag):
            wordings += [
                Wording(f"{tag} {{rest}}", f"{tag} [{{rest}}]"),
                Wording("{rest}", f"{tag} {{rest}}", kind),
            ]
    return (*wordings, *listed_wordings(_OF_ANY_GAME))
