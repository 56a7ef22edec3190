"""The name of a pile, and what can be said of one."""

from __future__ import annotations

from msgspec import Struct

from eventcore._base import limits
from eventcore._base.errors import EventcoreError
from eventcore.game._rules import Rule

_PILES: dict[tuple[str, int | None, int | None], Pile] = {}


class Pile:
    """The name of a pile and the seat that owns it, if any; or one `place` of such a `whole` pile."""

    __slots__ = ("name", "place", "seat", "whole")
    name: str
    seat: int | None
    place: int | None
    whole: Pile

    def __new__(cls, name: str, seat: int | None = None, place: int | None = None) -> Pile:
        # Equal piles are one object, which makes them the cheapest of keys.
        if (known := _PILES.get((name, seat, place))) is not None:
            return known
        pile = super().__new__(cls)
        pile.name, pile.seat, pile.place = name, seat, place
        pile.whole = pile if place is None else Pile(name, seat)
        return _PILES.setdefault((name, seat, place), pile)

    def __reduce__(self) -> tuple[object, ...]:
        return Pile, (self.name, self.seat, self.place)

    def __repr__(self) -> str:
        whole = f"Pile({self.name!r})" if self.seat is None else f"Pile({self.name!r}, {self.seat})"
        return whole if self.place is None else f"{whole}.at({self.place})"

    @classmethod
    def each(cls, name: str) -> tuple[Pile, ...]:
        """One pile of that name for every seat, to be indexed by seat."""
        return tuple(cls(name, seat) for seat in range(limits.SEATS))

    def at(self, place: int) -> Pile:
        """The place of one card, counted from 1, in a pile that `OrderedPiles` keeps in order."""
        return Pile(self.name, self.seat, place)

    def describe(self, names: tuple[str, ...]) -> str:
        """The pile in words for a message, given the names of the seats."""
        whole = f"the {self.name}" if self.seat is None else f"{names[self.seat]}'s {self.name}"
        return f"place {self.place} of {whole}" if self.place else whole


class HoldsOnly(Struct, frozen=True):
    """What a move discloses: it is legal, by `rule`, only if the pile holds no cards but these.

    `label` says that in a few words, such as "no spades", for findings to use in place of the cards.

    `check` must still refuse the move if it can see such a card, and is given a state without this knowledge,
    as the player may have cheated. `Match.state`, pictures and the search bot have it, from at least the last
    256 entries, until a judge lets the move stand or a later card contradicts it.
    """

    pile: Pile
    cards: tuple[str, ...]
    rule: Rule
    label: str | None = None


class NoSuchCard(EventcoreError, LookupError):
    """By counting, the pile cannot hold that card."""

    def __init__(self, pile: Pile, card: str | None) -> None:
        super().__init__(pile, card)
        self.pile = pile
        self.card = card
