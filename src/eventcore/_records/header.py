"""Reads what stands above the moves into the context of a match: the title, the header and any position."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from unicodedata import normalize

from eventcore._base import json as _json
from eventcore._base import limits
from eventcore._base.errors import FileError, SetupError, UnreadableMove
from eventcore._base.text import (
    COLONS,
    SEPARATORS,
    caseless,
    is_number,
    quote,
    slip_of,
    unknown,
    visible,
    words,
)
from eventcore._engine.drafts import Result
from eventcore._log.components import STAND_IN, own_components, pinned, read_components
from eventcore._log.context import MatchContext, new_context
from eventcore._log.findings import Finding, unreadable
from eventcore._log.registry import find_game, game_ids
from eventcore._log.source import GameText
from eventcore._log.start import read_stated
from eventcore._log.variant import check_options
from eventcore._records.lines import RESULT_KEYS, LineParser, line_parser_for
from eventcore._records.parsed import Caveat, Parsed, Slip, has_a_move, has_a_statement, makes_sense, refused
from eventcore._records.sheets import Sheet
from eventcore._records.statements import KEYWORDS, ShortNames
from eventcore._records.text import (
    KEYS,
    REQUIRED_KEYS,
    TITLE_LINES,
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
_AND = re.compile(r"(?i)(?:^| )(?:and|&|vs?\.?|versus) ")
_INSIDE = "This line stands inside the header. Move it above or below, or begin it with # as a comment."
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

    def _find_its_keys(self) -> dict[int, str]:
        """Takes the keys, up to the first line that cannot be of the header. It gives the other lines."""
        others: dict[int, str] = {}
        for number, text in self._filled(self._source.first_line):
            field = field_of(text)
            if field and field.key in KEYS and not self._is_a_title(field):
                if field.key in self.values:
                    self._refuse(number, f"The header has a second '{field.key}:' line.")
                self.values.setdefault(field.key, (number, field.value))
                self.last_line = number
            elif self._is_complete and not (
                field and words(field.key)[0] not in words(self.values["players"][1])
            ):
                break
            elif text.lower() != "sep=":
                others[number] = text
        absent = [key for key in KEYS if key not in self.values]
        for number, text in list(others.items()) if self.values else ():
            if slip := misspelt_key(text, absent):
                self._refuse(number, slip)
                self.last_line = max(self.last_line, number)
                del others[number]
        if not (self._is_complete or self.findings):
            what = "The header has" if self.values else "This is neither a log nor a typed record: it has"
            where = f" in its first {TITLE_LINES} lines" if len(others) == TITLE_LINES else ""
            notes = visible(shlex.quote(self._source.path)) if self._source.path else "FILE"
            advice = f"To make a record of free notes, run: eventcore transcribe {notes}"
            self._refuse(self._first_key, f"{what} no line that begins with '{absent[0]}:'{where}. {advice}")
        return others

    def _is_a_title(self, field: Field) -> bool:
        """Where `game:` is written, `Game, set and match` is a title. So is a second row that begins so."""
        if not field.is_a_row or field.key in self.values:
            return field.is_a_row
        fields = (field_of(text) for _, text in self._filled(self._source.first_line))
        return any(each and each.key == field.key and not each.is_a_row for each in fields)

    @property
    def _first_key(self) -> int:
        return min((line for line, _ in self.values.values()), default=self._source.first_line)

    def _from_its_keys(self) -> MatchContext | None:
        game, setup = None, self._setup
        with self._reading("game") as value:
            game = game_named(value)
        if game is None:
            return None
        with self._reading("revision") as value:
            if (revision := " ".join(words(value))) and not is_number(revision):
                raise SetupError(f"A revision is a number, not {quote(free_text(value))}.")
            game = find_game(game.id, int(revision)) if revision else game
        with self._reading("options") as value:
            setup["options"] = _options(game, value)
        with self._reading("passes") as value:
            setup["meta"] = {"passes": "omitted"} if _omits_passes(game, value) else {}
        faults = len(self.findings)
        with self._reading("components") as value:
            box = self._named_box(value) if words(value) else box_for(game, self._source, self.notes)
            if box is not None:
                # The game judges its components before the players' line can be blamed for them.
                components = own_components(game) if isinstance(box, str) else pinned(game, box)
                with_fewest_players(game, components)
                setup["components"] = components
        knows_the_cards = len(self.findings) == faults
        with self._reading("players") as value:
            number = self.values["players"][0]
            below = caseless("\n".join(text[:200] for _, text in self._filled(number + 1)))
            players = [each for name in _players(self._line(number)) for each in _parted_at_and(name, below)]
            if len(players) == 1 and len(words(value)) > 1 and 1 not in game.players:
                raise SetupError(f"{quote(players[0])} is read as one name. Put commas between the names.")
            context = new_context(game, players, **setup)
            return context if knows_the_cards else None
        return None

    def _named_box(self, value: str) -> Mapping[str, Any] | str:
        """The components on the line as JSON, those of the file that it names, or STAND_IN."""
        if re.match(r"\W*\{", value[:100]):
            return _inline_components(self._line(self.values["components"][0]))
        name = free_text(value)
        if _squeezed(name) == _squeezed(STAND_IN):
            return STAND_IN
        if self._source.file is None:
            raise SetupError(f"The record names the file {quote(name)}, but was not itself read from a file.")
        if (path := _file_beside(self._source.file, name)) is None:
            raise SetupError(
                f"Components must be a regular file in or below the record's folder; {quote(name)} is not."
            )
        return read_components(path)

    def _with_the_other_lines(self, plain: MatchContext, lines: dict[int, str]) -> MatchContext:
        parser, setup = line_parser_for(plain), self._setup
        fields = OtherFields(parser, setup["options"])
        self._take_other_fields(fields, lines)
        if self.titles:
            fields.meta["title"] = "\n".join(
                filter(None, (*map(free_text, self.titles), fields.meta.get("title")))
            )
        if plain.game.pass_move is not None and "passes" not in self.values and self._has_rounds(parser):
            fields.meta["passes"] = "omitted"
        changes = {"options": fields.options, "meta": fields.meta | setup["meta"]}
        if position := self._position(parser):
            try:
                return new_context(plain.game, plain.header.players, position=position, **setup | changes)
            except SetupError as error:
                self._refuse(min(self.position_lines), str(error))
        with self._reading("players"):
            if setup != setup | changes:
                return new_context(plain.game, plain.header.players, **setup | changes)
        return plain

    def _take_other_fields(self, fields: "OtherFields", lines: dict[int, str]) -> None:
        """Goes through the lines above, between and right below those with the header's own keys."""
        said: list[tuple[int, Parsed]] = []
        # An empty line right below the header parts it from the moves.
        end = self.last_line + 1
        while end in lines:
            end += 1
        end = self.last_line if content(self._line(end)) else end
        for number, text in lines.items():
            line = self._line(number)
            if number < self._first_key:
                if (parsed := fields.setting(line)) is None:
                    self.titles.append(text)
                    parsed = (Parsed(caveats=fields.caveats_on_a_title(text)),)
            elif (parsed := fields.take(line, may_be_a_move=number > end)) is None:
                if number > self.last_line:
                    break
                are_titles = Sheet.under(line, fields.parser)
                parsed = (Parsed(caveats=(Caveat.COLUMN_TITLES,)) if are_titles else Parsed(Slip(_INSIDE)),)
            said += ((number, each) for each in parsed)
            self.last_line = max(self.last_line, number)
        for number in range(self._source.first_line, self.last_line + 1)[: 2 * TITLE_LINES]:
            text, comment = fields.parser.split_comment(self._line(number))
            if comment and (not text or "# " in self._line(number)):
                said.append((number, fields.parser.remark(comment)))
        self.findings += (unreadable(n, each.what.message) for n, each in said if isinstance(each.what, Slip))
        self.parsed = [(n, each) for n, each in said if not isinstance(each.what, Slip)]

    def _has_rounds(self, parser: LineParser) -> bool:
        """Whether the moves are a sheet with a column for each player, where passes are left out."""
        for line in filter(None, map(self._line, range(self.last_line + 1, self.last_line + TITLE_LINES))):
            if has_a_move(parser.parse_plain(line) or parser.parse(line)):
                break
            if (sheet := Sheet.under(line, parser)) and sheet.seats:
                return True
        return False

    def _position(self, parser: LineParser) -> list[str]:
        """The `position` lines that stand below the header, with the names in full, unless one has a slip."""
        context, stated = parser.context, []
        for number, text in self._filled(self.last_line + 1):
            if (typed := words(text[:_LONGEST_FIELD]))[:1] != ("position",) or any(
                context.terms.splits(typed)
            ):
                if not typed or Sheet.under(text, parser):
                    continue
                break
            self.position_lines.add(number)
            text, comment = parser.split_comment(self._line(number))
            if comment:
                self.parsed.append((number, parser.remark(comment)))
            try:
                stated.append(_stated(parser, self._line(number)))
            except UnreadableMove as error:
                self._refuse(number, str(error))
        return stated if len(stated) == len(self.position_lines) else []

    def _filled(self, start: int) -> Iterator[tuple[int, str]]:
        """The content of the lines from there, as far as a header can reach: it must fit a line of a log."""
        count = size = 0
        for number in range(start, self._source.first_line + len(self._lines)):
            if (line := self._line(number)) and (text := content(line)):
                yield number, text
                count, size = count + 1, size + len(line)
                if count == TITLE_LINES or size > 2 * limits.LINE_BYTES:
                    return

    def _line(self, number: int) -> str:
        index = number - self._source.first_line
        return self._lines[index] if index < len(self._lines) else ""

    def _refuse(self, number: int, message: str) -> None:
        self.findings.append(unreadable(number, message))

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        """Gives the value of a key, or an empty text. An error in the block becomes a finding at its line."""
        line, value = self.values.get(key, (self._source.first_line, ""))
        try:
            yield value
        except (SetupError, FileError) as error:
            self._refuse(line, str(error))


