"""Games as rows for DuckDB, pandas or a spreadsheet: a row for each game, each move or each event."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from hashlib import sha256
from itertools import chain
from types import NoneType
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct

from eventcore._audit.report import Report
from eventcore._audit.validate import validate, validate_all
from eventcore._base.errors import StoreError, UsageError
from eventcore._base.text import unknown, visible
from eventcore._engine.narration import describe
from eventcore._engine.notation import write_move
from eventcore._log.components import Box, own_components, read_box
from eventcore._log.context import MatchContext
from eventcore._log.entries import Entry
from eventcore._log.history import Log
from eventcore._log.plans import apply_events
from eventcore._log.source import GameText, Input
from eventcore._log.variant import Variant
from eventcore._match import Match, log_of
from eventcore._sources.games import game_files
from eventcore.game import Event, Fact, Game, Move
from eventcore.game._messages import Field, fields_of, items_of, tag_of
from eventcore.game._rules import CLAIM

if TYPE_CHECKING:
    from eventcore.stores import Store

__all__ = ["Cell", "Table", "rows", "table_of"]

Cell = bool | int | str | None
"""One value of a row."""
Of = Literal["games", "moves", "events"]
Kinds = tuple[type[Move], ...] | tuple[type[Event], ...]

_CELL_TYPES = frozenset({bool, int, str, NoneType})
_REMEMBERED = 5_000

# The columns that a table has whatever the game.
_EVERY_ROW = {"path": str, "game": str, "verdict": str}
_COLUMNS: dict[str, dict[str, type]] = {
    "games": _EVERY_ROW
    | {"revision": int, "players": int, "components": str, "position": str, "assumed": str}
    | {"moves": int, "finished": bool, "winners": str, "rules_broken": str},
    "moves": _EVERY_ROW
    | {"number": int, "player": str, "person": str, "type": str, "text": str, "time": str}
    | {"in_force": bool, "assumed": bool, "rule_broken": str},
    "events": _EVERY_ROW
    | {"number": int, "event": int, "player": str, "person": str, "type": str, "text": str}
    | {"in_force": bool, "assumed": bool},
}


class Table(Struct, frozen=True):
    """The rows of one game, column by column. `types` has those that a column may hold besides None."""

    columns: dict[str, Sequence[Cell]]
    types: dict[str, set[type]]

    def __len__(self) -> int:
        return len(self.columns["path"])

    def __iter__(self) -> Iterator[dict[str, Cell]]:
        for cells in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))

    def _add(self, name: str, values: Sequence[Any], *declared: type) -> None:
        """Adds a column. If its name is taken, as that of a move's field `player` is, it gets a `_`."""
        while name in self.columns:
            name += "_"
        if not (types := {*map(type, values)}) <= _CELL_TYPES:
            values = [*map(_flat, values)]
            types = {*map(type, values)}
        self.columns[name], self.types[name] = values, {*types, *declared} - {NoneType}


def rows(
    source: Match | Store | Input,
    of: Of = "games",
    *,
    with_secrets: bool = False,
    encoding: str | None = None,
    components: Box | None = None,
) -> Iterator[dict[str, Cell]]:
    """The rows that `eventcore table` writes, for a match, a file of games, a folder or a store.

    Games are read as their rows are taken. A row lacks the columns that only other games have.
    """
    _columns_of(of)
    reports = _reports(source, encoding, read_box(components))
    return (row for path, each in reports for row in table_of(each, of, path=path, with_secrets=with_secrets))


def table_of(
    report: Report | None, of: Of = "games", *, path: str | None = None, with_secrets: bool = False
) -> Table:
    """The rows of one judged game. While it may go on, they hold no hidden card, unless `with_secrets`.

    A game that cannot be read has one row, with its verdict. For one that was not judged at all, pass None.
    """
    if report is not None and report.whole is not None and report.whole.may_go_on and not with_secrets:
        report = report.without_secrets()
    common = _columns_of(of)
    table = Table(dict.fromkeys(common, (None,)), {name: {kind} for name, kind in common.items()})
    match = None if report is None else report.whole
    if report is not None and match is not None:
        fill = {"games": _fill_game, "moves": _fill_moves, "events": _fill_events}[of]
        fill(table, report, match)
    path, verdict = (path, None) if report is None else (path or report.path, report.verdict)
    in_every_row = {
        "path": path and visible(path),
        "game": match.game.id if match else None,
        "verdict": verdict,
    }
    length = len(table.columns.get("number", [None]))
    table.columns.update({name: [cell] * length for name, cell in in_every_row.items()})
    return table


def _columns_of(of: str) -> dict[str, type]:
    if of not in _COLUMNS:
        raise UsageError(unknown("kind of row", of, _COLUMNS))
    return _COLUMNS[of]


