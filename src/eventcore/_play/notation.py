"""Moves to and from the words of their game."""

from typing import Any

from eventcore._base.errors import AmbiguousMove, UnreadableMove
from eventcore._base.text import listing, quote, words
from eventcore._log.context import MatchContext
from eventcore.game import Move


def write_move(context: MatchContext, move: Move) -> str:
    return context.variant.notation.write(move, context.terms)


def meanings(context: MatchContext, state: Any, seat: int, text: str) -> list[Move]:
    """Every move that the text could mean. Raises UnreadableMove if there is none."""
    typed = words(text)
    moves = context.variant.notation.read(state, seat, typed, context.terms) if typed else ()
    if not moves:
        raise UnreadableMove(f"{quote(text)} is no move of {context.game.title}")
    return list(moves)


def read_move(context: MatchContext, state: Any, seat: int, move: Move | str) -> Move:
    """The move, from its notation if need be, well typed and naming only what exists."""
    if isinstance(move, str):
        found = meanings(context, state, seat, move)
        if len(found) > 1:
            texts = tuple(write_move(context, each) for each in found)
            raise AmbiguousMove(f"{quote(move)} could mean {listing(texts, 'or')}. Write which.", texts)
        move = found[0]
    elif not isinstance(move, Move):
        raise UnreadableMove(f"{quote(repr(move))} is neither a move nor the notation of one.")
    return context.variant.well_formed(move, blanks=context.stream is None)
