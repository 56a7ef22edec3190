"""A game as the lines that a back end keeps: the header, and then one line for each entry."""

from collections.abc import Sequence

from eventcore._audit.validate import validate
from eventcore._base.errors import GameNotFound, StoreError
from eventcore._base.text import quote
from eventcore._log.findings import InvalidLog
from eventcore._match import Match, log_of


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
    """The whole game of an intact log, even one with illegal moves: a judge must be able to rule on those."""
    try:
        return Match.loads(log)
    except InvalidLog as error:
        verdicts = {finding.verdict for finding in error.findings}
        whole = validate(log).whole if verdicts and verdicts.isdisjoint({"tampered", "unreadable"}) else None
        if whole is None:
            raise InvalidLog(f"{refusal} {error}", error.findings) from None
        if (stop := log_of(whole).position.halted) is not None and not _records_a_stop_at(whole, stop):
            cause = (
                f"Its log goes on where the rules installed here stop the game, at entry {stop}. "
                "Either the rules were changed without a new revision, or the log was not made by playing."
            )
            raise InvalidLog(f"{refusal} {cause} {error}", error.findings) from None
        return whole


def _records_a_stop_at(match: Match, n: int) -> bool:
    """Whether the log itself says that play stopped there, as one made from the notes of a faulty game."""
    try:
        return log_of(Match.loads(match.dumps(), verify=False)).position.halted == n
    except InvalidLog:
        return False