class OtherFields:
    """The `word: value` lines that have none of the header's own keys: an option, the result, or `meta`."""

    def __init__(self, parser: LineParser, options: Mapping[str, str]) -> None:
        self.parser, self.options, self.meta = parser, dict(options), dict[str, str]()
        self._known = {_squeezed(option.name): option for option in parser.context.game.options}

    def setting(self, line: str) -> tuple[Parsed, ...] | None:
        """What a line says if it gives the result or an option, as it may even above the header."""
        if len(line) > _LONGEST_FIELD or (field := field_of(content(line))) is None:
            return None
        # `Winner,Points` and `Board,Player` are rows of titles.
        if field.key in RESULT_KEYS and (not field.is_a_row or any(self._names.splits(words(field.value)))):
            return tuple(each for each in self.parser.parse(line) if each.what)
        key = _squeezed(field.key)
        if (
            option := self._known.get(key if key in self._known else slip_of(key, self._known) or "")
        ) is None:
            return None
        value = next((each for each in option.values if _squeezed(each) == _squeezed(field.value)), None)
        if value is None and (key not in self._known or field.is_a_row):
            return None
        if key not in self._known:
            return refused(unknown("option", field.key, [option.name]))
        if value is None:
            cause = unknown("value", free_text(field.value), option.values)
            return refused(f"{quote(option.name)} is an option. {cause}")
        if self.options.setdefault(option.name, value) != value:
            return refused(f"The option {quote(option.name)} is given two values.")
        return ()

    def take(self, line: str, *, may_be_a_move: bool) -> tuple[Parsed, ...] | None:
        """What a line of the header says beside its option or `meta`. None if it is no such line."""
        field = field_of(_COMMENT.sub("", without_quoting(line))) if len(line) <= _LONGEST_FIELD else None
        if field is None or self._begins_as_play(field, line):
            return None
        if (parsed := self.setting(line)) is not None:
            return parsed
        if not self._is_meta(field, may_be_a_move=may_be_a_move):
            return None
        if value := free_text(field.value):
            self.meta[field.key] = f"{self.meta[field.key]}\n{value}" if field.key in self.meta else value
        return (Parsed(caveats=self._caveats_on_a_name(field)),)

    def caveats_on_a_title(self, text: str) -> tuple[Caveat, ...]:
        """A title is never judged, so one that reads as a move or a result needs a note."""
        if has_a_move(parsed := self.parser.alone(text)):
            return (Caveat.MOVE_ABOVE,)
        if any(isinstance(each.what, Result) for each in parsed):
            return (Caveat.RESULT_ABOVE,)
        return self._caveats_on_a_name(field) if (field := field_of(text)) else ()

    @property
    def _names(self) -> ShortNames:
        return self.parser.statements.names

    def _caveats_on_a_name(self, field: Field) -> tuple[Caveat, ...]:
        """`victor: Red` may name a winner, in whatever language. `dealer: Red` cannot be told from it."""
        names_a_player = self._names.leading(words(field.value))[0] and not field.is_a_row
        return (Caveat.NAMES_A_PLAYER,) if names_a_player and field.key not in _USUAL_KEYS else ()

    def _begins_as_play(self, field: Field, line: str) -> bool:
        """Whether the line begins with a keyword or a player's name, in full or shortened."""
        key = words(field.key)
        if key[0] in KEYWORDS or any(self.parser.context.terms.splits(key)):
            return True
        is_short = key[0] not in _USUAL_KEYS and self._names.fitting(key[:1])
        return bool(is_short) and (len(key[0]) == 1 or makes_sense(self.parser.parse(line)))

    def _is_meta(self, field: Field, *, may_be_a_move: bool) -> bool:
        """Whether the line is a plain fact about the game, and neither titles nor a move with a slip.

        `table: 3` is one by its key, and `weather: fine` by its value. `Bleu: 3` is none, being so like Blue.
        `Yellow: 3` might be either, so it is one only where no move can stand.
        """
        as_play = self.parser.parse(field.value)
        if has_a_move(as_play) and makes_sense(as_play) and field.key not in ("note", "notes", "comment"):
            return False
        if field.key in _USUAL_KEYS or (field.key in ("round", "time") and not field.is_a_row):
            return not field.is_a_row or not cells(field.value)[1:] or any(map(str.isdigit, field.value))
        if slip_of(field.key, self.parser.context.names):
            return False
        if field.is_a_row:
            # With a digit in its key, the row may be two moves: `R3, B4`.
            is_a_number = len(cells(field.value)) == 1 and any(map(str.isdigit, field.value))
            return is_a_number and field.key.isalpha() and not may_be_a_move
        return not (may_be_a_move and has_a_statement(self.parser.parse_cell(field.value, 0)))


