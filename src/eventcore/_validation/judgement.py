"""What a referee has found in a whole file."""

from bisect import bisect
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._log.findings import Finding
from eventcore._validation.referee import Referee

TOO_MANY = f"The rest was not read: the findings are past the limit of {limits.FINDINGS:,}."


class Judgement(Struct):
    """What was found. Without a referee, not even the header could be used."""

    form: Literal["log", "record"]
    referee: Referee | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: dict[int, tuple[str, ...]] = field(default_factory=dict)
    cut: bool = False
    """Whether the log stops short of the record, because the search of its gaps ran out of steps."""

    @staticmethod
    def of(referee: Referee) -> "Judgement":
        """What a referee has found in a log."""
        return Judgement("log", referee, excused(referee, referee.findings) if referee.findings else [])

    @property
    def breaks(self) -> list[Finding]:
        """The findings at which reading stopped: what is tampered with or unreadable."""
        return [finding for finding in self.findings if finding.verdict != "illegal"]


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
