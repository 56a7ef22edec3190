"""The other `word: value` lines in and above the header: options, the result, and `meta`."""

import re
from typing import Literal

from eventcore._base.text import SEPARATORS, Words, caseless, quote, slip_of, unknown, words
from eventcore._log.context import MatchContext
from eventcore._records.cells import cells, content_and_comment, free_text
from eventcore._records.fields import PAIR
from eventcore._records.notes import Doubt
from eventcore._records.results import RESULT_KEYS
from eventcore._records.said import Said, Slip, has_a_move, makes_sense
from eventcore._records.saying import saying_for
from eventcore._records.statements import KEYWORDS
from eventcore.game import Option

Place = Literal["above", "inside", "below"]

# These are never a misspelt name, so `table: 3` is no move.
_USUAL_KEYS = {
    *(
        "date",
        "day",
        "time",
        "event",
        "club",
        "site",
        "place",
        "venue",
        "location",
        "table",
        "round",
        "board",
    ),
    *("heat", "session", "season", "league", "tournament", "match", "judge", "referee", "host", "scorer"),
    *("board", "note", "notes", "comment", "title"),
}
_TITLES_OF_COLUMNS = {"time", "round"}
# Only `# ` begins a comment in a value, so `event: Night #3` is whole.
_NUMBER_SIGN = re.compile(r"#(?=\S)")
_LONGEST = 100_000


class Particulars:
    """`take` is given the lines one by one. What they say beyond options and `meta` gathers in `said`."""

    def __init__(self, context: MatchContext) -> None:
        self._context = context
        self.saying = saying_for(context)
        self._known = {_spaced(option.name): option for option in context.game.options}
        self.options: list[tuple[int, str, str]] = []
        """The line, name and value of each."""
        self.meta: dict[str, str] = {}
        self.said: list[tuple[int, Said]] = []

    def take(self, number: int, line: str, place: Place, *, closed_off: bool = True) -> bool:
        """Whether the line is one of these. It is `closed_off` if an empty line parts it from the play."""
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
        if place == "above" or not self._is_meta(key, value, is_row=is_row, closed_off=closed_off):
            return False
        whole = PAIR.fullmatch(content_and_comment(line, _NUMBER_SIGN)[0]) or found
        name = caseless(found[1])
        if given := free_text(whole[3]):
            self.meta[name] = f"{self.meta[name]}\n{given}" if name in self.meta else given
        return True

    def _is_play(self, key: str, line: str) -> bool:
        typed = words(key)
        if typed[0] in KEYWORDS or any(self._context.terms.splits(typed)):
            return True
        return (
            typed[0] not in _USUAL_KEYS
            and bool(self.saying.everyday.names.fitting(typed[:1]))
            and (len(typed[0]) == 1 or makes_sense(self.saying.of(line)))
        )

    def _is_titles(self, value: str) -> bool:
        return not any(self.saying.everyday.names.splits(words(value)))

    def _is_meta(self, key: str, value: str, *, is_row: bool, closed_off: bool) -> bool:
        """`Bleu: 3` is a move with a slip, and `Player,Move` a row of titles."""
        if (
            is_row
            and (len(cells(value)) != 1 or not closed_off)
            and key not in _USUAL_KEYS - _TITLES_OF_COLUMNS
        ):
            return False
        if (
            is_row
            and (key not in _USUAL_KEYS or key in _TITLES_OF_COLUMNS)
            and not any(map(str.isdigit, value))
        ):
            return False
        if is_row and len(cells(value)) > 1 and not any(map(str.isdigit, value)):
            return False
        as_play = self.saying.of(value)
        if has_a_move(as_play) and makes_sense(as_play) and key not in ("note", "notes", "comment"):
            return False
        if key in _USUAL_KEYS or not any(
            said.what and makes_sense((said,)) for said in self.saying.of_cell(0, value)
        ):
            return not slip_of(key, self._context.names) or key in _USUAL_KEYS
        return closed_off and not slip_of(key, self._context.names)

    def _take_result(self, number: int, line: str, place: Place) -> bool:
        said = [each for each in self.saying.of(line) if each.what or Doubt.NO_RESULT in each.doubts]
        self.said += [(number, each) for each in said]
        return place != "above" or any(each.what for each in said)

    def _take_option(self, number: int, option: Option, typed: Words, place: Place, is_row: bool) -> bool:
        if value := self._value_of(option, typed):
            self.options.append((number, option.name, value))
            return True
        spelt = [word.removesuffix("'s") for word in typed]
        is_meant = any(word in option.values or slip_of(word, option.values) for word in spelt)
        if not is_meant and (place == "above" or is_row):
            self.said.append((number, Said(doubts=(Doubt.NO_OPTION,) * (place == "above"))))
            return False
        cause = unknown("value", " ".join(typed), option.values)
        return self._slip(number, f"{quote(option.name)} is an option. {cause}")

    @staticmethod
    def _value_of(option: Option, typed: Words) -> str | None:
        return next((value for value in option.values if _spaced(value) == _spaced(" ".join(typed))), None)

    def _slip(self, number: int, message: str) -> bool:
        self.said.append((number, Said(Slip(message))))
        return True


def _spaced(name: str) -> str:
    """`idle_pop`, `idle-pop` and `Idle pop` are one name."""
    return re.sub(r"[_-]", " ", caseless(name)).strip(" .")
