"""Reads one statement: `Red 3 to 7`, `R plays a 3`, `Blue drew a 5`, `check Red space 7`, `Red wins`."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from msgspec.structs import replace

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, is_number, listing, quote, slip_of, unknown, words
from eventcore._engine.drafts import Result, Said
from eventcore._engine.notation import check_notation, is_partial, meanings, write_move
from eventcore._engine.outcomes import outcome_words
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Check, Outcome, Shows
from eventcore._log.facts import leading_fact, read_value
from eventcore._records.parsed import Parsed, Played, Slip, Statement, Together, Told, is_understood
from eventcore._records.word_list import ARTICLES, NUMBERS, TALK, phrases_of, without_articles
from eventcore._records.wordings import Fit, wordings_of
from eventcore.game import Terms
from eventcore.game._defaults import YES_OR_NO
from eventcore.game._game import CARD, change_of
from eventcore.game._messages import fields_of

AFTER_A_NAME = ("draws", "reveals", "shows")
IN_PLACE_OF_A_NAME = ("check", "ruling", "position")
KEYWORDS = (*AFTER_A_NAME, *IN_PLACE_OF_A_NAME)
RESULT_KEYS = ("result", "winner", "winners")
CONNECTIVES = ("and", "then", "&")

_PASSES = re.compile(r"(?:(?:do|does|did) )?nothing|pass(?:es|ed)?|skip(?:s|ped)?|(?:sits?|sat) out")
_WINS = re.compile(r"(?:wins?|won)(?: (?:the )?game)?(?P<more> (?:with|on|by) .+)?")
_NOBODY = re.compile(r"(?:nobody|no one|no-one)(?: wins| won)?")
_SO_MANY_CARDS = re.compile(r"(\d\d?) cards|(1) card")
_NO_CARD = {("card",): ("?",), ("nothing",): ("none",), ("no", "card"): ("none",)}
_ONLY_WINNERS = "This result cannot be checked. Name only the winners, and put # before the rest."
_LONGEST_MOVE = 1_000
# A longer statement is not tried against the game's verbs.
_LONGEST_WORDING = 40
_REMEMBERED = 2_000


class ShortNames(Terms):
    """Terms in which `R`, `Re` or `@Red` is the one player whose name begins so.

    A name in full always comes first. The `reserved` words, such as "to", are never short for Tom.
    """

    def __init__(self, context: MatchContext, reserved: Collection[str]) -> None:
        super().__init__(context.names, context.variant.vocabulary)
        self._reserved = reserved
        self._spelt = [" ".join(words(name)) for name in self.names]
        self._longest = max(name.count(" ") for name in self._spelt) + 1

    def fitting(self, typed: Words) -> list[int]:
        """The seats that these words may be short for."""
        short = " ".join(typed).removeprefix("@").removesuffix(".")
        if not short[:1].isalpha() or (len(short) > 1 and short in self._reserved):
            return []
        if short in self._spelt:
            return [self._spelt.index(short)]
        # "Player 1" is not short for "Player 12".
        start = re.compile(re.escape(short) + r"(?!\d)" * short[-1].isdigit())
        return [seat for seat, name in enumerate(self._spelt) if start.match(name)]

    def seat(self, typed: Words) -> int:
        if any(not rest for _, rest in super().splits(typed)) or not (seats := self.fitting(typed)):
            return super().seat(typed)
        if len(seats) > 1:
            names = listing((self.names[seat] for seat in seats), "or")
            raise UnreadableMove(
                f"{quote(' '.join(typed).title())} could be {names}. Write more of the name."
            )
        return seats[0]

    def splits(self, typed: Words) -> Iterator[tuple[int, Words]]:
        in_full = list(super().splits(typed))
        yield from in_full
        for length in range(0 if in_full else min(self._longest, len(typed)), 0, -1):
            if len(seats := self.fitting(typed[:length])) == 1:
                yield seats[0], typed[length:]

    def whole(self, typed: Words) -> int | None:
        """The seat, if the words are a name and nothing more."""
        return next((seat for seat, rest in self.splits(typed) if not rest), None)

    def leading(self, typed: Words) -> tuple[tuple[int, ...], Words]:
        """The seats that the words begin with, as in `Red and Blue win`, and the words after them."""
        seats: list[int] = []
        while True:
            found = next(self.splits(typed[1:] if seats and typed[:1] in (("and",), ("&",)) else typed), None)
            if found is None or found[0] in seats:
                return tuple(seats), typed
            seats.append(found[0])
            typed = found[1]


class Statements:
    """Reads for one game and its players. What only everyday words need is set up when the first comes."""

    def __init__(self, context: MatchContext) -> None:
        self._context, self._terms, self._variant = context, context.terms, context.variant
        chances = context.variant.chances
        others = [
            field for event in context.game.events if event not in chances for field in fields_of(event)
        ]
        peeks = [field for field in others if field.seen_by is not None]
        disclosed = [field for event in context.game.events for field in fields_of(event) if field.disclosed]
        outcomes = [*(fields_of(chance)[1] for chance in chances), *peeks, *disclosed]
        self._verbs_for_cards = (*AFTER_A_NAME, "sees") if peeks else AFTER_A_NAME
        self._takes_numbers = any(int in field.types for field in outcomes)
        self._outcome_words = outcome_words(context)
        self._moves = Memo(self._is_notation, _REMEMBERED)
        self._read = Memo(self._in_any_words, _REMEMBERED)

    @cached_property
    def names(self) -> ShortNames:
        listed = (word for each in wordings_of(self._context.game) for word in each.own_words)
        return ShortNames(self._context, {*KEYWORDS, *ARTICLES, *CONNECTIVES, *listed})

    def in_notation(self, *spellings: Words) -> Statement | None:
        """The statement that one of the spellings is, with names in full. None if none begins with a name."""
        readings = [
            partial(self._notation, *each) for typed in spellings for each in self._terms.splits(typed)
        ]
        readings += [
            partial(self._check, self._terms, each[1:]) for each in spellings if each[:1] == ("check",)
        ]
        return _only(readings)

    def read(self, typed: Words) -> Statement | None:
        """The same in everyday words."""
        return self._read[typed]

    def continued(self, seat: int, typed: Words, last: Played | None) -> Statement | None:
        """What words without a name say after the seat's `last` move: another kind of move, or more of that.

        So `Red 5 and scores` has two moves, and `Red 3 and moves 3 spaces` has one.
        """
        what = _attempt(partial(self._everyday, seat, typed))
        if last and isinstance(what, Played) and what.text and what.recognised:
            kinds = {self._kind_of(seat, each.text or "") for each in (last, what)}
            if is_partial(what.text) or len(kinds) == 1:
                return self.told(seat, typed)
        return what

    def told(self, seat: int, typed: Words) -> Told | None:
        """The claims about a seat, if the words hold nothing else."""
        said = phrases_of(self._variant).exactly(typed) if 0 < len(typed) <= _LONGEST_WORDING else ()
        return Told(tuple(replace(each, seat=seat) for each in said)) if said else None

    def claim(self, seat: int, typed: Words) -> Statement | None:
        """What words in brackets say, if it is only claims or cards. A number alone may be of any fact."""
        if len(typed) == 1 and is_number(typed[0]):
            return Told((Said((), typed[0], seat),))
        what = self.read(typed) or self.continued(seat, typed, None) if typed else None
        return what if isinstance(what, Told | tuple) else self.told(seat, typed)

    def is_move(self, seat: int, typed: Words) -> bool:
        """Whether the words are a move, legal or not, in the opening position."""
        return bool(typed) and self._moves[seat, " ".join(typed)]

    def _is_notation(self, played: tuple[int, str]) -> bool:
        try:
            check_notation(self._context, *played)
        except UnreadableMove:
            return False
        return True

    def _kind_of(self, seat: int, text: str) -> type | None:
        with suppress(UnreadableMove):
            return type(meanings(self._context, self._variant.initial, seat, text)[0])
        return None

    # The record's own notation. These raise UnreadableMove.

    def _notation(self, seat: int, rest: Words) -> Statement:
        name, text = self._context.names[seat], " ".join(rest)
        if not rest:
            raise UnreadableMove(f"Nothing follows the name {name}.")
        # A game's own move "sees" comes first.
        if rest[0] in self._verbs_for_cards and (
            rest[0] != "sees" or "?" in rest or not self.is_move(seat, rest)
        ):
            return self._cards(seat, rest[0], rest[1:])
        if seat >= self._variant.players:
            # A seat that the game plays itself only turns cards up, so it needs no verb: `Olaf 1+ 6`.
            if rest[0].isalpha() and not slip_of(rest[0], self._terms.all("card")):
                raise UnreadableMove(
                    f"{name} makes no moves and never leaves. Write only what {name} reveals."
                )
            return self._cards(seat, "reveals", rest)
        if len(text) > _LONGEST_MOVE:
            raise UnreadableMove(f"The move is past the limit of {_LONGEST_MOVE:,} characters.")
        if self.is_move(seat, rest):
            return Played(seat, text)
        if text in ("resigns", "leaves"):
            return Played(seat, None)
        if rest[1:] and rest[0].isalpha() and (close := slip_of(rest[0], AFTER_A_NAME)):
            raise UnreadableMove(f"There is no move {quote(rest[0])}. Did you mean '{close}'?")
        return Played(seat, text, recognised=False)

    def _cards(self, seat: int, verb: str, typed: Words) -> Shows | tuple[Outcome, ...]:
        secret, terms = verb in ("draws", "sees"), self._terms
        if not typed:
            raise UnreadableMove(f"Nothing follows '{verb}'.{' Write ? for a card not seen.' * secret}")
        if verb == "shows":
            if not terms.knows("card"):
                raise UnreadableMove(f"{self._context.game.title} has no cards to show.")
            return Shows(seat, tuple(map(str, self._values(typed, unseen=False))))
        # `none` at the end is a card that never came, unless the game has a card of that name.
        none = typed[-1] == "none" and terms.knows("card") and not terms.find("card", ("none",))
        cards = self._values(typed[: len(typed) - none], unseen=secret) + [NO_CARD] * none
        return tuple(Outcome(seat, secret, value, peek=verb == "sees") for value in cards)

    def _values(self, typed: Words, *, unseen: bool) -> list[str | None]:
        """Cards, numbers such as those of dice, and the game's other `outcome_words`."""
        values: list[str | None] = []
        at = 0
        while at < len(typed):
            if typed[at] == "?" and not unseen:
                raise UnreadableMove("What is shown or revealed is seen by all, and cannot be '?'.")
            value, length = (
                (None, 1) if typed[at] == "?" else self._first_value(typed[at : at + _LONGEST_WORDING])
            )
            values.append(value)
            at += length
        return values

    def _first_value(self, typed: Words) -> tuple[str, int]:
        """The value that the words begin with, and how many of them it takes."""
        for length in (1, 2):
            if card := self._terms.find("card", typed[:length]):
                return card, length
        if phrases := [phrase for phrase in self._outcome_words if typed[: len(phrase)] == phrase]:
            longest = max(phrases, key=len)
            return self._outcome_words[longest], len(longest)
        if self._takes_numbers and is_number(typed[0]):
            return typed[0], 1
        return self._terms.name("card" if self._terms.knows("card") else "number", typed[:1]), 1

    def _check(self, names: Terms, typed: Words) -> Statement:
        """What the words after `check` claim: `NAME FACT VALUE`."""
        fault = None
        for seat, rest in names.splits(typed):
            facts = self._variant.standings(self._variant.initial, seat)
            if found := leading_fact(facts, rest):
                fact, value = found
                if isinstance(facts[fact], list):
                    cards = [] if value == ("none",) else self._values(value, unseen=True)
                    return Check(seat, fact, tuple(cards))
                return Check(seat, fact, read_value(self._terms, fact, facts[fact], value))
            if of_a_move := next((each for each in self._variant.facts if words(each) == rest[:-1]), None):
                return Told((Said((of_a_move,), YES_OR_NO.get(rest[-1], rest[-1]), seat),))
            fault = fault or unknown("fact", " ".join(rest[:1]), facts)
        raise UnreadableMove(fault or unknown("player", " ".join(typed[:1]), self._context.names))

    # Everyday words

    def _in_any_words(self, typed: Words) -> Statement | None:
        readings = [partial(self._everyday, *each) for each in self.names.splits(typed)]
        if typed[0] == "check":
            readings.append(partial(self._check, self.names, typed[1:]))
        elif not readings and self.names.fitting(typed[:1]):
            # It is short for several names, and `seat` says so.
            return _attempt(lambda: self._everyday(self.names.seat(typed[:1]), ()))
        what = _only(readings)
        if what and is_understood(what) and not isinstance(what, Told):
            return what
        return self._result(typed) or self._together(typed) or what

    def _everyday(self, seat: int, rest: Words) -> Statement:
        """The first way to put the words after a name into notation that makes sense, or else their claims.

        Failing that, the shortest is refused, so that the error for `plays a 7` names '7' and not 'plays'.
        """
        failed, value_of = [], phrases_of(self._variant).value_of
        for fit in self._fits(rest):
            if not all(map(value_of, fit.left_over.values())):
                continue
            what = _attempt(partial(self._notation, seat, self._in_full(seat, fit.typed)))
            if isinstance(what, Played) and what.text and what.recognised:
                if fit.kind in (None, self._kind_of(seat, what.text)):
                    return what if fit.typed == rest else replace(what, said=self._beyond(seat, rest, fit))
            elif not fit.kind:
                if is_understood(what) or "".join(fit.typed[:1]) in self._verbs_for_cards:
                    return what
                failed.append((len(fit.typed), what))
        # `Olaf score` is meant as a move, which Olaf cannot make.
        told = None if self.is_move(0, rest) and seat >= self._variant.players else self.told(seat, rest)
        return told or min(reversed(failed), key=lambda each: each[0])[1]

    def _fits(self, rest: Words) -> Iterator[Fit]:
        """Each way to put the words into notation, the likeliest first. They need not be moves."""
        plain = self._plain(rest)
        # Some games take any words around a `?` for a gap, so there the words as they stand come last.
        yield from [Fit(plain)] * ("?" not in rest)
        in_digits = tuple(NUMBERS.get(word, word) for word in plain)
        for typed in dict.fromkeys((plain, rest, in_digits)) if len(rest) <= _LONGEST_WORDING else ():
            yield from filter(None, (wording.fit(typed) for wording in wordings_of(self._context.game)))
        if self._context.game.pass_move is not None and _PASSES.fullmatch(" ".join(plain)):
            yield Fit(words(write_move(self._context, self._context.game.pass_move)))
        yield Fit(rest)

    def _beyond(self, seat: int, rest: Words, fit: Fit) -> tuple[Said, ...]:
        """What a wording claims beyond its move: by the slots that are left over, and by the word list."""
        variant, phrases, said = self._variant, phrases_of(self._variant), []
        for slot, word in fit.left_over.items():
            facts = (each for each in (change_of(slot), slot) if each in variant.facts)
            said.append(Said(tuple(facts)[:1], phrases.value_of(word) or word, seat))
        # What a wording denies, as `pop none` seems to, its notation has said already.
        told = {False, *(each.value for each in said)}
        for found in phrases.find(without_articles(rest)) if variant.game.word_list else ():
            if found.said.facts not in ((), (TALK,), (CARD,)) and found.said.value not in told:
                said.append(replace(found.said, seat=seat))
        return tuple(said)

    def _in_full(self, seat: int, typed: Words) -> Words:
        """`pop r` is `pop red`, and `draws 3 and 5` is `draws 3 5`, unless they are moves as they stand."""
        if self.is_move(seat, typed):
            return typed
        if typed[1:] and typed[0] in self._verbs_for_cards:
            count = _SO_MANY_CARDS.fullmatch(" ".join(NUMBERS.get(word, word) for word in typed[1:]))
            cards = ("?",) * int(count[1] or count[2]) or ("none",) if count else typed[1:]
            return (typed[0], *(word for word in _NO_CARD.get(cards, cards) if word not in ("and", "&")))
        short = {word: seats[0] for word in typed if (seats := self.names.fitting((word,)))}
        in_full = words(" ".join(self.names.label(short[word]) if word in short else word for word in typed))
        if not (short and self.is_move(seat, in_full)):
            return typed
        for word in short:
            self.names.seat((word,))  # It raises if the word is short for several names.
        return in_full

    def _plain(self, typed: Words) -> Words:
        """Without `'s` and articles. An article that ends the words, or begins a name or a card, is none."""
        return tuple(
            word.removesuffix("'s")
            for at, word in enumerate(typed)
            if word not in ARTICLES
            or at == len(typed) - 1
            or any((word,) in kind for kind in self._variant.vocabulary.values())
            or any(len(typed) - at - len(rest) > 1 for _, rest in self._terms.splits(typed[at:]))
        )

    def _together(self, typed: Words) -> Together | Slip | None:
        """`Red and Blue pass`. Without the "and", `Red, Blue pass` might have lost a move of Red's."""
        seats, rest = self.names.leading(typed)
        if len(seats) < 2 or {"and", "&"}.isdisjoint(typed[: len(typed) - len(rest)]):
            return None
        moves = [self.continued(seat, rest, None) for seat in seats]
        if all(isinstance(each, Played) and each.text and each.recognised for each in moves):
            return Together(tuple((Parsed(move),) for move in moves))
        names = listing(self._context.names[seat] for seat in seats)
        return Slip(f"This is no move that {names} each make. Give each of them a line.")

    def _result(self, typed: Words) -> Result | Slip | None:
        """`Red wins with 5` is refused, as it may be said of the game or of a round."""
        seats, rest = self.names.leading(typed)
        if seats and (found := _WINS.fullmatch(" ".join(rest))):
            return Slip(_ONLY_WINNERS) if found["more"] else Result(seats)
        return Result(()) if typed[1:] and _NOBODY.fullmatch(" ".join(typed)) else None

    def stated_result(self, typed: Words) -> Statement | None:
        """What follows `result:` or `winner:`."""
        if not (text := " ".join(typed)):
            return None
        if text in ("draw", "tie") or _NOBODY.fullmatch(text):
            return Result((), is_draw=text in ("draw", "tie"))
        if result := self._result(typed) or self._result((*typed, "wins")):
            return result
        if slip_of(typed[0], self.names.names) and self.names.whole(typed[:1]) is None:
            return Slip(unknown("player", typed[0], self.names.names))
        return Slip(_ONLY_WINNERS)


def _attempt(reading: Callable[[], Statement]) -> Statement:
    try:
        return reading()
    except UnreadableMove as error:
        return Slip(str(error))


def _only(readings: Sequence[Callable[[], Statement]]) -> Statement | None:
    """Names may begin alike, or with a number or a keyword. Only one of the readings may make sense."""
    found = [*map(_attempt, readings)]
    if len(understood := {*filter(is_understood, found)}) > 1:
        return Slip("The players' names let this line be read in two ways. Write @1, @2 and so on.")
    return next(iter(understood or found), None)
