"""Reads one line or cell: first its annotations, and then the statements in the words that are left.

`19:02 R plays a 3 (at last), Blue popped Red` has a time, a remark, and the statements `r plays a 3` and
`blue popped red`. Each statement is the longest that makes sense.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import COLONS, SEPARATORS, Words, is_number, quote, slip_of, unknown, words
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry, Ruling
from eventcore._log.variant import Variant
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
    makes_sense,
    refused,
)
from eventcore._records.rulings import read_ruling
from eventcore._records.statements import CONNECTIVES, IN_PLACE_OF_A_NAME, Statements
from eventcore._records.text import KEYS, TIME, content_and_comment, field_of, free_text
from eventcore._records.word_list import ANY_FACT, ARTICLES
from eventcore.game import Terms

RESULT_KEYS = ("result", "winner", "winners")
BRACKETS = r"\{[^{}]*+\}|\((?:[^()]++|\([^()]*+\))*+\)|\uff08[^\uff08\uff09]*+\uff09|\[[^\[\]]*+\]"
ARROW = (
    "[-=\u2013\u2014]{1,3}>|[\u2192\u21d2\u2794\u279c\u27a1\u27f6]\ufe0f?|(?<=\\s)>(?=\\s)|(?<=\\w)>(?=\\w)"
)

# What may stand between the words. The first that fits is taken.
_PARTS = {
    "stamp": r"\[(?P<key>by|time):(?P<value>[^\[\]]*+)\]",  # [by: clock]
    "time": rf"[\[(]?(?<![\w:])(?P<clock>{TIME.pattern})(?!\w)[\])]?",  # [19:02]
    "bracket": BRACKETS,  # (at last)
    "remark": r"//.*|(?<=[\w+])[!?]++|(?<!\?)\?*+![!?]*+",  # // slow, or the mark in 3!?
    "arrow": ARROW,
    "pause": rf"[{SEPARATORS}|\u2013\u2014]|(?<!\.)\.++(?!\d)|(?<![\w-])-++(?!\w)|-(?=\s)",
    "space": r"[*`]++|(?<!\w)_++|(?<!_)_++(?!\w)|(?<=\d)\.0(?![\w.])",  # **Red**, or the end of 2.0
}
_NUMBERING = re.compile(
    r"(?i)[\s\"'\u201c\u2018*\u2022\u00b7\u2013\u2014+_-]*+"  # a bullet
    r"(?:(?:(?:round|turn|move|trick|hand|no|nr)\.?\s?|[(\[])?(\d{1,9}+)(?:\.0\b)?"  # a number,
    r"(?![:.h]\d|[-/]\d|\s?[ap]m\b)"  # but no time or date,
    rf"(?:[.)\]{COLONS}\uff0e\uff09]++|(?![^\s{SEPARATORS}*\"'])))?"  # and its end
)
_PLAIN = re.compile(r" *+(?:\d{1,9}+\. )?([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_MOST_WORDS = 200
# The end of a statement is looked for within so many words, and at no more than so many places.
_WORDS, _ENDS = 60, 12
_SLIPS = 3
_MOST_BRACKETS = 20
# Only so many remarks of a statement, and only short ones, are searched for a move.
_REMARKS, _LONGEST_REMARK = 5, 200
_REMEMBERED = 200_000
_PARSERS_KEPT = 8
_PARSERS: dict[tuple[Variant, tuple[str, ...], tuple[str, ...]], "LineParser"] = {}


class _Annotated(Struct, frozen=True):
    """The words of a line, and what stood between them. A place is the index of a word.

    `Red 3 (slow), Blue 4` has the words `red 3 blue 4`, a remark that goes with place 1, and a pause before
    place 2. Each annotation is a place, a kind ("time", "by" or "remark") and a text.
    """

    typed: Words
    pauses: set[int]
    annotations: list[tuple[int, str, str]]
    brackets: list[re.Match[str]]
    """The remarks that may turn out to be a part of their statement."""
    text: str = ""


class LineParser:
    """Parses for one game and its players, and remembers each line.

    An `owner` is the seat in whose column a cell stands, and None for a line.
    """

    def __init__(self, context: MatchContext) -> None:
        self.context, self.statements = context, Statements(context)
        self._lines = Memo(self.parse_cell, _REMEMBERED, lambda line, _: len(line) + 100)
        self._plain_lines = Memo(self._in_notation, _REMEMBERED, lambda line, _: len(line) + 100)
        self._numbers_are_no_names = not any(name[0].isdigit() for name in context.names)

    def parse_plain(self, line: str) -> ParsedLine | None:
        """The quick way, for a line like `12. Red 3 to 7`. None if the line needs `parse`."""
        found = self._numbers_are_no_names and _PLAIN.fullmatch(line)
        return self._plain_lines[found[1]] if found else None

    def parse(self, line: str) -> ParsedLine:
        return self._lines[line]

    def after(self, line: Iterable[Parsed]) -> "LineParser":
        """The parser for the lines below this one. After an upgrade, they have the new revision's words."""
        for parsed in line:
            if isinstance(parsed.what, Ruling) and parsed.what.revision is not None:
                # An upgrade that cannot be is refused when it is judged.
                with suppress(SetupError):
                    return line_parser_for(self.context.after(Entry(n=0, ruling=parsed.what, events=())))
        return self

    def parse_cell(self, cell: str, owner: int | None = None) -> ParsedLine:
        text, comment = self.split_comment(cell)
        if len(text) > _LONGEST_LINE:
            return refused(f"The line is past the limit of {_LONGEST_LINE:,} characters for a statement.")
        parsed = tuple(self._with_a_caveat(each, owner) for each in self._content(text, owner))
        if not comment:
            return parsed
        # Beside a statement, a comment that looks like a move is mostly that same move in other words.
        return (*parsed, Parsed(remarks=(comment,)) if text else self.remark(comment))

    def split_comment(self, line: str) -> tuple[str, str]:
        """The content of a line, and what follows a `#` that is in no name and in no brackets."""
        text, comment = content_and_comment(line, self._keeps_a_hash if "#" in line else None)
        return text, comment and free_text(comment.lstrip("#"))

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

    def words_of(self, line: str) -> Words:
        """The words of a line, without its annotations."""
        return self._annotated(self.split_comment(line)[0]).typed

    @cached_property
    def _keeps_a_hash(self) -> re.Pattern[str]:
        return re.compile(rf"{_awkward(self.context.names)}|\([^()]*+\)|\{{[^{{}}]*+\}}")

    @cached_property
    def _part(self) -> re.Pattern[str]:
        """Whatever stands in one of the names is left alone: a player may be called `Red (2)`."""
        of_the_game = (name for kind in self.context.variant.names.values() for name in kind)
        parts = {"name": _awkward([*self.context.names, *of_the_game]), **_PARTS}
        return re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in parts.items()), re.IGNORECASE)

    def _in_notation(self, *texts: str) -> ParsedLine | None:
        what = self.statements.in_notation(*map(words, dict.fromkeys(texts)))
        return (Parsed(what),) if what and is_understood(what) else None

    def _content(self, text: str, owner: int | None) -> ParsedLine:
        """What a text says, once its comment and its CSV quoting are gone."""
        if owner is None:
            numbered, text = text, _unnumbered(text)
            # Notation comes first, whatever punctuation it has. But a `?` would take any words for its own.
            may_swallow = self._part.search(text.partition("?")[2])
            if not may_swallow and (parsed := self._in_notation(text, numbered)):
                return parsed
            if not (self._numbers_are_no_names or any(self.context.terms.splits(words(text)))):
                text = numbered if any(self.context.terms.splits(words(numbered))) else text
            if not any(map(str.isalnum, text)) and any(map(str.isalnum, numbered)):
                is_a_heading = any(map(str.isalpha, numbered))
                return (
                    (Parsed(caveats=(Caveat.TITLE,)),)
                    if is_a_heading
                    else refused(self._why_no_player(numbered))
                )
        line = self._annotated(text)
        if line.typed[:1] == ("ruling",) and (keyword := re.search(r"(?i)\bruling\b", text)):
            return self._ruling(text[: keyword.start()], text[keyword.start() :])
        if len(line.brackets) > _MOST_BRACKETS:
            return refused(f"The line is past the limit of {_MOST_BRACKETS} brackets. Give each move a line.")
        parsed = self._statements(line, owner)
        for bracket in reversed(line.brackets):
            for part in _as_parts(bracket[0][1:-1]):
                opened = f"{text[: bracket.start()]},{part},{text[bracket.end() :]}"
                if _adds_no_move(parsed, longer := self._statements(self._annotated(opened), owner)):
                    text, parsed = opened, longer
                    break
        return parsed

    def _ruling(self, before: str, text: str) -> ParsedLine:
        times = (time for _, kind, time in self._annotated(before).annotations if kind == "time")
        try:
            return (Parsed(read_ruling(self.context, self.statements.names, text), next(times, None)),)
        except UnreadableMove as error:
            return refused(error)

    def _annotated(self, text: str) -> _Annotated:
        line, typed, done = _Annotated((), set(), [], []), list[str](), 0
        for found in (each for each in self._part.finditer(text) if each.lastgroup != "name"):
            typed += words(text[done : found.start()])
            done, place, kind = found.end(), len(typed), found.lastgroup
            # A time goes with the word before it, unless a pause parts it from that.
            stamped = place if place in line.pauses else place - 1
            if kind == "arrow":
                typed.append("to")
            elif kind == "pause":
                line.pauses.add(place)
            elif kind == "time":
                line.annotations.append((stamped, "time", " ".join(found["clock"].split())))
            elif kind == "stamp":
                line.annotations.append((stamped, found["key"].lower(), free_text(found["value"])))
            elif kind == "remark" and (remark := free_text(found[0].lstrip("/"))):
                line.annotations.append((place - 1, "remark", remark))
            elif kind == "bracket" and (remark := free_text(found[0][1:-1])):
                line.annotations.append((place - 1, "remark", remark))
                if typed and found[0][0] != "{" and any(map(str.isalnum, remark)):
                    line.brackets.append(found)
        return replace(line, typed=(*typed, *words(text[done:])), text=text)

    def _statements(self, line: _Annotated, owner: int | None) -> ParsedLine:
        remarks = tuple(remark for _, kind, remark in line.annotations if kind == "remark")
        if not line.typed:
            return (
                Parsed(remarks=remarks, caveats=(Caveat.TITLE,) if line.annotations and not remarks else ()),
            )
        if line.typed[0] in RESULT_KEYS and not any(self.context.terms.splits(line.typed)):
            result = self.statements.stated_result(line.typed[1:]) if line.typed[1:] else None
            return (Parsed(result, remarks=remarks),)
        return tuple(self._with_annotations([*_Splitter(self.statements, line, owner).all()], line))

    def _with_annotations(self, found: list["_Found"], line: _Annotated) -> Iterator[Parsed]:
        """Gives each statement the last time before its end, and the remarks that follow its words."""
        waiting, time = deque(line.annotations), None
        for start, end, what in found:
            typed, by, remarks = line.typed[start:end], None, []
            while waiting and (waiting[0][0] < end or end == found[-1].end):
                _, kind, text = waiting.popleft()
                if kind == "remark":
                    remarks.append(text)
                else:
                    time, by = (text, by) if kind == "time" else (time, text)
            if what is None:
                what = Slip(self._why_no_player(line.text[max(line.text.lower().find(typed[0]), 0) :]))
            may_be_a_count = isinstance(what, tuple) and typed[-2:-1] == ("drew",) and is_number(typed[-1])
            yield Parsed(what, time, by, tuple(remarks), (Caveat.CARD_OR_COUNT,) if may_be_a_count else ())

    def _why_no_player(self, text: str) -> str:
        """What to say about words that begin with no name."""
        typed, names = words(text) or (text,), self.context.names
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


