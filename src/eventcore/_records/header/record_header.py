"""Reads the header of a typed record into the context of a match."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from eventcore._base.errors import FileError, SetupError, UnreadableMove
from eventcore._base.text import Words, quote, words
from eventcore._log.components import own_components, pinned, read_components
from eventcore._log.context import MatchContext, new_context
from eventcore._log.findings import unreadable
from eventcore._log.start import read_stated
from eventcore._records.header import values
from eventcore._records.header.fields import Fields
from eventcore._records.header.other_fields import OtherFields
from eventcore._records.header.players import is_like_a_sentence, read_players
from eventcore._records.line_parser import LineParser
from eventcore._records.lines import RecordText
from eventcore._records.notes import Caveat
from eventcore._records.parsed import Parsed, Slip, has_a_move
from eventcore._records.sheets.columns import could_be_titles
from eventcore._records.sheets.grid import Grid
from eventcore._records.text.cells import content, free_text
from eventcore._records.text.keys import PAIR, TITLE_LINES
from eventcore.game import Game

_INSIDE = "This line stands inside the header. Move it above or below, or begin it with # as a comment."
# How many lines may stand between the header and the titles of a sheet with a column a player.
_ABOVE_A_GRID = 40
_START_OF_A_LINE = 1_000


class RecordHeader:
    """The header is read in two passes, as it takes the players' names to tell `Red: 3` from `table: 3`.

    The first reads its own keys, such as `game:`, into a plain context. The second adds the title, the other
    fields and the position. There is a `context` if the moves can be read, even if `findings` forbid judging.
    """

    def __init__(self, text: RecordText) -> None:
        self.fields = Fields(text.lines, text.first_line)
        self.last_line = self.fields.last_line
        self.findings = list(self.fields.findings)
        self.context: MatchContext | None = None
        self.title: list[str] = []
        self.parsed: list[tuple[int, Parsed]] = []
        """What it holds beside the context, by line: remarks, claims of the result, and caveats."""
        self.position_lines: set[int] = set()
        self.notes: list[str] = []
        self._text = text
        self._setup: dict[str, Any] = {"seed": None, "options": {}, "meta": {}}
        if self.fields.complete and (plain := self._from_its_keys()):
            self.context = self._with_the_other_lines(plain)
        self.findings.sort(key=lambda finding: finding.line)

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
            players = read_players(self._line_of("players"), self._below())
            if len(players) == 1 and len(words(value)) > 1 and 1 not in game.players:
                raise SetupError(f"{quote(players[0])} is read as one name. Put commas between the names.")
            context = new_context(game, players, **setup)
            if odd := tuple((Caveat.LONG_NAME, name) for name in players if is_like_a_sentence(name)):
                self.parsed.append((self.fields.values["players"][0], Parsed(quoted=odd)))
            return context if knows_the_cards else None
        return None

    def _box(self, game: Game[Any], value: str) -> Mapping[str, Any] | str | None:
        """The components that the record names, or else the caller's, or else those of its folder."""
        text, name = self._text, f"{game.id}.toml"
        if words(value):
            return values.components(value, self._line_of("components"), text.path)
        if game.components is None:
            return None
        if text.components is None and text.path and (path := values.file_beside(text.path, name)):
            self.notes.append(f"The components are those of {name}, in the record's folder.")
            return read_components(path)
        return text.components

    def _with_the_other_lines(self, plain: MatchContext) -> MatchContext:
        others = OtherFields(plain)
        self._take_other_fields(others)
        options, meta = dict(self._setup["options"]), others.meta | self._setup["meta"]
        for number, name, value in others.options:
            if options.setdefault(name, value) != value:
                self.findings.append(unreadable(number, f"The option {quote(name)} is given two values."))
        if self.title:
            meta["title"] = "\n".join(filter(None, (*self.title, meta.get("title"))))
        may_omit_passes = plain.game.pass_move is not None and "passes" not in self.fields.values
        if may_omit_passes and self._has_a_grid(others.parser, plain):
            meta["passes"] = "omitted"
        setup: dict[str, Any] = self._setup | {"options": options, "meta": meta}
        context = plain
        with self._reading("players"):
            context = (
                plain if setup == self._setup else new_context(plain.game, plain.header.players, **setup)
            )
        faults, position = len(self.findings), self._position(context, others.parser)
        try:
            if position and len(self.findings) == faults:
                return new_context(plain.game, plain.header.players, position=position, **setup)
        except SetupError as error:
            self.findings.append(unreadable(min(self.position_lines), str(error)))
        return context

    def _take_other_fields(self, others: OtherFields) -> None:
        """Goes through the lines above, between and right below those with the header's own keys."""
        for number, text in self.fields.above:
            if not others.take(number, self._line(number), "above"):
                self.title.append(free_text(text))
                if caveat := others.parser.caveat_on_a_title(text):
                    self.parsed.append((number, Parsed(caveats=(caveat,))))
        for number, text in self.fields.inside:
            if others.take(number, self._line(number), "inside"):
                continue
            if could_be_titles(text):
                self.parsed.append((number, Parsed(caveats=(Caveat.COLUMN_TITLES,))))
            else:
                self.findings.append(unreadable(number, _INSIDE))
        below = list(takewhile(_may_be_a_field, map(_start_of, self._below()[:TITLE_LINES])))
        for index, text in enumerate(below):
            number = self.fields.last_line + 1 + index
            if text and not others.take(
                number, self._line(number), "below", closed_off=_is_closed_off(below, index)
            ):
                break
            self.last_line = number if text else self.last_line
        for number, parsed in [*others.parsed, *self._remarks(others.parser)]:
            if isinstance(parsed.what, Slip):
                self.findings.append(unreadable(number, parsed.what.message))
            else:
                self.parsed.append((number, parsed))

    def _remarks(self, parser: LineParser) -> Iterator[tuple[int, Parsed]]:
        for number in range(
            self._text.first_line, min(self.last_line + 1, self._text.first_line + 2 * TITLE_LINES)
        ):
            if "#" in (line := self._line(number)) and (comment := parser.comment_of(line, in_header=True)):
                yield number, comment

    def _has_a_grid(self, parser: LineParser, context: MatchContext) -> bool:
        """Whether the moves are a sheet with a column for each player, where passes are left out."""
        for line in self._below()[:_ABOVE_A_GRID]:
            if Grid.under(line, parser, context.variant.players):
                return True
            if line and has_a_move(parser.parse_plain(line) or parser.parse(line)):
                break
        return False

    def _position(self, context: MatchContext, parser: LineParser) -> list[str]:
        """The `position` lines that stand below the header, up to the first line of play."""
        lines = []
        for number, line in enumerate(self._below()[:TITLE_LINES], self.last_line + 1):
            text = _start_of(line)
            typed = words(text)
            if any(context.terms.splits(typed)) or (
                typed and typed[0] != "position" and not could_be_titles(text)
            ):
                break
            if typed[:1] == ("position",):
                self.position_lines.add(number)
                self.parsed += [(number, comment)] if (comment := parser.comment_of(line)) else []
                try:
                    lines.append(" ".join(_stated(context, parser, line)))
                except UnreadableMove as error:
                    self.findings.append(unreadable(number, str(error)))
        return lines

    def _line(self, number: int) -> str:
        return self._text.lines[number - self._text.first_line]

    def _line_of(self, key: str) -> str:
        return self._line(self.fields.values[key][0])

    def _below(self) -> list[str]:
        """The first of the lines below the header."""
        start = self.last_line + 1 - self._text.first_line
        return self._text.lines[start : start + 2 * TITLE_LINES]

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        """Gives the value of a key, or an empty text. An error in the block becomes a finding at its line."""
        line, value = self.fields.values.get(key, (self._text.first_line, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self.findings.append(unreadable(line, str(error)))


def _start_of(line: str) -> str:
    """As much of a line's content as tells what kind of line it is."""
    return content(line[:_START_OF_A_LINE])


def _may_be_a_field(text: str) -> bool:
    return not text or PAIR.fullmatch(text) is not None


def _is_closed_off(below: list[str], index: int) -> bool:
    """Whether a line is in one block with the header, and an empty line ends that block."""
    return all(below[:index]) and "" in below[index:]


def _stated(context: MatchContext, parser: LineParser, line: str) -> Words:
    """The words after `position`, with the name in full. Raises UnreadableMove."""
    typed = parser.words_of(line)[1:]
    try:
        read_stated(context.variant, context.terms, typed)
    except UnreadableMove:
        seat, rest = next(parser.names.splits(typed), (None, ()))
        if seat is None:
            raise
        typed = (f"@{seat + 1}", *rest)
        read_stated(context.variant, context.terms, typed)
    return typed
