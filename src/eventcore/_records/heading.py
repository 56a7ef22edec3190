"""What the header of a typed record means: its game, options, components, players and position."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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
from eventcore._records.cells import cells, content, free_text
from eventcore._records.columns import could_be_titles
from eventcore._records.fields import TITLE_LINES, Fields
from eventcore._records.lines import RecordText
from eventcore.game import Game


class Heading:
    """Reads the header from the first lines.

    There is a context if the other lines can be read, even if `findings` forbid judging them.
    """

    def __init__(self, text: RecordText) -> None:
        self.fields = Fields(text.lines, text.first_line)
        self.length = self.fields.last_line + 1 - text.first_line
        """How many lines the title and the header take."""
        self.findings = list(self.fields.findings)
        self.context: MatchContext | None = None
        self.position_lines: set[int] = set()
        self._text = text
        if self.fields.complete:
            self._build()
        self.findings.sort(key=lambda finding: finding.line)

    def _build(self) -> None:
        game = options = components = None
        with self._reading("game") as value:
            game = _game(value)
        if game is None:
            return
        with self._reading("revision") as value:
            if typed := words(value):
                if len(typed) > 1 or not is_number(typed[0]):
                    raise SetupError(f"A revision is a number, not {quote(free_text(value))}.")
                game = find_game(game.id, int(typed[0]))
        with self._reading("options") as value:
            options = _options(game, value)
        faults = len(self.findings)
        with self._reading("components") as value:
            given = self._components(value) if words(value) else self._text.components
            own = None if given is None else pinned(game, given)
            # The game judges its components before the players' line can be blamed for them.
            new_context(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=own)
            components = own
        knows_the_cards = len(self.findings) == faults
        meta = {"title": "\n".join(self.fields.title)} if self.fields.title else {}
        with self._reading("passes") as value:
            meta |= _passes(game, value)
        with self._reading("players") as value:
            players = [name for cell in cells(value) if (name := free_text(cell))]
            if len(players) == 1 and len(words(value)) > 1 and 1 not in game.players:
                raise SetupError(f"{quote(players[0])} is read as one name. Put commas between the names.")
            context = new_context(game, players, seed=None, options=options, components=components, meta=meta)
            self.context = self._from_its_position(context) if knows_the_cards else None

    def _from_its_position(self, usual: MatchContext) -> MatchContext:
        """The context with the `position` lines that stand below the header, if there are any."""
        faults, lines = len(self.findings), []
        below = self._text.lines[self.length : self.length + TITLE_LINES]
        for number, typed in _position_lines(usual, below, self.fields.last_line + 1):
            self.position_lines.add(number)
            try:
                read_stated(usual.variant, usual.terms, typed)
                lines.append(" ".join(typed))
            except UnreadableMove as error:
                self.findings.append(unreadable(number, str(error)))
        if not lines or len(self.findings) > faults:
            return usual
        header = usual.header
        setup: dict[str, Any] = {
            "options": header.options,
            "components": header.components,
            "meta": header.meta,
        }
        try:
            return new_context(usual.game, header.players, seed=None, position=lines, **setup)
        except SetupError as error:
            self.findings.append(unreadable(min(self.position_lines), str(error)))
            return usual

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        line, value = self.fields.values.get(key, (self._text.first_line, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self.findings.append(unreadable(line, str(error)))

    def _components(self, value: str) -> Mapping[str, Any]:
        if re.match(r"\W*\{", value[:100]):
            return _inline(self._text.lines[self.fields.values["components"][0] - self._text.first_line])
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


def _position_lines(context: MatchContext, lines: list[str], start: int) -> Iterator[tuple[int, Words]]:
    """The words after `position` on each such line, up to the first line of play."""
    for number, line in enumerate(lines, start):
        text = content(line)
        typed = words(text)
        if any(context.terms.splits(typed)):
            return
        if typed[:1] == ("position",):
            yield number, typed[1:]
        elif typed and not could_be_titles(text):
            return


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
