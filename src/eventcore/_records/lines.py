"""Reads one line or cell: first its annotations, and then the statements in the words that are left.

`19:02 R plays a 3 (at last), Blue popped Red` has a time, a remark, and the statements `r plays a 3` and
`blue popped red`. Each statement is the longest that makes sense.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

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
    count_moves,
    is_understood,
    makes_sense,
    refused,
)
from eventcore._records.rulings import read_ruling
from eventcore._records.statements import CONNECTIVES, IN_PLACE_OF_A_NAME, Statements
from eventcore._records.text import TIME, cells, content_and_comment, field_of, free_text
from eventcore._records.word_list import ANY_FACT, ARTICLES
from eventcore.game import Terms

RESULT_KEYS = ("result", "results", "final result", "outcome", "winner", "winners", "the winner", "won by")
BRACKETS = r"\{[^{}]*+\}|\((?:[^()]++|\([^()]*+\))*+\)|\uff08[^\uff08\uff09]*+\uff09|\[[^\[\]]*+\]"
ARROW = (
    "[-=\u2013\u2014]{1,3}>|[\u2192\u21d2\u2794\u279c\u27a1\u27f6]\ufe0f?|(?<=\\s)>(?=\\s)|(?<=\\w)>(?=\\w)"
)

_EMOJI = "\u2600-\u2793\u27b0-\u27bf\u2b50\U0001f000-\U0001faff"
_DIVIDERS = "|/=\u2013\u2014\u2022\u2026\u3002"
# What may stand between the words. The first that fits is taken.
#   stamp    [by: clock]      time   19:02     remark  (at last)   comment  // slow    mark  3!?
#   gap      ??               smile  :)        arrow   ->          pause    a comma    space ** .0
_PARTS = {
    "stamp": r"\[(?P<key>by|time):(?P<value>[^\[\]]*+)\]",
    "time": rf"(?:\bat\s|@\s?)?[\[(]?(?<![\w:])(?P<clock>{TIME.pattern})(?!\w)[\])]?",
    "remark": BRACKETS,
    "comment": r"//.*|(?<=\s)--\s.*",
    "mark": r"(?<=[\w+])[!?]++|(?<!\?)\?*+![!?]*+|(?<=[\d+]\s)\?\?++",
    "gap": r"\?\?++",
    "smile": rf"[{_EMOJI}][{_EMOJI}\u200d\ufe0f]*+|(?<!\S)[:;]-?[()](?!\S)",
    "arrow": ARROW,
    "pause": rf"[{SEPARATORS}{_DIVIDERS}]|(?<!\.)\.++(?!\d)|(?<![\w-])-++(?!\w)|-(?=\s)",
    "space": r"[*<>`~]++|(?<!\w)_++|(?<!_)_++(?!\w)|(?<=\d)\.0(?![\w.])",
}
_NUMBERING = re.compile(
    r"(?i)[\s\"'\u201c\u2018*\u2022\u00b7\u2013\u2014+=_-]*+"
    r"(?:(?:(?:round|turn|move|trick|hand|no|nr)\.?\s?|[(\[])?"
    rf"(\d{{1,9}}+)(?:\.0\b)?"
    rf"(?![:.h]\d|[-/]\d|\s?[ap]m\b)"
    rf"(?:[.)\]{COLONS}\uff0e\uff09]++|(?![^\s{SEPARATORS}*\"'])))?"
)
_PLAIN = re.compile(r" *+(?:\d{1,9}+\. )?([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
_A_REMARK = re.compile(r"(?i)(?:notes?|comment|remark|nb|ps)\s?:(.*)")
_A_TITLE = re.compile(
    r"(?:(?:first|second|third|last|final|next|new) )?(?:round|turn|trick)|moves|game over|(?:the )?end"
    r"|sent from .*"
)
_A_RESULT = re.compile(rf"(?:game over (?=.))?(?:(?:{'|'.join(RESULT_KEYS)})\b ?(?:(?:is|are|was) )?)?")
# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_MOST_WORDS = 200
# The end of a statement is looked for within so many words, and at no more than so many places.
_WORDS, _ENDS = 60, 12
_SLIPS = 3
# Only so many remarks of a line, and only short ones, are looked into.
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
        # Beside a statement, a comment that looks like a move is mostly that same move in other words.
        return (*parsed, Parsed(remarks=(comment,)) if text else self.remark(comment)) if comment else parsed

    def split_comment(self, line: str) -> tuple[str, str]:
        """The content of a line, and what follows a `#` that is in no name and in no brackets."""
        text, comment = content_and_comment(line, self._keeps_a_hash if "#" in line else None)
        return text, comment and free_text(comment.lstrip("#"))

    def remark(self, text: str) -> Parsed:
        return self._with_a_caveat(Parsed(remarks=(text,)), None)

    def _with_a_caveat(self, parsed: Parsed, owner: int | None) -> Parsed:
        """A remark is never judged, so one that reads as a move needs a note."""
        if any(
            count_moves(self.alone(each, owner)) for each in parsed.remarks[:_REMARKS] if each.strip("!?")
        ):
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

    def _row_in_notation(self, text: str) -> ParsedLine | None:
        """What `to_record` or `to_csv` writes, whatever punctuation its names have: `1,Red,3,Red draws 5`."""
        parts = [""]
        for cell in cells(text):
            verbs = (rest[0] for _, rest in self.context.terms.splits(words(cell)) if rest[1:])
            parts += [""] * any(verb in ("draws", "reveals", "sees") for verb in verbs)
            parts[-1] += f"{cell},"
        first, *outcomes = parts
        # A `?` stands for any words, and might take a remark or the next move for some of them.
        if "?" in first and self._part.search(_unnumbered(first).strip(", ").partition("?")[2]):
            return None
        found = (
            [self._in_notation(_unnumbered(first), first)]
            if _unnumbered(first).strip(", ") or not outcomes
            else []
        )
        found += map(self._in_notation, outcomes)
        return tuple(each[0] for each in found if each) if all(found) else None

    def _content(self, text: str, owner: int | None) -> ParsedLine:
        """What a text says, once its comment and its CSV quoting are gone."""
        if owner is None and (parsed := self._row_in_notation(text)):
            return parsed
        if (found := _A_REMARK.fullmatch(text)) and not any(self.context.terms.splits(words(text))):
            return (Parsed(remarks=(free_text(found[1]),)),)
        line = self._annotated(text) if owner is not None else self._without_its_number(text)
        if line.typed[:1] == ("ruling",) and (keyword := re.search(r"(?i)\bruling\b", text)):
            return self._ruling(text[: keyword.start()], text[keyword.start() :])
        parsed = self._statements(line, text, owner)
        for bracket in reversed(line.brackets[:_REMARKS] if len(text) <= 5 * _LONGEST_REMARK else ()):
            before, found_it, after = text.rpartition(bracket[0])
            for opened in (f"{before},{each},{after}" for each in _as_parts(bracket[0][1:-1]) if found_it):
                line = self._annotated(opened) if owner is not None else self._without_its_number(opened)
                if adds_no_move(parsed, longer := self._statements(line, opened, owner)):
                    text, parsed = opened, longer
                    break
        return parsed

    def _ruling(self, before: str, text: str) -> ParsedLine:
        times = (time for _, kind, time in self._without_its_number(before).annotations if kind == "time")
        try:
            return (Parsed(read_ruling(self.context, self.statements.names, text), next(times, None)),)
        except UnreadableMove as error:
            return refused(error)

    # Annotations

    def _without_its_number(self, text: str) -> _Annotated:
        """The number may stand after a time, as in `19:02 3. Red 5`. A name is never taken for it."""
        line = self._annotated(_unnumbered(text))
        if not (
            self._numbers_are_no_names
            or any(self.context.terms.splits(line.typed))
            or {*line.typed[:1]} & {*IN_PLACE_OF_A_NAME}
        ):
            return self._annotated(text)
        times = [each for each in line.annotations if each[1] == "time"]
        if times and line.typed and line.typed[0].rstrip(")").isdigit():
            rest = self._annotated(_unnumbered(text.replace(times[0][2], "", 1).lstrip("[]() ")))
            return replace(rest, annotations=[times[0], *rest.annotations])
        return line

    def _annotated(self, text: str) -> _Annotated:
        line, typed, done = _Annotated((), set(), [], []), list[str](), 0
        for found in (each for each in self._part.finditer(text) if each.lastgroup != "name"):
            typed += words(text[done : found.start()])
            done, place, kind = found.end(), len(typed), found.lastgroup
            stamped = place if place in line.pauses else place - 1
            if kind in ("arrow", "gap"):
                typed.append("to" if kind == "arrow" else "?")
            elif kind == "pause":
                line.pauses.add(place)
            elif kind == "time":
                line.annotations.append((stamped, "time", " ".join(found["clock"].split())))
            elif kind == "stamp":
                line.annotations.append((stamped, found["key"].lower(), free_text(found["value"])))
            elif kind != "space":
                if remark := free_text(found[0][1:-1] if kind == "remark" else found[0].lstrip("/-")):
                    line.annotations.append((place - 1, "remark", remark))
                if kind == "remark" and typed and found[0][0] != "{" and any(map(str.isalnum, remark)):
                    line.brackets.append(found)
        return replace(line, typed=(*typed, *words(text[done:])))

    # Statements

    def _statements(self, line: _Annotated, text: str, owner: int | None) -> ParsedLine:
        remarks = tuple(remark for _, kind, remark in line.annotations if kind == "remark")
        if not line.typed:
            if remarks or not any(map(str.isalnum, text)):
                return (Parsed(remarks=remarks),)
            is_a_title = line.annotations or any(map(str.isalpha, text))
            return (Parsed(caveats=(Caveat.TITLE,)),) if is_a_title else refused(self._why_no_player(text))
        if key := next(filter(None, _A_RESULT.findall(" ".join(line.typed))[:1]), None):
            result = self.statements.stated_result(line.typed[len(key.split()) :])
            return (Parsed(result, remarks=remarks, caveats=() if result else (Caveat.NO_RESULT,)),)
        found = _Splitter(self.statements, line, owner).all()
        if found[0][2] is None and owner is None and _A_TITLE.fullmatch(" ".join(line.typed)):
            return (Parsed(caveats=(Caveat.TITLE,)),)
        return tuple(self._with_annotations(found, line, text))

    def _with_annotations(self, found: list["_Found"], line: _Annotated, text: str) -> Iterator[Parsed]:
        """Gives each statement the last time before its end, and the remarks that follow its words."""
        waiting, time = line.annotations[::-1], None
        for start, end, what in found:
            own: dict[str, list[str]] = {"time": [], "by": [], "remark": []}
            while waiting and (waiting[-1][0] < end or end == found[-1][1]):
                own[waiting[-1][1]].append(waiting.pop()[2])
            time, by, typed = [time, *own["time"]][-1], [None, *own["by"]][-1], line.typed[start:end]
            caveats = [Caveat.UNSURE] * ("?" in own["remark"])
            if isinstance(what, tuple) and re.fullmatch(r"drew \d+", " ".join(typed[-2:])):
                caveats.append(Caveat.CARD_OR_COUNT)
            if len(typed) > _MOST_WORDS:
                what = Slip(f"The statement is past the limit of {_MOST_WORDS} words.")
            what = what or Slip(self._why_no_player(text[max(text.lower().find(typed[0]), 0) :]))
            yield Parsed(what, time, by, tuple(own["remark"]), tuple(caveats))

    def _why_no_player(self, text: str) -> str:
        """What to say about words that begin with no name."""
        typed, names = words(text) or (text,), self.context.names
        if found := field_of(text):
            return f"'{found[0]}:' belongs in the header, above the first move."
        if typed[0] == "position":
            return (
                "A position stands right below the header. Later on, a judge's 'ruling set' changes a fact."
            )
        if is_number(typed[0].rstrip(".)")) and len(typed) == 1:
            return f"{quote(typed[0])} stands alone. A move begins with its player's name."
        for length in sorted({len(words(name)) for name in names} | {1}, reverse=True):
            meant = " ".join(re.split(f"[\\s{SEPARATORS}{COLONS}]+", text)[:length])
            if slip_of(meant, [name for name in names if len(words(name)) == length]):
                return unknown("player", meant, names)
        if close := slip_of(typed[0], IN_PLACE_OF_A_NAME):
            return f"There is no player {quote(typed[0])}. Did you mean '{close}'?"
        return f"{unknown('player', meant, names)} A remark begins with #."


# Where a statement begins, the place after it, and what it says: None if it has no player.
_Found = tuple[int, int, Statement | None]


class _Splitter:
    """`Red pop, Blue, Green 4` might end at either comma. `Red pop Blue` is the longer, so it wins.

    A part without a name goes on with the player before it, as in `Red plays a 3 and draws a 6`, or with the
    `owner` of its cell.
    """

    def __init__(self, statements: Statements, line: _Annotated, owner: int | None) -> None:
        self._statements, self._names, self._owner = statements, statements.names, owner
        self._typed, self._pauses = line.typed, line.pauses

    def all(self) -> list[_Found]:
        """The statements, up to the first that has no player, or the third that makes no sense.

        One that makes no sense reaches from its player's name to the next. So `Red plays a 3 and jumps about`
        is one slip, and not a move that is judged and then a slip.
        """
        found: list[_Found] = []
        start = named = kept = slips = 0
        seat, last = self._owner, None
        while start < len(self._typed) and slips < _SLIPS:
            if not found or self._has_a_name(start):
                named, kept, last = start, len(found), None
                seat = next((each for each, _ in self._names.splits(self._from(start))), self._owner)
            # A move goes before a claim: `2 step` in a cell is a card and a purchase, and no distance.
            understood = self._understood(start, seat, last)
            if (longest := min(understood, key=lambda each: isinstance(each[2], Told), default=None)) is None:
                ends = (at for at in self._ends(start) if self._begins_another(at))
                end = next(ends, len(self._typed))
                what = self._read(named, end, seat, None)
                del found[kept:]
                longest = named, end, Played(seat or 0, "") if what and is_understood(what) else what
                slips += 1 if what else _SLIPS
            found.append(longest)
            start, last = longest[1], longest[2] if isinstance(longest[2], Played) else last
            seat = seat if isinstance(longest[2], Played | Told | tuple) else self._owner
        return found

    def _understood(self, start: int, seat: int | None, last: Played | None) -> Iterator[_Found]:
        """Each statement that can begin here, the longest first."""
        ends = self._ends(start)
        next_name = next(filter(self._begins_another, ends), ends[-1])
        for end in reversed(ends):
            # A `?` stands for any words, and must not swallow the next player's move.
            if end > next_name and "?" in self._typed[start:end] and end - next_name > 1:
                continue
            what = self._read(
                start, end, seat, None if self._owner is not None and start in self._pauses else last
            )
            if isinstance(what, Told) and start and not (self._is_marked(start) or self._has_a_name(start)):
                continue
            if what and is_understood(what) and self._may_end(start, end, seat):
                yield start, end, what
                if not isinstance(what, Told):
                    return

    def _read(self, start: int, end: int, seat: int | None, last: Played | None) -> Statement | None:
        typed = self._typed[self._past_connectives(start) : end]
        if len(typed) > _MOST_WORDS:
            return Slip("")
        if self._has_a_name(start) or (self._owner is None and not start):
            return self._statements.read(typed)
        return None if seat is None else self._statements.continued(seat, typed, last)

    def _may_end(self, start: int, end: int, seat: int | None) -> bool:
        """Without a comma, `Red pop Blue 4` may be two moves or one with a slip, so it is neither."""
        if end == len(self._typed) or self._is_marked(end) or not self._has_a_name(end):
            return True
        name_ends = (
            end + len(self._from(end)) - len(rest) for _, rest in self._names.splits(self._from(end))
        )
        return not any(
            isinstance(what := self._read(start, at, seat, None), Played) and what.recognised
            for at in name_ends
        )

    def _ends(self, start: int) -> list[int]:
        """Where another statement may begin, and the end of the line if that is near."""
        last = len(self._typed)
        ahead = range(self._past_connectives(start) + 1, min(start + _WORDS, last))
        ends = [at for at in ahead if self._typed[at - 1] not in CONNECTIVES and self._may_begin(at)]
        return [*ends[:_ENDS], last] if last - start <= _WORDS or not ends else ends[:_ENDS]

    def _may_begin(self, place: int) -> bool:
        """A part without a name may begin at any word of a cell. In a line, `Red,3,pop` has no second."""
        word = self._from(place)[0]
        if self._owner is not None:
            return word[0].isalpha() or place in self._pauses
        is_a_card = self._names.find("card", (word,))
        goes_on = self._typed[place] in CONNECTIVES or (place in self._pauses and not is_a_card)
        return goes_on or self._has_a_name(place)

    def _begins_another(self, place: int) -> bool:
        """Whether a name follows a pause here, other than as the second in `Red and Blue`."""
        joins_names = self._typed[place : place + 1] in (("and",), ("&",)) and place > 0
        joins_names = joins_names and self._names.whole(self._typed[place - 1 : place]) is not None
        return self._has_a_name(place) and self._is_marked(place) and not joins_names

    def _has_a_name(self, place: int) -> bool:
        """Whether a name begins here. A short or misspelt one counts only after a pause or a connective."""
        if not (typed := self._from(place)):
            return False
        if typed[0] == "check" or any(Terms.splits(self._names, typed)):
            return True
        if self._owner is not None or (place and (typed[0] in ARTICLES[1:] or not self._is_marked(place))):
            return False
        is_short = self._names.fitting(typed[:1]) and not (
            typed[0] == "a" and place and len(self._typed[0]) > 1
        )
        return bool(is_short or slip_of(typed[0], self._names.names))

    def _is_marked(self, place: int) -> bool:
        return place in self._pauses or self._typed[place] in CONNECTIVES

    def _from(self, place: int) -> Words:
        return self._typed[self._past_connectives(place) : place + _WORDS] if place < len(self._typed) else ()

    def _past_connectives(self, place: int) -> int:
        """The place after up to two words like "and then". One that is a player's name is not passed."""
        last = min(place + 2, len(self._typed) - 1)
        for at in range(place, last):
            if self._typed[at] not in CONNECTIVES or any(Terms.splits(self._names, self._typed[at : at + 1])):
                return at
        return last


def adds_no_move(line: ParsedLine, longer: ParsedLine) -> bool:
    """Whether some more words are understood too, and only say more of the moves that are there."""

    def others(parsed: ParsedLine) -> int:
        return sum(not isinstance(each.what, Told | tuple | None) for each in parsed)

    return makes_sense(longer) and others(longer) == others(line) and any(each.what for each in longer)


def _as_parts(bracket: str) -> Iterator[str]:
    """A bracket is part of its statement if it can be: of the move in `pop (Blue)`, or else as its claims."""
    if is_number(bracket.strip()):
        yield f"{ANY_FACT} {bracket}"
    else:
        yield from (bracket, ",".join(f"is {part}" for part in bracket.split(",")))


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
    rest, n = text[found.end() :], int(found[1] or -1)
    while found[1] and (
        counted_on := re.search(rf"(?:[,;.]|\s\s)\s?{(n := n + 1)}[.)]\s(?=[^\W\d])", rest[:2000])
    ):
        rest = f"{rest[: counted_on.start()]}, {rest[counted_on.end() :]}"
    return rest
