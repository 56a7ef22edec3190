"""Finds games by id, under the entry-point group `eventcore.games`. A log never names anything to import."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from eventcore._base.errors import SetupError, UsageError
from eventcore._base.text import caseless, quote, unknown
from eventcore.game import Format, Game

GROUP = "eventcore.games"
# The revision of a game whose set-up `testing.position` has replaced. Its real rules must not judge that log.
ARRANGED = 2**31 - 1
NOT_FOR_SAVING = (
    "A match from `testing.position` has a position that no log holds, so it cannot be read back."
)
FORMATS_GROUP = "eventcore.formats"

_found: dict[str, Game[Any]] = {}


def register(game: Game[Any]) -> None:
    """Makes a game known to this process, as an entry point would."""
    _found[game.id] = game


@contextmanager
def registered(game: Game[Any]) -> Iterator[None]:
    """Makes a game known for a while, in place of any other with its id."""
    before = _found.get(game.id)
    register(game)
    try:
        yield
    finally:
        del _found[game.id]
        if before is not None:
            register(before)


def game_ids() -> list[str]:
    """The ids of the installed and registered games, sorted. None is imported for this."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group=GROUP).names | _found.keys())


def find_game(id: str, revision: int | None = None) -> Game[Any]:
    """The game with that id, in its newest revision or the one asked for. Raises SetupError."""
    game = _found.get(id) or _found.setdefault(id, _load(id))
    if revision is None or revision == game.revision:
        return game
    for earlier in game.earlier:
        if earlier.revision == revision:
            return earlier
    if revision == ARRANGED:
        raise SetupError(NOT_FOR_SAVING)
    raise SetupError(
        f"Revision {revision} of {id} is not known here; the newest is {game.revision}. Upgrade to read it."
    )


def may_be_upgraded(game: Game[Any]) -> bool:
    """False if it is known that no later revision takes over its games. Nothing is imported for this."""
    newest = _found.get(game.id)
    if newest is game or newest is None:
        return newest is None
    return any(each.upgrade and each.revision == game.revision + 1 for each in (newest, *newest.earlier))


def format_suffixes() -> list[str]:
    """Those of the installed and registered games' own formats, sorted. No game is imported for this."""
    return sorted(
        {*_installed_formats(), *(each.suffix for game in _found.values() for each in game.formats)}
    )


def find_format(suffix: str) -> tuple[Game[Any], Format]:
    """A format and its game, which alone is imported. Raises SetupError."""
    for game in _found.values():
        for format in game.formats:
            if format.suffix == suffix:
                return game, format
    if (id := _installed_formats().get(suffix)) is None or id in _found:
        raise SetupError(f"No installed game has a format for {quote(suffix)} files.")
    find_game(id)
    return find_format(suffix)


@cache
def _installed_formats() -> dict[str, str]:
    """For each suffix, the id of the game whose entry point has the same value as the format's."""
    from importlib.metadata import entry_points

    points = entry_points()
    ids = {point.value: point.name for point in points.select(group=GROUP)}
    formats = points.select(group=FORMATS_GROUP)
    return {f".{point.name.lower()}": ids.get(point.value, point.value) for point in formats}


def check_known(game: Game[Any]) -> None:
    """Raises UsageError unless a log of this game would be read back under these very rules."""
    with suppress(SetupError):
        if find_game(game.id, game.revision) is game:
            return
    raise UsageError(
        f"This {game.title} could not be read back. Pass its Game to `eventcore.register` first."
    )


def _load(id: str) -> Game[Any]:
    from importlib.metadata import entry_points

    for point in entry_points(group=GROUP, name=id):
        try:
            game = point.load()
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise SetupError(f"The game {quote(id)} ({point.value}) failed to import: {cause}") from error
        if not isinstance(game, Game) or game.id != id:
            raise SetupError(f"The entry point {quote(id)} ({point.value}) is not a Game with that id.")
        return game
    from difflib import get_close_matches

    hint = "A game of your own needs an entry point, or `eventcore.register`."
    if close := get_close_matches(caseless(id[:100]), game_ids(), n=1, cutoff=0.55):
        raise SetupError(f"There is no installed game {quote(id)}. Did you mean {quote(close[0])}? {hint}")
    raise SetupError(f"{unknown('installed game', id, game_ids())} {hint}")
