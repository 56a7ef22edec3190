"""What a judge's rulings do to a position."""

from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import RulingError
from eventcore._base.text import name_fault
from eventcore._log.entries import Ruling
from eventcore._log.history import Log, Position, TakeBack

ABOUT_AN_ENTRY = ("note", "stand", "rewind")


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
        return replace(position, ending=() if ruling.winner is None else (ruling.winner,))
    return position


def _check(log: Log, ruling: Ruling) -> None:
    kind, n = ruling.kind, ruling.entry
    if (n is not None) != (kind in ABOUT_AN_ENTRY):
        raise RulingError(
            f"The ruling '{kind}' {'needs the' if n is None else 'takes no'} number of an entry."
        )
    if (ruling.winner is not None) != (kind == "award"):
        raise RulingError(f"The ruling '{kind}' {'needs a' if kind == 'award' else 'takes no'} winner.")
    if ruling.winner is not None and ruling.winner >= len(log.context.names):
        raise RulingError(f"There is no seat {ruling.winner} to award the game to.")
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
