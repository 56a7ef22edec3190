import os
import re
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice, zip_longest
from typing import Annotated

import typer
from msgspec.structs import replace

from eventcore import Conflict, EventcoreError, FileError, GameNotFound, InvalidLog, UsageError, open_store
from eventcore.files import split_games
from eventcore.game import listing, quote
from eventcore.output import write_atomically
from eventcore.pages.matches import counted
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, with_progress
from eventcore_tools.inputs.arguments import Box, Encoding, Json, box_of
from eventcore_tools.inputs.originals import Original, originals
from eventcore_tools.inputs.outputs import LOG_FORMS, create_numbered, refuse_to_overwrite
from eventcore_tools.inputs.sources import is_url, label_of, stored_game

EXAMPLE = "eventcore copy games/ sqlite:///games.db"


def command(
    source: Annotated[
        str, typer.Argument(metavar="FROM", help="A store, STORE#ID, a folder, a file of games, or -.")
    ],
    target: Annotated[
        str, typer.Argument(metavar="TO", help="A store, STORE#ID, a folder, or a .jsonl or .jsonl.gz file.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace a game or file that differs.")] = False,
    encoding: Encoding = None,
    components: Box = None,
    json: Json = False,
) -> None:
    """Copy games between stores, folders and files, hash for hash, with all their secrets.

    Run it again after a failure, or to catch up: what is there already is left as it is, and games that are
    gone from FROM are named.

    A game that is damaged, is only a view or differs from the one at TO is named and skipped. No game is
    deleted: if --force replaces a file, the games that it would lose go to FILE.gone.

    From a folder, a game's id is its path without the ending. From a file it is the file's name, with -1, -2
    and so on if there are several games.
    """
    if target.startswith("memory://"):
        raise UsageError("A store in memory is gone when this command ends. Copy to one that lasts.")
    box, tally = box_of(components), _Tally()
    found = (replace(each, components=box) for each in originals(source, target=target, encoding=encoding))
    # Before anything is set up at the target, so that a mistyped source leaves nothing behind.
    first = [*islice(found, 2)]
    games = with_progress(chain(first, found), None, "Copying")
    if stored := stored_game(target):
        if len(first) != 1:
            raise UsageError(
                f"{label_of(target)} is one game, and {label_of(source)} does not hold just one."
            )
        _into_store([replace(first[0], id=stored[1])], stored[0], force, tally, None)
    elif _is_store(target):
        _into_store(games, target, force, tally, _ids_from(source, first))
    else:
        # An earlier copy may lie in the folder. It is not read, so it must not be replaced either.
        if force or not os.path.isdir(source):
            refuse_to_overwrite(source, target, force=True)
        _into_file(games, target, force, tally)
    if json:
        say_json({"from": label_of(source), "to": label_of(target), **tally.as_json()})
    else:
        for line in tally.summary(label_of(source), label_of(target)):
            say(line)
    raise typer.Exit(min(tally.exit_codes, default=exits.OK))


class _Tally:
    def __init__(self) -> None:
        self.copied = self.unchanged = 0
        self.failed: list[dict[str, str]] = []
        self.exit_codes: set[int] = set()
        self.gone: list[str] = []
        """The games of the target that the source does not have: their ids, or their places in `kept_in`."""
        self.kept_in: str | None = None
        """The file that has those games now, if the target was a file that is replaced."""

    @contextmanager
    def trying(self, game: Original) -> Iterator[None]:
        """What is wrong with one game is told, and the others go on. A store's failure ends it all."""
        try:
            yield
        except EventcoreError as error:
            if error is not game.content and not isinstance(error, InvalidLog | Conflict | UsageError):
                raise
            is_another_game = isinstance(error, Conflict) and error.cause == "id"
            complain(f"{game.label}: {error}{' Give --force to replace it.' * is_another_game}")
            self.failed.append({"path": game.label, "id": game.id, "message": str(error)})
            self.exit_codes.add(exits.of_error(error))

    def as_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("copied", "unchanged", "failed", "gone", "kept_in")}

    def summary(self, source: str, target: str) -> Iterator[str]:
        text = f"Copied {counted(self.copied, 'game')} to {target}."
        if self.unchanged:
            text += f" {self.unchanged:,} {'was' if self.unchanged == 1 else 'were'} there already."
        yield f"{text} {len(self.failed):,} could not be copied." if self.failed else text
        if self.kept_in:
            gone = counted(len(self.gone), "game")
            yield f"Not in {source}, but kept in {self.kept_in}: {gone} of the old file."
        elif self.gone:
            yield f"Not in {source}, but kept in {target}: {listing(map(quote, self.gone))}."