def misspelt_key(text: str, keys: Sequence[str]) -> str | None:
    """What to say about a line that was probably meant to give one of these keys."""
    typed, field = words(text[:200]), field_of(text)
    close = field and slip_of(field.key, (key for key in keys if key[0] == field.key[0]))
    if field and close and (not field.is_a_row or "=" in text):
        return f"A header has no {quote(field.key)}. Did you mean '{close}:'?"
    if typed[1:] and typed[0] in keys and (len(typed) == 2 or "=" in text or typed[0] in REQUIRED_KEYS):
        return f"A colon must follow '{typed[0]}'."
    return None


def _stated(parser: LineParser, line: str) -> str:
    """The words after `position`, with the name in full. Raises UnreadableMove."""
    context, typed = parser.context, parser.words_of(line)[1:]
    try:
        read_stated(context.variant, context.terms, typed)
    except UnreadableMove:
        seat, rest = next(parser.statements.names.splits(typed), (None, ()))
        if seat is None:
            raise
        read_stated(context.variant, context.terms, typed := (f"@{seat + 1}", *rest))
    return " ".join(typed)


# The values of the header's own keys. These raise SetupError, or FileError for a file of components.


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


def with_fewest_players(game: Game[Any], components: Mapping[str, Any] | None = None) -> MatchContext:
    """A context for what does not depend on who plays."""
    return new_context(game, [f"@{n}" for n in range(game.players[0])], seed=None, components=components)


