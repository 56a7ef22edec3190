"""The games that PATH... names: files, folders, stores and standard input."""

import os
import re
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from msgspec import Struct
from msgspec.structs import replace

from eventcore import EventcoreError, FileError, Report, StoreError, UsageError, validate
from eventcore.game import listing
from eventcore_tools.inputs.sources import label_of, source_of, stored_games

Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH...",
        help="Logs, typed records, folders of them, stores, STORE#ID, or - for standard input.",
    ),
]

# A larger file is not sent to a cluster, but judged here as a stream.
_SENT_BYTES = 16 << 20
_NAMED_SKIPS = 5


class Found(Struct, frozen=True):
    """Where one game should be. `fault` says why it cannot be read, if that is known already."""

    argument: str
    in_folder: bool = False
    content: bytes | None = None
    fault: EventcoreError | None = None

    @property
    def label(self) -> str:
        return self.argument if self.in_folder else label_of(self.argument)

    def validate(self, **how: Any) -> Report:
        try:
            source = self._source()
        except (StoreError, FileError) as error:
            return _unreadable(str(error))
        return validate(source, **how)

    def for_process(self) -> "Found | None":
        """This for another process of this machine, or None for what only this one can open."""
        ours = self.argument == "-" or self.argument.startswith(("/dev/fd/", "/dev/stdin", "/proc/self/"))
        is_stream = not self.in_folder and os.path.exists(self.argument) and not os.path.isfile(self.argument)
        return None if ours or is_stream or self.fault else self

    def for_cluster(self) -> "Found | None":
        """This with its content, for a machine that has none of our files; or None if that would not do."""
        try:
            source = self._source() if self.for_process() else None
            if isinstance(source, str):
                with open(source, "rb") as file:
                    source = file.read(_SENT_BYTES + 1)
                if _may_name_a_file(source):
                    return None
        except (OSError, EventcoreError):
            return None
        if not isinstance(source, bytes) or len(source) > _SENT_BYTES:
            return None
        # Only the label goes along, as a store's URL may hold a password.
        return Found(self.label, in_folder=True, content=source)

    def _source(self) -> Any:
        if self.fault:
            raise self.fault
        if self.content is not None:
            return self.content
        return self.argument if self.in_folder else source_of(self.argument)


class Archive:
    """Iterates over the games in the order of the arguments, and notes the files that it passes over."""

    def __init__(self, arguments: list[str]) -> None:
        if arguments.count("-") > 1:
            raise UsageError("Standard input can be read only once.")
        self._arguments = arguments
        self._skips = 0
        self._skipped: list[str] = []

    def __iter__(self) -> Iterator[Found]:
        for argument in self._arguments:
            empty = True
            for found in self._games_of(argument):
                empty = False
                yield found
            if empty:
                yield Found(argument, fault=FileError("There is no game in it."))

    def skipped(self) -> str | None:
        """A sentence on what the folders held besides games, once they have been read."""
        if not self._skips:
            return None
        more = [f"{self._skips - _NAMED_SKIPS:,} more"] if self._skips > _NAMED_SKIPS else []
        return f"Skipped as no games: {listing(self._skipped + more)}."

    def _games_of(self, argument: str) -> Iterator[Found]:
        if argument != "-" and os.path.isdir(argument):
            from eventcore_tools.inputs.folders import walk

            for path, fault in walk(argument, self._skip):
                yield Found(path, in_folder=True, fault=FileError(fault) if fault else None)
            return
        try:
            stored = stored_games(argument)
            yield from map(Found, [argument] if stored is None else stored)
        except EventcoreError as error:
            yield Found(argument, fault=error)

    def _skip(self, path: str) -> None:
        self._skips += 1
        if self._skips <= _NAMED_SKIPS:
            self._skipped.append(path)


def _unreadable(message: str) -> Report:
    blank = validate(b"")
    return replace(blank, findings=(replace(blank.findings[0], message=message),))


def _may_name_a_file(content: bytes) -> bool:
    """Whether this may be a typed record whose components are in a file beside it."""
    from eventcore_tools.inputs.folders import LOG_START, opening

    start = opening(content)
    return not LOG_START.match(start) and bool(re.search(rb"(?i)components", start))
