"""A match as a notebook shows it."""

from collections.abc import Mapping

from eventcore._base.text import spell
from eventcore.game import Fact


def notebook_html(
    sentence: str, drawing: str, picture: str, standings: Mapping[str, Mapping[str, Fact]]
) -> str:
    """The game's drawing, or else its picture and standings, above the last entry in words."""
    from html import escape

    caption = f"<figcaption>{escape(sentence)}</figcaption>"
    if drawing:
        return f'<figure style="max-width:30em;margin:0">{drawing}{caption}</figure>'
    rows = "".join(
        f"<tr><th>{escape(name)}</th>"
        + "".join(f"<td>{escape(fact)}: {escape(spell(value))}</td>" for fact, value in facts.items())
        + "</tr>"
        for name, facts in standings.items()
    )
    return f"<figure><pre>{escape(picture)}</pre><table>{rows}</table>{caption}</figure>"
