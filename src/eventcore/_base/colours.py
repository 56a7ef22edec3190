"""The colours of the seats, so that a game's drawing and the page around it agree, and names from them."""

from collections.abc import Sequence
from itertools import cycle

from eventcore._base.text import words

_PALETTE = {
    "orange": "#f59a3c",
    "blue": "#5ba7f2",
    "green": "#4fbf82",
    "purple": "#c595f2",
    "yellow": "#f0c92e",
    "red": "#f26d62",
    "grey": "#aeb4bd",
    "pink": "#f2a1c8",
}
_LOOKALIKES = {"red": {"orange", "pink"}, "yellow": {"orange"}}
_NAMES = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black")


def seat_colours(names: Sequence[str]) -> tuple[str, ...]:
    """A CSS colour for each seat, on which black text is legible. A player named Red gets red, and so on.

    Past eight seats the colours repeat. Show the seat's number too: colour alone is never enough.
    """
    owners: dict[str, int] = {}
    for seat, name in enumerate(names):
        if colour := next((word for word in words(name) if word in _PALETTE and word not in owners), None):
            owners[colour] = seat
    shunned = {other for colour in owners for other in _LOOKALIKES.get(colour, ())}
    spare = cycle(sorted(_PALETTE, key=lambda colour: (colour in owners, colour in shunned)))
    own = {seat: colour for colour, seat in owners.items()}
    return tuple(_PALETTE[own.get(seat) or next(spare)] for seat in range(len(names)))


def colour_names(count: int) -> list[str]:
    """Names for that many players who have none of their own."""
    return [*_NAMES[:count], *(f"Player {seat + 1}" for seat in range(len(_NAMES), count))]
