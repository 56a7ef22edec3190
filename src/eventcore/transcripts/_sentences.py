"""The sentences of free notes: their words, the players whom they name, and what the word list finds in them.

In a sheet, each cell is a sentence together with its column's title.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile, zip_longest

from eventcore._base.errors import UsageError
from eventcore._base.text import caseless, quote, words
from eventcore._log.context import MatchContext
from eventcore._records.sheets import COUNTER, LABEL, SPACED_CELL
from eventcore._records.text import ARROW, TIME, cell_text, row_of
from eventcore._records.word_list import ARTICLES, NUMBERS, PAUSE, TALK, Found, phrases_of

_PRONOUNS = ("she", "he", "they", "i", "we")
_EVERYBODY = ("everyone", "everybody", "all", "both")
GROUPS = (*_EVERYBODY, "others", "other", "rest", "nobody", "neither")

_COUNT = rf"(?:\d+(?:st|nd|rd|th)?|{'|'.join(NUMBERS)})"
_LABELS = (
    rf"{TIME.pattern}(?!\w)",
    r"^\W*(?:[ivx]+[.)]|\d+(?:\.\d+)?[.):\]](?!\d)|\d+\.\d+ |(?:r|go )\d+[:)]|#\d+)",  # 3.   2.1   R3:   #3
    r"\bno\.(?= ?\d)",  # It is no denial.
    rf"(?:^\W*|(?<=[.:;,] )|(?<=\b(?:in|of) ))(?:round|rd|rnd|turn|hand|trick|lap|table)\.? ?#?{_COUNT}\b",
    rf"^\W*{_COUNT}:(?!\d)|\bafter (?:round |move |turn )?{_COUNT}\b(?! ?\w)",
    rf"\b{_COUNT}(?<=st|nd|rd|th) (?:round|turn|hand|go|time|place)\b",
    rf"\b{_COUNT}[ -]?(?:p|players?|playing|kids|people|rounds|rds|turns|hands|of (?:them|us))\b",
)
_LABEL = re.compile("|".join(_LABELS), re.IGNORECASE)
# These do not mean what their words would, one by one.
_IDIOMS = {"no one": "nobody", "no-one": "nobody", "that one": "it", "this one": "it"}
_IDIOMS |= {"a second": "another", "yet another": "another", "in place of": "instead"}
_IDIOM = re.compile(rf"\b(?ai:{'|'.join(_IDIOMS)})\b")
_BEFORE_AN_INITIAL = r"[a-z](?=[A-Z]\b)|[A-Z](?=[a-z][A-Z]\b)"  # `RxB` is three words.
_TOKEN = re.compile(
    rf"(?P<arrow>{ARROW})|(?P<range>(?<=\w)[-\u2013](?=\d))"
    rf"|(?P<word>{_BEFORE_AN_INITIAL}|[^\W_]+(?:['\u2019-][^\W\d_]+)*\+?)"
    r"|(?P<sign>\+|@(?= ?\d)|(?<!\w)-(?=\d)|(?<=\d)\*(?!\*))"
    r"|(?P<pause>[,;()\[\]{}/|=\u2013\u2014-]|[.!](?= ))"
)
_THE_WRITER = re.compile(
    r"(?i)\b(?:i (?:was|am|play(?:ed)?(?: as)?) |i['\u2019]?m |me \(|me = |written (?:down )?by )(\w+)"
    r"|\b(\w+) (?:\(|= )(?:me|i)\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!^\d\.)(?<!^\d\d\.)\s+(?=\D)")
_KINDS_OF_LINK = {"&": "and then +", ",": PAUSE, "w": "with of than past", "e": "each all both"}
_IN_A_LIST = {word: sign for sign, links in _KINDS_OF_LINK.items() for word in links.split()}
_LONGEST_NAME = 4
_LONGEST_SENTENCE = 2_000
_MOST_CELLS = 50_000
_A_NUMBER = re.compile(r"(?:\w+ )?\d+(?:\.0)?")
_EMPTY_CELLS = ("", "no", "n", "none", "nothing")


def without_labels(text: str) -> str:
    """The text with spaces in place of what only counts or times the moves: `3.`, `second round`, `19:02`."""
    return _LABEL.sub(lambda found: " " * len(found[0]), text)


def sentences_of(context: MatchContext, line: str, writer: int | None) -> list["Sentence"]:
    return [Sentence(context, text, writer=writer) for text in _SENTENCE_END.split(line.strip()) if text]


def writer_of(context: MatchContext, lines: list[str]) -> int | None:
    """The seat that "I" and "me" stand for, if the notes give just one: `I was Red`, or `Red (me)`."""
    told = (name for line in lines for names in _THE_WRITER.findall(line) for name in names if name)
    seats = _seats_in(context, " ".join(told))
    return seats.pop() if len(seats) == 1 else None


def _seats_in(context: MatchContext, text: str) -> set[int]:
    return {seat for word in words(text) for seat, _ in context.terms.splits((word,))}


class Sentence:
    """`R3 -> sp.7, B's go` has the words `@1 3 to sp 7 , @2 go`. A place is the index of one of them."""

    def __init__(self, context: MatchContext, text: str, title: str = "", writer: int | None = None) -> None:
        """A cell's `title` may be the word before its number or the word after it: `Card 3`, `3 points`."""
        self.shown = f"{title}: {text}" if title else text
        self.text = f"{title} {text} {title if text.isdigit() and not _seats_in(context, title) else ''}"
        if len(self.text) > _LONGEST_SENTENCE:
            raise UsageError(
                f"The sentence {quote(text)} is past the limit of {_LONGEST_SENTENCE:,} characters."
            )
        self._context, self._phrases, self._writer = context, phrases_of(context.variant), writer
        bare = without_labels(self.text)
        self.has_a_label = bare != self.text
        bare = _IDIOM.sub(lambda found: _IDIOMS[found[0].lower()].ljust(len(found[0])), bare)
        tokens = [*self._tokens(bare.replace("&", "+").replace("\u2212", "-"))]
        self.typed, self._starts = tuple(word for word, _ in tokens), [start for _, start in tokens]
        self.claims = {each.place: each for each in self._phrases.find(self.typed) if self._is_a_claim(each)}
        # A title such as "Points or purchase" claims nothing if the cell says what it holds.
        first_of_the_cell = sum(start < len(title) for start in self._starts)
        if any(each.said.facts and each.places[0] >= first_of_the_cell for each in self.claims.values()):
            self.claims = {
                at: each for at, each in self.claims.items() if each.places[-1] >= first_of_the_cell
            }

    def words(self, start: int, end: int | None = None) -> str:
        return self.text[self._starts[start] if start else 0 : None if end is None else self._starts[end]]

    def seat_at(self, at: int) -> int | None:
        return int(self.typed[at][1:]) - 1 if self.typed[at][0] == "@" else None

    def claims_around(self, at: int) -> tuple[list[Found], list[Found]]:
        """The claims up to a name and those after it, as far as a pause or another name on either side."""

        def claims(places: range) -> list[Found]:
            clause = takewhile(
                lambda n: self.typed[n] not in (PAUSE, "and") and self.seat_at(n) is None, places
            )
            return [self.claims[n] for n in clause if n in self.claims]

        own = [self.claims[at]] if at in self.claims else []
        return claims(range(at - 1, -1, -1)) + own, claims(range(at + 1, len(self.typed)))

    @cached_property
    def later_in_a_list(self) -> set[int]:
        """The places after the first name in `Red, Blue and Green`. `with Blue and Green 3` is no list."""
        shape = "".join("N" if word[0] == "@" else _IN_A_LIST.get(word, ".") for word in self.typed)
        lists = re.finditer(r"(?<!w)N(?:,+N)*(?:(?:,*&+N)+|$|(?=e))", shape)
        return {at for each in lists for at in range(each.start() + 1, each.end())}

    def ends_with_an_object(self, at: int) -> bool:
        """Whether the name is the last, and in one clause with the one before: `Red hits Blue with a 3`."""
        return self.typed[at - 1] not in (PAUSE, "and", "then", "but") and "@" not in "".join(
            self.typed[at + 1 :]
        )

    def is_about_a_pronoun(self, at: int) -> bool:
        """Whether what is claimed before a name is said of "she" or the like, and so not of that name."""
        first = next((n for n, word in enumerate(self.typed[:at]) if word in _PRONOUNS), at)
        return self.typed[at - 1] != "by" and any(
            first < each.places[0] < at for each in self.claims.values()
        )

    def leads_to(self, claim: Found, at: int) -> bool:
        """Whether a claim goes with that name, as in `won by Red`, `a 2 from Red` or `5 points to Red`."""
        links = ("for", "from", "to") if claim.said.facts else ("for", "from")
        is_linked = claim.places.stop == at - 1 and self.typed[at - 1] in links
        return at in claim.places or (is_linked and isinstance(claim.said.value, str))

    def group_at(self, at: int) -> str | None:
        """Whether the word stands for "everybody" or for "the others", and which."""
        word, after = self.typed[at], self.typed[at + 1 : at + 2]
        if (
            word not in GROUPS
            or after in (("way",), (PAUSE,))
            or any(at in each.places for each in self.claims.values())
        ):
            return None
        if word in ("all", "both", "other") and "@" in "".join(self.typed[:at]):
            return None
        return "everybody" if word in _EVERYBODY and after != ("else",) else "the others"

    def _is_a_claim(self, found: Found) -> bool:
        """Some numbers in words are none: "the plain one", "the other two", "went first"."""
        word, facts = self.typed[found.place], found.said.facts
        before = self.typed[found.place - 1] if found.place else ""
        if TALK in facts or any("=" in fact for fact in facts):
            return False
        if self._phrases.value_of(word) in (None, word):
            return bool(facts or found.said.value)
        if word.endswith(("st", "nd", "rd", "th")):
            return len(found.places) > 2
        if facts or found.is_a_card or before == "a" or before.startswith("@"):
            return True
        return word != "one" and before not in GROUPS and "@" in "".join(self.typed)

    def _tokens(self, text: str) -> Iterator[tuple[str, int]]:
        found, value_of = [*_TOKEN.finditer(text)], self._phrases.value_of
        spelt = tuple(caseless(each[0]).replace("\u2019", "'").removesuffix("'s") for each in found)
        splits = self._context.terms.splits
        names = [next(splits(spelt[at : at + _LONGEST_NAME]), None) for at in range(len(found))]
        has_full_names = any(name and word[1:] for name, word in zip(names, spelt, strict=True))
        at, last = 0, ["", ""]
        while at < len(found):
            each, word, length = found[at], spelt[at], 1
            if name := names[at]:
                parts, length = [f"@{name[0] + 1}"], len(spelt[at : at + _LONGEST_NAME]) - len(name[1])
            elif word == "who" and last[-2][:1] == "@":
                parts = [last[-2]]
            elif each.lastgroup in ("arrow", "range"):
                parts = ["to"] if each.lastgroup == "arrow" or value_of(last[-1]) else []
            elif each.lastgroup != "word":
                parts = [PAUSE if each.lastgroup == "pause" else word.replace("@", "at")]
            elif word in ("i", "me") and self._writer is not None:
                parts = [f"@{self._writer + 1}"]
            elif word in (*ARTICLES, "that") and (has_full_names or each[0] != "A"):
                # `a two` and `the 2` are cards, and `the two` need not be.
                after = "".join(spelt[at + 1 : at + 2])
                value = (value_of(after) or "") if word in ("a", "an") else after
                parts = ["a"] if word in ("a", "an", "the", "that") and value[:1].isdigit() else []
            elif not at and has_full_names and re.fullmatch(r"[a-z]?\d+", word) and any(names[1:3]):
                parts = []  # It numbers the line, as in `T3 Red`.
            else:
                parts = self._parts(word, is_a_capital=each[0][0].isupper())
            yield from ((part, each.start()) for part in parts)
            at, last = at + length, [*last[-2:], *parts]

    def _parts(self, word: str, *, is_a_capital: bool) -> list[str]:
        """`5c` is a number and a word, and `R3` an initial and a number. A card such as `1+` stays whole."""
        value_of, parts = self._phrases.value_of, list[str]()
        if re.fullmatch(r"\d+s", word):
            return ["a", word[:-1]]  # Those who play `5s` each play a 5.
        for part in [word] if value_of(word) else re.findall(r"\d+\+?|[^\d+]+|\+", word):
            parts += [part] if value_of(part) else filter(None, part.partition("+"))
        seats = [seat for seat, name in enumerate(self._context.names) if caseless(name[0]) == parts[0]]
        if len(seats) == 1 and (is_a_capital or parts[0] not in (*self._phrases.own_words, "i", "w")):
            parts[0] = f"@{seats[0] + 1}"
        return parts


