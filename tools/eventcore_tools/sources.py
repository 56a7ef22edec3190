"""Where a command's game comes from."""

import sys
from typing import IO


def source_of(argument: str) -> str | bytes | IO[bytes]:
    """What `validate` takes for a path on the command line, or for `-`, which is standard input."""
    return sys.stdin.buffer if argument == "-" else argument


def label_of(argument: str) -> str:
    """How output names that game."""
    return argument
