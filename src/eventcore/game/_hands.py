"""The cards that a seat shows, whatever the game calls its hand and however it keeps it."""

from collections import Counter
from collections.abc import Sequence

from eventcore.game._pile import NoSuchCard, Pile
from eventcore.game._piles import Piles
from eventcore.game._places import flat_of, parts_of_pile


def hand_of(cards: Piles | None, seat: int) -> tuple[Pile, ...]:
    """The flat piles from which a seat can show a card: its "hand", or all its own if it has no such pile."""
    if cards is None:
        return ()
    if (hand := Pile("hand", seat)) in cards:
        return parts_of_pile(cards, hand)
    return tuple(pile for pile in flat_of(cards) if pile.seat == seat)


def showing(flat: Piles, hand: Sequence[Pile], cards: Sequence[str]) -> Piles:
    """Takes note that those piles hold these cards between them. Raises NoSuchCard if they cannot.

    A card stays unseen if it may lie in any of several.
    """
    if len(hand) == 1 or not flat.followed:
        return flat.show(hand[0], cards)
    new = list((Counter(cards) - Counter(card for pile in hand for card in flat[pile] if card)).elements())
    unseen = [pile for pile in hand if None in flat[pile]]
    if len(unseen) == 1:
        return flat.show(unseen[0], (*flat[unseen[0]], *new))
    # It is not known which pile has which, so only count: each needs an unseen copy, and room in the hand.
    copies = Counter(card for piles, pool in flat.unseen() if {*piles} & {*unseen} for card in pool)
    room = sum(flat[pile].count(None) for pile in unseen)
    if impossible := [*(Counter(new) - copies), *new[room:]]:
        raise NoSuchCard(hand[0].whole, impossible[0])
    return flat
