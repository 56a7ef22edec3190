"""Reads one line of the header. These raise SetupError, or FileError for a file of components."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from eventcore._base import json as _json
from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import COLONS, SEPARATORS, caseless, is_number, quote, slip_of, unknown, words
from eventcore._engine.drafts import Result
from eventcore._log.components import STAND_IN, own_components, read_components
from eventcore._log.context import MatchContext, new_context
from eventcore._log.entries import Check, Shows
from eventcore._log.registry import find_game, game_ids
from eventcore._log.source import GameText
from eventcore._log.start import read_stated
from eventcore._log.variant import check_options
from eventcore._records.lines import LineParser
from eventcore._records.parsed import Caveat, has_a_move, has_a_statement
from eventcore._records.sheets import is_play
from eventcore._records.statements import RESULT_KEYS
from eventcore._records.text import (
    REQUIRED_KEYS,
    Field,
    cell_text,
    cells,
    content,
    field_of,
    free_text,
    row_of,
    without_quoting,
)
from eventcore.game import Game

# These are never a misspelt name, so `table: 3` is no move.
_USUAL_KEYS = {
    *("date", "day", "event", "club", "site", "place", "venue", "location", "table", "board", "heat"),
    *("session", "season", "league", "tournament", "match", "judge", "host", "note", "notes", "title"),
}
# In a name or a value only `# ` begins a comment, so `Blue#5678` and `Night #3` are whole.
_COMMENT = re.compile(r"#\s.*|\s#$")
# What only a key's value looks like, so that `Revision night` can be a title.
_A_VALUE = re.compile(r"(?i)=|^\W*+\w++ (?:\d++|omitted|noted|stand-in|\S+\.toml)\W*+$")
_LONGEST_FIELD = 100_000
_AND = re.compile(r"(?i)(?:^| )(?:and|&|vs?\.?|versus) ")


def _squeezed(text: str) -> str:
    """`idle_pop`, `idle-pop` and `Idle pop` are one name."""
    return "".join(filter(str.isalnum, caseless(text)))


def value_in(line: str) -> str:
    """The value of one of the header's own keys, such as `game:`."""
    return field.value if (field := field_of(content(line))) else ""


def comment_in(line: str) -> str:
    return found[0] if (found := _COMMENT.search(without_quoting(line))) else ""


def game_named(value: str) -> Game[Any]:
    """The game of that id or title, whatever its spaces and punctuation."""
    try:
        return find_game("-".join(words(value)).rstrip("!"))
    except SetupError:
        for id in game_ids():
            with suppress(SetupError):
                if _squeezed(value) in (_squeezed(id), _squeezed(find_game(id).title)):
                    return find_game(id)
        raise


def revision_in(game: Game[Any], line: str) -> Game[Any]:
    if (revision := " ".join(words(value_in(line)))) and not is_number(revision):
        raise SetupError(f"A revision is a number, not {quote(revision)}.")
    return find_game(game.id, int(revision)) if revision else game


def options_in(game: Game[Any], line: str) -> dict[str, str]:
    spelt = {text.lower(): text for option in game.options for text in (option.name, *option.values)}
    chosen: dict[str, str] = {}
    for pair in re.sub(r" ?= ?", "=", " ".join(words(value_in(line)))).split():
        name, equals, choice = (spelt.get(part, part) for part in pair.replace("'", "").partition("="))
        if not equals:
            raise SetupError(f"An option is written NAME=VALUE, not {quote(pair)}.")
        choose(chosen, name, choice)
    return check_options(game, chosen)


def choose(options: dict[str, str], name: str, value: str) -> None:
    if options.setdefault(name, value) != value:
        raise SetupError(f"The option {quote(name)} is given two values.")


def omits_passes(game: Game[Any], line: str) -> bool:
    if (value := " ".join(words(value_in(line)))) not in ("", "noted", "omitted"):
        raise SetupError(f"Passes are either 'omitted' or 'noted', not {quote(value)}.")
    if value == "omitted" and game.pass_move is None:
        advice = "Write 'NAME ?' for a move not noted."
        raise SetupError(f"{game.title} has no pass that could be omitted. {advice}")
    return value == "omitted"


