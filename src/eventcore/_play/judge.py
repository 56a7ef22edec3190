"""The one judge of a move: game over, then the turn, then the game's own rules.

Every refusal in play, validation and `explain` is made here, so they cannot disagree. For speed, some moves
pass without coming here: one that `legal_moves` has just given to `Match.play`, and those that the
validator's fast paths find legal. A fast path never refuses a move, but leaves it to this judge.
"""

from collections.abc import Callable
from itertools import islice
from string import Formatter
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UnreadableMove
from eventcore._log.context import MatchContext
from eventcore._log.history import Position
from eventcore._play.notation import GivenMove, read_move, write_move
from eventcore.game import Game, Move, Refusal
from eventcore.game._game import side_of
from eventcore.game._rules import GAME_OVER, LEAVING, TURN_ORDER, IllegalMove


def judge(
    context: MatchContext,
    position: Position,
    seat: int,
    move: Any,
    on_fault: Callable[[Refusal], None] | None = None,
) -> Move:
    """The move, in whichever way it is given, as a well-formed value. Raises UnreadableMove.

    A fault raises IllegalMove, or goes to `on_fault`: if that returns, the move is taken as played and
    judging goes on. The turn comes first, because what a move's words mean may depend on the position.
    """
    game, state = context.game, position.state
    out_of_turn = position.ending is not None or seat not in game.to_move(state)
    if out_of_turn and not _needs_no_turn(context, position, seat, move):
        _fault(context, position, seat, _out_of_turn(context, position, seat), on_fault)
    known = read_move(context, state, seat, move)
    if (refusal := game.check(state, seat, known)) is not None:
        _fault(context, position, seat, refusal, on_fault)
    return known


def first_fault(context: MatchContext, position: Position, seat: int, move: GivenMove) -> Refusal | None:
    """Why the move is illegal, or None. Raises UnreadableMove."""
    try:
        judge(context, position, seat, move)
    except IllegalMove as error:
        return error.refusal
    return None


def all_faults(context: MatchContext, position: Position, seat: int, move: Move) -> list[Refusal]:
    """The fault of the turn and the fault of the move itself, as far as there are any."""
    faults: list[Refusal] = []
    judge(context, position, seat, move, faults.append)
    return faults


def leaving_fault(context: MatchContext, position: Position, seat: int) -> Refusal | None:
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


def allowed_instead(
    context: MatchContext, position: Position, seat: int, refusal: Refusal
) -> tuple[str, ...]:
    """The moves that the seat could have made, in notation; none if it was not its turn."""
    if refusal.rule in (TURN_ORDER, GAME_OVER):
        return ()
    legal = context.game.legal_moves(position.state, seat)
    return tuple(write_move(context, move) for move in islice(legal, limits.LISTED_MOVES))


def _fault(
    context: MatchContext,
    position: Position,
    seat: int,
    refusal: Refusal,
    on_fault: Callable[[Refusal], None] | None,
) -> None:
    refusal = _with_names(context, refusal, seat)
    if on_fault is None:
        raise IllegalMove(replace(refusal, allowed=allowed_instead(context, position, seat, refusal)))
    on_fault(refusal)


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
