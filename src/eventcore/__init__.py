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
from eventcore._text import spell, visible
from eventcore.game import Refusal

if TYPE_CHECKING:
    from eventcore._records.writer import to_csv, to_record

__version__ = "1.0.0"

__all__ = [
    "AmbiguousMove",
    "Conflict",
    "Entry",
    "EventcoreError",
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
    "find_game",
    "game_ids",
    "read_components",
    "register",
    "spell",
    "to_csv",
    "to_record",
    "validate",
    "visible",
]

# Imported on first use, so that a command which needs none of them starts quickly.
_LAZY = {
    "to_csv": "eventcore._records.writer",
    "to_record": "eventcore._records.writer",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'eventcore' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
