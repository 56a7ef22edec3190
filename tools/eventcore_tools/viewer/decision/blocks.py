"""The parts of a document. All their words are plain text, which each form must keep so."""

from msgspec import Struct

from eventcore import Match


class Heading(Struct, frozen=True):
    level: int
    words: str


class Line(Struct, frozen=True):
    """A paragraph, which a `label` may lead. It is `struck` if it is no longer in force."""

    label: str
    words: str
    struck: bool = False


class Items(Struct, frozen=True):
    label: str
    items: tuple[str, ...]


class Exhibit(Struct, frozen=True):
    """A position with its standings, and beside it what is said of it."""

    caption: str
    match: Match
    standings: list[list[str]]
    beside: tuple[Line | Items, ...]


class Signatures(Struct, frozen=True):
    signers: tuple[str, ...]


Block = Heading | Line | Items | Exhibit | Signatures
