"""Appends a ruling to a file, in the way that the file was written."""

import codecs
import csv
import io
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from eventcore._base.encodings import wide_encoding
from eventcore._base.errors import FileError, RulingError
from eventcore._base.files import Path, file_errors, write_atomically
from eventcore._base.locks import locked
from eventcore._base.text import visible
from eventcore._log.entries import RulingKind
from eventcore._log.findings import invalid_log
from eventcore._log.source import GameText, Input
from eventcore._match import Match, to_csv, to_record
from eventcore._match.rulings import Target
from eventcore._play.stamps import Signature
from eventcore._records.files.decoding import codec_of
from eventcore._records.files.games import one_game, split_games
from eventcore._records.files.opening import file_and_number
from eventcore._records.files.packing import packing_of, unpacked
from eventcore._validation.files import judge_game
from eventcore._validation.judgement import Judgement

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# What shows a spreadsheet's file: a separator on the line that names the game, or after a move's number.
_ROW = re.compile(r'(?i)(?:^|[\r\n])(?:[ "\ufeff]*game\b[^,;\t#\r\n]*|"?(?:\d+|No\.)"?)([,;\t])')


def append_ruling(
    path: Path,
    kind: RulingKind,
    target: Target = None,
    *,
    by: str,
    reason: str = "",
    facts: Mapping[str, bool | int | str] | None = None,
    signature: Signature | None = None,
    encoding: str | None = None,
) -> Match:
    """Appends a judge's decision to a log or a typed record, or to `FILE#2`, and gives the game with it.

    The arguments are those of `Match.with_ruling`, and the game may be illegal. All that the file held
    stays as it was. It is replaced atomically, under a lock that other judges and a folder store respect.
    Raises RulingError, FileError, or InvalidLog for a tampered or unreadable file, which is left unchanged.
    """
    where, (path, number) = visible(os.fspath(path)), file_and_number(os.fspath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        raise FileError(f"Cannot append to {where}: it is not a regular file.")
    with locked(path) as file:
        game = _game_in(file, path, number, encoding)
        if game.member:
            raise RulingError(f"A ruling cannot go into a workbook or an archive. Export {where} first.")
        if game.format:
            raise RulingError(
                f"A {game.format} file has no place for a ruling. Export {where} as a log first."
            )
        judgement = judge_game(game)
        breaks = judgement.breaks
        if breaks or judgement.referee is None:
            raise invalid_log(where, breaks)
        version = judgement.referee.log.version
        ruled = Match(judgement.referee.log).with_ruling(
            kind, target, by=by, reason=reason, facts=facts, signature=signature
        )
        with file_errors("read", path):
            file.seek(0)
            data = file.read()
        file.close()
        for changed in _with_rulings(data, game, ruled, ruled.version - version, encoding):
            again = judge_game(_game_in(changed, path, number, encoding))
            if read := _read_back(again, ruled, version):
                write_atomically(path, changed)
                return read
    raise RulingError(f"That ruling cannot be written into {where} so that it reads back the same.")


def _game_in(content: Input, path: str, number: int | None, encoding: str | None) -> GameText:
    if number is None:
        return replace(one_game(content, encoding), file=path)
    for count, game in enumerate(split_games(content, encoding=encoding), 1):
        if count == number:
            return replace(game, file=path, number=number)
    raise FileError(f"There is no game {number} in {visible(path)}. They are counted from 1.")


def _read_back(judgement: Judgement, ruled: Match, version: int) -> Match | None:
    """The game in the new file, if it has the rulings after that version. Gaps may be filled anew."""
    if judgement.breaks or judgement.referee is None:
        return None
    read = Match(judgement.referee.log)
    if judgement.form == "log" or not any(entry.assumed for entry in ruled.entries()):
        return read if read == ruled else None
    rulings = [[entry.ruling for entry in each.entries(after=version)] for each in (read, ruled)]
    return read if rulings[0] == rulings[1] else None


def _with_rulings(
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
