"""People's text: how it is compared, checked and shown."""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from itertools import groupby
from unicodedata import category, normalize

from eventcore._base import limits

DOUBLE_QUOTES = '"\u201c\u201d\u201e\u201f\u00ab\u00bb'
SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b\u2039\u203a"
SEPARATORS = ",;\t\uff0c\uff1b\u3001\u060c\u061b"
COLONS = ":\uff1a"
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"

_SPACING = str.maketrans(
    dict.fromkeys(SEPARATORS + DOUBLE_QUOTES + ":", " ") | dict.fromkeys(SINGLE_QUOTES, "'")
)
_UNSEEN = str.maketrans("", "", INVISIBLE)
# These reorder the text around them, so a name could make a finding read as its opposite.
_DIRECTION_CONTROLS = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
DIRECTION_MARKS = f"\u061c\u200e\u200f{_DIRECTION_CONTROLS}"

_LONG_RUN = 12
# The lengths up to which a word is held to a stricter test of what is a slip.
_TINY_WORD, _SHORT_WORD = 4, 7

Words = tuple[str, ...]
"""Typed text, as `words` splits it."""


def caseless(text: str) -> str:
    """The form in which texts that differ only in case or Unicode form are equal."""
    if text.isascii():
        return text.lower()
    return normalize("NFKC", normalize("NFKC", text).casefold())


def words(text: str) -> Words:
    """The words of a text in lower case, without the quotes and separators around them."""
    spaced = caseless(text if text.isascii() else text.translate(_UNSEEN)).translate(_SPACING)
    if "'" in spaced:
        return tuple(filter(None, (word.strip("'") for word in spaced.split())))
    return tuple(spaced.split())


def is_number(word: str) -> bool:
    """Whether a word is a whole number, short enough for a log."""
    return word.isascii() and word.isdigit() and len(word) <= 15


def _is_control(character: str) -> bool:
    # Not `str.isprintable`: its answer changes with the Unicode version, and it refuses joined emoji.
    return category(character) in ("Cc", "Cs", "Zl", "Zp") or character in _DIRECTION_CONTROLS


def visible(text: str) -> str:
    """The text on one line, with terminal escapes and other control characters spelt out."""
    if text.isprintable():
        return text
    return text.translate({ord(c): ascii(c)[1:-1] for c in set(text) if _is_control(c)})


def quote(value: object) -> str:
    """A value from outside, shortened and made safe to stand in a message."""
    return f"'{_shortened(str(value))}'"


def literal(value: object) -> str:
    """Like `quote`, for an argument that may be of the wrong type: 7 and '7' look different."""
    return _shortened(repr(value))


def _shortened(text: str) -> str:
    return visible(text if len(text) <= 70 else text[:67] + "...")


def name_fault(name: object) -> str | None:
    """Why something cannot be the name of a person or a space, if it cannot."""
    if not isinstance(name, str) or not name.strip():
        return f"{quote(name)} is no name: a name is text that is not blank"
    if len(name) > limits.NAME_LENGTH:
        return f"the name {quote(name)} is past the limit of {limits.NAME_LENGTH} characters"
    if visible(name) != name:
        return f"the name {quote(name)} holds a character that cannot be printed"
    return None


def listing(items: Iterable[object], last: str = "and", most: int = 24) -> str:
    """Items as a sentence lists them: "a, b and c"."""
    items = list(items)
    texts = [str(item) for item in items[:most]]
    if len(items) > most:
        return f"{', '.join(texts)} {last} {len(items) - most:,} more"
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)


def spell(fact: object) -> str:
    """A fact of the standings, as a typed record writes it."""
    if isinstance(fact, Enum):
        return spell(fact.value if isinstance(fact.value, str) else str(fact.name).lower())
    if isinstance(fact, bool):
        return "yes" if fact else "no"
    if isinstance(fact, list | tuple):
        return " ".join(map(spell, fact)) or "none"
    return "?" if fact is None else visible(str(fact))


def slip_of(text: str, choices: Iterable[str]) -> str | None:
    """The one choice of which the text is a misspelling or a start. Where that would be a guess, None.

    "refil2" is a slip for "refill2". But "refill5" is no slip for "refill4", nor "plays" for "pass".
    """
    typed = caseless(text[:100])
    digits = _digits(typed)
    alike = (choice for choice in choices if _digits(choice) == digits) if len(typed) > 2 else ()
    close = [choice for choice in alike if _is_slip(typed, choice)]
    return close[0] if len(close) == 1 else None


@lru_cache(maxsize=2 * limits.SPACES)
def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _is_slip(typed: str, choice: str) -> bool:
    meant = caseless(choice)
    # With one letter changed, a tiny word is mostly another word: "pays" is no slip for "pass". That holds
    # neither for swapped letters nor for a name, which its capital gives away.
    is_name = choice != meant
    if not is_name and len(typed) == len(meant) <= _TINY_WORD and sorted(typed) != sorted(meant):
        return False
    # A short word must begin with the right letter, or with its first two letters swapped.
    if len(meant) <= _SHORT_WORD and typed[0] != meant[:1] and typed[1::-1] != meant[:2]:
        return False
    return meant.startswith(typed) or _is_within(typed, meant, edits=1 if len(meant) <= _SHORT_WORD else 2)


def _is_within(typed: str, meant: str, edits: int) -> bool:
    """Whether so many letters that were added, dropped, changed or swapped make the one from the other.

    It counts the letters of the longer word that the other lacks in that order, so a swap counts once.
    """
    if abs(len(typed) - len(meant)) > edits or len({*typed} - {*meant}) > edits:
        return False
    from difflib import SequenceMatcher

    shared = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    return max(len(typed), len(meant)) - shared <= edits


def _in_runs(choices: list[str]) -> Iterator[str]:
    """The choices, with a long run of numbers as `1 to 29`, so that a listing reaches those after it."""
    for _, group in groupby(
        enumerate(map(str, choices)), lambda each: is_number(each[1]) and (int(each[1]) - each[0],)
    ):
        run = [choice for _, choice in group]
        yield from [f"{run[0]} to {run[-1]}"] if len(run) > _LONG_RUN and is_number(run[0]) else run


def unknown(kind: str, text: object, choices: Iterable[str]) -> str:
    """The sentences that say a word is not known, with the nearest fit or else all that would do."""
    choices = list(choices)
    if close := slip_of(str(text), choices):
        hint = f" Did you mean {quote(close)}?"
    else:
        hint = f" Choose from {listing(_in_runs(choices), 'or')}." if choices else ""
    return f"There is no {kind} {quote(text)}.{hint}"
