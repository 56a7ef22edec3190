"""Revision 1, by which its logs are still judged. It departs from the Laws in three ways.

Passes are never cancelled, a lead out of turn is accepted even at the last trick, and only the claimer's
opponents may contest a claim, in their turn.
"""

from contextlib import suppress

from msgspec.structs import replace

from eventcore.game import Game, Reducers, Refusal, Rule, Seat, Steps

from . import rules
from .components import winner_of
from .events import AnyMove, Claim, Contest, PassesCancelled, Swap, WonTrick
from .rulebook import AUCTION, CLAIM, LEAD
from .state import Table

_OLD_RULINGS = {
    AUCTION: "a call out of turn is taken as accepted (Law 29), and the next is from the caller's left.",
    LEAD: "a lead out of turn, or from the wrong one of declarer's hands, is taken as accepted (Law 53).",
    CLAIM: "a claim names the side's total, either opponent answers it, and play goes on if it is contested.",
}


def game_from(second: Game[Table]) -> Game[Table]:
    reducers = {event: each for event, each in second.evolve.table.items() if event is not PassesCancelled}
    return replace(
        second,
        revision=1,
        rules=tuple(map(_as_worded, second.rules)),
        any_time=(Claim, Swap),
        check=_check,
        decide=_decide,
        evolve=Reducers(reducers),
    )


def _as_worded(rule: Rule) -> Rule:
    if rule not in _OLD_RULINGS:
        return rule
    return Rule(rule.id, rule.text, section=rule.section, ruling=_OLD_RULINGS[rule], can_stand=rule.can_stand)


def _check(table: Table, seat: Seat, move: AnyMove) -> Refusal | None:
    return rules.check_agreement(table, seat) if isinstance(move, Contest) else rules.check(table, seat, move)


def _decide(table: Table, seat: Seat, move: AnyMove) -> Steps[Table]:
    steps = rules.decide(table, seat, move)
    with suppress(StopIteration):
        event = next(steps)
        while True:
            if isinstance(event, WonTrick) and table.contract:
                event = WonTrick(winner_of(table.trick, table.contract.strain))
            if not isinstance(event, PassesCancelled):
                table = yield event
            event = steps.send(table)
