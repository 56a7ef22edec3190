"""An entry as HTML: its sentence, its tags, its findings, and what else bears on it."""

from collections.abc import Iterator, Sequence

from eventcore import Finding, Match
from eventcore.game import Rule, listing
from eventcore.output import Moment
from eventcore_tools.console.reports import could_have_played
from eventcore_tools.console.wording import plural
from eventcore_tools.viewer import telling
from eventcore_tools.viewer.markup import citation, paragraph, span, text


def sentence(moment: Moment) -> str:
    # Each clause gets its own span, because a page stores equal spans only once and most clauses recur.
    clauses = moment.match.narrate().split("; ")
    return " ".join(("; ".join(f"<span>{text(clause)}</span>" for clause in clauses), *tags(moment)))


def tags(moment: Moment) -> Iterator[str]:
    # That it was taken back is said once, below.
    yield from (finding_tag(each, brief=moment.taken_back_by is not None) for each in moment.findings)
    if moment.entry.ruling:
        yield span("tag ruling", "ruling")
    if numbers := moment.rulings:
        yield span("tag ruling", f"see {plural(len(numbers), 'ruling')} {listing(numbers)}")
    if moment.entry.assumed:
        yield span("tag", "assumed")
    if moment.stopped_at not in (None, moment.entry.n) and not moment.entry.ruling:
        yield span("tag", "not played" if moment.frozen else "not judged")
    if moment.taken_back_by is not None:
        yield span("tag undone", "taken back")


def finding_tag(finding: Finding, *, brief: bool = False) -> str:
    words = telling.verdict_of(finding, brief=brief)
    return span("tag excused" if finding.excused or finding.verdict == "undecided" else "tag fault", words)


def verdict_tag(verdict: str) -> str:
    style = {"valid": "valid", "consistent": "consistent", "undecided": "consistent"}.get(verdict, "fault")
    return span(f"tag {style}", verdict)


def status(moment: Moment) -> str:
    return paragraph(telling.status(moment.match, moment.stopped_at), "status")


def commentary(moment: Moment) -> str:
    """What belongs right under the sentence."""
    lines = "".join(span("comment", line) for line in moment.commentary)
    if stopped := telling.why_stopped(moment):
        lines += span("comment frozen" if moment.frozen else "comment", stopped)
    return lines


def faults(findings: Sequence[Finding], match: Match) -> str:
    return "".join(_fault(finding, match) for finding in findings)


def _fault(finding: Finding, match: Match) -> str:
    cited = (match.game.rule(id) for id in (finding.rule, finding.because) if id)
    is_a_last_break = finding.is_damage and finding.entry == match.version
    return (
        f'<div class="finding{" excused" * bool(finding.excused or finding.verdict == "undecided")}">'
        + paragraph(f"Line {finding.line}: {finding.message}", "message")
        + "".join(citation(rule) for rule in cited if rule)
        + (paragraph(could_have_played(finding, match)) if finding.allowed else "")
        + paragraph("The file is not read past this line.") * is_a_last_break
        + "</div>"
    )


def rules(moment: Moment) -> str:
    """The rule behind each of an entry's events."""
    cited = dict.fromkeys(getattr(event, "rule", None) for event in moment.entry.events)
    return "".join(citation(rule) for rule in cited if isinstance(rule, Rule))


def mark(place: str, tag: str, words: str) -> str:
    """A line of a list that points to entries."""
    return f'<span class="told"><b>{text(place)}</b> {tag} <span>{text(words)}</span></span>'


def entry_mark(moment: Moment) -> str:
    undone = span("tag undone", "taken back") * (moment.taken_back_by is not None)
    return mark(telling.entry_name(moment.entry), undone, moment.match.narrate())


def finding_mark(finding: Finding, match: Match) -> str:
    return mark(telling.place_of(finding, match), finding_tag(finding), finding.message)


def marks(every: Sequence[Moment], findings: Sequence[Finding]) -> Iterator[tuple[int, str]]:
    """Each ruling and finding with the number of its entry, which is past the last for a later line."""
    match = every[-1].match
    for moment in every:
        if moment.entry.ruling:
            yield moment.entry.n, entry_mark(moment)
        yield from ((moment.entry.n, finding_mark(each, match)) for each in moment.findings)
    yield from ((len(every), finding_mark(each, match)) for each in telling.past_the_end(findings, match))
