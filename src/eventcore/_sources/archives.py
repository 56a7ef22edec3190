"""The members of a zip or tar archive. They are read as streams, and their names are never used as paths.

`zipfile` has no xz, no zstd before Python 3.14 and no bound on the memory that bzip2 takes, so such members
are decompressed here. `tarfile` takes a damaged header for the archive's end, reads a name of any length and
cannot follow a hard link in a stream, so those are dealt with here too.
"""

import copy
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from types import SimpleNamespace
from typing import IO, Any, cast

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._log.source import CHUNK, BadSource, sliced
from eventcore._sources.compression import (
    BZIP2,
    XZ,
    ZSTD,
    Damaged,
    DecompressionBomb,
    Growth,
    decompressed,
    peek,
    pieces_of,
)
from eventcore._sources.decoding import Text, refusal
from eventcore._sources.recognising import has_a_games_name, is_never_a_game, is_tar, is_zip, opens_as_a_game
from eventcore._sources.workbooks import is_workbook, sheets

_TOO_MANY = f"The archive is past the limit of {limits.MEMBERS:,} members."
_NESTED = "This is an archive in an archive, which is past the limit of nesting. Unpack the outer one."
_DOCUMENT = "This is a document, and no workbook. Save it as plain text."
_BAD_LINK = "This is a hard link to a file that is missing, or past the limit of 32 MiB for linked files."

_ZIP_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)
# zipfile decompresses these methods without a bound on memory, if it knows them at all.
_ZIP_METHODS = {12: BZIP2, 93: ZSTD, 95: XZ}
_ZIP_ENCRYPTED = 1
_ZIP_LISTING_BYTES = limits.MEMBERS * 1024

_TAR_DAMAGE = (tarfile.TarError, ValueError, OverflowError, RecursionError, IndexError)
_TAR_HEADER_BYTES = 1 << 14


def zip_texts(file: IO[bytes], growth: Growth, name: str | None = None) -> Iterator[Text]:
    """The sheets of a workbook or the members of an archive. With a `name`, the file is itself a member."""
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], _ShortReads(file)))
    except _ZIP_DAMAGE:
        raise BadSource("The zip archive or workbook is damaged or cut off.") from None
    if len(archive.infolist()) > limits.MEMBERS:
        raise BadSource(_TOO_MANY)
    members = [each for each in archive.infolist() if not each.filename.endswith("/")]
    if is_workbook(archive.namelist()):
        yield from sheets({each.filename: growth.counted(_unzipped(archive, each)) for each in members}, name)
    elif {"[Content_Types].xml", "META-INF/manifest.xml"} & {*archive.namelist()}:
        yield Text(iter(()), name, is_game=False) if name else Text(refusal(_DOCUMENT))
    elif name:
        raise BadSource(_NESTED)
    else:
        first_reading = Growth(growth.file)
        for member in sorted(members, key=lambda each: each.header_offset):
            for text in _member_texts(member.filename, _unzipped(archive, member), growth):
                trial = first_reading.counted(_unzipped(archive, member))
                yield text if text.is_sheet else replace(text, chunks=_after(trial, text.chunks))


def tar_texts(file: IO[bytes], growth: Growth) -> Iterator[Text]:
    """The members of the archive that begins at the file's position."""
    start = file.tell()
    targets = _survey_tar(file)
    file.seek(start)
    # A stream cannot go back to the file that a hard link names, so such files are kept as they pass.
    linked, room = dict[str, bytes](), limits.WORKBOOK_BYTES
    for entry, content in _tar_entries(growth.counted(decompressed(pieces_of(file)))):
        if entry.name in targets and entry.isfile() and entry.size <= room:
            linked[entry.name], room = b"".join(content), room - entry.size
            content = sliced(linked[entry.name])
        elif entry.islnk():
            content = sliced(linked[entry.linkname]) if entry.linkname in linked else refusal(_BAD_LINK)
        if not entry.isdir():
            yield from _member_texts(entry.name, content, growth)


def in_memory(chunks: Iterator[bytes]) -> IO[bytes]:
    """A zip file that is itself compressed or a member. It is read from its end, so it cannot be streamed."""
    file = io.BytesIO()
    for chunk in chunks:
        if file.tell() + file.write(chunk) > limits.WORKBOOK_BYTES:
            raise BadSource("A zip file or workbook inside another file is past the limit of 32 MiB.")
    return file


