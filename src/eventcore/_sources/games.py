"""The games of a file, whatever its form."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import IO

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import FileError, SetupError
from eventcore._base.text import listing, quote, visible
from eventcore._log.source import BadSource, GameText, Input, path_of
from eventcore._sources.compression import Explosion, Growth, packing_of, peek, unpacked
from eventcore._sources.decoding import ascii_compatible, codec_of, with_its_guess_noted
from eventcore._sources.formats import format_of, split_by
from eventcore._sources.opening import Opener, file_and_number, opener_of
from eventcore._sources.splitting import split
from eventcore._sources.texts import NO_GAME, ZIP_MARKS, Text, is_tar, refused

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
    game, number = next(games, None) or replace(common, fault=NO_GAME), 1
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


def _games(opener: Opener, common: GameText, skip: Callable[[str], object]) -> Iterator[GameText]:
    """Each game of each text in the file, with the fields of `common` and its own content.

    While the file grows suspiciously its games are held back, so that no time goes into judging a bomb.
    """
    with opener() as file:
        growth, held = Growth(file), list[GameText]()
        try:
            for index, text in enumerate(texts_of(file, growth)):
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
                        raise Explosion
                    if not (count and growth.is_suspect):
                        yield from held
                        held.clear()
            yield from held
        except BadSource as error:
            yield replace(common, fault=str(error), first_line=held[0].first_line if held else 1)


def texts_of(file: IO[bytes], growth: Growth) -> Iterator[Text]:
    """The file's own text, or those of its members or sheets."""
    origin = file.tell()
    start, chunks = peek(unpacked(file))
    if not (start.startswith(ZIP_MARKS) or is_tar(start)):
        yield Text(growth.watched(chunks))
        return
    # Imported on first use, as zipfile and tarfile would slow the start of every command.
    from eventcore._sources.archives import in_memory, tar_texts, zip_texts

    if is_tar(start):
        yield from tar_texts(file, origin, growth)
        return
    file.seek(origin)
    yield from zip_texts(in_memory(chunks) if packing_of(file.read(16)) else file, growth)


def _games_of(text: Text, common: GameText, again: Callable[[], Iterator[bytes]]) -> Iterator[GameText]:
    try:
        chunks, encoding, notes = ascii_compatible(text.chunks, "utf-8" if text.is_sheet else common.encoding)
        start, chunks = peek(chunks)
        format = None if text.is_sheet else format_of(text.member or common.file or "", start)
    except (BadSource, SetupError) as error:
        chunks, encoding, notes, format = refused(error).chunks, None, (), None
    if text.member:
        notes = (f"This is in the {'sheet' if text.is_sheet else 'member'} {quote(text.member)}.", *notes)
    common = replace(common, member=text.member, encoding=encoding, notes=notes)
    if format:
        return split_by(format, chunks, common)
    return map(with_its_guess_noted, split(chunks, common, again))


def _text_again(opener: Opener, index: int, encoding: str | None) -> Iterator[bytes]:
    """Opens the file anew and gives that text of it, for a log that is too long to be kept in memory."""
    with opener() as file:
        for text in islice(texts_of(file, Growth(file)), index, index + 1):
            yield from ascii_compatible(text.chunks, encoding)[0]
