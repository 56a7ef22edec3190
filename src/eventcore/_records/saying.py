"""What one line below the header says. The record's own notation is tried first, and then everyday words."""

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
from eventcore._records.cells import content_and_comment, free_text, has_separator
from eventcore._records.drafts import Result
from eventcore._records.everyday import NUMBERS, Everyday, Meant
from eventcore._records.margins import Margin, Margins, Parted, names_pattern, unnumbered
from eventcore._records.notes import Doubt
from eventcore._records.results import RESULT_KEYS, stated_result
from eventcore._records.rulings import read_ruling
from eventcore._records.said import Line, Said, Slip, has_a_move, makes_sense
from eventcore._records.sentences import MOST_WORDS, Sentence, Sentences
from eventcore._records.statements import Played, Statement, Statements, TwoReadings

# Room for the longest reason of a ruling, with every character an escape.
_LONGEST_LINE = 125_000
_LONGEST_IN_A_REMARK = 200
_REMARKS_LOOKED_AT = 10
_REMEMBERED = 200_000
_TABLES_KEPT = 8
_TABLES: dict[tuple[Variant, tuple[str, ...]], "Saying"] = {}
_PLAIN = re.compile(r" *+(?:\d{1,9}+\. )?([A-Za-z][A-Za-z0-9+ ]{0,200}+)")
_RULING = re.compile(r"(?i)\bruling\b")
_A_REMARK = re.compile(r"(?i)(?:notes?|comment|remark|nb|ps)\s?:(.*)")
_A_TITLE = re.compile(
    r"(?:(?:first|second|third|last|final|next|new) )?(?:round|turn|trick)|moves|game over|(?:the )?end"
    r"|sent from .*"
)
_WON_A_ROUND = re.compile(r"(?:wins|won|takes|took) (?:the )?(?:round|trick)(?: \d+| with (?:an? )?\S+)?")
_IN_BRACKETS = r"\([^()]*+\)|\{[^{}]*+\}"