def _is_store(target: str) -> bool:
    if is_url(target) or os.path.isdir(target):
        return True
    if target.lower().endswith(LOG_FORMS):
        return False
    if target == "-" or os.path.splitext(target)[1]:
        raise UsageError(
            "Copy to a .jsonl or .jsonl.gz file, a folder, or a store such as sqlite:///games.db. "
            "End a new folder's name with a / if it has a dot."
        )
    return True


def _ids_from(source: str, first: list[Original]) -> str | None:
    """A pattern for the ids that an earlier copy from this source could have given, if it lists games."""
    if os.path.isfile(source) and first:
        name = first[0].id.removesuffix("-1") if len(first) > 1 else first[0].id
        return rf"{re.escape(name)}-\d+"
    return ".*" if os.path.isdir(source) or (is_url(source) and not stored_game(source)) else None


def _into_store(games: Iterable[Original], address: str, force: bool, tally: _Tally, ids: str | None) -> None:
    met = set()
    with open_store(address, cache_size=0) as store:
        for game in games:
            with tally.trying(game):
                if game.id in met:
                    raise UsageError(f"An earlier game has the id {quote(game.id)}. Copy this to STORE#ID.")
                met.add(game.id)
                log, there = game.read(), None
                with suppress(GameNotFound):
                    there = store.dumps(game.id)
                if there and there != log and there.startswith(log):
                    raise Conflict(
                        f"The copy in {label_of(address)} has more of this game, and was kept. "
                        "To replace it, delete it there first."
                    )
                version = there.count(b"\n") - 2 if there and force else None
                if there == log or there == store.restore(game.id, log, expected_version=version).dumps():
                    tally.unchanged += 1
                else:
                    tally.copied += 1
        if ids:
            tally.gone = [id for id in store.list() if id not in met and re.fullmatch(ids, id)]


def _into_file(games: Iterable[Original], path: str, force: bool, tally: _Tally) -> None:
    logs = _judged(games, tally)
    if os.path.isfile(path):
        if not force:
            if not _holds_just(path, logs):
                raise UsageError(f"{path} exists, and holds something else. Give --force to overwrite it.")
            tally.copied, tally.unchanged = 0, tally.copied
            return
        logs = _losing_no_game_of(path, logs, tally)
    write_atomically(path, _gzipped(logs) if path.lower().endswith(".gz") else logs)


def _holds_just(path: str, logs: Iterable[bytes]) -> bool:
    """Whether the file has those logs and nothing else. An empty file reads as one game without text."""
    there = (Original(path, path, text) for text in split_games(path) if text.content or text.fault)
    try:
        return all(game and game.read() == log for game, log in zip_longest(there, logs))
    except InvalidLog:
        return False


def _judged(games: Iterable[Original], tally: _Tally) -> Iterator[bytes]:
    """The log of each game that a store would take."""
    for game in games:
        with tally.trying(game), open_store("memory://") as judge:
            yield judge.restore("game", game.read()).dumps()
            tally.copied += 1


def _losing_no_game_of(path: str, logs: Iterable[bytes], tally: _Tally) -> Iterator[bytes]:
    """The logs that are to replace the file. At their end, its games that they lack are saved beside it.

    Raises FileError instead if a game could not be copied, since the file may have the only good copy.
    """
    # A line's hash covers all before it, so a log that has a game's last line has that whole game.
    missing = {_last_line(log) for log in _logs_in(path)}
    for log in logs:
        missing.difference_update(log.splitlines())
        yield log
    if missing and tally.failed:
        raise FileError(
            f"{path} was not replaced: {counted(len(tally.failed), 'game')} could not be copied, and it may "
            "hold the only good copy. Mend or remove what is named above, or copy to another file."
        )
    if missing:
        as_private = stat.S_IMODE(os.stat(path).st_mode)
        tally.kept_in = create_numbered(lambda n: f"{path}.gone.{n}" if n > 1 else f"{path}.gone", as_private)
        gone = (log.rstrip() + b"\n" for log in _logs_in(path) if _last_line(log) in missing)
        write_atomically(tally.kept_in, gone)
        tally.gone = [game.label for game in originals(tally.kept_in, target=path, encoding=None)]


def _logs_in(path: str) -> Iterator[bytes]:
    """The log of each game in a file that can be read."""
    for game in originals(path, target=path, encoding=None):
        with suppress(InvalidLog):
            yield game.read()


def _last_line(log: bytes) -> bytes:
    return log.rstrip().rpartition(b"\n")[2]


def _gzipped(logs: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=31)
    yield from map(packer.compress, logs)
    yield packer.flush()
