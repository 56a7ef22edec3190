"""A game as a back end keeps it: an id, and a log as lines, with the header first and then one an entry."""

from collections.abc import Sequence

from eventcore._audit.validate import validate
from eventcore._base.errors import GameNotFound
from eventcore._base.text import quote, visible
from eventcore._log.findings import InvalidLog
from eventcore._match import Match, log_of

Lines = Sequence[bytes]

# Even with every byte escaped, the name of a game's file and of those beside it stay within 255 bytes.
ID_BYTES = 80


def is_id(id: object) -> bool:
    return isinstance(id, str) and visible(id) == id and 0 < len(id.encode()) <= ID_BYTES


def existing(id: str, lines: Lines) -> Lines:
    if not lines:
        raise GameNotFound(f"The store has no game {quote(id)}.")
    return lines


def joined(lines: Lines) -> bytes:
    return b"\n".join((*lines, b""))


def begins_with(lines: Lines, start: Lines) -> bool:
    return [*lines[: len(start)]] == [*start]


def version_of(lines: Lines) -> int:
    return len(lines) - 2


def stored_match(id: str, lines: Lines) -> Match:
    """Raises GameNotFound or InvalidLog."""
    refusal = f"The stored game {quote(id)} cannot be used."
    match = whole_match(joined(existing(id, lines)), refusal)
    if version_of(lines) != match.version:
        raise InvalidLog(f"{refusal} It is not a log with one entry a line.")
    return match


def whole_match(log: bytes, refusal: str) -> Match:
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