def _squeezed(text: str) -> str:
    """`idle_pop`, `idle-pop` and `Idle pop` are one name."""
    return "".join(filter(str.isalnum, caseless(text)))


def _players(line: str) -> list[str]:
    """A name with a comma has a cell of its own, but all the names may also share one."""
    found = re.match(rf"\W*+\w++\"?([{SEPARATORS}])", line)
    text = re.sub(rf"^(\s*+\w++\s*+)[{COLONS}]", r"\1,", _COMMENT.sub("", line))
    key, *row = row_of(text, found[1] if found else SEPARATORS)
    names = [*filter(None, map(cell_text, row))]
    if len(words(key)) == 1 and len(names) > 1:
        return names
    field = field_of(_COMMENT.sub("", without_quoting(line)))
    return [*filter(None, map(free_text, cells(field.value if field else "")))]


def _parted_at_and(name: str, below: str) -> list[str]:
    """`Blue and Green` is two names if the lines below use them apart."""
    parts, apart = [*filter(None, _AND.split(name))], below.replace(caseless(name), "")
    enough = any if apart == below else all
    return parts if enough(caseless(part) in apart for part in parts) else [name]


def _options(game: Game[Any], value: str) -> dict[str, str]:
    spelt = {text.lower(): text for option in game.options for text in (option.name, *option.values)}
    chosen: dict[str, str] = {}
    for pair in re.sub(r" ?= ?", "=", " ".join(words(value))).split():
        name, equals, choice = (spelt.get(part, part) for part in pair.replace("'", "").partition("="))
        if not equals:
            raise SetupError(f"An option is written NAME=VALUE, not {quote(pair)}.")
        if chosen.setdefault(name, choice) != choice:
            raise SetupError(f"The option {quote(name)} is given two values.")
    return check_options(game, chosen)


