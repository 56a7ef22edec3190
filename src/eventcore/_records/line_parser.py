"""Parses one line or cell. The record's own notation is tried first, and then everyday words."""

import re
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, slip_of, words
from eventcore._engine.drafts import Result
from eventcore._log.context import MatchContext
from eventcore._log.variant import Variant
from eventcore._records.everyday.annotations import (
    names_pattern,
)
from eventcore._records.everyday.parser import REMARKS_LOOKED_AT, EverydayParser
from eventcore._records.everyday.sentence_parser import NUMBERS
from eventcore._records.everyday.short_names import ShortNames
from eventcore._records.notation.parser import NotationParser, TwoReadings
from eventcore._records.notes import Caveat
from eventcore._records.parsed import (
    Parsed,
    ParsedLine,
    Played,
    Slip,
    Statement,
    has_a_move,
    has_a_statement,
    makes_sense,
)
from eventcore._records.text.cells import cells, content_and_comment, free_text, has_separator

# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_LONGEST_IN_A_REMARK = 200
_REMEMBERED = 200_000
_PARSERS_KEPT = 8
_PARSERS: dict[tuple[Variant, tuple[str, ...], tuple[str, ...]], "LineParser"] = {}
_PLAIN = re.compile(r" *+(?:\d{1,9}+\. )?([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
IN_BRACKETS = r"\([^()]*+\)|\{[^{}]*+\}"


class LineParser:
    """Parses for one game and its players, and remembers each line.

    An `owner` is the seat in whose column a cell stands, and None for a line. What only everyday words need
    is set up when the first of them comes.
    """

    def __init__(self, context: MatchContext) -> None:
        self._context = context
        self.notation = NotationParser(context)
        self._lines = Memo(self._line, _REMEMBERED, lambda line, _: len(line) + 100)
        self._plain_lines = Memo(self._plain_line, _REMEMBERED, lambda line, _: len(line) + 100)
        self._numbers_are_no_names = not any(name[0].isdigit() for name in context.names)

    @cached_property
    def _everyday(self) -> EverydayParser:
        return EverydayParser(self._context, self.notation)

    @property
    def names(self) -> ShortNames:
        return self._everyday.names

    @cached_property
    def _keeps_a_hash(self) -> re.Pattern[str]:
        """Where a `#` begins no comment: in a name, or between brackets."""
        return re.compile(f"{names_pattern(self._context.names).pattern}|{IN_BRACKETS}")

    def parse_plain(self, line: str) -> ParsedLine | None:
        """The quick way, for a line like `12. Red 3 to 7`. None if the line needs `parse`."""
        found = self._numbers_are_no_names and _PLAIN.fullmatch(line)
        return self._plain_lines[found[1]] if found else None

    def parse(self, line: str) -> ParsedLine:
        return self._lines[line]

    def parse_cell(self, seat: int, cell: str) -> ParsedLine:
        """What a cell in that seat's column says."""
        return self._line(cell, seat)

    def comment_of(self, line: str, *, in_header: bool = False) -> Parsed | None:
        """The remark after a line's `#`, if it has one.

        In the header, `event: Night #3` has none: there the `#` must begin the line or precede a space.
        """
        text, comment = content_and_comment(line, self._keeps_a_hash)
        remark = free_text(comment.lstrip("#"))
        if not remark or (in_header and text and not comment[0].isspace()):
            return None
        return self.remark(remark)

    def remark(self, text: str) -> Parsed:
        return self._with_caveats_on_remarks(Parsed(remarks=(text,)))

    def words_of(self, line: str) -> Words:
        """The words of a line, without its remarks."""
        return self._everyday.annotations.find(content_and_comment(line, self._keeps_a_hash)[0]).typed

    def caveat_on_a_title(self, text: str) -> Caveat | None:
        """A title is never judged, so one that reads as a move or a result needs a note."""
        parsed = self._on_its_own(text)
        if has_a_move(parsed):
            return Caveat.MOVE_ABOVE
        return Caveat.RESULT_ABOVE if any(isinstance(each.what, Result) for each in parsed) else None

    def _on_its_own(self, text: str, owner: int | None = None) -> ParsedLine:
        """What a title or a remark would say if it had a line, or a cell of that seat, to itself."""
        return self._content(text.strip("# "), owner) if len(text) <= _LONGEST_IN_A_REMARK else ()

    def is_meant_as_play(self, line: str) -> bool:
        """Whether a line is a statement, or would be one but for a slip in its name or its move."""
        text = content_and_comment(line)[0]
        typed = self._everyday.annotated(text).typed if len(text) <= _LONGEST_IN_A_REMARK else ()
        if has_a_statement(self.parse(line)) or not typed:
            return True
        if any(len(rest) < 2 or rest[0][0].isdigit() for _, rest in self._context.terms.splits(typed)):
            return True
        has_a_number = len(typed) == 2 and NUMBERS.get(typed[1], typed[1]).isdigit()
        is_numbered = has_a_number and not slip_of(typed[0], self._context.names)
        return not is_numbered and has_a_move(self.parse_cell(0, " ".join(typed[1:])))

    def is_a_row_with_a_slip(self, text: str) -> bool:
        """Whether what looks like a row of titles was meant as play, as `R,pip` or `Redd,plays a 3`."""
        first, *others = cells(text)
        has_an_initial = len(first) == len(others) == 1 and self.names.fitting(words(first))
        if has_an_initial or self.notation.is_meant_as_a_statement(text):
            return True
        return has_a_move(self.parse_cell(0, " ".join(others)))

    def _plain_line(self, text: str) -> ParsedLine | None:
        typed = tuple(text.lower().split())
        readings = list(self._context.terms.splits(typed))
        if len(readings) == 1 and typed[0] not in ("check", "ruling"):
            with suppress(UnreadableMove):
                if self._is_notation(statement := self.notation.by_seat(*readings[0])):
                    return (Parsed(statement),)
        return None

    def _line(self, line: str, owner: int | None = None) -> ParsedLine:
        text, comment = content_and_comment(line, self._keeps_a_hash if "#" in line else None)
        if len(text) > _LONGEST_LINE:
            return (
                Parsed(Slip(f"The line is past the limit of {_LONGEST_LINE:,} characters for a statement.")),
            )
        parsed = tuple(self._with_caveats_on_remarks(each, owner) for each in self._content(text, owner))
        return (*parsed, remark) if comment and (remark := self.comment_of(line)) else parsed

    def _with_caveats_on_remarks(self, parsed: Parsed, owner: int | None = None) -> Parsed:
        """A remark is never judged, so one that reads as a move needs a note."""
        remarks = (each for each in parsed.remarks[:REMARKS_LOOKED_AT] if each.strip("!?"))
        if any(has_a_move(self._on_its_own(each, owner)) for each in remarks):
            return replace(parsed, caveats=(*parsed.caveats, Caveat.MOVE_IN_REMARK))
        return parsed

    def _content(self, text: str, owner: int | None) -> ParsedLine:
        """What a text says, once its comment and its CSV quoting are gone."""
        if owner is not None:
            return self._everyday.parse(text, owner)
        refusal = None
        try:
            statements = self.notation.parse(text)
        except TwoReadings as error:
            return (Parsed(Slip(str(error))),)
        except UnreadableMove as error:
            refusal = str(error)
        else:
            if all(map(self._is_notation, statements)):
                # A `?` stands for any words, so `Red ?, Blue 4` is notation too. Two moves are the likelier.
                several = self._everyday.parse(text) if "?" in text and has_separator(text) else ()
                is_more = len(several) > len(statements) and makes_sense(several)
                return several if is_more else tuple(map(Parsed, statements))
        return self._everyday.parse(text, refusal=refusal)

    def _is_notation(self, statement: Statement) -> bool:
        if isinstance(statement, Played) and statement.text is not None:
            return self.notation.is_move(statement.seat, statement.text)
        return True


def line_parser_for(context: MatchContext) -> LineParser:
    """The parser for this variant and these players. It is kept, as an evening's games share most lines."""
    key = context.variant, context.names, context.assumed
    if (parser := _PARSERS.get(key)) is None:
        if len(_PARSERS) >= _PARSERS_KEPT:
            _PARSERS.clear()
        parser = _PARSERS[key] = LineParser(context)
    return parser
