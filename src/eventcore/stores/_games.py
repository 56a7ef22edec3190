"""Writes of whole games. Each decides, from the lines that are stored, what is to be there."""

from collections.abc import Sequence

from eventcore._base.errors import Conflict, UsageError
from eventcore._base.text import quote
from eventcore._log.registry import check_known
from eventcore._match import Match, log_of
from eventcore.stores._lines import begins_with, found, intact, stored_match, version_of
from eventcore.stores._writing import Writer, expect

_NO_VIEW = "A store keeps a Match with its full log, and never a view."


def create(writer: Writer, id: str, match: Match) -> None:
    if not isinstance(match, Match):
        raise UsageError(_NO_VIEW)
    check_known(match.game)
    judged = _storable(match.dumps())

    def choose(stored: Sequence[bytes]) -> Match:
        if stored:
            raise _taken(id, stored, "a game")
        return judged

    writer.put(id, choose, likely_new=True)


def restore(writer: Writer, id: str, data: bytes, expected_version: int | None) -> Match:
    match = _storable(data)
    lines = match.dumps().splitlines()

    def choose(stored: Sequence[bytes]) -> Match:
        if stored and [*stored] != lines:
            if expected_version is None and not begins_with(lines, stored):
                raise _taken(id, stored, "more of the game" if begins_with(stored, lines) else "another game")
            expect(id, version_of(stored), expected_version)
        return match

    return writer.put(id, choose)


def delete(writer: Writer, id: str, expected_version: int | None) -> None:
    writer.put(id, lambda stored: expect(id, version_of(found(id, stored)), expected_version))


def add_entropy(writer: Writer, id: str, entropy: Sequence[str]) -> Match:
    def choose(stored: Sequence[bytes]) -> Match:
        match = stored_match(id, found(id, stored))
        if not (earlier := log_of(match).context.header.entropy):
            expect(id, match.version, 0)
            return match.with_entropy(entropy)
        if not isinstance(entropy, Sequence) or tuple(entropy) != earlier:
            message = f"The game {quote(id)} was dealt with other entropy already."
            raise Conflict(message, cause="replaced", version=match.version)
        return match

    return writer.put(id, choose).at(0)


def _storable(log: bytes) -> Match:
    """The match as every other process will read it."""
    match = intact(log, "That game cannot be stored.")
    if match.is_view:
        raise UsageError(_NO_VIEW)
    return match


def _taken(id: str, stored: Sequence[bytes], what: str) -> Conflict:
    return Conflict(f"The store already has {what} {quote(id)}.", cause="id", version=version_of(stored))
