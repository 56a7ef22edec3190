"""Reads the lines of a log: in bulk while they are spelt as we write them, and strictly one by one if not."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import replace

from eventcore._base import json as _json
from eventcore._base import limits
from eventcore._base.encodings import count_lines
from eventcore._base.errors import SetupError
from eventcore._base.text import quote, visible
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, as_logged, line_hash, with_absent_fields
from eventcore._log.findings import Finding, unreadable
from eventcore._log.header import FORMAT, Header
from eventcore._log.registry import find_game, may_be_upgraded
from eventcore._log.source import LONG_LINE, TOO_LONG, BadSource
from eventcore.game._rules import COMMITMENT, HASH

NO_SET_UP = "The log ends after its header, with no set-up."
_NOT_UTF8 = "The line is not UTF-8 text. Name its encoding, as in --encoding cp1252."
_AN_ARRAY = "This is one JSON array, and a log has one object a line. `jq -c '.[]'` makes it so."
_UNDECODABLE = (msgspec.DecodeError, UnicodeError, RecursionError)

# An upgrade as we spell it, up to the end of its line.
UPGRADE = re.compile(rb'"ruling":\{"type":"upgrade".*\n?')

_encode_lines = msgspec.json.Encoder().encode_lines
_decode_header = msgspec.json.Decoder(Header).decode


class Entries(Struct, frozen=True):
    """Entries that stand on consecutive lines."""

    line: int
    entries: list[Entry]


class Broken(Struct, frozen=True):
    """A line that cannot be read. `content` is its JSON object, if it is one."""

    line: int
    message: str
    content: dict[str, Any] | None = None


class LogReader:
    """Call `header` once, unless the chunks hold only entries, and then `entries`."""

    def __init__(self, chunks: Iterator[bytes], first_line: int = 1) -> None:
        self._blocks = _blocks(chunks)
        self._block = b""
        self._line = first_line
        self._pending: list[bytes] = []
        self._pending_line = self._pending_size = self._depth = 0
        self.header_line = first_line
        self.entry_size = 0
        """How many bytes an entry of the last item took, on average."""

    def header(self) -> Header | Broken:
        try:
            self._block = next(self._blocks, b"")
            first, _, rest = self._block.partition(b"\n")
            if header := _header_in_our_spelling(first):
                self._block, self._line = rest, self._line + 1
                return header
            self.header_line, text = self._next_object()
        except BadSource as error:
            return Broken(self._line, str(error))
        if text.lstrip().startswith(b"["):
            return Broken(self.header_line, _AN_ARRAY)
        return _strict_header(self.header_line, text)

    def entries(self, context: MatchContext) -> Iterator[Entries | Broken]:
        """The lines after an upgrade are read as its revision has them."""
        count, may_upgrade = 0, may_be_upgraded(context.game)
        try:
            while True:
                block = self._block or next(self._blocks, b"")
                if not block:
                    break
                self._block = b""
                if may_upgrade and (upgrade := UPGRADE.search(block)):
                    block, self._block = block[: upgrade.end()], block[upgrade.end() :]
                entries = None if self._pending else _in_our_spelling(context, block)
                if entries:
                    count += len(entries)
                    surplus, self.entry_size = count - limits.ENTRIES, len(block) // len(entries)
                    yield Entries(self._line, entries[:-surplus] if surplus > 0 else entries)
                    self._line += len(entries)
                    context = _after(context, entries[-1])
                else:
                    for line, text in self._objects(block):
                        if (count := count + 1) > limits.ENTRIES:
                            break
                        self.entry_size = len(text)
                        yield (item := _strict_entry(context, line, text))
                        context = context if isinstance(item, Broken) else _after(context, item.entries[0])
                if count > limits.ENTRIES:
                    raise BadSource(TOO_LONG)
            if self._pending:
                yield Broken(self._pending_line, "The last line is torn: it ends before its JSON does.")
        except BadSource as error:
            yield Broken(self._pending_line if self._pending else self._line, str(error))

    def _next_object(self) -> tuple[int, bytes]:
        while self._block:
            start = self._line
            for line, text in self._objects(self._block):
                self._block = b"".join(self._block.splitlines(keepends=True)[self._line - start :])
                return line, text
            self._block = next(self._blocks, b"")
        return self._pending_line or self.header_line, self._take()

    def _objects(self, block: bytes) -> Iterator[tuple[int, bytes]]:
        """The text of each object, which may be pretty-printed over many lines and blocks."""
        pattern = rb"((?:\s*[\r\n])?)([^\r\n]*)(?:\r\n?|\n|$)"
        for blank, line in [(block, b"")] if block.isspace() else re.findall(pattern, block):
            self._line += count_lines(blank)
            if not line.strip():
                continue
            if self._pending and line.startswith(b'{"'):
                yield self._pending_line, self._take()
            if not self._pending:
                self._pending_line = self._line
            self._pending.append(line)
            self._pending_size += len(line) + (len(self._pending) > 1)
            if self._pending_size > limits.LINE_BYTES:
                raise BadSource(LONG_LINE)
            self._line += 1
            bare = re.sub(rb'"(?:[^"\\]++|\\.)*+"?', b"", line) if b'"' in line else line
            self._depth += bare.count(b"{") - bare.count(b"}")
            if self._depth <= 0:
                yield self._pending_line, self._take()

    def _take(self) -> bytes:
        text = b"\n".join(self._pending)
        self._pending, self._pending_size, self._depth = [], 0, 0
        return text


def _after(context: MatchContext, entry: Entry) -> MatchContext:
    """An upgrade that cannot be is refused by whoever takes the entry."""
    try:
        return context.after(entry)
    except SetupError:
        return context


def _header_in_our_spelling(line: bytes) -> Header | None:
    """The header, if writing it gives the same bytes. Its components are decoded apart."""
    start, end = line.find(b',"components":'), line.rfind(b',"seed":')
    try:
        bare = b'%b,"components":{}%b' % (line[:start], line[end:])
        header = _decode_header(bare)
        if header.dumps() != bare + b"\n" or header.hash is UNSET or not 0 < start < end:
            return None
        if header.meta:
            _json.check(header.meta, depth=2)
        components = _components(line[start + len(b',"components":') : end])
    except (*_UNDECODABLE, _json.BadJson):
        return None
    return None if components is None else replace(header, components=components)


@lru_cache(maxsize=4)
def _components(text: bytes) -> dict[str, Any] | None:
    """The games of an archive mostly share their components, which are then read only once."""
    components = msgspec.json.decode(text, type=dict[str, Any])
    _json.check(components, depth=2)
    return components if _json.canonical(components) == text else None


def _blocks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at line ends. No line in them is past the limit."""
    rest = b""
    for chunk in chunks:
        data = rest + chunk
        if len(data) > limits.LINE_BYTES and not re.search(rb"[\r\n]", data[: limits.LINE_BYTES + 1]):
            raise BadSource(LONG_LINE)
        # A CR at the very end may be half of a CRLF.
        cut = (data.rfind(b"\n") + 1) or (data.rfind(b"\r", 0, -1) + 1)
        if cut:
            yield data[:cut]
        rest = data[cut:]
    if rest:
        yield rest


