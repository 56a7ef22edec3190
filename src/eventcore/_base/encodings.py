"""Bytes as text, in the encodings that people save it in."""

import codecs
import json
from typing import NamedTuple

from eventcore._base.memo import Memo


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, otherwise: str = "windows-1252") -> Decoded:
    """The text as its byte-order mark says, or else as UTF-8, or else in the other encoding."""
    # Most text is ASCII, and the import below would slow the start of a short command.
    if (bare := data.removeprefix(codecs.BOM_UTF8)).isascii():
        return Decoded(bare.decode(), "utf-8")
    from bs4.dammit import UnicodeDammit

    # Latin-1 fits any bytes, so the result never depends on whether chardet happens to be installed.
    read = UnicodeDammit(data, user_encodings=["utf-8", otherwise, "latin-1"])
    return Decoded(read.unicode_markup or "", read.original_encoding or "utf-8")


def decode_lines(data: bytes, otherwise: str = "windows-1252") -> list[str]:
    """Each line, decoded alone: a file that two programs have written to can be in two encodings.

    Unlike for `str.splitlines`, only CR and LF end a line.
    """
    decoded: Memo[bytes, str] = Memo(lambda line: decode(line, otherwise).text, len(data))
    return [line.decode() if line.isascii() else decoded[line] for line in data.splitlines()]


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that a file's first four bytes show. It has a byte order, as `utf-16-le`."""
    encoding = json.detect_encoding(start)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if start.startswith(codecs.BOM_LE) else "-be")
    # No text begins with a character below a tab, but a binary file may, or one that a crash has zeroed.
    return None if encoding.startswith("utf-8") or start[:4].decode(encoding, "replace") < "\t" else encoding


def count_lines(data: bytes | bytearray) -> int:
    """How many lines end in the data, whether in LF, CRLF or CR."""
    return data.count(b"\n") + (b"\r" in data and data.count(b"\r") - data.count(b"\r\n"))
