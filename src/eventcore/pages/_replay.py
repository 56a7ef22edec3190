"""The page of one game."""

from collections.abc import Iterator, Sequence

from eventcore import Finding, Match, Report
from eventcore.game import Rule
from eventcore.output import Moment, moments
from eventcore.pages import _entries as entries
from eventcore.pages import findings, html, matches
from eventcore.pages._chart import race_chart
from eventcore.pages._page import Page, Slot
from eventcore.pages.html import span, text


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
        entry, told = moment.entry, entries.sentence(moment)
        remarks = report.remarks.get(entry.n, ())
        stamp = matches.stamp(moment)
        asides = (stamp and span("stamp", stamp)) + "".join(span("remark", each) for each in remarks)
        mover = "" if entry.seat is None else badges[entry.seat]
        is_new = moment.heading not in (None, heading)
        heading = moment.heading or heading
        slots["headings"].add(f"<h3>{text(heading)}</h3>" * is_new)
        slots["moves"].add(f'<span class="who">{mover}</span><span class="told">{told}{asides}</span>')
        part = f" {span('part', moment.heading)}" if moment.heading else ""
        slots["name"].add(matches.entry_name(entry) + part)
        slots["told"].add(told)
        slots["status"].add(entries.status(moment, report))
        slots["commentary"].add(entries.commentary(moment, report) + ("" if entry.n else _start(match)))
        slots["faults"].add(entries.callouts(moment.findings, match))
        slots["asides"].add(asides)
        slots["related"].add(
            entries.links((n, entries.entry_mark(every[n])) for n in _related(moment, every))
        )
        slots["rules"].add(html.render(map(findings.citation, _other_rules(moment))))
        slots["board"].add(html.board(moment.drawing(), moment.match))
        slots["standings"].add(entries.standings(moment.match, seats))
    if beyond:
        _add_last_step(slots, beyond, match)
    slots["chart"].add(_chart(every, beyond))
    slots["verdict"].add(entries.verdict_tag(report.verdict))
    slots["result"].add(text(entries.result(every[-1], report)))
    marks = list(entries.marks(every, report))
    title = f"<h2>Findings and rulings {span('part', len(marks))}</h2>"
    slots["marks"].add(title + entries.links(marks) if marks else "")
    notes = report.notes or [findings.NO_PROOF] * (report.verdict == "consistent")
    slots["notes"].add(entries.paragraphs((*notes, *matches.occasion(match), *matches.setup(match))))


def _add_last_step(slots: dict[str, Slot], beyond: Sequence[Finding], match: Match) -> None:
    """Its findings are not the last entry's, which may be sound and another player's."""
    tags = dict.fromkeys(map(entries.finding_tag, beyond))
    told = f"<span>{text(findings.about_a_later_line(beyond))}</span> {' '.join(tags)}"
    slots["moves"].add(f'<span class="who"></span><span class="told">{told}</span>')
    slots["name"].add(findings.place_of(beyond[0], match))
    slots["told"].add(told)
    slots["faults"].add(entries.callouts(beyond, match))
    slots["board"].add(html.board(match.drawing(), match))
    for name in ("headings", "status", "commentary", "asides", "related", "rules"):
        slots[name].add("")


def _start(match: Match) -> str:
    return span("comment", "The game begins from a position.") if match.position else ""


def _other_rules(moment: Moment) -> Iterator[Rule]:
    """The rule behind each of an entry's events, unless a finding cites it already."""
    cited = {each.rule for each in moment.findings}
    rules = dict.fromkeys(getattr(event, "rule", None) for event in moment.entry.events)
    return (rule for rule in rules if isinstance(rule, Rule) and rule not in cited)


def _related(moment: Moment, every: Sequence[Moment]) -> Iterator[int]:
    """The entry that a ruling is about, and the rulings that bear on this one."""
    entry, final = moment.entry, every[-1].match
    if entry.ruling and entry.ruling.entry is not None:
        yield entry.ruling.entry
    yield from moment.rulings
    if moment.taken_back_by is not None:
        yield moment.taken_back_by
    elif moment.match.over and moment.match.winners != final.winners:
        yield from (
            later.n for later in final.entries(after=entry.n, in_force=True) if matches.ends_the_game(later)
        )


def _chart(every: Sequence[Moment], beyond: Sequence[Finding]) -> str:
    match = every[-1].match
    if (progress := match.game.progress) is None:
        return ""
    rows = [[progress(each.scene.state, seat) for seat in range(len(match.names))] for each in every]
    marked = {each.entry.n: "ruling" for each in every if each.entry.ruling}
    marked |= {each.entry.n: _tick(each.findings) for each in every if each.findings}
    if beyond:
        marked[len(rows)] = _tick(beyond)
        rows.append(rows[-1])
    people = match.people
    return race_chart([people.get(name, name) for name in match.names], rows, marked, match.taken_back)


def _tick(found: Sequence[Finding]) -> str:
    return "bad" if any(findings.tone_of(each.verdict) == "bad" for each in found) else "warn"
