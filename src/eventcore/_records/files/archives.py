"""The members of a zip or tar archive. They are read as streams, and their names are never used as paths."""

import copy
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, cast

from eventcore._base import limits
from eventcore._log.source import CHUNK, BadSource
from eventcore._records.files.naming import has_a_games_name, is_never_a_game, opens_as_a_game
from eventcore._records.files.packing import PIECE, Explosion, Growth, peek, unpacked
from eventcore._records.files.texts import ZIP_MARKS, Text, is_tar, refused
from eventcore._records.files.workbooks import is_workbook, sheets

_TOO_MANY = f"The archive is past the limit of {limits.MEMBERS:,} members."
_NESTED = "This is an archive in an archive, which is past the limit of nesting. Unpack the outer one."
_DOCUMENT = "This is a document, and no workbook. Save it as plain text."
_ZIP_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, OverflowError, NotImplementedError),
)
_TAR_DAMAGE = (tarfile.TarError, ValueError, OverflowError, RecursionError, IndexError)
# The zip methods whose data is a packed file of its own: bzip2, zstd and xz.
_PACKED_METHODS = (12, 93, 95)
_ENCRYPTED = 1
_LISTING_BYTES = limits.MEMBERS * 1024
_TAR_HEADER_BYTES = 1 << 14


def zip_texts(file: IO[bytes], growth: Growth, name: str | None = None) -> Iterator[Text]:
    """The sheets of a workbook or the members of an archive. With a `name`, the file is itself a member."""
    archive = _open_zip(file)
    members = [each for each in archive.infolist() if not each.filename.endswith("/")]
    if is_workbook(archive):
        yield from sheets(_parts(archive, members, growth), name)
    elif {"[Content_Types].xml", "META-INF/manifest.xml"} & {*archive.namelist()}:
        yield Text(iter(()), name, is_game=False) if name else refused(_DOCUMENT)
    elif name:
        raise BadSource(_NESTED)
    else:
        for member in sorted(members, key=lambda each: each.header_offset):
            yield from _member(member.filename, _zipped(archive, member, growth), growth)


def tar_texts(file: IO[bytes], start: int, growth: Growth) -> Iterator[Text]:
    """The members. A tar has no list of them, so they are first counted in a pass of their own."""
    count = 0
    file.seek(start)
    with suppress(BadSource):
        for count, _ in enumerate(_tarred(file, Growth(file)), 1):
            if count > limits.MEMBERS:
                break
    if count > limits.MEMBERS:
        raise BadSource(_TOO_MANY)
    file.seek(start)
    for name, chunks in _tarred(file, growth):
        if chunks:
            yield from _member(name, chunks, growth)


def in_memory(chunks: Iterator[bytes]) -> IO[bytes]:
    """A zip file that is itself packed or a member. It is read from its end, so it cannot be streamed."""
    file = io.BytesIO()
    for chunk in chunks:
        if file.tell() + file.write(chunk) > limits.WORKBOOK_BYTES:
            raise BadSource("A zip file or workbook inside another file is past the limit of 32 MiB.")
    return file


def _member(name: str, packed: Iterator[bytes], growth: Growth) -> Iterator[Text]:
    """A member is taken for a game as a file in a folder is."""
    if any(is_never_a_game(part) for part in name.split("/") if part not in (".", "..")):
        yield Text(iter(()), name, is_game=False)
        return
    try:
        start, chunks = peek(growth.watched(unpacked(_Stream.of(packed))))
        if start.startswith(ZIP_MARKS):
            yield from zip_texts(in_memory(chunks), growth, name)
        elif is_tar(start):
            raise BadSource(_NESTED)
        else:
            base = name.rpartition("/")[2]
            yield Text(chunks, name, is_game=has_a_games_name(base) or opens_as_a_game(base, start))
    except BadSource as error:
        yield refused(error, name)


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(cast(IO[bytes], _ShortReads(file)))
    except _ZIP_DAMAGE:
        raise BadSource("The zip archive or workbook is damaged or cut off.") from None
    if len(archive.infolist()) > limits.MEMBERS:
        raise BadSource(_TOO_MANY)
    return archive


def _zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, growth: Growth) -> Iterator[bytes]:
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


def _parts(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo], growth: Growth) -> dict[str, bytes]:
    """The files of a workbook that its cells are read from."""
    parts, size = {}, 0
    for member in members:
        if member.filename.endswith((".xml", ".rels")):
            data = bytearray()
            for chunk in growth.watched(_zipped(archive, member, growth)):
                data += chunk
                if (size := size + len(chunk)) > limits.WORKBOOK_BYTES:
                    raise BadSource("The workbook is past the limit of 32 MiB, unpacked.")
            parts[member.filename] = bytes(data)
    return parts


def _tarred(file: IO[bytes], growth: Growth) -> Iterator[tuple[str, Iterator[bytes] | None]]:
    """Each entry's name, and its content unless it is a folder. A link or a device has none to read."""
    stream = _Stream.of(growth.watched(unpacked(file)))
    try:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_TarEntry, errors="replace") as archive:
            for entry in archive:
                if entry.isfile() and not entry.issparse():
                    yield entry.name, _tar_content(archive, entry)
                else:
                    yield entry.name, None if entry.isdir() else refused("This is no regular file.").chunks
    except _TAR_DAMAGE:
        raise BadSource("The tar archive is damaged or cut off.") from None


def _tar_content(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> Iterator[bytes]:
    file = cast(IO[bytes], archive.extractfile(entry))
    try:
        yield from iter(lambda: file.read(CHUNK), b"")
    except _TAR_DAMAGE:
        raise BadSource("The member is cut off.") from None


class _TarEntry(tarfile.TarInfo):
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
        if self.size < 0 or (self.type in b"xgXLK" and self.size > _TAR_HEADER_BYTES):
            raise BadSource("A member's name and attributes are past the limit of 16 KiB.")
        entry = super()._proc_member(archive)  # type: ignore[misc]
        if not 0 <= entry.size <= 1 << 40:
            raise tarfile.ReadError
        return entry


class _ShortReads:
    """zipfile reads the list of members in one call, and that of a million would take seconds to parse."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _LISTING_BYTES:
            raise BadSource(_TOO_MANY)
        return self._file.read(size)


class _Stream:
    """Chunks as a file. A read that meets a fault gives what precedes it, and the next one raises."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._ready = bytearray()
        self._fault: BadSource | None = None

    @staticmethod
    def of(chunks: Iterator[bytes]) -> IO[bytes]:
        return cast(IO[bytes], _Stream(chunks))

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
