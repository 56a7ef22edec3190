"""Cuts a text into games, each at its header, and holds only one game at a time."""

import codecs
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.encodings import count_lines, decode_lines
from eventcore._log.source import TOO_LONG, BadSource, GameText, begins_as_a_log
from eventcore._sources.compression import DecompressionBomb
from eventcore._sources.log_end import LogEnd
from eventcore.game import Excerpt, Format

# A header is looked at only with this much of the text on either side of it, if there is so much.
_MARGIN = 1 << 16
# Of a game that is past a limit this much is still judged, so that its refusal stays quick.
_SAMPLE = 8 * limits.MIB
_TOO_LARGE = "The game is past the limit of 512 MiB, unpacked, and the rest of the file was not read."
_TOO_LARGE_IN_OWN_FORMAT = "The game is past the limit of 32 MiB, and the rest of the file was not read."


class End(Protocol):
    """Looks for the end of one game."""

    def find(self, text: bytearray, start: int, stop: int) -> int | None:
        """Where the next game begins, if its header is in that stretch. Each call goes on from the last."""

    def notes(self, line: int) -> tuple[str, ...]:
        """What was assumed in finding that the next game begins at this line."""


def split(
    chunks: Iterator[bytes], common: GameText, again: Callable[[], Iterator[bytes]]
) -> Iterator[GameText]:
    """At least one game, with the fields of `common` and its own text. `again` gives the chunks anew."""
    return _Splitter(chunks, again).games(common)


def split_by(format: Format, chunks: Iterator[bytes], common: GameText) -> Iterator[GameText]:
    """The games of a text in a game's own format, each with the fields of `common` and its own text.

    If the text breaks off, the fault is given as one more game, since the game before it may be whole.
    """
    lines = _Lines(chunks, common.encoding, format.encoding)
    common = replace(common, format=format.suffix, encoding="utf-8")
    for excerpt in (format.split or _as_one_game)(iter(lines)):
        lines.size = 0
        content = excerpt.text.encode()
        yield replace(common, content=content, first_line=excerpt.line, _carried=excerpt.carried)
    if lines.fault:
        yield replace(common, first_line=lines.count + 1, fault=lines.fault)


class _Splitter:
    def __init__(self, chunks: Iterator[bytes], again: Callable[[], Iterator[bytes]]) -> None:
        self._chunks, self._again = chunks, again
        self._ready = bytearray()
        self._ended = False
        self._fault: BadSource | None = None
        # Where what is ready begins, in the whole text.
        self._offset, self._line = 0, 1

    def games(self, common: GameText) -> Iterator[GameText]:
        game = common
        self._read()
        while True:
            end = LogEnd() if begins_as_a_log(self._ready) else _record_end(common.encoding)
            game = self._take_game(game, end)
            if not self._ready:
                yield replace(game, fault=game.fault or (self._fault and str(self._fault)))
                return
            yield game
            game = replace(common, first_line=self._line, notes=common.notes + end.notes(self._line))
            if self._ready.startswith(codecs.BOM_UTF8):
                self._take(len(codecs.BOM_UTF8))

    def _take_game(self, game: GameText, end: End) -> GameText:
        """Reads on until the game ends, and takes its text off what is ready.

        A game that outgrows the limit for a typed record can only be a long log, and is not kept in memory.
        Its start is kept as a `sample`, and the rest is only measured. `reread` fetches it when it is judged.
        """
        offset, searched, entries, sample = self._offset, 0, 0, b""
        while True:
            stop = len(self._ready) if self._ended else max(searched, len(self._ready) - _MARGIN)
            cut = end.find(self._ready, searched, stop)
            if cut is not None or self._ended:
                break
            searched = stop
            if searched > (_SAMPLE if sample else limits.RECORD_BYTES):
                passed = self._take(searched - _MARGIN)
                searched, entries = _MARGIN, entries + passed.count(b'"hash":')
                sample = sample or passed[:_SAMPLE]
                if self._offset - offset > limits.LOG_BYTES:
                    self._ready.clear()
                    return replace(game, content=sample, fault=_TOO_LARGE)
            self._read()
        rest = self._take(len(self._ready) if cut is None else cut)
        if not sample and len(rest) <= min(_SAMPLE, limits.LOG_BYTES):
            return replace(game, content=rest)
        if cut is None and isinstance(self._fault, DecompressionBomb):
            return replace(game, content=sample or rest[:_SAMPLE])
        if self._offset - offset > limits.LOG_BYTES:
            return replace(game, content=sample, fault=_TOO_LARGE)
        if entries + rest.count(b'"hash":') > limits.ENTRIES + 1:
            return replace(game, content=sample or rest[:_SAMPLE], fault=TOO_LONG)
        if not sample:
            return replace(game, content=rest)
        whole_lines = sample[: sample.rfind(b"\n") + 1] or sample
        return replace(game, content=whole_lines, reread=partial(_stretch, self._again, offset, self._offset))

    def _read(self) -> None:
        """Takes in at least a margin's worth, if there is so much."""
        enough = len(self._ready) + _MARGIN
        try:
            for chunk in self._chunks:
                self._ready += chunk
                if len(self._ready) >= enough:
                    return
        except BadSource as error:
            self._fault = error
        self._ended = True

    def _take(self, size: int) -> bytes:
        taken = bytes(self._ready[:size])
        del self._ready[:size]
        self._offset += size
        if self._ready:
            # If a CRLF is parted here, its LF is counted with the rest.
            self._line += count_lines(taken) - (taken.endswith(b"\r") and self._ready.startswith(b"\n"))
        return taken


def _record_end(encoding: str | None) -> End:
    # Imported on first use, as a command that reads only logs should start quickly.
    from eventcore._sources.record_end import RecordEnd

    return RecordEnd(encoding)


def _stretch(chunks: Callable[[], Iterator[bytes]], start: int, stop: int) -> Iterator[bytes]:
    """The bytes from `start` to `stop` of the text."""
    position = 0
    for chunk in chunks():
        if position + len(chunk) > start:
            yield chunk[max(0, start - position) : stop - position]
        if (position := position + len(chunk)) >= stop:
            return


def _as_one_game(lines: Iterator[str]) -> Iterator[Excerpt]:
    yield Excerpt(1, "\n".join(lines))


class _Lines:
    """A text's lines, up to any `fault`. `size` counts the bytes since it was last set to 0."""

    def __init__(self, chunks: Iterator[bytes], encoding: str | None, otherwise: str) -> None:
        self._chunks, self._encoding, self._otherwise = chunks, encoding, otherwise
        self.count = self.size = 0
        self.fault: str | None = None

    def __iter__(self) -> Iterator[str]:
        rest = b""
        try:
            for chunk in self._chunks:
                self.size += len(chunk)
                if self.size > limits.RECORD_BYTES:
                    raise BadSource(_TOO_LARGE_IN_OWN_FORMAT)
                # A CR at the very end may be half of a CRLF.
                end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
                whole, rest = (rest + chunk[:end], chunk[end:]) if end else (b"", rest + chunk)
                yield from self._decoded(whole)
        except BadSource as error:
            self.fault = str(error)
        else:
            yield from self._decoded(rest)

    def _decoded(self, data: bytes) -> list[str]:
        utf8 = data.decode(self._encoding, "replace").encode() if self._encoding else data
        lines = decode_lines(utf8, self._otherwise)
        self.count += len(lines)
        return lines
