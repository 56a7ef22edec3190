"""Hands with places, the top of a deck, and peeks."""

import pickle

import pytest

from eventcore import GameError, Match, diff, explain, to_csv, to_record, validate
from eventcore.game import NoSuchCard, OrderedPiles, Pile, SetupError
from eventcore.testing import check_game, position, registered
from tests.games import pry
from tests.games.pry import DECK, HANDS, SPENT

HAND = HANDS[0]


@pytest.fixture(autouse=True)
def known():
    with registered(pry.GAME):
        yield


def piles(hand="", deck="xyz"):
    return OrderedPiles.of({DECK: deck, HAND: hand, SPENT: ""}, places={HAND: 4}, top={DECK: 2})


def record(*lines):
    """These are the lines from 3 on."""
    return "\n".join(["game: pry", "players: Red, Blue", *lines]).encode()


def found(*lines):
    return [(finding.line, finding.rule) for finding in validate(record(*lines)).findings]


def played(*moves):
    """Red holds an ace and a king, and Blue a ten and a jack, in that order."""
    match = Match.new(
        "pry", ["Red", "Blue"], seed="pry", position=["Red hand ace king", "Blue hand ten jack"]
    )
    for move in moves:
        match = match.play(match.turn, f"do {move}")
    return match


def test_the_game_keeps_the_interface():
    assert check_game(pry.GAME, games=4).unused == ()


@pytest.mark.parametrize(
    ("card", "source", "target", "hand"),
    [
        ("x", DECK, HAND, "cabx"),
        ("x", DECK, HAND.at(2), "cxab"),
        ("a", HAND.at(2), SPENT, "cb"),
        (None, HAND.at(1), SPENT, "ab"),
        (None, HAND.at(3), HAND.at(1), "bca"),
        (None, HAND.at(1), HAND, "abc"),
    ],
)
def test_a_card_that_leaves_closes_its_gap_and_one_that_comes_pushes_the_others_on(
    card, source, target, hand
):
    assert piles("cab").move(card, source, target)[HAND] == tuple(hand)


@pytest.mark.parametrize(("card", "place"), [("a", 1), (None, 3), (None, 9), ("c", 0)])
def test_a_place_gives_only_the_card_that_is_there(card, place):
    with pytest.raises(NoSuchCard):
        piles("ca").move(card, HAND.at(place), SPENT)


def test_a_slip_in_the_rules_is_told_to_the_author():
    with pytest.raises(GameError, match=r"from `\.at\(place\)`"):
        piles("ab").move("a", HAND, SPENT)
    with pytest.raises(GameError, match="4 of 4 places are filled"):
        piles("abcd").move("x", DECK, HAND)
    with pytest.raises(GameError, match="1 of 4 places are filled"):
        piles("a").move("x", DECK, HAND.at(3))
    with pytest.raises(SetupError, match="no room for 5 cards"):
        piles("abcde")


def test_a_deck_gives_its_top_first_until_it_is_shuffled():
    cards = piles("ab").move(None, HAND.at(1), DECK.at(1)).move(None, HAND.at(1), DECK.at(1))
    assert (cards[DECK], cards.size(DECK)) == (tuple("baxyz"), 5)
    assert cards.move(None, DECK, HAND)[HAND] == ("b",)
    with pytest.raises(NoSuchCard):
        cards.move("x", DECK, HAND)
    assert cards.move_all(DECK, DECK).move("x", DECK, HAND)[DECK] == tuple("abyz")


def test_a_whole_hand_goes_onto_a_deck_in_its_order():
    assert piles("ba").move_all(HAND, DECK.at(1))[DECK] == tuple("baxyz")
    assert piles("ba").move_all(HAND, SPENT)[SPENT] == tuple("ab")


def test_places_count_as_their_pile_and_survive_a_pickle():
    cards = piles("a").move(None, DECK, HAND)
    assert list(cards) == [DECK, HAND, SPENT]
    assert cards.unseen() == [((DECK, HAND), tuple("xyz"))]
    assert (cards.candidates(HAND), cards.candidates(HAND.at(2))) == (tuple("axyz"), tuple("xyz"))
    assert pickle.loads(pickle.dumps(cards)) == cards
    assert pickle.loads(pickle.dumps(HAND.at(2))) is Pile("hand", 0, 2)


