import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Annotated

import typer
from msgspec.structs import replace

from eventcore import Conflict, EventcoreError, FileError, GameNotFound, InvalidLog, UsageError, open_store
from eventcore.game import quote
from eventcore.output import write_atomically
from eventcore_tools.console import exits
from eventcore_tools.console.terminal import complain, say, say_json, with_progress
from eventcore_tools.console.wording import plural
from eventcore_tools.inputs.arguments import Encoding, Json
from eventcore_tools.inputs.originals import Original, originals
from eventcore_tools.inputs.outputs import LOG_FORMS, refuse_to_overwrite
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
    json: Json = False,
) -> None:
    """Copy games between stores, folders and files, hash for hash, with all their secrets.

    Run it again after a failure, or to catch up: what is there already is left as it is.
    """
    if target.startswith("memory://"):
        raise UsageError("A store in memory is gone when this command ends. Copy to one that lasts.")
    found, tally = originals(source, target=target, encoding=encoding), _Tally()
    # Before anything is set up at the target, so that a mistyped source leaves nothing behind.
    first = [*islice(found, 2)]
    games = with_progress(chain(first, found), None, "Copying")
    if stored := stored_game(target):
        if len(first) != 1:
            raise UsageError(
                f"{label_of(target)} is one game, and {label_of(source)} does not hold just one."
            )
        _into_store([replace(first[0], id=stored[1])], stored[0], force, tally)
    elif _is_store(target):
        _into_store(games, target, force, tally)
    else:
        # An earlier copy may lie in the folder. It is not read, so it must not be replaced either.
        if force or not os.path.isdir(source):
            refuse_to_overwrite(source, target, force=True)
        _into_file(games, target, force, tally)
    if json:
        counts = {"copied": tally.copied, "unchanged": tally.unchanged, "failed": tally.failed}
        say_json({"from": label_of(source), "to": label_of(target), **counts})
    else:
        say(tally.summary(label_of(target)))
    raise typer.Exit(min(tally.exit_codes, default=exits.OK))


class _Tally:
    def __init__(self) -> None:
        self.copied = self.unchanged = 0
        self.failed: list[dict[str, str]] = []
        self.exit_codes: set[int] = set()

    @contextmanager
    def trying(self, game: Original) -> Iterator[None]:
        """What is wrong with one game is told, and the others go on. A store's failure ends it all."""
        try:
            yield
        except EventcoreError as error:
            if error is not game.content and not isinstance(error, InvalidLog | Conflict | UsageError):
                raise
            complain(f"{game.label}: {error}{' Give --force to replace it.' * isinstance(error, Conflict)}")
            self.failed.append({"path": game.label, "id": game.id, "message": str(error)})
            self.exit_codes.add(exits.of_error(error))

    def summary(self, target: str) -> str:
        text = f"Copied {self.copied:,} {plural(self.copied, 'game')} to {target}."
        if self.unchanged:
            text += f" {self.unchanged:,} {'was' if self.unchanged == 1 else 'were'} there already."
        return f"{text} {len(self.failed):,} could not be copied." if self.failed else text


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


def _into_store(games: Iterable[Original], address: str, force: bool, tally: _Tally) -> None:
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
                version = there.count(b"\n") - 2 if there and force else None
                if there == log or there == store.restore(game.id, log, expected_version=version).dumps():
                    tally.unchanged += 1
                else:
                    tally.copied += 1


def _into_file(games: Iterable[Original], path: str, force: bool, tally: _Tally) -> None:
    logs, is_packed = _judged(games, tally), path.lower().endswith(".gz")
    if force or not os.path.isfile(path):
        write_atomically(path, _packed(logs) if is_packed else logs)
        return
    try:
        with (gzip.open if is_packed else open)(path, "rb") as file:
            is_same = all(file.read(len(log)) == log for log in logs) and not file.read(1)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if not is_same:
        raise UsageError(f"{path} exists, and holds something else. Give --force to overwrite it.")
    tally.copied, tally.unchanged = 0, tally.copied


def _judged(games: Iterable[Original], tally: _Tally) -> Iterator[bytes]:
    """The log of each game that a store would take."""
    for game in games:
        with tally.trying(game), open_store("memory://") as judge:
            yield judge.restore("game", game.read()).dumps()
            tally.copied += 1


def _packed(logs: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=31)
    yield from map(packer.compress, logs)
    yield packer.flush()
