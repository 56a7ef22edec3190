"""Peng! as a PettingZoo environment. New rules, actions or observations make a new version."""

from typing import Any

from eventcore import Match, find_game
from eventcore.pettingzoo import GameEnv, wrap

from .peng.state import Table
from .peng.workings import progress

__all__ = ["env", "raw_env"]


class raw_env(GameEnv):
    """Takes `players`, `options`, `components`, `max_moves` and `render_mode`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(find_game("peng", revision=1), name="peng_v0", **settings)

    def seat_features(self, view: Match, seat: int) -> dict[str, float]:
        table: Table = view.state
        board, hedgehog = table.race.board, table.hedgehogs[seat]
        return {
            "progress": progress(table, seat),
            "balloon": hedgehog.has_balloon,
            "on a station": board.is_station(hedgehog.space),
            **{f"space {space}": space == hedgehog.space for space in board.spaces},
        }


def env(**settings: Any) -> Any:
    """`raw_env` in PettingZoo's usual wrappers."""
    return wrap(raw_env(**settings))
