"""Names for players who were given none."""

from typing import Any

from eventcore import UsageError
from eventcore.game import Game
from eventcore.pages.matches import player_counts

_COLOURS = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black")


def default_names(game: Game[Any], count: int | None) -> list[str]:
    """That many names, or the fewest that the game allows. Raises UsageError."""
    if count is not None and count not in game.players:
        raise UsageError(f"{game.title} is for {player_counts(game)} players, not {count}.")
    seats = range(count or game.players[0])
    return [_COLOURS[seat] if seat < len(_COLOURS) else f"Player {seat + 1}" for seat in seats]
