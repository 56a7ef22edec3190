"""What a game is read from: a path, bytes, a binary file, or one game that was found in any of them."""

import codecs
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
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
    _components: Mapping[str, Any] | None = None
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


def path_of(source: Input) -> str | None:
    if isinstance(source, GameText):
        return source.path
    return os.fspath(source) if isinstance(source, str | os.PathLike) and not is_content(source) else None


def label_of(source: Input) -> str | None:
    """How a message names the source, if it is a file."""
    path = path_of(source)
    return path and visible(path)


def chunks_of(game: GameText) -> Iterator[bytes]:
    """The game's text, as UTF-8 if its encoding is known. It may end in BadSource."""
    content = game.content
    chunks = (
        game.reread() if game.reread else (content[at : at + CHUNK] for at in range(0, len(content), CHUNK))
    )
    # A log is written as UTF-8, whatever the records beside it were typed in.
    if game.encoding and not (game.is_log and first_stray_byte(content) is None):
        chunks = as_utf8(chunks, game.encoding)
    yield from chunks
    if game.fault:
        raise BadSource(game.fault)


def first_stray_byte(content: bytes) -> int | None:
    try:
        if not content.isascii():
            content.decode()
    except UnicodeDecodeError as error:
        return error.start
    return None


def as_utf8(chunks: Iterator[bytes], codec: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(codec)()
    broken = BadSource(f"The file is read as {codec.upper()} text, but here it is broken or cut off.")
    for chunk in chunks:
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk).encode()
        except UnicodeError:
            # Once more, a byte at a time, so that the fault is met on its own line.
            decoder.setstate(state)
            good = bytearray()
            with suppress(UnicodeError):
                for at in range(len(chunk)):
                    good += decoder.decode(chunk[at : at + 1]).encode()
            yield bytes(good)
            raise broken from None
    try:
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise broken from None
