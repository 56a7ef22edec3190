"""Exit codes. 1 is always a verdict, and never a crash."""

from collections.abc import Iterable

from eventcore import EventcoreError, FileError, Finding, GameError, InvalidLog, StoreError

OK = 0
FAULT = 1
USAGE = 2
UNREADABLE = 3
BUG = 70
INTERRUPTED = 130
CLOSED_PIPE = 141


def of_verdict(verdict: str, *, strict: bool = False) -> int:
    if verdict in ("unreadable", "undecided"):
        return UNREADABLE
    return OK if verdict == "valid" or (verdict == "consistent" and not strict) else FAULT


def of_findings(findings: Iterable[Finding], *, default: int) -> int:
    """The code of the highest verdict that no ruling has excused, so a fault wins over rubbish after it."""
    return min((of_verdict(each.verdict) for each in findings if not each.excused), default=default)


def of_error(error: EventcoreError) -> int:
    if isinstance(error, InvalidLog):
        return of_findings(error.findings, default=UNREADABLE)
    if isinstance(error, FileError | StoreError):
        return UNREADABLE
    return BUG if isinstance(error, GameError) else USAGE
