"""Decompresses gzip, bzip2, xz and zstd as a stream of chunks, within the limit on growth.

xopen and the `open` of `bz2` and `lzma` take a damaged second stream for the file's end, which would drop
games in silence, and they call padded xz cut off. xopen also loses the last data before a cut in gzip, which
`repair` must keep. That is why the loop over streams is our own.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain
from typing import IO, Any

from msgspec import Struct

from eventcore._base import limits
from eventcore._log.source import CHUNK, BadSource, sliced

# Compressed bytes are read in small pieces, so that `Growth` can see how few of them were needed.
PIECE = 4096
# What xz may ask for to decompress. Its strongest preset needs 65 MiB, and zstd has such a limit of its own.
_XZ_MEMORY = 128 * limits.MIB
_TWICE = "The file is compressed twice, which is past the limit of nesting. Unpack it once."


class CutOff(BadSource):
    """A compressed stream lacks its end. All that it holds has been given."""


class Damaged(BadSource):
    """A compressed stream is corrupt, so its earlier chunks may be wrong too."""


class DecompressionBomb(BadSource):
    """The file unpacks to far more than any real games would."""

    def __init__(self) -> None:
        super().__init__(
            "The rest was not read, as it is past the limit: a file may unpack to "
            f"{limits.GROWTH} times its size, and a game to 512 MiB."
        )


class Growth:
    """How much has been unpacked from a file, against how much of the file that took.

    It `is_suspect` while the one is more than `limits.GROWTH` times the other. A small file may be so by
    chance, so `check` raises DecompressionBomb only once much has been unpacked.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._reached = self.unpacked = 0

    @property
    def is_suspect(self) -> bool:
        if self.unpacked > limits.GROWTH * self._reached:
            self._reached = max(self._reached, self.file.tell())
        return self.unpacked > limits.GROWTH * self._reached

    def check(self) -> None:
        if self.unpacked > limits.EXPLODED_BYTES and self.is_suspect:
            raise DecompressionBomb

    def counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.unpacked += len(chunk)
            self.check()
            yield chunk


class Compression(Struct, frozen=True):
    """A format whose files begin with one of the `marks`. Its `module` is imported on first use."""

    name: str
    marks: tuple[bytes, ...]
    module: str
    new_decompressor: Callable[[Any], Any]

    def compress(self, data: bytes) -> bytes:
        settings = {"wbits": 31} if self.name == "gzip" else {}
        return bytes(import_module(self.module).compress(data, **settings))

    def decompress(
        self, chunks: Iterable[bytes], on_end: Callable[[], None] = lambda: None
    ) -> Iterator[bytes]:
        """The content of each stream in turn, after which `on_end` is called. Zero bytes may pad the streams.

        The modules' own `open` will not do: for bzip2 and xz it takes a damaged stream for the file's end.
        """
        module, data = import_module(self.module), b""
        pieces = (piece for chunk in chunks for piece in sliced(chunk, PIECE))
        while data or (data := next(pieces, b"")):
            if not (start := data.lstrip(b"\0")):
                data = b""
                continue
            # Output is held until a chunk is full, so a shorter stream is given only if its checksum holds.
            stream, data, held = self.new_decompressor(module), start, bytearray()
            while not stream.eof:
                try:
                    held += stream.decompress(data, CHUNK - len(held))
                except Exception:  # Each module has an error class of its own.
                    if start.startswith(self.marks):
                        raise Damaged(f"The {self.name} file is damaged.") from None
                    raise BadSource(f"The {self.name} file is damaged: other data follows its end.") from None
                # zlib hands back the input that it has not used yet, and the others keep it.
                data = getattr(stream, "unconsumed_tail", b"")
                if stream.eof or len(held) == CHUNK:
                    yield bytes(held)
                    held.clear()
                elif not (data := next(pieces, b"")):
                    yield bytes(held)
                    raise CutOff(f"The {self.name} file is cut off.")
            on_end()
            data = stream.unused_data


GZIP = Compression("gzip", (b"\x1f\x8b",), "zlib", lambda zlib: zlib.decompressobj(wbits=31))
BZIP2 = Compression(
    "bzip2",
    tuple(b"BZh%d%b" % (level, block) for level in range(1, 10) for block in (b"1AY&SY", b"\x17rE8P")),
    "bz2",
    lambda bz2: bz2.BZ2Decompressor(),
)
XZ = Compression("xz", (b"\xfd7zXZ\0",), "lzma", lambda lzma: lzma.LZMADecompressor(memlimit=_XZ_MEMORY))
ZSTD = Compression(
    "zstd",
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
    "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    lambda zstd: zstd.ZstdDecompressor(),
)


def compression_of(start: bytes) -> Compression | None:
    return next((each for each in (GZIP, BZIP2, XZ, ZSTD) if start.startswith(each.marks)), None)


def pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(PIECE), b"")


def decompressed(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The content of a file, whether it is compressed or not, in chunks that may end in BadSource."""
    start, chunks = peek(iter(pieces))
    compression = compression_of(start)
    start, chunks = peek(_joined(compression.decompress(chunks) if compression else chunks))
    if compression_of(start):
        raise BadSource(_TWICE)
    yield from chunks


def checked_first(file: IO[bytes], compression: Compression) -> Iterator[bytes]:
    """Like `decompressed`, but it gives no part of a damaged stream, in which a flipped bit may be a move.

    A stream's checksum is at its end, so the file is decompressed twice.
    """
    origin, growth, sound = file.tell(), Growth(file), 0

    def on_end() -> None:
        nonlocal sound
        sound = growth.unpacked

    try:
        deque(growth.counted(compression.decompress(pieces_of(file), on_end)), maxlen=0)
    except Damaged as damage:
        file.seek(origin)
        left, chunks = sound, decompressed(pieces_of(file))
        while left > 0:
            yield (chunk := next(chunks))[:left]
            left -= len(chunk)
        raise damage from None
    except BadSource:
        pass  # The second reading meets it again, after the games that come before it.
    file.seek(origin)
    yield from decompressed(pieces_of(file))


def peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all of them again."""
    first = next(chunks, b"")
    return first, chain((first,), chunks)


def _joined(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes in full chunks, so that the first shows what the file is. A fault comes after them."""
    ready = bytearray()
    try:
        for piece in pieces:
            ready += piece
            if len(ready) >= CHUNK:
                yield bytes(ready)
                ready.clear()
    except BadSource:
        if ready:
            yield bytes(ready)
        raise
    if ready:
        yield bytes(ready)
