"""The games that `copy` takes from a store, a folder or a file, each with the id that it is to have."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from eventcore import (
    EventcoreError,
    FileError,
    GameNotFound,
    Input,
    Store,
    StoreError,
    UsageError,
    open_store,
    validate,
)
from eventcore.files import GameText, game_files, split_games
from eventcore.stores import StoreUnavailable
from eventcore_tools.inputs.outputs import refuse_if_cut_short, refuse_if_judged_otherwise
from eventcore_tools.inputs.sources import ids_of, is_url, label_of, stored_game, whole_of

_ENDING = re.compile(r"(?i)(\.(jsonl|ndjson|txt|csv|tsv|xlsx|xlsm|ods|zip|tar|tgz))?(\.(gz|bz2|xz|zst))?$")
_STORED_NAME = re.compile(r"((?:[a-z0-9_.-]|%[0-9A-F]{2})+)\.jsonl")
_SQLITE = b"SQLite format 3\0"


class Original(Struct, frozen=True):
    """One game, or the reason why it cannot be read. `label` says where it is."""

    id: str
    label: str
    content: bytes | GameText | EventcoreError
    components: Mapping[str, Any] | str | None = None
    """The box, for a record that names none."""

    def read(self) -> bytes:
        """The game as a log, which whoever stores it will verify. Raises InvalidLog or UsageError."""
        content = self.content
        if isinstance(content, EventcoreError):
            raise content
        if isinstance(content, bytes):
            return content
        if content.is_log and not (content.fault or content.reread or content.encoding):
            return content.content
        report = validate(content, components=self.components)
        refuse_if_cut_short(self.label, report)
        log = whole_of(self.label, report).dumps()
        if not content.is_log:
            refuse_if_judged_otherwise(self.label, "a log", report, validate(log), hides=False)
        return log


def originals(argument: str, *, target: str, encoding: str | None) -> Iterator[Original]:
    """Raises StoreError or FileError if there is no such place, or if a store stops answering.

    A `target` that lies within the folder is no part of it.
    """
    if stored := stored_game(argument):
        with open_store(stored[0], read_only=True) as store:
            yield Original(stored[1], label_of(argument), store.dumps(stored[1]))
    elif is_url(argument):
        with open_store(argument, read_only=True) as store:
            yield from _in_store(store, label_of(argument))
    elif os.path.isdir(argument):
        yield from _in_folder(argument, target, encoding)
    elif argument == "-":
        yield from _in_file(sys.stdin.buffer, "game", "-", encoding)
    else:
        _refuse_a_database(argument)
        file = argument if os.path.exists(argument) else argument.rpartition("#")[0]
        yield from _in_file(argument, _id_of(os.path.basename(file)), file, encoding)


def _in_store(store: Store, label: str) -> Iterator[Original]:
    for id in ids_of(store):
        try:
            yield Original(id, f"{label}#{id}", store.dumps(id))
        except GameNotFound:
            pass  # It was deleted meanwhile.
        except StoreUnavailable:
            raise
        except StoreError as error:
            yield Original(id, f"{label}#{id}", error)


def _in_folder(folder: str, target: str, encoding: str | None) -> Iterator[Original]:
    """The games of a folder store are read as it gives them: under their locks, and without torn lines."""
    # All are listed before the target is opened. Listing looks into each file, and to open and close an
    # SQLite database would drop the locks that this process has on it.
    holds_target = _is_within(target, folder) and not _is_within(folder, target)
    files = {
        os.path.relpath(path, folder).replace(os.sep, "/"): (path, fault)
        for path, fault in game_files(folder, skip=lambda path: None)
        if not (holds_target and _is_within(path, target))
    }
    sharing = Counter(map(_id_of, files))
    with open_store(folder, read_only=True) as store:
        stored = set(ids_of(store))
        for name, (path, fault) in files.items():
            id = _id_of(name) if sharing[_id_of(name)] == 1 or name.endswith(".jsonl") else name
            try:
                if fault:
                    raise FileError(fault)
                is_stored = id in stored and _STORED_NAME.fullmatch(name)
                yield from _in_file(store.dumps(id) if is_stored else path, id, path, encoding)
            except GameNotFound:
                pass  # It was deleted meanwhile.
            except (FileError, StoreError) as error:
                yield Original(id, path, error)


def _in_file(source: Input, id: str, label: str, encoding: str | None) -> Iterator[Original]:
    for game in split_games(source, encoding=encoding):
        number = game.number
        yield Original(f"{id}-{number}", f"{label}#{number}", game) if number else Original(id, label, game)


def _refuse_a_database(path: str) -> None:
    if os.path.isfile(path) and os.access(path, os.R_OK):
        with open(path, "rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                raise UsageError(f"{path} is an SQLite database. Name it as sqlite:///{path}.")


def _is_within(path: str, place: str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(place))


def _id_of(name: str) -> str:
    id = _ENDING.sub("", name, count=1)
    return unquote(id) if _STORED_NAME.fullmatch(name) else id
