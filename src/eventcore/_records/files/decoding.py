"""A text's encoding: the one that its mark shows, the one that was named, or a guess, which gets a note."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from eventcore._base.encodings import count_lines, wide_encoding
from eventcore._base.errors import UsageError
from eventcore._base.text import quote
from eventcore._log.source import CHUNK, BadSource, GameText
from eventcore._records.files.packing import peek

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
        return _as_utf8(chunks, named + order), "utf-8", ()
    elif wide and not marked:
        notes = (f"The file has no byte-order mark, and was taken for {wide.upper()}. {_ADVICE}.",)
    if wide:
        return _as_utf8(chunks, wide), "utf-8", notes
    if marked:
        return chain((next(chunks).removeprefix(codecs.BOM_UTF8),), chunks), named and marked, notes
    return chunks, named, notes


def chunks_of(game: GameText) -> Iterator[bytes]:
    """The game's text, as UTF-8 if its encoding is known. It may end in BadSource."""
    content = game.content
    chunks = (
        game.reread() if game.reread else (content[at : at + CHUNK] for at in range(0, len(content), CHUNK))
    )
    # A log is written as UTF-8, whatever the records beside it were typed in.
    if game.encoding and not (game.is_log and _first_stray_byte(content) is None):
        chunks = _as_utf8(chunks, game.encoding)
    yield from chunks
    if game.fault:
        raise BadSource(game.fault)


def with_its_guess_noted(game: GameText) -> GameText:
    """Notes that a typed record is not UTF-8. A log needs no note: its hashes show a wrong guess."""
    if game.encoding or game.is_log or (stray := _first_stray_byte(game.content)) is None:
        return game
    line = game.first_line + count_lines(game.content[:stray])
    guess = f"Line {line} is not UTF-8, so the text was taken for Windows-1252."
    return replace(game, notes=(*game.notes, f"{guess} {_ADVICE}, such as cp1251, shift_jis or gbk."))


def _first_stray_byte(content: bytes) -> int | None:
    try:
        if not content.isascii():
            content.decode()
    except UnicodeDecodeError as error:
        return error.start
    return None


def _as_utf8(chunks: Iterator[bytes], codec: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(codec)()
    broken = BadSource(f"The file is read as {codec.upper()} text, but here it is broken or cut off.")
    for chunk in chunks:
        state = decoder.getstate()
        try:
            yield decoder.decode(chunk).encode()
        except UnicodeError:
            # Once more, a byte at a time, so that the fault is met on its own line.
            decoder.setstate(state)
            good = bytearray()
            with suppress(UnicodeError):
                for at in range(len(chunk)):
                    good += decoder.decode(chunk[at : at + 1]).encode()
            yield bytes(good)
            raise broken from None
    try:
        decoder.decode(b"", final=True)
    except UnicodeError:
        raise broken from None
