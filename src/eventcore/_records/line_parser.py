"""Parses one line or cell. The record's own notation is tried first, and then everyday words."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, slip_of, words
from eventcore._log.context import MatchContext
from eventcore._log.variant import Variant
from eventcore._records.drafts import Result
from eventcore._records.everyday.annotations import (
    AnnotatedWords,
    Annotation,
    AnnotationFinder,
    names_pattern,
    unnumbered,
)
from eventcore._records.everyday.results import RESULT_KEYS, stated_result
from eventcore._records.everyday.sentence_parser import NUMBERS, Meaning, SentenceParser
from eventcore._records.everyday.sentence_splitter import MOST_WORDS, Sentence, SentenceSplitter
from eventcore._records.everyday.short_names import ShortNames
from eventcore._records.notation.parser import NotationParser, TwoReadings
from eventcore._records.notation.rulings import read_ruling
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
from eventcore._records.text.cells import content_and_comment, free_text, has_separator

# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_LONGEST_IN_A_REMARK = 200
_REMARKS_LOOKED_AT = 10
_REMEMBERED = 200_000
_PARSERS_KEPT = 8
_PARSERS: dict[tuple[Variant, tuple[str, ...]], "LineParser"] = {}
_PLAIN = re.compile(r" *+(?:\d{1,9}+\. )?([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
_RULING = re.compile(r"(?i)\bruling\b")
_A_REMARK = re.compile(r"(?i)(?:notes?|comment|remark|nb|ps)\s?:(.*)")
_A_TITLE = re.compile(
    r"(?:(?:first|second|third|last|final|next|new) )?(?:round|turn|trick)|moves|game over|(?:the )?end"
    r"|sent from .*"
)
_WON_A_ROUND = re.compile(r"(?:wins|won|takes|took) (?:the )?(?:round|trick)(?: \d+| with (?:an? )?\S+)?")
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
    def everyday(self) -> SentenceParser:
        return SentenceParser(self._context, self.notation)

    @property
    def names(self) -> ShortNames:
        return self.everyday.names

    @cached_property
    def _keeps_a_hash(self) -> re.Pattern[str]:
        """Where a `#` begins no comment: in a name, or between brackets."""
        return re.compile(f"{names_pattern(self._context.names).pattern}|{IN_BRACKETS}")

    @cached_property
    def _annotations(self) -> AnnotationFinder:
        kinds = self._context.variant.names.values()
        return AnnotationFinder(
            names_pattern([*self._context.names, *(name for kind in kinds for name in kind)])
        )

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
        return self._with_caveats_on_remarks(Parsed(remarks=(remark,)))

    def words_of(self, line: str) -> Words:
        """The words of a line, without its remarks."""
        return self._annotations.find(content_and_comment(line, self._keeps_a_hash)[0]).typed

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
        typed = self._annotated(text).typed if len(text) <= _LONGEST_IN_A_REMARK else ()
        if has_a_statement(self.parse(line)) or not typed:
            return True
        if any(len(rest) < 2 or rest[0][0].isdigit() for _, rest in self._context.terms.splits(typed)):
            return True
        has_a_number = len(typed) == 2 and NUMBERS.get(typed[1], typed[1]).isdigit()
        is_numbered = has_a_number and not slip_of(typed[0], self._context.names)
        return not is_numbered and has_a_move(self.parse_cell(0, " ".join(typed[1:])))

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
        remarks = (each for each in parsed.remarks[:_REMARKS_LOOKED_AT] if each.strip("!?"))
        if any(has_a_move(self._on_its_own(each, owner)) for each in remarks):
            return replace(parsed, caveats=(*parsed.caveats, Caveat.MOVE_IN_REMARK))
        return parsed

    def _content(self, text: str, owner: int | None) -> ParsedLine:
        """What a text says, once its comment and its CSV quoting are gone."""
        if owner is not None:
            return self._in_everyday_words(text, owner, None)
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
                several = (
                    self._in_everyday_words(text, None, None) if "?" in text and has_separator(text) else ()
                )
                is_more = len(several) > len(statements) and makes_sense(several)
                return several if is_more else tuple(map(Parsed, statements))
        return self._in_everyday_words(text, None, refusal)

    def _is_notation(self, statement: Statement) -> bool:
        if isinstance(statement, Played) and statement.text is not None:
            return self.notation.is_move(statement.seat, statement.text)
        return True

    def _in_everyday_words(self, text: str, owner: int | None, refusal: str | None) -> ParsedLine:
        """`refusal` says why the text is not in notation, if that is known."""
        if (found := _A_REMARK.fullmatch(text)) and not any(self._context.terms.splits(words(text))):
            return (Parsed(remarks=(free_text(found[1]),)),)
        if (ruling := _RULING.search(text)) and not (before := self._annotated(text[: ruling.start()])).typed:
            return (self._ruling(text[ruling.start() :], before),)
        line = self._annotations.find(text) if owner is not None else self._annotated(text)
        if not line.typed:
            return self._without_words(text, line, refusal)
        if result := self._result(line):
            return (result,)
        sentences = SentenceSplitter(self.everyday, self._context.terms, line, owner).all()
        if not sentences[-1].understood and owner is None and self._is_a_title(line.typed):
            return (Parsed(caveats=(Caveat.TITLE,)),)
        is_bare = line.typed == words(text) and (refusal or len(line.typed) <= MOST_WORDS)
        if sentences[0].meaning is None and is_bare:
            return (Parsed(Slip(refusal or self.notation.why_no_player(text))),)
        return tuple(self._with_annotations(sentences, line, text))

    def _is_a_title(self, typed: Words) -> bool:
        """Whether the words only head a part of the game, as `Second round` or `Red wins the trick`."""
        after_a_name = (" ".join(rest) for _, rest in self.names.splits(typed))
        return bool(_A_TITLE.fullmatch(" ".join(typed))) or any(map(_WON_A_ROUND.fullmatch, after_a_name))

    def _annotated(self, text: str) -> AnnotatedWords:
        """The words and annotations of a line, without its number.

        That may stand before or after a time, as in `19:02 3. Red 5`. A player's name is never taken for it.
        """
        line = self._annotations.find(unnumbered(text))
        if not self._numbers_are_no_names and not any(self._context.terms.splits(line.typed)):
            return self._annotations.find(text)
        if line.times and line.typed and line.typed[0].rstrip(")").isdigit():
            untimed = text.replace(line.times[0].text, "", 1).lstrip("[]() ")
            rest = self._annotations.find(unnumbered(untimed))
            return replace(rest, times=[line.times[0], *rest.times])
        return line

    def _without_words(self, text: str, line: AnnotatedWords, refusal: str | None) -> ParsedLine:
        """A line that has only remarks, a time, a number or punctuation."""
        if line.remarks or not any(map(str.isalnum, text)):
            return (Parsed(remarks=tuple(each.text for each in line.remarks)),)
        if line.times or any(map(str.isalpha, text)):
            return (Parsed(caveats=(Caveat.TITLE,)),)
        return (Parsed(Slip(refusal or self.notation.why_no_player(text))),)

    def _ruling(self, text: str, before: AnnotatedWords) -> Parsed:
        try:
            ruling = read_ruling(self.everyday.by_short_names, text)
        except UnreadableMove as error:
            return Parsed(Slip(str(error)))
        return Parsed(ruling, next((each.text for each in before.times), None))

    def _result(self, line: AnnotatedWords) -> Parsed | None:
        """The claim of a line that begins with `result`, `winner`, `game over` or the like."""
        typed = line.typed[2:] if line.typed[:2] == ("game", "over") else line.typed
        keys = [key for key in map(words, RESULT_KEYS) if typed[: len(key)] == key]
        if not keys and typed in (line.typed, ()):
            return None
        value = typed[len(keys[0]) :] if keys else typed
        parsed = self._stated(value[1:] if value[:1] in (("is",), ("are",), ("was",)) else value)
        return replace(parsed, remarks=tuple(each.text for each in line.remarks))

    def _stated(self, typed: Words) -> Parsed:
        try:
            result = stated_result(self.names, typed)
        except UnreadableMove as error:
            return Parsed(Slip(str(error)))
        return Parsed(result, caveats=(Caveat.IN_PART,) * result.in_part if result else (Caveat.NO_RESULT,))

    def _with_annotations(
        self, sentences: list[Sentence], line: AnnotatedWords, text: str
    ) -> Iterator[Parsed]:
        """Gives each sentence the last time before its end, and the remarks that follow its words."""
        times, remarks, by, time = deque(line.times), deque(line.remarks), deque(line.by), None
        for sentence in sentences:
            end = sentence.end + (sentence is sentences[-1])
            time, own = [time, *_taken_before(end, times)][-1], _taken_before(end, remarks)
            if isinstance(meaning := sentence.meaning, Meaning):
                caveats = tuple(self._caveats(meaning, sentence.typed, own))
                yield Parsed(
                    meaning.statement,
                    time,
                    tuple(own),
                    caveats,
                    meaning.unrecognised,
                    [None, *_taken_before(end, by)][-1],
                )
            elif len(sentence.typed) > MOST_WORDS:
                yield Parsed(Slip(f"The statement is past the limit of {MOST_WORDS} words."))
            else:
                start = max(text.lower().find(sentence.typed[0]), 0)
                yield Parsed(Slip(str(meaning or self.notation.why_no_player(text[start:]))))

    def _caveats(self, meaning: Meaning, typed: Words, remarks: list[str]) -> Iterator[Caveat]:
        if meaning.in_part:
            yield Caveat.IN_PART
        if "?" in remarks:
            yield Caveat.UNSURE
        for remark in remarks[:_REMARKS_LOOKED_AT]:
            # As in `Red pop (Blue)`, or `Red 3 (to 7)`.
            longer = self.everyday.parse((*typed, *words(remark)[:8])) if remark[0].isalnum() else None
            if (
                isinstance(longer, Meaning)
                and not longer.unrecognised
                and longer.statement != meaning.statement
            ):
                yield Caveat.MOVE_IN_REMARK


def line_parser_for(context: MatchContext) -> LineParser:
    """The parser for this variant and these players. It is kept, as an evening's games share most lines."""
    key = context.variant, context.names
    if (parser := _PARSERS.get(key)) is None:
        if len(_PARSERS) >= _PARSERS_KEPT:
            _PARSERS.clear()
        parser = _PARSERS[key] = LineParser(context)
    return parser


def _taken_before(end: int, annotations: deque[Annotation]) -> list[str]:
    """Takes those that go with the words before that place."""
    taken = []
    while annotations and annotations[0].place < end:
        taken.append(annotations.popleft().text)
    return taken
