"""The parts of a page as HTML. Every word from a game's file passes through `text`."""

from collections.abc import Iterable, Sequence
from html import escape

from eventcore import Match
from eventcore.game import Rule
from eventcore.output import seat_colours, spell, visible


def text(words: object) -> str:
    return escape(visible(str(words)))


def span(kind: str, words: object) -> str:
    return f'<span class="{kind}">{text(words)}</span>'


def paragraph(words: str, kind: str = "aside") -> str:
    return f'<p class="{kind}">{text(words)}</p>'


def link(step: int, html: str) -> str:
    return f'<a href="#move={step}" data-step="{step}">{html}</a>'


def links(items: Iterable[tuple[int, str]]) -> str:
    """A list of links, each a step and its HTML. It is empty without any."""
    rows = "".join(f"<li>{link(step, html)}</li>" for step, html in items)
    return rows and f'<ul class="links scrolls">{rows}</ul>'


def table(titles: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
    """The titles are text and the cells HTML. The first cell of a row names it."""
    head = "".join(f'<th scope="col">{text(title)}</th>' for title in titles)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for first, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def badges(match: Match) -> list[str]:
    """Each seat's number on its colour."""
    return [
        f'<span class="seat" style="background:{colour}" aria-hidden="true">{seat}</span>'
        for seat, colour in enumerate(seat_colours(match.names), 1)
    ]


def seat_labels(match: Match) -> list[str]:
    """Each seat's badge and name."""
    return [f"{badge}<bdi>{text(name)}</bdi>" for badge, name in zip(badges(match), match.names, strict=True)]


def board(drawing: str, match: Match) -> str:
    """The drawing, or else the game's picture as text, if it has either."""
    if drawing:
        return drawing
    picture = "\n".join(map(text, match.picture().split("\n")))
    return picture and f'<pre class="scrolls" tabindex="0">{picture}</pre>'


def standings(match: Match, seats: list[str]) -> str:
    """The table of standings, given the `seat_labels`."""
    held = match.standings()
    facts = list(dict.fromkeys(fact for each in held.values() for fact in each))
    rows = (
        [
            f"{seat} {span('tag', 'has left')}" if name in match.left else seat,
            *(text(spell(each[fact])) if fact in each else "" for fact in facts),
        ]
        for seat, (name, each) in zip(seats, held.items(), strict=True)
    )
    return table(["player", *facts], rows)


def citation(rule: Rule) -> str:
    return f'<span class="rule"><code>{text(rule)}</code>{text(rule.cite().removeprefix(rule))}</span>'
