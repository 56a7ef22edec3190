"""What both pages show of an entry, as HTML: its sentence, its tags, its position and the links to it."""

from collections.abc import Iterable, Iterator, Sequence

from eventcore import Finding, Match, Report
from eventcore.game import listing
from eventcore.output import Moment, seat_colours
from eventcore.pages import findings, html, matches
from eventcore.pages.html import span, text


def paragraphs(lines: Iterable[str], kind: str = "aside") -> str:
    return "".join(f'<p class="{kind}">{text(words)}</p>' for words in lines)


def link(step: int, content: str) -> str:
    return f'<a href="#move={step}" data-step="{step}">{content}</a>'


def links(items: Iterable[tuple[int, str]]) -> str:
    """A list of links, each a step and its HTML. It is empty without any."""
    rows = "".join(f"<li>{link(step, content)}</li>" for step, content in items)
    return rows and f'<ul class="links scrolls">{rows}</ul>'


def badges(match: Match) -> list[str]:
    """Each seat's number on its colour, which goes by the name in the drawing."""
    people = match.people
    return [
        f'<span class="seat" style="background:{colour}" aria-hidden="true">{seat}</span>'
        for seat, colour in enumerate(seat_colours([people.get(name, name) for name in match.names]), 1)
    ]


def seat_labels(match: Match) -> dict[str, str]:
    """Each seat's badge and label, by name."""
    seats = zip(badges(match), matches.labels(match).items(), strict=True)
    return {name: f"{badge}<bdi>{text(label)}</bdi>" for badge, (name, label) in seats}


def standings(match: Match, seats: dict[str, str]) -> str:
    """The table of standings, given the `seat_labels`."""
    table, left = matches.standings(match), f" {span('tag', 'has left')}"
    rows = (
        [seats[name] + left * (name in match.left), *map(text, facts)]
        for name, (_, *facts) in zip(match.names, table.rows, strict=False)
    )
    return html.table(table.titles, rows)


def sentence(moment: Moment) -> str:
    # Each clause gets its own span, because a page stores equal spans only once and most clauses recur.
    clauses = matches.narration(moment.match).split("; ")
    return " ".join(("; ".join(f"<span>{text(clause)}</span>" for clause in clauses), *_tags(moment)))


def _tags(moment: Moment) -> Iterator[str]:
    # That it was taken back is said once, below.
    yield from (finding_tag(each, with_rulings=moment.taken_back_by is None) for each in moment.findings)
    if moment.entry.ruling:
        yield span("tag ruling", "ruling")
    if numbers := moment.rulings:
        yield span("tag ruling", f"see {matches.plural(len(numbers), 'ruling')} {listing(numbers)}")
    if moment.entry.assumed:
        yield span("tag", "assumed")
    if moment.stopped_at not in (None, moment.entry.n) and not moment.entry.ruling:
        yield span("tag", "not judged")
    if moment.taken_back_by is not None:
        yield span("tag undone", "taken back")


def finding_tag(finding: Finding, *, with_rulings: bool = True) -> str:
    tone = findings.tone_of(finding.verdict, finding.excused)
    return span(f"tag finding {tone}", findings.verdict_on([finding], with_rulings=with_rulings))


def verdict_tag(verdict: str) -> str:
    return span(f"tag {findings.tone_of(verdict)}", verdict)


def status(moment: Moment, report: Report) -> str:
    return paragraphs([findings.status(moment.match, moment.stopped_at, report.findings)], "status")


def result(last: Moment, report: Report) -> str:
    return findings.result(last.match, report.verdict, last.stopped_at, report.findings)


def commentary(moment: Moment, report: Report) -> str:
    """What belongs right under the sentence."""
    lines = "".join(span("comment", line) for line in moment.commentary)
    if stopped := findings.why_stopped(moment, report.findings):
        words, tone = stopped
        lines += span(f"comment {tone}{' frozen' * moment.frozen}", words)
    return lines


def callouts(found: Sequence[Finding], match: Match) -> str:
    # A damaged line that is past the end has a step of its own, which says this.
    stop = findings.where_reading_stops(each for each in found if each.entry == match.version)
    return html.render(findings.callout(each, match) for each in found) + paragraphs(filter(None, [stop]))


def entry_mark(moment: Moment) -> str:
    undone = span("tag undone", "taken back") * (moment.taken_back_by is not None)
    return _mark(matches.entry_name(moment.entry), undone, matches.narration(moment.match))


def marks(every: Sequence[Moment], report: Report) -> Iterator[tuple[int, str]]:
    """Each ruling and finding with the number of its entry, which is past the last for a later line."""
    match = every[-1].match

    def finding_mark(finding: Finding) -> str:
        return _mark(findings.place_of(finding, match), finding_tag(finding), finding.message)

    for moment in every:
        if moment.entry.ruling:
            yield moment.entry.n, entry_mark(moment)
        yield from ((moment.entry.n, finding_mark(each)) for each in moment.findings)
    yield from ((len(every), finding_mark(f)) for f in report.findings if findings.is_past_the_end(f, match))


def _mark(place: str, tag: str, words: str) -> str:
    """A line of a list that points to entries."""
    return f'<span class="told"><b>{text(place)}</b> {tag} <span>{text(words)}</span></span>'
