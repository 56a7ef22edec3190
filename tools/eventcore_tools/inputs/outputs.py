"""The files that commands write."""

import os
import sys

from eventcore import UsageError
from eventcore_tools.inputs.sources import stored_game


def refuse_to_overwrite(argument: str, path: str, *, force: bool) -> None:
    """Raises UsageError if the path exists and `force` is off, or if it is where that game comes from."""
    if _is_source(argument, path):
        raise UsageError(f"{path} is where the game was read from. Give the output another name.")
    if os.path.isfile(path) and not force:
        raise UsageError(f"{path} exists. Give --force to overwrite it.")


def _is_source(argument: str, path: str) -> bool:
    try:
        existing = os.stat(path)
        if stored := stored_game(argument):
            return os.path.samefile(stored[0], os.path.dirname(os.path.realpath(path)))
        return os.path.samestat(existing, os.stat(sys.stdin.fileno() if argument == "-" else argument))
    except OSError:
        return False
