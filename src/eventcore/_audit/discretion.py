"""Findings for somebody who has not seen every card: judged from their view, or worded for it."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from eventcore._base.errors import UsageError
from eventcore._engine.audit import Origin
from eventcore._judge.drafts import Drafts
from eventcore._judge.judgement import Judgement
from eventcore._judge.verdict import concluded, examine
from eventcore._judge.viewing import view_of
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding
from eventcore._log.header import Viewer
from eventcore._log.history import Log
from eventcore._log.views import Views
from eventcore.game._rules import RESULT

_WITHHELD = (
    "The game stops here. The file is {} from here on: "
    "`eventcore validate` says why, but may name hidden cards."
)
_BY_NOW = "A rule was broken at or before this move. The cards that show where are hidden here."
_HIDDEN_PROOF = "Cards that are hidden here show that {}. `eventcore validate` names them."


def check_viewpoint(viewer: str | None, public: bool, with_secrets: bool) -> None:
    if (viewer is not None) + public + with_secrets > 1:
        raise UsageError("Ask for only one of a player's view, the public one and the secrets.")


def judge_view(
    log: Log, viewer: Viewer, lines: Sequence[int], origins: Mapping[int, Origin], *, refill: bool
) -> Judgement:
    """Judges a view of the log, citing the lines of the log's file. `refill` is as for `view_of`."""
    view, places = view_of(log, viewer, Views(), refill=refill)
    judgement = examine(Drafts.of_log(view, [lines[n] for n in places]))
    if judgement.audit and isinstance(places, range):
        seen = {
            entry.n: _as_seen(origin, log.entry(entry.n), entry)
            for entry in view.entries()
            if (origin := origins.get(entry.n)) and not entry.written
        }
        judgement = replace(judgement, audit=judgement.audit.with_origins(seen))
    return concluded(judgement)


def _as_seen(origin: Origin, whole: Entry, seen: Entry) -> Origin:
    lines = [
        line for claim, line in zip(whole.claims, origin.claim_lines, strict=False) if claim in seen.claims
    ]
    return replace(origin, move=seen.move, events=seen.events, claim_lines=lines, text=None)


def checked_against_the_file(seen: Sequence[Finding], true: Sequence[Finding], version: int) -> list[Finding]:
    """A view's findings, with none that the whole file lacks, and those that no view of its log can find.

    With less to go on, the simplest explanation may blame somebody whom the hidden cards clear.
    """
    faults = [each for each in true if not each.is_damage and each.entry is not None]
    findings = []
    for finding in (each for each in seen if faults and not each.is_damage and each.rule != RESULT):
        earlier = [each for each in faults if (each.entry or 0) <= (finding.entry or 0)] or faults[:1]
        # A view sees a fault at its own entry or, if it cannot see the cause, at a later one.
        cause = max(earlier, key=lambda f: (f.entry, f.rule == finding.rule, f.message == finding.message))
        same_entry = cause.entry == finding.entry
        if finding.player and (finding.player != cause.player or not same_entry):
            finding = replace(finding, message=_BY_NOW, player=None, allowed=())
        if cause.verdict == "undecided" and finding.verdict == "illegal":
            finding = replace(finding, verdict="undecided", depends_on=cause.depends_on)
        findings.append(replace(finding, line=cause.line) if same_entry else finding)
    for each in true:
        if each.is_damage or (each.entry or 0) > version:
            findings.append(replace(each, message=_WITHHELD.format(each.verdict)))
        elif each.rule == RESULT:
            findings.append(each)
    return findings


def renumbered(
    findings: Sequence[Finding], log: Log, lines: Sequence[int], view: Log, view_lines: Sequence[int]
) -> Iterator[Finding]:
    """A log's findings with the numbers of its view, which may assume other passes as it fills gaps afresh.

    `lines` and `view_lines` have the line of each entry. A line may hold several.
    """
    are_alike = [*lines] == [*view_lines]
    for finding in findings:
        if (n := finding.entry) and not are_alike:
            is_past_the_end = n >= len(lines)
            line = finding.line if is_past_the_end else lines[n]
            twins = dict(
                zip(_written_on(line, log, lines), _written_on(line, view, view_lines), strict=False)
            )
            last = bisect(view_lines, finding.line) - 1
            finding = replace(finding, entry=twins.get(n, last + is_past_the_end))
        yield finding


def _written_on(line: int, log: Log, lines: Sequence[int]) -> list[int]:
    numbers = range(bisect_left(lines, line), bisect(lines, line))
    return [n for n in numbers if not log.context.is_omitted_pass(log.entry(n))]


def worded_for_spectators(
    view: Log, true: Iterable[Finding], seen: Sequence[Finding], *, evidence: bool
) -> tuple[tuple[Finding, ...], list[Finding]]:
    """The whole file's findings, each worded as a spectator finds it, and those that a spectator does not.

    With `evidence` the latter keep their words.
    """
    twins = defaultdict[tuple[object, ...], list[Finding]](list)
    for each in reversed(seen):
        twins[_kind(each)].append(each)
    findings, hidden = [], []
    for finding in true:
        if alike := twins[_kind(finding)]:
            twin = alike.pop()
            if not (finding.is_damage and evidence):
                finding = replace(finding, message=twin.message, workings=twin.workings, allowed=twin.allowed)
                finding = replace(finding, standing=twin.standing, proved_at=twin.proved_at)
        else:
            message = finding.message if evidence else _without_the_cards(view, finding)
            finding = replace(finding, message=message, allowed=(), workings=(), standing=None)
            hidden.append(finding)
        findings.append(finding)
    return tuple(findings), hidden


def _kind(finding: Finding) -> tuple[object, ...]:
    return finding.line, finding.verdict, finding.rule, finding.player, finding.suspects, finding.depends_on


def _without_the_cards(view: Log, finding: Finding) -> str:
    from eventcore._judge.questions import asking

    fault = f"{finding.player} broke this rule" if finding.player else "this rule was broken"
    return asking(view.context, finding.depends_on, _HIDDEN_PROOF.format(fault))
