"""Whether a move may be made: first the game's end and the turn, and then the game's own rules."""

from itertools import islice
from string import Formatter
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._engine.notation import GivenMove, read_move, write_offered
from eventcore._log.context import MatchContext
from eventcore._log.fold import Position
from eventcore.game import Game, Move, Refusal
from eventcore.game._game import side_of
from eventcore.game._rules import CLAIM, DRAW, EVENTS, GAME_OVER, LEAVING, TURN_ORDER


def turn_refusal(context: MatchContext, position: Position, seat: int, move: GivenMove) -> Refusal | None:
    """Why it is not for that seat to move, or None. The move need not be readable."""
    if position.ending is None and seat in context.game.to_move(position.state):
        return None
    if _needs_no_turn(context, position, seat, move):
        return None
    return _with_names(context, _out_of_turn(context, position, seat), seat)


def move_refusal(context: MatchContext, state: object, seat: int, move: Move) -> Refusal | None:
    """Why the game's own rules refuse the move, or None. The engine calls a game's `check` only here."""
    check = context.game.check
    refusal = check(state, seat, move)
    return None if refusal is None else _with_names(context, refusal, seat)


def first_refusal(context: MatchContext, position: Position, seat: int, move: GivenMove) -> Refusal | None:
    """Why the move is illegal, or None, without playing it. Raises UnreadableMove."""
    return turn_refusal(context, position, seat, move) or move_refusal(
        context, position.state, seat, read_move(context, position.state, seat, move)
    )


def leaving_refusal(context: MatchContext, position: Position, seat: int) -> Refusal | None:
    """Why that player cannot leave, or None. It need not be their turn."""
    if not seats_to_move(context, position):
        refusal = GAME_OVER.refuse("{player} cannot leave: the game is over.")
    elif seat in position.left:
        refusal = TURN_ORDER.refuse("{player} has left already.", has_left=True)
    elif context.game.leave is None and context.variant.players - len(position.left) > 2:
        refusal = LEAVING.refuse(
            "{player} cannot leave: this game does not say how the others play on. "
            "A judge can award or abandon it."
        )
    elif _leaves_only_a_partner(context, position, seat):
        refusal = LEAVING.refuse(
            "{player} cannot leave: only a partner would be left, with nobody to win against. "
            "A judge can abandon the game."
        )
    else:
        return None
    return _with_names(context, refusal, seat)


def _leaves_only_a_partner(context: MatchContext, position: Position, seat: int) -> bool:
    """Whether all the players are of one side, and two of them are still there."""
    players = context.variant.players
    return players - len(position.left) == 2 and len(side_of(context.game, position.state, seat)) == players


def can_stand(game: Game[Any], refusal: Refusal) -> bool:
    """Whether play can go on after a move with that fault."""
    if refusal.rule == TURN_ORDER:
        return game.out_of_turn_can_stand and not refusal.facts.get("has_left")
    return refusal.rule.can_stand


def seats_to_move(context: MatchContext, position: Position) -> tuple[int, ...]:
    return context.game.to_move(position.state) if position.ending is None else ()


def winners_of(context: MatchContext, position: Position) -> tuple[int, ...]:
    """The seats that have won, by the rules or by a ruling. There are none while the game goes on."""
    if position.ending is not None:
        return position.ending
    return () if context.game.to_move(position.state) else context.game.winners(position.state)


def with_allowed(context: MatchContext, position: Position, seat: int, refusal: Refusal) -> Refusal:
    """The refusal with the moves that the seat could have made, if it is about the move itself."""
    if refusal.rule in (TURN_ORDER, GAME_OVER, LEAVING, DRAW, CLAIM, EVENTS):
        return refusal
    legal = islice(context.game.legal_moves(position.state, seat), limits.LISTED_MOVES)
    return replace(refusal, allowed=tuple(write_offered(context, move) for move in legal))


def _needs_no_turn(context: MatchContext, position: Position, seat: int, move: GivenMove) -> bool:
    if not context.game.any_time or seat in position.left or not seats_to_move(context, position):
        return False
    try:
        return isinstance(read_move(context, position.state, seat, move), context.game.any_time)
    except UnreadableMove:
        return False


def _out_of_turn(context: MatchContext, position: Position, seat: int) -> Refusal:
    if not (to_move := seats_to_move(context, position)):
        return GAME_OVER.refuse("{player} cannot move: the game is over.")
    if seat in position.left:
        return TURN_ORDER.refuse("{player} has left the game.", has_left=True)
    refusal = TURN_ORDER.refuse("{player} cannot move: the turn is with {to_move:name}.", to_move=to_move)
    if context.game.why_turn is None:
        return refusal
    why = context.game.why_turn(position.state)
    told = context.terms.fill(why.message, why.facts).replace("{", "{{").replace("}", "}}")
    return replace(refusal, message=f"{refusal.message} {told}", because=why.rule)


def _with_names(context: MatchContext, refusal: Refusal, seat: int) -> Refusal:
    """A game's refusal, with names in place of seats."""
    names = context.names
    message = context.terms.fill(refusal.message, {"player": names[seat], **refusal.facts})
    facts = dict(refusal.facts)
    for _, key, style, _ in Formatter().parse(refusal.message):
        if key and style and style.startswith("name") and (seats := refusal.facts[key]) is not None:
            facts[key] = names[seats] if isinstance(seats, int) else tuple(names[each] for each in seats)
    return replace(refusal, facts=facts, message=message)
