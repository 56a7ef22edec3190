"""Plays a move whose notes may have a card too many or too few."""

from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from msgspec import Struct

from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD
from eventcore._play.outcomes import Placed, Trial, run_as_written
from eventcore.game import Chance, Move
from eventcore.game._defaults import piles_of
from eventcore.game._messages import fields_of, is_secret
from eventcore.game._unfollowed import follows_cards, losing_track

# Nobody draws more cards too many than this. It is a fault of the file, and accuses nobody.
_MOST_TOO_MANY = 100


class Misdraw(Struct, frozen=True):
    seat: int
    line: int
    message: str


class Playing(Struct, frozen=True):
    """A trial, and the misdraw in it. The notes are `as_played` if the events hold all of their outcomes."""

    trial: Trial
    misdraw: Misdraw | None = None
    as_played: bool = True


def play_as_noted(
    context: MatchContext, state: Any, seat: int | None, move: Move | None, outcomes: Sequence[Placed]
) -> Playing:
    """Like `run_as_written`. After a misdraw, the move is played without following the cards."""
    trial = run_as_written(context, state, seat, move, outcomes)
    if not (trial.unused or trial.skipped) or piles_of(state) is None:
        return Playing(trial)
    if misdraw := _misdraw(context, trial):
        # Nobody knows any longer where the cards are.
        trial = run_as_written(context, losing_track(state), seat, move, outcomes)
    # That nobody drew is no news. And without the cards, it is not known who had to.
    taken = [
        each
        for each in trial.unused
        if each.outcome.verb == "draws" and (each.outcome.value == NO_CARD or not follows_cards(trial.state))
    ]
    kept = follows_cards(state) and not misdraw
    trial.unused = list(filterfalse(set(taken).__contains__, trial.unused))
    return Playing(trial, misdraw, as_played=kept or not (taken or trial.skipped or misdraw))


def _misdraw(context: MatchContext, trial: Trial) -> Misdraw | None:
    if missed := next((each for each in trial.skipped if each.outcome.secret), None):
        name = context.names[missed.outcome.seat]
        return Misdraw(
            missed.outcome.seat, missed.line, f"{name} draws no card where the rules call for one."
        )
    if trial.miss:
        return None
    due = Counter(
        e.seat
        for e in trial.events
        if isinstance(e, Chance) and is_secret(type(e)) and fields_of(type(e))[1].kind == "card"
    )
    # A draw by a seat that has none to make is more likely a line in the wrong place, so it is no accusation.
    surplus = [
        p
        for p in trial.unused
        if p.outcome.verb == "draws" and p.outcome.value != NO_CARD and due[p.outcome.seat]
    ]
    if not surplus or len(surplus) > _MOST_TOO_MANY:
        return None
    seat = surplus[0].outcome.seat
    drawn = due[seat] + sum(each.outcome.seat == seat for each in surplus)
    message = f"{context.names[seat]} draws {drawn} cards where the rules call for {due[seat]}."
    return Misdraw(seat, surplus[0].line, message)
