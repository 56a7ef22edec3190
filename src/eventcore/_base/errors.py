"""The one family of errors.

An error that carries a value of a higher layer is defined with that value: `IllegalMove` in `game/_rules.py`,
for example, and `InvalidLog` in `_log/findings.py`.
"""

from __future__ import annotations

from typing import Literal


class EventcoreError(Exception):
    """The base of every error that eventcore raises on purpose."""


class SetupError(EventcoreError, ValueError):
    """The game, players, options or components of a match make no sense."""


class UsageError(EventcoreError, ValueError):
    """A call that this match cannot answer, such as playing on a view or naming no player of it."""


class NotInTheNotes(UsageError):
    """Free notes do not show their game or players. `cause` says so without naming a flag to give."""

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(f"{cause} {advice}".rstrip())
        self.cause = cause


class GameError(EventcoreError):
    """A game's own code does not keep to the game interface."""


class FileError(EventcoreError, OSError):
    """A file cannot be read or written."""


class MissingExtra(EventcoreError, ImportError):
    """A feature needs an optional dependency that is not installed."""

    @classmethod
    def named(cls, extra: str, feature: str) -> MissingExtra:
        """The error for that extra, with the command that installs it."""
        return cls(
            f"{feature} needs the '{extra}' extra. Run: pip install 'eventcore-games[{extra}]' "
            f"(or, in a checkout, pip install '.[{extra}]')"
        )


class RulingError(EventcoreError, ValueError):
    """A ruling makes no sense for this game."""


class UnreadableMove(EventcoreError, ValueError):
    """The text or value is no move of this game."""


class AmbiguousMove(UnreadableMove):
    """The text could mean several moves; `meanings` has them in notation."""

    def __init__(self, message: str, meanings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.meanings = meanings


class StoreError(EventcoreError):
    """A store cannot do what was asked. Nothing that it acknowledged is lost."""


class Conflict(StoreError):
    """What is stored is not what the call counted on. `version` is the one that the game has now.

    The `cause` is "version" if the game has moved on, "id" if the id is taken, "request_id" if that was
    used for something else, and "replaced" if the game is no longer the one that the caller knew.
    """

    def __init__(
        self,
        *args: object,
        cause: Literal["version", "id", "request_id", "replaced"] = "version",
        version: int | None = None,
    ) -> None:
        super().__init__(*args)
        self.cause = cause
        self.version = version


class GameNotFound(StoreError, LookupError):
    """The store has no game with that id."""
