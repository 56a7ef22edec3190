"""What one sentence in everyday words says: `R plays a 3`, `Blue drew a 5`, `Green gave up`, `Red wins`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from msgspec import Struct

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, is_number, words
from eventcore._log.context import MatchContext
from eventcore._play.notation import meanings, write_move
from eventcore._records.names import ShortNames, with_terms
from eventcore._records.results import told_result
from eventcore._records.statements import KEYWORDS, Played, Statement, Statements, TwoReadings
from eventcore._records.wordings import Fit, wordings_of

ARTICLES = ("a", "an", "the", "his", "her", "their", "my")
CONNECTIVES = ("and", "then", "&", "but", "so", "next", "now", "finally")

_FILLERS = {*CONNECTIVES, "i", "i'll", "will", "just", "has", "also"}
# What happens in any game, by the record's own word for it.
_VERBS = {
    "draws": r"draws?|drew|drawn|(?:is|was|gets|got) dealt|pick(?:s|ed)? up",
    "reveals": r"reveal(?:s|ed)?|flip(?:s|ped)?(?: up| over)?|turn(?:s|ed)? (?:up|over)",
    "sees": r"sees?|saw|seen|(?:peek|look)(?:s|ed)? at",
    "shows": r"show(?:s|ed|n)?",
}
_TOLD = re.compile("|".join(rf"(?P<{verb}>{pattern})(?: |$)" for verb, pattern in _VERBS.items()))
_LEAVES = re.compile(
    r"(?:resign(?:s|ed)?|leaves?|left|quits?|(?:concede|retire|forfeit|surrender)(?:s|d|ed)?"
    r"|withdr(?:aws?|ew|awn)"
    r"|(?:gives?|gave|given) up|(?:goes|went|gone) home|drop(?:s|ped)? out)(?: (?:the )?(?:game|table))?"
)
_PASSES = re.compile(
    r"(?:(?:do|does|did|done) )?nothing|(?:pass(?:es|ed)?|skip(?:s|ped)?)(?: turn)?"
    r"|(?:sits?|sat) out|wait(?:s|ed)?"
)
_SPELT_OUT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {word: str(number) for number, word in enumerate(_SPELT_OUT, 1)}
_NO_CARD = {("card",): ("?",), ("nothing",): ("none",), ("no", "card"): ("none",)}
_LONGEST = 40
_SHORT_NAMES = 4
_REMEMBERED = 2_000


class Meant(Struct, frozen=True):
    """A statement. It was read `in_part` if a number or a place beyond the move was said too.

    A move is `in_doubt` if its words are none in the opening position.
    """

    statement: Statement
    in_part: bool = False
    in_doubt: bool = False


class Everyday:
    """Puts a sentence into the record's own notation, and has `Statements` read that."""

    def __init__(self, context: MatchContext, statements: Statements) -> None:
        self._context, self._statements = context, statements
        self._wordings = wordings_of(context.game)
        reserved = {*KEYWORDS, *ARTICLES, *_FILLERS, *(w for each in self._wordings for w in each.own_words)}
        self.names = ShortNames(context, reserved)
        self.by_short_names = with_terms(context, self.names)
        self._vocabulary = {word for kind in context.variant.vocabulary.values() for word in kind}
        self._read = Memo(self._meant_or_error, _REMEMBERED)

    def read(self, typed: Words) -> Meant | UnreadableMove | None:
        """What the words say, or why they cannot be read; None if they begin with no name."""
        return self._read[typed]

    def kind_of(self, played: Played) -> type | None:
        """The kind of move, if its words tell."""
        try:
            return type(
                meanings(self._context, self._context.variant.initial, played.seat, played.text or "")[0]
            )
        except UnreadableMove:
            return None

    def _meant_or_error(self, typed: Words) -> Meant | UnreadableMove | None:
        readings = [partial(self._by_seat, seat, rest) for seat, rest in self.names.splits(typed)]
        if not readings and typed and (named := _with_a_name_apart(typed)) != typed:
            readings = [partial(self._by_seat, seat, rest) for seat, rest in self.names.splits(named)]
        if typed[:1] == ("check",):
            readings.append(partial(self._check, typed[1:]))
        elif not readings and len(self.names.fitting(typed[:1])) > 1:
            return self.names.too_short(typed[:1])
        found = [_tried(reading) for reading in readings]
        if sound := {each for each in found if isinstance(each, Meant) and not each.in_doubt}:
            return sound.pop() if len(sound) == 1 else TwoReadings()
        return self._result(typed) or next(iter(found), None)

    def _result(self, typed: Words) -> Meant | None:
        result = told_result(self.names, typed)
        return None if result is None else Meant(result, result.in_part)

    def _check(self, typed: Words) -> Meant:
        seat, rest = next(self.names.splits(_without_possessives(typed)), (None, ()))
        named = typed if seat is None else (f"@{seat + 1}", *(word for word in rest if word != "is"))
        return Meant(self._statements.check(named))

    def _by_seat(self, seat: int, said: Words) -> Meant:
        while said[1:] and said[0] in _FILLERS and not self._statements.is_move(seat, " ".join(said)):
            said = said[1:]
        text, is_player = " ".join(said), seat < self._context.variant.players
        may_move = is_player and said and said[0] != "shows" and not self._statements.are_outcomes(seat, said)
        move = self._move(seat, said) if may_move else None
        if move and not move.in_doubt:
            return move
        if found := _TOLD.match(text):
            said = (str(found.lastgroup), *self._cards(tuple(text[found.end() :].split())))
        elif _LEAVES.fullmatch(text):
            said = ("leaves",)
        elif not is_player:
            said = self._cards_of_an_extra(said)
        statement = self._statements.by_seat(seat, said)
        return move if move and isinstance(statement, Played) and statement.text else Meant(statement)

    def _cards(self, typed: Words) -> Words:
        named = tuple(word for word in self._without_articles(typed) if word not in ("and", "&"))
        return _NO_CARD.get(named, named)

    def _cards_of_an_extra(self, said: Words) -> Words:
        """`plays a 1+ and reveals a 6` is 1+ 6, as all that such a seat does is to turn cards up."""
        cards = self._cards(
            tuple(_TOLD.sub(lambda verb: "" if verb["reveals"] else verb[0], " ".join(said)).split())
        )
        played = self._move(0, cards[:2]).statement if cards[1:] else None
        return cards[1:] if played == Played(0, " ".join(cards[1:2])) else cards

    def _move(self, seat: int, said: Words) -> Meant:
        """The first way to put the words that is a move; else the way that gives the most telling refusal."""
        nearest = said
        for fit in self._fits(said) if len(said) <= _LONGEST else ():
            if not all(is_number(word) or (word,) in self._vocabulary for word in fit.left_over):
                continue
            if text := self._with_names_in_full(seat, fit.typed):
                if fit.kind in (None, self.kind_of(Played(seat, text))):
                    return Meant(Played(seat, text), in_part=bool(fit.left_over))
            elif fit.typed and not fit.kind and len(fit.typed) < len(nearest) + (nearest == said):
                nearest = fit.typed
        return Meant(Played(seat, " ".join(nearest)), in_doubt=True)

    def _fits(self, said: Words) -> Iterator[Fit]:
        plain = _without_possessives(self._without_articles(said))
        # Some games take any words around a `?` for a gap, so there the words as they stand come last.
        yield from [Fit(plain, (), None)] * ("?" not in said)
        for typed in dict.fromkeys((plain, said, tuple(NUMBERS.get(word, word) for word in plain))):
            yield from filter(None, (wording.fit(typed) for wording in self._wordings))
        if self._context.game.pass_move is not None and _PASSES.fullmatch(" ".join(plain)):
            yield Fit(words(write_move(self._context, self._context.game.pass_move)), (), None)
        yield Fit(said, (), None)

    def _with_names_in_full(self, seat: int, typed: Words) -> str | None:
        """The words as a move, with as few as need be taken for a player's initial."""
        short = [at for at, word in enumerate(typed) if self.names.fitting((word,))][:_SHORT_NAMES]
        for size in range(len(short) + 1):
            for places in combinations(short, size):
                spelt = [self._in_full(word) if at in places else word for at, word in enumerate(typed)]
                text = " ".join(spelt)
                if text and self._statements.is_move(seat, text):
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


def _with_a_name_apart(typed: Words) -> Words:
    """`Red's turn: 3` is `Red 3`."""
    is_a_turn = typed[0].endswith("'s") and typed[1:2] in (("turn",), ("move",), ("go",))
    return (typed[0].removesuffix("'s"), *typed[2:]) if is_a_turn else typed


def _tried(reading: Callable[[], Meant]) -> Meant | UnreadableMove:
    try:
        return reading()
    except UnreadableMove as error:
        return error.with_traceback(None)
