"""Names for players who were given none."""

from typing import Any

from eventcore import UsageError
from eventcore.game import Game

_COLOURS = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black")


def default_names(game: Game[Any], count: int | None) -> list[str]:
    """That many names, or the fewest that the game allows. Raises UsageError."""
    fewest, most = game.players[0], game.players[-1]
    if count is not None and count not in game.players:
        allowed = f"{fewest} to {most}" if fewest < most else fewest
        raise UsageError(f"{game.title} is for {allowed} players, not {count}.")
    return [
        _COLOURS[seat] if seat < len(_COLOURS) else f"Player {seat + 1}" for seat in range(count or fewest)
    ]