def _member_texts(name: str, content: Iterator[bytes], growth: Growth) -> Iterator[Text]:
    """The text of a member, or the sheets of one that is a workbook. It is chosen as a folder's file is."""
    if any(is_never_a_game(part) for part in name.split("/") if part not in (".", "..")):
        yield Text(iter(()), name, is_game=False)
        return
    try:
        start, chunks = peek(growth.counted(decompressed(content)))
        if is_zip(start):
            yield from zip_texts(in_memory(chunks), growth, name)
        elif is_tar(start):
            raise BadSource(_NESTED)
        else:
            base = name.rpartition("/")[2]
            yield Text(chunks, name, is_game=has_a_games_name(base) or opens_as_a_game(base, start))
    except BadSource as error:
        yield Text(refusal(error), name)


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content, which ends in BadSource if its checksum does not hold."""
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise BadSource("The member is locked with a password. Unpack it first.")
    if member.file_size > max(limits.EXPLODED_BYTES, limits.GROWTH * member.compress_size):
        raise DecompressionBomb
    stored, checksum, size = copy.copy(member), 0, 0
    if compression := _ZIP_METHODS.get(member.compress_type):
        stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
        del stored.CRC
    try:
        with archive.open(stored) as file:
            for chunk in compression.decompress(pieces_of(file)) if compression else pieces_of(file):
                checksum, size = zlib.crc32(chunk, checksum), size + len(chunk)
                if size > member.file_size:
                    raise zipfile.BadZipFile
                yield chunk
        if checksum != member.CRC:
            raise zipfile.BadZipFile
    except NotImplementedError:
        raise BadSource("The member is compressed by an unknown method. Unpack it first.") from None
    except (*_ZIP_DAMAGE, BadSource):
        raise BadSource("The member is damaged.") from None


def _after(trial: Iterator[bytes], chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The chunks, once a trial reading has passed the checksum at their end. So damage is never judged."""
    deque(trial, maxlen=0)
    yield from chunks


class _ShortReads:
    """A file that refuses one very long read.

    zipfile reads the whole list of members in one call, and a list of a million would take seconds to parse.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _ZIP_LISTING_BYTES:
            raise BadSource(_TOO_MANY)
        return self._file.read(size)


def _survey_tar(file: IO[bytes]) -> set[str]:
    """The names that hard links point to. Raises BadSource for too many members, or for a wrong checksum.

    A tar has no list of members, and its compression has one checksum at the very end, so it is read twice.
    """
    chunks, targets, count = Growth(file).counted(decompressed(pieces_of(file))), set(), 0
    try:
        for count, (entry, _) in enumerate(_tar_entries(chunks), 1):
            if count > limits.MEMBERS:
                break
            if entry.islnk():
                targets.add(entry.linkname)
        else:
            deque(chunks, maxlen=0)
    except Damaged:
        raise
    except BadSource:
        pass  # The second reading reports it, after the members that precede it.
    if count > limits.MEMBERS:
        raise BadSource(_TOO_MANY)
    return targets


def _tar_entries(chunks: Iterator[bytes]) -> Iterator[tuple[tarfile.TarInfo, Iterator[bytes]]]:
    """Each entry, with its content. That can be read only until the next entry is taken."""
    records = (record for chunk in chunks for record in sliced(chunk, tarfile.RECORDSIZE))
    stream = cast(IO[bytes], SimpleNamespace(read=lambda size: next(records, b"")))
    try:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictTarInfo, errors="replace") as archive:
            for entry in archive:
                yield entry, _tar_content(archive, entry)
    except _TAR_DAMAGE:
        raise BadSource("The tar archive is damaged or cut off.") from None


def _tar_content(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> Iterator[bytes]:
    if not entry.isfile() or entry.issparse():
        raise BadSource("This is no regular file.")
    file = cast(IO[bytes], archive.extractfile(entry))
    try:
        yield from iter(lambda: file.read(CHUNK), b"")
    except _TAR_DAMAGE:
        raise BadSource("The member is cut off.") from None


class _StrictTarInfo(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and believes any size."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError from error

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        # Entries of these types hold the next member's long name or attributes, and are read whole.
        if self.size < 0 or (self.type in b"xgXLK" and self.size > _TAR_HEADER_BYTES):
            raise BadSource("A member's name and attributes are past the limit of 16 KiB.")
        entry = super()._proc_member(archive)  # type: ignore[misc]
        if not 0 <= entry.size <= 1 << 40:
            raise tarfile.ReadError
        return entry
