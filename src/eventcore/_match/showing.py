"""A match for a client that knows no rule of the game: as plain values, or as a notebook shows it."""

from typing import Any

from eventcore._base.json import plain_copy
from eventcore._base.text import spell
from eventcore._match.queries import MatchQueries


def plain_position(match: MatchQueries[Any]) -> dict[str, Any]:
    # What a view could list for another seat are the moves of every hand that it may hold.
    mover = match.viewer if match.is_view else match.turn
    moves = [] if mover is None else match.legal_moves(mover)
    members = {
        "game": match.game.id,
        "players": match.players,
        "options": match.options,
        "keys": match.keys,
        "viewer": match.viewer,
        "version": match.version,
        "hash": match.entry(match.version).hash,
        "over": match.over,
        "result_open": match.result_open,
        "winners": match.winners,
        "scores": match.scores,
        "left": match.left,
        "position": match.position,
        "turn": match.turn,
        "to_move": match.to_move,
        "legal_moves": [{"text": match.format_move(move), "move": move} for move in moves],
        "standings": match.standings(),
    }
    return plain_copy(members)


def notebook_html(match: MatchQueries[Any]) -> str:
    """The game's drawing, or else its picture and standings, above the last entry in words."""
    from html import escape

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
