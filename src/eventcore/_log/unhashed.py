"""Moves that were played but have no line yet. Hashing a page of them at once is much quicker."""

from __future__ import annotations

from msgspec import Struct

from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, seal_all
from eventcore._log.history import Log, Position
from eventcore.game import Event, Move


class Unhashed(Struct, frozen=True, gc=False):
    """A log and one more move. Its first three fields are as in a `Log`, so either can be played on."""

    context: MatchContext
    version: int
    position: Position
    before: Log | Unhashed
    seat: int
    move: Move
    events: tuple[Event, ...]
    time: str | None
    request_id: str | None


def hashed(tip: Log | Unhashed) -> Log:
    """The log in which every move has its line. The unhashed moves must fit the last page."""
    entries: list[Entry] = []
    position = tip.position
    while isinstance(tip, Unhashed):
        entries.append(
            Entry(
                n=tip.version,
                seat=tip.seat,
                move=tip.move,
                events=tip.events,
                time=tip.time,
                request_id=tip.request_id,
            )
        )
        tip = tip.before
    if not entries:
        return tip
    entries.reverse()
    seal_all(entries, tip.context.key, tip.head)
    return tip.add(tuple(entries), position)
