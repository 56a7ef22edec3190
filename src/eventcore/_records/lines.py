"""Reads one line or cell: first its annotations, and then the statements in the words that are left.

`19:02 R plays a 3 (at last), Blue popped Red` has a time, a remark, and the statements `r plays a 3` and
`blue popped red`. A line is cut into parts at each comma and "and". A statement has one part or more.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import dropwhile, pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import COLONS, SEPARATORS, Words, is_number, quote, slip_of, unknown, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, Ruling
from eventcore._records.parsed import (
    Caveat,
    Parsed,
    ParsedLine,
    Played,
    Slip,
    Statement,
    Told,
    has_a_move,
    is_understood,
    refused,
    skipped,
)
from eventcore._records.rulings import read_ruling
from eventcore._records.statements import CONNECTIVES, IN_PLACE_OF_A_NAME, RESULT_KEYS, Statements
from eventcore._records.text import (
    ARROW,
    BRACKETS,
    ERROR,
    KEYS,
    PADDING,
    TIME,
    UNPLACED,
    field_of,
    free_text,
    without_quoting,
)
from eventcore._records.word_list import ARTICLES

# What may stand between the words. The first that fits is taken.
_PUNCTUATION = {
    "stamp": r"\[(?P<key>by|time):(?P<value>[^\[\]]*+)\]",  # [by: clock]
    "time": rf"[\[(]?(?<![\w:])(?P<clock>{TIME.pattern})(?!\w)[\])]?",  # [19:02]
    "bracket": BRACKETS,
    "remark": r"//.*|(?<=[\w+])[!?]++|(?<!\?)\?*+![!?]*+",  # // slow, or the mark in 3!?
    "arrow": ARROW,
    "pause": rf"[{SEPARATORS}|\u2013\u2014]|(?<!\.)\.++(?!\d)|(?<![\w-])-++(?!\w)|-(?=\s)",
    "space": r"[*`]++|(?<!\w)_++|(?<!_)_++(?!\w)|(?<=\d)\.0(?![\w.])|\Z",  # **Red**, or the end of 2.0
}
_NUMBERING = re.compile(
    r"(?i)^[\s\"'\u201c\u2018*\u2022\u00b7\u2013\u2014+_-]*+"  # a bullet
    r"(?:(?:(?:round|turn|move|trick|hand|no|nr)\.?\s?|[(\[])?\d{1,9}+(?:\.0\b)?"  # a number,
    r"(?![:.h]\d|[-/]\d|\s?[ap]m\b)"  # but no time or date,
    rf"(?:[.)\]{COLONS}\uff0e\uff09]++|(?![^\s{SEPARATORS}*\"'])))?"  # and its end
)
_LATER_NUMBER = re.compile(r"(?<=[,;]) \d++[.)](?= [^\W\d])")
_NUMBERED_MOVE = re.compile(r" *+\d{1,9}+\. ([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
_EMPTY_ROW = re.compile(r'"?\d++\.?"?[,;\t][,;\t" ]*+')
_ERROR_CELL = re.compile(rf'(?<![^,;\t"])(?:{ERROR})(?![^,;\t"])')
_ERROR_FOR_A_NUMBER = re.compile(rf'^"?(?:{ERROR})"?(?=(?:[,;\t]++[^,;\t]++){{2}})')
NO_VALUE = "A cell holds an error, or a formula without a saved value. Type in what it should hold."
_UNPLACED = (
    "The notes could not be transcribed here. Write the moves in place of this line, or put # before it."
)
# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_MOST_WORDS, _MOST_PARTS, _MOST_BRACKETS, _MOST_UNKNOWN_MOVES = 200, 60, 20, 3
# So many parts of a statement may follow another player's name, as in `Red, Blue and Green pass`.
_NAMES = 8
# Only so many remarks of a statement, and only short ones, are searched for a move.
_REMARKS, _LONGEST_REMARK = 5, 200
_REMEMBERED, _PARSERS_KEPT = 200_000, 8
_PARSERS: dict[object, "LineParser"] = {}


class _Part(Struct):
    """Some words with which a statement may begin, and the annotations among them."""

    follows_a_pause: bool = True
    """If not, it begins with a word like "and", or is the second word of a cell such as `5 score`."""
    typed: list[str] = field(default_factory=list)
    stamps: dict[str, str] = field(default_factory=dict)
    """The "time", and "by" whom the move was made."""
    remarks: list[tuple[str, bool]] = field(default_factory=list)
    """Each with whether it stands in round or square brackets, and so may turn out to be no remark."""

    @property
    def is_marked(self) -> bool:
        return self.follows_a_pause or self.typed[0] in CONNECTIVES

    @property
    def is_begun(self) -> bool:
        return not all(word in CONNECTIVES for word in self.typed)


class LineParser:
    """Parses for one game and its players, and remembers each line.

    An `owner` is the seat in whose column a cell stands, and None for a line.
    """

    def __init__(self, context: MatchContext) -> None:
        self.context, self.statements = context, Statements(context)
        self._lines = Memo(self.parse_cell, _REMEMBERED, lambda line, _: len(line) + 100)
        self._numbers_are_no_names = not any(name[0].isdigit() for name in context.names)

    def parse(self, line: str) -> ParsedLine:
        """`12. Red 3` is remembered without its number, as the same move recurs under many."""
        found = self._numbers_are_no_names and _NUMBERED_MOVE.fullmatch(line)
        return self._lines[found[1] if found else line]

    def after(self, ruling: Ruling) -> "LineParser":
        """The parser for the lines below a ruling. After an upgrade, they have the new revision's words."""
        if ruling.revision is not None:
            with suppress(SetupError):  # An upgrade that cannot be is refused when it is judged.
                return line_parser_for(self.context.after(Entry(n=0, ruling=ruling, events=())))
        return self

    def parse_cell(self, cell: str, owner: int | None = None) -> ParsedLine:
        if owner is None and _EMPTY_ROW.fullmatch(cell):
            return skipped(Caveat.EMPTY_ROW)
        text, comment = self.split_comment(cell := _ERROR_FOR_A_NUMBER.sub("", cell))
        if len(text) > _LONGEST_LINE:
            return refused(f"The line is past the limit of {_LONGEST_LINE:,} characters for a statement.")
        if _ERROR_CELL.search(cell):
            return refused(NO_VALUE)
        parsed = tuple(self._with_a_caveat(each, owner) for each in self._content(text, owner))
        # Beside a statement, a comment that looks like a move is mostly that same move in other words.
        return (*parsed, Parsed(remarks=(comment,)) if text else self.remark(comment)) if comment else parsed

    def split_comment(self, line: str) -> tuple[str, str]:
        """The content of a line, and what follows a `#` that is in no name and in no brackets."""
        line = without_quoting(line)
        masked = self._keeps_a_hash.sub(lambda kept: "." * len(kept[0]), line) if "#" in line else line
        end = len(masked.partition("#")[0])
        return line[:end].rstrip(PADDING), line[end:] and free_text(line[end:].lstrip("#"))

    def remark(self, text: str) -> Parsed:
        return self._with_a_caveat(Parsed(remarks=(text,)), None)

    def _with_a_caveat(self, parsed: Parsed, owner: int | None) -> Parsed:
        """A remark is never judged, so one that reads as a move needs a note."""
        if any(has_a_move(self.alone(each, owner)) for each in parsed.remarks[:_REMARKS]):
            return replace(parsed, caveats=(*parsed.caveats, Caveat.MOVE_IN_REMARK))
        return parsed

    def alone(self, text: str, owner: int | None = None) -> ParsedLine:
        """What a title or a remark would say if it had a line, or a cell of that seat, to itself."""
        return self._content(text.strip("# "), owner) if len(text) <= _LONGEST_REMARK else ()

    def words_of(self, text: str) -> Words:
        """The words of a text, without its annotations."""
        return _words(self._parts(text))

    def has_a_name(self, typed: Words) -> bool:
        """Whether the words begin with a name in full."""
        return any(self.context.terms.splits(typed))

    @cached_property
    def _keeps_a_hash(self) -> re.Pattern[str]:
        return re.compile(rf"{_awkward(self.context.names)}|\([^()]*+\)|\{{[^{{}}]*+\}}")

    @cached_property
    def _punctuation(self) -> re.Pattern[str]:
        """Whatever stands in one of the names is left alone: a player may be called `Red (2)`."""
        of_the_game = (name for kind in self.context.variant.names.values() for name in kind)
        kinds = {"name": _awkward([*self.context.names, *of_the_game]), **_PUNCTUATION}
        return re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items()), re.IGNORECASE)

    def _content(self, text: str, owner: int | None) -> ParsedLine:
        """What a text says, once its comment and its CSV quoting are gone."""
        if owner is None:
            numbered, text = text, _unnumbered(text)
            # Notation comes first, whatever punctuation it has. But a `?` would take any words for its own.
            if "?" not in text or not any(
                each[0] for each in self._punctuation.finditer(text.partition("?")[2])
            ):
                what = self.statements.in_notation(*map(words, dict.fromkeys((text, numbered))))
                if what and is_understood(what):
                    return (Parsed(what),)
            if self.has_a_name(words(numbered)) and not self.has_a_name(words(text)):
                text = numbered  # The number is a player's name.
            elif any(map(str.isalnum, numbered)) and not any(map(str.isalnum, text)):
                is_a_heading = any(map(str.isalpha, numbered))
                return (
                    skipped(Caveat.TITLE) if is_a_heading else refused(_why_no_player(self.context, numbered))
                )
        parts = self._parts(text, owner)
        typed, remarks = _words(parts), tuple(remark for part in parts for remark, _ in part.remarks)
        if not typed:
            return skipped(Caveat.TITLE) if parts[0].stamps and not remarks else (Parsed(remarks=remarks),)
        if typed[0] == "ruling" and (keyword := re.search(r"(?i)\bruling\b", text)):
            return self._ruling(text[: keyword.start()], text[keyword.start() :])
        if typed[0] in RESULT_KEYS and not self.has_a_name(typed):
            return (Parsed(self.statements.stated_result(typed[1:]), remarks=remarks),)
        if sum(is_in_brackets for part in parts for _, is_in_brackets in part.remarks) > _MOST_BRACKETS:
            return refused(f"The line is past the limit of {_MOST_BRACKETS} brackets. Give each move a line.")
        return tuple(_Line(self, text, owner).statements(parts))

    def _ruling(self, before: str, text: str) -> ParsedLine:
        try:
            ruling = read_ruling(self.context, self.statements.names, text)
        except UnreadableMove as error:
            return refused(error)
        return (Parsed(ruling, self._parts(before)[0].stamps.get("time")),)

    def _parts(self, text: str, owner: int | None = None) -> list[_Part]:
        """Only the last part may be without words. A remark goes with the words before it."""
        parts, done = [_Part()], 0
        for found in (each for each in self._punctuation.finditer(text) if each.lastgroup != "name"):
            kind, typed, done = found.lastgroup, words(text[done : found.start()]), found.end()
            for word in (*typed, "to") if kind == "arrow" else typed:
                if (word in CONNECTIVES or (owner is not None and word[0].isalpha())) and parts[-1].is_begun:
                    parts.append(_Part(follows_a_pause=False))
                parts[-1].typed.append(word)
            if kind == "pause" and parts[-1].is_begun:
                parts.append(_Part())
            elif kind == "time":
                parts[-1].stamps["time"] = " ".join(found["clock"].split())
            elif kind == "stamp":
                parts[-1].stamps[found["key"].lower()] = free_text(found["value"])
            elif kind in ("remark", "bracket"):
                last = parts[-1 if parts[-1].typed or len(parts) == 1 else -2]
                if remark := free_text(found[0][1:-1] if kind == "bracket" else found[0].lstrip("/")):
                    last.remarks.append((remark, found[0][0] in "([\uff08" and bool(last.typed)))
        return parts