def _omits_passes(game: Game[Any], value: str) -> bool:
    if words(value) in ((), ("noted",)):
        return False
    if words(value) != ("omitted",):
        raise SetupError(f"Passes are either 'omitted' or 'noted', not {quote(free_text(value))}.")
    if game.pass_move is None:
        raise SetupError(
            f"{game.title} has no pass that could be omitted. Write 'NAME ?' for a move not noted."
        )
    return True


def box_for(game: Game[Any], source: GameText, notes: list[str]) -> Mapping[str, Any] | str | None:
    """For a text that names no components: the caller's, or else those of its folder."""
    if not game.components:
        return None
    name = f"{game.id}.toml"
    if source._components is None and source.file and (path := _file_beside(source.file, name)):
        notes.append(f"The components are those of {name}, in the record's folder.")
        return read_components(path)
    return source._components


def _file_beside(record_path: str, name: str) -> str | None:
    """The path of the regular file with that name in or below the record's folder, if there is one."""
    folder = os.path.realpath(os.path.dirname(os.path.abspath(record_path)))
    for spelling in (name, normalize("NFC", name), normalize("NFD", name)) if name.isprintable() else ():
        path = os.path.realpath(os.path.join(folder, spelling.replace("\\", "/")))
        if path.startswith(os.path.join(folder, "")) and os.path.isfile(path):
            return path
    return None


def _inline_components(line: str) -> Mapping[str, Any]:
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
