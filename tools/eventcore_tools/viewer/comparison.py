"""The page of two games, side by side."""

from itertools import zip_longest

from eventcore import Difference, Match
from eventcore.output import spell
from eventcore_tools.console.wording import after_shared, what_changed
from eventcore_tools.viewer import markup
from eventcore_tools.viewer.markup import paragraph, span, text
from eventcore_tools.viewer.page import Page

# An entry of each game, or None for one that has no more.
_Pair = tuple[int | None, int | None]


def diff_page(a: Match, b: Match, difference: Difference, labels: tuple[str, str]) -> str:
    """Both games side by side, without moves that were taken back. The page opens where they first differ."""
    pairs: list[_Pair] = list(zip_longest(_in_force(a), _in_force(b)))
    parting = next((step for step, pair in enumerate(pairs) if pair == difference.parted_at), None)
    page = Page()
    slots = page.viewpoint("all", "Everything")
    sides = [(side, match, markup.seat_labels(match)) for side, match in zip("ab", (a, b), strict=True)]
    for step, pair in enumerate(pairs):
        mark = span("tag fault", "they part here") * (step == parting)
        cells = ""
        for (side, match, seats), n in zip(sides, pair, strict=True):
            position = match if n is None else match.at(n)
            told = span("aside", "No more moves.") if n is None else markup.sentence(match, n)
            cells += f'<span class="told">{told}{mark}</span>'
            slots[f"name-{side}"].add("The end" if n is None else markup.entry_name(match, n))
            slots[f"told-{side}"].add(told + mark)
            slots[f"status-{side}"].add(markup.status(position))
            slots[f"board-{side}"].add(markup.board(position))
            slots[f"standings-{side}"].add(markup.standings(position, seats))
        slots["moves"].add(cells)
    for (side, match, _), label in zip(sides, labels, strict=True):
        slots[f"label-{side}"].add(text(label))
        slots[f"notes-{side}"].add(markup.setup_notes(match))
    slots["changes"].add(_changes(difference))
    title = " and ".join(dict.fromkeys((a.game.title, b.game.title)))
    heading = f"<h1>{text(title)}: two games compared</h1>{_summary(difference, parting)}"
    return page.render("diff", title=" and ".join(labels), heading=heading, start=parting or 0)


def _in_force(match: Match) -> list[int]:
    """The entries that `diff` pairs up: none that was taken back, and no ruling about an earlier entry."""
    return [e.n for e in match.entries(in_force=True) if not e.ruling or e.ruling.entry is None]


def _summary(difference: Difference, parting: int | None) -> str:
    notes = "".join(paragraph(note, "subtitle") for note in difference.notes)
    if parting is None:
        same = (
            "They are the same game." if difference.same else "The play is the same, but the headers differ."
        )
        return paragraph(same, "subtitle") + notes
    link = markup.link(parting, after_shared(difference) if parting else "at the set-up")
    return f'<p class="subtitle">They part {link}.</p>{notes}'


def _changes(difference: Difference) -> str:
    parts = {
        "The headers": difference.header,
        "Where they part": difference.changes,
        "Where they end": difference.changes_at_end,
    }
    return "".join(
        markup.table(
            (title, "A", "B"),
            (
                [
                    text(what_changed(change)),
                    *(text("none" if value is None else spell(value)) for value in (change.a, change.b)),
                ]
                for change in changes
            ),
        )
        for title, changes in parts.items()
        if changes
    )
