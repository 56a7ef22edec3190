"""Files in a game's own format: which format a text is in, and the games that it holds."""

from collections.abc import Iterator

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import SetupError
from eventcore._log.registry import find_format, format_suffixes
from eventcore._log.source import BadSource, GameText, begins_as_a_log
from eventcore._sources.recognising import OPENING_BYTES, opens_as_a_game, own_suffix
from eventcore._sources.texts import NO_GAME
from eventcore.game import Excerpt, Format

_TOO_LARGE = "The game is past the limit of 32 MiB, and the rest of the file was not read."


def format_named(name: str) -> Format | None:
    """The game's own format that a file of this name is in. Only that game is imported. Raises SetupError."""
    return find_format(suffix)[1] if (suffix := own_suffix(name)) else None


def game_in(format: Format, data: bytes) -> GameText:
    """The first game of some bytes that are known to be in that format."""
    return next(split_by(format, iter((data,)), GameText()), GameText(fault=NO_GAME))


def format_of(name: str, start: bytes) -> Format | None:
    """The game's own format that a text is in, or None for a log or a typed record. Raises SetupError.

    The name decides if it can. Only last is each game asked about the text, as that imports them all.
    """
    if named := format_named(name):
        return named
    if begins_as_a_log(start) or opens_as_a_game("", start) or not start.strip():
        return None
    text = start[:OPENING_BYTES].replace(b"\r", b"\n").decode(errors="replace")
    for suffix in format_suffixes():
        try:
            _, format = find_format(suffix)
        except SetupError:
            continue
        if format.recognises and format.recognises(text):
            return format
    return None


def split_by(format: Format, chunks: Iterator[bytes], common: GameText) -> Iterator[GameText]:
    """The games of a text in that format, each with the fields of `common` and its own text.

    If the text breaks off, the fault is given as one more game, since the game before it may be whole.
    """
    lines = _Lines(chunks, common.encoding or "utf-8", common.encoding or format.encoding)
    common = replace(common, format=format.suffix, encoding="utf-8")
    for excerpt in (format.split or _as_one_game)(iter(lines)):
        lines.size = 0
        yield replace(
            common, content=excerpt.text.encode(), first_line=excerpt.line, _carried=excerpt.carried
        )
    if lines.fault:
        yield replace(common, first_line=lines.count + 1, fault=lines.fault)


def _as_one_game(lines: Iterator[str]) -> Iterator[Excerpt]:
    yield Excerpt(1, "\n".join(lines))


class _Lines:
    """A text's lines, up to any `fault`. `size` counts the bytes since it was last set to 0."""

    def __init__(self, chunks: Iterator[bytes], encoding: str, fallback: str) -> None:
        self._chunks, self._encoding, self._fallback = chunks, encoding, fallback
        self.count = self.size = 0
        self.fault: str | None = None

    def __iter__(self) -> Iterator[str]:
        rest = b""
        try:
            for chunk in self._chunks:
                self.size += len(chunk)
                if self.size > limits.RECORD_BYTES:
                    raise BadSource(_TOO_LARGE)
                # A CR at the very end may be half of a CRLF.
                end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
                whole, rest = (rest + chunk[:end], chunk[end:]) if end else (b"", rest + chunk)
                yield from self._decoded(whole)
        except BadSource as error:
            self.fault = str(error)
        else:
            yield from self._decoded(rest)

    def _decoded(self, data: bytes) -> list[str]:
        lines = data.splitlines()
        self.count += len(lines)
        try:
            return [line.decode(self._encoding) for line in lines]
        except UnicodeError:
            return [*map(self._somehow_decoded, lines)]

    def _somehow_decoded(self, line: bytes) -> str:
        try:
            return line.decode(self._encoding)
        except UnicodeError:
            return line.decode(self._fallback, "replace")
