"""The page of two games, side by side."""

from collections import deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from eventcore import Difference, Entry, Match, Report
from eventcore._audit.diff import standings_changes
from eventcore.output import Moment, moments
from eventcore.pages import differences, entries, html, matches
from eventcore.pages._page import Page, Slot
from eventcore.pages.html import span, text

# An entry of each game, or None for one that lacks it.
_Pair = tuple[int | None, int | None]


def diff_page(difference: Difference, labels: tuple[str, str], reports: Sequence[Report]) -> str:
    """The entries in force of both games, side by side. The page opens where they first differ.

    The `reports` on the files give the findings their lines.
    """
    a, b = difference.matches
    pairs = list(_pairs(a, b, difference))
    causes = {(each.a, each.b): differences.CAUSES[each.cause] for each in difference.differences}
    differing = [step for step, pair in enumerate(pairs) if pair in causes]
    parting = min(differing, default=0) if difference.parted_at else None
    tags = ["" for _ in pairs]
    for step in differing:
        tags[step] = " " + span("tag differs", "they part here" if step == parting else "differs")
    page = Page()
    slots = page.viewpoint("all", "Everything")
    columns, numbers = [], list(zip(*pairs, strict=True))
    for index, (side, report) in enumerate(zip("ab", reports, strict=True)):
        for name in ("label", "title"):
            slots[f"{name}-{side}"].add(text(labels[index]))
        columns.append(_fill_side(slots, side, report, numbers[index], tags))
    rows = [left + right for left, right in zip(*columns, strict=True)]
    for row in rows:
        slots["moves"].add(row)
    slots["headings"].add("")
    listed = ((step, span("cause", causes[pairs[step]]) + rows[step]) for step in differing)
    count = matches.counted(len(differing), "difference")
    slots["differences"].add(f"<h2>{count}</h2>{_heads(labels)}{entries.links(listed)}" if differing else "")
    slots["heads"].add(_heads(labels))
    if parting is not None and difference.cause != "header":
        # A row may lack one game's entry, and the table is about the two boards of the row.
        shown = (_shown_at(parting, match, column) for match, column in zip((a, b), numbers, strict=True))
        difference = replace(difference, changes=standings_changes(*shown))
    slots["changes"].add(html.render(differences.changes(difference)))
    title = " and ".join(dict.fromkeys((a.game.title, b.game.title)))
    summary = text(differences.summary(difference)[0])
    heading = (
        f"<h1>{text(title)}: two games compared</h1>"
        f'<p class="subtitle">{summary if parting is None else entries.link(parting, summary)}</p>'
        + entries.paragraphs(difference.notes, "subtitle")
    )
    return page.render("diff", title=" and ".join(labels), heading=heading, start=parting or 0)


def _shown_at(step: int, match: Match, numbers: Sequence[int | None]) -> Match:
    """The position on one game's board at that row."""
    played = (n for n in numbers[: step + 1] if n is not None and not _is_about_an_entry(match.entry(n)))
    return match.at(max(played, default=0))


def _pairs(a: Match, b: Match, difference: Difference) -> Iterator[_Pair]:
    """The entries in force as `diff` aligns them. It pairs no ruling about an earlier entry."""
    ours, theirs = deque(a.entries(in_force=True)), deque(b.entries(in_force=True))
    only_ours = {each.a for each in difference.differences if each.b is None}
    only_theirs = {each.b for each in difference.differences if each.a is None}
    while ours or theirs:
        if ours and (not theirs or ours[0].n in only_ours or _is_about_an_entry(ours[0])):
            yield ours.popleft().n, None
        elif not ours or theirs[0].n in only_theirs or _is_about_an_entry(theirs[0]):
            yield None, theirs.popleft().n
        else:
            yield ours.popleft().n, theirs.popleft().n


def _is_about_an_entry(entry: Entry) -> bool:
    return entry.ruling is not None and entry.ruling.entry is not None


def _fill_side(
    slots: dict[str, Slot], side: str, report: Report, numbers: Sequence[int | None], tags: Sequence[str]
) -> list[str]:
    """Adds one game's steps, and gives its cell of each row. Where it lacks an entry, its board stays."""
    every = list(moments(report))
    match, moment, cells = every[-1].match, every[0], []
    seats = entries.seat_labels(match)
    for n, tag in zip(numbers, tags, strict=True):
        if n is None:
            told = span("aside", "No more moves." if moment is every[-1] else "Nothing here.")
            name = commentary = faults = ""
        else:
            own = every[n]
            # A note among moves that were taken back stays in force, but its position does not.
            if not (own.entry.ruling and any(first <= n <= last for first, last in match.taken_back)):
                moment = own
            name, told = matches.entry_name(own.entry), entries.sentence(own) + tag
            commentary, faults = entries.commentary(own, report), entries.callouts(own.findings, match)
        cells.append(
            f'<span class="cell"><b>{"" if n is None else n}</b><span class="told">{told}</span></span>'
        )
        slots[f"name-{side}"].add(name or "\N{EN DASH}")
        slots[f"told-{side}"].add(told)
        slots[f"commentary-{side}"].add(commentary)
        slots[f"faults-{side}"].add(faults)
        slots[f"status-{side}"].add(entries.status(moment, report))
        drawing = moment.drawing() if moment.entry.n == n else moment.match.drawing()
        slots[f"board-{side}"].add(html.board(drawing, moment.match))
        slots[f"standings-{side}"].add(entries.standings(moment.match, seats))
    slots[f"verdict-{side}"].add(entries.verdict_tag(report.verdict))
    slots[f"notes-{side}"].add(_notes(report, every, numbers))
    return cells


def _notes(report: Report, every: Sequence[Moment], numbers: Sequence[int | None]) -> str:
    """How a game ends, what was taken back, and its findings and rulings: as links, where they have a row."""
    match, steps = every[-1].match, {n: step for step, n in enumerate(numbers)}
    lines = [f"At the end: {entries.result(every[-1], report)}", *differences.moves_taken_back(match)]
    marks = "".join(
        f"<li>{entries.link(steps[n], mark) if n in steps else f'<div>{mark}</div>'}</li>"
        for n, mark in entries.marks(report)
    )
    return (
        entries.paragraphs(lines, "ending")
        + (marks and f'<ul class="links scrolls" tabindex="0">{marks}</ul>')
        + entries.paragraphs((*matches.occasion(match), *matches.setup(match)))
    )


def _heads(labels: tuple[str, str]) -> str:
    heads = (
        f"<span>{span('seat', side)}<bdi>{text(label)}</bdi></span>"
        for side, label in zip(differences.SIDES, labels, strict=True)
    )
    return f'<div class="heads">{"".join(heads)}</div>'
