"""The games of a file, whatever its form, and the files of a folder that hold games."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import IO

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import FileError, SetupError
from eventcore._base.text import listing, quote, visible
from eventcore._log.source import CHUNK, BadSource, GameText, Input, path_of
from eventcore._sources.compression import (
    DecompressionBomb,
    Growth,
    checked_first,
    compression_of,
    decompressed,
    peek,
    pieces_of,
)
from eventcore._sources.decoding import Text, ascii_compatible, codec_of, refusal, with_encoding_settled
from eventcore._sources.opening import Opener, file_and_number, opener_of
from eventcore._sources.recognising import (
    format_of,
    has_a_containers_name,
    has_a_games_name,
    is_never_a_game,
    is_tar,
    is_zip,
    opens_as_a_game,
)
from eventcore._sources.splitting import split, split_by
from eventcore.game import Format

_NO_GAME = "There is no game in it."
# Where one game is wanted, the others are counted only so far.
_COUNTED = 1_000
# Judging the shortest game takes as long as this many bytes of a long one, so it counts as that much growth.
_BYTES_A_GAME = 1_000


def split_games(
    source: Input, *, encoding: str | None = None, skip: Callable[[str], object] | None = None
) -> Iterator[GameText]:
    """Each game of a path, bytes or a binary file, unjudged. `FILE#2` gives only that one.

    There is always at least one: what cannot be read is a game with a `fault`. The name of each member or
    sheet that is no game goes to `skip`, or else into a note on the last game. Raises FileError, or
    UsageError for an encoding that does not exist.
    """
    if isinstance(source, GameText):
        yield source
        return
    path = path_of(source)
    file, wanted = file_and_number(path) if path else (None, None)
    common = GameText(file=file, encoding=None if encoding is None else codec_of(encoding))
    skipped: list[str] = []
    games = _games(opener_of(file or source), common, skipped.append if wanted or not skip else skip)
    if wanted is not None:
        yield numbered(games, wanted, visible(file or ""))
        return
    game, number = next(games, None) or replace(common, fault=_NO_GAME), 1
    for following in games:
        yield replace(game, number=number)
        game, number = following, number + 1
    if skipped:
        game = replace(game, notes=(*game.notes, f"Skipped as no games: {listing(map(quote, skipped))}."))
    yield replace(game, number=number) if number > 1 else game


def one_game(source: Input, encoding: str | None = None) -> GameText:
    """The only game of a file. If it has several, this has no content, and a fault that says so."""
    if isinstance(source, GameText):
        return source
    games = split_games(source, encoding=encoding)
    first, second = next(games), next(games, None)
    if second is None:
        return first
    count = 2 + sum(1 for _ in islice(games, _COUNTED - 1))
    several = f"more than {_COUNTED:,}" if count > _COUNTED else count
    advice = f"Name one, as in {visible(first.file or 'FILE')}#2, or judge all with `eventcore validate`"
    fault = f"The file holds {several} games, and one is wanted here. {advice} or `validate_all`."
    return GameText(file=first.file, first_line=1 if second.member else second.first_line, fault=fault)


def numbered(games: Iterator[GameText], wanted: int, file: str) -> GameText:
    """The game of that number, from 1. Raises FileError."""
    count = 0
    for count, game in enumerate(games, 1):
        if count == wanted:
            return replace(game, number=wanted)
    raise FileError(f"There is no game {wanted} in {file}, which holds {count:,}. They are counted from 1.")


def game_in(format: Format, data: bytes) -> GameText:
    """The first game of some bytes that are known to be in that format."""
    return next(split_by(format, iter((data,)), GameText()), GameText(fault=_NO_GAME))


def game_files(folder: str, skip: Callable[[str], object]) -> Iterator[tuple[str, str | None]]:
    """Each file of games below the folder, sorted, and why it cannot be read if that shows already.

    Every other file goes to `skip`. Links are followed, but no folder is entered twice.
    """
    entered = set()
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        name = os.path.basename(path).lower()
        try:
            if path != folder and is_never_a_game(name):
                skip(path)
            elif os.path.isfile(path):
                if has_a_games_name(name) or _holds_a_game(path, name):
                    yield path, None
                else:
                    skip(path)
            elif os.path.isdir(path):
                status = os.stat(path)
                if (identity := (status.st_dev, status.st_ino or os.path.realpath(path))) not in entered:
                    entered.add(identity)
                    waiting += [os.path.join(path, each) for each in sorted(os.listdir(path), reverse=True)]
            elif has_a_games_name(name):
                os.stat(path)
                yield path, "This is no regular file. A pipe or a device is read only if it is named itself."
            else:
                skip(path)
        except OSError as error:
            yield path, f"Cannot read {path}: {error.strerror or error}."


def _holds_a_game(path: str, name: str) -> bool:
    """A workbook or archive that cannot be read may hold one, and must get its verdict."""
    with open(path, "rb") as file:
        try:
            if not has_a_containers_name(name):
                return opens_as_a_game(name, next(decompressed(pieces_of(file)), b""))
            return any(
                not text.is_sheet or opens_as_a_game(name, next(text.chunks))
                for text in _texts_of(file, Growth(file))
                if text.is_game
            )
        except BadSource:
            return has_a_containers_name(name)


def _games(opener: Opener, common: GameText, skip: Callable[[str], object]) -> Iterator[GameText]:
    """Each game of each text in the file, with the fields of `common` and its own content.

    While the file grows suspiciously its games are held back, so that no time goes into judging a bomb.
    """
    with opener() as file:
        growth, held = Growth(file), list[GameText]()
        try:
            for index, text in enumerate(_texts_of(file, growth)):
                if not text.is_game:
                    skip(text.member or "")
                    continue
                again = partial(_text_again, opener, index, common.encoding)
                for count, game in enumerate(_games_of(text, common, again)):
                    if count or index:
                        growth.check()
                    held.append(game)
                    growth.unpacked += _BYTES_A_GAME
                    if len(held) > limits.EXPLODED_GAMES:
                        raise DecompressionBomb
                    if not (count and growth.is_suspect):
                        yield from held
                        held.clear()
            yield from held
        except BadSource as error:
            yield replace(common, fault=str(error), first_line=held[0].first_line if held else 1)


def _texts_of(file: IO[bytes], growth: Growth) -> Iterator[Text]:
    """The file's own text, or those of its members or sheets."""
    origin = file.tell()
    stored, pieces = peek(pieces_of(file))
    start, chunks = peek(decompressed(pieces))
    if not (is_zip(start) or is_tar(start)):
        if len(start) >= CHUNK and (compression := compression_of(stored)):
            file.seek(origin)
            chunks = checked_first(file, compression)
        yield Text(growth.counted(chunks))
        return
    # Imported on first use, as zipfile and tarfile would slow the start of every command.
    from eventcore._sources.archives import in_memory, tar_texts, zip_texts

    if is_tar(start):
        file.seek(origin)
        yield from tar_texts(file, growth)
    else:
        yield from zip_texts(in_memory(chunks) if compression_of(stored) else file, growth)


def _games_of(text: Text, common: GameText, again: Callable[[], Iterator[bytes]]) -> Iterator[GameText]:
    try:
        chunks, encoding, notes = ascii_compatible(text.chunks, "utf-8" if text.is_sheet else common.encoding)
        start, chunks = peek(chunks)
        format = None if text.is_sheet else format_of(text.member or common.file or "", start)
    except (BadSource, SetupError) as error:
        chunks, encoding, notes, format = refusal(error), None, (), None
    if text.member:
        notes = (f"This is in the {'sheet' if text.is_sheet else 'member'} {quote(text.member)}.", *notes)
    common = replace(common, member=text.member, encoding=encoding, notes=notes)
    if format:
        return split_by(format, chunks, common)
    return map(with_encoding_settled, split(chunks, common, again))


def _text_again(opener: Opener, index: int, encoding: str | None) -> Iterator[bytes]:
    """Opens the file anew and gives that text of it, for a log that is too long to be kept in memory."""
    with opener() as file:
        for text in islice(_texts_of(file, Growth(file)), index, index + 1):
            yield from ascii_compatible(text.chunks, encoding)[0]
