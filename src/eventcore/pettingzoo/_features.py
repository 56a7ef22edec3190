"""A view as named numbers from -1 to 1. A set-up gives the same names, in the same order, in any position."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from eventcore._match import Match, log_of
from eventcore.game import Pile
from eventcore.game._defaults import piles_of
from eventcore.game._places import flat_of

Feature = tuple[str, float]


def features(view: Match, seat_features: Callable[[Match, int], Mapping[str, float]]) -> Iterator[Feature]:
    """The viewer comes first, as "+0", and then the other players in order, so one policy fits any seat."""
    players, own = len(view.players), view.players.index(str(view.viewer))
    order = [*range(own, players), *range(own), *range(players, len(view.names))]
    yield from ((f"seat {seat}", seat == own) for seat in range(players))
    for away, seat in enumerate(order):
        yield f"+{away} to move", view.names[seat] in view.to_move
        yield from ((f"+{away} {name}", value) for name, value in seat_features(view, seat).items())
    yield from _cards(view, order)


def default_features(view: Match, seat: int) -> dict[str, float]:
    """The seat's standings and the state's own numbers, for a game that chooses no features itself."""
    variant = log_of(view).context.variant
    facts = {name: getattr(view.state, name) for name in view.state.__struct_fields__}
    opening = {name: getattr(variant.initial, name) for name in facts}
    facts |= variant.standings(view.state, seat)
    opening |= variant.standings(variant.initial, seat)
    found: dict[str, float] = {}
    for name, first in opening.items():
        value = facts.get(name)
        if isinstance(first, bool):
            found[name] = bool(value)
        elif isinstance(first, int | None):
            found[name] = value / (abs(value) + 10) if isinstance(value, int) else 0.0
            found[f"{name} is known"] = value is not None
        elif isinstance(first, str):
            words = (word for names in variant.names.values() if first in names for word in names)
            found |= {f"{name} {word}": value == word for word in words}
    if view.game.progress:
        found["progress"] = view.game.progress(view.state, seat)
    return found


def _cards(view: Match, order: list[int]) -> Iterator[Feature]:
    """For each pile and card: the share of its copies seen there, and the share to be expected unseen."""
    if (piles := piles_of(view.state)) is None:
        return
    cards, undealt = flat_of(piles), flat_of(log_of(view).context.variant.initial.cards)
    copies = Counter(card for pile in undealt for card in undealt[pile])
    pools = {pile: Counter(unseen) for group, unseen in cards.unseen() for pile in group}

    def seats_away(pile: Pile) -> int:
        return -1 if pile.seat is None else order.index(pile.seat)

    # Place 0 of an ordered pile only holds a card while it is on its way in.
    lasting = (pile for pile in cards if pile.place != 0)
    for pile in sorted(lasting, key=lambda pile: (seats_away(pile), pile.name, pile.place or 0)):
        label = pile.name if pile.seat is None else f"+{seats_away(pile)} {pile.name}"
        label += f" {pile.place}" if pile.place else ""
        held, pool = Counter(cards[pile]), pools.get(pile, Counter())
        if held[None]:
            pool = Counter({card: pool[card] for card in piles.candidates(pile)})
        share = held[None] / (pool.total() or 1)
        yield f"{label} size", held.total() / (copies.total() or 1)
        for card in filter(copies.__getitem__, cards.kinds):
            yield f"{label} has {card}", held[card] / copies[card]
            yield f"{label} may have {card}", share * pool[card] / copies[card]
