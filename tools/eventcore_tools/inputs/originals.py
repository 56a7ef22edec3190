"""The games that `copy` takes from a store, a folder or a file, each with the id that it is to have."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from urllib.parse import unquote

from msgspec import Struct

from eventcore import EventcoreError, FileError, GameNotFound, Store, StoreError, open_store
from eventcore.files import game_files
from eventcore.stores import StoreUnavailable
from eventcore_tools.inputs.sources import ids_of, is_url, label_of, stored_game

_LOG_START = re.compile(rb'[\s\[]*\{[^\n]*"format"\s*:\s*"eventcore/')
_ENDING = re.compile(r"(\.(jsonl|ndjson|txt|csv|tsv))?(\.gz)?$", re.IGNORECASE)
_STORED_NAME = re.compile(r"((?:[a-z0-9_.-]|%[0-9A-F]{2})+)\.jsonl")


class Original(Struct, frozen=True):
    """One game, or the reason why it cannot be read. `label` says where it is."""

    id: str
    label: str
    content: bytes | EventcoreError

    def read(self) -> bytes:
        if isinstance(self.content, EventcoreError):
            raise self.content
        return self.content


def originals(argument: str) -> Iterator[Original]:
    """Raises StoreError or FileError if there is no such place, or if a store stops answering."""
    if stored := stored_game(argument):
        with open_store(stored[0], read_only=True) as store:
            yield Original(stored[1], label_of(argument), store.dumps(stored[1]))
    elif is_url(argument):
        with open_store(argument, read_only=True) as store:
            yield from _in_store(store, label_of(argument))
    elif os.path.isdir(argument):
        yield from _in_folder(argument)
    else:
        yield from _in_file(argument, "game" if argument == "-" else _id_of(os.path.basename(argument)))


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


def _in_folder(folder: str) -> Iterator[Original]:
    """Its games as a store gives them, under their locks and without torn lines, and then its other files."""
    stored = set()
    with open_store(folder, read_only=True) as store:
        for game in _in_store(store, folder):
            stored.add(game.id)
            if isinstance(game.content, bytes):
                yield from _numbered(game.id, game.label, _logs(io.BytesIO(game.content)))
            else:
                yield game
    for path, fault in game_files(folder, skip=lambda path: None):
        name = os.path.relpath(path, folder).replace(os.sep, "/")
        if fault:
            yield Original(_id_of(name), path, FileError(fault))
        elif not ((spelt := _STORED_NAME.fullmatch(name)) and unquote(spelt[1]) in stored):
            try:
                yield from _in_file(path, _id_of(name))
            except FileError as error:
                yield Original(_id_of(name), path, error)


def _in_file(path: str, id: str) -> Iterator[Original]:
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb") as file:
            is_packed = file.peek(2).startswith(b"\x1f\x8b")
            yield from _numbered(id, path, _logs(gzip.GzipFile(fileobj=file) if is_packed else file))
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def _logs(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Each header begins a log."""
    log, has_header = list[bytes](), False
    for line in lines:
        if _LOG_START.match(line.removeprefix(b"\xef\xbb\xbf")):
            if has_header:
                yield b"".join(log)
                log = []
            has_header = True
        log.append(line)
    yield b"".join(log)


def _numbered(id: str, label: str, logs: Iterator[bytes]) -> Iterator[Original]:
    first = [*islice(logs, 2)]
    if len(first) == 1:
        yield Original(id, label, first[0])
    else:
        for number, log in enumerate(chain(first, logs), 1):
            yield Original(f"{id}-{number}", f"{label}#{number}", log)


def _id_of(name: str) -> str:
    id = _ENDING.sub("", name, count=1)
    return unquote(id) if _STORED_NAME.fullmatch(name) else id
