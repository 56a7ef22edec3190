"""Moves to and from the words of their game."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, takewhile
from typing import Any

from eventcore._base import limits
from eventcore._base.errors import AmbiguousMove, UnreadableMove
from eventcore._base.text import Words, listing, literal, quote, words
from eventcore._log.context import MatchContext
from eventcore.game import Move, each_move, is_open
from eventcore.game._messages import tag_of
from eventcore.game._notation import write_default

# A move as a value, in notation, or as a log has it.
GivenMove = Move | str | Mapping[str, Any]


def write_move(context: MatchContext, move: Move) -> str:
    context = context.of_kind(type(move))
    return context.variant.notation.write(move, context.terms)


def write_offered(context: MatchContext, move: Move) -> str:
    """A move of `legal_moves`. An open one reads `raise <200 to 900>`, with an example if the game's own
    notation differs from the default."""
    if not is_open(move):
        return write_move(context, move)
    text, first = write_default(move, context.terms), next(each_move([move]))
    example = write_move(context, first)
    return text if example == write_default(first, context.terms) else f"{text}, such as {example}"


def meanings(context: MatchContext, state: Any, seat: int, text: str) -> list[Move]:
    """Every move that the text could mean. Raises UnreadableMove if there is none."""
    typed = words(text)
    moves = context.variant.notation.read(state, seat, typed, context.terms) if typed else ()
    if not moves:
        raise UnreadableMove(f"{quote(text)} is no move of {context.game.title}")
    return list(moves)


def as_spelt(context: MatchContext, text: str) -> Move | str:
    """The move that is written just so, or else the text. A log means that move, whatever a record would."""
    every, typed = context.game.all_moves, words(text)
    moves = islice(every(context.variant.initial), limits.LISTED_MOVES) if every else ()
    return next((move for move in moves if words(write_move(context, move)) == typed), text)


def is_partial(text: str) -> bool:
    """Whether a record's move has a `?` for something that was not noted."""
    return "?" in text and "?" in words(text)


def fitting(context: MatchContext, text: str, moves: Iterable[Move]) -> Iterator[Move]:
    """Those of the moves that a partial one fits, such as `? to 4`. Each `?` stands for one word or more."""
    typed = words(text)
    return (move for move in moves if _fits(typed, words(write_move(context, move))))


def may_fit(context: MatchContext, text: str, offered: Move) -> bool:
    """False only if a partial move fits none that an open one stands for, as it begins with another tag."""
    if context.game.notation:
        return True
    noted = takewhile(lambda word: word != "?", words(text))
    return all(map(operator.eq, noted, words(tag_of(type(offered)))))


def _fits(pattern: Words, whole: Words) -> bool:
    ends = {0}
    for word in pattern:
        if word == "?":
            ends = set(range(min(ends, default=len(whole)) + 1, len(whole) + 1))
        else:
            ends = {end + 1 for end in ends if whole[end : end + 1] == (word,)}
    return len(whole) in ends


def check_notation(context: MatchContext, seat: int, text: str, state: Any = None) -> None:
    """Raises UnreadableMove unless a record's text is a move in some position, or may be a part of one."""
    try:
        meanings(context, context.variant.initial if state is None else state, seat, text)
    except UnreadableMove:
        if not is_partial(text):
            raise
        every = context.game.all_moves
        if every and next(fitting(context, text, every(context.variant.initial)), None) is None:
            raise context.terms.no_such(f"move of {context.game.title} that fits", text, ()) from None


def read_move(context: MatchContext, state: Any, seat: int, move: GivenMove) -> Move:
    """The move as a value, legal or not, well typed and naming only what exists. Raises UnreadableMove."""
    if isinstance(move, str):
        found = meanings(context, state, seat, move)
        if len(found) > 1:
            texts = tuple(write_move(context, each) for each in found)
            raise AmbiguousMove(f"{quote(move)} could mean {listing(texts, 'or')}. Write which.", texts)
        move = found[0]
    elif not isinstance(move, Move):
        if not isinstance(move, Mapping):
            raise UnreadableMove(f"{literal(move)} is neither a move nor the text of one.")
        move = context.variant.move_from(move)
    return context.variant.well_formed(move, blanks=context.stream is None)
