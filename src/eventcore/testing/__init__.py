"""Tests for a game of your own. Nothing here needs a test framework: a failure is an AssertionError."""

from typing import TYPE_CHECKING, Any

from eventcore._log.registry import registered
from eventcore.testing._conformance import Checked, CheckFailed, check_game
from eventcore.testing._old_games import check_old_games
from eventcore.testing._scenarios import Scenario, given, position

if TYPE_CHECKING:
    from eventcore.testing.stores import StoreContract as StoreContract

# `StoreContract` needs pytest, so it is imported only when it is asked for by name, and not by `import *`.
__all__ = [
    "CheckFailed",
    "Checked",
    "Scenario",
    "check_game",
    "check_old_games",
    "given",
    "position",
    "registered",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name != "StoreContract":
            raise AttributeError(f"module 'eventcore.testing' has no attribute {name!r}")
        from eventcore.testing.stores import StoreContract

        return StoreContract
