"""A game's words for what people say of a move, beyond the move itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

CARD = "card"
"""The fact of a move's first field. In free notes, a player's first number is mostly that."""
WINS = "wins the game"


class WordList(Struct, frozen=True):
    """`words` has phrases for each fact: `{"back": ["back|backwards [{value}]", "{value} back"]}`.

    A fact is one of the standings, the tag of a move or an event, a field of a move, or one that `facts`
    gives. That is given the state before a move, a seat, the move if that seat made it, and the state after.
    For each fact that can be judged it gives a value, a tuple of values that are all true, or just whether it
    is so. The move may be illegal, and must not give a secret away.
    """

    words: Mapping[str, Sequence[str]]
    facts: Callable[[Any, int, Any, Any], Mapping[str, object]] | None = None


def change_of(fact: str) -> str:
    """The fact of how much a move adds to a number of its player's standings, or takes from it."""
    return f"{fact} change"
