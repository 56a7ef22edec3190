"""An immutable log in which adding an entry and going back to any entry cost the same at any length."""

from __future__ import annotations

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base import limits
from eventcore._base.errors import UsageError
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, OlderEntry, Ruling, encode_lines, outlives_a_rewind, seal
from eventcore._log.fold import Position, upgraded
from eventcore._log.plans import apply_events

PAGE = 64
_BOOK = 128


class _Mark(Struct, frozen=True, gc=False):
    """The position after entry `n`, and the context of the entries that follow it."""

    n: int
    position: Position
    context: MatchContext
    entry: Entry | None = None
    """That entry, unless the mark only begins a page. It may still lack its hash."""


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

    A new entry gets its hash only when somebody looks at its page or a later one, as hashing many at once is
    much quicker, and a search or a verdict on a record needs none of them.
    """

    context: MatchContext
    version: int
    position: Position
    first_gap: int | None
    """The first entry whose move or reveal is only assumed. A pass that was left out does not count."""
    _entries: tuple[Entry, ...]
    _marks: Marks
    _books: tuple[tuple[_Page, ...], ...]

    @staticmethod
    def begin(context: MatchContext) -> Log:
        """The log before its set-up entry."""
        context, position = context.first, Position(context.initial)
        return Log(context, -1, position, None, (), (_Mark(-1, position, context),), ())

    def __repr__(self) -> str:
        return f"<Log at version {self.version}>"

    @property
    def head(self) -> str:
        """The hash of the last line."""
        return self.entry(self.version).hash if self._entries else str(self.context.header.hash)

    @property
    def room(self) -> int:
        """How many entries `add_simple_moves` takes at once."""
        return PAGE - len(self._entries) or PAGE

    def add(self, entry: Entry, position: Position) -> Log:
        """Appends an entry that leads to `position`. Raises UsageError past the limit on entries."""
        log = self.add_simple_moves((entry,), position)
        if not (entry.move is None or entry.claims or entry.as_noted or position.halted is not None):
            return log
        context, first_gap = log.context.after(entry), log.first_gap
        if entry.seed is not None:
            # The entries up to here are hashed with the key of the old seed.
            log._hash_up_to(log.version // PAGE)
        if first_gap is None and entry.assumed and not context.is_omitted_pass(entry):
            first_gap = entry.n
        marks = (*log._marks, _Mark(log.version, position, context, entry))
        return Log(context, log.version, position, first_gap, log._entries, marks, log._books)

    def add_simple_moves(self, entries: tuple[Entry, ...], position: Position) -> Log:
        """Like `add`, for as many moves as there is `room` for, if they are no more than their events."""
        if entries[0].hash and self._entries and not self._entries[-1].hash:
            self._hash_up_to(self.version // PAGE)
        log = self._turn_page() if len(self._entries) == PAGE else self
        return Log(
            log.context,
            entries[-1].n,
            position,
            log.first_gap,
            log._entries + entries,
            log._marks,
            log._books,
        )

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

    def unusual(self) -> Iterator[Entry]:
        """The entries that are more than a move and its events. The others are not looked at, or hashed."""
        pages = [page.marks for book in self._books for page in book]
        return (mark.entry for marks in (*pages, self._marks) for mark in marks if mark.entry)

    def is_in_force(self, n: int) -> bool:
        return not self.position.is_taken_back(n) or outlives_a_rewind(self.entry(n).ruling)

    def those_in_force(self, numbers: Iterable[int]) -> Iterator[int]:
        """Of these entries, in order, those that the log has reached and that no rewind took back."""
        reached = takewhile(lambda n: n <= self.version, numbers)
        return (n for n in reached if not self.position.is_taken_back(n))

    @property
    def has_gaps(self) -> bool:
        """Whether it was made from a record with a gap or an omitted pass, and holds one way to fill it."""
        return self.context.header.commitment is None and any(entry.assumed for entry in self.unusual())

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
        state, draws = apply_events(marks[-1].context.plans, position.state, events)
        position = replace(position, state=state, draws=position.draws + draws)
        book, pages = divmod(index, _BOOK)
        books = (*self._books[:book], self._books[book][:pages]) if pages else self._books[:book]
        first_gap = None if self.first_gap is None or self.first_gap > n else self.first_gap
        return Log(marks[-1].context, n, position, first_gap, entries, marks, books)

    def start_of(self, ruling: Ruling | None) -> Position:
        """The position to which the next entry is applied: the last, unless it is this rewind.

        A rewind keeps the revision, so it raises SetupError if its position cannot be upgraded.
        """
        if ruling and ruling.kind == "rewind" and ruling.entry is not None:
            then = self.at(ruling.entry)
            state = upgraded(then.context.game, then.position.state, self.context.game.revision)
            return replace(then.position, state=state, draws=self.position.draws)
        return self.position

    def dumps(self, start: int = 0) -> bytes:
        """The lines of the entries from `start` on."""
        pages, older = range(start // PAGE, self.version // PAGE + 1), self.context.may_be_older
        return b"".join(encode_lines(self._page(i)[0][max(0, start - i * PAGE) :], older) for i in pages)

    def packed(self) -> Log:
        """The same log with its newest full book compressed, to about a tenth. The first book never is."""
        index = self.version // (PAGE * _BOOK) - 1
        if index < 1 or isinstance(self._books[index][-1].entries, bytes):
            return self
        self._hash_up_to((index + 1) * _BOOK - 1)
        book = tuple(map(_packed, self._books[index]))
        return replace(self, _books=(*self._books[:index], book, *self._books[index + 1 :]))

    def _page(self, index: int) -> tuple[tuple[Entry, ...], Marks]:
        """Its entries, each with its hash, and its marks."""
        entries, marks = self._as_kept(index)
        if not entries[-1].hash:
            self._hash_up_to(index)
        return entries, marks

    def _as_kept(self, index: int) -> tuple[tuple[Entry, ...], Marks]:
        if index == self.version // PAGE:
            return self._entries, self._marks
        page = self._books[index // _BOOK][index % _BOOK]
        if isinstance(page.entries, bytes):
            decoder = page.marks[0].context.variant.decoder
            return tuple(decoder.decode_lines(zlib.decompress(page.entries))), page.marks
        return page.entries, page.marks

    def _hash_up_to(self, index: int) -> None:
        """Gives hashes to that page and to those before it. The entries that lack one are always the last."""
        pages = [self._as_kept(index)[0]]
        while len(pages) <= index and not pages[-1][0].hash:
            pages.append(self._as_kept(index - len(pages))[0])
        previous = str(self.context.header.hash)
        for entries in reversed(pages):
            first = bisect_left(entries, True, key=lambda entry: not entry.hash)
            if unsealed := entries[first:]:
                previous = entries[first - 1].hash if first else previous
                seal(unsealed, self.context.key, previous, self.context.may_be_older)
            previous = entries[-1].hash

    def _turn_page(self) -> Log:
        if self.version + 1 >= limits.ENTRIES:
            raise UsageError(f"The log is at the limit of {limits.ENTRIES:,} entries.")
        page, books = _Page(self._entries, self._marks), self._books
        books = (*books[:-1], (*books[-1], page)) if books and len(books[-1]) < _BOOK else (*books, (page,))
        mark = _Mark(self.version, self.position, self.context)
        return replace(self, _entries=(), _marks=(mark,), _books=books)


def _packed(page: _Page) -> _Page:
    """The page compressed, if one revision's decoder gives its entries back as they are."""
    entries, marks = page.entries, page.marks
    if isinstance(entries, bytes) or marks[0].context.game is not marks[-1].context.game:
        return page
    return (
        page
        if OlderEntry in map(type, entries)
        else _Page(zlib.compress(encode_lines(entries, False), 1), marks)
    )
