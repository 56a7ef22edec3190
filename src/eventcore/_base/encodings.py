"""Text as people save it."""

import codecs


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec that a file's first bytes show, with or without a byte-order mark."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" not in (sample := start[:512]):
        return None
    # In UTF-16 one byte of each Latin letter is zero: the second if it is little-endian, else the first.
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 10 > min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def split_lines(data: bytes) -> list[str]:
    """The lines of UTF-8 or Windows-1252 text. Unlike `str.splitlines`, only CR and LF end one."""
    try:
        return data.decode().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    except UnicodeDecodeError:
        # Line by line, as a file that two programs have written to can hold both.
        return [_decode_line(line) for line in data.splitlines()]


def count_lines(data: bytes | bytearray) -> int:
    """How many lines end in the data, whether in LF, CRLF or CR."""
    return data.count(b"\n") + (b"\r" in data and data.count(b"\r") - data.count(b"\r\n"))


def decode_text(data: bytes) -> str:
    """A whole text file, with LF line ends. Raises UnicodeError for broken UTF-16."""
    if encoding := wide_encoding(data):
        data = data.decode(encoding).encode()
    return "\n".join(split_lines(data.removeprefix(codecs.BOM_UTF8)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
