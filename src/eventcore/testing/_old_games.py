"""`check_old_games`: holds today's code to the games that were played before it changed."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from eventcore._audit.validate import validate
from eventcore._base.errors import FileError
from eventcore._base.files import Path
from eventcore._base.text import listing, quote
from eventcore._log.header import Header
from eventcore._log.reader import LogReader
from eventcore._log.registry import find_game, registered
from eventcore._log.source import GameText, chunks_of
from eventcore._sources.games import game_files, split_games
from eventcore.game import Game
from eventcore.stores import Store, Summary, open_store
from eventcore.stores._addresses import kind_of
from eventcore.testing._conformance import CheckFailed

_CHECK = "old games"
_ADVICE = "Keep the old rules as an earlier revision, and make the change in a new one."


def check_old_games(game: str | Game[Any], source: Store | Path) -> int:
    """Plays each log of the game again, under its own revision, and gives their number. Raises CheckFailed.

    The source is a folder, a file, a store or a store's address, and is only read. The error names the first
    entry that the code now refuses, cannot read, or gives other events for. Other games are skipped.

    A log holds events and no state, so this misses a change that shows in no later event. In a database, it
    also compares who was to move or had won.
    """
    __tracebackhide__ = True
    game = find_game(game) if isinstance(game, str) else game
    count = 0
    with registered(game):
        for name, text, summary in _logs(source, game.id):
            header = LogReader(chunks_of(text)).header()
            if isinstance(header, Header) and header.game != game.id:
                continue
            count += 1
            told = f"{game.id} fails the check of {_CHECK}: {name}"
            try:
                difference = _first_difference(text, summary)
            except Exception as error:
                message = f"{told} makes the game's code raise {type(error).__name__}: {error}"
                raise CheckFailed(message, _CHECK, text.content) from error
            if difference:
                raise CheckFailed(f"{told} {difference}\n{_ADVICE}", _CHECK, text.content)
    if not count:
        raise CheckFailed(f"There is no log of {game.id} there, so nothing was checked.", _CHECK)
    return count


def _logs(source: Store | Path, id: str) -> Iterator[tuple[str, GameText, Summary | None]]:
    """Each log with its name and, from a store, the summary that was written with its last entry."""
    if isinstance(source, Store) or kind_of(source) != "folder":
        with (
            nullcontext(source) if isinstance(source, Store) else open_store(source, read_only=True) as store
        ):
            summaries = {each.id: each for each in store.find(game=id, skip_damaged=True)}
            for stored in store.list():
                yield (
                    f"the stored game {quote(stored)}",
                    GameText(content=store.dumps(stored)),
                    summaries.get(stored),
                )
        return
    path = os.fspath(source)
    for file, fault in game_files(path, lambda skipped: None) if os.path.isdir(path) else [(path, None)]:
        if fault:
            raise FileError(fault)
        yield from ((str(text.path), text, None) for text in split_games(file) if text.is_log or text.fault)


def _first_difference(text: GameText, summary: Summary | None) -> str | None:
    report = validate(text)
    if finding := next((each for each in report.findings if not each.excused), None):
        n = finding.entry
        if n is None and report.whole:
            n = report.whole.version + 1
        where = f"line {finding.line}" if n is None else f"entry {n} (line {finding.line})"
        return f"differs at {where}. {finding.message}"
    # No entry says who is to move after the last one, or who has won.
    match = report.whole
    if match and summary and summary.version == match.version:
        then, now = (_outcome(each.to_move, each.winners) for each in (summary, match))
        if then != now:
            return f"differs after its last entry, {match.version}. It had {then}, and now has {now}."
    return None


def _outcome(to_move: tuple[str, ...], winners: tuple[str, ...]) -> str:
    return f"{listing(to_move)} to move" if to_move else f"{listing(winners) or 'nobody'} winning"