def as_a_sheet(context: MatchContext, lines: list[str]) -> tuple[list[str], list[tuple[str, list[Sentence]]]]:
    """The lines above a sheet's titles, and each row below them with its label. Other notes have only lines.

    A label counts the round, or says what else the row is, such as "Totals". It holds until the next.
    """
    filled = [line for line in lines if any(map(str.isalnum, line))]
    if (table := _table(filled) or _aligned(context, filled)) is None:
        return lines, []
    if len(table) * max(map(len, table)) > _MOST_CELLS:
        raise UsageError(f"The sheet has more than {_MOST_CELLS:,} cells, counting empty ones.")
    start = next((n for n, row in enumerate(table) if _counts_rounds(row[1:])), None)
    if start is not None:
        # The rounds go across.
        table[start][0] = "Round"
        table[start:] = map(list, zip_longest(*table[start:], fillvalue=""))
    else:
        # The titles are the fullest row above the first with a number. A row with one name is a player's.
        names = {*context.names}
        has_a_number = (LABEL.fullmatch(row[0]) or any(map(_A_NUMBER.fullmatch, row[1:])) for row in table)
        first = next((n for n, found in enumerate(has_a_number) if found), 1)
        start = max(
            range(first),
            key=lambda n: (sum(map(bool, table[n])), len(names & {*table[n]}) != 1, n),
            default=-1,
        )
    titles, rows, label = table[start] if start >= 0 else [], [], ""
    for row in table[start + 1 :]:
        cells = []
        for column, (title, cell) in enumerate(zip_longest(titles, row, fillvalue="")):
            counts, cell = COUNTER.fullmatch(caseless(title)), re.sub(r"^(\d+)\.0$", r"\1", cell)
            is_a_label = LABEL.fullmatch(cell) and (counts or not (column or _seats_in(context, title)))
            if is_a_label or (counts and cell):
                label = cell
            if not is_a_label and caseless(cell).strip("-\u2013") not in _EMPTY_CELLS:
                cells.append(Sentence(context, cell, "" if counts else title))
        rows.append((label, cells))
    return [" ".join(row) for row in table[: max(start, 0)]], rows