class _Line:
    """`Red pop, Blue, Green 4` might end at either comma. `Red pop Blue` is the longer, so it wins.

    A part without a name goes on with the player before it, as in `Red plays a 3 and draws a 6`, or with the
    `owner` of its cell.
    """

    def __init__(self, parser: LineParser, text: str, owner: int | None) -> None:
        self._parser, self._text, self._owner = parser, text, owner
        self._statements, self._names = parser.statements, parser.statements.names
        self._seat = owner
        self._time: str | None = None

    def statements(self, parts: list[_Part]) -> Iterator[Parsed]:
        """Nothing is judged after a slip, so the line ends there. Only `step` can refuse an unknown move."""
        start, unknown_moves = 0, 0
        while start < len(parts) and unknown_moves < _MOST_UNKNOWN_MOVES:
            length, parsed = self._of_one_player(parts[start : start + _MOST_PARTS])
            yield from parsed
            if isinstance(parsed[0].what, Slip):
                return
            start, unknown_moves = start + length, unknown_moves + (not is_understood(parsed[0].what))
        yield from refused("The rest of the line was not read.") if parts[start:] else ()

    def _of_one_player(self, parts: list[_Part]) -> tuple[int, Sequence[Parsed]]:
        """The statements up to the next that begins with a name, and how many parts they have.

        `Red plays a 3 and jumps about` is one slip, and not a move that is judged and then a slip.
        """
        parsed, done, move = list[Parsed](), 0, None
        self._seat = next((seat for seat, _ in self._names.splits(_words(parts[:_NAMES]))), self._owner)
        while found := self._longest(parts[done:], move):
            length, what = found
            parsed += self._annotated(parts[done : done + length], what)
            done, move = done + length, what if isinstance(what, Played) else move
            self._seat = self._seat if isinstance(what, Played | Told | tuple) else self._owner
            if done == len(parts) or self._has_a_name(parts[done]):
                return done, parsed
        parts = parts[: self._next_name(parts)]
        if slip := self._read(parts, _words(parts)) or self._statements.read(_words(parts)):
            return len(parts), [*self._annotated(parts, slip)]
        at = max(self._text.lower().find(_words(parts)[0]), 0)
        return len(parts), refused(_why_no_player(self._parser.context, self._text[at:]))

    def _longest(self, parts: list[_Part], move: Played | None) -> tuple[int, Statement] | None:
        """The first statement and its number of parts. A move beats a claim: `2 step` is no distance."""
        claim, first, next_name = None, parts[0], self._next_name(parts)
        if self._owner is not None and first.follows_a_pause:
            move = None  # In a cell, each comma parts two moves.
        for length in range(min(next_name + _NAMES, len(parts)), 0, -1):
            # A `?` stands for any words, and must not swallow the next player's move.
            if "?" in (typed := _words(parts[:length])) and length > next_name:
                continue
            if isinstance(what := self._read(parts, typed, move), Told):
                claim = claim or (length, what)
            elif what and is_understood(what):
                return length, what
        return claim if first.is_marked else None

    def _read(self, parts: list[_Part], typed: Words, move: Played | None = None) -> Statement | None:
        """Words without a name go on after that `move`. But in `Red,3,pop` the `pop` may be a draw."""
        if len(typed) > _MOST_WORDS:
            return Slip(f"The statement is past the limit of {_MOST_WORDS} words.")
        if self._has_a_name(parts[0]):
            return self._statements.read(typed)
        is_unclear = typed[0] in ARTICLES or self._names.find("card", (parts[0].typed[0],))
        if self._seat is None or (self._owner is None and is_unclear):
            return None
        return self._statements.continued(self._seat, typed, move)

    def _next_name(self, parts: list[_Part]) -> int:
        """The first later part that begins with a name, other than the second in `Red and Blue`."""
        for at, (before, part) in enumerate(pairwise(parts), 1):
            is_listed = (
                part.typed[:1] in (["and"], ["&"]) and self._names.whole((before.typed[-1],)) is not None
            )
            if part.is_marked and not is_listed and self._has_a_name(part):
                return at
        return len(parts)

    def _has_a_name(self, part: _Part) -> bool:
        """A short or misspelt name counts only outside cells, and `a` only in a line that has a capital A."""
        typed = _words([part])
        may_be_short = typed and self._owner is None and (typed[0] not in ARTICLES or "A " in self._text)
        is_short = may_be_short and (self._names.fitting(typed[:1]) or slip_of(typed[0], self._names.names))
        return bool(is_short) or typed[:1] == ("check",) or self._parser.has_a_name(typed)

    def _annotated(self, parts: list[_Part], what: Statement) -> Iterator[Parsed]:
        """The statement, with the last time before its end, and then any claims in its brackets."""
        typed, seat, remarks, claims = _words(parts), self._seat, [], list[Parsed]()
        for remark, is_in_brackets in (each for part in parts for each in part.remarks):
            if not (is_in_brackets and seat is not None and isinstance(what, Played | Told | tuple)):
                remarks.append(remark)
            elif isinstance(what, Played) and (longer := self._completed(parts, typed, remark)):
                typed, what = typed + self._parser.words_of(remark), longer
            elif all(said := [self._claim(seat, each) for each in remark.split(",")]):
                claims += map(Parsed, said)
            else:
                remarks.append(remark)
        stamps = {key: value for part in parts for key, value in part.stamps.items()}
        self._time = stamps.get("time", self._time)
        may_be_a_count = isinstance(what, tuple) and typed[-2:-1] == ("drew",) and is_number(typed[-1])
        caveats = (Caveat.CARD_OR_COUNT,) if may_be_a_count else ()
        yield Parsed(what, self._time, stamps.get("by"), tuple(remarks), caveats)
        yield from claims

    def _claim(self, seat: int, text: str) -> Statement | None:
        return self._statements.claim(seat, self._parser.words_of(text))

    def _completed(self, parts: list[_Part], typed: Words, bracket: str) -> Played | None:
        """The move with the words of a bracket, as in `pop (Blue)`. A number alone may mean anything."""
        more = self._parser.words_of(bracket)
        what = (
            self._read(parts, typed + more) if more and not is_number(bracket) and "?" not in typed else None
        )
        return what if isinstance(what, Played) and what.recognised else None


