"""Judges one move: game over, then turn, then the game's own rules. Play and validation share this."""

from string import Formatter
from typing import Any

from eventcore._errors import AmbiguousMove, UnreadableMove
from eventcore._log.header import Frame
from eventcore._log.history import Position
from eventcore._text import listing, quote, words
from eventcore.game import Move, Refusal, Steps
from eventcore.game._rules import GAME_OVER, TURN_ORDER


def seats_to_move(frame: Frame, position: Position) -> tuple[int, ...]:
    return frame.game.to_move(position.state) if position.ending is None else ()


def refuse_turn(frame: Frame, position: Position, seat: int) -> Refusal | None:
    to_move = seats_to_move(frame, position)
    if seat in to_move:
        return None
    if to_move:
        refusal = TURN_ORDER.refuse("{player} cannot move: the turn is with {to_move:name}.", to_move=to_move)
    else:
        refusal = GAME_OVER.refuse("{player} cannot move: the game is over.")
    return tell(frame, refusal, seat)


def refuse_move(frame: Frame, state: Any, seat: int, move: Move) -> Refusal | None:
    refusal = frame.game.check(state, seat, move)
    if refusal is None:
        return None
    allowed = tuple(write_move(frame, legal) for legal in frame.game.legal_moves(state, seat))
    return tell(frame, refusal, seat, allowed)


def tell(frame: Frame, refusal: Refusal, seat: int, allowed: tuple[str, ...] = ()) -> Refusal:
    """A game's refusal, with names in place of seats."""
    rule, names = refusal.rule, frame.names
    message = frame.terms.fill(refusal.message, {"player": names[seat], **refusal.facts})
    if rule.stand_in and frame.rulebook.stand_in:
        message = f"{message} {rule.stand_in}"
    facts = dict(refusal.facts)
    for _, key, style, _ in Formatter().parse(refusal.message):
        if key and style and style.startswith("name") and (seats := refusal.facts[key]) is not None:
            facts[key] = names[seats] if isinstance(seats, int) else tuple(names[each] for each in seats)
    return Refusal(rule, facts, message, allowed)


def write_move(frame: Frame, move: Move) -> str:
    return frame.rulebook.notation.write(move, frame.terms)


def meanings(frame: Frame, state: Any, seat: int, text: str) -> list[Move]:
    """Every move that the text could mean. Raises UnreadableMove if there is none."""
    typed = words(text)
    moves = frame.rulebook.notation.read(state, seat, typed, frame.terms) if typed else ()
    if not moves:
        raise UnreadableMove(f"{quote(text)} is no move of {frame.game.title}")
    return list(moves)


def read_move(frame: Frame, state: Any, seat: int, move: Move | str) -> Move:
    """The move, from its notation if need be, well typed and naming only what exists."""
    if isinstance(move, str):
        found = meanings(frame, state, seat, move)
        if len(found) > 1:
            texts = tuple(write_move(frame, each) for each in found)
            raise AmbiguousMove(f"{quote(move)} could mean {listing(texts, 'or')}. Write which.", texts)
        move = found[0]
    elif not isinstance(move, Move):
        raise UnreadableMove(f"{quote(repr(move))} is neither a move nor the notation of one.")
    return frame.rulebook.vet(move, blanks=frame.stream is None)


def steps_of(frame: Frame, state: Any, seat: int | None, move: Move | None) -> Steps[Any]:
    """The consequences of a move or, without a seat, of the set-up, which a game may do without."""
    if seat is not None:
        yield from frame.game.decide(state, seat, move)
    elif frame.game.deal:
        yield from frame.game.deal(state)