def _table(lines: list[str]) -> list[list[str]] | None:
    """The cells, if most lines have several. In prose, a space follows a comma."""
    for separator in "\t;|,":
        table = [row_of(line, separator) for line in lines]
        prose = sum(f"{separator} " in re.sub('"[^"]*"', "", line) for line in lines if separator in ",;")
        fewest = 2 if separator == "|" else 3
        if 2 * sum(len(row) >= fewest for row in table) > len(table) > 2 * prose:
            return [[*map(cell_text, row)] for row in table]
    return None


def _aligned(context: MatchContext, lines: list[str]) -> list[list[str]] | None:
    """The cells, if they are laid out with spaces below a row of titles. Each goes to the nearest."""
    names, rows, starts = {*map(caseless, context.header.players)}, [], [0]
    for line in lines:
        cells = {each.start(): each[0] for each in SPACED_CELL.finditer(line)}
        titles = [*map(caseless, cells.values())]
        if len(starts) == 1 and (names <= {*titles} or (titles[2:] and COUNTER.fullmatch(titles[0]))):
            starts = sorted({0, *cells})
        nearest = {at: min(starts, key=lambda start: abs(start - at)) for at in cells}
        rows.append([" ".join(cells[at] for at in cells if nearest[at] == start) for start in starts])
    return rows if len(starts) > 1 else None


def _counts_rounds(cells: list[str]) -> bool:
    """`R1, R2, R3` does, and `1st go, 2nd go`, even with a title such as "Total" after it."""
    numbers = [re.sub(r"^\D{0,6}(?=\d)|(?<=\d)(?:st|nd|rd|th)\b.*", "", cell) for cell in cells if cell]
    if numbers and numbers[-1].isalpha():
        numbers.pop()
    return len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]