def _words(parts: list[_Part]) -> Words:
    """Those of the parts, without an "and then" in front."""
    typed = tuple(word for part in parts for word in part.typed)
    return tuple(dropwhile(CONNECTIVES.__contains__, typed)) or typed


def _unnumbered(text: str) -> str:
    """The text without a bullet or a number in front. If it has one, `1. Red 5, 2. Blue 4` loses both."""
    rest = _NUMBERING.sub("", text)
    return rest if rest == text or "ruling" in rest.lower() else _LATER_NUMBER.sub("", rest)


def _why_no_player(context: MatchContext, text: str) -> str:
    """What to say about words that begin with no name."""
    typed, names = words(text) or (text,), context.names
    if typed[0] == UNPLACED:
        return _UNPLACED
    if (field := field_of(text)) and field.key in KEYS:
        return f"'{field.key}:' belongs in the header, above the first move."
    if typed[0] == "position":
        return "A position stands right below the header. Later on, 'ruling set' changes a fact."
    if is_number(typed[0].rstrip(".)")) and len(typed) == 1:
        return f"{quote(typed[0])} stands alone. A move begins with its player's name."
    as_typed = re.split(f"[\\s{SEPARATORS}{COLONS}]+", text)
    for length in sorted({len(words(name)) for name in names}, reverse=True):
        if slip_of(meant := " ".join(as_typed[:length]), names):
            return unknown("player", meant, names)
    if close := slip_of(typed[0], IN_PLACE_OF_A_NAME):
        return f"There is no player {quote(typed[0])}. Did you mean '{close}'?"
    return f"{unknown('player', as_typed[0], names)} A remark begins with #."


def line_parser_for(context: MatchContext) -> LineParser:
    """The parser for this variant and these players. It is kept, as an evening's games share most lines."""
    key = context.variant, context.names, context.assumed
    if key not in _PARSERS and len(_PARSERS) >= _PARSERS_KEPT:
        _PARSERS.clear()
    return _PARSERS.get(key) or _PARSERS.setdefault(key, LineParser(context))


def _awkward(names: Iterable[str]) -> str:
    """An expression for those of the names that have punctuation in them, such as `Blue#5678`."""
    awkward = sorted({name for name in names if not name.replace(" ", "").isalnum()}, key=len, reverse=True)
    spelt = (re.escape(name).replace("\\ ", r"\s+") for name in awkward)
    return rf"(?i:(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w))"
