"""A sentence of free notes: its words, the players whom it names, and what the word list finds in it."""

import re
from collections.abc import Iterator

from eventcore._base.errors import UsageError
from eventcore._base.text import Words, caseless, quote, words
from eventcore._log.context import MatchContext
from eventcore._records.lines import ARROW
from eventcore._records.text import TIME
from eventcore._records.word_list import ARTICLES, NUMBERS, PAUSE, TALK, Found, phrases_of
from eventcore.game._messages import tag_of

EVERYBODY = ("everyone", "everybody", "all", "both")
THE_OTHERS = ("others", "other", "rest", "nobody", "neither")

_COUNT = rf"(?:\d+(?:st|nd|rd|th)?|{'|'.join(NUMBERS)})"
_LABELS = (
    TIME.pattern,
    r"^\W*(?:[ivx]+\)|\d+(?:\.\d+)?[.):](?!\d)|\d+\.\d+ |r\d+[:)]|#\d+)",  # 3.   2.1   R3:   #3
    r"\bno\.(?= ?\d)",  # It is no denial.
    rf"(?:^\W*|(?<=[.:;,] )|(?<=\b(?:in|of) ))(?:round|rd|rnd|turn|hand|trick|table)\.? ?#?{_COUNT}\b",
    rf"\b{_COUNT}(?<=st|nd|rd|th) (?:round|turn|hand|go|time|place)\b",
    rf"\b{_COUNT}[ -]?(?:p|players?|playing|kids|people|rounds|turns|hands|of (?:them|us))\b",
)
_LABEL = re.compile("|".join(_LABELS), re.IGNORECASE)
_TOKEN = re.compile(
    rf"(?P<arrow>{ARROW})|(?P<range>(?<=\w)[-\u2013](?=\d))|(?P<word>[^\W_]+(?:['\u2019-][^\W\d_]+)*\+?)"
    r"|(?P<sign>\+|(?<!\w)-(?=\d)|(?<=\d)\*(?!\*))|(?P<pause>[,;()\[\]{}/|=\u2013\u2014-]|[.!](?= ))"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.)(?<!^\d\d\.)\s+(?=\D)")
_LONGEST_NAME = 4
_LONGEST_SENTENCE = 2_000


def without_labels(text: str) -> str:
    """The text with spaces in place of what only counts or times the moves: `3.`, `second round`, `19:02`."""
    return _LABEL.sub(lambda found: " " * len(found[0]), text)


def sentences_of(context: MatchContext, line: str) -> list["Sentence"]:
    """Any word but a name may label the line, as in `Go 2:`."""
    if (label := re.match(r"\W*([^\W\d_]{2,}) ?\d+ ?[:)]", line)) and not any(
        context.terms.splits(words(label[1]))
    ):
        line = f"1. {line[label.end() :]}"
    return [Sentence(context, text) for text in _SENTENCE_END.split(line.strip()) if text]


