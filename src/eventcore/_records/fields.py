"""Finds the title and the `key: value` lines with which a typed record begins."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice

from eventcore._base import limits
from eventcore._base.text import (
    COLONS,
    DOUBLE_QUOTES,
    SEPARATORS,
    SINGLE_QUOTES,
    caseless,
    nearest,
    quote,
    words,
)
from eventcore._log.findings import Finding, unreadable
from eventcore._records.cells import content
from eventcore._records.examples import example_header

KEYS = ("game", "players", "options", "components", "revision", "passes")
TITLE_LINES = 200

_REQUIRED = KEYS[:2]
_SPACE_OR_QUOTE = f"[ \u00a0\u202f\u3000{DOUBLE_QUOTES}{SINGLE_QUOTES}]"
_FIELD = re.compile(rf"{_SPACE_OR_QUOTE}*+([^\W\d_]++){_SPACE_OR_QUOTE}*+([{COLONS}{SEPARATORS}]?)(.*)")
# A title may begin with a word like a key. With such a value after it, it was meant as one.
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
    close = found and nearest(found[1], keys, cutoff=0.75)
    if not (found and close):
        return None
    if close in _VALUES:
        meant = bool(
            re.search(_VALUES[close], found[3]) or (_has_colon(text) and nearest(found[1], [close], 0.85))
        )
    else:
        meant = _has_colon(text) or caseless(found[1]) == close
    if not meant:
        return None
    if caseless(found[1]) == close:
        return f"A colon must follow '{close}'."
    return f"A header has no {quote(found[1])}. Did you mean '{close}:'?"


def is_field(text: str) -> bool:
    """Whether a line was meant for the header, and is not merely a row whose first cell is like a key."""
    return _has_colon(text) or "=" in text or ".toml" in text.lower()


def is_title(text: str) -> bool:
    """Whether a line above the header is part of the title, whatever the header holds."""
    return not (field_of(text) or misspelt_key(text) or _names_a_separator(text))


class Fields:
    """The lines of the header, not yet understood."""

    def __init__(self, lines: list[str], first_line: int = 1) -> None:
        self.values: dict[str, tuple[int, str]] = {}
        """The line and the value of each key."""
        self.above: list[tuple[int, str]] = []
        self.inside: list[tuple[int, str]] = []
        """The other lines, above the first key and between the keys."""
        self.findings: list[Finding] = []
        self.last_line = first_line - 1
        """The number of the line with the last key."""
        self._lines, self._first_line = lines, first_line
        others = self._take()
        first = min((line for line, _ in self.values.values()), default=None)
        absent = [key for key in KEYS if key not in self.values]
        for number, text in others:
            if slip := misspelt_key(text, absent):
                self.findings.append(unreadable(number, slip))
            elif first is not None and number > first:
                self.inside.append((number, text))
            elif not _names_a_separator(text):
                self.above.append((number, text))
        if not (self.complete or (self.findings and first)):
            what = "The header has" if first else "This is neither a log nor a typed record: it has"
            where = f" in its first {TITLE_LINES} lines" if len(others) == TITLE_LINES else ""
            message = f"{what} no line that begins with '{absent[0]}:'{where}."
            example = example_header(
                [key for key in _REQUIRED if key in absent], [text for _, text in others]
            )
            self.findings.append(unreadable(first or first_line, f"{message} {example}"))

    @property
    def complete(self) -> bool:
        return all(key in self.values for key in _REQUIRED)

    def _take(self) -> list[tuple[int, str]]:
        """Takes the fields up to the end of the header, and gives its other lines."""
        others = []
        for number, text in self._top():
            found = field_of(text)
            # Where "game:" is written, "Game, set and match" is a title.
            if found and not _has_colon(text) and (found[0] in self.values or found[0] in self._with_colon):
                found = None
            if found and found[0] in self.values:
                self.findings.append(unreadable(number, f"The header has a second '{found[0]}:' line."))
            elif found:
                self.values[found[0]] = (number, found[1])
            else:
                others.append((number, text))
                if self.complete and not (_has_colon(text) and misspelt_key(text, _VALUES)):
                    if self._may_lead_to_a_key(text):
                        continue
                    break
            self.last_line = number
        return [each for each in others if each[0] <= self.last_line]

    def _top(self) -> Iterator[tuple[int, str]]:
        return islice(_filled(self._lines, self._first_line), TITLE_LINES)

    @cached_property
    def _with_colon(self) -> set[str]:
        return {found[0] for _, text in self._top() if (found := field_of(text)) and _has_colon(text)}

    def _may_lead_to_a_key(self, text: str) -> bool:
        """Whether it is a line such as `date: …`, below which the header may go on."""
        found = PAIR.fullmatch(text)
        return bool(found and words(found[1])[0] not in words(self.values["players"][1]))


def _filled(lines: list[str], first_line: int) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, as far as a header can reach: it must fit a line of a log."""
    size = 0
    for number, line in enumerate(lines, first_line):
        if line and (text := content(line)):
            yield number, text
            if (size := size + len(line)) > 2 * limits.LINE_BYTES:
                return


def _has_colon(text: str) -> bool:
    found = _FIELD.match(text)
    return bool(found and found[2] and found[2] in COLONS)


def _names_a_separator(text: str) -> bool:
    """Whether it is the line with which a CSV file tells a spreadsheet its separator."""
    return text.lower() == "sep="
