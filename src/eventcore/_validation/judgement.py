"""What a referee has found in a whole file."""

from bisect import bisect
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.text import listing
from eventcore._log.findings import Finding
from eventcore._records.drafts import DraftEntry
from eventcore._validation.referee import Referee

Item = DraftEntry | Finding

RESULT_OPEN = "The result is left open, as it may depend on how the gaps are filled."
TOO_MANY = f"The rest was not read: the findings are past the limit of {limits.FINDINGS:,}."


class Doubt(Struct, frozen=True):
    """How far a finding rests on the way in which a record's gaps were filled.

    `suspects` has the lines of which one is at fault, unless every way finds fault with this one.
    """

    suspects: tuple[int, ...]
    worded_otherwise: bool


Doubts = dict[tuple[int | None, str], list[Doubt]]
"""For an entry and a rule, those of its findings in line order."""


class Judgement(Struct):
    """What was found. Without a referee, not even the header could be used."""

    form: Literal["log", "record"]
    referee: Referee | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: dict[int, tuple[str, ...]] = field(default_factory=dict)
    cut: bool = False
    """Whether the log stops short of the record, because the search of its gaps ran out of steps."""
    doubts: Doubts = field(default_factory=dict)
    """`deduce` words them into the findings."""
    result_open: bool = False
    """Whether the game is over as assumed, but might have another result."""
    items: Callable[[], Iterable[Item]] | None = None
    """The drafts and slips that were judged, if it was a typed record."""
    other_layouts: "Callable[[], Iterable[tuple[str, Judgement]]] | None" = None
    """For a game's own format: each other way to read the file, as a question and its judgement."""

    @staticmethod
    def of(referee: Referee) -> "Judgement":
        """What a referee has found in a log."""
        return Judgement("log", referee, excused(referee, referee.findings) if referee.findings else [])

    @property
    def breaks(self) -> list[Finding]:
        """The findings at which reading stopped: what is tampered with or unreadable."""
        return [finding for finding in self.findings if finding.is_damage]


def excused(referee: Referee, findings: Iterable[Finding]) -> list[Finding]:
    """The findings in line order, with those marked that a ruling took back or let stand."""
    stretches = sorted(referee.log.position.taken_back())

    def marked(finding: Finding) -> Finding:
        n = finding.entry
        if finding.verdict != "illegal" or n is None:
            return finding
        before = bisect(stretches, n, key=lambda stretch: stretch[0])
        if before and n <= stretches[before - 1][1]:
            return replace(finding, excused="taken back")
        return replace(finding, excused="let stand") if finding.can_stand and n in referee.stood else finding

    return sorted(map(marked, findings), key=lambda finding: finding.line)


def with_doubts(findings: Iterable[Finding], doubts: Doubts) -> list[Finding]:
    """The findings, with nothing told as a fact that is only so in the assumed way to fill the gaps."""
    left = {key: iter(each) for key, each in doubts.items()}
    return [
        _doubted(each, doubt) if (doubt := next(left.get((each.entry, each.rule), iter(())), None)) else each
        for each in findings
    ]


def _doubted(finding: Finding, doubt: Doubt) -> Finding:
    assumed = f"With the gaps filled as assumed: {finding.message}"
    if not doubt.suspects:
        message = f"No way to fill the gaps avoids a fault here. {assumed}"
        return replace(finding, message=message if doubt.worded_otherwise else finding.message, allowed=())
    lines = tuple(sorted({*doubt.suspects, *finding.suspects}))
    where = f"at line {listing(lines, 'or')}" if lines[1:] else "here or elsewhere"
    message = f"A rule was broken {where}. Who broke it cannot be told, because of the gaps. {assumed}"
    return replace(finding, message=message, player=None, allowed=(), suspects=lines)
