"""What `step` does, in less time, for legal moves about which nothing was written down.

Nearly every move is one. These functions ask the same rules and the same driver, and skip what `step` does
for drafts and faults. They never refuse a move: whatever they do not take goes to `step`.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any, NoReturn

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._engine.chance import CompleteEvent, Miss, drive, why_impossible
from eventcore._engine.legality import move_refusal
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.fold import Position
from eventcore._log.history import Log
from eventcore._log.kinds import is_simple_move
from eventcore.game import Draw, Event, Move, Roll, Step
from eventcore.game._messages import fields_of, is_secret, items_of


def after_legal_move(log: Log, seat: int, move: Move) -> Log:
    """The seeded log after a move that `legal_moves` has just given to the seat whose turn it is."""
    context, before = log.context, log.position
    if type(move) not in context.variant.only_names:
        context.variant.logged_moves[False][move]  # Raises UnreadableMove if no log could hold it.
    state, events, draws, _ = drive(context, before.state, seat, move, before.draws)
    position = Position(state, draws, None, None, before.take_back, before.left)
    return log.add_simple_moves((Entry(n=log.version + 1, seat=seat, move=move, events=events),), position)


def after_simple_moves(log: Log, members: Sequence[Any]) -> Log:
    """The log after the leading members of a batch that are legal moves and no more. They must fit its page.

    With a seed, they are entries that have the events which it gives. Without one, they are the steps of a
    game's own format, for a deal that is given whole or for moves that call for no chance.
    """
    context, position, seeded = log.context, log.position, log.context.stream is not None
    if log.version < 0:
        return _after_whole_deal(log, members[0]) if type(members[0]) is Step else log
    if position.halted is not None or position.ending is not None:
        return log
    is_bare, answer, complete = (
        (is_simple_move, None, None) if seeded else (_is_bare, _unanswered, _if_whole(context))
    )
    to_move, well_formed = context.game.to_move, context.variant.logged_moves[False]
    state, draws, entries = position.state, position.draws, list[Entry]()
    try:
        for n, member in enumerate(members, log.version + 1):
            if not is_bare(member):
                break
            seat, move = member.seat, well_formed[member.move]
            if seat not in to_move(state) or move_refusal(context, state, seat, move):
                break
            after, events, drawn, miss = drive(context, state, seat, move, draws, answer, complete)
            if events != member.events if seeded else miss:
                break
            state, draws = after, drawn
            entries.append(member if seeded else Entry(n=n, seat=seat, move=move, events=events))
    except UnreadableMove:
        pass
    return (
        log.add_simple_moves(tuple(entries), replace(position, state=state, draws=draws)) if entries else log
    )


def _after_whole_deal(log: Log, step: Step) -> Log:
    """The log after its set-up, if the step has just the cards that are dealt."""
    context, hands = log.context, {seat: deque(cards) for seat, cards in (step.draws or {}).items()}

    def answer(state: Any, call: Draw | Roll) -> tuple[Any, ...]:
        card = hand.popleft() if (hand := hands.get(call.seat)) else None
        if not (card and is_secret(call.event)) or why_impossible(context, state, call, card):
            _unanswered(state, call)
        return call.event, call.seat, card

    try:
        state, events, draws, miss = drive(
            context, context.initial, None, None, 0, answer, _if_whole(context)
        )
    except UnreadableMove:
        return log
    if miss or step.reveals or any(hands.values()):
        return log
    return log.add(Entry(n=0, events=events), Position(state, draws))


def _is_bare(member: object) -> bool:
    return type(member) is Step and member.move is not None and not (member.draws or member.reveals)


def _unanswered(state: Any, call: object) -> NoReturn:
    raise Miss("Nothing was noted.")


def _if_whole(context: MatchContext) -> CompleteEvent:
    """A function that gives an event back, unless it lacks a secret."""
    secretive = context.variant.secretive

    def complete(state: Any, event: Event) -> Event:
        if type(event) in secretive and _lacks_a_secret(event):
            _unanswered(state, event)
        return event

    return complete


def _lacks_a_secret(event: Event) -> bool:
    fields = (field for field in fields_of(type(event)) if field.disclosed or field.seen_by is not None)
    return any(None in items_of(getattr(event, field.name)) for field in fields)
