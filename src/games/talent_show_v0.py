"""The Talent Show as a PettingZoo environment. New rules, actions or observations make a new version."""

from typing import Any, get_args

from eventcore import Match, find_game
from eventcore.pettingzoo import GameEnv, wrap

from .talent_show.components import COIN_CAP, GOAL
from .talent_show.events import Phase
from .talent_show.state import Table, total

__all__ = ["env", "raw_env"]


class raw_env(GameEnv):
    """Takes `players`, `options`, `components`, `max_moves` and `render_mode`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(find_game("talent-show", revision=1), name="talent_show_v0", **settings)

    def seat_features(self, view: Match, seat: int) -> dict[str, float]:
        table: Table = view.state
        return {
            "points": table.points[seat] / GOAL,
            # A purse is above the cap until its owner has had the turn to spend.
            "coins": table.coins[seat] / (2 * COIN_CAP),
            "total": total(table, seat) / GOAL,
            "meeple": seat == table.meeple,
            **{f"phase {phase}": (seat, phase) == (table.turn, table.phase) for phase in get_args(Phase)},
        }


def env(**settings: Any) -> Any:
    """`raw_env` in PettingZoo's usual wrappers."""
    return wrap(raw_env(**settings))
