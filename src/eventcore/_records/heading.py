"""The header of a typed record: its title, game, players, options, components and revision."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from unicodedata import normalize

from eventcore import _json
from eventcore._audit.findings import Finding, unreadable
from eventcore._components import pinned, read_components
from eventcore._errors import FileError, SetupError
from eventcore._log.header import Frame, new_frame
from eventcore._records.cells import cells, content, free_text
from eventcore._registry import find_game, game_ids
from eventcore._rulebook import check_options
from eventcore._text import is_number, nearest, quote, words
from eventcore.game import Game

KEYS = ("game", "players", "options", "components", "revision")

_FIELD = re.compile(
    r"""[\s"'\u201c\u201d\u2018\u2019]*+([^\W\d_]++)["'\u201d\u2019 \u00a0]*+([:\uff1a,;\t])(.*)"""
)
_TITLE_LINES = 200


def field_of(text: str) -> tuple[str, str] | None:
    """The key and value, if the text is a line of a header."""
    found = _FIELD.match(text)
    return (found[1].lower(), found[3]) if found and found[1].lower() in KEYS else None


def misspelt_key(text: str) -> str | None:
    """What to say about a line that was probably meant as a line of the header."""
    found = _FIELD.match(text)
    close = found and found[2] == ":" and nearest(found[1], KEYS, cutoff=0.75)
    return f"A header has no {quote(found[1])}. Did you mean '{close}:'?" if found and close else None


class Heading:
    """Reads the header from the first lines. If there are findings, there is no frame."""

    def __init__(self, lines: list[str], path: str | None) -> None:
        self.findings: list[Finding] = []
        self.frame: Frame | None = None
        self.length = 0
        """How many lines the title and the header take."""
        self._path = path
        self._title: list[str] = []
        self._fields: dict[str, tuple[int, str]] = {}
        self._split(lines)
        missing = [key for key in KEYS[:2] if key not in self._fields]
        if missing and not self.findings:
            first = min((line for line, _ in self._fields.values()), default=1)
            what = (
                "This is neither a log nor a typed record: it has" if len(missing) > 1 else "The header has"
            )
            self.findings.append(unreadable(first, f"{what} no line that begins with '{missing[0]}:'."))
        if not missing:
            self._build()
        self.findings.sort(key=lambda finding: finding.line)

    def _split(self, lines: list[str]) -> None:
        for number, line in enumerate(lines, 1):
            if not line or not (text := content(line)):
                continue
            found = field_of(text)
            if found and found[0] in self._fields:
                self.findings.append(unreadable(number, f"The header has a second '{found[0]}:' line."))
            elif found:
                self._fields[found[0]] = (number, found[1])
            elif self._fields and "game" in self._fields and "players" in self._fields:
                return
            elif slip := misspelt_key(text):
                self.findings.append(unreadable(number, slip))
            elif self._fields or len(self._title) >= _TITLE_LINES:
                return
            elif not text.lower().startswith("sep="):
                self._title.append(free_text(text))
            self.length = number
            if len(self.findings) > _TITLE_LINES:
                return

    def _build(self) -> None:
        game = options = components = None
        with self._reading("game") as value:
            game = _game(value)
        if game is None:
            return
        with self._reading("revision") as value:
            if typed := words(value):
                if len(typed) > 1 or not is_number(typed[0]):
                    raise SetupError(f"A revision is a number, not {quote(value.strip())}.")
                game = find_game(game.id, int(typed[0]))
        with self._reading("options") as value:
            options = _options(game, value)
        with self._reading("components") as value:
            components = pinned(game, self._components(value)) if words(value) else None
            # The game judges its components before the players' line can be blamed for them.
            new_frame(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=components)
        with self._reading("players") as value:
            players = [normalize("NFC", name) for cell in cells(value) if (name := free_text(cell))]
            meta = {"title": "\n".join(self._title)} if self._title else {}
            if self.findings:
                new_frame(game, players, seed=None)
            else:
                self.frame = new_frame(
                    game, players, seed=None, options=options, components=components, meta=meta
                )

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        line, value = self._fields.get(key, (1, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self.findings.append(unreadable(line, str(error)))

    def _components(self, value: str) -> Mapping[str, Any]:
        inline = value.strip(" ,;\t\u00a0")
        if inline.startswith("{"):
            try:
                components: Mapping[str, Any] = _json.parse(inline)
            except _json.BadJson as error:
                raise SetupError(f"The components cannot be read: {error}.") from None
            return components
        name = free_text(value)
        if self._path is None:
            raise SetupError(f"The record names the file {quote(name)}, but was not itself read from a file.")
        folder = os.path.realpath(os.path.dirname(os.path.abspath(self._path)))
        for spelling in (name, normalize("NFC", name), normalize("NFD", name)) if name.isprintable() else ():
            path = os.path.realpath(os.path.join(folder, spelling.replace("\\", "/")))
            if path.startswith(os.path.join(folder, "")) and os.path.isfile(path):
                return read_components(path)
        raise SetupError(
            f"Components must be a regular file in or below the record's folder; {quote(name)} is not."
        )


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
