"""The parts of a document. All their words are plain text, which each renderer must keep so."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from eventcore import Match

Tone = Literal["bold", "dim", "good", "warn", "bad", "struck"]
# Plain text, or text and its tone.
Span = str | tuple[str, Tone]


class Heading(Struct, frozen=True):
    level: int
    words: str


class Line(Struct, frozen=True):
    """A paragraph, which a `label` may lead. An empty one is a blank line in a terminal."""

    spans: Sequence[Span] = ()
    label: str = ""


class Items(Struct, frozen=True):
    """A list under a label. Without items, the label is not shown either."""

    label: str
    items: Sequence[str]


class Table(Struct, frozen=True):
    """The first cell of each row names it. Without rows, nothing is shown."""

    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    label: str = ""


class Callout(Struct, frozen=True):
    """A line that stands out, such as a finding, with its details below it."""

    tone: Tone
    lead: Line
    details: Sequence[Line]


class Exhibit(Struct, frozen=True):
    """A match's board, as each renderer can draw it, with the standings and what is said of them.

    `drawing` takes the place of the match's own, to mark a move.
    """

    caption: str
    match: Match
    standings: Table
    beside: Sequence["Block"]
    drawing: str = ""


class Signatures(Struct, frozen=True):
    signers: Sequence[str]


Block = Heading | Line | Items | Table | Callout | Exhibit | Signatures


def line(*spans: Span, label: str = "") -> Line:
    return Line(spans, label)
