"""Walks a folder, and tells its games from the other files that are kept with them."""

import codecs
import os
import re
import zlib
from collections.abc import Callable, Iterator

LOG_START = re.compile(rb'[\s\[]*\{[^\n]*"format"\s*:\s*"eventcore/')

_OPENING_BYTES = 1 << 16
# Hidden files, locks, an editor's copies, and the tail that `repair` cut off.
_NEVER = re.compile(r"^\.|^~\$|~$|\.lock$|\.(torn|tail)([.-]\d+)?$")
# Under these names a file that we cannot read is a damaged game, and must get its verdict.
_ALWAYS = re.compile(
    r"(?!(readme|license|licence)\.(txt|csv)$).*\.(jsonl|ndjson|txt|csv|tsv)(\.gz)?$", re.DOTALL
)
_HEADER_LINES = [re.compile(rb'(?im)^"?%s"? *[:,;\t]' % key) for key in (b"game", b"players")]
_MARKUP = re.compile(rb"(?i)```|<html|<!doctype")


def walk(folder: str, skip: Callable[[str], None]) -> Iterator[tuple[str, str | None]]:
    """The path of each game below the folder, sorted, and why it cannot be read if that shows already.

    Every other file goes to `skip`. Links are followed, but no folder is entered twice.
    """
    entered = set()
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        name = os.path.basename(path).lower()
        try:
            if path != folder and _NEVER.search(name):
                skip(path)
            elif os.path.isfile(path):
                if _ALWAYS.match(name) or _begins_as_a_game(path, name):
                    yield path, None
                else:
                    skip(path)
            elif os.path.isdir(path):
                status = os.stat(path)
                if (identity := (status.st_dev, status.st_ino or os.path.realpath(path))) not in entered:
                    entered.add(identity)
                    waiting += [os.path.join(path, each) for each in sorted(os.listdir(path), reverse=True)]
            elif _ALWAYS.match(name):
                os.stat(path)
                yield path, "This is no regular file. A pipe or a device is read only if it is named itself."
            else:
                skip(path)
        except OSError as error:
            yield path, f"Cannot read {path}: {error.strerror or error}."


def opening(content: bytes) -> bytes:
    """The start of a file, unpacked, and narrowed enough that ASCII words can be found in any encoding."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = zlib.decompressobj(wbits=31).decompress(content[:_OPENING_BYTES], _OPENING_BYTES)
        except zlib.error:
            return b""
    narrow = content[:_OPENING_BYTES].replace(b"\0", b"").replace(b"\r", b"\n")
    return narrow.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)


def _begins_as_a_game(path: str, name: str) -> bool:
    with open(path, "rb") as file:
        start = opening(file.read(_OPENING_BYTES))
    if LOG_START.match(start):
        return True
    # A page or a README may quote a record without being one.
    title = _MARKUP.split(start, maxsplit=1)[0]
    return not name.startswith("readme") and all(line.search(title) for line in _HEADER_LINES)
