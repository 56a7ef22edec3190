"""A text's encoding: the one that its mark shows, the one that was named, or a guess, which gets a note."""

import codecs
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from eventcore._base.encodings import count_lines, wide_encoding
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._log.source import GameText, as_utf8, first_stray_byte
from eventcore._sources.compression import peek

_ADVICE = "If that is wrong, name the encoding with --encoding"
# Python lists these among its encodings, but nobody saves a file in them.
_NO_ENCODINGS = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "undefined")


def codec_of(name: str) -> str:
    """Python's name for an encoding. Raises UsageError."""
    try:
        if (codec := codecs.lookup(name).name) not in _NO_ENCODINGS and "a".encode(codec):
            return codec
    except (LookupError, ValueError, TypeError):
        pass
    raise UsageError(f"There is no encoding {quote(name)}. Some are utf-8, cp1251, shift_jis and gbk.")


def ascii_compatible(
    chunks: Iterator[bytes], named: str | None
) -> tuple[Iterator[bytes], str | None, tuple[str, ...]]:
    """The text in an encoding where ASCII is itself, that encoding if it is known, and notes on any guess.

    Headers are then found by searching the bytes. So UTF-16 becomes UTF-8, and cp1251 stays as it is.
    """
    first, chunks = peek(chunks)
    wide = wide_encoding(first)
    marked = "utf-8" if first.startswith(codecs.BOM_UTF8) else wide if wide in ("utf-16", "utf-32") else None
    notes: tuple[str, ...] = ()
    if marked and named and not named.startswith(marked):
        notes = (f"The file is marked as {marked.upper()}, and was read as that, not as {named}.",)
    elif named and not marked and not "game\n".encode(named).endswith(b"game\n"):
        # Without a mark, "utf-16" and "utf-32" do not say which byte comes first.
        order = ("-le" if first[:1] != b"\0" else "-be") if named in ("utf-16", "utf-32") else ""
        return as_utf8(chunks, named + order), "utf-8", ()
    elif wide and not marked:
        notes = (f"The file has no byte-order mark, and was taken for {wide.upper()}. {_ADVICE}.",)
    if wide:
        return as_utf8(chunks, wide), "utf-8", notes
    if marked:
        return chain((next(chunks).removeprefix(codecs.BOM_UTF8),), chunks), named and marked, notes
    return chunks, named, notes


def with_its_guess_noted(game: GameText) -> GameText:
    """Notes that a typed record is not UTF-8. A log needs no note: its hashes show a wrong guess."""
    if game.encoding or game.is_log or (stray := first_stray_byte(game.content)) is None:
        return game
    line = game.first_line + count_lines(game.content[:stray])
    guess = f"Line {line} is not UTF-8, so the text was taken for Windows-1252."
    return replace(game, notes=(*game.notes, f"{guess} {_ADVICE}, such as cp1251, shift_jis or gbk."))
