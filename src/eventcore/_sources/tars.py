"""Reads a tar file as a stream, and notices where it is damaged or cut off."""

import tarfile
from collections.abc import Iterator
from typing import IO, Any, cast

from eventcore._log.source import CHUNK, BadSource
from eventcore._sources.compression import Growth, as_file, unpacked
from eventcore._sources.texts import refused

_TAR_DAMAGE = (tarfile.TarError, ValueError, OverflowError, RecursionError, IndexError)
_TAR_HEADER_BYTES = 1 << 14


def tar_entries(file: IO[bytes], growth: Growth) -> Iterator[tuple[str, Iterator[bytes] | None]]:
    """Each entry's name, and its content unless it is a folder. A link or a device has none to read."""
    stream = as_file(growth.watched(unpacked(file)))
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
        # Entries of these types hold the next member's long name or attributes, and are read whole.
        if self.size < 0 or (self.type in b"xgXLK" and self.size > _TAR_HEADER_BYTES):
            raise BadSource("A member's name and attributes are past the limit of 16 KiB.")
        entry = super()._proc_member(archive)  # type: ignore[misc]
        if not 0 <= entry.size <= 1 << 40:
            raise tarfile.ReadError
        return entry
