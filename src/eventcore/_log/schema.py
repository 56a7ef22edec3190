"""The JSON Schema of a game's log lines."""

from typing import Any

import msgspec

from eventcore._log.header import Header
from eventcore._log.registry import find_game
from eventcore._log.variant import entry_type
from eventcore.game import Game
from eventcore.game._messages import tag_of

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"

# These would put the names of classes and the words of docstrings into what programs rely on.
_NOISE = ("$defs", "title", "description", "discriminator", "default")


def log_schema(game: str | Game[Any]) -> Schema:
    """The JSON Schema (2020-12) that every line of the game's logs and views fits. Raises SetupError.

    Under `$defs` it has "header", "entry", "move" and "event", and "move.TAG" and "event.TAG" for each
    kind. It gives the form of a line; only `validate` says whether a log holds. The lines after an
    upgrade fit the schema of the revision that it names.
    """
    game = find_game(game) if isinstance(game, str) else game
    definitions = {"header": _header(game), "entry": _entry(game)}
    for group, kinds in (("move", game.moves), ("event", game.events)):
        named = {f"{group}.{tag_of(kind)}": schema_of(kind) for kind in kinds}
        definitions |= {group: {"oneOf": [_link(name) for name in named]}, **named}
    return {
        "$schema": DIALECT,
        "title": f"A line of a log of {game.id}, revision {game.revision}",
        "oneOf": [_link("header"), _link("entry")],
        "$defs": definitions,
    }


def _header(game: Game[Any]) -> Schema:
    header = _hashed(Header)
    options = {option.name: {"enum": list(option.values)} for option in game.options}
    nothing = {"type": "object", "maxProperties": 0}
    header["properties"]["players"] |= {"minItems": game.players[0], "maxItems": game.players[-1]}
    header["properties"] |= {
        "game": {"const": game.id},
        "revision": {"const": game.revision},
        "options": {"type": "object", "properties": options, "additionalProperties": False},
        "components": schema_of(game.components.form) if game.components else nothing,
    }
    return header


def _entry(game: Game[Any]) -> Schema:
    entry = _hashed(entry_type(game))
    entry["properties"] |= {
        "move": {"anyOf": [_link("move"), {"type": "null"}]},
        "events": {"type": "array", "items": _link("event")},
    }
    return entry


def _hashed(line: Any) -> Schema:
    schema = schema_of(line)
    schema["properties"]["hash"] = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
    schema["required"] = sorted({*schema["required"], "hash"})
    return schema


def _link(name: str) -> Schema:
    from urllib.parse import quote

    return {"$ref": "#/$defs/" + quote(name.replace("~", "~0").replace("/", "~1"))}


def schema_of(form: Any) -> Schema:
    schema = msgspec.json.schema(form)
    plain: Schema = _inlined(schema, schema.get("$defs", {}))
    return plain


def _inlined(schema: Any, definitions: Schema) -> Any:
    """The schema without noise or references. Where a type holds itself, anything is allowed."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        name = schema["$ref"].removeprefix("#/$defs/")
        return _inlined(definitions[name], definitions | {name: {}})
    return {
        key: {name: _inlined(each, definitions) for name, each in value.items()}
        if key == "properties"
        else _inlined(value, definitions)
        for key, value in schema.items()
        if key not in _NOISE
    }
