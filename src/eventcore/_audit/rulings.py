"""`append_ruling`: adds a ruling to a file, and keeps it only if the file then reads back as it should."""

import csv
import io
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec.structs import replace

from eventcore._base.encodings import decode
from eventcore._base.errors import FileError, RulingError
from eventcore._base.files import Path, file_errors
from eventcore._base.locks import locked
from eventcore._base.text import visible
from eventcore._engine.stamps import Signature
from eventcore._judge.files import read_game
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import examine
from eventcore._log.components import Box
from eventcore._log.entries import RulingKind
from eventcore._log.findings import invalid_log
from eventcore._log.source import GameText, Input
from eventcore._match import Match, to_csv, to_record
from eventcore._match.rulings import Target
from eventcore._sources.compression import compression_of, decompressed
from eventcore._sources.decoding import codec_of, file_encoding, is_ascii_compatible
from eventcore._sources.games import numbered, one_game, split_games
from eventcore._sources.opening import file_and_number

_TO_A_NEW_FILE = "Write the ruled game to a new file, with `eventcore ruling ... -o ruled.jsonl`."


def append_ruling(
    path: Path,
    kind: RulingKind | Literal["settle"],
    target: Target = None,
    *,
    by: str,
    reason: str = "",
    facts: Mapping[str, bool | int | str] | None = None,
    penalty: int | None = None,
    signature: Signature | None = None,
    encoding: str | None = None,
    components: Box | None = None,
) -> Match:
    """Appends a judge's decision to a log or a typed record, or to `FILE#2`, and gives the game with it.

    The arguments are those of `Match.with_ruling`, and the game may be illegal. All that the file held
    stays as it was. Other judges and a folder store wait their turn. Raises RulingError, InvalidLog for a
    tampered or unreadable file, or FileError, also if another program changes the file meanwhile.
    """
    where, (path, number) = visible(os.fspath(path)), file_and_number(os.fspath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        raise FileError(f"Cannot append to {where}: it is not a regular file.")
    with locked(path) as held:
        game = _game_in(held.file, path, number, encoding)
        if game.member:
            raise RulingError(f"A ruling cannot go into a workbook or an archive. {_TO_A_NEW_FILE}")
        if game.format:
            raise RulingError(f"A {game.format} file has no place for a ruling. {_TO_A_NEW_FILE}")
        judgement = examine(read_game(game, components=components))
        breaks = judgement.breaks
        if breaks or judgement.cut or judgement.audit is None:
            raise invalid_log(where, breaks or judgement.findings)
        version = judgement.audit.log.version
        ruled = Match(judgement.audit.log).with_ruling(
            kind, target, by=by, reason=reason, facts=facts, penalty=penalty, signature=signature
        )
        with file_errors("add the ruling to", path):
            data = held.read_all()
        for changed in _with_last_entries(data, game, ruled, ruled.version - version, encoding):
            again = examine(read_game(_game_in(changed, path, number, encoding), components=components))
            if read := _read_back(again, ruled, version):
                with file_errors("add the ruling to", path):
                    held.change(data, changed)
                return read
    raise RulingError(f"That ruling cannot be written into {where} so that it reads back the same.")


def _game_in(content: Input, path: str, number: int | None, encoding: str | None) -> GameText:
    if number is None:
        return replace(one_game(content, encoding), file=path)
    return replace(numbered(split_games(content, encoding=encoding), number, visible(path)), file=path)


def _read_back(judgement: Judgement, ruled: Match, version: int) -> Match | None:
    """The game in the new file, if it has the rulings after that version. Gaps may be filled anew."""
    if judgement.breaks or judgement.audit is None:
        return None
    read = Match(judgement.audit.log)
    if judgement.form == "log" or not any(entry.assumed for entry in ruled.entries()):
        return read if read == ruled else None
    rulings = [[entry.ruling for entry in each.entries(after=version)] for each in (read, ruled)]
    return read if rulings[0] == rulings[1] else None


# Writing new entries into a file, with its own compression, encoding, line ends and separator


# What shows a spreadsheet's file: a separator on the line that names the game, or after a move's number.
_ROW = re.compile(r'(?i)(?:^|[\r\n])(?:[ "\ufeff]*game\b[^,;\t#\r\n]*|"?(?:\d+|No\.)"?)([,;\t])')


def _with_last_entries(
    data: bytes, game: GameText, ruled: Match, count: int, named: str | None
) -> Iterator[bytes]:
    """The file with the game's last `count` entries written in, in each way that may do."""
    compression = compression_of(data)
    unpacked = b"".join(decompressed([data]))
    codec = _encoding_of(game, unpacked, named)
    start, end = _place_of(game, unpacked, codec)
    for ending in _endings(unpacked[start:end].decode(codec, "replace"), game.is_log, ruled, count):
        added = _encoded(ending, codec)
        if end == len(unpacked):
            # A compressed file may have several streams, so the old bytes can stay.
            yield data + (compression.compress(added) if compression else added)
        else:
            changed = unpacked[:end] + added + unpacked[end:]
            yield compression.compress(changed) if compression else changed


def _encoding_of(game: GameText, unpacked: bytes, named: str | None) -> str:
    """The encoding in which that game of the file is read. An ASCII record follows the rest of the file."""
    of_file = file_encoding(unpacked, named and codec_of(named))
    if of_file and not is_ascii_compatible(of_file):
        return of_file
    if game.encoding or game.is_log:
        return game.encoding or "utf-8"
    return decode(unpacked if game.content.isascii() else game.content).encoding


def _encoded(text: str, codec: str) -> bytes:
    """A character that the encoding lacks is written as a JSON escape, which logs and records both read."""
    return "".join(each if each.encode(codec, "ignore") else json.dumps(each)[1:-1] for each in text).encode(
        codec
    )


def _place_of(game: GameText, unpacked: bytes, codec: str) -> tuple[int, int]:
    """Where a game begins in its file, and where its last line ends."""
    if game.number is None:
        return 0, len(unpacked)
    is_wide = not is_ascii_compatible(codec)
    lines = (unpacked.decode(codec, "ignore").encode() if is_wide else unpacked).splitlines(keepends=True)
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