def _in_our_spelling(context: MatchContext, block: bytes) -> list[Entry] | None:
    """The entries, if writing them gives the same bytes: then nothing was repeated, dropped or coerced."""
    try:
        entries: list[Entry] = context.variant.decoder.decode_lines(block)
    except _UNDECODABLE:
        return None
    return entries if _encode_lines(entries) == block and "" not in [each.hash for each in entries] else None


def _parse(line: int, text: bytes) -> dict[str, Any] | Broken:
    """The object on a line."""
    try:
        content = _json.parse(text.decode())
    except UnicodeDecodeError:
        return Broken(line, _NOT_UTF8)
    except _json.BadJson as error:
        return Broken(line, f"The line cannot be read: {error}.")
    if not isinstance(content, dict):
        return Broken(line, "The line is not a JSON object, and a log has one object a line.")
    return content


def hash_holds(content: dict[str, Any], key: str, previous: str) -> bool:
    return content.get("hash") == line_hash(key, previous, {k: v for k, v in content.items() if k != "hash"})


def _strict_header(line: int, text: bytes) -> Header | Broken:
    content = _parse(line, text)
    if isinstance(content, Broken):
        return content
    if "format" not in content:
        return Broken(line, "The first line is not the header of a log: it names no format.")
    if content["format"] != FORMAT:
        return Broken(line, f"The format {quote(content['format'])} is not known here. Upgrade eventcore.")
    try:
        header = msgspec.convert(content, Header)
    except msgspec.ValidationError as error:
        return Broken(line, f"The header cannot be read: {_cause(error)}")
    if header.position is not UNSET and _json.canonical(header.position) != _json.canonical(
        content["position"]
    ):
        return Broken(line, "The header's position has an empty member.")
    return header if header.hash is not UNSET else Broken(line, "The header has no hash.")


def _strict_entry(context: MatchContext, line: int, text: bytes) -> Entries | Broken:
    content = _parse(line, text)
    if isinstance(content, Broken):
        return content
    try:
        entry = msgspec.convert(content, context.variant.entry_type)
    except msgspec.ValidationError as error:
        return Broken(line, f"The entry cannot be read: {_cause(error)}", content)
    canonical = _json.canonical(content)
    if _json.canonical(entry) != canonical:
        entry = with_absent_fields(entry, content)
    if not entry.hash or _json.canonical(as_logged(entry)) != canonical:
        return Broken(line, "The entry leaves out a member that it needs, or has an empty one.", content)
    return Entries(line, [entry])


def _cause(error: msgspec.ValidationError) -> str:
    text = str(error)
    newer = any(sign in text for sign in ("unknown field", "Invalid value", "Invalid enum value"))
    return f"{visible(text[:200])}.{' If a newer eventcore wrote it, upgrade.' if newer else ''}"


def read_context(reader: LogReader, *, verify: bool) -> MatchContext | Finding:
    """What the header sets up, or why it cannot be used. With `verify`, its hashes are checked."""
    header = reader.header()
    if isinstance(header, Broken):
        return unreadable(header.line, header.message)
    try:
        game = find_game(header.game, header.revision)
        return (verify and _header_fault(header, reader.header_line)) or MatchContext(header, game)
    except SetupError as error:
        return unreadable(reader.header_line, str(error))


def _header_fault(header: Header, line: int) -> Finding | None:
    if header.holds_receipts:
        return None
    if header.hash != header.right_hash():
        return Finding(line, "tampered", HASH.id, "The hash does not match: the header was changed.")
    if header.commitment != header.right_commitment():
        return Finding(line, "tampered", COMMITMENT.id, "The commitment is not that of this seed and set-up.")
    return None
