"""What the text after each key of the header means. Each function raises SetupError."""

import os
import re
from collections.abc import Mapping
from itertools import islice
from typing import Any
from unicodedata import normalize

from eventcore._base import json as _json
from eventcore._base.errors import SetupError
from eventcore._base.text import SEPARATORS, caseless, is_number, quote, words
from eventcore._log.components import STAND_IN, read_components
from eventcore._log.registry import find_game, game_ids
from eventcore._log.source import GameText
from eventcore._log.variant import check_options
from eventcore._records.text import (
    TITLE_LINES,
    cells,
    content,
    content_and_comment,
    field_of,
    free_text,
    row_of,
)
from eventcore.game import Game

_AND = re.compile(r"(?i)\s(?:and|&|vs?\.?|versus|/)\s|^\s*and\s")
_NAME_WITH_HASH = re.compile(
    f'([^{SEPARATORS}:#"]++)#([^{SEPARATORS}#"\\s]*+)(?=(\\s*+[{SEPARATORS}]++\\s*+\\S)?)'
)
_LONGEST_PLAYERS = 5_000


def game_named(value: str) -> Game[Any]:
    """The game of that id or title, whatever its spaces and punctuation."""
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


def revision(game: Game[Any], value: str) -> Game[Any]:
    """The game at that revision of its rules."""
    typed = words(value)
    if not typed:
        return game
    if len(typed) > 1 or not is_number(typed[0]):
        raise SetupError(f"A revision is a number, not {quote(free_text(value))}.")
    return find_game(game.id, int(typed[0]))


def options(game: Game[Any], value: str) -> dict[str, str]:
    spelt = {text.lower(): text for option in game.options for text in (option.name, *option.values)}
    chosen: dict[str, str] = {}
    for pair in re.sub(r" ?= ?", "=", " ".join(words(value))).split():
        name, equals, choice = (
            spelt.get(part, part) for part in (part.strip("'") for part in pair.partition("="))
        )
        if not equals:
            raise SetupError(f"An option is written NAME=VALUE, not {quote(pair)}.")
        if chosen.setdefault(name, choice) != choice:
            raise SetupError(f"The option {quote(name)} is given two values.")
    return check_options(game, chosen)


def passes(game: Game[Any], value: str) -> dict[str, str]:
    """What the line adds to `meta`."""
    if words(value) in ((), ("noted",)):
        return {}
    if words(value) != ("omitted",):
        raise SetupError(f"Passes are either 'omitted' or 'noted', not {quote(free_text(value))}.")
    if game.pass_move is None:
        raise SetupError(
            f"{game.title} has no pass that could be omitted. Write 'NAME ?' for a move not noted."
        )
    return {"passes": "omitted"}


def box_for(game: Game[Any], source: GameText, notes: list[str]) -> Mapping[str, Any] | str | None:
    """For a text that names no components: the caller's, or else those of its folder. May raise FileError."""
    name = f"{game.id}.toml"
    if (
        game.components
        and source._components is None
        and source.file
        and (path := file_beside(source.file, name))
    ):
        notes.append(f"The components are those of {name}, in the record's folder.")
        return read_components(path)
    return source._components if game.components else None


def components(value: str, line: str, record_path: str | None) -> Mapping[str, Any] | str:
    """Those on the line as JSON, those of the file that it names, or STAND_IN. May raise FileError."""
    if re.match(r"\W*\{", value[:100]):
        return _inline(line)
    name = free_text(value)
    if _squeezed(name) in ("standin", "standins"):
        return STAND_IN
    if record_path is None:
        raise SetupError(f"The record names the file {quote(name)}, but was not itself read from a file.")
    if path := file_beside(record_path, name):
        return read_components(path)
    raise SetupError(
        f"Components must be a regular file in or below the record's folder; {quote(name)} is not."
    )


def file_beside(record_path: str, name: str) -> str | None:
    """The path of the regular file with that name in or below the record's folder, if there is one."""
    folder = os.path.realpath(os.path.dirname(os.path.abspath(record_path)))
    for spelling in (name, normalize("NFC", name), normalize("NFD", name)) if name.isprintable() else ():
        path = os.path.realpath(os.path.join(folder, spelling.replace("\\", "/")))
        if path.startswith(os.path.join(folder, "")) and os.path.isfile(path):
            return path
    return None


def _inline(line: str) -> Mapping[str, Any]:
    """The JSON object on a line. Each time that it was saved as a cell, its quotes were doubled."""
    text = line.partition("#")[0]
    text = text[text.find("{") : text.rfind("}") + 1]
    while text.startswith('{""'):
        text = text.replace('""', '"')
    try:
        found: Mapping[str, Any] = _json.parse(text)
    except _json.BadJson as error:
        raise SetupError(f"The components cannot be read: {error}.") from None
    return found


def players(line: str, below: list[str]) -> list[str]:
    """The names on that line. Where it could be read in two ways, the moves `below` decide.

    `Red, Blue and Green` has three names if a move begins with `Blue`, and two if with `Blue and Green`.
    """
    if len(line) > _LONGEST_PLAYERS or not re.search(r'(?i)[#";\t&/]| (?:and|v)', line):
        return _names(content(line))
    play = [caseless(each)[:200] for each in islice(filter(None, below), TITLE_LINES)]

    def moves(name: str) -> bool:
        begins = re.compile(rf"(?:[\W\d]|[ap]m\b)*?(?<!\w){re.escape(caseless(name.strip()))}(?!\w)").match
        return any(map(begins, play))

    # `Blue#5678` is a name, and so is `Blue #2` if more names follow or a move has it. `Blue # host` is not.
    hashes = (
        re.escape(each[0].lstrip())
        for each in _NAME_WITH_HASH.finditer(line)
        if each[1].strip()
        and (each[3] or (each[2] and moves(each[0])) or re.fullmatch(r".*\S#\d++", each[0]))
    )
    kept = re.compile("|".join(hashes) or "(?!)")
    names = _names(content_and_comment(line, kept)[0])
    for separator in ";\t,":
        # Each name may have a cell and hold a comma, as in `players;Red, Rose;Blue, Sky`.
        key, *row = row_of(
            re.sub(r'^([^":]*+:) *+(?=[^,;\t])', rf"\1{separator}", line).lstrip(separator), separator
        )
        whole = {cell: free_text(text) for cell in row if words(text := content_and_comment(cell, kept)[0])}
        has_a_comma = (
            cells(name)[1:] and (re.fullmatch(' *"[^"]*" *', cell) or moves(name))
            for cell, name in whole.items()
        )
        if len(whole) > 1 and len(words(key)) == 1 and any(has_a_comma):
            names = [*whole.values()]
            break
    found = []
    for name in names:
        parts = [*filter(None, map(free_text, _AND.split(name)))] if _AND.search(name) else []
        found += parts if any(map(moves, parts)) and not moves(name) else [name]
    return found


def _names(text: str) -> list[str]:
    found = field_of(text.lstrip(f" {SEPARATORS}"))
    return [*filter(None, map(free_text, cells(found[1] if found else "")))]