class Sentence:
    """`R3 -> sp.7, B's go` has the words `@1 3 to sp 7 , @2 go`. A place is the index of one of them."""

    def __init__(self, context: MatchContext, text: str, title: str = "") -> None:
        """A cell's `title` may be the word before its number or the word after it: `Card 3`, `3 points`."""
        self.shown, text = f"{title}: {text}" if title else text, f"{title} {text} {title * text.isdigit()}"
        if len(text) > _LONGEST_SENTENCE:
            raise UsageError(
                f"The sentence {quote(text)} is past the limit of {_LONGEST_SENTENCE:,} characters."
            )
        self._context, self._phrases, bare = context, phrases_of(context.variant), without_labels(text)
        self.text, self.has_a_label = text, bare != text
        tokens = [*self._tokens(bare.replace("&", "+").replace("\u2212", "-"))]
        self.typed, self._starts = tuple(word for word, _ in tokens), [start for _, start in tokens]
        self._in_the_title = sum(start < len(title) for start in self._starts)
        claims = [*filter(self._is_a_claim, self._phrases.find(self.typed))]
        # A title such as "Points or purchase" names no move if the cell says what it holds.
        tags = {*map(tag_of, context.game.moves)}
        is_told = any(each.said.facts and each.places[0] >= self._in_the_title for each in claims)
        self._claims = [
            each
            for each in claims
            if not (is_told and each.places[-1] < self._in_the_title and tags & {*each.said.facts})
        ]

    def words(self, start: int, end: int | None = None) -> str:
        return self.text[self._starts[start] if start else 0 : None if end is None else self._starts[end]]

    def seat_at(self, at: int) -> int | None:
        return int(self.typed[at][1:]) - 1 if self.typed[at][0] == "@" else None

    def claims_in(self, places: range) -> list[Found]:
        return [each for each in self._claims if each.place in places]

    def clause_around(self, at: int) -> range:
        """The places up to a pause or another name on either side."""
        ends = [
            n for n, word in enumerate(self.typed) if word in (PAUSE, "and") or (word[0] == "@" and n != at)
        ]
        return range(
            max([-1, *(n for n in ends if n < at)]) + 1, min([len(self.typed), *(n for n in ends if n > at)])
        )

    def start_of_the_subject(self, at: int) -> int:
        """Where the words that go with this name begin: at the name, or before it in `4 points to Red`."""
        clause = self.clause_around(at)
        is_behind = self.typed[at - 1] in ("to", "for", "from") and not self.claims_in(
            range(at + 1, clause.stop)
        )
        return clause.start if is_behind and self.typed[clause.start - 1] in (PAUSE, "and") else at

    def goes_on_with_a_list(self, at: int) -> bool:
        """Whether a name is a later one in `Red, Blue and Green`. Not so in `with Blue and Green 3`."""
        signs = {"and": "&", "then": "&", "+": "&", PAUSE: ","} | dict.fromkeys(
            ("with", "of", "than", "past"), "m"
        )
        shape = "".join("N" if word[0] == "@" else signs.get(word, ".") for word in self.typed)
        return any(
            each.start() < at < each.end() for each in re.finditer(r"(?<!m)N(?:,+N)*(?:(?:,*&+N)+|$)", shape)
        )

    def group_at(self, at: int) -> str | None:
        """ "everybody" or "the others", if the word stands for those."""
        word, after = self.typed[at], self.typed[at + 1 : at + 2]
        is_after_a_name = any(each[0] == "@" for each in self.typed[:at])
        if (
            at < self._in_the_title
            or (word in ("all", "both", "other") and is_after_a_name)
            or any(at in each.places for each in self._claims)
        ):
            return None
        if word in THE_OTHERS or (word in EVERYBODY and after == ("else",)):
            return "the others"
        return "everybody" if word in EVERYBODY and after != ("way",) else None

    def _is_a_claim(self, found: Found) -> bool:
        """Some numbers in words are none: "that one", "the other two", "went first"."""
        word, facts, before = (
            self.typed[found.place],
            found.said.facts,
            "".join(self.typed[: found.place][-1:]),
        )
        if TALK in facts or any("=" in fact for fact in facts):
            return False
        if self._phrases.value_of(word) in (None, word):
            return bool(facts or found.said.value)
        if word.endswith(("st", "nd", "rd", "th")):
            return len(found.places) > 2
        if facts or found.is_a_card or before == "a" or before.startswith("@"):
            return True
        return word != "one" and before not in (*EVERYBODY, *THE_OTHERS) and "@" in "".join(self.typed)

    def _tokens(self, text: str) -> Iterator[tuple[str, int]]:
        found, value_of = [*_TOKEN.finditer(text)], self._phrases.value_of
        spelt = tuple(caseless(each[0]).replace("\u2019", "'").removesuffix("'s") for each in found)
        names = [self._name_at(spelt[at : at + _LONGEST_NAME]) for at in range(len(found))]
        has_full_names = any(name and word[1:] for name, word in zip(names, spelt, strict=True))
        at, last = 0, ["", ""]
        while at < len(found):
            each, word, length = found[at], spelt[at], 1
            if name := names[at]:
                parts, length = [f"@{name[0] + 1}"], name[1]
            elif word == "who" and last[-2][:1] == "@":
                parts = [last[-2]]
            elif each.lastgroup in ("arrow", "range"):
                parts = ["to"] if each.lastgroup == "arrow" or value_of(last[-1]) else []
            elif each.lastgroup != "word":
                parts = [PAUSE if each.lastgroup == "pause" else word]
            elif word in ARTICLES and (has_full_names or each[0] != "A"):
                parts = ["a"] if word in ("a", "an") and value_of("".join(spelt[at + 1 : at + 2])) else []
            elif not at and has_full_names and re.fullmatch(r"[a-z]?\d+", word) and any(names[1:3]):
                parts = []  # It numbers the line, as in `T3 Red`.
            else:
                parts = self._parts(word, is_a_capital=each[0][0].isupper())
            yield from ((part, each.start()) for part in parts)
            at, last = at + length, [*last[-2:], *parts]

    def _name_at(self, typed: Words) -> tuple[int, int] | None:
        """The seat whose name the words begin with, even as `reds`, and how many words that takes."""
        for spelling in (typed, (typed[0].removesuffix("s"), *typed[1:])):
            for seat, rest in self._context.terms.splits(spelling):
                return seat, len(typed) - len(rest)
        return None

    def _parts(self, word: str, *, is_a_capital: bool) -> list[str]:
        """`5c` is a number and a word, and `R3` an initial and a number. A card such as `1+` stays whole."""
        value_of, parts = self._phrases.value_of, list[str]()
        for part in [word] if value_of(word) else re.findall(r"\d+\+?|[^\d+]+|\+", word):
            parts += [part] if value_of(part) else filter(None, part.partition("+"))
        seats = [seat for seat, name in enumerate(self._context.names) if caseless(name[0]) == parts[0]]
        if len(seats) == 1 and (is_a_capital or parts[0] not in (*self._phrases.own_words, "i", "w")):
            parts[0] = f"@{seats[0] + 1}"
        return parts
