"""What the pages and the desk show of an entry, as HTML: its sentence, tags, position and links."""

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


def row(moment: Moment, report: Report, badges: Sequence[str]) -> str:
    """The entry in a list of moves."""
    mover = "" if moment.entry.seat is None else badges[moment.entry.seat]
    told = sentence(moment) + _asides(moment, report)
    return f'<span class="who">{mover}</span><span class="told">{told}</span>'


def step(moment: Moment, report: Report, seats: dict[str, str]) -> dict[str, str]:
    """All that is shown of one entry, by the name of its slot, given the `seat_labels`."""
    entry, match = moment.entry, report.whole
    assert match is not None
    part = f" {span('part', moment.heading)}" if moment.heading else ""
    start = span("comment", "The game begins from a position.") if match.position and not entry.n else ""
    cited = {each.rule for each in moment.findings}
    rules = (rule for rule in dict.fromkeys(moment.rules) if rule not in cited)
    return {
        "name": matches.entry_name(entry) + part,
        "told": sentence(moment),
        "status": status(moment, report),
        "commentary": commentary(moment, report) + start,
        "faults": callouts(moment.findings, match),
        "asides": _asides(moment, report),
        "related": links((n, entry_mark(match, n)) for n in _related(moment, match)),
        "rules": html.render(map(findings.citation, rules)),
        "board": html.board(moment.drawing(), moment.match),
        "standings": standings(moment.match, seats),
    }


def step_past_the_end(beyond: Sequence[Finding], match: Match) -> dict[str, str]:
    """Like `step`, for findings on later lines. The last entry may be sound, and another player's."""
    tags = dict.fromkeys(map(finding_tag, beyond))
    return {
        **dict.fromkeys(("status", "commentary", "asides", "related", "rules"), ""),
        "name": findings.place_of(beyond[0], match),
        "told": f"<span>{text(findings.about_a_later_line(beyond))}</span> {' '.join(tags)}",
        "faults": callouts(beyond, match),
        "board": html.board(match.drawing(), match),
        "standings": standings(match, seat_labels(match)),
    }


def _asides(moment: Moment, report: Report) -> str:
    stamp, remarks = matches.stamp(moment), report.remarks.get(moment.entry.n, ())
    return (stamp and span("stamp", stamp)) + "".join(span("remark", each) for each in remarks)


def _related(moment: Moment, final: Match) -> Iterator[int]:
    """The entry that a ruling is about, and the rulings that bear on this one."""
    entry = moment.entry
    if entry.ruling and entry.ruling.entry is not None:
        yield entry.ruling.entry
    yield from moment.rulings
    if moment.taken_back_by is not None:
        yield moment.taken_back_by
    elif moment.match.over and moment.match.winners != final.winners:
        yield from (
            later.n for later in final.entries(after=entry.n, in_force=True) if matches.ends_the_game(later)
        )


def entry_mark(match: Match, n: int) -> str:
    undone = "" if match.is_in_force(n) else span("tag undone", "taken back")
    return _mark(matches.entry_name(match.entry(n)), undone, matches.narration(match, n))


def marks(report: Report) -> list[tuple[int, str]]:
    """Each ruling and finding with the number of its entry, which is past the last for a later line."""
    match = report.whole
    assert match is not None
    marked = [(entry.n, entry_mark(match, entry.n)) for entry in match.entries() if entry.ruling]
    for each in report.findings:
        mark = _mark(findings.place_of(each, match), finding_tag(each), each.message)
        marked.append((step_of(each, match), mark))
    return sorted(marked, key=lambda each: each[0])


def step_of(finding: Finding, match: Match) -> int:
    return match.version + 1 if findings.is_past_the_end(finding, match) else finding.entry or 0


def marks_card(report: Report) -> str:
    """The list of findings and rulings under its title, or nothing without any."""
    marked = marks(report)
    return f"<h2>Findings and rulings {span('part', len(marked))}</h2>{links(marked)}" if marked else ""


def notes(report: Report) -> str:
    assert report.whole is not None
    own = report.notes or [findings.NO_PROOF] * (report.verdict == "consistent")
    return paragraphs((*own, *matches.occasion(report.whole), *matches.setup(report.whole)))


def _mark(place: str, tag: str, words: str) -> str:
    """A line of a list that points to entries."""
    return f'<span class="told"><b>{text(place)}</b> {tag} <span>{text(words)}</span></span>'
