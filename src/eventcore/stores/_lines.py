"""A game as the lines that a back end keeps: the header, and then one line for each entry."""

from collections.abc import Sequence

from eventcore._audit.validate import validate
from eventcore._base.errors import GameNotFound, StoreError
from eventcore._base.text import quote
from eventcore._log.findings import InvalidLog
from eventcore._match import Match


class Misshapen(StoreError):
    """A game is a good log, but its lines are not one an entry."""


def begins_with(lines: Sequence[bytes], start: Sequence[bytes]) -> bool:
    return [*lines[: len(start)]] == [*start]


def version_of(lines: Sequence[bytes]) -> int:
    return len(lines) - 2


def found(id: str, lines: Sequence[bytes]) -> Sequence[bytes]:
    if not lines:
        raise GameNotFound(f"The store has no game {quote(id)}.")
    return lines


def joined(lines: Sequence[bytes]) -> bytes:
    return b"\n".join((*lines, b""))


def stored_match(id: str, lines: Sequence[bytes]) -> Match:
    match = intact(joined(lines), f"The stored game {quote(id)} cannot be used.")
    if len(lines) != match.version + 2:
        raise Misshapen(f"The game {quote(id)} is not stored as a log with one entry a line.")
    return match


def intact(log: bytes, refusal: str) -> Match:
    """An intact log, even one with illegal moves: a judge must be able to rule on those."""
    try:
        return Match.loads(log)
    except InvalidLog as error:
        if {finding.verdict for finding in error.findings} == {"illegal"} and (whole := validate(log).whole):
            return whole
        raise InvalidLog(f"{refusal} {error}", error.findings) from None
