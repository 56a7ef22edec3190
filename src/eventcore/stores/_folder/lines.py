"""Reads a log's file from its end."""

import os
from collections.abc import Iterator
from itertools import islice
from typing import IO

import msgspec

from eventcore.stores._backend import HEADER
from eventcore.stores._repair import is_torn


class _Numbered(msgspec.Struct):
    n: int


_decode_number = msgspec.json.Decoder(_Numbered).decode


def _pieces_backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    """What `split` at line ends would give for the bytes before `end`, last first."""
    rest, size = b"", 4096
    while end:
        start = max(0, end - size)
        file.seek(start)
        rest, *pieces = (file.read(end - start) + rest).split(b"\n")
        yield from reversed(pieces)
        end, size = start, 2 * size
    yield rest


def backwards(file: IO[bytes], end: int) -> Iterator[bytes]:
    return filter(None, map(bytes.strip, _pieces_backwards(file, end)))


def whole_part(file: IO[bytes]) -> tuple[int, bytes]:
    """Where the whole lines end, and the line end that the last of them lacks, if it does."""
    size = file.seek(0, os.SEEK_END)
    rest = next(_pieces_backwards(file, size))
    if len(rest) < size and is_torn(rest):
        return size - len(rest), b""
    return size, b"\n" if rest else b""


def lines_from(file: IO[bytes], start: int) -> list[bytes]:
    end, _ = whole_part(file)
    if start == HEADER:
        file.seek(0)
        # Blank lines are left out, but an empty file is a damaged game and not a missing one.
        return [*filter(None, map(bytes.strip, file.read(end).split(b"\n")))] or [b""]
    try:
        last = _decode_number(next(backwards(file, end), b"")).n
    except (ValueError, msgspec.DecodeError, RecursionError):
        return []
    return [*islice(backwards(file, end), max(0, min(last - start + 1, end)))][::-1]
