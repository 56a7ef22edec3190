"""`joint_decision`: a decision from two people's records of one game, which may differ."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from eventcore._audit.comparing import Side, cause_of, pairs
from eventcore._audit.decisions import Decision, Shown, as_shown, decided, judged_whole, shows_evidence
from eventcore._audit.diff import Difference, compared, side_of
from eventcore._audit.report import Report
from eventcore._base.errors import UsageError
from eventcore._base.text import caseless, listing
from eventcore._log.components import Box
from eventcore._log.findings import Finding, Verdict, invalid_log, worst
from eventcore._log.source import Input, label_of
from eventcore._match import Match

_IN_ONE_RECORD_ONLY = "Only this record shows it, so nobody is blamed. If it is right: {}"

Twins = tuple[Finding | None, Finding | None]


class JointDecision(Struct, frozen=True, kw_only=True):
    """What `joint_decision` gives. Each pair has the first record's part, then the second's.

    `findings` pairs each finding with the other record's for the same fault, or with None. One without a twin
    is "undecided" and blames nobody, here and in its record's decision among the `versions`. `difference`
    compares the two games as those decisions show them.

    There are `winners` only if the result is `agreed`: both records end with the same winners and scores, or
    both stop in the same position.
    """

    versions: tuple[Decision, Decision]
    difference: Difference
    findings: tuple[Twins, ...]
    verdict: Verdict
    agreed: bool
    winners: tuple[str, ...]


def joint_decision(
    a: Match | Input,
    b: Match | Input,
    *,
    viewer: str | None = None,
    public: bool = False,
    with_secrets: bool = False,
    components: Box | None = None,
) -> JointDecision:
    """Judges two records or logs of one game. A fault counts against a player only if both show it.

    The keywords are those of `decision`, and the game counts as finished only if it is so in both. Raises
    UsageError if they are not of one game with the same players, FileError, or InvalidLog if either is
    unreadable or tampered with.
    """
    reports = [_undamaged(each, components) for each in (a, b)]
    evidence = all(shows_evidence(each, viewer, public, with_secrets) for each in reports)
    shown = [as_shown(each, viewer, public, evidence=evidence) for each in reports]
    ours, theirs = (_side(each, report) for each, report in zip(shown, reports, strict=True))
    _check_same_game(ours.match, theirs.match)
    twins = list(
        _twins(shown[0].report.findings, shown[1].report.findings, dict(_same_entries(ours, theirs)))
    )
    findings = tuple((x, y) if x and y else (x and _question(x), y and _question(y)) for x, y in twins)
    first, second = (
        decided(_with_findings(each, [pair[side] for pair in findings]), None, evidence=evidence)
        for side, each in enumerate(shown)
    )
    difference = compared(ours, theirs)
    agreed = _same_result(first, second, difference)
    verdict = _verdict(findings, agreed, {first.verdict, second.verdict} == {"valid"} and difference.same)
    return JointDecision(
        versions=(first, second),
        difference=difference,
        findings=findings,
        verdict=verdict,
        agreed=agreed,
        winners=first.winners if agreed and verdict != "undecided" else (),
    )


def _undamaged(source: Match | Input, components: Box | None) -> Report:
    report = judged_whole(source, components)
    if breaks := [each for each in report.findings if each.is_damage]:
        raise invalid_log(label_of(source), breaks)
    return report


def _side(shown: Shown, whole: Report) -> Side:
    assert whole._source is not None
    assert whole.whole is not None
    # With its gaps filled afresh, a view may number its entries otherwise.
    return side_of(shown.match, whole._source.origins if shown.match.version == whole.whole.version else {})


def _check_same_game(a: Match, b: Match) -> None:
    if a.game.id != b.game.id:
        raise UsageError(f"The records are not of one game: one is of {a.game.id}, the other of {b.game.id}.")
    if [*map(caseless, a.players)] != [*map(caseless, b.players)]:
        raise UsageError(
            f"The records must list the same players in the same order, but one has {listing(a.players)}, "
            f"and the other {listing(b.players)}."
        )


def _same_entries(a: Side, b: Side) -> Iterator[tuple[int, int]]:
    """The numbers of one entry in each game. Until the games part, that includes entries taken back."""
    for ours, theirs in zip(a.match.entries(), b.match.entries(), strict=False):
        if cause_of(a.match, ours, b.match, theirs):
            break
        yield ours.n, theirs.n
    yield from ((x.n, y.n) for x, y in pairs(a, b) if x and y and a.match.is_in_force(x.n))


def _twins(ours: Sequence[Finding], theirs: Sequence[Finding], entries: Mapping[int, int]) -> Iterator[Twins]:
    """Two findings tell of one fault if they have the same entry, rule, verdict and player."""

    def kind(finding: Finding) -> tuple[str, ...]:
        return finding.rule, finding.verdict, caseless(finding.player or "")

    waiting = defaultdict[object, list[Finding]](list)
    for each in theirs:
        waiting[each.entry, kind(each)].append(each)
    for each in ours:
        alike = waiting[None if each.entry is None else entries.get(each.entry, -1), kind(each)]
        yield each, alike.pop(0) if alike else None
    rest = (each for alike in waiting.values() for each in alike)
    yield from ((None, each) for each in sorted(rest, key=lambda each: each.line))


def _question(finding: Finding) -> Finding:
    return finding._undecided(_IN_ONE_RECORD_ONLY.format(finding.message), (*finding.depends_on, "record"))


def _with_findings(shown: Shown, findings: Sequence[Finding | None]) -> Shown:
    """The notes on single lines go too, as they may blame a player on this record's word."""
    own, report = tuple(sorted(filter(None, findings), key=lambda each: each.line)), shown.report
    assert report._source is not None
    verdict = worst(own) or report.verdict
    report = replace(report, findings=own, verdict=verdict, notes=report.notes[report._source.notes :])
    return replace(shown, report=report, hidden=[each for each in shown.hidden if each in own])


def _same_result(a: Decision, b: Decision, difference: Difference) -> bool:
    if a.match.result_open or b.match.result_open or a.over != b.over:
        return False
    if not a.over:
        return not (difference.header or difference.changes_at_end)
    ours, theirs = (
        ([*map(caseless, each.winners)], [*(each.match.scores or {}).values()]) for each in (a, b)
    )
    return ours == theirs


def _verdict(findings: Sequence[Twins], agreed: bool, valid: bool) -> Verdict:
    """A ruling that only one record has is that side's word too, and leaves its fault undecided."""
    if any(x and y and x.verdict == "illegal" and not (x.excused or y.excused) for x, y in findings):
        return "illegal"
    if not agreed or any(each and not each.excused for pair in findings for each in pair):
        return "undecided"
    return "valid" if valid else "consistent"
