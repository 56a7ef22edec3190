"""Writes new entries into a file, with its own compression, encoding, line ends and separator."""

import csv
import io
import json
import re
from collections.abc import Iterator

from eventcore._base.encodings import decode
from eventcore._log.source import GameText
from eventcore._match import Match, to_csv, to_record
from eventcore._sources.compression import compression_of, decompressed
from eventcore._sources.decoding import codec_of, file_encoding, is_ascii_compatible

# What shows a spreadsheet's file: a separator on the line that names the game, or after a move's number.
_ROW = re.compile(r'(?i)(?:^|[\r\n])(?:[ "\ufeff]*game\b[^,;\t#\r\n]*|"?(?:\d+|No\.)"?)([,;\t])')


def with_last_entries(
    data: bytes, game: GameText, ruled: Match, count: int, named: str | None
) -> Iterator[bytes]:
    """The file with the game's last `count` entries written in, in each way that may do."""
    compression = compression_of(data)
    plain = b"".join(decompressed([data]))
    codec = _encoding_of(game, plain, named)
    start, end = _place_of(game, plain, codec)
    for ending in _endings(plain[start:end].decode(codec, "replace"), game.is_log, ruled, count):
        added = _encoded(ending, codec)
        if end == len(plain):
            # A compressed file may have several streams, so the old bytes can stay.
            yield data + (compression.compress(added) if compression else added)
        else:
            changed = plain[:end] + added + plain[end:]
            yield compression.compress(changed) if compression else changed


def _encoding_of(game: GameText, plain: bytes, named: str | None) -> str:
    """The encoding in which that game of the file is read. An ASCII record follows the rest of the file."""
    of_file = file_encoding(plain, named and codec_of(named))
    if of_file and not is_ascii_compatible(of_file):
        return of_file
    if game.encoding or game.is_log:
        return game.encoding or "utf-8"
    return decode(plain if game.content.isascii() else game.content).encoding


def _encoded(text: str, codec: str) -> bytes:
    """A character that the encoding lacks is written as a JSON escape, which logs and records both read."""
    return "".join(each if each.encode(codec, "ignore") else json.dumps(each)[1:-1] for each in text).encode(
        codec
    )


def _place_of(game: GameText, plain: bytes, codec: str) -> tuple[int, int]:
    """Where a game begins in its file, and where its last line ends."""
    if game.number is None:
        return 0, len(plain)
    is_wide = not is_ascii_compatible(codec)
    lines = (plain.decode(codec, "ignore").encode() if is_wide else plain).splitlines(keepends=True)
    text = b"".join(game.reread()) if game.reread else game.content
    first = game.first_line - 1
    above, own = b"".join(lines[:first]), b"".join(lines[first : first + len(text.rstrip().splitlines())])
    if is_wide:
        above, own = above.decode().encode(codec), own.decode().encode(codec)
    return len(above), len(above) + len(own)


def _endings(text: str, is_log: bool, ruled: Match, count: int) -> Iterator[str]:
    """Each way to write the last `count` entries after the text, the most like the rest of it first."""
    line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    start = "" if text.endswith(("\r", "\n")) else line_end
    for lines in [_log_lines(ruled, count)] if is_log else _record_lines(ruled, count, text):
        yield f"{start}{line_end.join(lines)}{line_end}"


def _log_lines(ruled: Match, count: int) -> list[str]:
    return [entry.dumps().decode().rstrip("\n") for entry in ruled.entries(after=ruled.version - count)]


def _record_lines(ruled: Match, count: int, text: str) -> Iterator[list[str]]:
    if first_row := _ROW.search(text):
        rows = io.StringIO()
        cells = list(csv.reader(io.StringIO(to_csv(ruled))))[-count:]
        csv.writer(rows, delimiter=first_row[1], lineterminator="\n").writerows(cells)
        yield rows.getvalue().rstrip("\n").split("\n")
    lines = to_record(ruled).rstrip("\n").split("\n")[-count:]
    yield lines if re.search(r"[\r\n]\s*1[.)]", text) else [line.partition(" ")[2] for line in lines]