def test_a_position_gives_a_hand_in_its_order():
    assert played().standings()["Blue"]["hand"] == ["ten", "jack"]
    assert Match.loads(to_record(played())).state == played().state
    assert position("pry", ["Red", "Blue"], cards={HAND: ["ten", "ace"]}).state.cards[HAND] == ("ten", "ace")


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("Red shows ace ten", True),
        ("Red shows ace", True),
        ("Red shows ace king", False),
        ("Red shows ten ten", False),
        ("check Red hand ten ace", True),
        ("check Red hand ? ace", True),
        ("check Red hand ace ten", False),
        ("check Red hand ten", False),
    ],
)
@pytest.mark.parametrize("dealt", ["ten ace", "ten ?"])
def test_shows_is_about_any_place_and_check_about_each_in_order(dealt, claim, holds):
    assert found(f"Red draws {dealt}", claim) == ([] if holds else [(4, "core/claim")])


def test_a_card_that_was_shown_is_at_one_of_the_places():
    lines = ("Red shows queen", "Red do play 1", "Red reveals ace", "Blue do shuffle 0", "Red do play 1")
    assert found(*lines, "Red reveals queen") == []
    assert found(*lines, "Red reveals ten") == [(8, "core/draw")]


def test_the_order_of_a_deal_matters_where_cards_have_places():
    assert not diff(record("Red draws ace ten"), record("Red draws ten ace"), with_secrets=True).same


def test_only_the_peeker_sees_a_peek():
    match = played("shuffle 0", "play 1", "shuffle 0", "draw 0", "peek 2")
    drawn = match.state.cards[HANDS[1]][1]
    assert [match.view(name).state.cards[HANDS[1]][1] for name in ("Red", "Blue", None)] == [
        drawn,
        drawn,
        None,
    ]


@pytest.mark.parametrize(("move", "shown"), [("peek 2", 1), ("spy 0", 2)])
def test_a_players_record_keeps_what_they_were_shown(move, shown):
    match = Match.new("pry", ["Red", "Blue"], seed="pry").play("Red", f"do {move}")
    view, line = match.view("Red"), f"Red sees {' '.join(match.state.cards[HANDS[1]][-shown:])}"
    assert line in to_record(view)
    assert "sees" not in to_record(match.view(None))
    assert Match.loads(to_record(view)).state == Match.loads(to_csv(view)).state == view.state


def test_a_peek_may_be_left_out_or_put_in_everyday_words_and_must_be_true():
    assert found("Red do peek 1") == found("Red do peek 1", "Red sees ?") == []
    assert Match.loads(record("Red do peek 2", "Red saw a ten")).state.cards[HANDS[1]] == (None, "ten")
    assert found("Blue draws ace ten", "Red do peek 1", "Red sees ten") == [(5, "core/draw")]
    assert found("Red draws ten ace", "Red do peek 1", "Red sees ten") == [(5, "core/draw")]
    assert found("Red do peek 1", "Blue sees ten") == [(4, "file/unreadable")]


def test_a_peek_of_a_move_that_was_not_played_is_kept_for_the_peeker_alone():
    whole = validate(record("Red do peek 3", "Red sees ten")).whole
    seen = {name: whole.view(name).entry(1).written.outcomes[0] for name in ("Red", "Blue")}
    assert [(each.value, each.peek) for each in seen.values()] == [("ten", True), (None, True)]
    assert "Red sees ten" in to_record(Match.loads(whole.dumps(), verify=False))


def test_whoever_looked_at_the_top_knows_what_the_next_player_draws():
    match = played("shuffle 0", "play 1", "look 0", "draw 0")
    (looked, _), (drew, _) = match.entry(3).events, match.entry(4).events
    assert looked.card == drew.card == match.view("Red").state.cards[HANDS[1]][1]
    assert match.view(None).state.cards[HANDS[1]][1] is None
    assert found("Red do look 0", "Red draws ten", "Blue do look 0", "Blue draws ace") == [(6, "core/draw")]


def test_explain_says_who_has_seen_a_part_of_a_hand():
    match = (
        Match.new("pry", ["Red", "Blue", "Green"], seed="pry")
        .play("Red", "do peek 1")
        .play("Blue", "do shuffle 0")
    )
    assert explain(match, 1).consequences[0].seen_by == ("Red",)
    hands = {
        each.player: (each.seen_by, each.seen_in_part_by, each.by_nobody_else)
        for each in explain(match).holdings
    }
    assert hands["Blue"] == (("Blue",), ("Red",), True)
    assert hands["Green"] == (("Green",), (), True)
    (own,) = (each for each in explain(match, viewer="Blue").holdings if each.player == "Blue")
    assert (own.seen_by, own.by_nobody_else) == (("Blue",), False)
