"""Where a log ends: at the header of another, or at a typed record."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice

# A hostile file may be made of words that only look like headers. After so many, the search ends.
CANDIDATES = 10_000

_FORMAT = b'"eventcore/'
# A record's `players:` line. Without the first letter, two quick searches find "players", "Players" and
# "PLAYERS". A log's own `"players":` does not fit, for the quote before its colon.
_PLAYERS = [re.compile(ending + rb"[ *]*+[:,;\t]") for ending in (b"layers", b"LAYERS")]
_LINE_START = re.compile(rb'[\r\n](?:\xef\xbb\xbf|> ?)*+["*]*+[pP]\Z')
_BLANK = re.compile(rb"[\s\[]*+")
_OUR_HEADER = b'{"format":"eventcore/'
# How far into its header the format may stand, if another program has sorted or indented the members.
_REACH = 1 << 15


class LogEnd:
    """An `End` for the splitter. It searches the bytes for a few words, and parses no JSON."""

    def __init__(self) -> None:
        self._candidates = 0

    def find(self, text: bytearray, start: int, stop: int) -> int | None:
        for at in islice(places(text, _FORMAT, start, stop), max(0, CANDIDATES - self._candidates)):
            self._candidates += 1
            header = log_header_at(text, at) or _header_after_a_torn_line(text, at)
            # With only empty lines above it, the header is this log's own.
            if header and not _BLANK.fullmatch(text, 0, header) and not _is_repeated(text, header):
                return _record_in(text, start, header) or header
        return _record_in(text, start, stop)

    def notes(self, line: int) -> tuple[str, ...]:
        return ()


def _is_repeated(text: bytearray, header: int) -> bool:
    """A header right below the very same line begins no game: it is damage, and is judged as such."""
    return text.find(b"\n", 0, header) == header - 1 and text.startswith(text[:header], header)


def places(text: bytes | bytearray, word: bytes, start: int, stop: int) -> Iterator[int]:
    """Each place in that stretch at which the word begins."""
    while (at := text.find(word, start, stop + len(word) - 1)) >= 0:
        yield at
        start = at + 1


def log_headers(text: bytearray, start: int, stop: int) -> Iterator[int]:
    """Where each log's header in that stretch begins."""
    found = (log_header_at(text, at) for at in islice(places(text, _FORMAT, start, stop), CANDIDATES))
    return (at for at in found if at is not None)


def log_header_at(text: bytearray, at: int) -> int | None:
    """Where the header begins that has `"eventcore/` at this place; None if the word is in no header.

    That is the last line above it that opens with a brace, as a header may be spread over several lines.
    """
    if not text[max(0, at - 20) : at].rstrip().removesuffix(b":").rstrip().endswith(b'"format"'):
        return None
    reach = max(0, at - _REACH)
    for opening in (b"\n{", b"\r{", codecs.BOM_UTF8 + b"{"):
        if (found := text.rfind(opening, reach, at)) >= 0:
            reach = found + (opening[0] in b"\r\n")
    return (
        reach
        if reach and text.startswith((b"{", codecs.BOM_UTF8), reach) and _is_top_level(text, reach, at)
        else None
    )


def _is_top_level(text: bytearray, start: int, at: int) -> bool:
    """Whether this place is right inside the object that begins at `start`, and that is no entry."""
    bare = re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", text[start:at]) if at - start > 20 else text[start:at]
    return bare.count(b"{") - bare.count(b"}") == 1 and not text.startswith(b'{"n"', start)


def _header_after_a_torn_line(text: bytearray, at: int) -> int | None:
    """A log that lacks its last line end has the next header on that line."""
    start = at - _OUR_HEADER.index(_FORMAT)
    if start <= 0 or not text.startswith(_OUR_HEADER, start):
        return None
    # In a header's `meta`, another header is only a value.
    line = max(text.rfind(end, max(0, start - _REACH), start) for end in (b"\n", b"\r")) + 1
    return start if text.startswith(b'{"n"', line) else None


def _record_in(text: bytearray, start: int, stop: int) -> int | None:
    """Where a typed record begins that has its players in that stretch: below the last line of JSON."""
    for word in _PLAYERS:
        for found in islice(word.finditer(text, start, stop + 20), CANDIDATES):
            at = found.start()
            if at < stop and _LINE_START.search(text, max(0, at - 20), at):
                closed = text.rfind(b"}", 0, at)
                return _line_after(text, closed) if closed >= 0 else None
    return None


def _line_after(text: bytearray, at: int) -> int | None:
    found = re.compile(rb"\r\n?|\n").search(text, at)
    return found and found.end()
