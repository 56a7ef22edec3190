"""The texts that a file holds: itself, or its members or sheets."""

from collections.abc import Iterator

from msgspec import Struct

from eventcore._base import limits
from eventcore._log.source import BadSource

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
TOO_MANY_MEMBERS = f"The archive is past the limit of {limits.MEMBERS:,} members."
NO_GAME = "There is no game in it."


class Text(Struct, frozen=True):
    """Its chunks may end in BadSource, and can be read only until the next text is taken.

    `member` is a member's path, a sheet's name, or both, as in "night.xlsx/Table 2".
    """

    chunks: Iterator[bytes]
    member: str | None = None
    is_sheet: bool = False
    is_game: bool = True


def refused(cause: object, member: str | None = None) -> Text:
    """A text that ends at once, for that cause."""

    def chunks() -> Iterator[bytes]:
        yield from ()
        raise BadSource(str(cause))

    return Text(chunks(), member)


def is_tar(start: bytes) -> bool:
    return start[257:265] in (b"ustar\x0000", b"ustar  \0")
