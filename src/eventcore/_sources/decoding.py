"""The texts that a file holds, and their encodings. A guess at an encoding gets a note."""

import codecs
from collections.abc import Iterator
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.encodings import decode, wide_encoding
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._log.source import BadSource, GameText, as_utf8
from eventcore._sources.compression import peek

_ADVICE = "If that is wrong, name the encoding with --encoding"
# Python lists these among its encodings, but nobody saves a file in them.
_NO_ENCODINGS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined")


class Text(Struct, frozen=True):
    """The bytes of a file, or of one of its members or sheets.

    The chunks may end in BadSource, and can be read only until the next text is taken. `member` is a
    member's path, a sheet's name, or both, as in "night.xlsx/Table 2".
    """

    chunks: Iterator[bytes]
    member: str | None = None
    is_sheet: bool = False
    is_game: bool = True


def refusal(cause: object) -> Iterator[bytes]:
    """Chunks that end at once, for that cause."""
    yield from ()
    raise BadSource(str(cause))


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises UsageError."""
    try:
        if (codec := codecs.lookup(name).name) not in _NO_ENCODINGS and "a".encode(codec):
            return codec.removesuffix("-sig")
    except (LookupError, ValueError, TypeError):
        pass
    raise UsageError(f"There is no encoding {quote(name)}. Some are utf-8, cp1251, shift_jis and gbk.")


def file_encoding(start: bytes, named: str | None) -> str | None:
    """The encoding of a whole file, or None if it is left to each game.

    A byte-order mark overrides the `named` codec. So does UTF-16 without a mark, unless that is UTF-16 too.
    """
    shown = wide_encoding(start)
    if _is_marked(start):
        return shown or (named and "utf-8")
    if named in ("utf-16", "utf-32"):
        return shown or f"{named}-le"
    return named if named and not is_ascii_compatible(named) else shown or named


def is_ascii_compatible(codec: str) -> bool:
    return "game\n".encode(codec) == b"game\n"


def ascii_compatible(
    chunks: Iterator[bytes], named: str | None
) -> tuple[Iterator[bytes], str | None, tuple[str, ...]]:
    """The text in an encoding where ASCII is itself, that encoding if it is known, and notes on any guess.

    Headers are then found by searching the bytes. So UTF-16 becomes UTF-8, and cp1251 stays as it is.
    """
    start, chunks = peek(chunks)
    encoding = file_encoding(start, named)
    notes: tuple[str, ...] = ()
    if encoding and not (named and encoding.startswith(named)):
        if not _is_marked(start):
            notes = (f"The file has no byte-order mark, and was taken for {encoding.upper()}. {_ADVICE}.",)
        elif named:
            notes = (f"The file is marked as {encoding.upper()}, and was read as that, not as {named}.",)
    if encoding and not is_ascii_compatible(encoding):
        chunks, encoding = as_utf8(chunks, encoding), "utf-8"
    return chain((next(chunks, b"").removeprefix(codecs.BOM_UTF8),), chunks), encoding, notes


def with_encoding_settled(game: GameText) -> GameText:
    """Notes the guess for a typed record that is not UTF-8. A log's encoding is never guessed."""
    if game.is_log:
        # A log is written as UTF-8, whatever the records beside it were typed in.
        is_unchanged = game.encoding and decode(game.content).encoding == "utf-8"
        return replace(game, encoding=None) if is_unchanged else game
    if game.encoding or (guess := decode(game.content).encoding) == "utf-8":
        return game
    note = f"Text that is not UTF-8 was taken for {guess.title()}."
    return replace(game, notes=(*game.notes, f"{note} {_ADVICE}, such as cp1251, shift_jis or gbk."))


def _is_marked(start: bytes) -> bool:
    return start.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