def _reports(
    source: Match | Store | Input, encoding: str | None, box: Box | None
) -> Iterator[tuple[str | None, Report]]:
    """Each game's report, with its path if the report does not know that."""
    from eventcore.stores import Store

    if isinstance(source, Store):
        for id in source.list():
            try:
                yield id, validate(source.dumps(id))
            except StoreError as error:
                yield id, validate(GameText(fault=str(error)))
    elif isinstance(source, Match):
        yield None, validate(source)
    elif isinstance(source, str | os.PathLike) and os.path.isdir(source):
        for path, fault in game_files(os.fspath(source), skip=lambda path: None):
            yield from _reports(GameText(file=path, fault=fault) if fault else path, encoding, box)
    else:
        yield from ((None, each) for each in validate_all(source, encoding=encoding, components=box))


# A row for the game


def _fill_game(table: Table, report: Report, match: Match) -> None:
    faults = [each for each in report.findings if each.verdict == "illegal"]
    finished = match.over and not match.result_open
    cells: dict[str, Cell] = {
        "revision": match.game.revision,
        "players": len(match.players),
        "components": _digest_of_components(log_of(match).context.variant),
        "position": _as_json(match.position),
        "assumed": ", ".join(match.assumed) or None,
        "moves": sum(each.seat is not None and not each.leaves for each in match.entries(in_force=True)),
        "finished": finished,
        "winners": ", ".join(match.winners) or None,
        "rules_broken": ", ".join(each.rule for each in faults) or None,
    }
    table.columns.update({name: [cell] for name, cell in cells.items()})
    for name, chosen in match.options.items():
        table._add(f"option_{name}", [chosen])

    meta, people, scores, winners = match.meta, match.people, match.scores, match.winners
    bots, blamed = _bots(match.players, meta.get("bots")), Counter(each.player for each in faults)
    sides = {name: number for number, side in enumerate(match.sides, 1) for name in side}
    for seat, (name, facts) in enumerate(match.standings().items(), 1):
        table._add(f"name_{seat}", [name], str)
        table._add(f"person_{seat}", [people.get(name)], str)
        table._add(f"bot_{seat}", [bots.get(name)], str)
        table._add(f"side_{seat}", [sides[name]], int)
        table._add(f"won_{seat}", [name in winners if finished else None], bool)
        table._add(f"score_{seat}", [scores.get(name)], int)
        table._add(f"faults_{seat}", [blamed[name]], int)
        for fact, value in facts.items():
            table._add(f"last_{fact}_{seat}", [value])
    # PBN has "Event" where a record has "event", and SQL ignores the case of a column's name.
    for name, value in sorted(meta.items()):
        table._add(f"meta_{name.lower()}", [value if type(value) in _CELL_TYPES else _as_json(value)])


def _bots(players: Sequence[str], noted: object) -> dict[str, str]:
    """`simulate` and `play` note in `meta` who chose each seat's moves. An app may keep anything there."""
    if isinstance(noted, list) and len(noted) == len(players):
        return {player: bot for player, bot in zip(players, noted, strict=True) if isinstance(bot, str)}
    return {}


@lru_cache(maxsize=32)
def _digest_of_components(variant: Variant) -> str | None:
    """None for those that come with the game."""
    if variant.components == own_components(variant.game):
        return None
    return sha256(msgspec.json.encode(variant.components, order="sorted")).hexdigest()[:12]


# A row for each move, or each event


def _fill_moves(table: Table, report: Report, match: Match) -> None:
    log = log_of(match)
    moves, players, standings = _moves_with_standings(log)
    kinds = tuple(kind for game in _revisions(log) for kind in game.moves)
    _fill_messages(table, log, moves, [entry.move for entry in moves], kinds)
    broken, texts = _rules_broken(report), zip(moves, table.columns["text"], strict=True)
    table.columns.update(
        player=players,
        person=[*map(match.people.get, players)],
        text=[entry.written.move if entry.written else text for entry, text in texts],
        time=[entry.time for entry in moves],
        rule_broken=[broken.get((entry.n, player)) for entry, player in zip(moves, players, strict=True)],
    )
    for fact in dict.fromkeys(chain.from_iterable(standings)):
        table._add(f"after_{fact}", [each.get(fact) for each in standings])


def _moves_with_standings(log: Log) -> tuple[list[Entry], list[str], list[Mapping[str, Fact]]]:
    """Each move, its player, and their standings after it. Once a fault freezes the game there are none."""
    moves, players, standings = [], [], []
    names, variant, state = log.context.names, log.context.first.variant, log.context.initial
    unusual = {entry.n for entry in log.unusual()}
    for entry in log.entries():
        if entry.n in unusual:
            then = log.at(entry.n)
            variant, state = (
                then.context.variant,
                then.position.state if then.position.halted is None else None,
            )
        elif state is not None:
            state = apply_events(variant.plans, state, entry.events)[0]
        if (seat := entry.seat) is not None and not entry.leaves:
            moves.append(entry)
            players.append(names[seat])
            standings.append({} if state is None else variant.standings(state, seat))
    return moves, players, standings


