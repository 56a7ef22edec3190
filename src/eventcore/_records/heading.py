"""What the header of a typed record means: its game, options, components, players and position."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from typing import Any
from unicodedata import normalize

from eventcore._base import json as _json
from eventcore._base.errors import FileError, SetupError, UnreadableMove
from eventcore._base.text import Words, is_number, quote, words
from eventcore._log.components import pinned, read_components
from eventcore._log.context import MatchContext, new_context
from eventcore._log.findings import unreadable
from eventcore._log.registry import find_game, game_ids
from eventcore._log.start import read_stated
from eventcore._log.variant import check_options
from eventcore._records.cells import content, free_text, has_separator
from eventcore._records.columns import could_be_titles
from eventcore._records.fields import PAIR, TITLE_LINES, Fields
from eventcore._records.grid import Grid
from eventcore._records.lines import RecordText
from eventcore._records.notes import Doubt
from eventcore._records.particulars import Particulars
from eventcore._records.players import read_players
from eventcore._records.said import Said, Slip, has_a_move
from eventcore._records.saying import Saying
from eventcore.game import Game

_INSIDE = "This line stands inside the header. Move it above or below, or begin it with # as a comment."
# How many lines may stand between the header and the titles of a sheet with a column a player.
_ABOVE_A_GRID = 40
_START_OF_A_LINE = 1_000


class Heading:
    """Reads the header from the first lines.

    There is a context if the other lines can be read, even if `findings` forbid judging them.
    """

    def __init__(self, text: RecordText) -> None:
        self.fields = Fields(text.lines, text.first_line)
        self.last_line = self.fields.last_line
        self.findings = list(self.fields.findings)
        self.context: MatchContext | None = None
        self.title: list[str] = []
        self.said: list[tuple[int, Said]] = []
        """What it holds beside the context: remarks, claims of the result, and doubts."""
        self.position_lines: set[int] = set()
        self._text = text
        self._setup: dict[str, Any] = {"seed": None, "options": {}, "meta": {}}
        if self.fields.complete and (plain := self._from_its_keys()):
            self.context = self._with_the_other_lines(plain)
        self.findings.sort(key=lambda finding: finding.line)

    def _from_its_keys(self) -> MatchContext | None:
        game, setup = None, self._setup
        with self._reading("game") as value:
            game = _game(value)
        if game is None:
            return None
        with self._reading("revision") as value:
            if typed := words(value):
                if len(typed) > 1 or not is_number(typed[0]):
                    raise SetupError(f"A revision is a number, not {quote(free_text(value))}.")
                game = find_game(game.id, int(typed[0]))
        with self._reading("options") as value:
            setup["options"] = _options(game, value)
        faults = len(self.findings)
        with self._reading("components") as value:
            given = self._components(value) if words(value) else self._text.components
            if given is not None:
                # The game judges its components before the players' line can be blamed for them.
                own = pinned(game, given)
                new_context(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=own)
                setup["components"] = own
        knows_the_cards = len(self.findings) == faults
        with self._reading("passes") as value:
            setup["meta"] |= _passes(game, value)
        with self._reading("players") as value:
            players = read_players(self._line(self.fields.values["players"][0]), self._below())
            if len(players) == 1 and len(words(value)) > 1 and 1 not in game.players:
                raise SetupError(f"{quote(players[0])} is read as one name. Put commas between the names.")
            context = new_context(game, players, **setup)
            return context if knows_the_cards else None
        return None

    def _with_the_other_lines(self, plain: MatchContext) -> MatchContext:
        particulars = Particulars(plain)
        self._take_particulars(particulars)
        options, meta = dict(self._setup["options"]), particulars.meta | self._setup["meta"]
        for number, name, value in particulars.options:
            if options.setdefault(name, value) != value:
                self.findings.append(unreadable(number, f"The option {quote(name)} is given two values."))
        if self.title:
            meta["title"] = "\n".join(filter(None, (*self.title, meta.get("title"))))
        if plain.game.pass_move is not None and "passes" not in self.fields.values:
            meta |= {"passes": "omitted"} if self._has_a_grid(particulars.saying, plain) else {}
        setup: dict[str, Any] = self._setup | {"options": options, "meta": meta}
        context = plain
        with self._reading("players"):
            context = (
                plain if setup == self._setup else new_context(plain.game, plain.header.players, **setup)
            )
        faults, position = len(self.findings), self._position(context, particulars.saying)
        try:
            if position and len(self.findings) == faults:
                return new_context(plain.game, plain.header.players, position=position, **setup)
        except SetupError as error:
            self.findings.append(unreadable(min(self.position_lines), str(error)))
        return context

    def _take_particulars(self, particulars: Particulars) -> None:
        for number, text in self.fields.above:
            if not particulars.take(number, self._line(number), "above"):
                self.title.append(free_text(text))
                if doubt := particulars.saying.doubt_on_a_title(text):
                    self.said.append((number, Said(doubts=(doubt,))))
        for number, text in self.fields.inside:
            if particulars.take(number, self._line(number), "inside"):
                continue
            if could_be_titles(text):
                self.said.append((number, Said(doubts=(Doubt.COLUMN_TITLES,))))
            else:
                self.findings.append(unreadable(number, _INSIDE))
        below = list(takewhile(_may_be_a_particular, map(_start_of, self._below()[:TITLE_LINES])))
        for index, text in enumerate(below):
            number = self.fields.last_line + 1 + index
            if text and not particulars.take(
                number, self._line(number), "below", closed_off=_is_closed_off(below, index)
            ):
                break
            self.last_line = number if text else self.last_line
        for number, said in [*particulars.said, *self._remarks(particulars.saying)]:
            if isinstance(said.what, Slip):
                self.findings.append(unreadable(number, said.what.message))
            else:
                self.said.append((number, said))

    def _remarks(self, saying: Saying) -> Iterator[tuple[int, Said]]:
        for number in range(
            self._text.first_line, min(self.last_line + 1, self._text.first_line + 2 * TITLE_LINES)
        ):
            if "#" in (line := self._line(number)) and (comment := saying.comment_of(line, in_header=True)):
                yield number, comment

    def _has_a_grid(self, saying: Saying, context: MatchContext) -> bool:
        for line in self._below()[:_ABOVE_A_GRID]:
            if has_separator(line) and Grid.under(line, saying, context.variant.players):
                return True
            if line and has_a_move(saying.plainly(line) or saying.of(line)):
                break
        return False

    def _position(self, context: MatchContext, saying: Saying) -> list[str]:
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
                self.said += [(number, comment)] if (comment := saying.comment_of(line)) else []
                try:
                    lines.append(" ".join(_stated(context, saying, line)))
                except UnreadableMove as error:
                    self.findings.append(unreadable(number, str(error)))
        return lines

    def _line(self, number: int) -> str:
        return self._text.lines[number - self._text.first_line]

    def _below(self) -> list[str]:
        """The first of the lines below the header."""
        start = self.last_line + 1 - self._text.first_line
        return self._text.lines[start : start + 2 * TITLE_LINES]

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        line, value = self.fields.values.get(key, (self._text.first_line, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self.findings.append(unreadable(line, str(error)))

    def _components(self, value: str) -> Mapping[str, Any]:
        if re.match(r"\W*\{", value[:100]):
            return _inline(self._line(self.fields.values["components"][0]))
        name = free_text(value)
        if self._text.path is None:
            raise SetupError(f"The record names the file {quote(name)}, but was not itself read from a file.")
        folder = os.path.realpath(os.path.dirname(os.path.abspath(self._text.path)))
        for spelling in (name, normalize("NFC", name), normalize("NFD", name)) if name.isprintable() else ():
            path = os.path.realpath(os.path.join(folder, spelling.replace("\\", "/")))
            if path.startswith(os.path.join(folder, "")) and os.path.isfile(path):
                return read_components(path)
        raise SetupError(
            f"Components must be a regular file in or below the record's folder; {quote(name)} is not."
        )


def _start_of(line: str) -> str:
    """As much of a line's content as tells what kind of line it is."""
    return content(line[:_START_OF_A_LINE])


