"""A file or bytes as a stream of UTF-8, whether it was gzipped or saved in a wider encoding."""

import codecs
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, TypeGuard

from eventcore._base import limits
from eventcore._base.encodings import wide_encoding
from eventcore._base.errors import FileError, UsageError
from eventcore._base.files import Path, file_errors
from eventcore._base.text import visible

Input = Path | bytes | bytearray | memoryview | IO[bytes]

CHUNK = 1 << 18
_GZIP = b"\x1f\x8b"
LONG_LINE = "The line is past the limit of 1 MiB."
TOO_LONG = f"The log is past the limit of {limits.ENTRIES:,} entries."
JUNK_BYTES = limits.MIB
TOO_MUCH_JUNK = "The rest was not read: the faulty lines are past the limit of 1 MiB."
# Of a file that is past a limit this much is still judged, so that its refusal stays quick.
_SAMPLE = 8 * limits.MIB


class BadSource(Exception):
    """The stream cannot go on. What it gave so far is good."""


class _TooLarge(BadSource):
    pass


@contextmanager
def opened(source: Input) -> Iterator[Iterator[bytes]]:
    """The content in chunks, which may end in BadSource. Raises FileError."""
    if isinstance(source, bytes | bytearray | memoryview):
        yield _content(io.BytesIO(source))
    elif is_content(source):
        # It may hold the seed, so it is not quoted.
        raise FileError("This looks like a game's content, not a path. Content is passed as bytes.")
    elif isinstance(source, str) or hasattr(source, "__fspath__"):
        with file_errors("read", source), open(source, "rb") as file:
            yield _content(file)
    elif isinstance(source, io.TextIOBase) or not hasattr(source, "seekable"):
        raise UsageError(
            f"A game is read from a path, bytes or a binary file, not a {type(source).__name__}."
        )
    else:
        with file_errors("read", "the input"):
            yield _content(source)


def is_content(source: Input) -> bool:
    """Whether a string is a log or a record that was passed where a path belongs."""
    return (
        isinstance(source, str) and (source.startswith('{"') or "\n" in source) and not os.path.exists(source)
    )


def is_short_log(source: Input) -> TypeGuard[bytes]:
    """Whether it is a log in UTF-8 that can be its own one chunk, with no need to be `opened`."""
    return type(source) is bytes and len(source) <= CHUNK and source.startswith(b'{"format"')


def sniff(chunks: Iterator[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Whether the content is a log rather than a typed record, and the same chunks again."""
    first = next(chunks, b"")
    return first.startswith(b'{"') or bool(re.match(rb'[\s\[]*\{\s*("|$)', first)), chain((first,), chunks)


def _content(file: IO[bytes]) -> Iterator[bytes]:
    if not file.seekable():
        file = _spooled(file)
    start = file.tell()
    chunks = _utf8(file)
    given = 0
    for chunk in chunks:
        yield chunk
        given += len(chunk)
        if given > _SAMPLE:
            resume = file.tell()
            file.seek(start)
            _measure(file)
            file.seek(resume)
            yield from chunks


def _spooled(pipe: IO[bytes]) -> IO[bytes]:
    from tempfile import SpooledTemporaryFile

    file = SpooledTemporaryFile(_SAMPLE)  # noqa: SIM115 (it is read as the chunks are, and has no name)
    while file.tell() <= limits.LOG_BYTES and (chunk := pipe.read(CHUNK)):
        file.write(chunk)
    file.seek(0)
    return file


def _measure(file: IO[bytes]) -> None:
    """Raises BadSource if the content is past a limit. Other faults are met when the reader gets there."""
    lines = 0
    try:
        for chunk in _utf8(file):
            lines += chunk.count(b'"hash":')
    except _TooLarge:
        raise
    except BadSource:
        pass
    if lines > limits.ENTRIES + 1:
        raise BadSource(TOO_LONG)


def _utf8(file: IO[bytes]) -> Iterator[bytes]:
    chunks = _unpacked(file)
    first = next(chunks, b"")
    encoding = wide_encoding(first)
    if encoding is None:
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for chunk in chain((first,), chunks):
            yield decoder.decode(chunk).encode()
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise BadSource(f"The file begins as {encoding.upper()} text, but is broken or cut off.") from None


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    first = file.read(CHUNK)
    chunks: Iterator[bytes] = chain((first,), iter(lambda: file.read(CHUNK), b""))
    size = 0
    for chunk in _inflated(chunks) if first.startswith(_GZIP) else chunks:
        size += len(chunk)
        if size > limits.LOG_BYTES:
            raise _TooLarge("The file is past the limit of 512 MiB, unpacked.")
        yield chunk


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike `gzip.open`, this gives all that precedes a cut or a fault before it raises."""
    inflater, ready, fault = zlib.decompressobj(wbits=31), bytearray(), None
    try:
        for chunk in chunks:
            # In small pieces, because each member of the file copies the input that is left.
            for start in range(0, len(chunk), 4096):
                data = chunk[start : start + 4096]
                while data:
                    if inflater.eof:
                        inflater = zlib.decompressobj(wbits=31)
                    ready += inflater.decompress(data, CHUNK)
                    data = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
                    if len(ready) >= CHUNK:
                        yield bytes(ready)
                        ready.clear()
        ready += inflater.flush()
        if not inflater.eof:
            fault = "The gzip file is cut off."
    except zlib.error:
        fault = "The gzip file is damaged."
    if ready:
        yield bytes(ready)
    if fault:
        raise BadSource(fault)


def path_of(source: Input) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) and not is_content(source) else None


def label_of(source: Input) -> str | None:
    """How a message names the source, if it is a file."""
    path = path_of(source)
    return path and visible(path)
