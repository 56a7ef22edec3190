"""The games that PATH... names: files, folders, stores and standard input."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Annotated, Any

import typer
from msgspec import Struct
from msgspec.structs import replace

from eventcore import EventcoreError, FileError, Report, StoreError, UsageError, game_ids, validate
from eventcore.files import GameText, game_files, split_games
from eventcore.game import listing
from eventcore_tools.inputs.sources import label_of, source_of, stored_game, stored_games

Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH...",
        help="Logs, typed records, workbooks, archives, folders, stores, FILE#2, STORE#ID, "
        "or - for standard input.",
    ),
]

# A worker opens a file of this size itself. A larger one is cut up here, so that all workers share its games.
_SMALL_BYTES = 64 << 10
# A larger game is not sent to a cluster, but judged here.
_SENT_BYTES = 16 << 20
_NAMED_SKIPS = 5


class Found(Struct, frozen=True):
    """One game: its text, or its address as `STORE#ID`, or why it cannot be read."""

    label: str
    source: GameText | str | EventcoreError

    def validate(self, **how: Any) -> Report:
        if isinstance(self.source, GameText):
            return validate(self.source, **how)
        try:
            if isinstance(self.source, EventcoreError):
                raise self.source
            content = source_of(self.source)
        except (StoreError, FileError) as error:
            return validate(GameText(fault=str(error)))
        return validate(content, **how)

    def games(self, skip: Callable[[str], object]) -> Iterator["Found"]:
        yield self

    @property
    def size(self) -> int:
        return len(self.source.content) if isinstance(self.source, GameText) else 0

    def for_process(self) -> "Found | None":
        """This for another process of this machine, or None for what only this one can read."""
        source = self.source
        is_ours = source.reread if isinstance(source, GameText) else isinstance(source, EventcoreError)
        return None if is_ours else self

    def for_cluster(self) -> "Found | None":
        """This for a machine that has none of our files and passwords, or None if that would not do."""
        game = self.source
        try:
            game = next(split_games(source_of(game))) if isinstance(game, str) else game
        except EventcoreError:
            return None
        if not isinstance(game, GameText) or game.reread or len(game.content) > _SENT_BYTES:
            return None
        may_name_a_file = not game.is_log and (
            re.search(rb"(?i)components", game.content) or _has_a_box(game)
        )
        return None if may_name_a_file else Found(self.label, replace(game, file=None))


class Unopened(Struct, frozen=True):
    """A file, whose games are found by whoever opens it."""

    label: str
    encoding: str | None

    size = 0

    def games(self, skip: Callable[[str], object]) -> Iterator[Found]:
        """Each member or sheet that is no game goes to `skip`."""
        label = self.label
        try:
            source = source_of(label) if label == "-" else label
            for game in split_games(
                source, encoding=self.encoding, skip=lambda name: skip(f"{label}/{name}")
            ):
                yield Found(game.path or (f"-#{game.number}" if game.number else "-"), game)
        except FileError as error:
            yield Found(label, error)

    def for_process(self) -> "Unopened":
        return self


class Archive:
    """The games in the order of the arguments. It notes the files that it passes over."""

    def __init__(self, arguments: list[str], encoding: str | None = None) -> None:
        if arguments.count("-") > 1:
            raise UsageError("Standard input can be read only once.")
        # An encoding that does not exist is refused once, and not for each file.
        if encoding is not None:
            next(split_games(b"", encoding=encoding))
        self._arguments = arguments
        self._encoding = encoding
        self._skips = 0
        self._skipped: list[str] = []

    def __iter__(self) -> Iterator[Found]:
        for each in self._named():
            yield from each.games(self.skip)

    def with_small_files_unopened(self) -> Iterator[Found | Unopened]:
        """For workers on this machine, who then share the opening too. A file named alone is cut up here."""
        for each in self._named():
            if isinstance(each, Unopened) and self._arguments != [each.label] and _is_small_file(each.label):
                yield each
            else:
                yield from each.games(self.skip)

    def skipped(self) -> str | None:
        """A sentence on what the folders and files held besides games, once they have been read."""
        if not self._skips:
            return None
        more = [f"{self._skips - _NAMED_SKIPS:,} more"] if self._skips > _NAMED_SKIPS else []
        return f"Skipped as no games: {listing(self._skipped + more)}."

    def skip(self, path: str) -> None:
        """Keeps the first names in the alphabet, which are the same whichever worker came upon them."""
        self._skips += 1
        self._skipped = sorted([*self._skipped, path])[:_NAMED_SKIPS]

    def _named(self) -> Iterator[Found | Unopened]:
        for argument in self._arguments:
            empty = True
            for each in self._named_by(argument):
                empty = False
                yield each
            if empty:
                yield Found(label_of(argument), FileError("There is no game in it."))

    def _named_by(self, argument: str) -> Iterator[Found | Unopened]:
        if argument != "-" and os.path.isdir(argument):
            for path, fault in game_files(argument, self.skip):
                yield Found(path, FileError(fault)) if fault else Unopened(path, self._encoding)
            return
        try:
            stored = [argument] if stored_game(argument) else stored_games(argument)
            if stored is None:
                yield Unopened(argument, self._encoding)
            yield from (Found(label_of(each), each) for each in stored or ())
        except EventcoreError as error:
            yield Found(label_of(argument), error)


def _has_a_box(game: GameText) -> bool:
    """Whether its folder has a components file that is used without being named, such as `peng.toml`."""
    folder = os.path.dirname(game.file or "")
    return bool(game.file) and any(os.path.isfile(os.path.join(folder, f"{id}.toml")) for id in _game_ids())


_game_ids = cache(game_ids)


def _is_small_file(path: str) -> bool:
    """Whether it is small, and the same file to every process."""
    try:
        is_ours = path == "-" or path.startswith(("/dev/fd/", "/dev/stdin", "/proc/self/"))
        return not is_ours and os.path.isfile(path) and os.path.getsize(path) <= _SMALL_BYTES
    except OSError:
        return False
