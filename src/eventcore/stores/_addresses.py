"""What a store's address names, and how to show one without its password."""

import os
import re
from typing import Literal
from urllib.parse import unquote

from eventcore._base.errors import UsageError
from eventcore._base.files import Path
from eventcore._base.text import quote

_CHOICES = 'Use "sqlite:///FILE", "postgresql://USER@HOST/DATABASE", "memory://" or the path of a folder.'
_SCHEME = re.compile(r"\s*([a-z][a-z0-9+.:-]+?):/{2}|(sqlite|postgresql|postgres|memory):", re.IGNORECASE)
_HOST = r"(?:\[[^]@/]*\]|[^]\[@/:,?]*)(?::\d*)?"
_URL = re.compile(
    rf"(?P<start>[^:/@]+://)(?:(?P<user>[^:/@]*)(?P<password>:[^/@]*)?@)?"
    rf"(?P<place>{_HOST}(?:,{_HOST})*(?:/[^@?]*)?)(?:\?(?P<query>[^=&@]+=[^=&]*(?:&[^=&@]+=[^=&]*)*))?"
)
_SECRET = re.compile("passw|pwd|secret|_key$", re.IGNORECASE)
_SETTINGS = re.compile(r"(^|\s)(host|dbname|password)\s*=")
_DATABASE_FILE = re.compile(r"(\.db|\.sqlite3?|:memory:)(\?.*)?$", re.IGNORECASE)


def kind_of(address: Path) -> Literal["memory", "folder", "sqlite", "postgres"]:
    """Raises UsageError, which never repeats the address."""
    if isinstance(address, os.PathLike):
        return "folder"
    if not isinstance(address, str) or not address or "\0" in address:
        raise UsageError(f"That is no address of a store. {_CHOICES}")
    if address == "memory://":
        return "memory"
    if address.startswith("sqlite:///"):
        return "sqlite"
    if address.startswith(("postgresql://", "postgres://")):
        if _read_url(address) is None:
            raise UsageError(
                "The PostgreSQL URL cannot be read. Percent-encode any @, /, & or = in a password."
            )
        return "postgres"
    if scheme := _SCHEME.match(address):
        raise UsageError(f"This {quote(scheme[1] or scheme[2])} address names no store. {_CHOICES}")
    if _SETTINGS.search(address):
        raise UsageError(f"Give the connection settings as a URL. {_CHOICES}")
    return "folder"


def sqlite_path(url: str) -> str:
    path = url.removeprefix("sqlite:///")
    if path in ("", ":memory:"):
        raise UsageError(f"An SQLite store needs a file. {_CHOICES}")
    if "?" in path and not os.path.exists(path):
        raise UsageError("An SQLite address takes no settings after a ?. Pass them to `open_store`.")
    return path


def folder_path(path: str) -> str:
    if _DATABASE_FILE.search(path) and not os.path.exists(path):
        raise UsageError("A plain path is a folder. For a database write 'sqlite:///FILE', or 'memory://'.")
    return path


def without_password(address: str) -> str:
    """A store's address, fit to be shown. Of a URL that cannot be read, only the scheme is left."""
    scheme = _SCHEME.match(address)
    if scheme is None:
        return "***" if _SETTINGS.search(address) else address
    if address.startswith("sqlite:///"):
        return address
    url = _read_url(address)
    if url is None:
        return f"{scheme[0]}***"
    user = "" if url["user"] is None else f"{url['user']}{':***' if url['password'] else ''}@"
    pairs = [pair.split("=") for pair in url["query"].split("&")] if url["query"] else []
    query = "&".join(f"{name}={'***' if _is_secret(name) else value}" for name, value in pairs)
    return f"{url['start']}{user}{url['place']}{'?' if query else ''}{query}"


def _read_url(address: str) -> re.Match[str] | None:
    """The parts of a URL, unless a secret setting would be taken for a piece of the user or the host.

    libpq reads `postgresql://db?password=se@cret` as the user `db?password=se` at the host `cret`.
    """
    url = _URL.fullmatch(address)
    if url is None or any(map(_is_secret, re.findall(r"[?&]([\w%]+)=", address[: url.end("place")]))):
        return None
    return url


def _is_secret(setting: str) -> bool:
    return bool(_SECRET.search(unquote(setting)))
