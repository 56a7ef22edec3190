"""Reads what stands above the moves into the context of a match: the title, the header and any position."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice, takewhile
from typing import Any, Literal

from eventcore._base import limits
from eventcore._base.errors import FileError, SetupError, UnreadableMove
from eventcore._base.text import COLONS, SEPARATORS, Words, caseless, quote, slip_of, unknown, visible, words
from eventcore._engine.drafts import Result
from eventcore._log.components import own_components, pinned
from eventcore._log.context import MatchContext, new_context
from eventcore._log.findings import Finding, unreadable
from eventcore._log.source import GameText
from eventcore._log.start import read_stated
from eventcore._records import header_values as values
from eventcore._records.lines import RESULT_KEYS, LineParser, line_parser_for
from eventcore._records.parsed import Caveat, Parsed, Slip, count_moves, has_a_statement, makes_sense
from eventcore._records.sheets import Sheet, could_be_titles
from eventcore._records.statements import KEYWORDS
from eventcore._records.text import (
    FIELD,
    KEYS,
    REQUIRED_KEYS,
    TITLE_LINES,
    cells,
    content,
    content_and_comment,
    field_of,
    free_text,
    has_colon,
)
from eventcore.game import Game, Option

# Any `word: value` line, or a row of two such cells.
_PAIR = re.compile(
    rf"[\s*_-]*+([^\W\d_][\w-]*+(?: [^\W\d_][\w-]*+){{0,2}}+)[\s*_]*+([{COLONS}={SEPARATORS}])[*_]*+(.*)"
)
# A title may begin with a word that is like a key, as "Optional rules" does. The word was meant as that key
# only if a colon or such a value follows, as in "optoins refill=moves".
_VALUES = {
    "passes": "(?i)omit",
    "options": "=",
    "components": r"(?i)\.toml|\{",
    "revision": r"^\W*+\d++\W*+$",
}
# These are never a misspelt name, so `table: 3` is no move.
_USUAL_KEYS = {
    *("date", "day", "time", "event", "club", "site", "place", "venue", "location", "table", "round"),
    *("board", "heat", "session", "season", "league", "tournament", "match"),
    *("judge", "referee", "host", "scorer", "note", "notes", "comment", "title"),
}
# Only `# ` begins a comment in a value, so `event: Night #3` is whole.
_NUMBER_SIGN = re.compile(r"#(?=\S)")
_INSIDE = "This line stands inside the header. Move it above or below, or begin it with # as a comment."
# How many lines may stand between the header and the titles of a sheet with a column a player.
_ABOVE_A_GRID = 40
_START_OF_A_LINE = 1_000
_LONGEST_FIELD = 100_000


class RecordHeader:
    """The header is read in two passes, as it takes the players' names to tell `Red: 3` from `table: 3`.

    The first reads its own keys, such as `game:`, into a plain context. The second adds the title, the other
    fields and the position. There is a `context` if the moves can be read, even if `findings` forbid judging.
    """

    def __init__(self, source: GameText, lines: list[str]) -> None:
        self.values: dict[str, tuple[int, str]] = {}
        """The line and the value of each of its own keys."""
        self.last_line = source.first_line - 1
        self.findings: list[Finding] = []
        self.context: MatchContext | None = None
        self.titles: list[str] = []
        self.parsed: list[tuple[int, Parsed]] = []
        """What it holds beside the context, by line: remarks, claims of the result, and caveats."""
        self.position_lines: set[int] = set()
        self.notes: list[str] = []
        self._source, self._lines = source, lines
        self._setup: dict[str, Any] = {"seed": None, "options": {}, "meta": {}}
        others = self._find_its_keys()
        if self._is_complete and (plain := self._from_its_keys()):
            self.context = self._with_the_other_lines(plain, others)
        self.findings.sort(key=lambda finding: finding.line)

    @property
    def _is_complete(self) -> bool:
        return all(key in self.values for key in REQUIRED_KEYS)

    def _find_its_keys(self) -> list[tuple[int, str]]:
        """Takes the keys up to the end of the header, and gives its other lines."""
        others = []
        for number, text in self._top():
            found = field_of(text)
            # Where "game:" is written, "Game, set and match" is a title.
            if (
                found
                and not has_colon(text)
                and (found[0] in self.values or self._has_with_a_colon(found[0]))
            ):
                found = None
            if found and found[0] in self.values:
                self.findings.append(unreadable(number, f"The header has a second '{found[0]}:' line."))
            elif found:
                self.values[found[0]] = (number, found[1])
            elif self._is_complete and not _misspelt_key(text, KEYS[2:]):
                # The header may go on below a line such as `date: …`, but not below a move.
                if not (pair := _PAIR.fullmatch(text)) or words(pair[1])[0] in words(
                    self.values["players"][1]
                ):
                    break
                others.append((number, text))
                continue
            elif text.lower() != "sep=":
                others.append((number, text))
            self.last_line = number
        absent, first = [key for key in KEYS if key not in self.values], self._first_key
        slips = {number: _misspelt_key(text, absent) for number, text in others if number <= self.last_line}
        self.findings += (unreadable(number, slip) for number, slip in slips.items() if slip and first)
        if not (self._is_complete or self.findings):
            what = "The header has" if first else "This is neither a log nor a typed record: it has"
            where = f" in its first {TITLE_LINES} lines" * (len(others) == TITLE_LINES)
            notes = visible(shlex.quote(self._source.path)) if self._source.path else "FILE"
            advice = f"To make a record of free notes, run: eventcore transcribe {notes}"
            message = f"{what} no line that begins with '{absent[0]}:'{where}. {advice}"
            self.findings.append(unreadable(first or self._source.first_line, message))
        return [(number, text) for number, text in others if number in slips and not slips[number]]

    @property
    def _first_key(self) -> int:
        return min((line for line, _ in self.values.values()), default=0)

    def _top(self) -> Iterator[tuple[int, str]]:
        """The lines that hold anything, as far as a header can reach: it must fit a line of a log."""
        size, numbered = 0, enumerate(self._lines, self._source.first_line)
        for number, text in islice(
            ((n, text) for n, line in numbered if line and (text := content(line))), TITLE_LINES
        ):
            yield number, text
            if (size := size + len(self._line(number))) > 2 * limits.LINE_BYTES:
                return

    def _has_with_a_colon(self, key: str) -> bool:
        return any(has_colon(text) and (field_of(text) or ("",))[0] == key for _, text in self._top())

    def _from_its_keys(self) -> MatchContext | None:
        game, setup = None, self._setup
        with self._reading("game") as value:
            game = values.game_named(value)
        if game is None:
            return None
        with self._reading("revision") as value:
            game = values.revision(game, value)
        with self._reading("options") as value:
            setup["options"] = values.options(game, value)
        faults = len(self.findings)
        with self._reading("components") as value:
            if (given := self._box(game, value)) is not None:
                # The game judges its components before the players' line can be blamed for them.
                own = own_components(game) if isinstance(given, str) else pinned(game, given)
                new_context(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=own)
                setup["components"] = own
        knows_the_cards = len(self.findings) == faults
        with self._reading("passes") as value:
            setup["meta"] |= values.passes(game, value)
        with self._reading("players") as value:
            players = values.players(self._line(self.values["players"][0]), self._below())
            if len(players) == 1 and len(words(value)) > 1 and 1 not in game.players:
                raise SetupError(f"{quote(players[0])} is read as one name. Put commas between the names.")
            context = new_context(game, players, **setup)
            return context if knows_the_cards else None
        return None

    def _box(self, game: Game[Any], value: str) -> Mapping[str, Any] | str | None:
        """The components that the record names, or else the caller's, or else those of its folder."""
        if words(value):
            return values.components(value, self._line(self.values["components"][0]), self._source.file)
        return values.box_for(game, self._source, self.notes)

    def _with_the_other_lines(self, plain: MatchContext, lines: list[tuple[int, str]]) -> MatchContext:
        others = OtherFields(plain)
        self._take_other_fields(others, lines)
        options, meta = dict(self._setup["options"]), others.meta | self._setup["meta"]
        for number, name, value in others.options:
            if options.setdefault(name, value) != value:
                self.findings.append(unreadable(number, f"The option {quote(name)} is given two values."))
        if self.titles:
            meta["title"] = "\n".join(filter(None, (*map(free_text, self.titles), meta.get("title"))))
        if (
            plain.game.pass_move is not None
            and "passes" not in self.values
            and self._has_a_grid(others.parser)
        ):
            meta["passes"] = "omitted"
        setup: dict[str, Any] = self._setup | {"options": options, "meta": meta}
        context = plain
        with self._reading("players"):
            context = (
                plain if setup == self._setup else new_context(plain.game, plain.header.players, **setup)
            )
        faults, position = len(self.findings), self._position(others.parser)
        try:
            if position and len(self.findings) == faults:
                return new_context(plain.game, plain.header.players, position=position, **setup)
        except SetupError as error:
            self.findings.append(unreadable(min(self.position_lines), str(error)))
        return context

    def _take_other_fields(self, others: "OtherFields", lines: list[tuple[int, str]]) -> None:
        """Goes through the lines above, between and right below those with the header's own keys."""
        for number, text in lines:
            is_above = number < self._first_key
            if others.take(number, self._line(number), "above" if is_above else "inside"):
                continue
            if is_above:
                self.titles.append(text)
                others.parsed.append((number, Parsed(caveats=caveats_on_a_title(others.parser, text))))
            elif could_be_titles(text):
                others.parsed.append((number, Parsed(caveats=(Caveat.COLUMN_TITLES,))))
            else:
                self.findings.append(unreadable(number, _INSIDE))
        starts = (content(line[:_START_OF_A_LINE]) for line in self._below()[:TITLE_LINES])
        below = list(takewhile(lambda text: not text or _PAIR.fullmatch(text), starts))
        for index, (number, text) in enumerate(enumerate(below, self.last_line + 1)):
            # Whether it is in one block with the header, which an empty line parts from the moves.
            closed_off = all(below[:index]) and "" in below[index:]
            if text and not others.take(number, self._line(number), "below", closed_off=closed_off):
                break
            self.last_line = number if text else self.last_line
        first = self._source.first_line
        for number in range(first, min(self.last_line + 1, first + 2 * TITLE_LINES)):
            others.parsed += [(number, remark)] if (remark := others.comment_of(self._line(number))) else []
        for number, parsed in others.parsed:
            if isinstance(parsed.what, Slip):
                self.findings.append(unreadable(number, parsed.what.message))
            else:
                self.parsed.append((number, parsed))

    def _has_a_grid(self, parser: LineParser) -> bool:
        """Whether the moves are a sheet with a column for each player, where passes are left out."""
        for line in filter(None, self._below()[:_ABOVE_A_GRID]):
            if count_moves(parser.parse_plain(line) or parser.parse(line)):
                break
            if (sheet := Sheet.under(line, parser)) and sheet.seats:
                return True
        return False

    def _position(self, parser: LineParser) -> list[str]:
        """The `position` lines that stand below the header, up to the first line of play."""
        lines = []
        for number, line in enumerate(self._below()[:TITLE_LINES], self.last_line + 1):
            typed = words(text := content(line[:_START_OF_A_LINE]))
            if any(parser.context.terms.splits(typed)) or not (
                typed[:1] in ((), ("position",)) or could_be_titles(text)
            ):
                break
            if typed[:1] == ("position",):
                self.position_lines.add(number)
                self.parsed += [
                    (number, parser.remark(each)) for each in parser.split_comment(line)[1:] if each
                ]
                try:
                    lines.append(" ".join(_stated(parser, line)))
                except UnreadableMove as error:
                    self.findings.append(unreadable(number, str(error)))
        return lines

    def _line(self, number: int) -> str:
        return self._lines[number - self._source.first_line]

    def _below(self) -> list[str]:
        """The first of the lines below the header."""
        start = self.last_line + 1 - self._source.first_line
        return self._lines[start : start + 2 * TITLE_LINES]

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        """Gives the value of a key, or an empty text. An error in the block becomes a finding at its line."""
        line, value = self.values.get(key, (self._source.first_line, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self.findings.append(unreadable(line, str(error)))


class OtherFields:
    """The `word: value` lines that have none of the header's own keys: an option, the result, or `meta`."""

    def __init__(self, context: MatchContext) -> None:
        self.parser = line_parser_for(context)
        self._known = {_spaced(option.name): option for option in context.game.options}
        self.options: list[tuple[int, str, str]] = []
        """The line, name and value of each."""
        self.meta: dict[str, str] = {}
        self.parsed: list[tuple[int, Parsed]] = []

    def take(
        self, number: int, line: str, place: Literal["above", "inside", "below"], *, closed_off: bool = True
    ) -> bool:
        """Whether the line is such a field. `place` says where it stands against the header's own keys."""
        text = content(line)
        found = _PAIR.fullmatch(text) if len(text) <= _LONGEST_FIELD else None
        if found is None or (place != "above" and self._is_play(words(found[1]), line)):
            return False
        key, is_row, value = " ".join(words(found[1])), found[2] in SEPARATORS, words(found[3])
        names = self.parser.statements.names
        # `Winner,Points` is a row of titles.
        if key in RESULT_KEYS and (not is_row or any(names.splits(value))):
            parsed = [
                each for each in self.parser.parse(line) if each.what or Caveat.NO_RESULT in each.caveats
            ]
            self.parsed += [(number, each) for each in parsed]
            return place != "above" or any(each.what for each in parsed)
        if (option := self._known.get(_spaced(key))) and self._take_option(
            number, option, value, place == "above", is_row
        ):
            return True
        if (close := slip_of(_spaced(key), self._known)) and _value_of(self._known[close], value):
            self.parsed.append((number, Parsed(Slip(unknown("option", found[1], [self._known[close].name])))))
            return True
        if place != "above" and not self._is_meta(key, found[3], is_row=is_row, closed_off=closed_off):
            return False
        # `victor: Red` may name a winner, in whatever language. `dealer: Red` cannot be told from it.
        seats, rest = names.leading(value)
        if (
            key not in _USUAL_KEYS
            and not is_row
            and seats
            and (not rest or self.parser.statements.result(value))
        ):
            self.parsed.append((number, Parsed(caveats=(Caveat.NAMES_A_PLAYER,))))
        whole, name = _PAIR.fullmatch(content_and_comment(line, _NUMBER_SIGN)[0]) or found, caseless(found[1])
        if place != "above" and (given := free_text(whole[3])):
            self.meta[name] = f"{self.meta[name]}\n{given}" if name in self.meta else given
        return place != "above"

    def comment_of(self, line: str) -> Parsed | None:
        text, comment = self.parser.split_comment(line) if "#" in line else ("", "")
        return self.parser.remark(comment) if comment and (not text or "# " in line) else None

    def _is_play(self, key: Words, line: str) -> bool:
        """Whether the line begins with a keyword or a player's name, in full or shortened."""
        if key[0] in KEYWORDS or any(self.parser.context.terms.splits(key)):
            return True
        is_short = key[0] not in _USUAL_KEYS and self.parser.statements.names.fitting(key[:1])
        return bool(is_short) and (len(key[0]) == 1 or makes_sense(self.parser.parse(line)))

    def _is_meta(self, key: str, value: str, *, is_row: bool, closed_off: bool) -> bool:
        """Whether the line is a plain fact about the game, and not a move with a slip in its name.

        `table: 3` is one by its key, and `weather: fine` by its value. `Bleu: 3` is none, being so like Blue.
        `Yellow: 3` might be either, so it is one only if it is closed off from the moves.
        """
        if is_row and not _is_a_field_in_cells(key, value, closed_off=closed_off):
            return False
        as_play = self.parser.parse(value)
        if count_moves(as_play) and makes_sense(as_play) and key not in ("note", "notes", "comment"):
            return False
        if key in _USUAL_KEYS or slip_of(key, self.parser.context.names):
            return key in _USUAL_KEYS
        return closed_off or not has_a_statement(self.parser.parse_cell(value, 0))

    def _take_option(self, number: int, option: Option, typed: Words, is_above: bool, is_row: bool) -> bool:
        """`board: snopy` is a slip. But `board: 3` above the header, or as a row, may be a mere title."""
        if value := _value_of(option, typed):
            self.options.append((number, option.name, value))
            return True
        spelt = [word.removesuffix("'s") for word in typed]
        if (is_above or is_row) and not any(
            word in option.values or slip_of(word, option.values) for word in spelt
        ):
            self.parsed.append((number, Parsed(caveats=(Caveat.NO_OPTION,) * is_above)))
            return False
        cause = unknown("value", " ".join(typed), option.values)
        self.parsed.append((number, Parsed(Slip(f"{quote(option.name)} is an option. {cause}"))))
        return True


def is_title(text: str) -> bool:
    """Whether a line above the header is part of the title, whatever the header holds."""
    return not (field_of(text) or _misspelt_key(text, KEYS) or text.lower() == "sep=")


def caveats_on_a_title(parser: LineParser, text: str) -> tuple[Caveat, ...]:
    """A title is never judged, so one that reads as a move or a result needs a note."""
    if count_moves(parsed := parser.alone(text)):
        return (Caveat.MOVE_ABOVE,)
    return (Caveat.RESULT_ABOVE,) * any(isinstance(each.what, Result) for each in parsed)


def _misspelt_key(text: str, keys: Sequence[str]) -> str | None:
    """What to say about a line that was probably meant to give one of these keys."""
    found = FIELD.match(text)
    word = caseless(found[1][:100]) if found else ""
    close = next(iter(get_close_matches(word, keys, n=1, cutoff=0.75)), None)
    if not (found and close):
        return None
    if close in _VALUES:
        meant = re.search(_VALUES[close], found[3]) or (
            has_colon(text) and get_close_matches(word, [close], cutoff=0.85)
        )
    if not (meant if close in _VALUES else has_colon(text) or word == close):
        return None
    return (
        f"A colon must follow '{close}'."
        if word == close
        else f"A header has no {quote(found[1])}. Did you mean '{close}:'?"
    )


def _is_a_field_in_cells(key: str, value: str, *, closed_off: bool) -> bool:
    """Whether a sheet's row is a field, as `event,Club night` is, and no row of titles, as `Player,Move`."""
    count, has_a_digit = len(cells(value)), any(map(str.isdigit, value))
    if key in _USUAL_KEYS - {"time", "round"}:
        return count <= 1 or has_a_digit
    # With a digit in its key, the row may be two moves: `R3, B4`.
    return count == 1 and has_a_digit and closed_off and not any(map(str.isdigit, key))


def _value_of(option: Option, typed: Words) -> str | None:
    return next((value for value in option.values if _spaced(value) == _spaced(" ".join(typed))), None)


def _spaced(name: str) -> str:
    """`idle_pop`, `idle-pop` and `Idle pop` are one name."""
    return re.sub(r"[_-]", " ", caseless(name)).strip(" .")


def _stated(parser: LineParser, line: str) -> Words:
    """The words after `position`, with the name in full. Raises UnreadableMove."""
    context, typed = parser.context, parser.words_of(line)[1:]
    try:
        read_stated(context.variant, context.terms, typed)
    except UnreadableMove:
        seat, rest = next(parser.statements.names.splits(typed), (None, ()))
        if seat is None:
            raise
        read_stated(context.variant, context.terms, typed := (f"@{seat + 1}", *rest))
    return typed
