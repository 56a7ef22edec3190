"""Any game that lists `all_moves`, as a PettingZoo AEC environment. It needs the `pettingzoo` extra."""

from eventcore._base.errors import MissingExtra

try:
    from eventcore.pettingzoo._env import GameEnv, wrap
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise MissingExtra.named("pettingzoo", "A PettingZoo environment") from error

__all__ = ["GameEnv", "wrap"]
