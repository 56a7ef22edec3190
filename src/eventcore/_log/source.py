"""What a game is read from: a path, bytes, a binary file, or one game that was found in any of them."""

import codecs
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, TypeGuard

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.files import Path
from eventcore._base.text import visible

CHUNK = 1 << 18
LONG_LINE = "The line is past the limit of 1 MiB."
TOO_LONG = f"The log is past the limit of {limits.ENTRIES:,} entries."
JUNK_BYTES = limits.MIB
TOO_MUCH_JUNK = "The rest was not read: the faulty lines are past the limit of 1 MiB."


class BadSource(Exception):
    """The stream cannot go on. What it gave so far is good."""


class GameText(Struct, frozen=True, kw_only=True):
    """One game of a file, not yet judged. It can be passed wherever a path can.

    `file` is the path of that file, and `number` counts its games from 1, if it has several. `member` names
    the archive's member or the workbook's sheet, in which the game begins at `first_line`.

    `content` is the text, unpacked. Of a very long log it is only the start, and `reread` gives the whole.
    Unless there is such a function, a game can be pickled. `fault` says why the text ends early, and `notes`
    what was assumed in reading it. `format` is the suffix of the game's own format, if it is in one.
    """

    content: bytes = b""
    file: str | None = None
    number: int | None = None
    member: str | None = None
    first_line: int = 1
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    fault: str | None = None
    format: str | None = None
    reread: Callable[[], Iterator[bytes]] | None = None
    _components: Mapping[str, Any] | str | None = None
    """What `validate` was given as `components`, for a typed record that names none."""
    _carried: Mapping[str, str] | None = None
    """What a game's own format carries over from the earlier games of the file."""

    def __repr__(self) -> str:
        # The content may hold the seed.
        return f"<GameText of {self.path or 'bytes'}>"

    @property
    def path(self) -> str | None:
        """`FILE`, or `FILE#2` for one game of several."""
        return f"{self.file}#{self.number}" if self.file and self.number else self.file

    @property
    def is_log(self) -> bool:
        """Whether it is a log rather than a typed record."""
        return not self.format and begins_as_a_log(self.content)


Input = Path | bytes | bytearray | memoryview | IO[bytes] | GameText
"""What a game can be read from."""


def begins_as_a_log(start: bytes | bytearray) -> bool:
    return start.startswith(b'{"') or bool(re.match(rb'[\s\[]*+\{\s*+("|$)', start[:CHUNK]))


def is_content(source: Input) -> bool:
    """Whether a string is a log or a record that was passed where a path belongs."""
    return (
        isinstance(source, str) and (source.startswith('{"') or "\n" in source) and not os.path.exists(source)
    )


def is_short_log(source: Input) -> TypeGuard[bytes]:
    """Whether it begins as we write a log, and can be its own one chunk."""
    return type(source) is bytes and len(source) <= CHUNK and source.startswith(b'{"format"')


def path_of(source: object) -> str | None:
    if isinstance(source, GameText):
        return source.path
    return os.fspath(source) if isinstance(source, str | os.PathLike) and not is_content(source) else None


def label_of(source: object) -> str | None:
    """How a message names the source, if it is a file."""
    path = path_of(source)
    return path and visible(path)


def sliced(data: bytes, size: int = CHUNK) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def chunks_of(game: GameText) -> Iterator[bytes]:
    """The game's text, as UTF-8 if its encoding is known. It may end in BadSource."""
    chunks = game.reread() if game.reread else sliced(game.content)
    yield from as_utf8(chunks, game.encoding) if game.encoding else chunks
    if game.fault:
        raise BadSource(game.fault)


def as_utf8(chunks: Iterator[bytes], codec: str) -> Iterator[bytes]:
    """The same text in UTF-8. Where it breaks, all before that place is given, and then BadSource."""
    try:
        for text in codecs.iterdecode(chunks, codec):
            yield text.encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            yield error.object[: error.start].decode(codec, "ignore").encode(errors="ignore")
        raise BadSource(
            f"The file is read as {codec.upper()} text, but here it is broken or cut off. "
            "If it is in another encoding, name that with --encoding."
        ) from None
