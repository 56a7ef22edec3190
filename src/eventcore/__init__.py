"""Event-sourced board games: a game is its log, and everything else is computed from it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eventcore._audit.findings import Finding
from eventcore._audit.validate import Report, validate
from eventcore._components import read_components
from eventcore._errors import (
    AmbiguousMove,
    Conflict,
    EventcoreError,
    FileError,
    GameError,
    GameNotFound,
    IllegalMove,
    InvalidLog,
    MissingExtra,
    RulingError,
    SetupError,
    StoreError,
    UnreadableMove,
    UsageError,
)
from eventcore._log.entries import Entry
from eventcore._match import Match
from eventcore._registry import find_game, game_ids, register
from eventcore.game import Refusal

if TYPE_CHECKING:
    from eventcore._audit.appending import append_ruling
    from eventcore._audit.diff import Difference, diff
    from eventcore._audit.explain import Explanation, explain
    from eventcore._records.writer import to_csv, to_record
    from eventcore._schema import log_schema
    from eventcore.stores import open_store

__version__ = "1.0.0"

__all__ = [
    "AmbiguousMove",
    "Conflict",
    "Difference",
    "Entry",
    "EventcoreError",
    "Explanation",
    "FileError",
    "Finding",
    "GameError",
    "GameNotFound",
    "IllegalMove",
    "InvalidLog",
    "Match",
    "MissingExtra",
    "Refusal",
    "Report",
    "RulingError",
    "SetupError",
    "StoreError",
    "UnreadableMove",
    "UsageError",
    "append_ruling",
    "diff",
    "explain",
    "find_game",
    "game_ids",
    "log_schema",
    "open_store",
    "read_components",
    "register",
    "to_csv",
    "to_record",
    "validate",
]

# Imported on first use, so that a command which needs none of them starts quickly.
_LAZY = {
    "diff": "eventcore._audit.diff",
    "Difference": "eventcore._audit.diff",
    "explain": "eventcore._audit.explain",
    "Explanation": "eventcore._audit.explain",
    "append_ruling": "eventcore._audit.appending",
    "open_store": "eventcore.stores",
    "log_schema": "eventcore._schema",
    "to_csv": "eventcore._records.writer",
    "to_record": "eventcore._records.writer",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'eventcore' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
