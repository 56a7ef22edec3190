"""What a judge's rulings do to a position."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import RulingError, SetupError, UnreadableMove
from eventcore._base.text import name_fault, quote
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling
from eventcore._log.facts import check_facts, why_unplayable, with_facts
from eventcore._log.history import Log, Position, TakeBack
from eventcore.game import Fact
from eventcore.game._game import side_of

ABOUT_AN_ENTRY = ("note", "stand", "rewind")


def winners_member(seats: Sequence[int]) -> dict[str, object]:
    """How a ruling names those who are awarded the game."""
    return {"winner": seats[0]} if len(seats) == 1 else {"winners": sorted(seats)}


def ruled(log: Log, ruling: Ruling) -> Position:
    """The position once the ruling is appended. Raises RulingError.

    Whether there is a fault to let stand is for the referee to say.
    """
    _check(log, ruling)
    position = log.position
    if ruling.kind == "rewind" and ruling.entry is not None:
        earlier = log.at(ruling.entry).position
        return replace(
            earlier,
            draws=position.draws,
            take_back=TakeBack(ruling.entry + 1, log.version, earlier.take_back),
        )
    if ruling.kind in ("award", "abandon"):
        game = log.context.game
        winners = {partner for seat in ruling.awarded for partner in side_of(game, position.state, seat)}
        return replace(position, ending=tuple(sorted(winners)))
    if ruling.seat is not None and ruling.facts and position.halted is None:
        return replace(position, state=_corrected(log, ruling.seat, ruling.facts))
    return position


def _corrected(log: Log, seat: int, facts: Mapping[str, Fact]) -> Any:
    game, before = log.context.game, log.position.state
    if log.position.ending is not None or not (game.to_move(before) or game.scoring):
        raise RulingError("The game is over, so nothing can be set. 'award' changes who won.")
    try:
        after = with_facts(game, before, seat, facts)
    except SetupError as error:
        raise RulingError(str(error)) from None
    if cause := why_unplayable(game, before, after):
        raise RulingError(cause)
    return after


def _check_winners(context: MatchContext, ruling: Ruling) -> None:
    kind, winners = ruling.kind, ruling.awarded
    if bool(winners) != (kind == "award"):
        raise RulingError(f"The ruling '{kind}' {'needs a' if kind == 'award' else 'takes no'} winner.")
    if winners and max(winners) >= len(context.names):
        raise RulingError(f"There is no seat {max(winners)} to award the game to.")
    if ruling.winners and (ruling.winner is not None or len(winners) < 2 or len({*winners}) < len(winners)):
        raise RulingError("A shared award names each of its two or more winners once.")


def _check_facts(context: MatchContext, ruling: Ruling) -> None:
    if ruling.kind != "set":
        if ruling.seat is not None or ruling.facts is not None:
            raise RulingError(f"The ruling '{ruling.kind}' takes no facts.")
        return
    if ruling.seat is None or not ruling.facts:
        raise RulingError("The ruling 'set' needs a player, and a fact with its value.")
    try:
        check_facts(context.variant, context.terms, ruling.seat, ruling.facts)
    except UnreadableMove as error:
        raise RulingError(str(error)) from None
    standings = context.variant.standings(context.variant.initial, ruling.seat)
    if others := sorted(ruling.facts.keys() - standings.keys()):
        raise RulingError(f"Only a position at the start can give {quote(others[0])}.")


def _check(log: Log, ruling: Ruling) -> None:
    kind, n = ruling.kind, ruling.entry
    if (n is not None) != (kind in ABOUT_AN_ENTRY):
        raise RulingError(
            f"The ruling '{kind}' {'needs the' if n is None else 'takes no'} number of an entry."
        )
    _check_winners(log.context, ruling)
    _check_facts(log.context, ruling)
    if fault := name_fault(ruling.by):
        raise RulingError(f"The judge: {fault}.")
    if len(ruling.reason) > limits.TEXT_LENGTH:
        raise RulingError(f"The reason is past the limit of {limits.TEXT_LENGTH:,} characters.")
    if n is None:
        return
    if not 0 <= n <= log.version:
        raise RulingError(f"There is no entry {n}: they run from 0 to {log.version}.")
    if kind == "rewind" and n == log.version:
        hint = f" To take back entry {n} itself, rewind to {n - 1}." if n else ""
        raise RulingError(f"Nothing follows entry {n}, so there is nothing to take back.{hint}")
    if kind != "note" and log.position.is_taken_back(n):
        raise RulingError(f"Entry {n} was taken back, and is no longer in force.")
