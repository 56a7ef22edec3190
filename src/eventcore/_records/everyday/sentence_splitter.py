"""Cuts a line into its sentences: `Red 5, Blue 4; Green plays a 2 and draws a 6` has four."""

from collections.abc import Iterator

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.text import Words, slip_of
from eventcore._engine.notation import is_partial
from eventcore._records.everyday.annotations import AnnotatedWords
from eventcore._records.everyday.sentence_parser import ARTICLES, CONNECTIVES, Meaning, SentenceParser
from eventcore._records.everyday.short_names import leading_seats
from eventcore._records.parsed import Played, Together
from eventcore.game import Terms

MOST_WORDS = 200
# The end of a sentence is looked for within so many words, and at no more than so many places.
_WORDS, _ENDS = 60, 12
_SLIPS = 3


class Sentence(Struct, frozen=True):
    """`typed` has its words from the name on, and `end` is the index of the line's next word."""

    end: int
    typed: Words
    meaning: Meaning | UnreadableMove | None

    @property
    def understood(self) -> Meaning | None:
        return self.meaning if isinstance(self.meaning, Meaning) and not self.meaning.unrecognised else None


class SentenceSplitter:
    """Each sentence is the longest that makes sense. A place is the index of a word in the line.

    `Red pop, Blue, Green 4` might end at either comma. `Red pop Blue` is longer than `Red pop`, so it wins.
    A sentence without a name goes on with the player before it, as in `Red plays a 3 and draws a 6`. In a
    sheet's cell it is that of the `owner`, the seat whose column it is.
    """

    def __init__(self, parser: SentenceParser, terms: Terms, line: AnnotatedWords, owner: int | None) -> None:
        self._parser, self._terms, self._owner = parser, terms, owner
        self._typed, self._pauses = line.typed, line.pauses

    def all(self) -> list[Sentence]:
        """The sentences, up to the first that has no player, or the third that makes no sense.

        One that makes no sense is given whole, from its player's name to the next name. So `Red plays a 3 and
        jumps about` is one slip, and not a move that is judged and then a slip.
        """
        found: list[Sentence] = []
        # Where the last name stands, and how many sentences come before it.
        start = named = kept = slips = 0
        seat = self._owner
        while start < len(self._typed):
            if not found or self._has_a_name(start):
                named, kept = start, len(found)
                seat = next((each for each, _ in self._splits(start)), self._owner)
            sentence = next(self._understood(start, seat, found[-1] if start > named else None), None)
            if sentence is None:
                ends = (
                    end
                    for end in self._ends(start)
                    if self._has_a_name(end) and self._is_marked(end) and not self._joins_names(named, end)
                )
                sentence, slips = self._sentence(named, next(ends, len(self._typed)), seat), slips + 1
                del found[kept:]
                if sentence.meaning is None or slips == _SLIPS:
                    return [*found, sentence]
            found.append(sentence)
            start = sentence.end
        return found

    def _understood(self, start: int, seat: int | None, before: Sentence | None) -> Iterator[Sentence]:
        """Each sentence that can begin here, the longest first. `before` is the same player's last."""
        ends = self._ends(start)
        # A `?` stands for any words, and must not swallow the next player's move.
        first = next((end for end in ends if self._has_a_name(end) and self._is_marked(end)), ends[-1])
        for end in reversed(ends):
            sentence = self._sentence(start, end, seat)
            if not sentence.understood or not self._may_end(start, end, seat):
                continue
            if end > first and "?" in sentence.typed and self._sentence(first, end, seat).understood:
                continue
            if before is None or self._may_follow(before, sentence, start):
                yield sentence

    def _sentence(self, start: int, end: int, seat: int | None) -> Sentence:
        """The words of that stretch. If they have no name, they get the seat's, as `@1`."""
        typed = self._typed[self._past_connectives(start) : end]
        if seat is not None and not self._has_a_name(start) and (start or self._owner is not None):
            typed = (f"@{seat + 1}", *typed)
        return Sentence(end, typed, self._parser.parse(typed) if len(typed) <= MOST_WORDS else None)

    def _ends(self, start: int) -> list[int]:
        """Where another sentence may begin, and the end of the line if that is near."""
        last = len(self._typed)
        ahead = range(self._past_connectives(start) + 1, min(start + _WORDS, last))
        ends = [
            place
            for place in ahead
            if self._typed[place - 1] not in CONNECTIVES and (self._has_a_name(place) or self._goes_on(place))
        ]
        return [*ends[:_ENDS], last] if last - start <= _WORDS or not ends else ends[:_ENDS]

    def _has_a_name(self, place: int) -> bool:
        """Whether a name begins here. A short or misspelt one counts only after a pause or a connective."""
        if place == len(self._typed):
            return False
        first = self._past_connectives(place)
        if self._typed[first] == "check" or any(self._terms.splits(self._typed[first : first + _WORDS])):
            return True
        if self._owner is not None or not (place == 0 or self._is_marked(place)):
            return False
        # In "Red plays a 3 and a 4", nobody is called A.
        is_article = (
            self._typed[first] in ARTICLES and place and any(self._terms.splits(self._typed[:_WORDS]))
        )
        word = self._typed[first]
        return not is_article and bool(
            self._parser.names.fitting((word,)) or slip_of(word, self._terms.names)
        )

    def _goes_on(self, place: int) -> bool:
        """Whether the same player's next sentence may begin here. In `Red,3,pop` it is rather a card."""
        word = self._typed[self._past_connectives(place)]
        if self._owner is not None:
            return word[0].isalpha() or (word == "?" and place in self._pauses)
        is_card = self._terms.find("card", (word,)) and self._typed[place] not in CONNECTIVES
        return self._is_marked(place) and word[0].isalpha() and not is_card

    def _may_end(self, start: int, end: int, seat: int | None) -> bool:
        """Without a comma, `Red pop Blue 4` may be two moves or one with a slip, so it is neither."""
        if end == len(self._typed) or self._is_marked(end):
            return True
        names = (min(end + _WORDS, len(self._typed)) - len(rest) for _, rest in self._splits(end))
        return not any(self._sentence(start, longer, seat).understood for longer in names)

    def _may_follow(self, before: Sentence, sentence: Sentence, start: int) -> bool:
        """In `Red plays a 3 and moves 3` there is no second move. Nor does Red go on after `Red and Blue`."""
        if before.understood and isinstance(before.understood.statement, Together):
            return False
        first, second = _move_of(before), _move_of(sentence)
        if second is None or (self._owner is not None and start in self._pauses):
            return True
        kinds = [self._parser.kind_of(each) for each in (first, second) if each]
        return not is_partial(second.text or "") and len(set(kinds)) == len(kinds)

    def _joins_names(self, start: int, place: int) -> bool:
        """Whether there are only names from the start to this place, which is an "and"."""
        before = self._typed[self._past_connectives(start) : place]
        return self._typed[place] in ("and", "&") and not leading_seats(self._parser.names, before)[1]

    def _is_marked(self, place: int) -> bool:
        """Whether a comma, a dash or a word like "and" marks this place as a break."""
        return place in self._pauses or self._typed[place] in CONNECTIVES

    def _splits(self, place: int) -> Iterator[tuple[int, Words]]:
        if self._has_a_name(place):
            yield from self._parser.names.splits(self._typed[self._past_connectives(place) : place + _WORDS])

    def _past_connectives(self, place: int) -> int:
        """The place after up to two words like "and then". One that is a player's name is not passed."""
        for ahead in range(place, min(place + 2, len(self._typed) - 1)):
            if self._typed[ahead] not in CONNECTIVES or any(
                self._terms.splits(self._typed[ahead : ahead + 1])
            ):
                return ahead
        return min(place + 2, len(self._typed) - 1)


def _move_of(sentence: Sentence) -> Played | None:
    statement = sentence.understood and sentence.understood.statement
    return statement if isinstance(statement, Played) and statement.text else None
