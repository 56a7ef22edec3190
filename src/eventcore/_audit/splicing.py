"""Writes new entries into the bytes of a file, with its own packing, encoding, line ends and separator."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from eventcore._base.encodings import wide_encoding
from eventcore._log.source import GameText
from eventcore._match import Match, to_csv, to_record
from eventcore._sources.compression import packing_of, unpacked
from eventcore._sources.decoding import codec_of

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What shows a spreadsheet's file: a separator on the line that names the game, or after a move's number.
_ROW = re.compile(r'(?i)(?:^|[\r\n])(?:[ "\ufeff]*game\b[^,;\t#\r\n]*|"?(?:\d+|No\.)"?)([,;\t])')


def with_last_entries(
    data: bytes, game: GameText, ruled: Match, count: int, named: str | None
) -> Iterator[bytes]:
    """The file with the game's last `count` entries written in, in each way that may do."""
    packing = packing_of(data)
    plain = b"".join(unpacked(io.BytesIO(data))) if packing else data
    codec = _encoding_of(plain, named)
    start, end = _place_of(game, plain, codec)
    for ending in _endings(plain[start:end].decode(codec, "replace"), codec, game.is_log, ruled, count):
        if end == len(plain):
            # A packed file may have several parts, so the old bytes can stay.
            yield data + (packing.pack(ending) if packing else ending)
        else:
            changed = plain[:end] + ending + plain[end:]
            yield packing.pack(changed) if packing else changed


def _place_of(game: GameText, plain: bytes, codec: str) -> tuple[int, int]:
    """Where a game begins in its file, and where its last line ends."""
    if game.number is None:
        return 0, len(plain)
    is_wide = wide_encoding(plain) is not None
    lines = (plain.decode(codec).encode() if is_wide else plain).splitlines(keepends=True)
    text = b"".join(game.reread()) if game.reread else game.content
    first = game.first_line - 1
    above, own = b"".join(lines[:first]), b"".join(lines[first : first + len(text.rstrip().splitlines())])
    if is_wide:
        above, own = above.decode().encode(codec), own.decode().encode(codec)
    return len(above), len(above) + len(own)


def _endings(text: str, encoding: str, is_log: bool, ruled: Match, count: int) -> Iterator[bytes]:
    """Each way to write the last `count` entries after the text, the most like the rest of it first."""
    line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    start = "" if text.endswith(("\r", "\n")) else line_end
    for lines in _log_lines(ruled, count, encoding) if is_log else _record_lines(ruled, count, text):
        for codec in (encoding, "utf-8") if encoding == "cp1252" else (encoding,):
            with suppress(UnicodeEncodeError):
                yield f"{start}{line_end.join(lines)}{line_end}".encode(codec)


def _encoding_of(data: bytes, named: str | None) -> str:
    if marked := next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None):
        return marked
    if named and not wide_encoding(data) and not data.startswith(codecs.BOM_UTF8):
        return codec_of(named).removesuffix("-sig")
    try:
        data.decode(encoding := wide_encoding(data) or "utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return encoding


def _log_lines(ruled: Match, count: int, encoding: str) -> Iterator[list[str]]:
    lines = [entry.dumps().decode().rstrip("\n") for entry in ruled.entries(after=ruled.version - count)]
    yield (
        [json.dumps(json.loads(line), separators=(",", ":")) for line in lines]
        if encoding == "cp1252"
        else lines
    )


def _record_lines(ruled: Match, count: int, text: str) -> Iterator[list[str]]:
    if first_row := _ROW.search(text):
        rows = io.StringIO()
        cells = list(csv.reader(io.StringIO(to_csv(ruled))))[-count:]
        csv.writer(rows, delimiter=first_row[1], lineterminator="\n").writerows(cells)
        yield rows.getvalue().rstrip("\n").split("\n")
    lines = to_record(ruled).rstrip("\n").split("\n")[-count:]
    yield lines if re.search(r"[\r\n]\s*1[.)]", text) else [line.partition(" ")[2] for line in lines]
