"""What a page needs to let a person enter moves, as plain values for `assets/board.js`.

A move is in the form that a log has. Its `blanks` are the parts that the person fills in. Each has the `path`
to it and a `name`, and is either a number from `low` to `high`, or a choice among `items`, which are pairs of
a value and its label. A choice is of one item, or of `count` items, or of any number if it is `many`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from eventcore import Game, Match, Move
from eventcore._log.context import new_context
from eventcore._log.history import Log
from eventcore._match import log_of
from eventcore._records import writer
from eventcore.game import MAX_LISTED_MOVES, is_open
from eventcore.game._messages import Field, fields_of, tag_of

JsonObject = dict[str, Any]


def legal(match: Match, player: str) -> list[JsonObject]:
    """The player's legal moves, each with its `text` in notation and the `label` for its button."""
    seat, state, label = match.names.index(player), log_of(match).position.state, match.game.label
    offers = []
    for move in match.legal_moves(player)[:MAX_LISTED_MOVES]:
        plain, text, blanks = msgspec.to_builtins(move), match.format_move(move), list[JsonObject]()
        if is_open(move):
            words = f"{_in_words(plain['type'])}\N{HORIZONTAL ELLIPSIS}"
            for field in fields_of(type(move)):
                blanks += _open_parts(match, field, plain.get(field.name), [field.name])
        else:
            words = label(state, seat, move, match.names) if label else _by_default(match, move, text)
        offers.append({"move": plain, "text": text, "label": words, "seat": seat, "blanks": blanks})
    if match.game.symbols:
        places = {card: place for place, (card, _) in enumerate(cards(match))}
        offers.sort(key=lambda each: places.get(str(each["move"].get("card")), -1))
    return offers


def kinds(match: Match) -> list[JsonObject]:
    """Each kind of move with all its fields blank, for a move that need not be legal.

    A kind is left out if one of its fields is neither a number nor one of some known values.
    """
    found = []
    for kind in match.game.moves:
        blanks = [_any_value(match, field) for field in fields_of(kind)]
        if all(blanks):
            found.append({"move": {"type": tag_of(kind)}, "label": _in_words(tag_of(kind)), "blanks": blanks})
    return found


def cards(match: Match) -> list[tuple[Any, str]]:
    """Every kind of card, with its label."""
    return labelled(match, _names(match, "card"))


def labelled(match: Match, values: Iterable[Any], kind: str | None = None) -> list[tuple[Any, str]]:
    return [(each, match.names[each] if kind == "seat" else _symbol(match, str(each))) for each in values]


def text_of(match: Match, move: Mapping[str, Any]) -> str:
    """The notation of a move whose blanks are filled in. Raises UnreadableMove."""
    known: Move = log_of(match).context.variant.move_from(move)
    return match.format_move(known)


def record_names(match: Match) -> list[str]:
    """What a line of a record begins with for each seat: its name, or its number if that could be misread."""
    return writer.seat_labels(log_of(match))


def new_record(
    game: Game[Any], players: Sequence[str], options: Mapping[str, str], meta: Mapping[str, str]
) -> str:
    """The header of a record, which leaves its box and any other options open. Raises SetupError."""
    context = new_context(game, players, seed=None, options=options, meta=meta)
    return writer.as_record(Log.begin(context), {})


def _open_parts(match: Match, field: Field, value: Any, path: list[str | int]) -> Iterator[JsonObject]:
    blank = {"path": path, "name": _in_words(field.name)}
    if isinstance(value, dict) and value.get("open") == "between":
        yield blank | {"low": value["low"], "high": value["high"]}
    elif isinstance(value, dict) and value.get("open") == "choose":
        yield blank | {"count": value["count"], "items": labelled(match, value["items"], field.kind)}
    elif isinstance(value, dict | tuple | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _open_parts(match, field, part, [*path, key])


def _any_value(match: Match, field: Field) -> JsonObject | None:
    blank = {"path": [field.name], "name": _in_words(field.name), "many": field.many}
    if field.kind == "seat":
        items = labelled(match, range(len(match.players)), "seat")
    elif field.kind or field.choices:
        items = labelled(match, field.choices or _names(match, field.kind or ""))
    elif bool in field.types:
        items = [(True, "yes"), (False, "no")]
    else:
        return blank if int in field.types and not field.many else None
    is_optional = type(None) in field.types and field.seen_by is None and not field.many
    return blank | {"items": items + [(None, "none")] * is_optional}


def _by_default(match: Match, move: Move, text: str) -> str:
    """Its notation, with a capital if that begins with a verb."""
    return text[0].upper() + text[1:] if text.startswith(tag_of(type(move))) else _symbol(match, text)


def _names(match: Match, kind: str) -> list[str]:
    """The engine keeps cards in alphabetical order. A game's `symbols` has them as its players sort them."""
    places = {word: place for place, word in enumerate(match.game.symbols)} if kind == "card" else {}
    return sorted(log_of(match).context.variant.names.get(kind, ()), key=lambda name: places.get(name, -1))


def _symbol(match: Match, word: str) -> str:
    return match.game.symbols.get(word, word)


def _in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()
