"""The desk's folder. Every name from the page becomes a path here, and none leads out of the folder."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from eventcore import UsageError
from eventcore.files import GameText, change_file, game_files, one_game
from eventcore.output import write_atomically
from eventcore_tools.desk.records import Record
from eventcore_tools.inputs.outputs import create_numbered


class Outside(UsageError):
    """A name leads out of the folder, by `..` or by a link."""


class Changed(UsageError):
    """A file is no longer as the page last saw it."""


class Place(Struct, frozen=True):
    """A game as the page names it: its file, its number if that has several, and the `version` last seen."""

    file: str
    number: int | None = None
    version: str = ""


class GameFile(Struct, frozen=True):
    """One game, with the content of its file. It has a `record` if the desk can edit that as plain lines."""

    place: Place
    path: Path
    data: bytes
    game: GameText
    record: Record | None

    @property
    def judged(self) -> GameText:
        """What is judged: of notes that are being settled, only the lines above the first open piece."""
        if self.record and self.record.piece is not None:
            return self.with_text(self.record.settled)
        return self.game

    def with_text(self, text: str) -> GameText:
        return replace(one_game(text.encode()), file=str(self.path))

    def edited(self, record: Record) -> "GameFile":
        """The file as it would be with that record. Nothing is written yet."""
        data = record.encode()
        place = replace(self.place, version=version_of(data))
        return GameFile(place, self.path, data, self.with_text(record.text), record)

    def save(self, edited: "GameFile") -> None:
        change_file(self.path, self.data, edited.data)


def version_of(data: bytes) -> str:
    return sha256(data).hexdigest()


def check_unchanged(name: str, data: bytes, seen: str) -> None:
    if version_of(data) != seen:
        raise Changed(f"{name} was changed by another tab or program, so your change was not saved.")


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    @staticmethod
    def around(argument: str) -> tuple["Folder", dict[str, str]]:
        """The folder that a command names, and the `Place` of a game if it names one. Raises UsageError."""
        path, (file, _, number) = Path(argument), argument.rpartition("#")
        if path.is_dir():
            return Folder(path), {}
        if path.is_file():
            return Folder(path.resolve().parent), {"file": path.resolve().name}
        if number.isascii() and number.isdigit() and Path(file).is_file():
            folder, place = Folder.around(file)
            return folder, place | {"number": number}
        raise UsageError(f"There is no file or folder {argument}.")

    def path(self, name: str) -> Path:
        """Raises Outside."""
        if "\0" in name or not (path := Path(os.path.realpath(self.root / name))).is_relative_to(self.root):
            raise Outside(f"{name} is not in the desk's folder.")
        return path

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def within(self, name: str) -> list[Path]:
        """What a subfolder has, by name, but for hidden files and links that lead out."""
        shown = (
            each for each in self.path(name).iterdir() if each.name[0] != "." and each.name.isprintable()
        )
        return sorted(each for each in shown if Path(os.path.realpath(each)).is_relative_to(self.root))

    def game_files(self, name: str) -> Iterator[Path]:
        """A subfolder's files of games, the last changed first."""
        files = sorted(filter(Path.is_file, self.within(name)), key=lambda each: -each.stat().st_mtime_ns)
        return filter(_holds_games, files)

    def game_file(self, name: str) -> Path:
        """Raises UsageError, so that no other kind of file is shown or edited."""
        if not _holds_games(path := self.path(name)):
            raise UsageError(f"There is no file of games {name} in the folder.")
        return path

    def open(self, place: Place, *, to_change: bool = False) -> GameFile:
        """Raises UsageError or FileError; `to_change`, also Changed."""
        path = self.game_file(place.file)
        data = path.read_bytes()
        if to_change:
            check_unchanged(place.file, data, place.version)
        game = one_game(path if place.number is None else self.path(f"{path}#{place.number}"))
        is_lines = not (game.number or game.member or game.format or game.fault or game.is_log)
        record = Record.decode(data) if is_lines and path.suffix.lower() not in (".csv", ".tsv") else None
        return GameFile(replace(place, version=version_of(data)), path, data, game, record)

    def create(self, subfolder: str, stem: str, suffix: str, data: bytes) -> Place:
        """Saves a new file, with a number after the `stem` if that name is taken."""
        start = self.path(subfolder) / stem
        path = Path(create_numbered(lambda n: f"{start}-{n}{suffix}" if n > 1 else f"{start}{suffix}"))
        write_atomically(path, data)
        return Place(self.name(path), None, version_of(data))


def _holds_games(path: Path) -> bool:
    return path.is_file() and any(game_files(str(path), skip=lambda _: None))