class _Found(NamedTuple):
    """The place where a statement begins, the place after it, and what it says: None if it has no player."""

    start: int
    end: int
    what: Statement | None


class _Splitter:
    """`Red pop, Blue, Green 4` might end at either comma. `Red pop Blue` is the longer, so it wins.

    A part without a name goes on with the player before it, as in `Red plays a 3 and draws a 6`, or with the
    `owner` of its cell.
    """

    def __init__(self, statements: Statements, line: _Annotated, owner: int | None) -> None:
        self._statements, self._names, self._owner = statements, statements.names, owner
        self._typed, self._pauses = line.typed, line.pauses

    def all(self) -> Iterator[_Found]:
        start, slips, last = 0, 0, len(self._typed)
        while start < last and slips < _SLIPS:
            if not (parts := self._parts_of_one_player(start)):
                # `Red plays a 3 and jumps about` is one slip, and not a move that is judged and then a slip.
                end = next(filter(self._begins_another, self._ends(start)), last)
                what = self._read(start, end, self._owner, None)
                parts, slips = [_Found(start, end if what else last, what)], slips + 1
            yield from parts
            start = parts[-1].end
        if start < last:
            yield _Found(start, last, Slip("The rest of the line was not read."))

    def _parts_of_one_player(self, start: int) -> list[_Found]:
        """The statements from here to the next that begins with a name, if they all make sense."""
        parts: list[_Found] = []
        seat, move = next((seat for seat, _ in self._names.splits(self._from(start))), self._owner), None
        while not parts or (start < len(self._typed) and not self._has_a_name(start)):
            if (part := self._longest(start, seat, move)) is None:
                return []
            parts.append(part)
            start, move = part.end, part.what if isinstance(part.what, Played) else move
            seat = seat if isinstance(part.what, Played | Told | tuple) else self._owner
        return parts

    def _longest(self, start: int, seat: int | None, move: Played | None) -> _Found | None:
        """A move goes before any claim: `2 step` in a cell is a card and a purchase, and no distance."""
        ends, claim = self._ends(start), None
        next_name = next(filter(self._begins_another, ends), ends[-1])
        if self._owner is not None and start in self._pauses:
            move = None  # In a cell, each comma parts two moves.
        for end in reversed(ends):
            # A `?` stands for any words, and must not swallow the next player's move.
            if end > next_name + 1 and "?" in self._typed[start:end]:
                continue
            what = self._read(start, end, seat, move)
            if isinstance(what, Told):
                claim = claim or _Found(start, end, what)
            elif what and is_understood(what):
                return _Found(start, end, what)
        return claim if not start or self._is_marked(start) else None

    def _read(self, start: int, end: int, seat: int | None, move: Played | None) -> Statement | None:
        """`seat` and its last `move` are what a part without a name goes on with."""
        typed = self._typed[self._past_connectives(start) : end]
        if len(typed) > _MOST_WORDS:
            return Slip(f"The statement is past the limit of {_MOST_WORDS} words.")
        if self._has_a_name(start) or (self._owner is None and not start):
            return self._statements.read(typed)
        return None if seat is None else self._statements.continued(seat, typed, move)

    def _ends(self, start: int) -> list[int]:
        """Where another statement may begin, and the end of the line if that is near."""
        last = len(self._typed)
        ahead = range(self._past_connectives(start) + 1, min(start + _WORDS, last))
        ends = [at for at in ahead if self._typed[at - 1] not in CONNECTIVES and self._may_begin(at)]
        return [*ends[:_ENDS], last] if last - start <= _WORDS or not ends else ends[:_ENDS]

    def _may_begin(self, place: int) -> bool:
        """In a cell, a statement may begin at any word. In a line, `Red,3,pop` has no second."""
        word = self._typed[place]
        if self._owner is not None:
            return word[0].isalpha() or place in self._pauses
        return self._is_marked(place) and (self._has_a_name(place) or not self._names.find("card", (word,)))

    def _begins_another(self, place: int) -> bool:
        """Whether a name follows a pause here, other than as the second in `Red and Blue`."""
        if not (self._has_a_name(place) and self._is_marked(place)):
            return False
        return (
            self._typed[place] not in ("and", "&")
            or self._names.whole(self._typed[place - 1 : place]) is None
        )

    def _has_a_name(self, place: int) -> bool:
        """Whether a name begins here. A short or misspelt one counts only outside cells."""
        if not (typed := self._from(place)):
            return False
        if typed[0] == "check" or any(Terms.splits(self._names, typed)):
            return True
        # `a` is an initial only in a line that begins with one.
        if self._owner is not None or (place and typed[0] in ARTICLES and len(self._typed[0]) > 1):
            return False
        return bool(self._names.fitting(typed[:1]) or slip_of(typed[0], self._names.names))

    def _is_marked(self, place: int) -> bool:
        return place in self._pauses or self._typed[place] in CONNECTIVES

    def _from(self, place: int) -> Words:
        return self._typed[self._past_connectives(place) : place + _WORDS] if place < len(self._typed) else ()

    def _past_connectives(self, place: int) -> int:
        """The place after up to two words like "and then"."""
        last = min(place + 2, len(self._typed) - 1)
        return next((at for at in range(place, last) if self._typed[at] not in CONNECTIVES), last)


