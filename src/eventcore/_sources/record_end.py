"""Where a typed record ends: above the next header, and above the title that goes with that header.

    Blue 4              the last line of play
    winner: Blue        stays with this game, being above the first empty line

    Table 2             the next game begins here
    game: peng

The game and its notation are not known yet, so a line is taken for play by its look and the players' names.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from heapq import merge
from itertools import islice

from eventcore._base.text import COLONS, SEPARATORS, Words, words
from eventcore._records.text import REQUIRED_KEYS, unquoted
from eventcore._sources.log_end import CANDIDATES, log_headers, places

_FIELD = re.compile(rf"[^\w#]*+(\w++)[^\w#{COLONS}{SEPARATORS}]*+([{COLONS}{SEPARATORS}])(.*)")
# What may stand before a line's first word: a move's number or time, and the marks of a quoted mail.
_LEAD = re.compile(r"(?i)(?:[\W\d_]|(?<=\d) ?[ap]\.?m\b)*+")
# A sheet's row: a number and a separator, or three cells.
_ROW = re.compile(
    r'[ >]*+(?:"?\d*+\.?"?[,;\t]|\d++\.?(?:  | ?\|))|.*?(?:[;\t]|,(?! ))[^,;\t].*?(?:[;\t]|,(?! ))[^,;\t]'
)
_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n|$)")
_OPENS_A_STATEMENT = {"check", "ruling", "position", "to"}
_IN_A_STATEMENT = {"draws", "reveals", "shows", "wins", "win", "won"}
# `Red vs Blue` is a title, although it begins with a name.
_PAIRS_NAMES = {"v", "v.", "vs", "vs.", "versus", "against", "and", "&", "-"}
_RESULTS = ("result", "winner", "winners")
_RESULT = re.compile(rb"(?i)\b(?:result|winners?) ?:")
# How many bytes and lines next to a header are looked at.
_NEAR = 1 << 14
_HEADER_LINES = 12
_TITLE_LINES = 40


class RecordEnd:
    """An `End` for the splitter. On its way it takes in this game's own `game:` and `players:` lines."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding or "utf-8"
        self._fields: dict[str, str] = {}
        self._header_start = self._header_end = self._candidates = 0
        self._doubtful_title = False

    def find(self, text: bytearray, start: int, stop: int) -> int | None:
        # In steps, so that a file of many short games is not searched to its end for each of them.
        for at in range(start, stop, _NEAR // 4):
            if (cut := self._find(text, at, min(at + _NEAR // 4, stop))) is not None:
                return cut
        return None

    def notes(self, line: int) -> tuple[str, ...]:
        advice = "If it ends the one before, put an empty line below it."
        return (f"Line {line} is taken to begin this game. {advice}",) if self._doubtful_title else ()

    def _find(self, text: bytearray, start: int, stop: int) -> int | None:
        log = next((at for at in log_headers(text, start, stop) if self._fields or at > 0), None)
        lowered = text[start : (stop if log is None else log) + len("players")].lower()
        size = (stop if log is None else log) - start
        hits = merge(*(places(lowered, key.encode(), 0, size) for key in REQUIRED_KEYS))
        for at in islice(hits, max(0, CANDIDATES - self._candidates)):
            self._candidates += 1
            line = _line_start(text, start + at)
            if line is not None and line >= self._header_end and self._begins_a_header(text, line):
                return self._above_the_title(text, line)
        if log is not None and not self._fields:
            # Text above a log is no game of its own. The reader says that it has to go.
            self._fields, self._header_end = dict.fromkeys(REQUIRED_KEYS, ""), log + 1
            return self._find(text, start, stop)
        return log if log is not None and log >= self._header_end else None

    def _begins_a_header(self, text: bytearray, start: int) -> bool:
        """Whether the line begins another game's header. If it is of this game's own, it is taken in.

        A second `game:` alone may be a slip in this header. It begins another if a second `players:` comes
        with it, or if there has been play since.
        """
        end = _line_end(text, start)
        field = _FIELD.match(self._decoded(text[start : min(end, start + _NEAR)]))
        if not field or (key := field[1].lower()) not in REQUIRED_KEYS:
            return False
        complete = len(self._fields) == len(REQUIRED_KEYS)
        if complete and any(name[0] == key for name in self._names):
            return False
        if key in self._fields:
            below = islice(self._lines(text[end : end + _NEAR // 8]), _HEADER_LINES)
            paired = any(_key_of(line) in set(REQUIRED_KEYS) - {key} for line in below)
            if (complete and paired) or ((paired or field[2] in COLONS) and self._has_play(text, start)):
                return True
        if not complete:
            self._header_start = self._header_start if self._fields else start
            self._fields[key], self._header_end = field[3], end
            self.__dict__.pop("_names", None)
        return False

    @cached_property
    def _names(self) -> list[Words]:
        """The words of each player's name."""
        cells = re.split(f"[{SEPARATORS}\u060c]", self._fields.get("players", ""))[:20]
        return [name for cell in cells if (name := _words_of(cell))]

    def _has_play(self, text: bytearray, stop: int) -> bool:
        """Whether there is play between this game's header and that place."""
        start = max(self._header_end, stop - _NEAR // 8)
        # What is seen of a line that began further up may be the end of a long line of the header.
        lines = islice(self._lines(text[start:stop]), start > 0 and text[start - 1] not in b"\r\n", None)
        return any(self._is_play(line) or not (self._names or _key_of(line)) for line in lines if line)

    def _above_the_title(self, text: bytearray, header: int) -> int:
        """Where to cut the lines between the last move and that header: below the first empty one, if any."""
        raw = text[max(self._header_end, header - _NEAR // 4) : header].splitlines(keepends=True)
        play = self._lines_of_play(raw)
        between = [self._decoded(line) for line in raw[play:]]
        gaps = [at for at, line in enumerate(between) if not any(map(str.isalnum, line))]
        if not gaps:
            self._doubtful_title = bool(between)
            return header - sum(map(len, raw[play:]))
        kept = gaps[0]
        if not _RESULT.search(text, 0, self._header_start):
            # A result in a paragraph of its own ends this game, unless this game had its own at the top.
            results = [at for at in range(gaps[-1]) if _key_of(between[at]) in _RESULTS]
            kept = next(gap for gap in gaps if gap > max(results, default=-1))
        while kept in gaps:
            kept += 1
        return header - sum(map(len, raw[play + kept :]))

    def _lines_of_play(self, raw: list[bytearray]) -> int:
        """How many of the lines there are up to the last that may be play.

        In doubt a line is play. It is then reported as a slip, where in the next title it would go unseen.
        """
        count = len(raw)
        while count > max(0, len(raw) - _TITLE_LINES) and not self._is_play(self._decoded(raw[count - 1])):
            count -= 1
        # A line that begins as earlier ones do is play too, such as that of a dummy player.
        play = b"".join(raw[:count]).decode(self._encoding, "replace")
        for at in range(len(raw), count, -1):
            word = "".join(_words_of(self._decoded(raw[at - 1]))[:1])
            is_known = word and word in play.lower() and all(name[0] != word for name in self._names)
            if is_known and any(_words_of(x)[:1] == (word,) for x in play.splitlines()):
                return at
        return count

    def _is_play(self, line: str) -> bool:
        typed = _words_of(line)
        if not typed:
            return any(map(str.isalnum, line)) and not re.search(r"\d{4}", line)
        first, firsts = typed[0], [name[0] for name in self._names]
        if _key_of(line) in _RESULTS or line.lstrip().startswith("#"):
            return False
        if first in firsts:
            named = {word for name in self._names for word in name}.intersection(typed)
            return not (len(named) > 1 and _PAIRS_NAMES.intersection(typed[1:3])) or "win" in typed
        if first in _OPENS_A_STATEMENT or _IN_A_STATEMENT.intersection(typed[1:4]):
            return True
        if _ROW.match(line[:200]) or line.lstrip().startswith(("(", "{", "@")):
            return True
        # `R3` may be Red's move.
        short = re.split(r"\d", first)[0] or first
        return any(name.startswith(short) or _is_a_slip_for(first, name) for name in firsts)

    def _decoded(self, line: bytes | bytearray) -> str:
        return unquoted(line.decode(self._encoding, "replace").rstrip("\r\n"))

    def _lines(self, text: bytearray) -> Iterator[str]:
        return map(self._decoded, text.splitlines())


def _is_a_slip_for(word: str, name: str) -> bool:
    """Whether two letters were swapped, or one was added, dropped or mistyped."""
    ours, theirs = Counter(word), Counter(name)
    return len(word) > 2 and max((ours - theirs).total(), (theirs - ours).total()) <= 1


def _key_of(line: str) -> str | None:
    field = _FIELD.match(line)
    return field and field[1].lower()


def _words_of(line: str) -> Words:
    lead = _LEAD.match(line)
    return words(re.sub("[\u2066-\u2069\u202a-\u202e]", "", line[lead.end() if lead else 0 :][:200]))


def _line_start(text: bytearray, at: int) -> int | None:
    """Where the line begins, if that is so near that this may be its first word."""
    reach = max(0, at - 40)
    start = max(text.rfind(b"\n", reach, at), text.rfind(b"\r", reach, at)) + 1
    return start if start or not reach else None


def _line_end(text: bytearray, start: int) -> int:
    line = _LINE.match(text, start)
    return line.end() if line else len(text)
