"""Where a command's game comes from: a file, standard input, or `STORE#ID`."""

from __future__ import annotations

import atexit
import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from typing import IO, TYPE_CHECKING

from eventcore import InvalidLog, Match, Report, UsageError, validate
from eventcore.files import GameText, one_game
from eventcore.output import visible

if TYPE_CHECKING:
    from eventcore.stores import Store

_PAGE = 1_000
_SQLITE = "sqlite:///"
# Up to the end of the password, if there is one: a # in there does not start an id.
_URL_START = re.compile(r"[a-z][a-z0-9+.-]+://(?:[^/@:]*:[^/]*@)?", re.IGNORECASE)


def source_of(argument: str) -> str | bytes | IO[bytes]:
    """What `validate` takes for a path, for `STORE#ID`, or for `-`, which is standard input.

    Raises StoreError if the store or its game cannot be read.
    """
    if stored := stored_game(argument):
        return _opened(stored[0], os.getpid(), os.getcwd()).dumps(stored[1])
    if is_url(argument):
        raise UsageError(f"Name one game of the store, as in {label_of(argument)}#ID.")
    return sys.stdin.buffer if argument == "-" else argument


def game_of(argument: str, encoding: str | None = None) -> GameText:
    """The one game that a command works on. What was assumed in finding it goes to standard error."""
    game = one_game(source_of(argument), encoding)
    for note in game.notes:
        print(visible(f"{label_of(argument)}: {note}"), file=sys.stderr)
    return game


def read_game(argument: str, encoding: str | None, components: str | None) -> tuple[Report, Match]:
    """The report on a game, and all of it that can be read, faults too. Raises InvalidLog if none can."""
    report = validate(game_of(argument, encoding), components=components)
    return report, whole_of(label_of(argument), report)


def whole_of(label: str, report: Report) -> Match:
    """All of a game that can be read. Raises InvalidLog if none can."""
    if report.whole is not None:
        return report.whole
    first = next(finding for finding in report.findings if finding.verdict == report.verdict)
    more = f" `eventcore validate` lists all {len(report.findings)}." if len(report.findings) > 1 else ""
    raise InvalidLog(f"{label}:{first.line}  {first.verdict}: {first.message}{more}", report.findings)


def label_of(argument: str) -> str:
    """How output names that game: as it was given, but without a password."""
    if not is_url(argument):
        return argument
    from eventcore.stores import without_password

    address, id = stored_game(argument) or (argument, None)
    shown = without_password(address)
    # Where the URL cannot be read, what looks like an id may be the rest of a password.
    return shown if id is None or shown.endswith("://***") else f"{shown}#{id}"


def stored_game(argument: str) -> tuple[str, str] | None:
    """The store's address and the game's id, if the argument is `STORE#ID`. A file of that name wins."""
    if "#" not in argument or os.path.lexists(argument):
        return None
    url = _URL_START.match(argument)
    start = url.end() if url else 0
    splits = [
        (argument[:at], argument[at + 1 :]) for at in range(start, len(argument)) if argument[at] == "#"
    ]
    if url is None:
        return next((split for split in splits if os.path.isdir(split[0])), None)
    if argument.startswith(_SQLITE):
        if os.path.isfile(argument.removeprefix(_SQLITE)):
            return None
        splits = [split for split in splits if os.path.isfile(split[0].removeprefix(_SQLITE))] or splits
    return splits[0] if splits else None


def stored_games(argument: str) -> Iterator[str] | None:
    """Each game of a store's URL as `STORE#ID`, to be shown only by `label_of`. None if no URL."""
    return _listed(argument) if is_url(argument) and not stored_game(argument) else None


def ids_of(store: Store) -> Iterator[str]:
    after = None
    while ids := store.list(after=after, limit=_PAGE):
        yield from ids
        after = ids[-1]


def is_url(argument: str) -> bool:
    return bool(_URL_START.match(argument)) and not os.path.lexists(argument)


def _listed(address: str) -> Iterator[str]:
    for id in ids_of(_opened(address, os.getpid(), os.getcwd())):
        yield f"{address}#{id}"


@cache
def _opened(address: str, process: int, folder: str) -> Store:
    """One store for each address, process and working folder: a fork cannot use its parent's connections."""
    from eventcore import open_store

    store = open_store(address, read_only=True, cache_size=0)
    atexit.register(store.close)
    return store