def _fill_events(table: Table, report: Report, match: Match) -> None:
    log = log_of(match)
    entries = [entry for entry in log.entries() for _ in entry.events]
    events = [event for entry in log.entries() for event in entry.events]
    kinds = tuple(kind for game in _revisions(log) for kind in game.events)
    _fill_messages(table, log, entries, events, kinds)
    seats = [getattr(event, "seat", None) for event in events]
    players = [None if seat is None else log.context.names[seat] for seat in seats]
    people: Mapping[Any, str] = match.people
    table.columns.update(event=range(1, len(events) + 1), player=players, person=[*map(people.get, players)])


def _fill_messages(
    table: Table, log: Log, entries: Sequence[Entry], messages: Sequence[Any], kinds: Kinds
) -> None:
    """The columns that moves and events share, given the entry of each. Every kind's fields have one."""
    context, fields = log.context, _fields_of_all(kinds)
    known = _known_cells(context.variant, context.names, kinds)
    if len(known) > _REMEMBERED:
        known.clear()
    cells = [known.get(each) or known.setdefault(each, _cells_of(context, kinds, each)) for each in messages]
    types, texts, *values = zip(*cells, strict=True) if cells else [()] * (2 + len(fields))
    numbers = [entry.n for entry in entries]
    table.columns.update(
        number=numbers,
        type=types,
        text=texts,
        in_force=[*map(log.is_in_force, numbers)] if log.position.take_back else [True] * len(numbers),
        assumed=[entry.as_noted is not None and entry.assumed for entry in entries],
    )
    for (name, declared), column in zip(fields.items(), values, strict=True):
        table._add(name, column, *declared)


def _revisions(log: Log) -> Iterable[Game[Any]]:
    """Each revision of the rules that the game was played under."""
    earlier = (log.context.of_entry(entry.n).game for entry in log.unusual())
    return dict.fromkeys((*earlier, log.context.game))


def _rules_broken(report: Report) -> dict[tuple[int | None, str | None], str]:
    """The rules that each entry broke, by its number and who is blamed. A false claim is no move."""
    broken = defaultdict(list)
    for each in report.findings:
        if each.verdict == "illegal" and each.rule != CLAIM:
            broken[each.entry, each.player].append(each.rule)
    return {blamed: ", ".join(rules) for blamed, rules in broken.items()}


# Cells


@cache
def _fields_of_all(kinds: Kinds) -> dict[str, set[type]]:
    """The types of each field's column. An event's `seat` has none, as it is the row's `player`."""
    columns = defaultdict[str, set[type]](set)
    for kind in kinds:
        for field in fields_of(kind):
            if field.name != "seat" or not issubclass(kind, Event):
                columns[field.name] |= _types_of(field)
    return dict(columns)


def _types_of(field: Field) -> set[type]:
    declared = {*field.types, *map(type, field.choices)} - {NoneType}
    return declared if declared <= _CELL_TYPES and not field.many and field.kind != "seat" else {str}


@lru_cache(maxsize=32)
def _known_cells(variant: Variant, names: tuple[str, ...], kinds: Kinds) -> dict[Any, tuple[Cell, ...]]:
    """Where `_cells_of` is remembered. Games with one set-up and the same names word their moves alike."""
    return {}


def _cells_of(context: MatchContext, kinds: Kinds, message: Move | Event | None) -> tuple[Cell, ...]:
    """Its type, its text, and a cell for each field of those kinds. None is a move that was not playable."""
    cells: dict[str, Cell] = dict.fromkeys(_fields_of_all(kinds))
    if message is None:
        return None, None, *cells.values()
    for field in fields_of(type(message)):
        if field.name in cells and (value := getattr(message, field.name)) is not None:
            cells[field.name] = _cell(context.names, field, value)
    text = write_move(context, message) if isinstance(message, Move) else describe(context, message)
    return tag_of(type(message)), text, *cells.values()


def _cell(names: Sequence[str], field: Field, value: Any) -> Cell:
    if field.kind == "seat":
        return ", ".join("?" if seat is None else names[seat] for seat in items_of(value))
    return _flat(msgspec.to_builtins(value))


def _flat(value: Any) -> Cell:
    """A list such as a hand is its items with commas between them, and `?` for each unseen one."""
    if type(value) is list or type(value) is tuple:
        try:
            return ", ".join(value)
        except TypeError:
            if {*map(type, value)} <= _CELL_TYPES:
                return ", ".join(["?" if item is None else str(item) for item in value])
    return value if type(value) in _CELL_TYPES else _as_json(value)


def _as_json(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value, order="sorted").decode()
