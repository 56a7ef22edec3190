"""Reads a zip file within the limits on its size, whatever the file says of itself."""

import copy
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, cast

from eventcore._base import limits
from eventcore._log.source import BadSource
from eventcore._sources.compression import PIECE, Explosion, Growth, unpacked
from eventcore._sources.texts import TOO_MANY_MEMBERS

_ZIP_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)
# The zip methods whose data is a packed file of its own: bzip2, zstd and xz.
_PACKED_METHODS = (12, 93, 95)
_ENCRYPTED = 1
_LISTING_BYTES = limits.MEMBERS * 1024


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], _ShortReads(file)))
    except _ZIP_DAMAGE:
        raise BadSource("The zip archive or workbook is damaged or cut off.") from None
    if len(archive.infolist()) > limits.MEMBERS:
        raise BadSource(TOO_MANY_MEMBERS)
    return archive


def member_chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, growth: Growth) -> Iterator[bytes]:
    """A member's content, which may end in BadSource."""
    if member.flag_bits & _ENCRYPTED:
        raise BadSource("The member is locked with a password. Unpack it first.")
    if member.file_size > max(limits.EXPLODED_BYTES, limits.GROWTH * member.compress_size):
        raise Explosion
    is_packed = member.compress_type in _PACKED_METHODS
    if is_packed:
        # zipfile would unpack bzip2 without a bound, so it is asked for the data as it is stored.
        member = copy.copy(member)
        member.compress_type, member.file_size = zipfile.ZIP_STORED, member.compress_size
        del member.CRC
    try:
        with archive.open(member) as file:
            yield from unpacked(file) if is_packed else iter(lambda: file.read(PIECE), b"")
    except NotImplementedError:
        raise BadSource("The member is packed by a method that is not read here. Unpack it first.") from None
    except _ZIP_DAMAGE:
        raise BadSource("The member is damaged.") from None


def workbook_parts(
    archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], growth: Growth
) -> dict[str, bytes]:
    """The files of a workbook that its cells are read from."""
    parts, size = {}, 0
    for member in members:
        if member.filename.endswith((".xml", ".rels")):
            data = bytearray()
            for chunk in growth.watched(member_chunks(archive, member, growth)):
                data += chunk
                if (size := size + len(chunk)) > limits.WORKBOOK_BYTES:
                    raise BadSource("The workbook is past the limit of 32 MiB, unpacked.")
            parts[member.filename] = bytes(data)
    return parts


class _ShortReads:
    """A file that refuses one very long read.

    zipfile reads the whole list of members in one call, and a list of a million would take seconds to parse.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _LISTING_BYTES:
            raise BadSource(TOO_MANY_MEMBERS)
        return self._file.read(size)
