"""Whether a judge's ruling makes sense where it stands. `fold` applies it."""

from collections.abc import Mapping, Sequence

from eventcore._base import limits
from eventcore._base.errors import RulingError, SetupError, UnreadableMove
from eventcore._base.text import name_fault, quote
from eventcore._log.context import MatchContext
from eventcore._log.entries import Ruling
from eventcore._log.facts import check_facts, why_unplayable, with_facts
from eventcore._log.fold import upgraded
from eventcore._log.history import Log
from eventcore.game import Fact
from eventcore.game._defaults import piles_of

ABOUT_AN_ENTRY = ("note", "stand", "rewind")


def winners_member(seats: Sequence[int]) -> dict[str, object]:
    """How a ruling names those who are awarded the game."""
    return {"winner": seats[0]} if len(seats) == 1 else {"winners": sorted(seats)}


def check_ruling(log: Log, ruling: Ruling) -> None:
    """Raises RulingError unless it can come next. Whether there is a fault to let stand, an audit says."""
    kind, n = ruling.kind, ruling.entry
    if (n is not None) != (kind in ABOUT_AN_ENTRY):
        raise RulingError(
            f"The ruling '{kind}' {'needs the' if n is None else 'takes no'} number of an entry."
        )
    _check_winners(log.context, ruling)
    _check_facts(log.context, ruling)
    if (ruling.revision is not None) != (kind == "upgrade"):
        raise RulingError(f"The ruling '{kind}' {'needs a' if kind == 'upgrade' else 'takes no'} revision.")
    if fault := name_fault(ruling.by):
        raise RulingError(f"The judge: {fault}.")
    if len(ruling.reason) > limits.TEXT_LENGTH:
        raise RulingError(f"The reason is past the limit of {limits.TEXT_LENGTH:,} characters.")
    if ruling.seat is not None and ruling.facts and log.position.halted is None:
        _check_correction(log, ruling.seat, ruling.facts)
    if ruling.revision is not None:
        _check_upgrade(log, ruling.revision)
    if n is None:
        return
    if not 0 <= n <= log.version:
        raise RulingError(f"There is no entry {n}: they run from 0 to {log.version}.")
    if kind == "rewind" and n == log.version:
        hint = f" To take back entry {n} itself, rewind to {n - 1}." if n else ""
        raise RulingError(f"Nothing follows entry {n}, so there is nothing to take back.{hint}")
    if kind != "note" and log.position.is_taken_back(n):
        raise RulingError(f"Entry {n} was taken back, and is no longer in force.")
    if kind == "rewind" and log.context.of_entry(n + 1) is not log.context:
        try:
            log.start_of(ruling)
        except SetupError as error:
            raise RulingError(f"The position after entry {n} cannot be upgraded. {error}") from None


def _check_upgrade(log: Log, revision: int) -> None:
    old, position = log.context.variant, log.position
    if revision <= old.game.revision:
        raise RulingError(f"The game is at revision {old.game.revision}, and an upgrade needs a later one.")
    if position.ending is not None or not old.game.to_move(position.state):
        raise RulingError("The game is over, and keeps the rules that it was played under.")
    try:
        new = log.context.variant_of(revision)
        if (new.extras, piles_of(new.initial)) != (old.extras, piles_of(old.initial)):
            raise SetupError("It has other seats, piles or cards.")
        upgraded(old.game, position.state, revision)
    except SetupError as error:
        raise RulingError(f"The game cannot be upgraded to revision {revision}. {error}") from None


def _check_correction(log: Log, seat: int, facts: Mapping[str, Fact]) -> None:
    game, before = log.context.game, log.position.state
    if log.position.ending is not None or not (game.to_move(before) or game.scoring):
        raise RulingError("The game is over, so nothing can be set. 'award' changes who won.")
    try:
        after = with_facts(game, before, seat, facts)
    except SetupError as error:
        raise RulingError(str(error)) from None
    if cause := why_unplayable(game, before, after):
        raise RulingError(cause)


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
