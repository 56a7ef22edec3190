"""The members of a zip or tar archive. They are read as streams, and their names are never used as paths."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from eventcore._base import limits
from eventcore._log.source import BadSource
from eventcore._sources.compression import Growth, as_file, peek, unpacked
from eventcore._sources.recognising import has_a_games_name, is_never_a_game, opens_as_a_game
from eventcore._sources.tars import tar_entries
from eventcore._sources.texts import TOO_MANY_MEMBERS, ZIP_MARKS, Text, is_tar, refused
from eventcore._sources.workbooks import is_workbook, sheets
from eventcore._sources.zips import member_chunks, open_zip, workbook_parts

_NESTED = "This is an archive in an archive, which is past the limit of nesting. Unpack the outer one."
_DOCUMENT = "This is a document, and no workbook. Save it as plain text."


def zip_texts(file: IO[bytes], growth: Growth, name: str | None = None) -> Iterator[Text]:
    """The sheets of a workbook or the members of an archive. With a `name`, the file is itself a member."""
    archive = open_zip(file)
    members = [each for each in archive.infolist() if not each.filename.endswith("/")]
    if is_workbook(archive):
        yield from sheets(workbook_parts(archive, members, growth), name)
    elif {"[Content_Types].xml", "META-INF/manifest.xml"} & {*archive.namelist()}:
        yield Text(iter(()), name, is_game=False) if name else refused(_DOCUMENT)
    elif name:
        raise BadSource(_NESTED)
    else:
        for member in sorted(members, key=lambda each: each.header_offset):
            yield from _member(member.filename, member_chunks(archive, member, growth), growth)


def tar_texts(file: IO[bytes], start: int, growth: Growth) -> Iterator[Text]:
    """The members. A tar has no list of them, so they are first counted in a pass of their own."""
    count = 0
    file.seek(start)
    with suppress(BadSource):
        for count, _ in enumerate(tar_entries(file, Growth(file)), 1):
            if count > limits.MEMBERS:
                break
    if count > limits.MEMBERS:
        raise BadSource(TOO_MANY_MEMBERS)
    file.seek(start)
    for name, chunks in tar_entries(file, growth):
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
    """The text of a member, or the sheets of one that is a workbook. It is judged as a folder's file is."""
    if any(is_never_a_game(part) for part in name.split("/") if part not in (".", "..")):
        yield Text(iter(()), name, is_game=False)
        return
    try:
        start, chunks = peek(growth.watched(unpacked(as_file(packed))))
        if start.startswith(ZIP_MARKS):
            yield from zip_texts(in_memory(chunks), growth, name)
        elif is_tar(start):
            raise BadSource(_NESTED)
        else:
            base = name.rpartition("/")[2]
            yield Text(chunks, name, is_game=has_a_games_name(base) or opens_as_a_game(base, start))
    except BadSource as error:
        yield refused(error, name)
