"""Finds the lines of the header, such as `game: peng`, and the title above them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from eventcore._base import limits
from eventcore._base.text import words
from eventcore._log.findings import Finding, unreadable
from eventcore._records.header.examples import example_header
from eventcore._records.text.cells import content
from eventcore._records.text.keys import (
    KEYS,
    OPTIONAL_KEYS,
    PAIR,
    REQUIRED_KEYS,
    TITLE_LINES,
    field_of,
    has_colon,
    misspelt_key,
    names_a_separator,
)


class Fields:
    """Where the header is, and the text after each of its keys. Nothing here knows what that text means."""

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
            elif not names_a_separator(text):
                self.above.append((number, text))
        if not (self.complete or (self.findings and first)):
            what = "The header has" if first else "This is neither a log nor a typed record: it has"
            where = f" in its first {TITLE_LINES} lines" if len(others) == TITLE_LINES else ""
            message = f"{what} no line that begins with '{absent[0]}:'{where}."
            example = example_header(
                [key for key in REQUIRED_KEYS if key in absent], [text for _, text in others]
            )
            self.findings.append(unreadable(first or first_line, f"{message} {example}"))

    @property
    def complete(self) -> bool:
        return all(key in self.values for key in REQUIRED_KEYS)

    def _take(self) -> list[tuple[int, str]]:
        """Takes the fields up to the end of the header, and gives its other lines."""
        others = []
        for number, text in self._top():
            found = field_of(text)
            # Where "game:" is written, "Game, set and match" is a title.
            if found and not has_colon(text) and (found[0] in self.values or found[0] in self._with_colon):
                found = None
            if found and found[0] in self.values:
                self.findings.append(unreadable(number, f"The header has a second '{found[0]}:' line."))
            elif found:
                self.values[found[0]] = (number, found[1])
            else:
                others.append((number, text))
                if self.complete and not (has_colon(text) and misspelt_key(text, OPTIONAL_KEYS)):
                    if self._may_lead_to_a_key(text):
                        continue
                    break
            self.last_line = number
        return [each for each in others if each[0] <= self.last_line]

    def _top(self) -> Iterator[tuple[int, str]]:
        return islice(_filled(self._lines, self._first_line), TITLE_LINES)

    @cached_property
    def _with_colon(self) -> set[str]:
        return {found[0] for _, text in self._top() if (found := field_of(text)) and has_colon(text)}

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
