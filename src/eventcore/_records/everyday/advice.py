"""What to type in place of words that are no move. The game itself has said what is wrong with them."""

import re

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import quote, slip_of, words
from eventcore._engine.notation import check_notation
from eventcore._log.context import MatchContext
from eventcore._records.notation.checks import how_to_check
from eventcore.game._messages import tag_of

_DASH = re.compile(r"(?<=\w)-(?=\w)")


def advice_on(context: MatchContext, seat: int, text: str) -> str:
    """A sentence to add to the error, with a space before it, or nothing.

    `3-7` is not read as `3 to 7`, as in many games it means from 3 to 7. And talk is not skipped, as it might
    be a move with a slip, without which the next player would seem to be out of turn.
    """
    if _DASH.search(text) and _is_move(context, seat, whole := _DASH.sub(" to ", text)):
        end = f"? to {whole.rpartition(' to ')[2]}"
        other = f", or {quote(end)} if you noted only from where to where" * _is_move(context, seat, end)
        return f" Write {quote(whole)} if that was the move{other}."
    first = text.partition(" ")[0]
    known = [word for kind in context.variant.vocabulary.values() for name in kind for word in name]
    known += map(tag_of, context.game.moves)
    is_talk = not (any(map(str.isdigit, first)) or first in known or slip_of(first, set(known)))
    return f" If this is only talk, begin the line with #.{how_to_check(context, words(text))}" * is_talk


def _is_move(context: MatchContext, seat: int, text: str) -> bool:
    try:
        check_notation(context, seat, text)
    except UnreadableMove:
        return False
    return True
