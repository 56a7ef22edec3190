"""Turns a back end's changes into entries."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from eventcore._base.memo import Memo
from eventcore._base.text import quote
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, InvalidLog, unreadable
from eventcore._log.reader import LogReader, read_context
from eventcore.stores._backend import ChangeRow

_UNTYPED = msgspec.json.Decoder(Entry)


class StoreChange(Struct, frozen=True):
    """An entry of the game `id` in full, secrets and all, or None if the game was deleted.

    Pass `cursor` as `after` to go on from here.
    """

    cursor: int
    id: str
    entry: Entry | None


def decoded(rows: Sequence[ChangeRow]) -> list[StoreChange]:
    """The changes up to the first that is damaged. Raises InvalidLog if that is the very first."""
    decoders, changes = Memo(_decoder, len(rows)), list[StoreChange]()
    for cursor, id, header, line in rows:
        try:
            changes.append(StoreChange(cursor, id, None if line is None else decoders[header].decode(line)))
        except (ValueError, msgspec.DecodeError, RecursionError):
            if changes:
                break
            message = (
                f"The change at cursor {cursor} is a damaged line of the stored game {quote(id)}. "
                "Restore or delete that game, or go on after that cursor."
            )
            raise InvalidLog(message, (unreadable(1, message),)) from None
    return changes


def _decoder(header: bytes | None) -> msgspec.json.Decoder[Entry]:
    """For a game that is not installed here, moves and events are left as plain values."""
    context = read_context(LogReader(iter([(header or b"") + b"\n"])), verify=False)
    return _UNTYPED if isinstance(context, Finding) else context.variant.decoder
