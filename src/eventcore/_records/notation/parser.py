"""Parses a line in the record's own notation: a move, cards that were drawn, a claim or a ruling."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from eventcore._base.errors import UnreadableMove
from eventcore._base.memo import Memo
from eventcore._base.text import Words, is_number, quote, slip_of, unknown, words
from eventcore._engine.notation import check_notation
from eventcore._engine.showing import outcome_words
from eventcore._log.context import MatchContext
from eventcore._log.entries import NO_CARD, Check, Outcome, Shows
from eventcore._log.facts import leading_fact, read_value
from eventcore._records.notation.checks import how_to_check
from eventcore._records.notation.rulings import read_ruling
from eventcore._records.parsed import Played, Statement
from eventcore._records.text.cells import cells
from eventcore._records.text.keys import PAIR, field_of, has_colon, misspelt_key
from eventcore.game import Fact
from eventcore.game._messages import fields_of

_AFTER_A_NAME = ("draws", "reveals", "shows")
_IN_PLACE_OF_A_NAME = ("check", "ruling", "position")
KEYWORDS = (*_AFTER_A_NAME, *_IN_PLACE_OF_A_NAME)

_LEAVING = (("resigns",), ("leaves",), ("resigned",), ("left",))
_LONGEST_MOVE = 1_000
_REMEMBERED = 2_000
# A data frame saves a column of numbers that has gaps as 1.0, 2.0 and so on.
_NUMBER = r"""[\s"'(\u201c\u2018]*+\d{1,9}+(?:\.0(?=[\s,;"]|$)|[.):\uff0e\uff09\u3001]|\s|(?=[,;"']|$))"""
_NUMBERED = re.compile(f"{_NUMBER}(.+)")
_ONLY_A_NUMBER = re.compile(f"""(?:{_NUMBER})?[\\s,"']*+""")


class TwoReadings(UnreadableMove):
    def __init__(self) -> None:
        super().__init__("The players' names let this line be read in two ways. Write @1, @2 and so on.")


class NotationParser:
    """Parses for one game and its players. What cannot be parsed raises UnreadableMove, which says why."""

    def __init__(self, context: MatchContext) -> None:
        self._context = context
        self._terms = context.terms
        events, chances = context.game.events, context.variant.chances
        peeks = [
            f for event in events if event not in chances for f in fields_of(event) if f.seen_by is not None
        ]
        told = [fields_of(chance)[1] for chance in chances] + peeks
        told += [field for event in events for field in fields_of(event) if field.disclosed]
        self._outcome_verbs = {"draws", "reveals", *(["sees"] if peeks else [])}
        self._takes_numbers = any(int in field.types for field in told)
        self._outcome_words = outcome_words(context)
        self._moves = Memo(self._is_notation, _REMEMBERED)

    def parse(self, text: str) -> list[Statement]:
        """The statements of a line. A sheet's row may have several, as in `1,Red,3,Red draws 5`."""
        typed = words(text)
        if "ruling" in typed[:2] or self._outcome_verbs.isdisjoint(typed):
            return [self._one(text)] if typed else []
        parts: list[list[str]] = [[]]
        for cell in cells(text):
            if self._starts_outcomes(words(cell)):
                parts.append([])
            parts[-1].append(cell)
        first, *outcomes = (", ".join(part) for part in parts)
        if outcomes and _ONLY_A_NUMBER.fullmatch(first):
            return [self._one(part) for part in outcomes]
        return [self._one(part) for part in (first, *outcomes)]

    def is_meant_as_a_statement(self, text: str) -> bool:
        """Whether a row that cannot be parsed is a move with a slip, as `Rde,pop`, and no row of titles."""
        row = [cell for cell in map(words, cells(text)) if cell]
        if any(any(self._terms.splits(cell)) for cell in row) or row[0] in (("check",), ("ruling",)):
            return True
        # Only swapped letters count as a misspelt name here: "Player" is a title, even beside "Player 1".
        if sorted("".join(row[0])) in (sorted("".join(words(name))) for name in self._context.names):
            return True
        return any(self._follows_a_name(rest) for rest in (sum(row[1:], ()), words(text)[1:]))

    def _follows_a_name(self, typed: Words) -> bool:
        try:
            parsed = self.by_seat(0, typed)
        except UnreadableMove:
            return False
        return not isinstance(parsed, Played) or parsed.text is None or self.is_move(0, parsed.text)

    def _starts_outcomes(self, typed: Words) -> bool:
        return any(
            len(rest) > 1 and self.are_outcomes(seat, rest) for seat, rest in self._terms.splits(typed)
        )

    def are_outcomes(self, seat: int, rest: Words) -> bool:
        """Whether the words after a name tell of outcomes. A game's own move "sees" comes first."""
        is_move = rest[0] == "sees" and "?" not in rest and self.is_move(seat, " ".join(rest))
        return rest[0] in self._outcome_verbs and not is_move

    def _one(self, text: str) -> Statement:
        """The one statement of a text. A number in front is the entry's, or the start of a player's name."""
        numbered = _NUMBERED.match(text)
        texts = (numbered[1], text) if numbered else (text,)
        readings = [reading for each in texts for reading in self._readings(each)]
        if len(readings) == 1:
            return readings[0]()
        if not readings:
            raise UnreadableMove(self.why_no_player(texts[0]))
        # Names may begin alike, or with a number or a keyword: keep the readings that make sense.
        found, errors = [], []
        for reading in readings:
            try:
                statement = reading()
                if isinstance(statement, Played) and statement.text is not None:
                    check_notation(self._context, statement.seat, statement.text)
                found.append(statement)
            except UnreadableMove as error:
                errors.append(error)
        if len(found) > 1:
            raise TwoReadings
        if not found:
            raise errors[0]
        return found[0]

    def _readings(self, text: str) -> Iterator[Callable[[], Statement]]:
        """A way to parse the text for each name or keyword that it may begin with."""
        typed = words(text)
        for seat, rest in self._terms.splits(typed):
            yield partial(self.by_seat, seat, rest)
        if typed[:1] == ("check",):
            yield partial(self.check, typed[1:])
        if typed[:1] == ("ruling",):
            yield partial(read_ruling, self._context, text)

    def why_no_player(self, text: str) -> str:
        """What to say about a line that begins with no name."""
        if found := field_of(text):
            return f"'{found[0]}:' belongs in the header, above the first move."
        first = next(iter(words(text)), text)
        if first == "position":
            return (
                "A position stands right below the header. Later on, a judge's 'ruling set' changes a fact."
            )
        if is_number(first.rstrip(".)")) and len(words(text)) == 1:
            return f"{quote(first)} stands alone. A move begins with its player's name."
        if slip_of(first, self._context.names) is None and (close := slip_of(first, _IN_PLACE_OF_A_NAME)):
            return f"There is no player {quote(first)}. Did you mean '{close}'?"
        name, names = self._misspelt_name(text), self._context.names
        if (pair := PAIR.fullmatch(text)) and has_colon(text) and not slip_of(name, names):
            for seat in (seat for seat, rest in self._terms.splits(words(pair[3])) if not rest):
                advice = f"Write {quote(f'winner: {names[seat]}')} for a result. A remark begins with #."
                return f"There is no player {quote(name)}. {advice}"
        advice = (
            ""
            if slip_of(name, names)
            else f" A remark begins with #.{how_to_check(self._context, words(text))}"
        )
        return misspelt_key(text) or unknown("player", name, names) + advice

    def _misspelt_name(self, text: str) -> str:
        """The words at the start that were meant as a name, which may have spaces."""
        typed, names = words(text), self._context.names
        for length in sorted({len(words(name)) for name in names} - {0, 1}, reverse=True):
            start = " ".join(typed[:length])
            if slip_of(start, [name for name in names if len(words(name)) == length]):
                return _as_typed(start, text)
        return _as_typed(next(iter(typed), text), text)

    def by_seat(self, seat: int, rest: Words) -> Statement:
        """What the words after a name say."""
        name = self._context.names[seat]
        if not rest:
            raise UnreadableMove(f"Nothing follows the name {name}.")
        verb, values = rest[0], rest[1:]
        if verb in _AFTER_A_NAME and not values:
            raise UnreadableMove(
                f"Nothing follows '{verb}'." + (" Write ? for a card not seen." * (verb == "draws"))
            )
        if verb == "shows":
            if not self._terms.knows("card"):
                raise UnreadableMove(f"{self._context.game.title} has no cards to show.")
            return Shows(seat, tuple(map(str, self._values(values, unseen=False))))
        if values and self.are_outcomes(seat, rest):
            return self._outcomes(seat, verb, values)
        if seat >= self._context.variant.players:
            return self._cards_of_an_extra(seat, rest)
        return self._move(seat, rest)

    def _outcomes(self, seat: int, verb: str, values: Words) -> tuple[Outcome, ...]:
        """`none` at the end is a card that never came, unless the game has a card of that name."""
        secret, terms = verb != "reveals", self._terms
        if values[-1] == "none" and terms.knows("card") and not terms.find("card", ("none",)):
            cards = [*self._values(values[:-1], unseen=secret), NO_CARD]
        else:
            cards = self._values(values, unseen=secret)
        return tuple(Outcome(seat, secret, value, peek=verb == "sees") for value in cards)

    def _cards_of_an_extra(self, seat: int, rest: Words) -> tuple[Outcome, ...]:
        """A seat that the game plays itself only turns cards up, so it needs no verb: `Olaf 1+ 6`."""
        name = self._context.names[seat]
        if rest in _LEAVING:
            raise UnreadableMove(f"{name} is played by the game itself, and never leaves.")
        is_a_card = self._terms.find("card", rest[:2]) or slip_of(rest[0], self._terms.all("card"))
        is_a_word = rest[0].isalpha() and not is_a_card
        if not self._terms.find("card", rest[:1]) and (is_a_word or self.is_move(0, " ".join(rest))):
            advice = "The game works out the rest, so leave this out, or put # before it."
            raise UnreadableMove(f"{name} makes no moves. Write only the cards that {name} reveals. {advice}")
        return tuple(Outcome(seat, False, value) for value in self._values(rest, unseen=False))

    def _move(self, seat: int, rest: Words) -> Played:
        """Words that are no move in the opening position pass too, as they may be one in a later position."""
        text = " ".join(rest)
        if rest in _LEAVING and not self.is_move(seat, text):
            return Played(seat, None)
        if len(text) > _LONGEST_MOVE:
            raise UnreadableMove(f"The move is past the limit of {_LONGEST_MOVE:,} characters.")
        verb = rest[0]
        may_be_a_keyword = rest[1:] and verb.isalpha() and not self.is_move(seat, text)
        if may_be_a_keyword and (close := slip_of(verb, _AFTER_A_NAME)):
            raise UnreadableMove(f"There is no move {quote(verb)}. Did you mean '{close}'?")
        return Played(seat, text)

    def is_move(self, seat: int, text: str) -> bool:
        """Whether the text is a move, legal or not, in the opening position."""
        return self._moves[seat, text]

    def _is_notation(self, played: tuple[int, str]) -> bool:
        try:
            check_notation(self._context, *played)
        except UnreadableMove:
            return False
        return True

    def _values(self, typed: Words, *, unseen: bool) -> list[str | None]:
        """Cards, numbers such as those of dice, and the game's other `outcome_words`."""
        values: list[str | None] = []
        rest = list(reversed(typed))
        while rest:
            word = rest.pop()
            card = self._terms.find("card", (word,))
            if card is None and rest and (card := self._terms.find("card", (word, rest[-1]))):
                rest.pop()
            phrases = [key for key in self._outcome_words if key == (word, *rest[: -len(key) : -1])]
            if word == "?" and not unseen:
                raise UnreadableMove("What is shown or revealed is seen by all, and cannot be '?'.")
            if word == "?":
                values.append(None)
            elif card is None and (phrase := max(phrases, key=len, default=None)):
                values.append(self._outcome_words[phrase])
                del rest[len(rest) - len(phrase) + 1 :]
            elif card is None and self._takes_numbers and is_number(word):
                values.append(word)
            else:
                values.append(
                    card or self._terms.name("card" if self._terms.knows("card") else "number", (word,))
                )
        return values

    def check(self, typed: Words) -> Check:
        """What the words after `check` claim: `NAME FACT VALUE`."""
        variant, fault = self._context.variant, None
        for seat, rest in self._terms.splits(typed):
            facts = variant.standings(variant.initial, seat)
            if found := leading_fact(facts, rest):
                return Check(seat, found[0], self._fact(found[0], facts[found[0]], found[1]))
            fault = fault or unknown("fact", " ".join(rest[:1]), facts)
        raise UnreadableMove(fault or unknown("player", " ".join(typed[:1]), self._context.names))

    def _fact(self, fact: str, sample: Fact, typed: Words) -> bool | int | str | tuple[str | None, ...]:
        if isinstance(sample, list):
            return () if typed == ("none",) else tuple(self._values(typed, unseen=True))
        return read_value(self._terms, fact, sample, typed)


def _as_typed(word: str, text: str) -> str:
    """A word in lower case, with its capitals back."""
    start = text.lower().find(word)
    return text[start : start + len(word)] if start >= 0 else word
