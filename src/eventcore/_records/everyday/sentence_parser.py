"""Parses one sentence in everyday words: `R plays a 3`, `Blue drew a 5`, `Green gave up`, `Red wins`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, is_number, listing, words
from eventcore._engine.drafts import Amount
from eventcore._engine.notation import meanings, write_move
from eventcore._log.context import MatchContext
from eventcore._records.everyday.results import told_result
from eventcore._records.everyday.short_names import ShortNames, leading_seats, with_terms
from eventcore._records.everyday.verbs import Fit, wordings_of
from eventcore._records.notation.parser import KEYWORDS, NotationParser, TwoReadings
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Played, Statement, Together

ARTICLES = ("a", "an", "the", "his", "her", "their", "my")
CONNECTIVES = ("and", "then", "&", "but", "so", "next", "now", "finally")

_FILLERS = {*CONNECTIVES, "i", "i'll", "will", "just", "has", "also"}
# The everyday ways to say each of the notation's verbs for cards, which are the same in every game.
_VERBS_FOR_CARDS = {
    "draws": r"draws?|drew|drawn|(?:is|was|gets|got) dealt|pick(?:s|ed)? up",
    "reveals": r"reveal(?:s|ed)?|flip(?:s|ped)?(?: up| over)?|turn(?:s|ed)? (?:up|over)",
    "sees": r"sees?|saw|seen|(?:peek|look)(?:s|ed)? at",
    "shows": r"show(?:s|ed|n)?",
}
_TELLS_OF_CARDS = re.compile(
    "|".join(rf"(?P<{verb}>{pattern})(?: |$)" for verb, pattern in _VERBS_FOR_CARDS.items())
)
_LEAVES = re.compile(
    r"(?:resign(?:s|ed)?|leaves?|left|quits?|(?:concede|retire|forfeit|surrender)(?:s|d|ed)?"
    r"|withdr(?:aws?|ew|awn)"
    r"|(?:gives?|gave|given) up|(?:goes|went|gone) home|drop(?:s|ped)? out)(?: (?:the )?(?:game|table))?"
)
_PASSES = re.compile(
    r"(?:(?:do|does|did|done) )?nothing|(?:pass(?:es|ed)?|skip(?:s|ped)?)(?: turn)?"
    r"|(?:sits?|sat) out|wait(?:s|ed)"
)
_SPELT_OUT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {word: str(number) for number, word in enumerate(_SPELT_OUT, 1)}
_SO_MANY_CARDS = re.compile(r"(\d\d?) (?:(?:new|more|extra) )?cards|(1) (?:(?:new|more|extra) )?card")
_NO_CARD = {("card",): ("?",), ("nothing",): ("none",), ("no", "card"): ("none",)}
# A longer sentence is not tried against the game's verbs.
_LONGEST = 40
# Of how many words in one move it is asked whether they are short for a name.
_SHORT_NAMES = 4
_REMEMBERED = 2_000


class Meaning(Struct, frozen=True):
    """What a sentence says. The other fields are as for `Parsed`."""

    statement: Statement
    quoted: tuple[tuple[Caveat, str], ...] = ()
    unrecognised: bool = False
    amounts: tuple[Amount, ...] = ()


def unchecked(*said: str) -> tuple[tuple[Caveat, str], ...]:
    """The caveats for what a sentence says beyond its statement, as the 4 of `Red 3 from 4 to 7`."""
    return tuple((Caveat.IN_PART, each) for each in said if each)


class SentenceParser:
    """Puts a sentence into the record's own notation, and has the `NotationParser` parse that."""

    def __init__(self, context: MatchContext, notation: NotationParser) -> None:
        self._context, self._notation = context, notation
        self._wordings = wordings_of(context.game)
        reserved = {*KEYWORDS, *ARTICLES, *_FILLERS, *(w for each in self._wordings for w in each.own_words)}
        self.names = ShortNames(context, reserved)
        self.by_short_names = with_terms(context, self.names)
        self._vocabulary = {word for kind in context.variant.vocabulary.values() for word in kind}
        self._parsed = Memo(self._meaning_or_error, _REMEMBERED)

    def parse(self, typed: Words) -> Meaning | UnreadableMove | None:
        """What the words say, or why they cannot be read; None if they begin with no name."""
        return self._parsed[typed]

    def kind_of(self, played: Played) -> type | None:
        """The kind of move, if its words tell."""
        try:
            return type(
                meanings(self._context, self._context.variant.initial, played.seat, played.text or "")[0]
            )
        except UnreadableMove:
            return None

    def _meaning_or_error(self, typed: Words) -> Meaning | UnreadableMove | None:
        """Tries each name that the words may begin with. Just one of them may give a sense."""
        readings = [partial(self._by_seat, seat, rest) for seat, rest in self.names.splits(typed)]
        if not readings and typed and (named := _without_whose_turn(typed)) != typed:
            readings = [partial(self._by_seat, seat, rest) for seat, rest in self.names.splits(named)]
        if typed[:1] == ("check",):
            readings.append(partial(self._check, typed[1:]))
        elif not readings and len(self.names.fitting(typed[:1])) > 1:
            return self.names.too_short(typed[:1])
        found = [_tried(reading) for reading in readings]
        if understood := {each for each in found if isinstance(each, Meaning) and not each.unrecognised}:
            return understood.pop() if len(understood) == 1 else TwoReadings()
        return self._result(typed) or self._together(typed) or next(iter(found), None)

    def _result(self, typed: Words) -> Meaning | None:
        result = told_result(self.names, typed)
        return None if result is None else Meaning(result, unchecked(result.beyond))

    def _together(self, typed: Words) -> Meaning | UnreadableMove | None:
        """`Red and Blue pass`. Without the "and", `Red, Blue pass` might have lost a move of Red's."""
        seats, rest = leading_seats(self.names, typed)
        if len(seats) < 2 or {"and", "&"}.isdisjoint(typed[: len(typed) - len(rest)]):
            return None
        rest = rest[1:] if rest[:1] in (("both",), ("all",), ("each",)) else rest
        players = [seat for seat in seats if seat < self._context.variant.players]
        meant = [_tried(partial(self._by_seat, seat, rest)) for seat in players]
        plain = [each for each in meant if isinstance(each, Meaning) and each == Meaning(each.statement)]
        moves = tuple(move for each in plain if isinstance(move := each.statement, Played) and move.text)
        if len(moves) == len(seats):
            return Meaning(Together(moves))
        names = listing(self._context.names[seat] for seat in seats)
        return UnreadableMove(f"This is no move that {names} each make. Give each of them a line.")

    def _check(self, typed: Words) -> Meaning:
        seat, rest = next(self.names.splits(_without_possessives(typed)), (None, ()))
        named = typed if seat is None else (f"@{seat + 1}", *(word for word in rest if word != "is"))
        return Meaning(self._notation.check(named))

    def _by_seat(self, seat: int, rest: Words) -> Meaning:
        """What the words after a name say. The game's moves come first, as one may be called `draw`."""
        while rest[1:] and rest[0] in _FILLERS and not self._notation.is_move(seat, " ".join(rest)):
            rest = rest[1:]
        text, is_player = " ".join(rest), seat < self._context.variant.players
        may_move = is_player and rest and rest[0] != "shows" and not self._notation.are_outcomes(seat, rest)
        move = self._move(seat, rest) if may_move else None
        if move and not move.unrecognised:
            return move
        if found := _TELLS_OF_CARDS.match(text):
            told = tuple(text[found.end() :].split())
            rest = (str(found.lastgroup), *self._cards(told))
            if found["draws"] and len(told) == 1 and is_number(told[0]) and self._context.terms.knows("card"):
                return Meaning(self._notation.by_seat(seat, rest), ((Caveat.CARD_OR_COUNT, text),))
        elif _LEAVES.fullmatch(text):
            rest = ("leaves",)
        elif not is_player:
            rest = self._cards_of_an_extra(rest)
        statement = self._notation.by_seat(seat, rest)
        return move if move and isinstance(statement, Played) and statement.text else Meaning(statement)

    def _cards(self, typed: Words) -> Words:
        """`a 3 and a 5` is `3 5`, `a card` is `?`, `two cards` is `? ?`, and `nothing` is `none`."""
        if count := _SO_MANY_CARDS.fullmatch(" ".join(NUMBERS.get(word, word) for word in typed)):
            return ("?",) * int(count[1] or count[2]) or ("none",)
        named = tuple(word for word in self._without_articles(typed) if word not in ("and", "&"))
        return _NO_CARD.get(named, named)

    def _cards_of_an_extra(self, rest: Words) -> Words:
        """`plays a 1+ and reveals a 6` is 1+ 6, as all that such a seat does is to turn cards up."""
        cards = self._cards(
            tuple(
                _TELLS_OF_CARDS.sub(lambda verb: "" if verb["reveals"] else verb[0], " ".join(rest)).split()
            )
        )
        played = self._move(0, cards[:2]).statement if cards[1:] else None
        if played == Played(0, " ".join(cards[1:2])):
            return cards[1:]
        # `scores` is put into notation too, so that it is refused as a move and not as an unknown card.
        move = self._move(0, cards)
        text = move.statement.text if isinstance(move.statement, Played) and not move.unrecognised else None
        return words(text) if text and not self._context.terms.find("card", words(text)[:1]) else cards

    def _move(self, seat: int, rest: Words) -> Meaning:
        """The first way to put the words into notation that gives a move.

        If none does, the move is unrecognised, and has the shortest of them. So `plays a 7` is refused with
        "There is no card '7'", and not with "There is no card 'plays'".
        """
        nearest = rest
        for fit in self._fits(rest) if len(rest) <= _LONGEST else ():
            if not all(is_number(each.word) or (each.word,) in self._vocabulary for each in fit.left_over):
                continue
            if text := self._with_names_in_full(seat, fit.typed):
                if fit.kind in (None, self.kind_of(Played(seat, text))):
                    return self._with_what_is_left_over(Played(seat, text), fit)
            elif fit.typed and not fit.kind and len(fit.typed) < len(nearest) + (nearest == rest):
                nearest = fit.typed
        return Meaning(Played(seat, " ".join(nearest)), unrecognised=True)

    def _with_what_is_left_over(self, played: Played, fit: Fit) -> Meaning:
        """A number in a slot that is named for a number of the standings is an amount."""
        variant, amounts, others = self._context.variant, [], []
        for each in fit.left_over:
            fact = variant.standings(variant.initial, played.seat).get(each.slot)
            if is_number(each.word) and type(fact) is int:
                amounts.append(Amount(each.slot, int(each.word), each.said))
            else:
                others.append(each.said)
        return Meaning(played, unchecked(*others), amounts=tuple(amounts))

    def _fits(self, rest: Words) -> Iterator[Fit]:
        """Each way to put the words into notation, the likeliest first. They need not be moves."""
        plain = _without_possessives(self._without_articles(rest))
        # Some games take any words around a `?` for a gap, so there the words as they stand come last.
        yield from [Fit(plain, (), None)] * ("?" not in rest)
        for typed in dict.fromkeys((plain, rest, tuple(NUMBERS.get(word, word) for word in plain))):
            yield from filter(None, (wording.fit(typed) for wording in self._wordings))
        if self._context.game.pass_move is not None and _PASSES.fullmatch(" ".join(plain)):
            yield Fit(words(write_move(self._context, self._context.game.pass_move)), (), None)
        yield Fit(rest, (), None)

    def _with_names_in_full(self, seat: int, typed: Words) -> str | None:
        """The words as a move, or None. `pop r` becomes `pop red`.

        As few words as possible are taken to be short for a name, as `r` might also be a card or a space.
        """
        short = [at for at, word in enumerate(typed) if self.names.fitting((word,))][:_SHORT_NAMES]
        for size in range(len(short) + 1):
            for places in combinations(short, size):
                spelt = [self._in_full(word) if at in places else word for at, word in enumerate(typed)]
                text = " ".join(spelt)
                if text and self._notation.is_move(seat, text):
                    if several := [at for at in places if self.names.fitting((typed[at],))[1:]]:
                        raise self.names.too_short((typed[several[0]],))
                    return text
        return None

    def _in_full(self, word: str) -> str:
        return " ".join(words(self.names.label(self.names.fitting((word,))[0])))

    def _without_articles(self, typed: Words) -> Words:
        """An article that ends the words, or begins a name or a card, is none."""
        return tuple(
            word
            for at, word in enumerate(typed)
            if word not in ARTICLES
            or at == len(typed) - 1
            or (word,) in self._vocabulary
            or any(len(typed) - at - len(rest) > 1 for _, rest in self._context.terms.splits(typed[at:]))
        )


def _without_possessives(typed: Words) -> Words:
    return tuple(word.removesuffix("'s") for word in typed)


def _without_whose_turn(typed: Words) -> Words:
    """`Red's turn: 3` is `Red 3`."""
    is_a_turn = typed[0].endswith("'s") and typed[1:2] in (("turn",), ("move",), ("go",))
    return (typed[0].removesuffix("'s"), *typed[2:]) if is_a_turn else typed


def _tried(reading: Callable[[], Meaning]) -> Meaning | UnreadableMove:
    try:
        return reading()
    except UnreadableMove as error:
        return error.with_traceback(None)
