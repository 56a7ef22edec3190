"""Whether a line has the look of a header's `key: value`, or of a slip for one."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from eventcore._base.text import COLONS, DOUBLE_QUOTES, SEPARATORS, SINGLE_QUOTES, caseless, quote

REQUIRED_KEYS = ("game", "players")
OPTIONAL_KEYS = ("options", "components", "revision", "passes")
KEYS = (*REQUIRED_KEYS, *OPTIONAL_KEYS)
# How many lines the title and the header may have together.
TITLE_LINES = 200

_SPACE_OR_QUOTE = f"[ \u00a0\u202f\u3000{DOUBLE_QUOTES}{SINGLE_QUOTES}]"
_FIELD = re.compile(rf"{_SPACE_OR_QUOTE}*+([^\W\d_]++){_SPACE_OR_QUOTE}*+([{COLONS}{SEPARATORS}]?)(.*)")
# A title may begin with a word that is like a key, as "Optional rules" does. The word was meant as that key
# only if a colon or such a value follows, as in "optoins refill=moves".
_VALUES = {
    "passes": r"(?i)omit",
    "options": r"=",
    "components": r"(?i)\.toml|\{",
    "revision": r"^\W*+\d++\W*+$",
}
_KEY = r"[^\W\d_][\w-]*+(?: [^\W\d_][\w-]*+){0,2}+"
PAIR = re.compile(rf"[\s*_-]*+({_KEY})[\s*_]*+([{COLONS}={SEPARATORS}])[*_]*+(.*)")
"""Any `word: value` line, or a row of two such cells."""


def field_of(text: str) -> tuple[str, str] | None:
    """The key and value, if the text is a line of a header. In a row, the key needs no colon."""
    found = _FIELD.match(text)
    return (caseless(found[1]), found[3]) if found and found[2] and caseless(found[1]) in KEYS else None


def misspelt_key(text: str, keys: Collection[str] = KEYS) -> str | None:
    """What to say about a line that was probably meant to give one of these keys."""
    found = _FIELD.match(text)
    word = caseless(found[1][:100]) if found else ""
    close = next(iter(get_close_matches(word, keys, n=1, cutoff=0.75)), None)
    if not (found and close):
        return None
    if close in _VALUES:
        is_very_close = has_colon(text) and get_close_matches(word, [close], cutoff=0.85)
        meant = bool(re.search(_VALUES[close], found[3]) or is_very_close)
    else:
        meant = has_colon(text) or word == close
    if not meant:
        return None
    if word == close:
        return f"A colon must follow '{close}'."
    return f"A header has no {quote(found[1])}. Did you mean '{close}:'?"


def is_field(text: str) -> bool:
    """Whether a line was meant for the header, and is not merely a row whose first cell is like a key."""
    return has_colon(text) or "=" in text or ".toml" in text.lower()


def is_title(text: str) -> bool:
    """Whether a line above the header is part of the title, whatever the header holds."""
    return not (field_of(text) or misspelt_key(text) or names_a_separator(text))


def has_colon(text: str) -> bool:
    """Whether a colon follows the first word."""
    found = _FIELD.match(text)
    return bool(found and found[2] and found[2] in COLONS)


def names_a_separator(text: str) -> bool:
    """Whether it is the line with which a CSV file tells a spreadsheet its separator."""
    return text.lower() == "sep="
