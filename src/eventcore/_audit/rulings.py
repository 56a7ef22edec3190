"""`append_ruling`: adds a ruling to a file, and keeps it only if the file then reads back as it should."""

import os
from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from eventcore._audit.splicing import with_last_entries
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
from eventcore._match import Match
from eventcore._match.rulings import Target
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
        for changed in with_last_entries(data, game, ruled, ruled.version - version, encoding):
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
