"""Walks a folder, and tells its games from the other files that are kept with them."""

import os
from collections.abc import Callable, Iterator

from eventcore._log.source import BadSource
from eventcore._sources.compression import Growth, unpacked
from eventcore._sources.games import texts_of
from eventcore._sources.recognising import (
    has_a_containers_name,
    has_a_games_name,
    is_never_a_game,
    opens_as_a_game,
)


def game_files(folder: str, skip: Callable[[str], object]) -> Iterator[tuple[str, str | None]]:
    """Each file of games below the folder, sorted, and why it cannot be read if that shows already.

    Every other file goes to `skip`. Links are followed, but no folder is entered twice.
    """
    entered = set()
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        name = os.path.basename(path).lower()
        try:
            if path != folder and is_never_a_game(name):
                skip(path)
            elif os.path.isfile(path):
                if has_a_games_name(name) or _holds_a_game(path, name):
                    yield path, None
                else:
                    skip(path)
            elif os.path.isdir(path):
                status = os.stat(path)
                if (identity := (status.st_dev, status.st_ino or os.path.realpath(path))) not in entered:
                    entered.add(identity)
                    waiting += [os.path.join(path, each) for each in sorted(os.listdir(path), reverse=True)]
            elif has_a_games_name(name):
                os.stat(path)
                yield path, "This is no regular file. A pipe or a device is read only if it is named itself."
            else:
                skip(path)
        except OSError as error:
            yield path, f"Cannot read {path}: {error.strerror or error}."


def _holds_a_game(path: str, name: str) -> bool:
    """A workbook or archive that cannot be read may hold one, and must get its verdict."""
    with open(path, "rb") as file:
        try:
            if not has_a_containers_name(name):
                return opens_as_a_game(name, next(unpacked(file), b""))
            return any(
                not text.is_sheet or opens_as_a_game(name, next(text.chunks))
                for text in texts_of(file, Growth(file))
                if text.is_game
            )
        except BadSource:
            return has_a_containers_name(name)
