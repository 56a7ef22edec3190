"""Questions across games: `find` with its index, and `changes`.

The index is made of tags. A tag is a search that a game fits, written as text. A running game of Peng!
between Red and Blue has a tag for each mix of anybody, Red or Blue, with any game or Peng!, and with any
state or "not over". It also has one for each player who is to move. So a page of any search is one range of
one index.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import islice, product
from operator import attrgetter

import msgspec
from msgspec import Struct

from eventcore._base.errors import SetupError, UsageError
from eventcore._base.text import literal, quote, visible
from eventcore._log.entries import Entry
from eventcore._log.findings import Finding, InvalidLog, unreadable
from eventcore._log.reader import UPGRADE, LogReader, read_context
from eventcore._log.registry import may_be_upgraded
from eventcore._match import Match
from eventcore.stores._backend import HEADER, Backend, Unsupported

# The only tag of a game that could not be read when its database was upgraded.
NOT_INDEXED = "unread"
_LONGEST_PAGE = 2_000

_Row = tuple[str, bytes]


class Summary(Struct, frozen=True):
    """One game of a store, as `Store.find` gives it. `game` is the id of its rules, such as "peng"."""

    id: str
    game: str
    players: tuple[str, ...]
    version: int
    to_move: tuple[str, ...]
    over: bool
    winners: tuple[str, ...]


class Search(Struct, frozen=True):
    """The filters of `Store.find`. None lets every game through."""

    player: str | None = None
    to_move: str | None = None
    over: bool | None = None
    game: str | None = None

    def check(self) -> None:
        for name in ("player", "to_move", "game"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, str) and visible(value) == value):
                raise UsageError(f"The filter `{name}` is a name in printable text, not {literal(value)}.")
        if not isinstance(self.over, bool | None):
            raise UsageError(f"The filter `over` is True, False or None, not {literal(self.over)}.")

    def fits(self, summary: Summary) -> bool:
        return (
            self.player in (None, *summary.players)
            and self.to_move in (None, *summary.to_move)
            and self.over in (None, summary.over)
            and self.game in (None, summary.game)
        )

    @property
    def tag(self) -> str:
        """The tag of every game that fits. With `to_move`, others may have it too."""
        parts = [self.player, self.over, self.game] if self.to_move is None else [self.to_move]
        return msgspec.json.encode(parts).decode()


_decode_summary = msgspec.json.Decoder(Summary).decode
_decode_untyped = msgspec.json.Decoder(Entry).decode


def index_entry(id: str, match: Match) -> tuple[bytes, tuple[str, ...]]:
    """The summary and the tags, as a back end keeps them."""
    summary = _summary_of(id, match)
    return msgspec.json.encode(summary), _tags(summary.game, summary.players, summary.to_move)


def tags_of(stored_summary: bytes) -> tuple[str, ...]:
    summary = _decode_summary(stored_summary)
    return _tags(summary.game, summary.players, summary.to_move)


def _summary_of(id: str, match: Match) -> Summary:
    return Summary(id, match.game.id, match.players, match.version, match.to_move, match.over, match.winners)


@lru_cache(maxsize=4096)
def _tags(game: str, players: tuple[str, ...], to_move: tuple[str, ...]) -> tuple[str, ...]:
    mixes = product((None, *players), [None], (None, not to_move), (None, game))
    return (*(Search(*mix).tag for mix in mixes), *(Search(to_move=name).tag for name in to_move))


def find(
    backend: Backend, search: Search, after: str, limit: int, load: Callable[[str], Match | None]
) -> list[Summary]:
    """Uses the index, and `load` for each game that is in none. If that gives None, the game is skipped."""

    def tagged(tag: str) -> Iterator[_Row]:
        return _paged(lambda after, size: backend.tagged(tag, after, size), after, limit)

    def loaded(rows: Iterable[_Row]) -> Iterator[Summary]:
        return (_summary_of(id, match) for id, _ in rows if (match := load(id)))

    def first(summaries: Iterable[Summary]) -> list[Summary]:
        return [*islice(filter(search.fits, summaries), limit)]

    try:
        indexed = (_decode_summary(summary) for _, summary in tagged(search.tag))
        return first(heapq.merge(indexed, loaded(tagged(NOT_INDEXED)), key=attrgetter("id")))
    except Unsupported:
        every = _paged(lambda after, size: [(id, b"") for id in backend.ids(after, size)], after, limit)
        return first(loaded(every))


def _paged(page: Callable[[str, int], Sequence[_Row]], after: str, size: int) -> Iterator[_Row]:
    """Every row after that id. Pages grow, for a search that few of the rows fit."""
    while True:
        rows = page(after, size)
        yield from rows
        if len(rows) < size:
            return
        after, size = rows[-1][0], min(4 * size, _LONGEST_PAGE)


class StoreChange(Struct, frozen=True):
    """An entry of the game `id` in full, secrets and all, or None if the game was deleted.

    Pass `cursor` as `after` to go on from here.
    """

    cursor: int
    id: str
    entry: Entry | None


def read_changes(backend: Backend, after: int, limit: int) -> list[StoreChange]:
    """The changes up to the first that is damaged. Raises InvalidLog if that is the very first."""
    rows, changes = backend.changes(after, limit), list[StoreChange]()
    decoder = cache(partial(_decoder, backend))
    for cursor, id, header, line in rows:
        try:
            changes.append(StoreChange(cursor, id, None if line is None else decoder(id, header)(line)))
        except (ValueError, msgspec.DecodeError, RecursionError):
            if changes:
                break
            message = (
                f"The change at cursor {cursor} is a damaged line of the stored game {quote(id)}. "
                "Restore or delete that game, or go on after that cursor."
            )
            raise InvalidLog(message, (unreadable(1, message),)) from None
    return changes


def _decoder(backend: Backend, id: str, header: bytes | None) -> Callable[[bytes], Entry]:
    """Where a game or its revision is not installed here, moves and events are left as plain values."""
    first = read_context(LogReader(iter([(header or b"") + b"\n"])), verify=False)
    if isinstance(first, Finding):
        return _decode_untyped

    @cache
    def upgrades() -> list[Entry] | None:
        """Only these tell which revision a line is of. None if the game was deleted or replaced meanwhile."""
        lines = backend.read(id, HEADER)
        if [*lines[:1]] != [header]:
            return None
        return [_decode_untyped(line) for line in lines[1:] if UPGRADE.search(line)]

    def decode(line: bytes) -> Entry:
        if not may_be_upgraded(first.game):
            # If this fails, a process with newer rules may have upgraded the game.
            with suppress(msgspec.ValidationError):
                return first.variant.decoder.decode(line)
        untyped, context = _decode_untyped(line), first
        if (known := upgrades()) is None:
            return untyped
        try:
            for upgrade in (each for each in known if each.n < untyped.n):
                context = context.after(upgrade)
        except SetupError:
            return untyped
        return context.variant.decoder.decode(line)

    return decode
