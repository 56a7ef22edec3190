"""The tuned path for a game's own format: the steps of a transcript that have nothing wrong or unseen."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._log.entries import Entry, seal_all
from eventcore._log.history import Log
from eventcore._log.variant import Variant
from eventcore._play.drivers import steps_of
from eventcore.game import Draw, Event, Game, NoSuchCard, Roll, Step, Steps
from eventcore.game._messages import fields_of, is_secret, items_of


class _NotPlain(Exception):
    pass


def accept_plain(log: Log, steps: Sequence[Step]) -> Log:
    """The log with the leading steps that are legal, and have just the draws that the rules call for.

    It finds no fault: it stops at the first step that needs a closer look, and leaves that to the referee.
    The steps must fit the log's last page.
    """
    context, position = log.context, log.position
    game, variant = context.game, context.variant
    to_move, check, decide = game.to_move, game.check, game.decide
    moves, disclosed = variant.logged_moves[False], _disclosed_fields(game)
    state, draws, entries = position.state, position.draws, list[Entry]()
    try:
        for n, step in enumerate(steps, log.version + 1):
            seat, move = step.seat, step.move
            if seat is None and move is None and not n:
                run = steps_of(context, state, None, None)
            elif move is not None and seat in to_move(state) and check(state, seat, moves[move]) is None:
                run = decide(state, seat, move)
            else:
                break
            if step.reveals:
                break
            state, events, drawn = _run(variant, disclosed, run, state, step.draws)
            draws += drawn
            entries.append(Entry(n=n, seat=seat, move=move, events=events))
    except (_NotPlain, UnreadableMove, NoSuchCard):
        pass
    if not entries:
        return log
    seal_all(entries, context.key, log.head)
    return log.add(tuple(entries), replace(position, state=state, draws=draws))


def _run(
    variant: Variant,
    disclosed: Mapping[type, Sequence[str]],
    steps: Steps[Any],
    state: Any,
    draws: Mapping[int, Sequence[str]] | None,
) -> tuple[Any, tuple[Event, ...], int]:
    """As `run_seeded`, with the cards that were written down."""
    left = {seat: list(reversed(cards)) for seat, cards in draws.items()} if draws else {}
    events: tuple[Event, ...] = ()
    plans, drawn = variant.plans, 0
    states: list[Any] = [None]
    step: Any
    for step in map(steps.send, states):
        kind = type(step)
        if kind is Draw:
            cards = left.get(step.seat)
            if not (cards and _is_secret(step.event) and state.cards.may_hold(step.pile, cards[-1])):
                raise _NotPlain
            plan = plans[step.event, step.seat, cards.pop()]
            step, drawn = plan.event, drawn + 1
        elif kind is Roll or (kind in disclosed and _lacks_a_value(step, disclosed[kind])):
            raise _NotPlain
        else:
            plan = plans[step]
        if plan.transfer is not None:
            state = replace(state, cards=state.cards._move_prepared(plan.transfer))
        if plan.reducer is not None:
            state = plan.reducer(state, step)
        events += (step,)
        states.append(state)
    if left and any(left.values()):
        raise _NotPlain
    return state, events, drawn


def _lacks_a_value(event: Event, fields: Sequence[str]) -> bool:
    return any(None in items_of(getattr(event, name)) for name in fields)


_is_secret = cache(is_secret)


@cache
def _disclosed_fields(game: Game[Any]) -> dict[type, list[str]]:
    kinds: Sequence[Any] = game.events
    fields = {kind: [field.name for field in fields_of(kind) if field.disclosed] for kind in kinds}
    return {kind: names for kind, names in fields.items() if names}
