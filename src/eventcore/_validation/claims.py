"""Judges `shows` and `check` claims by counting."""

from collections import Counter
from typing import Any

from eventcore._base.text import listing, spell
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Shows
from eventcore._log.replay import shown
from eventcore.game import NoSuchCard, Pile
from eventcore.game._defaults import piles_of
from eventcore.game._unfollowed import follows_cards


def why_false(context: MatchContext, state: Any, claim: Shows | Check) -> str | None:
    """Why the claim cannot be true in this state, if it cannot."""
    name = context.names[claim.seat]
    if isinstance(claim, Shows):
        try:
            shown(state, claim)
        except NoSuchCard as error:
            cards = piles_of(state)
            if cards is not None and error.pile in cards and cards.size(error.pile) < len(claim.cards):
                return f"{name} shows {listing(claim.cards)}, but holds only {cards.size(error.pile)}."
            which = "so many of" if claim.cards.count(error.card) > 1 else "the"
            return f"{name} shows {listing(claim.cards)}, but that hand cannot hold {which} {error.card}."
        return None
    actual = context.variant.standings(state, claim.seat).get(claim.fact)
    if isinstance(actual, list) and isinstance(claim.value, tuple):
        holds = not follows_cards(state) or (
            len(actual) == len(claim.value) and _may_hold(state, claim, actual)
        )
    else:
        holds = actual is None or (type(actual) is type(claim.value) and actual == claim.value)
    if holds:
        return None
    return f"{name}'s {claim.fact}: {spell(claim.value)} is claimed, but the game gives {spell(actual)}."


def claimed_pile(state: Any, claim: Shows | Check) -> tuple[Pile, tuple[str, ...]] | None:
    """The pile that a claim is about and the cards that it puts there, if it is about one."""
    cards = piles_of(state)
    if isinstance(claim, Shows):
        return Pile("hand", claim.seat), claim.cards
    pile = Pile(claim.fact, claim.seat)
    if cards is None or pile not in cards or not isinstance(claim.value, tuple):
        return None
    return pile, tuple(card for card in claim.value if card is not None)


def _may_hold(state: Any, claim: Check, actual: list[str | None]) -> bool:
    if about := claimed_pile(state, claim):
        try:
            state.cards.show(*about)
        except NoSuchCard:
            return False
        return True
    claimed = Counter(claim.value if isinstance(claim.value, tuple) else ())
    del claimed[None]
    return (claimed - Counter(actual)).total() <= actual.count(None)
