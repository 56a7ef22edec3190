"""Tells what a file or an archive's member is, by its name and its first bytes."""

import codecs
import re

from eventcore._base.errors import SetupError
from eventcore._log.registry import find_format, format_suffixes
from eventcore._log.source import begins_as_a_log
from eventcore.game import Format

# How much of a file's start is looked at to tell what it is.
_OPENING_BYTES = 1 << 16
# The patterns are compiled on first use, since a command that reads one log needs few of them.
# Hidden files, locks, an editor's copies, and the tail that `repair` cut off.
_NEVER = r"(?i)^\.|^~\$|~$|\.lock$|\.(torn|tail)([.-]\d+)?$"
# Under these names a file that we cannot read is a damaged game, and must get its verdict.
_ALWAYS = r"(?is)(?!(readme|license|licence)\.(txt|csv)$).*\.(jsonl|ndjson|txt|csv|tsv)(\.(gz|bz2|xz|zst))?$"
_SUFFIX = r"(\.\w+?)(\.(gz|bz2|xz|zst))?$"
_CONTAINER = r"(?i)\.(xlsx|xlsm|ods|zip|tgz|tbz2?|txz|tzst|tar(\.(gz|bz2|xz|zst))?)$"
_LOG = rb'[\s\[]*+\{[^\n]*"format"\s*:\s*"eventcore/'
_HEADER_LINES = [rb'(?im)^(?:> ?)*+"?%s"? *[:,;\t]' % key for key in (b"game", b"players")]
_MARKUP = rb"(?i)```|<html|<!doctype"


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:265] in (b"ustar\x0000", b"ustar  \0")


def is_never_a_game(name: str) -> bool:
    return bool(re.search(_NEVER, name))


def has_a_games_name(name: str) -> bool:
    return bool(re.match(_ALWAYS, name) or _own_suffix(name))


def _own_suffix(name: str) -> str | None:
    """The suffix of a game's own format, if the name has one. No game is imported for this."""
    found = None if not name or re.match(_ALWAYS, name) else re.search(_SUFFIX, name.lower())
    return found[1] if found and found[1] in format_suffixes() else None


def has_a_containers_name(name: str) -> bool:
    return bool(re.search(_CONTAINER, name))


def opens_as_a_game(name: str, start: bytes) -> bool:
    """Whether a file's first bytes have the header of a log or of a typed record."""
    # Without its zero bytes, the ASCII words of UTF-16 and UTF-32 can be found too.
    narrow = start[:_OPENING_BYTES].replace(b"\0", b"").replace(b"\r", b"\n")
    narrow = narrow.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)
    if re.match(_LOG, narrow):
        return True
    # A page or a README may quote a record without being one.
    lines = (re.search(line, narrow) for line in _HEADER_LINES)
    return not name.lower().startswith("readme") and all(
        line and not re.search(_MARKUP, narrow[: line.start()]) for line in lines
    )


def format_named(name: str) -> Format | None:
    """The game's own format that a file of this name is in. Only that game is imported. Raises SetupError."""
    return find_format(suffix)[1] if (suffix := _own_suffix(name)) else None


def format_of(name: str, start: bytes) -> Format | None:
    """The game's own format that a text is in, or None for a log or a typed record. Raises SetupError.

    The name decides if it can. Only last is each game asked about the text, as that imports them all.
    """
    if named := format_named(name):
        return named
    if begins_as_a_log(start) or opens_as_a_game("", start) or not start.strip():
        return None
    text = start[:_OPENING_BYTES].replace(b"\r", b"\n").decode(errors="replace")
    for suffix in format_suffixes():
        try:
            _, format = find_format(suffix)
        except SetupError:
            continue
        if format.recognises and format.recognises(text):
            return format
    return None
