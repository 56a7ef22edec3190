"""A match for a client that knows no rule of the game: as plain values, or as a notebook shows it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypedDict, get_type_hints

import msgspec

from eventcore._base.json import json_copy
from eventcore._base.text import spell
from eventcore._log.components import own_components
from eventcore._log.registry import find_game
from eventcore._log.schema import DIALECT, Schema, schema_of
from eventcore._log.variant import variant_for
from eventcore._match.queries import MatchQueries
from eventcore.game import Between, Choose, Fact, Game, Move, Piles


class _Offer(TypedDict):
    text: str
    move: Any


class _Pile(TypedDict):
    name: str
    seat: int | None
    cards: tuple[str | None, ...]


class _Position(TypedDict):
    game: str
    players: tuple[str, ...]
    options: dict[str, str]
    keys: dict[str, str]
    viewer: str | None
    version: int
    hash: str
    over: bool
    result_open: bool
    winners: tuple[str, ...]
    scores: dict[str, int]
    left: tuple[str, ...]
    position: dict[str, Any] | None
    turn: str | None
    to_move: tuple[str, ...]
    legal_moves: list[_Offer]
    standings: dict[str, dict[str, Fact]]
    state: dict[str, Any]


def position_json(match: MatchQueries[Any], seen: object) -> dict[str, Any]:
    """`seen` is the state of a view."""
    # What a view could list for another seat are the moves of every hand that it may hold.
    mover = match.viewer if match.is_view else match.turn
    moves = [] if mover is None else match.legal_moves(mover)
    members: _Position = {
        "game": match.game.id,
        "players": match.players,
        "options": match.options,
        "keys": match.keys,
        "viewer": match.viewer,
        "version": match.version,
        "hash": match.entry(match.version).hash,
        "over": match.over,
        "result_open": match.result_open,
        "winners": match.winners,
        "scores": match.scores,
        "left": match.left,
        "position": match.position,
        "turn": match.turn,
        "to_move": match.to_move,
        "legal_moves": [{"text": match.format_move(move), "move": move} for move in moves],
        "standings": match.standings(),
        "state": dict(_json_fields(seen)),
    }
    return json_copy(members)


def position_schema(game: str | Game[Any]) -> Schema:
    """The JSON Schema (2020-12) of what `Match.to_json` gives for the game. Raises SetupError."""
    game = find_game(game) if isinstance(game, str) else game
    opening = variant_for(game, game.players[0], {}, own_components(game)).initial
    schema = schema_of(_Position)
    members = schema["properties"]
    members["game"] = {"const": game.id}
    members["legal_moves"]["items"]["properties"]["move"] = {"oneOf": [*map(_offer_schema, game.moves)]}
    members["state"] = {"type": "object", "properties": dict(_field_schemas(opening))}
    return {"$schema": DIALECT, "title": f"A position of {game.id}, revision {game.revision}", **schema}


def _public_fields(state: Any) -> Iterator[str]:
    return (name for name in state.__struct_fields__ if not name.startswith("_"))


def _json_fields(state: Any) -> Iterator[tuple[str, Any]]:
    """A field that JSON cannot hold, such as a function, is left out."""
    for name in _public_fields(state):
        value = getattr(state, name)
        if isinstance(value, Piles):
            piles = [_Pile(name=pile.name, seat=pile.seat, cards=value[pile]) for pile in value]
            yield name, piles if value.followed else None
        else:
            with suppress(TypeError):
                yield name, msgspec.json.decode(msgspec.json.encode(value))


def _field_schemas(state: Any) -> Iterator[tuple[str, Schema]]:
    """A field whose annotation has no schema is not listed, and so may hold anything."""
    hints = get_type_hints(type(state), include_extras=True)
    for name in _public_fields(state):
        with suppress(TypeError):
            yield (
                name,
                schema_of(list[_Pile] | None if isinstance(getattr(state, name), Piles) else hints[name]),
            )


def _offer_schema(kind: type[Move]) -> Schema:
    """A move's schema, in which each number may be a `Between` and each list a `Choose`."""
    open_forms = {"integer": schema_of(Between), "array": schema_of(Choose)}

    def opened(schema: Any) -> Any:
        if isinstance(schema, list):
            return [*map(opened, schema)]
        if not isinstance(schema, dict):
            return schema
        inner = {key: opened(value) for key, value in schema.items()}
        form = open_forms.get(str(schema.get("type")))
        return {"anyOf": [inner, form]} if form else inner

    offer: Schema = opened(schema_of(kind))
    return offer


def notebook_html(match: MatchQueries[Any]) -> str:
    """The game's drawing, or else its picture and standings, above the last entry in words."""
    from html import escape

    caption = f"<figcaption>{escape(match.narrate())}</figcaption>"
    if drawing := match.drawing():
        return f'<figure style="max-width:30em;margin:0">{drawing}{caption}</figure>'
    rows = "".join(
        f"<tr><th>{escape(name)}</th>"
        + "".join(f"<td>{escape(fact)}: {escape(spell(value))}</td>" for fact, value in facts.items())
        + "</tr>"
        for name, facts in match.standings().items()
    )
    return f"<figure><pre>{escape(match.picture())}</pre><table>{rows}</table>{caption}</figure>"
