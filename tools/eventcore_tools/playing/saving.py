"""The file of a game in progress."""

import os

from eventcore import EventcoreError, Match
from eventcore_tools.console.terminal import say
from eventcore_tools.inputs.outputs import create_numbered


class SaveFile:
    """Keeps a match in a file, and never writes over anything that the match does not hold."""

    def __init__(self, path: str) -> None:
        self.path = path

    def save(self, match: Match) -> None:
        """Raises FileError."""
        if not self._is_beginning_of(match):
            taken, self.path = self.path, reserve(self.path.removesuffix(".gz").removesuffix(".jsonl"))
            say((f"Something else has written to {taken}, so this game goes on in {self.path}.", "warn"))
        match.save(self.path)

    def _is_beginning_of(self, match: Match) -> bool:
        try:
            return is_vacant(self.path) or match.dumps().startswith(
                Match.load(self.path, verify=False).dumps()
            )
        except EventcoreError:
            return False


def is_vacant(path: str) -> bool:
    return not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path))


def reserve(stem: str) -> str:
    """Creates the first of STEM-1.jsonl, STEM-2.jsonl and so on that does not exist. Raises FileError."""
    return create_numbered(lambda number: f"{stem}-{number}.jsonl")
