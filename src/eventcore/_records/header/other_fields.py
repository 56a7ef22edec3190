"""The header's `word: value` lines that have none of its own keys: an option, the result, or `meta`."""

import re
from typing import Literal

from eventcore._base.text import SEPARATORS, Words, caseless, quote, slip_of, unknown, words
from eventcore._log.context import MatchContext
from eventcore._records.everyday.results import RESULT_KEYS, told_result
from eventcore._records.everyday.short_names import leading_seats
from eventcore._records.line_parser import line_parser_for
from eventcore._records.notation.parser import KEYWORDS
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Parsed, Slip, has_a_move, has_a_statement, makes_sense
from eventcore._records.text.cells import cells, content_and_comment, free_text
from eventcore._records.text.keys import PAIR
from eventcore.game import Option

Place = Literal["above", "inside", "below"]

# These are never a misspelt name, so `table: 3` is no move.
_USUAL_KEYS = {
    *("date", "day", "time", "event", "club", "site", "place", "venue", "location", "table", "round"),
    *("board", "heat", "session", "season", "league", "tournament", "match"),
    *("judge", "referee", "host", "scorer", "note", "notes", "comment", "title"),
}
_TITLES_OF_COLUMNS = {"time", "round"}
# Only `# ` begins a comment in a value, so `event: Night #3` is whole.
_NUMBER_SIGN = re.compile(r"#(?=\S)")
_LONGEST = 100_000


class OtherFields:
    """`take` is given the lines one by one. What they say beyond options and `meta` gathers in `parsed`."""

    def __init__(self, context: MatchContext) -> None:
        self._context = context
        self.parser = line_parser_for(context)
        self._known = {_spaced(option.name): option for option in context.game.options}
        self.options: list[tuple[int, str, str]] = []
        """The line, name and value of each."""
        self.meta: dict[str, str] = {}
        self.parsed: list[tuple[int, Parsed]] = []

    def take(self, number: int, line: str, place: Place, *, closed_off: bool = True) -> bool:
        """Whether the line is such a field. `place` says where it stands against the header's own keys.

        It is `closed_off` if an empty line parts it from the moves, and so the likelier to be a field.
        """
        text, _ = content_and_comment(line)
        found = PAIR.fullmatch(text) if len(text) <= _LONGEST else None
        if found is None or (place != "above" and self._is_play(found[1], line)):
            return False
        key, is_row, value = " ".join(words(found[1])), found[2] in SEPARATORS, found[3]
        if key in RESULT_KEYS and not (is_row and self._is_titles(value)):
            return self._take_result(number, line, place)
        if (option := self._known.get(_spaced(key))) and self._take_option(
            number, option, words(value), place, is_row
        ):
            return True
        if (close := slip_of(_spaced(key), self._known)) and self._value_of(self._known[close], words(value)):
            return self._slip(number, unknown("option", found[1], [self._known[close].name]))
        if place != "above" and not self._is_meta(key, value, is_row=is_row, closed_off=closed_off):
            return False
        if key not in _USUAL_KEYS and self._may_name_a_winner(value) and not is_row:
            self.parsed.append((number, Parsed(caveats=(Caveat.NAMES_A_PLAYER,))))
        if place == "above":
            return False
        whole = PAIR.fullmatch(content_and_comment(line, _NUMBER_SIGN)[0]) or found
        name = caseless(found[1])
        if given := free_text(whole[3]):
            self.meta[name] = f"{self.meta[name]}\n{given}" if name in self.meta else given
        return True

    def _is_play(self, key: str, line: str) -> bool:
        """Whether the line begins with a keyword or a player's name, in full or shortened."""
        typed = words(key)
        if typed[0] in KEYWORDS or any(self._context.terms.splits(typed)):
            return True
        return (
            typed[0] not in _USUAL_KEYS
            and bool(self.parser.names.fitting(typed[:1]))
            and (len(typed[0]) == 1 or makes_sense(self.parser.parse(line)))
        )

    def _may_name_a_winner(self, value: str) -> bool:
        """As `victor: Red` does, in whatever language. `dealer: Red` cannot be told from it."""
        terms, typed = self._context.terms, words(value)
        seats, rest = leading_seats(terms, typed)
        return bool(seats) and (not rest or told_result(terms, typed) is not None)

    def _is_titles(self, value: str) -> bool:
        """`Winner,Points` is a row of titles, as no name follows the key."""
        return not any(self.parser.names.splits(words(value)))

    def _is_meta(self, key: str, value: str, *, is_row: bool, closed_off: bool) -> bool:
        """Whether the line is a plain fact about the game, and not a move with a slip in its name.

        `table: 3` is one by its key, and `weather: fine` by its value. `Bleu: 3` is none, being so like Blue.
        `Yellow: 3` might be either, so it is one only if it is closed off from the moves.
        """
        if is_row and not _is_a_field_in_cells(key, value, closed_off=closed_off):
            return False
        as_play = self.parser.parse(value)
        if has_a_move(as_play) and makes_sense(as_play) and key not in ("note", "notes", "comment"):
            return False
        if key in _USUAL_KEYS:
            return True
        if slip_of(key, self._context.names):
            return False
        return closed_off or not has_a_statement(self.parser.parse_cell(0, value))

    def _take_result(self, number: int, line: str, place: Place) -> bool:
        parsed = [each for each in self.parser.parse(line) if each.what or Caveat.NO_RESULT in each.caveats]
        self.parsed += [(number, each) for each in parsed]
        return place != "above" or any(each.what for each in parsed)

    def _take_option(self, number: int, option: Option, typed: Words, place: Place, is_row: bool) -> bool:
        """`board: snopy` is a slip. But `board: 3` above the header, or as a row, may be a mere title."""
        if value := self._value_of(option, typed):
            self.options.append((number, option.name, value))
            return True
        spelt = [word.removesuffix("'s") for word in typed]
        is_meant = any(word in option.values or slip_of(word, option.values) for word in spelt)
        if not is_meant and (place == "above" or is_row):
            self.parsed.append((number, Parsed(caveats=(Caveat.NO_OPTION,) * (place == "above"))))
            return False
        cause = unknown("value", " ".join(typed), option.values)
        return self._slip(number, f"{quote(option.name)} is an option. {cause}")

    @staticmethod
    def _value_of(option: Option, typed: Words) -> str | None:
        return next((value for value in option.values if _spaced(value) == _spaced(" ".join(typed))), None)

    def _slip(self, number: int, message: str) -> bool:
        self.parsed.append((number, Parsed(Slip(message))))
        return True


def _is_a_field_in_cells(key: str, value: str, *, closed_off: bool) -> bool:
    """Whether a sheet's row is a field, as `event,Club night` is, and no row of titles, as `Player,Move`."""
    count, has_a_digit = len(cells(value)), any(map(str.isdigit, value))
    if key in _USUAL_KEYS - _TITLES_OF_COLUMNS:
        return count <= 1 or has_a_digit
    # With a digit in its key, the row may be two moves: `R3, B4`.
    return count == 1 and has_a_digit and closed_off and not any(map(str.isdigit, key))


def _spaced(name: str) -> str:
    """`idle_pop`, `idle-pop` and `Idle pop` are one name."""
    return re.sub(r"[_-]", " ", caseless(name)).strip(" .")
