"""An immutable log in which adding an entry and going back to any entry cost the same at any length."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UsageError
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, encode_lines, outlives_a_rewind
from eventcore._log.fold import fold

PAGE = 64
_BOOK = 128


class TakeBack(Struct, frozen=True, gc=False):
    """The first and last entry that a rewind took back, and the rewind before it in this line of play."""

    first: int
    last: int
    earlier: TakeBack | None


class Position(Struct, frozen=True, gc=False):
    """Where a game stands after an entry."""

    state: Any
    draws: int = 0
    """The draws in the log so far, taken-back ones included."""
    ending: tuple[int, ...] | None = None
    """The winners, if a ruling ended the game, or all the other players left."""
    halted: int | None = None
    """The entry whose fault cannot stand. Nothing is applied from there until a rewind."""
    take_back: TakeBack | None = None
    """The newest of the take-backs that lead here."""
    left: tuple[int, ...] = ()
    """The seats that have left, in that order."""

    def without(self, seat: int, players: int) -> Position:
        """The position once that player has left. The last player left wins."""
        staying = tuple(other for other in range(players) if other != seat and other not in self.left)
        return replace(self, left=(*self.left, seat), ending=staying if len(staying) == 1 else self.ending)

    def is_taken_back(self, n: int) -> bool:
        return next((first <= n for first, last in self.taken_back(n) if first <= n <= last), False)

    def taken_back(self, since: int = 0) -> Iterator[tuple[int, int]]:
        """The first and last entry of each stretch that is no longer in force, newest first."""
        each = self.take_back
        while each is not None and each.last >= since:
            yield each.first, each.last
            each = each.earlier


class _Mark(Struct, frozen=True, gc=False):
    """The position after entry `n`, and the context of the entries that follow it."""

    n: int
    position: Position
    context: MatchContext


Marks = tuple[_Mark, ...]


class _Page(Struct, frozen=True, gc=False):
    entries: tuple[Entry, ...] | bytes
    """As bytes, the page is compressed."""
    marks: Marks


class Log(Struct, frozen=True, gc=False, eq=False):
    """A header and its entries, kept in pages of 64, with the position after the last one.

    A page has marks: the position before its first entry, and after each entry that is more than its
    events, such as a ruling. Any other position is a short fold from the mark before it.

    The last page is open. Full pages are shared with every longer log, in books of 128, so that turning a
    page copies one book and not the list of all pages.
    """

    context: MatchContext
    version: int
    position: Position
    _entries: tuple[Entry, ...]
    _marks: Marks
    _books: tuple[tuple[_Page, ...], ...]

    @staticmethod
    def begin(context: MatchContext) -> Log:
        """The log before its set-up entry."""
        context, position = context.before_reseeding or context, Position(context.initial)
        return Log(context, -1, position, (), (_Mark(-1, position, context),), ())

    def __repr__(self) -> str:
        return f"<Log at version {self.version}>"

    @property
    def head(self) -> str:
        """The hash of the last line."""
        return self._entries[-1].hash if self._entries else str(self.context.header.hash)

    @property
    def room(self) -> int:
        """How many entries `add` takes at once."""
        return PAGE - len(self._entries) or PAGE

    def add(self, entries: tuple[Entry, ...], position: Position) -> Log:
        """Appends moves that are no more than their events, and that lead to `position`."""
        log = self if len(self._entries) < PAGE else self._turn_page()
        return Log(
            log.context, log.version + len(entries), position, log._entries + entries, log._marks, log._books
        )

    def add_marked(self, entry: Entry, position: Position) -> Log:
        """Appends any entry."""
        log = self.add((entry,), position)
        context = log.context if entry.seed is None else log.context.reseeded(entry.seed)
        return replace(log, context=context, _marks=(*log._marks, _Mark(log.version, position, context)))

    def entry(self, n: int) -> Entry:
        return self._page(n // PAGE)[0][n % PAGE]

    def entries(self, start: int = 0) -> Iterator[Entry]:
        for index in range(start // PAGE, self.version // PAGE + 1):
            yield from self._page(index)[0][max(0, start - index * PAGE) :]

    def in_force(self, start: int = 0) -> Iterator[Entry]:
        """The entries from `start` on, but for those that a rewind took back."""
        stretches = list(self.position.taken_back(start))
        for entry in self.entries(start):
            while stretches and stretches[-1][1] < entry.n:
                stretches.pop()
            if not stretches or entry.n < stretches[-1][0] or outlives_a_rewind(entry.ruling):
                yield entry

    def is_in_force(self, n: int) -> bool:
        return not self.position.is_taken_back(n) or outlives_a_rewind(self.entry(n).ruling)

    @property
    def has_gaps(self) -> bool:
        """Whether it was made from a record with a gap or an omitted pass, and holds one way to fill it."""
        return self.context.header.commitment is None and any(entry.assumed for entry in self.entries())

    @property
    def rests_on_assumptions(self) -> bool:
        return bool(self.context.assumed) or self.has_gaps

    def at(self, n: int) -> Log:
        """The log cut after entry `n`; -1 is the header alone."""
        if n == self.version:
            return self
        if n < 0:
            return Log.begin(self.context)
        index, place = divmod(n, PAGE)
        entries, marks = self._page(index)
        entries, marks = entries[: place + 1], tuple(mark for mark in marks if mark.n <= n)
        marked, position = marks[-1].n, marks[-1].position
        events = [event for entry in entries[marked + 1 - index * PAGE :] for event in entry.events]
        state, draws = fold(self.context.variant.plans, position.state, events)
        position = replace(position, state=state, draws=position.draws + draws)
        book, pages = divmod(index, _BOOK)
        books = (*self._books[:book], self._books[book][:pages]) if pages else self._books[:book]
        return Log(marks[-1].context, n, position, entries, marks, books)

    def dumps(self, start: int = 0) -> bytes:
        """The lines of the entries from `start` on."""
        pages = range(start // PAGE, self.version // PAGE + 1)
        return b"".join(encode_lines(self._page(i)[0][max(0, start - i * PAGE) :]) for i in pages)

    def packed(self) -> Log:
        """The same log with its newest full book compressed, to about a tenth of the memory."""
        index = self.version // (PAGE * _BOOK) - 1
        if index < 1 or isinstance(self._books[index][-1].entries, bytes):
            return self
        book = tuple(
            page if isinstance(page.entries, bytes) else _Page(_pack(page.entries), page.marks)
            for page in self._books[index]
        )
        return replace(self, _books=(*self._books[:index], book, *self._books[index + 1 :]))

    def _page(self, index: int) -> tuple[tuple[Entry, ...], Marks]:
        if index == self.version // PAGE:
            return self._entries, self._marks
        page = self._books[index // _BOOK][index % _BOOK]
        if isinstance(page.entries, bytes):
            return tuple(self.context.variant.decoder.decode_lines(zlib.decompress(page.entries))), page.marks
        return page.entries, page.marks

    def _turn_page(self) -> Log:
        check_room(self.version + 1)
        page, books = _Page(self._entries, self._marks), self._books
        books = (*books[:-1], (*books[-1], page)) if books and len(books[-1]) < _BOOK else (*books, (page,))
        mark = _Mark(self.version, self.position, self.context)
        return Log(self.context, self.version, self.position, (), (mark,), books)


def check_room(n: int) -> None:
    """Raises UsageError if entry `n` is past the limit, which is a whole number of pages."""
    if n >= limits.ENTRIES:
        raise UsageError(f"The log is at the limit of {limits.ENTRIES:,} entries.")


def _pack(entries: tuple[Entry, ...]) -> bytes:
    return zlib.compress(encode_lines(entries), 1)