def _adds_no_move(line: ParsedLine, longer: ParsedLine) -> bool:
    """Whether some more words are understood too, and only say more of the moves that are there."""
    counts = {
        sum(not isinstance(each.what, Told | tuple | None) for each in parsed) for parsed in (line, longer)
    }
    return makes_sense(longer) and len(counts) == 1


def _as_parts(bracket: str) -> tuple[str, ...]:
    """A bracket is part of its statement if it can be: of the move in `pop (Blue)`, or else as its claims."""
    if is_number(bracket.strip()):
        return (f"{ANY_FACT} {bracket}",)
    return bracket, ",".join(f"is {part}" for part in bracket.split(","))


def line_parser_for(context: MatchContext) -> LineParser:
    """The parser for this variant and these players. It is kept, as an evening's games share most lines."""
    key = context.variant, context.names, context.assumed
    if (parser := _PARSERS.get(key)) is None:
        if len(_PARSERS) >= _PARSERS_KEPT:
            _PARSERS.clear()
        parser = _PARSERS[key] = LineParser(context)
    return parser


def _awkward(names: Iterable[str]) -> str:
    """An expression for those of the names that have punctuation in them, such as `Blue#5678`."""
    awkward = sorted({name for name in names if not name.replace(" ", "").isalnum()}, key=len, reverse=True)
    spelt = (re.escape(name).replace("\\ ", r"\s+") for name in awkward)
    return rf"(?i:(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?!\w))"


def _unnumbered(text: str) -> str:
    """The text without a bullet or a number in front. If it has one, `1. Red 5, 2. Blue 4` loses both."""
    found = _NUMBERING.match(text)
    assert found is not None
    rest = text[found.end() :]
    return (
        re.sub(r"(?<=[,;]) \d++[.)](?= [^\W\d])", "", rest)
        if found[1] and "ruling" not in rest.lower()
        else rest
    )
