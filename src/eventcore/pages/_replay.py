"""The page of one game."""

from collections.abc import Sequence

from eventcore import Finding, Match, Report
from eventcore.output import Moment, moments
from eventcore.pages import entries, findings, matches
from eventcore.pages._chart import race_chart
from eventcore.pages._page import Page, Slot
from eventcore.pages.html import text


def replay_page(report: Report) -> str:
    """The page of the report's game. A view's page holds nothing but that view."""
    page, match = Page(), report.whole
    assert match is not None
    labels = matches.labelled(match, match.players)
    _fill_slots(page.viewpoint("all", "Everything"), report)
    if not match.is_view and (report.remarks or _has_secrets(match)):
        # In an address, a number must not mean one seat and another player's name.
        prefix = "@" * any(name.isdigit() for name in match.players)
        for seat, name in enumerate(match.players, 1):
            slots = page.viewpoint(f"{prefix}{seat}", f"Player {seat}: {labels[seat - 1]}", name)
            _fill_slots(slots, report.view(name))
        _fill_slots(page.viewpoint("public", "A spectator"), report.view(None))
    whose = [f"As {matches.seen_as(match)}."] if match.is_view else []
    seats = "".join(f"<li>{seat}</li>" for seat in entries.seat_labels(match).values())
    heading = (
        f'<h1>{text(match.game.title)}</h1><div data-slot="verdict"></div>'
        f'<ul class="seats">{seats}</ul>{entries.paragraphs(matches.titles(match) + whose, "subtitle")}'
    )
    return page.render("replay", title=f"{match.game.title} with {', '.join(labels)}", heading=heading)


def _has_secrets(match: Match) -> bool:
    pairs = zip(match.entries(), match.view(None).entries(), strict=True)
    parts = ("move", "events", "written", "as_noted")
    return any(getattr(a, part) != getattr(b, part) for a, b in pairs for part in parts)


def _fill_slots(slots: dict[str, Slot], report: Report) -> None:
    """Adds a step for each entry of the report, and one for the findings that lie past them."""
    every = list(moments(report))
    match, heading = every[-1].match, None
    seats, badges = entries.seat_labels(match), entries.badges(match)
    beyond = [each for each in report.findings if findings.is_past_the_end(each, match)]
    for moment in every:
        is_new = moment.heading not in (None, heading)
        heading = moment.heading or heading
        slots["headings"].add(f"<h3>{text(heading)}</h3>" * is_new)
        slots["moves"].add(entries.row(moment, report, badges))
        for name, shown in entries.step(moment, report, seats).items():
            slots[name].add(shown)
    if beyond:
        last = entries.step_past_the_end(beyond, match)
        moves = f'<span class="who"></span><span class="told">{last["told"]}</span>'
        for name, shown in (last | {"headings": "", "moves": moves}).items():
            slots[name].add(shown)
    slots["chart"].add(_chart(every, beyond))
    slots["verdict"].add(entries.verdict_tag(report.verdict))
    slots["result"].add(text(entries.result(every[-1], report)))
    slots["marks"].add(entries.marks_card(report))
    slots["notes"].add(entries.notes(report))


def _chart(every: Sequence[Moment], beyond: Sequence[Finding]) -> str:
    match = every[-1].match
    rows = []
    for each in every:
        if (progress := each.match.game.progress) is None:
            return ""
        rows.append([progress(each.scene.state, seat) for seat in range(len(match.names))])
    marked = {each.entry.n: "ruling" for each in every if each.entry.ruling}
    marked |= {each.entry.n: _tick(each.findings) for each in every if each.findings}
    if beyond:
        marked[len(rows)] = _tick(beyond)
        rows.append(rows[-1])
    people = match.people
    return race_chart([people.get(name, name) for name in match.names], rows, marked, match.taken_back)


def _tick(found: Sequence[Finding]) -> str:
    return "bad" if any(findings.tone_of(each.verdict) == "bad" for each in found) else "warn"
