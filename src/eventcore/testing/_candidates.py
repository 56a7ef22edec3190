"""Moves worth putting to `check`, legal or not."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import prod
from random import Random
from typing import Any

from eventcore._base.errors import UnreadableMove
from eventcore._match import Match, log_of
from eventcore.game import Move
from eventcore.game._messages import Field, fields_of
from eventcore.game._open import pick_move

_MOST_OF_A_KIND = 400
_NUMBERS = (*range(-1, 13), 100)


def candidates(match: Match, rng: Random) -> list[Move]:
    """The game's `all_moves`, and moves made up from the types of their fields."""
    game, variant = match.game, log_of(match).context.variant
    moves = [pick_move(move, rng) for move in game.all_moves(variant.initial)] if game.all_moves else []
    names: dict[str, Any] = {**variant.names, "seat": range(variant.seats)}
    for kind in game.moves:
        values = [list(_values(field, names)) for field in fields_of(kind)]
        if prod(map(len, values)) <= _MOST_OF_A_KIND:
            combinations = list(product(*values))
        else:
            combinations = [tuple(map(rng.choice, values)) for _ in range(_MOST_OF_A_KIND)]
        for combination in combinations:
            with suppress(UnreadableMove):
                move = kind(**dict(zip(kind.__struct_fields__, combination, strict=True)))
                moves.append(variant.well_formed(move, blanks=False))
    return list(dict.fromkeys(moves))


def _values(field: Field, names: dict[str, Any]) -> Iterator[object]:
    if field.kind:
        yield from names.get(field.kind, ())
    elif bool in field.types:
        yield from (False, True)
    elif int in field.types:
        yield from _NUMBERS
    yield from field.choices
    if type(None) in field.types:
        yield None
