"""Parses a whole line in everyday words, and gives each of its statements its time and remarks."""

import re
from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, words
from eventcore._log.context import MatchContext
from eventcore._records.everyday.annotations import (
    AnnotatedWords,
    Annotation,
    AnnotationFinder,
    names_pattern,
    unnumbered,
)
from eventcore._records.everyday.results import RESULT_KEYS, stated_result
from eventcore._records.everyday.sentence_parser import Meaning, SentenceParser, unchecked
from eventcore._records.everyday.sentence_splitter import MOST_WORDS, Sentence, SentenceSplitter
from eventcore._records.notation.parser import NotationParser
from eventcore._records.notation.rulings import read_ruling
from eventcore._records.notes import Caveat
from eventcore._records.parsed import (
    Parsed,
    ParsedLine,
    Slip,
)
from eventcore._records.text.cells import free_text

REMARKS_LOOKED_AT = 10

_RULING = re.compile(r"(?i)\bruling\b")
_A_REMARK = re.compile(r"(?i)(?:notes?|comment|remark|nb|ps)\s?:(.*)")
_A_TITLE = re.compile(
    r"(?:(?:first|second|third|last|final|next|new) )?(?:round|turn|trick)|moves|game over|(?:the )?end"
    r"|sent from .*"
)
_WON_A_ROUND = re.compile(r"(?:wins|won|takes|took) (?:the )?(?:round|trick)(?: \d+| with (?:an? )?\S+)?")


class EverydayParser:
    def __init__(self, context: MatchContext, notation: NotationParser) -> None:
        self._context, self._notation = context, notation
        self._sentences = SentenceParser(context, notation)
        self.names = self._sentences.names
        of_the_game = (name for kind in context.variant.names.values() for name in kind)
        self.annotations = AnnotationFinder(names_pattern([*context.names, *of_the_game]))
        self._numbers_are_no_names = not any(name[0].isdigit() for name in context.names)

    def parse(self, text: str, owner: int | None = None, refusal: str | None = None) -> ParsedLine:
        """`owner` is the seat in whose column it stands. `refusal` says why it is not in notation."""
        if (found := _A_REMARK.fullmatch(text)) and not any(self._context.terms.splits(words(text))):
            return (Parsed(remarks=(free_text(found[1]),)),)
        if (ruling := _RULING.search(text)) and not (before := self.annotated(text[: ruling.start()])).typed:
            return (self._ruling(text[ruling.start() :], before),)
        line = self.annotations.find(text) if owner is not None else self.annotated(text)
        if not line.typed:
            return self._without_words(text, line, refusal)
        if result := self._result(line):
            return (result,)
        sentences = SentenceSplitter(self._sentences, self._context.terms, line, owner).all()
        if not sentences[-1].understood and owner is None and self._is_a_title(line.typed):
            return (Parsed(caveats=(Caveat.TITLE,)),)
        is_bare = line.typed == words(text) and (refusal or len(line.typed) <= MOST_WORDS)
        if sentences[0].meaning is None and is_bare:
            return (Parsed(Slip(refusal or self._notation.why_no_player(text))),)
        return tuple(self._with_annotations(sentences, line, text))

    def _is_a_title(self, typed: Words) -> bool:
        """Whether the words only head a part of the game, as `Second round` or `Red wins the trick`."""
        after_a_name = (" ".join(rest) for _, rest in self.names.splits(typed))
        return bool(_A_TITLE.fullmatch(" ".join(typed))) or any(map(_WON_A_ROUND.fullmatch, after_a_name))

    def annotated(self, text: str) -> AnnotatedWords:
        """The words and annotations of a line, without its number.

        That may stand before or after a time, as in `19:02 3. Red 5`. A player's name is never taken for it.
        """
        line = self.annotations.find(unnumbered(text))
        if not self._numbers_are_no_names and not any(self._context.terms.splits(line.typed)):
            return self.annotations.find(text)
        if line.times and line.typed and line.typed[0].rstrip(")").isdigit():
            untimed = text.replace(line.times[0].text, "", 1).lstrip("[]() ")
            rest = self.annotations.find(unnumbered(untimed))
            return replace(rest, times=[line.times[0], *rest.times])
        return line

    def _without_words(self, text: str, line: AnnotatedWords, refusal: str | None) -> ParsedLine:
        """A line that has only remarks, a time, a number or punctuation."""
        if line.remarks or not any(map(str.isalnum, text)):
            return (Parsed(remarks=tuple(each.text for each in line.remarks)),)
        if line.times or any(map(str.isalpha, text)):
            return (Parsed(caveats=(Caveat.TITLE,)),)
        return (Parsed(Slip(refusal or self._notation.why_no_player(text))),)

    def _ruling(self, text: str, before: AnnotatedWords) -> Parsed:
        try:
            ruling = read_ruling(self._sentences.by_short_names, text)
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
        return (
            Parsed(result, quoted=unchecked(result.beyond)) if result else Parsed(caveats=(Caveat.NO_RESULT,))
        )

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
                    meaning.quoted,
                    meaning.amounts,
                )
            elif len(sentence.typed) > MOST_WORDS:
                yield Parsed(Slip(f"The statement is past the limit of {MOST_WORDS} words."))
            else:
                start = max(text.lower().find(sentence.typed[0]), 0)
                yield Parsed(Slip(str(meaning or self._notation.why_no_player(text[start:]))))

    def _caveats(self, meaning: Meaning, typed: Words, remarks: list[str]) -> Iterator[Caveat]:
        if "?" in remarks:
            yield Caveat.UNSURE
        for remark in remarks[:REMARKS_LOOKED_AT]:
            # As in `Red pop (Blue)`, or `Red 3 (to 7)`.
            longer = self._sentences.parse((*typed, *words(remark)[:8])) if remark[0].isalnum() else None
            if (
                isinstance(longer, Meaning)
                and not longer.unrecognised
                and longer.statement != meaning.statement
            ):
                yield Caveat.MOVE_IN_REMARK


def _taken_before(end: int, annotations: deque[Annotation]) -> list[str]:
    """Takes those that go with the words before that place."""
    taken = []
    while annotations and annotations[0].place < end:
        taken.append(annotations.popleft().text)
    return taken
