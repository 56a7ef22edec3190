import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcore.game import NoSuchCard, Pile, Piles

DECK, DISCARD, HAND = Pile("deck"), Pile("discard"), Pile("hand", 0)
PILES = st.sampled_from([DECK, DISCARD, HAND])
CARDS = st.sampled_from(["1", "10", "2", "pop"])


def dealt(*deck):
    return Piles.of({DECK: deck, DISCARD: [], HAND: []})


@given(st.lists(CARDS, max_size=70), st.lists(st.tuples(st.none() | CARDS, PILES, PILES), max_size=40))
def test_seen_cards_move_as_they_do_between_lists(deck, moves):
    model = {DECK: list(deck), DISCARD: [], HAND: []}
    cards = Piles.of(model, kinds=["1", "10", "2", "pop"])
    for card, source, target in moves:
        if card is None:
            cards = cards.move_all(source, target)
            moved, model[source] = model[source], []
            model[target] += moved
        elif card in model[source]:
            cards = cards.move(card, source, target)
            model[source].remove(card)
            model[target].append(card)
        else:
            with pytest.raises(NoSuchCard):
                cards.move(card, source, target)
        for pile, held in model.items():
            assert (
                list(cards[pile]) == [cards.card_at(pile, i) for i in range(cards.size(pile))] == sorted(held)
            )
            assert list(cards.candidates(pile)) == [c for c in cards.kinds if cards.may_hold(pile, c)]
            assert list(cards.candidates(pile)) == sorted(set(held))


@given(
    st.lists(CARDS, min_size=1, max_size=20),
    st.lists(st.tuples(st.integers(0, 99), st.booleans(), PILES, PILES)),
)
def test_counting_never_rules_out_what_really_happened(deck, moves):
    real = known = dealt(*deck)
    for index, seen, source, target in moves:
        if real.size(source):
            card = real.card_at(source, index % real.size(source))
            real, known = real.move(card, source, target), known.move(card if seen else None, source, target)
        for pile in real:
            assert known.size(pile) == len(known[pile]) == real.size(pile)
            assert known.show(pile, real[pile])[pile] == real[pile]
    located = [card for pile in known for card in known[pile] if card]
    assert sorted(located + [card for _, cards in known.unseen() for card in cards]) == sorted(deck)


def test_an_unseen_card_may_be_any_that_is_not_accounted_for():
    cards = dealt("1", "2", "2").move(None, DECK, HAND)
    assert (cards[HAND], cards.candidates(HAND)) == ((None,), ("1", "2"))
    cards = cards.move("1", DECK, DISCARD)
    assert cards.candidates(HAND) == ("2",)
    assert cards[HAND] == (None,)
    with pytest.raises(NoSuchCard):
        cards.move("1", HAND, DISCARD)


def test_a_pile_shows_no_more_cards_than_it_has():
    with pytest.raises(NoSuchCard):
        dealt("1", "2", "2").move(None, DECK, HAND).show(HAND, ["2", "2"])


def test_piles_are_values():
    cards = dealt("1", "2").move(None, DECK, HAND)
    copy = pickle.loads(pickle.dumps(cards))
    assert (copy, hash(copy)) == (cards, hash(cards))
    assert cards != dealt("1", "2")


def test_a_pile_may_be_given_as_copies_of_each_card():
    assert Piles.of({DECK: {"1": 2, "2": 1}})[DECK] == ("1", "1", "2")
