"""Builds the state that a header's starting position describes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from eventcore._base.errors import SetupError, UnreadableMove
from eventcore._base.text import quote
from eventcore._log.facts import check_facts, why_unplayable, with_facts
from eventcore._log.header import Stated
from eventcore._log.variant import Variant
from eventcore.game import Pile, Piles, Terms
from eventcore.game._defaults import piles_of
from eventcore.game._places import refilled
from eventcore.game._unfollowed import losing_track


def with_every_pile(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> list[Stated]:
    """The position, and the piles that it leaves out but needs for its cards to be followed."""
    cards = piles_of(_arranged_state(variant, terms, stated))
    return [
        *stated,
        *(
            Stated(seat=pile.seat, fact=pile.name, value=tuple(map(str, cards[pile])))
            for pile in piles_left_out(variant, stated)
            if cards
        ),
    ]


def starting_state(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> Any:
    """The state before the deal. Raises SetupError."""
    state = _arranged_state(variant, terms, stated)
    return losing_track(state, remember=False) if piles_left_out(variant, stated) else state


def piles_left_out(variant: Variant, stated: Sequence[Stated]) -> list[Pile]:
    """Those that the position would have to give for its cards to be followed."""
    game, given = variant.game, {(each.fact, each.seat) for each in stated}
    needed = game.position_piles(variant.initial) if game.position_piles else piles_of(variant.initial) or ()
    return [pile for pile in needed if (pile.name, pile.seat) not in given]


def _arranged_state(variant: Variant, terms: Terms, stated: Sequence[Stated]) -> Any:
    state, piles = variant.initial, {(pile.name, pile.seat): pile for pile in piles_of(variant.initial) or ()}
    if not stated or len({(each.fact, each.seat) for each in stated}) < len(stated):
        raise SetupError("A position gives each fact and pile once, and at least one.")
    facts: dict[int, dict[str, Any]] = {}
    contents: dict[Pile, Sequence[str]] = {}
    try:
        for each in stated:
            if isinstance(each.value, tuple) and (each.fact, each.seat) in piles:
                variant.check_name("card", each.value)
                contents[piles[each.fact, each.seat]] = each.value
            elif each.seat is None:
                raise UnreadableMove(f"There is no pile {quote(each.fact)}.")
            else:
                check_facts(variant, terms, each.seat, {each.fact: each.value})
                facts.setdefault(each.seat, {})[each.fact] = each.value
    except UnreadableMove as error:
        raise SetupError(f"The position: {error}") from None
    for seat, own in facts.items():
        state = with_facts(variant.game, state, seat, own)
    if contents:
        state = replace(state, cards=_with_contents(state.cards, contents, terms.names))
    if cause := why_unplayable(variant.game, variant.initial, state):
        raise SetupError(cause)
    return state


def _with_contents(cards: Piles, contents: Mapping[Pile, Sequence[str]], names: tuple[str, ...]) -> Piles:
    """Cards that have places keep the order in which they are given, or else the one that they had."""
    before = {pile: [*map(str, cards[pile])] for pile in cards}
    counts = {pile: Counter(held) for pile, held in contents.items()}
    moved = _with_cards_moved(Piles.of(before, kinds=cards.kinds), counts, names)
    after = {
        pile: held if sorted(held) == [*moved[pile]] else [*map(str, moved[pile])]
        for pile, held in {**before, **contents}.items()
    }
    return refilled(cards, after)


def _with_cards_moved(cards: Piles, contents: Mapping[Pile, Counter[str]], names: tuple[str, ...]) -> Piles:
    """Moves cards until the piles hold those contents, and never from one seat to another.

    A card comes from the seat's own piles if it can, and else from a common one. One that is left over goes
    to the first common pile that begins empty, such as a discard pile or the box.
    """

    def spare(pile: Pile) -> Counter[str]:
        return Counter(map(str, cards[pile])) - contents.get(pile, Counter())

    spill = next((p for p in cards if p.seat is None and not cards.size(p) and p not in contents), None)
    # The seats choose first, as they can take from fewer piles.
    for target in sorted(contents, key=lambda pile: pile.seat is None):
        near = [pile for pile in cards if target.seat in (None, pile.seat) or pile.seat is None]
        near.sort(key=lambda pile: (pile.seat != target.seat, pile not in contents))
        for card in (contents[target] - Counter(map(str, cards[target]))).elements():
            source = next((pile for pile in near if pile != target and spare(pile)[card]), None)
            if source is None:
                raise SetupError(f"The position has more copies of {quote(card)} than the game can give it.")
            cards = cards.move(card, source, target)
    for source in contents:
        for card in spare(source).elements():
            if spill is None:
                raise SetupError(
                    f"The position has no place for a {quote(card)} of {source.describe(names)}."
                )
            cards = cards.move(card, source, spill)
    return cards
