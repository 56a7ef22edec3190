"""The parts of a page as HTML. Every word from a game's file passes through `text`."""

from collections.abc import Iterable, Sequence
from html import escape

from eventcore import Match
from eventcore.game import Rule
from eventcore.output import seat_colours, spell, visible
from eventcore_tools.console.wording import chosen_options, state_of_play


def text(words: object) -> str:
    return escape(visible(str(words)))


def span(kind: str, words: object) -> str:
    return f'<span class="{kind}">{text(words)}</span>'


def paragraph(words: str, kind: str = "aside") -> str:
    return f'<p class="{kind}">{text(words)}</p>'


def link(step: int, html: str) -> str:
    return f'<a href="#move={step}" data-step="{step}">{html}</a>'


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


def board(match: Match) -> str:
    """The game's drawing, or else its picture as text, if it has either."""
    if drawing := match.drawing():
        return drawing
    picture = "\n".join(map(text, match.picture().split("\n")))
    return picture and f'<pre tabindex="0">{picture}</pre>'


def standings(match: Match, seats: list[str]) -> str:
    """The table of standings, given the `seat_labels`."""
    held = list(match.standings().values())
    facts = list(dict.fromkeys(fact for each in held for fact in each))
    rows = (
        [seat, *(text(spell(each[fact])) if fact in each else "" for fact in facts)]
        for seat, each in zip(seats, held, strict=True)
    )
    return table(["player", *facts], rows)


def status(match: Match) -> str:
    return paragraph(state_of_play(match), "status")


def sentence(match: Match, n: int) -> str:
    # Each clause gets its own span, because a page stores equal spans only once and most clauses recur.
    return "; ".join(f"<span>{text(clause)}</span>" for clause in match.narrate(n).split("; "))


def entry_name(match: Match, n: int) -> str:
    return "Set-up" if n == 0 else f"{'Ruling' if match.entry(n).ruling else 'Move'} {n}"


def citation(rule: Rule) -> str:
    return f'<span class="rule"><code>{text(rule)}</code>{text(rule.cite().removeprefix(rule))}</span>'


def rules(match: Match, n: int) -> str:
    """The rule behind each of an entry's events."""
    cited = dict.fromkeys(getattr(event, "rule", None) for event in match.entry(n).events)
    return "".join(citation(rule) for rule in cited if isinstance(rule, Rule))


def setup_notes(match: Match) -> str:
    """The options that are not the defaults, and what is made up about the components."""
    chosen = chosen_options(match.game, sorted(match.options.items()))
    notes = (f"Options: {', '.join(chosen)}." if chosen else None, match.stand_in)
    return "".join(paragraph(note) for note in notes if note)
