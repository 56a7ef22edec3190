"""Unpacks gzip, bzip2, xz and zstd, which a file's first bytes tell apart, within the limit on growth."""

import sys
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import chain
from typing import IO, Any, cast

from msgspec import Struct

from eventcore._base import limits
from eventcore._log.source import CHUNK, BadSource

# Packed bytes are taken in small pieces, so that `Growth` can see how few of them were needed.
PIECE = 4096
# What xz may ask for to unpack. Its strongest preset needs 65 MiB, and zstd has such a limit of its own.
_XZ_MEMORY = 128 * limits.MIB
_TWICE = "The file is packed twice over, which is past the limit of nesting. Unpack it once."


class Explosion(BadSource):
    """The file unpacks to far more than any real games would."""

    def __init__(self) -> None:
        super().__init__(
            "The rest was not read, as it is past the limit: a file may unpack to "
            f"{limits.GROWTH} times its size, and a game to 512 MiB."
        )


class Growth:
    """How much has been unpacked from a file, against how much of the file that took.

    It `is_suspect` while the one is more than `limits.GROWTH` times the other. A small file may be so by
    chance, so `check` raises Explosion only once much has been unpacked.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._reached = self.unpacked = 0

    @property
    def is_suspect(self) -> bool:
        if self.unpacked > limits.GROWTH * self._reached:
            self._reached = max(self._reached, self._file.tell())
        return self.unpacked > limits.GROWTH * self._reached

    def check(self) -> None:
        if self.unpacked > limits.EXPLODED_BYTES and self.is_suspect:
            raise Explosion

    def watched(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.unpacked += len(chunk)
            self.check()
            yield chunk


class _Inflater:
    """zlib's decompressor, with the interface that the other three share."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(wbits=31)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        unpacked = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        self.needs_input = len(unpacked) < max_length
        return unpacked


class Packing(Struct, frozen=True):
    """One way to pack. A file begins with one of its `marks`.

    `start` takes the `module`, which is imported on first use, and gives a decompressor and its error.
    """

    name: str
    marks: tuple[bytes, ...]
    module: str
    start: Callable[[Any], tuple[Any, type[Exception]]]

    def pack(self, data: bytes) -> bytes:
        settings = {"compresslevel": 6, "mtime": 0} if self.name == "gzip" else {}
        packed: bytes = import_module(self.name if settings else self.module).compress(data, **settings)
        return packed

    def unpack(self, pieces: Iterator[bytes]) -> Iterator[bytes]:
        """Unlike the modules' `open`, this gives all that precedes a cut or a fault before it raises."""
        module = import_module(self.module)
        stream, damage = self.start(module)
        ready, fault = bytearray(), None
        try:
            for data in pieces:
                while data or not (stream.eof or stream.needs_input):
                    if stream.eof:
                        stream, _ = self.start(module)
                    ready += stream.decompress(data, CHUNK)
                    data = stream.unused_data if stream.eof else b""
                    if len(ready) >= CHUNK:
                        yield bytes(ready)
                        ready.clear()
            if not stream.eof:
                fault = f"The {self.name} file is cut off."
        except damage:
            fault = f"The {self.name} file is damaged."
        if ready:
            yield bytes(ready)
        if fault:
            raise BadSource(fault)


_PACKINGS = (
    Packing("gzip", (b"\x1f\x8b",), "zlib", lambda zlib: (_Inflater(), zlib.error)),
    Packing(
        "bzip2",
        tuple(b"BZh%d%b" % (level, block) for level in range(1, 10) for block in (b"1AY&SY", b"\x17rE8P")),
        "bz2",
        lambda bz2: (bz2.BZ2Decompressor(), OSError),
    ),
    Packing(
        "xz", (b"\xfd7zXZ\0",), "lzma", lambda xz: (xz.LZMADecompressor(memlimit=_XZ_MEMORY), xz.LZMAError)
    ),
    Packing(
        "zstd",
        (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
        lambda zstd: (zstd.ZstdDecompressor(), zstd.ZstdError),
    ),
)


def packing_of(start: bytes) -> Packing | None:
    return next((packing for packing in _PACKINGS if start.startswith(packing.marks)), None)


def unpacked(file: IO[bytes]) -> Iterator[bytes]:
    """The rest of a file in chunks, which may end in BadSource."""
    start = file.read(PIECE)
    if packing := packing_of(start):
        start, chunks = peek(packing.unpack(chain((start,), iter(lambda: file.read(PIECE), b""))))
        if packing_of(start):
            raise BadSource(_TWICE)
        yield from chunks
    else:
        yield start + file.read(CHUNK - len(start))
        yield from iter(lambda: file.read(CHUNK), b"")


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all of them again."""
    first = next(chunks, b"")
    return first, chain((first,), chunks)


def as_file(chunks: Iterator[bytes]) -> IO[bytes]:
    """The chunks as a file that can only be read from start to end."""
    return cast(IO[bytes], _Stream(chunks))


class _Stream:
    """A read that meets a fault gives what precedes it, and the next one raises."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._ready = bytearray()
        self._fault: BadSource | None = None

    def read(self, size: int) -> bytes:
        try:
            while len(self._ready) < size and (chunk := next(self._chunks, None)) is not None:
                self._ready += chunk
        except BadSource as error:
            self._fault = error
        if self._fault and not self._ready:
            raise self._fault
        data = bytes(self._ready[:size])
        del self._ready[:size]
        return data
