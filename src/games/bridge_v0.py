"""Bridge as a PettingZoo environment. New rules, actions or observations make a new version."""

from typing import Any

from eventcore import Match, find_game
from eventcore.pettingzoo import GameEnv, wrap

from .bridge.components import BIDS, DOUBLED, PACK, REDOUBLED, TRICKS, side
from .bridge.state import Table

__all__ = ["env", "raw_env"]


class raw_env(GameEnv):
    """Takes `options`, `max_moves` and `render_mode`."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(find_game("bridge", revision=1), name="bridge_v0", **settings)

    def seat_features(self, view: Match, seat: int) -> dict[str, float]:
        table: Table = view.state
        calls = {call for caller, call in table.calls if caller == seat}
        played = {card for trick in table.tricks for hand, card in trick.cards if hand == seat}
        risk = table.contract.risk if table.contract and table.contract.declarer == seat else None
        return {
            "vulnerable": table.vulnerable[side(seat)],
            "tricks": table.won[side(seat)] / TRICKS,
            "auction over": not table.to_pass,
            "turn": table.turn == seat,
            "declarer": risk is not None,
            "doubled": risk == DOUBLED,
            "redoubled": risk == REDOUBLED,
            **{f"bid {bid}": bid in calls for bid in BIDS},
            **{f"played {card}": card in played for card in PACK},
            **{f"plays {card}": (seat, card) in table.trick for card in PACK},
        }


def env(**settings: Any) -> Any:
    """`raw_env` in PettingZoo's usual wrappers."""
    return wrap(raw_env(**settings))
