"""Event-sourced board games: a game is its log, and everything else is computed from it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eventcore._audit.report import Report, WhatIf
from eventcore._audit.validate import validate, validate_all
from eventcore._base.errors import (
    AmbiguousMove,
    Conflict,
    EventcoreError,
    FileError,
    GameError,
    GameNotFound,
    MissingExtra,
    NotInTheNotes,
    RulingError,
    SetupError,
    StoreError,
    UnreadableMove,
    UsageError,
)
from eventcore._engine.chance import Unnoted
from eventcore._engine.stamps import Signature, SignatureError
from eventcore._log.components import read_components
from eventcore._log.entries import AsNoted, Check, Entry, Outcome, Ruling, RulingKind, Shows, Written
from eventcore._log.findings import Finding, InvalidLog, Verdict
from eventcore._log.registry import find_game, game_ids, register
from eventcore._log.schema import log_schema
from eventcore._log.source import GameText, Input
from eventcore._match import Match, anonymous_copy, renamed_copy, to_csv, to_format, to_record
from eventcore._match.rulings import Target
from eventcore._match.showing import position_schema
from eventcore.game import Event, Fact, Game, Move, Refusal, Rule, Scene
from eventcore.game._rules import IllegalMove

if TYPE_CHECKING:
    from eventcore._audit.comparing import Disagreement
    from eventcore._audit.decisions import Decision, decision
    from eventcore._audit.diff import Change, Difference, diff
    from eventcore._audit.explain import Consequence, Explanation, Holding, Reading, explain
    from eventcore._audit.moments import Moment
    from eventcore._audit.rulings import append_ruling
    from eventcore._audit.two_records import JointDecision, joint_decision
    from eventcore.stores import Store, open_store

__version__ = "2.0.0"

__all__ = [
    "AmbiguousMove",
    "AsNoted",
    "Change",
    "Check",
    "Conflict",
    "Consequence",
    "Decision",
    "Difference",
    "Disagreement",
    "Entry",
    "Event",
    "EventcoreError",
    "Explanation",
    "Fact",
    "FileError",
    "Finding",
    "Game",
    "GameError",
    "GameNotFound",
    "GameText",
    "Holding",
    "IllegalMove",
    "Input",
    "InvalidLog",
    "JointDecision",
    "Match",
    "MissingExtra",
    "Moment",
    "Move",
    "NotInTheNotes",
    "Outcome",
    "Reading",
    "Refusal",
    "Report",
    "Rule",
    "Ruling",
    "RulingError",
    "RulingKind",
    "Scene",
    "SetupError",
    "Shows",
    "Signature",
    "SignatureError",
    "Store",
    "StoreError",
    "Target",
    "Unnoted",
    "UnreadableMove",
    "UsageError",
    "Verdict",
    "WhatIf",
    "Written",
    "anonymous_copy",
    "append_ruling",
    "decision",
    "diff",
    "explain",
    "find_game",
    "game_ids",
    "joint_decision",
    "log_schema",
    "open_store",
    "position_schema",
    "read_components",
    "register",
    "renamed_copy",
    "to_csv",
    "to_format",
    "to_record",
    "validate",
    "validate_all",
]

# Imported on first use, so that a command which needs none of them starts quickly.
_LAZY = {
    **dict.fromkeys(("Change", "Difference", "Disagreement", "diff"), "eventcore._audit.diff"),
    **dict.fromkeys(
        ("Consequence", "Explanation", "Holding", "Reading", "explain"), "eventcore._audit.explain"
    ),
    **dict.fromkeys(("Decision", "decision"), "eventcore._audit.decisions"),
    **dict.fromkeys(("JointDecision", "joint_decision"), "eventcore._audit.two_records"),
    **dict.fromkeys(("Store", "open_store"), "eventcore.stores"),
    "Moment": "eventcore._audit.moments",
    "append_ruling": "eventcore._audit.rulings",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'eventcore' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)
