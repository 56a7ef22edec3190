"""Checks a log's entry numbers, hashes and signatures."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from eventcore._log.entries import Entry, as_logged, chained_hashes, key_of_seed, line_hash
from eventcore._log.findings import Finding
from eventcore._log.history import Log
from eventcore._log.reader import Broken, hash_holds
from eventcore._log.registry import may_be_upgraded
from eventcore._log.signatures import signature_fault
from eventcore.game._rules import HASH, NUMBER, SIGNATURE

_CHANGED = "The hash does not match: this line was changed, or does not follow the one before."


class Chain:
    """After a break it goes on from the line as it stands, so each break is found once, at its line.

    A signature binds every line before it, so none is checked after the first break: all would fail.
    """

    def __init__(self, log: Log) -> None:
        self._context = log.context
        self._key = log.context.key
        self._checkable = not log.context.header.holds_receipts
        self._previous = log.head
        self._n = log.version + 1
        self._lost = False
        self._unbroken = True

    def breaks(self, line: int, entries: Sequence[Entry]) -> list[Finding]:
        """The findings among entries on consecutive lines."""
        if not entries:
            return []
        previous = self._previous
        found = list(self._broken_links(line, entries))
        if self._unbroken and (
            self._context.keys or [each for each in entries if each.signature is not None]
        ):
            linked = entries[: found[0].line - line] if found else entries
            found[:0] = self._first_unsigned(line, previous, linked)
        self._unbroken = self._unbroken and not found
        return found

    def _first_unsigned(self, line: int, previous: str, entries: Sequence[Entry]) -> list[Finding]:
        for place, entry in enumerate(entries):
            if fault := signature_fault(self._context, previous, entry):
                return [Finding(line + place, "tampered", SIGNATURE.id, fault, entry.n)]
            previous = entry.hash
        return []

    def _broken_links(self, line: int, entries: Sequence[Entry]) -> Iterator[Finding]:
        key, previous, n = self._key, self._previous, self._n
        one_key = not [each for each in entries if each.seed is not None]
        older = self._context.may_be_older or may_be_upgraded(self._context.game)
        all_hold = not self._checkable or (
            one_key and chained_hashes(entries, key, previous, older) == [each.hash for each in entries]
        )
        if all_hold and [each.n for each in entries] == [*range(n, n + len(entries))]:
            self._previous, self._n, self._lost = entries[-1].hash, n + len(entries), False
            return
        for entry in entries:
            if self._lost:
                self._lost = False
            elif entry.n != n:
                message = (
                    f"Entry {entry.n} stands where entry {n} belongs: a line was dropped, repeated or moved."
                )
                yield Finding(line, "tampered", NUMBER.id, message, n)
            elif not all_hold and entry.hash != line_hash(key, previous, as_logged(replace(entry, hash=""))):
                yield Finding(line, "tampered", HASH.id, _CHANGED, n)
            previous, n, line = entry.hash, entry.n + 1, line + 1
            key = key if entry.seed is None else key_of_seed(entry.seed)
        self._key, self._previous, self._n = key, previous, n

    def skip(self, broken: Broken) -> Finding | None:
        """Passes a line that is no entry. If it is a JSON object with a hash, that can still be checked."""
        content, lost = broken.content, self._lost
        self._lost, self._unbroken = True, False
        checkable = self._checkable and not lost
        if checkable and content and "hash" in content and not hash_holds(content, self._key, self._previous):
            return Finding(broken.line, "tampered", HASH.id, _CHANGED, self._n)
        return None
