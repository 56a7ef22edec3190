"""The page of one game."""

from collections import defaultdict
from collections.abc import Iterator

from eventcore import Finding, Match, Report
from eventcore_tools.console.reports import could_have_played, entry_of
from eventcore_tools.console.wording import seen_as
from eventcore_tools.viewer import markup
from eventcore_tools.viewer.chart import race_chart
from eventcore_tools.viewer.markup import paragraph, span, text
from eventcore_tools.viewer.page import Page
from eventcore_tools.viewer.slots import Slot

_NO_PROOF = "Nothing that can be seen from here contradicts the rules. That is no proof."
_CUT_SHORT = "The file goes on, but from here it is tampered with or unreadable, and is not shown."


def replay_page(match: Match, report: Report) -> str:
    """The page of the report's game, or of a view of it. A view's page holds nothing but that view."""
    page = Page()
    for key, label, seen in _viewpoints(match):
        _fill_slots(page.viewpoint(key, label), seen, report)
    title = match.meta.get("title")
    titles = title.split("\n")[:5] if isinstance(title, str) else []
    whose = [f"As {seen_as(match)}."] if match.is_view else []
    heading = (
        f"<h1>{text(match.game.title)}</h1>"
        f'<ul class="seats">{"".join(f"<li>{seat}</li>" for seat in markup.seat_labels(match))}</ul>'
        + "".join(paragraph(line, "subtitle") for line in titles + whose)
    )
    return page.render("replay", title=f"{match.game.title} with {', '.join(match.players)}", heading=heading)


def _viewpoints(match: Match) -> Iterator[tuple[str, str, Match]]:
    """Each as (key in the page's address, label, what it sees). A game without secrets has only one."""
    yield "all", "Everything", match
    if match.is_view:
        return
    public = match.view(None)
    pairs = zip(match.entries(), public.entries(), strict=True)
    if any((a.move, a.events, a.written) != (b.move, b.events, b.written) for a, b in pairs):
        for seat, name in enumerate(match.players, 1):
            yield str(seat), f"Player {seat}: {name}", match.view(name)
        yield "public", "A spectator", public


def _fill_slots(slots: dict[str, Slot], match: Match, report: Report) -> None:
    """Adds a step for each entry, as seen from the viewpoint that `match` has."""
    seen = report.view(match.viewer) if match.is_view else report
    findings = seen.findings
    found: defaultdict[int, list[Finding]] = defaultdict(list)
    for finding in findings:
        found[entry_of(finding, match)].append(finding)
    rulings = [entry.n for entry in match.entries() if entry.ruling]
    ruled_on = {ruling.entry: entry.n for entry in match.entries() if (ruling := entry.ruling)}
    game, seats, badges, progress = match.game, markup.seat_labels(match), markup.badges(match), []
    for entry in match.entries():
        n, position = entry.n, match.at(entry.n)
        tags = "".join(map(_tag, found[n])) + span("tag ruling", "ruling") * bool(entry.ruling)
        tags += span("tag ruling", f"see ruling {ruled_on[n]}") if n in ruled_on else ""
        tags += span("tag undone", "taken back") * (not match.is_in_force(n))
        told = markup.sentence(match, n)
        mover = "" if entry.seat is None else badges[entry.seat]
        slots["moves"].add(f'<span class="who">{mover}</span><span class="told">{told}{tags}</span>')
        slots["name"].add(markup.entry_name(match, n))
        slots["told"].add(told + tags)
        slots["status"].add(markup.status(position))
        slots["faults"].add("".join(_fault(finding, match) for finding in found[n]))
        slots["rules"].add(markup.rules(match, n))
        slots["board"].add(markup.board(position))
        slots["standings"].add(markup.standings(position, seats))
        if game.progress:
            progress.append([game.progress(position.state, seat) for seat in range(len(seats))])
    marked = [*rulings, *(n for n, each in found.items() if each)]
    slots["chart"].add(race_chart(match.names, progress, marked) if progress else "")
    slots["verdict"].add(_verdict(seen.verdict))
    slots["marks"].add(_marks(match, findings, rulings))
    slots["notes"].add("".join(map(paragraph, _notes(match, report, findings))) + markup.setup_notes(match))


def _tag(finding: Finding) -> str:
    if finding.excused:
        return span("tag excused", f"{finding.verdict}, {finding.excused}")
    return span("tag fault", finding.verdict + " from here on" * (finding.verdict != "illegal"))


def _fault(finding: Finding, match: Match) -> str:
    rule = match.game.rule(finding.rule)
    return (
        f'<div class="finding{" excused" * bool(finding.excused)}">'
        + paragraph(f"Line {finding.line}: {finding.message}", "message")
        + (markup.citation(rule) if rule else "")
        + (paragraph(could_have_played(finding, match)) if finding.allowed else "")
        + (paragraph(_CUT_SHORT) if finding.verdict != "illegal" else "")
        + "</div>"
    )


def _verdict(verdict: str) -> str:
    return span(f"tag {verdict if verdict in ('valid', 'consistent') else 'fault'}", verdict)


def _notes(match: Match, report: Report, findings: tuple[Finding, ...]) -> tuple[str, ...]:
    if match == report.whole:
        return report.notes
    return () if any(not finding.excused for finding in findings) else (_NO_PROOF,)


def _marks(match: Match, findings: tuple[Finding, ...], rulings: list[int]) -> str:
    """A link to each finding and ruling."""
    marks = [(entry_of(finding, match), _tag(finding), finding.message) for finding in findings]
    marks += [(n, span("tag ruling", "ruling"), match.narrate(n)) for n in rulings]
    items = "".join(
        f"<li>{markup.link(n, f'<b>{markup.entry_name(match, n)}</b>{tag} {text(words)}')}</li>"
        for n, tag, words in sorted(marks, key=lambda mark: mark[0])
    )
    return items and f"<ul>{items}</ul>"
