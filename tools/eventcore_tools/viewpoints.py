"""What may be shown of a game, its findings and its verdict to one player or to the public."""

import re

from msgspec.structs import replace

from eventcore import Finding, Match, Report, UsageError, validate

_WITHHELD = "The game stops here. `eventcore validate` says why, but may name hidden cards."


def check_viewpoint(player: str | None, public: bool) -> None:
    if player is not None and public:
        raise UsageError("Give either --as or --public, not both.")


def seen_by(match: Match, player: str | None, public: bool) -> Match:
    """The match as `--as` or `--public` asks for it; unchanged with neither."""
    check_viewpoint(player, public)
    return match.view(player) if player is not None or public else match


def findings_seen(report: Report, match: Match) -> tuple[Finding, ...]:
    """The findings that may be shown beside a match, which may be a view that was taken from the report's.

    A full log's findings can tell of hidden cards, so such a view is judged again on its own.
    """
    if not report.findings or _is_as_judged(report, match):
        return report.findings
    own = [_moved(each, _line_in_file(each, report)) for each in validate(match).findings]
    unread = [replace(each, message=_WITHHELD) for each in report.findings if each.verdict != "illegal"]
    return (*own, *unread)


def _line_in_file(finding: Finding, report: Report) -> int:
    """A view sees a fault at its own entry or, if it cannot see the cause, at a later one."""
    causes = [each for each in report.findings if (each.entry or 0) <= (finding.entry or 0)]
    return max(causes, key=lambda each: each.entry or 0, default=finding).line


def _moved(finding: Finding, line: int) -> Finding:
    """A view's finding, at the line of the file. What deduction says may cite other lines of the view."""
    cites = line != finding.line and re.search(r"\blines? \d", finding.message)
    aside = " Those are lines of the view, which has move N on line N + 2." if cites else ""
    return replace(finding, line=line, message=finding.message + aside)


def verdict_seen(report: Report, match: Match, findings: tuple[Finding, ...]) -> str:
    """The verdict that goes with `findings_seen`. A full log's own can tell of a hidden card."""
    if _is_as_judged(report, match):
        return report.verdict
    found = {finding.verdict for finding in findings if not finding.excused}
    return next((fault for fault in ("tampered", "illegal", "unreadable") if fault in found), "consistent")


def entry_of(finding: Finding, match: Match) -> int:
    """The entry to show a finding with: the last, for one that belongs to none or lies past the end."""
    return match.version if finding.entry is None else min(finding.entry, match.version)


def _is_as_judged(report: Report, match: Match) -> bool:
    """Whether the match hides nothing that the report's own game shows."""
    whole = report.whole
    return whole is None or not match.is_view or (whole.is_view and whole.viewer == match.viewer)