def _may_be_a_particular(text: str) -> bool:
    return not text or PAIR.fullmatch(text) is not None


def _is_closed_off(below: list[str], index: int) -> bool:
    """Whether a line is in one block with the header, and an empty line ends that block."""
    return all(below[:index]) and "" in below[index:]


def _stated(context: MatchContext, saying: Saying, line: str) -> Words:
    """The words after `position`, with the name in full. Raises UnreadableMove."""
    typed = saying.words_of(line)[1:]
    try:
        read_stated(context.variant, context.terms, typed)
    except UnreadableMove:
        seat, rest = next(saying.everyday.names.splits(typed), (None, ()))
        if seat is None:
            raise
        typed = (f"@{seat + 1}", *rest)
        read_stated(context.variant, context.terms, typed)
    return typed


def _passes(game: Game[Any], value: str) -> dict[str, str]:
    if words(value) in ((), ("noted",)):
        return {}
    if words(value) != ("omitted",):
        raise SetupError(f"Passes are either 'omitted' or 'noted', not {quote(free_text(value))}.")
    if game.pass_move is None:
        raise SetupError(
            f"{game.title} has no pass that could be omitted. Write 'NAME ?' for a move not noted."
        )
    return {"passes": "omitted"}


def _inline(line: str) -> Mapping[str, Any]:
    """The JSON object on a line. Each time that it was saved as a cell, its quotes were doubled."""
    text = line.partition("#")[0]
    text = text[text.find("{") : text.rfind("}") + 1]
    while text.startswith('{""'):
        text = text.replace('""', '"')
    try:
        components: Mapping[str, Any] = _json.parse(text)
    except _json.BadJson as error:
        raise SetupError(f"The components cannot be read: {error}.") from None
    return components


def _game(value: str) -> Game[Any]:
    typed = "-".join(words(value)).rstrip("!")
    try:
        return find_game(typed)
    except SetupError:
        for id in game_ids():
            if id != typed and _squeezed(typed) in (_squeezed(id), _squeezed(_title_of(id))):
                return find_game(id)
        raise


def _title_of(id: str) -> str:
    try:
        return find_game(id).title
    except SetupError:
        return id


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _options(game: Game[Any], value: str) -> dict[str, str]:
    spelt = {text.lower(): text for option in game.options for text in (option.name, *option.values)}
    options: dict[str, str] = {}
    for pair in re.sub(r" ?= ?", "=", " ".join(words(value))).split():
        name, equals, choice = (
            spelt.get(part, part) for part in (part.strip("'") for part in pair.partition("="))
        )
        if not equals:
            raise SetupError(f"An option is written NAME=VALUE, not {quote(pair)}.")
        if options.setdefault(name, choice) != choice:
            raise SetupError(f"The option {quote(name)} is given two values.")
    return check_options(game, options)
