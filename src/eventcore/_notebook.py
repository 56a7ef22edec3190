"""A match as a notebook shows it."""

from html import escape

from eventcore._match import Match
from eventcore._text import spell


def notebook_html(match: Match) -> str:
    """The game's drawing, or else its picture and standings."""
    caption = f"<figcaption>{escape(match.narrate())}</figcaption>"
    if drawing := match.drawing():
        return f'<figure style="max-width:30em;margin:0">{drawing}{caption}</figure>'
    rows = "".join(
        f"<tr><th>{escape(name)}</th>"
        + "".join(f"<td>{escape(fact)}: {escape(spell(value))}</td>" for fact, value in facts.items())
        + "</tr>"
        for name, facts in match.standings().items()
    )
    return f"<figure><pre>{escape(match.picture())}</pre><table>{rows}</table>{caption}</figure>"
