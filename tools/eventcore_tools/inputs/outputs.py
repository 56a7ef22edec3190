"""The files that commands write."""

import os
import sys

from eventcore import Match, UsageError
from eventcore_tools.inputs.sources import stored_game

LOG_FORMS = (".jsonl", ".jsonl.gz")


def as_log_file(match: Match, *, packed: bool) -> bytes:
    """Either form can be joined end to end, so each game of a large file is packed where it was made."""
    if not packed:
        return match.dumps()
    import gzip

    return gzip.compress(match.dumps(), 6, mtime=0)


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
        if os.path.isdir(argument):
            return os.path.realpath(path).startswith(os.path.join(os.path.realpath(argument), ""))
        file = argument if os.path.lexists(argument) else argument.rpartition("#")[0]
        return os.path.samestat(existing, os.stat(sys.stdin.fileno() if argument == "-" else file))
    except OSError:
        return False
