"""Tells games from the other files that are kept with them, in a folder or an archive."""

import codecs
import re

from eventcore._log.registry import format_suffixes

# How much of a file's start is looked at to tell what it is.
OPENING_BYTES = 1 << 16
# Hidden files, locks, an editor's copies, and the tail that `repair` cut off.
_NEVER = re.compile(r"(?i)^\.|^~\$|~$|\.lock$|\.(torn|tail)([.-]\d+)?$")
# Under these names a file that we cannot read is a damaged game, and must get its verdict.
_ALWAYS = re.compile(
    r"(?is)(?!(readme|license|licence)\.(txt|csv)$).*\.(jsonl|ndjson|txt|csv|tsv)(\.(gz|bz2|xz|zst))?$"
)
_SUFFIX = re.compile(r"(\.\w+?)(\.(gz|bz2|xz|zst))?$")
_CONTAINER = re.compile(r"(?i)\.(xlsx|xlsm|ods|zip|tgz|tbz2?|txz|tzst|tar(\.(gz|bz2|xz|zst))?)$")
_LOG = re.compile(rb'[\s\[]*+\{[^\n]*"format"\s*:\s*"eventcore/')
_HEADER_LINES = [re.compile(rb'(?im)^(?:> ?)*+"?%s"? *[:,;\t]' % key) for key in (b"game", b"players")]
_MARKUP = re.compile(rb"(?i)```|<html|<!doctype")


def is_never_a_game(name: str) -> bool:
    return bool(_NEVER.search(name))


def has_a_games_name(name: str) -> bool:
    return bool(_ALWAYS.match(name) or own_suffix(name))


def own_suffix(name: str) -> str | None:
    """The suffix of a game's own format, if the name has one. No game is imported for this."""
    found = None if _ALWAYS.match(name) else _SUFFIX.search(name.lower())
    return found[1] if found and found[1] in format_suffixes() else None


def has_a_containers_name(name: str) -> bool:
    return bool(_CONTAINER.search(name))


def opens_as_a_game(name: str, start: bytes) -> bool:
    """Whether a file's first bytes have the header of a log or of a typed record."""
    # Without its zero bytes, the ASCII words of UTF-16 and UTF-32 can be found too.
    narrow = start[:OPENING_BYTES].replace(b"\0", b"").replace(b"\r", b"\n")
    narrow = narrow.lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16)
    if _LOG.match(narrow):
        return True
    # A page or a README may quote a record without being one.
    title = _MARKUP.split(narrow, maxsplit=1)[0]
    return not name.lower().startswith("readme") and all(line.search(title) for line in _HEADER_LINES)