def players_in(game: Game[Any], line: str, below: Iterable[str]) -> list[str]:
    """A name with a comma has a cell of its own, but all the names may also share one.

    `Blue and Green` is two names, unless the lines `below` have it whole and not each part alone.
    """
    found, line = re.match(rf"\W*+\w++\"?([{SEPARATORS}])", line), _COMMENT.sub("", line)
    key, *row = row_of(re.sub(rf"^(\s*+\w++\s*+)[{COLONS}]", r"\1,", line), found[1] if found else SEPARATORS)
    listed = [*filter(None, map(cell_text, row))]
    if (len(words(key)) != 1 or len(listed) < 2) and (field := field_of(without_quoting(line))):
        listed = [*filter(None, map(free_text, cells(field.value)))]
    text = caseless("\n".join(each[:200] for each in below)) if any(map(_AND.search, listed)) else ""
    names = [each for name in listed for each in _apart(name, text)]
    if len(names) == 1 and " " in names[0] and 1 not in game.players:
        raise SetupError(f"{quote(names[0])} is read as one name. Put commas between the names.")
    return names


def _apart(name: str, below: str) -> list[str]:
    parts, without_it = [*filter(None, _AND.split(name))], below.replace(caseless(name), "")
    enough = any if without_it == below else all
    return parts if enough(caseless(part) in without_it for part in parts) else [name]


def with_fewest_players(game: Game[Any], components: Mapping[str, Any] | None = None) -> MatchContext:
    """A context for what does not depend on who plays."""
    return new_context(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=components)


def box_in(game: Game[Any], line: str, source: GameText, notes: list[str]) -> Mapping[str, Any] | None:
    """The components that the line names or holds as JSON. Failing those, the caller's or the folder's."""
    name, usual_name = free_text(value_in(line)), f"{game.id}.toml"
    box = source._components if game.components else None
    if re.match(r"\W*\{", name[:100]):
        box = _as_json(line)
    elif _squeezed(name) == _squeezed(STAND_IN):
        box = STAND_IN
    elif (name or (game.components and box is None)) and (path := _file_beside(source, name or usual_name)):
        notes += [] if name else [f"The components are those of {usual_name}, in the record's folder."]
        box = read_components(path)
    elif name and source.file is None:
        raise SetupError(f"The record names the file {quote(name)}, but was not itself read from a file.")
    elif name:
        where = "in or below the record's folder"
        raise SetupError(f"Components must be a regular file {where}; {quote(name)} is not.")
    if box is None or isinstance(box, str):
        return None if box is None else own_components(game)
    # The game judges the box now, so that the players' line is not blamed for it.
    return with_fewest_players(game, box).header.components


def _file_beside(source: GameText, name: str) -> str | None:
    """The path of the regular file with that name in or below the record's folder, if there is one."""
    if source.file is None or not name.isprintable():
        return None
    folder = os.path.realpath(os.path.dirname(os.path.abspath(source.file)))
    for spelling in (name, normalize("NFD", name)):
        path = os.path.realpath(os.path.join(folder, spelling.replace("\\", "/")))
        if path.startswith(os.path.join(folder, "")) and os.path.isfile(path):
            return path
    return None


def _as_json(line: str) -> Mapping[str, Any]:
    """The object on a line. Each time that it was saved as a cell, its quotes were doubled."""
    text = line.partition("#")[0]
    text = text[text.find("{") : text.rfind("}") + 1]
    while text.startswith('{""'):
        text = text.replace('""', '"')
    try:
        found: Mapping[str, Any] = _json.parse(text)
    except _json.BadJson as error:
        raise SetupError(f"The components cannot be read: {error}.") from None
    return found


# The other lines, which it takes the players' names to tell from moves


def option_in(parser: LineParser, line: str, *, may_be_a_title: bool) -> tuple[str, str] | None:
    """The option and value that the line gives, as `board: snoopy` does and `Board,Player` does not."""
    known, field = {_squeezed(each.name): each for each in parser.context.game.options}, _field(parser, line)
    key, typed = (_squeezed(field.key), free_text(content(field.value))) if field else ("", "")
    if not field or (option := known.get(key) or known.get(slip_of(key, known) or "")) is None:
        return None
    value = next((each for each in option.values if _squeezed(each) == _squeezed(typed)), None)
    if value and key not in known:
        raise SetupError(unknown("option", field.key, [option.name]))
    if (
        not value
        and key in known
        and (slip_of(typed, option.values) or not (field.is_a_row or may_be_a_title))
    ):
        raise SetupError(f"{quote(option.name)} is an option. {unknown('value', typed, option.values)}")
    return (option.name, value) if value else None


