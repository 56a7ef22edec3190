"""Finds what some words claim about a move, by the game's word list.

The list gives phrases for each fact, in the syntax of `wordings`. `{value}` is a number or the name of a card
or a space, and `{player}` is a player's name:

    {"paid": ["pay|paid|for {value} [coin]", "{value} coin"], "coins": ["{value} coin"]}

A value goes to the longest phrase around it. So `for 5 coins` claims that 5 were paid, and `5 coins` that
either 5 were paid or the player has 5. A phrase without a value claims only that its fact is so.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from eventcore._base.text import Words, is_number, words
from eventcore._engine.drafts import Said
from eventcore._log.variant import Variant
from eventcore._records.wordings import Pattern
from eventcore.game._game import CARD, WINS
from eventcore.game._messages import tag_of

ARTICLES = ("a", "an", "the", "his", "her", "their", "my")
PAUSE = ","
TALK = ""
"""Under this a word list has phrases that claim nothing, although a shorter one within them would."""
DRAWS, REVEALS = "draws", "reveals"

_SPELT_OUT = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBERS = {word: str(n) for each in (_SPELT_OUT, _ORDINALS) for n, word in enumerate(each.split())}
_ENDS_A_CLAUSE = {PAUSE, "and", "but", "so", "then"}
_DENIES_WHAT_FOLLOWS = re.compile(r"no|not|\w+n't|didnt|never|nobody|neither|nor|without|instead|rather|yet")
_DENIES_ITS_CLAUSE = ("nothing", "none", "nil")
_OF_ANY_GAME = {
    WINS: ["win|won [game]"],
    DRAWS: ["draw|drew|drawn [a] {value}"],
    REVEALS: ["reveal|flip|turn|pull [up|over] [a] {value}"],
}
_SLOTS = {"value": "# ", "player": "@ "}


class Found(Struct, frozen=True):
    """A claim, and the places of the words that make it. `place` is that of its value or name, if any."""

    said: Said
    place: int
    places: range
    is_a_card: bool = False
    """Whether the words would do for the card that was played, as `plays a 3` or `forward 3` would."""


class Phrases:
    """The word list of a variant. Without one of its own, a game has the names of its moves and facts."""

    def __init__(self, variant: Variant) -> None:
        game = variant.game
        listed = game.word_list.words if game.word_list else _default_words(variant)
        self._patterns = [
            (fact, Pattern(phrase, lambda slot: _SLOTS.get(slot, "(")))
            for fact, phrases in {**listed, **_OF_ANY_GAME}.items()
            for phrase in phrases
        ]
        self.own_words = {word for _, pattern in self._patterns for word in pattern.own_words} - {"a"}
        self._names = {name[0] for kind in variant.vocabulary.values() for name in kind if len(name) == 1}
        self._facts = {without_articles(words(fact)): fact for fact in variant.facts}

    def value_of(self, word: str) -> str | None:
        """The number or the name that a word gives."""
        if is_number(word) or (word in self._names and word not in self.own_words):
            return word
        return NUMBERS.get(word) or (word[:-2] if re.fullmatch(r"\d+(?:st|nd|rd|th)", word) else None)

    def find(self, typed: Words) -> list[Found]:
        """The claims, in order. A player's name must be given as `@1`, and a comma or the like as PAUSE."""
        values = [self.value_of(word) for word in typed]
        shapes = [
            "#" if value else "@" if word[0] == "@" else word
            for word, value in zip(typed, values, strict=True)
        ]
        matches = list(self._matches(shapes))
        cards = {at for fact, places in matches if fact == CARD for at in places}
        phrases = [each for each in matches if each[0] != CARD]
        around = defaultdict[int, list[range]](list)
        for _, places in phrases:
            for at in places:
                around[at].append(places)
        facts, spans = defaultdict[int, list[str]](list), defaultdict[int, set[int]](set)
        for fact, places in phrases:
            # A longer phrase takes the value of this one or, if it has none, all of its words.
            core = [at for at in places if shapes[at] in ("#", "@")][:1] or places
            if not any(len(other) > len(places) and core[-1] in other for other in around[core[0]]):
                facts[core[0]].append(fact)
                spans[core[0]] |= {*places}
        covered = set().union(*spans.values())
        spans.update({at: {at} for at, value in enumerate(values) if value and at not in covered})
        found = []
        for place in sorted(spans):
            places = range(min(spans[place]), max(spans[place]) + 1)
            value = False if _is_denied(typed, places, covered) else values[place] or True
            said = Said(tuple(dict.fromkeys(facts[place])), value)
            found.append(Found(said, place, places, is_a_card=bool(values[place]) and place in cards))
        return found

    def exactly(self, typed: Words) -> tuple[Said, ...]:
        """The claims, if the words hold nothing else. A fact's own name, with any value after it, is one."""
        typed = without_articles(typed)
        value = self.value_of(typed[-1]) if typed[1:] else None
        if fact := self._facts.get(typed[:-1] if value else typed):
            return (Said((fact,), value or True),)
        found = self.find(typed)
        covered = {at for each in found if each.said.facts for at in each.places}
        whole = all(at in covered or word in ("is", "now") for at, word in enumerate(typed))
        return tuple(each.said for each in found if each.said.facts != (TALK,)) if whole else ()

    def _matches(self, shapes: Sequence[str]) -> Iterator[tuple[str, range]]:
        """Each phrase that stands among the words, with the places of its own. They may overlap."""
        text, start, present = "".join(f"{shape} " for shape in shapes), 0, set(shapes)
        patterns = [each for each in self._patterns if not present.isdisjoint(each[1].own_words)]
        for place, shape in enumerate(shapes):
            for fact, pattern in patterns:
                if (found := pattern.regex.match(text, start)) and found[0]:
                    yield fact, range(place, place + found[0].count(" "))
            start += len(shape) + 1


