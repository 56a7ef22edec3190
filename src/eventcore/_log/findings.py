"""Findings, and the verdict that they add up to."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import EventcoreError
from eventcore.game._rules import UNREADABLE

BadVerdict = Literal["tampered", "illegal", "unreadable", "undecided"]
Verdict = Literal["tampered", "illegal", "unreadable", "undecided", "consistent", "valid"]
"""What `validate` concludes about a whole game."""

_WORST_FIRST: tuple[BadVerdict, ...] = ("tampered", "illegal", "unreadable", "undecided")


class Finding(Struct, frozen=True):
    """One fault. `line` counts from 1, and `rule` is a rule's id.

    `entry` is the number of the entry that it belongs to, if it does. `player` made the move, and
    `allowed` has the moves that they could have made instead. `excused` says what a ruling did with it.

    For a move out of turn, `because` is the id of the rule that gave the turn to another. Where only a
    later line shows the fault, `proved_at` is that line. Where it cannot be told which move was at fault,
    the finding is at the line of proof, and `suspects` has the lines of those that may be.

    An "undecided" finding blames nobody. `depends_on` names what the record leaves open that would settle
    it: "components", an option's name, "first player", "gaps", "unseen cards", "layout" or "record".

    For a false check of a standing that is no pile, `standing` has whose it is and which, such as
    ("Red", "space"). In a report, `workings` then tells move by move how the game's own value came about.
    """

    line: int
    verdict: BadVerdict
    rule: str
    message: str
    entry: int | None = None
    player: str | None = None
    allowed: tuple[str, ...] = ()
    can_stand: bool = False
    excused: Literal["let stand", "taken back"] | None = None
    because: str | None = None
    proved_at: int | None = None
    suspects: tuple[int, ...] = ()
    depends_on: tuple[str, ...] = ()
    workings: tuple[str, ...] = ()
    standing: tuple[str, str] | None = None

    @property
    def is_damage(self) -> bool:
        """Whether it is about the file and not the play: a line that is tampered with or unreadable."""
        return self.verdict in ("tampered", "unreadable")

    def _undecided(self, message: str, depends_on: Iterable[str]) -> "Finding":
        """The same finding as a question, which blames nobody."""
        nobody = replace(self, player=None, allowed=(), suspects=())
        return replace(nobody, verdict="undecided", message=message, depends_on=tuple(depends_on))

    def __str__(self) -> str:
        return f"line {self.line}: {self.verdict}: {self.message} ({self.rule})"

    def __repr__(self) -> str:
        return f"<Finding at {self}>"


class InvalidLog(EventcoreError, ValueError):
    """A log or record is neither valid nor consistent; `findings` says where and why."""

    def __init__(self, message: str, findings: tuple[Finding, ...] = ()) -> None:
        super().__init__(message)
        self.findings = findings


def unreadable(line: int, message: str, entry: int | None = None) -> Finding:
    return Finding(line, "unreadable", UNREADABLE.id, message, entry)


def worst(findings: Iterable[Finding]) -> BadVerdict | None:
    """The highest verdict among the findings that no ruling has excused."""
    found = {finding.verdict for finding in findings if not finding.excused}
    return min(found, key=_WORST_FIRST.index) if found else None


def invalid_log(where: str | None, findings: Iterable[Finding]) -> InvalidLog:
    findings = tuple(findings)
    open_ones = [finding for finding in findings if not finding.excused]
    first = next(finding for finding in open_ones if finding.verdict == worst(open_ones))
    more = f", and {len(open_ones) - 1} more" if len(open_ones) > 1 else ""
    return InvalidLog(f"{where + ', ' if where else ''}{first}{more}", findings)
