"""Judges `shows` and `check` claims by counting."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from eventcore._base.text import listing, spell
from eventcore._log.context import MatchContext
from eventcore._log.entries import Check, Shows
from eventcore._log.fold import shown
from eventcore.game import NoSuchCard, Pile
from eventcore.game._defaults import piles_of
from eventcore.game._places import flat_of, hand_of
from eventcore.game._unfollowed import follows_cards


def why_false(context: MatchContext, state: Any, claim: Shows | Check) -> str | None:
    """Why the claim cannot be true in this state, if it cannot."""
    name = context.names[claim.seat]
    if isinstance(claim, Shows):
        return _why_not_shown(context, state, claim)
    actual = context.variant.standings(state, claim.seat).get(claim.fact)
    if isinstance(actual, list) and isinstance(claim.value, tuple):
        holds = not follows_cards(state) or (
            len(actual) == len(claim.value) and _may_hold(state, claim, claim.value, actual)
        )
    else:
        holds = actual is None or (type(actual) is type(claim.value) and actual == claim.value)
    if holds:
        return None
    return f"{name}'s {claim.fact}: {spell(claim.value)} is claimed, but the game gives {spell(actual)}."


def claimed_pile(state: Any, claim: Shows | Check) -> Pile | None:
    """The pile that a claim is about, if it is about one. A seat may have several that serve as its hand."""
    if isinstance(claim, Shows):
        return Pile("hand", claim.seat)
    cards, pile = piles_of(state), Pile(claim.fact, claim.seat)
    return pile if cards is not None and pile in cards and isinstance(claim.value, tuple) else None


def _why_not_shown(context: MatchContext, state: Any, claim: Shows) -> str | None:
    shows = f"{context.names[claim.seat]} shows {listing(claim.cards)}"
    cards = piles_of(state)
    if cards is None or not (hand := hand_of(cards, claim.seat)):
        # The game keeps the seat's cards in some other way, so only its standings can tell.
        lists = [
            each for each in context.variant.standings(state, claim.seat).values() if isinstance(each, list)
        ]
        held = [card for each in lists for card in each]
        fits = _fit_into(claim.cards, held) if lists else cards is not None
        return None if fits else f"{shows}, but cannot hold that."
    try:
        shown(state, claim)
    except NoSuchCard as error:
        if (size := sum(map(flat_of(cards).size, hand))) < len(claim.cards):
            return f"{shows}, but holds only {size}."
        which = "so many of" if claim.cards.count(error.card) > 1 else "the"
        return f"{shows}, but that hand cannot hold {which} {error.card}."
    return None


def _may_hold(state: Any, claim: Check, claimed: Sequence[str | None], actual: list[str | None]) -> bool:
    if (pile := claimed_pile(state, claim)) is None:
        return _fit_into(claimed, actual)
    try:
        state.cards.show(pile, claimed)
    except NoSuchCard:
        return False
    return True


def _fit_into(claimed: Sequence[str | None], actual: list[str | None]) -> bool:
    return (Counter(filter(None, claimed)) - Counter(filter(None, actual))).total() <= actual.count(None)