class Saying:
    """Reads lines for one match. What only everyday words need is set up when one comes."""

    def __init__(self, context: MatchContext) -> None:
        self._context = context
        self.statements = Statements(context)
        self._lines = Memo(self._line, _REMEMBERED, lambda line, _: len(line) + 100)
        self._plain_lines = Memo(self._plain_line, _REMEMBERED, lambda line, _: len(line) + 100)
        self._numbers_are_no_names = not any(name[0].isdigit() for name in context.names)

    @cached_property
    def everyday(self) -> Everyday:
        return Everyday(self._context, self.statements)

    @cached_property
    def _kept(self) -> re.Pattern[str]:
        """Where a `#` begins no comment."""
        return re.compile(f"{names_pattern(self._context.names).pattern}|{_IN_BRACKETS}")

    @cached_property
    def _margins(self) -> Margins:
        kinds = self._context.variant.names.values()
        return Margins(names_pattern([*self._context.names, *(name for kind in kinds for name in kind)]))

    def plainly(self, line: str) -> Line | None:
        """The quick way, for one statement in notation with nothing around it but its number."""
        found = self._numbers_are_no_names and _PLAIN.fullmatch(line)
        return self._plain_lines[found[1]] if found else None

    def of(self, line: str) -> Line:
        return self._lines[line]

    def of_cell(self, seat: int, cell: str) -> Line:
        """What a cell in that seat's column says."""
        return self._line(cell, seat)

    def comment_of(self, line: str, *, in_header: bool = False) -> Said | None:
        """In a header a `#` may be a part of a value, so there it takes a space, or a line of its own."""
        text, comment = content_and_comment(line, self._kept)
        remark = free_text(comment.lstrip("#"))
        if not remark or (in_header and text and not comment[0].isspace()):
            return None
        return self._with_doubts_on_remarks(Said(remarks=(remark,)))

    def words_of(self, line: str) -> Words:
        """The words of a line, without its remarks."""
        return self._margins.part(content_and_comment(line, self._kept)[0]).typed

    def doubt_on_a_title(self, text: str) -> Doubt | None:
        said = self._on_its_own(text)
        if has_a_move(said):
            return Doubt.MOVE_ABOVE
        return Doubt.RESULT_ABOVE if any(isinstance(each.what, Result) for each in said) else None

    def _on_its_own(self, text: str, owner: int | None = None) -> Line:
        """What a title or a remark would say if it had a line, or a cell of that seat, to itself."""
        return self._content(text.strip("# "), owner) if len(text) <= _LONGEST_IN_A_REMARK else ()

    def is_meant_as_play(self, line: str) -> bool:
        """Whether a line is a statement, or would be one but for a slip in its name or its move."""
        text = content_and_comment(line)[0]
        typed = self._part(text).typed if len(text) <= _LONGEST_IN_A_REMARK else ()
        if any(said.what and makes_sense((said,)) for said in self.of(line)) or not typed:
            return True
        if any(len(rest) < 2 or rest[0][0].isdigit() for _, rest in self._context.terms.splits(typed)):
            return True
        has_a_number = len(typed) == 2 and NUMBERS.get(typed[1], typed[1]).isdigit()
        is_numbered = has_a_number and not slip_of(typed[0], self._context.names)
        return not is_numbered and has_a_move(self.of_cell(0, " ".join(typed[1:])))

    def _plain_line(self, text: str) -> Line | None:
        typed = tuple(text.lower().split())
        readings = list(self._context.terms.splits(typed))
        if len(readings) == 1 and typed[0] not in ("check", "ruling"):
            with suppress(UnreadableMove):
                if self._is_notation(statement := self.statements.by_seat(*readings[0])):
                    return (Said(statement),)
        return None

    def _line(self, line: str, owner: int | None = None) -> Line:
        text, comment = content_and_comment(line, self._kept if "#" in line else None)
        if len(text) > _LONGEST_LINE:
            return (
                Said(Slip(f"The line is past the limit of {_LONGEST_LINE:,} characters for a statement.")),
            )
        said = tuple(self._with_doubts_on_remarks(each, owner) for each in self._content(text, owner))
        return (*said, remark) if comment and (remark := self.comment_of(line)) else said

    def _with_doubts_on_remarks(self, said: Said, owner: int | None = None) -> Said:
        remarks = (each for each in said.remarks[:_REMARKS_LOOKED_AT] if each.strip("!?"))
        if any(has_a_move(self._on_its_own(each, owner)) for each in remarks):
            return replace(said, doubts=(*said.doubts, Doubt.MOVE_IN_REMARK))
        return said

    def _content(self, text: str, owner: int | None) -> Line:
        if owner is not None:
            return self._in_everyday_words(text, owner, None)
        refusal = None
        try:
            statements = self.statements.of(text)
        except TwoReadings as error:
            return (Said(Slip(str(error))),)
        except UnreadableMove as error:
            refusal = str(error)
        else:
            if all(map(self._is_notation, statements)):
                several = (
                    self._in_everyday_words(text, None, None) if "?" in text and has_separator(text) else ()
                )
                is_more = len(several) > len(statements) and makes_sense(several)
                return several if is_more else tuple(map(Said, statements))
        return self._in_everyday_words(text, None, refusal)

    def _is_notation(self, statement: Statement) -> bool:
        if isinstance(statement, Played) and statement.text is not None:
            return self.statements.is_move(statement.seat, statement.text)
        return True

    def _in_everyday_words(self, text: str, owner: int | None, refusal: str | None) -> Line:
        """`refusal` says why the text is not in notation, if that is known."""
        if (found := _A_REMARK.fullmatch(text)) and not any(self._context.terms.splits(words(text))):
            return (Said(remarks=(free_text(found[1]),)),)
        if (ruling := _RULING.search(text)) and not (before := self._part(text[: ruling.start()])).typed:
            return (self._ruling(text[ruling.start() :], before),)
        line = self._margins.part(text) if owner is not None else self._part(text)
        if not line.typed:
            return self._without_words(text, line, refusal)
        if result := self._result(line):
            return (result,)
        sentences = Sentences(self.everyday, self._context.terms, line, owner).all()
        if not sentences[-1].sound and owner is None and self._is_a_title(line.typed):
            return (Said(doubts=(Doubt.TITLE,)),)
        is_bare = line.typed == words(text) and (refusal or len(line.typed) <= MOST_WORDS)
        if sentences[0].meant is None and is_bare:
            return (Said(Slip(refusal or self.statements.nobody(text))),)
        return tuple(self._with_margins(sentences, line, text))

    def _is_a_title(self, typed: Words) -> bool:
        after_a_name = (" ".join(rest) for _, rest in self.everyday.names.splits(typed))
        return bool(_A_TITLE.fullmatch(" ".join(typed))) or any(map(_WON_A_ROUND.fullmatch, after_a_name))

    def _part(self, text: str) -> Parted:
        """A number in front is the move's, before or after its time, unless it is a player's name."""
        line = self._margins.part(unnumbered(text))
        if not self._numbers_are_no_names and not any(self._context.terms.splits(line.typed)):
            return self._margins.part(text)
        if line.times and line.typed and line.typed[0].rstrip(")").isdigit():
            untimed = text.replace(line.times[0].text, "", 1).lstrip("[]() ")
            rest = self._margins.part(unnumbered(untimed))
            return replace(rest, times=[line.times[0], *rest.times])
        return line

    def _without_words(self, text: str, line: Parted, refusal: str | None) -> Line:
        if line.remarks or not any(map(str.isalnum, text)):
            return (Said(remarks=tuple(each.text for each in line.remarks)),)
        if line.times or any(map(str.isalpha, text)):
            return (Said(doubts=(Doubt.TITLE,)),)
        return (Said(Slip(refusal or self.statements.nobody(text))),)

    def _ruling(self, text: str, before: Parted) -> Said:
        try:
            ruling = read_ruling(self.everyday.by_short_names, text)
        except UnreadableMove as error:
            return Said(Slip(str(error)))
        return Said(ruling, next((each.text for each in before.times), None))

    def _result(self, line: Parted) -> Said | None:
        typed = line.typed[2:] if line.typed[:2] == ("game", "over") else line.typed
        keys = [key for key in map(words, RESULT_KEYS) if typed[: len(key)] == key]
        if not keys and typed in (line.typed, ()):
            return None
        value = typed[len(keys[0]) :] if keys else typed
        said = self._stated(value[1:] if value[:1] in (("is",), ("are",), ("was",)) else value)
        return replace(said, remarks=tuple(each.text for each in line.remarks))

    def _stated(self, typed: Words) -> Said:
        try:
            result = stated_result(self.everyday.names, typed)
        except UnreadableMove as error:
            return Said(Slip(str(error)))
        return Said(result, doubts=(Doubt.IN_PART,) * result.in_part if result else (Doubt.NO_RESULT,))

    def _with_margins(self, sentences: list[Sentence], line: Parted, text: str) -> Iterator[Said]:
        """A time holds until the next, and a remark goes with the sentence that it follows."""
        times, remarks, by, time = deque(line.times), deque(line.remarks), deque(line.by), None
        for sentence in sentences:
            end = sentence.end + (sentence is sentences[-1])
            time, own = [time, *_before(end, times)][-1], _before(end, remarks)
            if isinstance(meant := sentence.meant, Meant):
                doubts = tuple(self._doubts(meant, sentence.typed, own))
                yield Said(
                    meant.statement, time, tuple(own), doubts, meant.in_doubt, [None, *_before(end, by)][-1]
                )
            elif len(sentence.typed) > MOST_WORDS:
                yield Said(Slip(f"The statement is past the limit of {MOST_WORDS} words."))
            else:
                start = max(text.lower().find(sentence.typed[0]), 0)
                yield Said(Slip(str(meant or self.statements.nobody(text[start:]))))

    def _doubts(self, meant: Meant, typed: Words, remarks: list[str]) -> Iterator[Doubt]:
        if meant.in_part:
            yield Doubt.IN_PART
        if "?" in remarks:
            yield Doubt.UNSURE
        for remark in remarks[:_REMARKS_LOOKED_AT]:
            # As in `Red pop (Blue)`, or `Red 3 (to 7)`.
            longer = self.everyday.read((*typed, *words(remark)[:8])) if remark[0].isalnum() else None
            if isinstance(longer, Meant) and not longer.in_doubt and longer.statement != meant.statement:
                yield Doubt.MOVE_IN_REMARK


def saying_for(context: MatchContext) -> Saying:
    """One that has read for the same table before, if there is one: an evening's games share most lines."""
    table = context.variant, context.names
    if (saying := _TABLES.get(table)) is None:
        if len(_TABLES) >= _TABLES_KEPT:
            _TABLES.clear()
        saying = _TABLES[table] = Saying(context)
    return saying


def _before(end: int, margins: deque[Margin]) -> list[str]:
    """Takes those that go with the words before that place."""
    taken = []
    while margins and margins[0].place < end:
        taken.append(margins.popleft().text)
    return taken