phrases_of = lru_cache(maxsize=16)(Phrases)


def without_articles(typed: Words) -> Words:
    """Only an "a" before a number stays, as `had a 3` is a card and `had 3` is not."""
    return tuple(
        "a" if word == "an" else word
        for word, after in zip(typed, (*typed[1:], ""), strict=False)
        if word not in ARTICLES or (word in ("a", "an") and (after[:1].isdigit() or after in NUMBERS))
    )


def _is_denied(typed: Words, places: range, covered: set[int]) -> bool:
    """Whether a word like "not" stands before the phrase, with no other phrase or a pause between them."""
    for at in range(places[0] - 1, -1, -1):
        if at in covered or typed[at] in _ENDS_A_CLAUSE:
            break
        if _DENIES_WHAT_FOLLOWS.fullmatch(typed[at]):
            return True
    if places == range(1):
        # The word is a heading, as in `Bought: nobody` and `Purchases: Green none`.
        after = (word for word in typed[1:3] if word[0] != "@")
        return next(after, "") in (*_DENIES_ITS_CLAUSE, "nobody")
    return any(word in _DENIES_ITS_CLAUSE for word in typed[places.stop : places.stop + 1])


def _default_words(variant: Variant) -> Mapping[str, Sequence[str]]:
    game, listed = variant.game, {CARD: ["play [a] {value}"]}
    for kind in (*game.moves, *game.events):
        verb = re.sub(r"[\W_]+", " ", tag_of(kind)).strip()
        verb = f"{verb[:-2]}|{verb[:-1]}" if re.fullmatch(r"\w{3,}ed", verb) else verb
        listed[tag_of(kind)] = [f"{verb} [a] [{{value}}]"] if verb else []
    for name, now in variant.standings(variant.initial, 0).items():
        if not isinstance(now, list) and name.replace(" ", "").isalpha():
            listed.setdefault(name, []).extend((f"{name} [is|now] {{value}}", f"{{value}} {name}"))
    return listed