def position_in(parser: LineParser, line: str) -> str | None:
    """The words after `position`, with the name in full, if the line begins so. Raises UnreadableMove."""
    context, first = parser.context, words(content(line[:1000]))
    if first[:1] != ("position",) or parser.has_a_name(first):
        return None
    typed = parser.words_of(parser.split_comment(line)[0])[1:]
    try:
        read_stated(context.variant, context.terms, typed)
    except UnreadableMove:
        seat, rest = next(parser.statements.names.splits(typed), (None, ()))
        if seat is None:
            raise
        read_stated(context.variant, context.terms, typed := (f"@{seat + 1}", *rest))
    return " ".join(typed)


def is_a_title(parser: LineParser, line: str) -> bool:
    """Whether a line above the header is one. A title is public, so no remark or hand may become one."""
    text, field = content(line), _field(parser, line)
    if not text or text.startswith(("//", "{")):
        return False
    if field and field.key in RESULT_KEYS:
        # `Winner,Points` has the titles of columns, and `Result: see below` names no winner.
        names_one = {"wins", "won"} & {*words(text)} or (field.key != "result" and not field.is_a_row)
        return not (names_one or has_a_statement(parser.parse(line)) or is_play(parser, words(field.value)))
    with suppress(UnreadableMove):
        if position_in(parser, line):
            return False
    return not any(isinstance(each.what, tuple | Shows | Check) for each in parser.alone(text))


def meta_in(parser: LineParser, line: str, *, may_be_a_move: bool) -> Field | None:
    """The field, if it is a plain fact about the game, and neither titles nor a move with a slip.

    `table: 3` is one by its key, and `weather: fine` by its value. `Bleu: 3` is none, being so like Blue.
    `Yellow: 3` might be either, so it is one only where no move can stand.
    """
    if not (field := _field(parser, line)) or field.key in RESULT_KEYS:
        return None
    has_a_number, is_one_cell = any(map(str.isdigit, field.value)), not cells(field.value)[1:]
    if field.key not in ("note", "notes", "comment") and has_a_move(parser.parse(field.value)):
        is_meta = False
    elif field.key in _USUAL_KEYS or (field.key in ("round", "time") and not field.is_a_row):
        is_meta = not field.is_a_row or is_one_cell or has_a_number
    elif is_play(parser, words(field.key)) or has_a_statement(parser.parse(line)):
        is_meta = False
    else:
        after_a_name = f"{field.key.partition(' ')[2]},{field.value}"
        is_a_move = may_be_a_move and has_a_statement(parser.parse_cell(after_a_name, 0))
        is_meta = not is_a_move and (not field.is_a_row or (is_one_cell and has_a_number))
    return field if is_meta else None


def caveat_on(parser: LineParser, text: str) -> Caveat | None:
    """A title or a field is never judged, so one that reads as a move or may name a winner needs a note."""
    if has_a_move(parsed := parser.alone(text)):
        return Caveat.MOVE_ABOVE
    # `victor: Red` may be in any language, so `dealer: Red` cannot be told from it.
    field = field_of(text)
    value = field.value if field and not field.is_a_row and field.key not in _USUAL_KEYS else ""
    is_a_result = any(isinstance(each.what, Result) for each in parsed)
    return Caveat.NAMES_A_WINNER if is_a_result or parser.statements.names.leading(words(value))[0] else None


def misspelt_key(text: str, keys: Sequence[str]) -> str | None:
    """What to say about a line that was probably meant to give one of these keys."""
    typed, field = words(text[:200]), field_of(text)
    close = field and slip_of(field.key, (key for key in keys if key[0] == field.key[0]))
    if field and close and (not field.is_a_row or "=" in text):
        return f"A header has no {quote(field.key)}. Did you mean '{close}:'?"
    if typed[1:] and typed[0] in keys and (typed[0] in REQUIRED_KEYS or _A_VALUE.search(text)):
        return f"A colon must follow '{typed[0]}'."
    return None


def _field(parser: LineParser, line: str) -> Field | None:
    """The line as `word: value`, unless it begins with a player's name."""
    field = field_of(_COMMENT.sub("", without_quoting(line))) if len(line) <= _LONGEST_FIELD else None
    return None if field and parser.has_a_name(words(field.key)) else field
