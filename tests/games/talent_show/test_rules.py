"""Costs: 1+ 4, 6 6, 7 9, 8 12, 9 7 and 20 20. Icons: coins at 5 (2), 15 (3), 25 (3), 35 (4) and 40 (5);
removals at 10, 20 and 30."""

import pytest

from eventcore import Match, SetupError, UnreadableMove
from eventcore.games.talent_show import GAME
from eventcore.games.talent_show import events as e
from eventcore.games.talent_show.state import BOX, DECKS, DISCARDS, HANDS, MARKET, STAGES
from eventcore.testing import given, position
from tests.games.faults import written_down
from tests.support import COLOURS

RED, BLUE, GREEN, YELLOW = range(4)
OLAF = 2


def show(*seats, olaf=None, market=None, points=None, coins=None, meeple=RED, components=None, **options):
    """A round begins. A seat's cards are "hand / deck / discard", and Olaf's are "deck / discard"."""
    cards = {} if market is None else {MARKET: market.split()}
    for seat, text in enumerate(seats if olaf is None else (*seats, f"/ {olaf}")):
        for piles, held in zip((HANDS, DECKS, DISCARDS), f"{text}//".split("/"), strict=False):
            cards[piles[seat]] = held.split()
    nothing = (0,) * max(len(seats), 3)
    state = {"points": points or nothing, "coins": coins or nothing, "meeple": meeple, "turn": meeple}
    return position(
        GAME, COLOURS[: len(seats)], options=options, components=components, cards=cards, state=state
    )


def play(match, *turns):
    """Each turn is made by whoever is asked; the outcomes of chance follow a colon."""
    scenario = given(match)
    for turn in turns:
        move, _, outcomes = turn.partition(":")
        scenario = scenario.when(scenario.match.turn, move, outcomes=outcomes.split())
    return scenario


def after(match, *turns):
    return play(match, *turns).then(...).match


def fact(match, name):
    return [facts[name] for facts in match.standings().values()]


def moves(match):
    return [match.format_move(move) for move in match.legal_moves()]


def spending(coins, **setup):
    """Red has scored 5. Blue is asked to spend, with that many coins, one of which it has just earned."""
    return after(show("5", "1", "2", coins=(0, coins - 1, 0), **setup), "5", "1", "2", "score")


def reward(red, card, others=(0, 0), **setup):
    """On Snoopy's side, Red has won the round with that card, from that space."""
    setup = {"board": "snoopy", "points": (red, *others), **setup}
    return after(show(card, "1", "1", **setup), card.split()[0], "1", "1")


# Set-up


@pytest.mark.parametrize("players", [3, 4])
def test_each_player_draws_three_of_the_starting_cards_and_has_no_points_or_coins(players):
    match = Match.new(GAME, COLOURS[:players], seed="test")
    assert [(type(event), event.seat) for event in match.entry(0).events] == [
        (e.Dealt, seat) for seat in range(players) for _ in range(3)
    ]
    beginning = {"points": 0, "coins": 0, "hand": [None] * 3, "discard": []}
    assert match.view(None).standings() == dict.fromkeys(COLOURS[:players], beginning)
    cards = match.state.cards
    assert all(sorted(cards[HANDS[s]] + cards[DECKS[s]]) == list("12345") for s in range(players))
    assert (match.turn, match.state.meeple, match.winners) == ("Red", RED, ())
    assert (cards.size(MARKET), cards[BOX]) == (29, ())


def test_beside_two_players_olaf_joins_with_five_performers_from_the_market():
    match = Match.new(GAME, COLOURS[:2], seed="test")
    cards = match.state.cards
    assert (match.names, cards.size(HANDS[OLAF])) == (("Red", "Blue", "Olaf"), 0)
    assert sorted(cards[DECKS[OLAF]]) == sorted([*"123456789", "1+"])
    left = {card: cards[MARKET].count(card) for card in cards[MARKET]}
    assert left == {"1+": 4, "6": 5, "7": 5, "8": 4, "9": 4, "20": 2}


def test_a_player_may_be_named_olaf_only_when_he_does_not_play():
    with pytest.raises(SetupError, match="Olaf"):
        Match.new(GAME, ["Red", "olaf"])
    assert Match.new(GAME, ["Olaf", "Red", "Blue"]).turn == "Olaf"


def test_with_fewer_than_three_starting_cards_a_player_draws_them_all():
    components = {"starting": ["1", "1"], "olaf": [], "cards": {"1": {"value": 1}}}
    assert fact(Match.new(GAME, COLOURS[:3], components=components), "hand") == [["1", "1"]] * 3


# Perform


def test_each_performs_one_card_clockwise_from_the_meeple():
    match = show("1", "2", "3 3 5", "4", meeple=GREEN)
    assert moves(match) == ["3", "5"]
    play(match, "3").then(e.Performed(GREEN, "3"), e.Asked(YELLOW, "perform"))
    play(match, "3", "4").then(e.Performed(YELLOW, "4"), e.Asked(RED, "perform"))
    assert after(match, "3").state.cards[STAGES[GREEN]] == ("3",)
    assert fact(after(match, "3"), "hand")[GREEN] == ["3", "5"]


def test_a_card_is_performed_from_the_hand():
    play(show("1 / 2 / 2", "2", "2"), "2").then_refused("talent-show/hand", card="2")


def test_a_player_with_no_card_is_skipped_earns_nothing_and_still_spends():
    match = show("5", "", "2")
    play(match, "5").then(e.Performed(RED, "5"), e.Asked(GREEN, "perform"))
    play(match, "5", "2", "score").then(
        e.Scored(RED, 5), e.Discarded(GREEN, "2"), e.Earned(GREEN, 2), e.Asked(BLUE, "spend")
    )


def test_a_1_plus_adds_the_top_card_of_its_owners_deck():
    match = show("1+ / 4 2", "4", "3")
    play(match, "1+: 4").then(e.Performed(RED, "1+"), e.Revealed(RED, "4"), e.Asked(BLUE, "perform"))
    won = play(match, "1+: 4", "4", "3").then(..., e.WonRound(RED, 5), ...).match
    assert fact(won, "discard")[RED] == ["1+", "4"]
    assert fact(after(won, "score"), "points") == [5, 0, 0]


def test_the_last_performers_reveal_counts_too():
    play(show("4", "4", "1+ / 4"), "4", "4", "1+: 4").then(..., e.WonRound(GREEN, 5), ...)
    play(show("4", "4", olaf="1+ 4", olaf_seat="last"), "4", "4: 1+ 4").then(..., e.WonRound(OLAF, 5), ...)


def test_the_starting_1_reveals_nothing():
    play(show("1 / 4", "4", "3"), "1").then(e.Performed(RED, "1"), e.Asked(BLUE, "perform"))


def test_a_revealed_1_plus_reveals_again():
    turn = play(show("1+ / 1+ 1+ 3 5", "1", "1"), "1+: 1+ 1+ 3", "1", "1")
    assert turn.then(..., e.WonRound(RED, 6), ...).match.state.cards[DECKS[RED]] == ("5",)


def test_a_reveal_that_finds_the_deck_empty_reshuffles_the_discard_pile():
    turn = play(show("1", "1+ / / 2 5", "1"), "1", "1+: 5")
    cards = turn.then(
        e.Performed(BLUE, "1+"), e.Reshuffled(BLUE), e.Revealed(BLUE, "5"), ...
    ).match.state.cards
    assert (cards[DECKS[BLUE]], cards[DISCARDS[BLUE]]) == (("2",), ())


def test_a_chain_that_empties_deck_and_discard_stands_at_its_sum():
    match = show("1+ / 1+ / 1+", "2", "2")
    revealed = e.Revealed(RED, "1+")
    play(match, "1+: 1+ 1+").then(
        e.Performed(RED, "1+"), revealed, e.Reshuffled(RED), revealed, e.Asked(BLUE, "perform")
    )
    play(match, "1+: 1+ 1+", "2", "2").then(..., e.WonRound(RED, 3), ...)


# Reward


def test_the_highest_total_wins_takes_the_meeple_and_puts_its_cards_away_first():
    turn = play(show("3", "5", "4"), "3", "5", "4")
    turn.then(e.Performed(GREEN, "4"), e.WonRound(BLUE, 5), e.Discarded(BLUE, "5"), e.Asked(BLUE, "reward"))
    assert (turn.match.state.meeple, fact(turn.match, "discard")) == (BLUE, [[], ["5"], []])


@pytest.mark.parametrize(("meeple", "winner"), [(RED, "Green"), (BLUE, "Red"), (GREEN, "Blue")])
def test_on_a_tie_the_later_player_wins(meeple, winner):
    assert after(show("4", "4", "4", meeple=meeple), "4", "4", "4").turn == winner


def test_the_winner_scores_or_removes_and_may_not_pass():
    match = after(show("5 / / 2 2", "1", "1"), "5", "1", "1")
    assert moves(match) == ["score", "remove 2", "remove 5"]
    play(match, "pass").then_refused("talent-show/phase")


def test_scoring_moves_the_marker_by_the_total():
    assert fact(after(show("1", "5", "1", points=(3, 7, 9)), "1", "5", "1", "score"), "points") == [3, 12, 9]


def test_the_winner_may_remove_the_card_just_played_and_then_scores_nothing():
    match = play(show("5 / / 2", "1", "1"), "5", "1", "1", "remove 5").then(e.Removed(RED, "5"), ...).match
    assert (fact(match, "discard")[RED], match.state.cards[BOX]) == (["2"], ("5",))
    assert (fact(match, "points"), fact(match, "coins"), match.turn) == ([0, 0, 0], [0, 1, 1], "Blue")


@pytest.mark.parametrize("card", ["2", "3", "4"])
def test_only_a_card_of_ones_own_discard_pile_can_be_removed(card):
    turn = play(show("5 2 / 3", "1 / / 4", "1"), "5", "1", "1", f"remove {card}")
    turn.then_refused("talent-show/remove", card=card)


def test_a_trash_card_counts_in_full_and_leaves_the_game_whether_or_not_it_won():
    match = after(show("20", "9", "1"), "20", "9", "1")
    assert moves(match) == ["score"]
    match = play(match, "score").then(e.Scored(RED, 20), e.Trashed(BLUE, "9"), e.Earned(BLUE, 9), ...).match
    assert (match.state.cards[BOX], fact(match, "discard")) == (("20", "9"), [[], [], ["1"]])


@pytest.mark.parametrize(("option", "fate"), [("removed", e.Trashed), ("discarded", e.Discarded)])
def test_the_option_decides_what_becomes_of_a_revealed_trash_card(option, fate):
    turn = play(show("1+ / 9", "9", "1", revealed_trash=option), "1+: 9", "9", "1")
    turn.then(..., e.WonRound(RED, 10), e.Discarded(RED, "1+"), fate(RED, "9"), e.Asked(RED, "reward"))
    play(turn.match, "score").then(..., e.Trashed(BLUE, "9"), ...)


# Coins and spending


def test_the_others_put_their_cards_away_and_gain_their_totals_from_the_winners_left():
    turn = play(show("1+ / 2", "5", "4", coins=(1, 1, 1)), "1+: 2", "5", "4", "score").then(
        e.Scored(BLUE, 5),
        *(e.Discarded(GREEN, "4"), e.Earned(GREEN, 4)),
        *(e.Discarded(RED, "1+"), e.Discarded(RED, "2"), e.Earned(RED, 3)),
        e.Asked(GREEN, "spend"),
    )
    assert fact(turn.match, "coins") == [4, 1, 5]


def test_all_but_the_winner_spend_clockwise_from_the_winners_left():
    match, spenders = after(show("1 1", "1 1", "5 1", "1 1"), "1", "1", "5", "1", "score"), []
    while moves(match) == ["pass"]:
        spenders.append(match.turn)
        match = play(match, "pass").then(e.Passed(COLOURS.index(match.turn)), ...).match
    assert (spenders, match.turn, moves(match)) == (["Yellow", "Red", "Blue"], "Green", ["1", "5"])


@pytest.mark.parametrize(
    ("coins", "choices"),
    [
        (3, "pass"),
        (4, "recruit 1+, pass"),
        (5, "recruit 1+, step, pass"),
        (19, "recruit 1+, recruit 6, recruit 7, recruit 8, recruit 9, step, pass"),
    ],
)
def test_a_player_may_do_what_the_coins_pay_for(coins, choices):
    assert moves(spending(coins)) == choices.split(", ")


@pytest.mark.parametrize(("card", "cost"), [("1+", 4), ("6", 6), ("7", 9), ("8", 12), ("9", 7), ("20", 20)])
def test_a_performer_is_paid_for_in_full(card, cost):
    play(spending(cost), f"recruit {card}").then(e.Recruited(BLUE, card, cost), e.Asked(GREEN, "spend"))
    short = play(spending(cost - 1), f"recruit {card}")
    short.then_refused("talent-show/cost", card=card, cost=cost, coins=cost - 1)


def test_a_recruit_goes_from_the_market_to_the_discard_pile():
    match = after(spending(10, market="6 6 7"), "recruit 6")
    assert (fact(match, "coins")[BLUE], fact(match, "discard")[BLUE]) == (4, ["1", "6"])
    assert match.state.cards[MARKET] == ("6", "7")


def test_a_performer_that_costs_nothing_is_free():
    cards = {"1": {"value": 1}, "2": {"value": 2, "copies": 1, "cost": 0}, "5": {"value": 5}}
    match = spending(1, components={"starting": ["1"], "olaf": [], "cards": cards})
    play(match, "recruit 2").then(e.Recruited(BLUE, "2", 0), ...)


def test_the_market_is_never_restocked():
    match = after(show("5", "1", "1", coins=(0, 9, 9), market="6"), "5", "1", "1", "score", "recruit 6")
    assert moves(match) == ["step", "pass"]
    play(match, "recruit 6").then_refused("talent-show/market", card="6", why="sold out")


def test_a_starting_card_is_no_performer():
    play(spending(30), "recruit 5").then_refused("talent-show/market", card="5", why="no performer")


def test_five_coins_buy_one_point():
    play(spending(5), "step").then(e.Stepped(BLUE, 1, 5), e.Asked(GREEN, "spend"))
    match = after(spending(12, points=(0, 3, 0)), "step")
    assert (fact(match, "points"), fact(match, "coins")) == ([5, 4, 0], [0, 7, 2])
    play(spending(4), "step").then_refused("talent-show/step", coins=4, cost=5)


def test_coins_above_30_can_be_spent_and_are_lost_at_the_end_of_the_turn():
    play(spending(30), "pass").then(e.Passed(BLUE), e.Asked(GREEN, "spend"))
    capped = play(spending(31), "pass").then(e.Passed(BLUE), e.Capped(BLUE, 1), e.Asked(GREEN, "spend"))
    assert fact(capped.match, "coins")[BLUE] == 30
    assert fact(after(spending(34), "step"), "coins")[BLUE] == 29
    assert fact(after(spending(37), "recruit 1+"), "coins")[BLUE] == 30


def test_with_the_cap_on_gain_they_are_lost_before_the_spending():
    turn = play(show("5", "4", "2", coins=(0, 29, 28), coin_cap="on_gain"), "5", "4", "2", "score")
    turn.then(..., e.Earned(BLUE, 4), e.Capped(BLUE, 3), e.Discarded(GREEN, "2"), e.Earned(GREEN, 2), ...)
    assert fact(turn.match, "coins") == [0, 30, 30]


# Draw

ROUND = ("1", "5", "1", "score", "pass")


def test_hands_are_filled_to_three_clockwise_from_the_meeple():
    match = show("1 2 3 / 4 5", "5 / 1 2 3 4", "1 2 / 3 4 5")
    play(match, *ROUND, "pass: 1 2 3 4 5 4").then(
        *(e.Passed(RED), e.RoundEnded()),
        *(e.Drew(BLUE, "1"), e.Drew(BLUE, "2"), e.Drew(BLUE, "3")),
        *(e.Drew(GREEN, "4"), e.Drew(GREEN, "5"), e.Drew(RED, "4")),
        e.Asked(BLUE, "perform"),
    )


def test_a_discard_pile_becomes_the_deck_only_when_a_draw_finds_it_empty():
    match = show("1 2 3 / 4", "5 2 / 3 / 4", "1 2 3 4")
    play(match, *ROUND, "pass: 3 5 4").then(
        *(e.Passed(RED), e.RoundEnded()),
        *(e.Drew(BLUE, "3"), e.Reshuffled(BLUE), e.Drew(BLUE, "5"), e.Drew(RED, "4")),
        e.Asked(BLUE, "perform"),
    )


def test_a_player_with_none_left_to_draw_holds_fewer():
    assert fact(after(show("1", "5 2", "1"), *ROUND, "pass: 5 1 1"), "hand") == [["1"], ["2", "5"], ["1"]]


def test_with_draw_when_empty_only_empty_hands_are_filled():
    match = after(show("1 2 / 4", "5 / 1 2 3 4", "1 2 3 / 4", draw="when_empty"), *ROUND, "pass: 1 2 3")
    assert fact(match, "hand") == [["2"], ["1", "2", "3"], ["2", "3"]]


def test_a_new_round_counts_from_nothing():
    match = after(show("1 2", "5 1", "1 1", draw="when_empty"), *ROUND, "pass")
    play(match, "1", "1", "2").then(..., e.WonRound(RED, 2), ...)


# Olaf


def test_olaf_sits_second_and_performs_the_top_card_of_his_deck():
    turn = play(show("3", "4", olaf="2 7"), "3: 7")
    turn.then(e.Performed(RED, "3"), e.OlafPerformed(OLAF, "7"), e.Asked(BLUE, "perform"))


def test_olafs_seat_decides_ties():
    play(show("3", "4", olaf="4"), "3: 4", "4").then(..., e.WonRound(BLUE, 4), ...)
    play(show("3", "4", olaf="4", olaf_seat="last"), "3", "4: 4").then(..., e.WonRound(OLAF, 4), ...)


def test_olaf_scores_his_whole_total_and_both_players_spend():
    turn = play(show("3", "4", olaf="1+ 6", points=(0, 0, 2)), "3: 1+ 6", "4").then(
        *(e.Performed(BLUE, "4"), e.WonRound(OLAF, 7), e.Discarded(OLAF, "1+"), e.Discarded(OLAF, "6")),
        e.Scored(OLAF, 9),
        *(e.Discarded(BLUE, "4"), e.Earned(BLUE, 4), e.Discarded(RED, "3"), e.Earned(RED, 3)),
        e.Asked(BLUE, "spend"),
    )
    assert after(turn.match, "pass").turn == "Red"


def test_with_the_meeple_olaf_opens_the_next_round_and_draws_no_hand():
    match = show("3 1", "4 1", olaf="6", draw="when_empty")
    play(match, "3: 6", "4", "pass", "pass: 6").then(
        e.Passed(RED),
        e.RoundEnded(),
        e.Reshuffled(OLAF),
        e.OlafPerformed(OLAF, "6"),
        e.Asked(BLUE, "perform"),
    )


def test_olaf_gains_nothing_and_never_spends():
    turn = play(show("5", "4", olaf="2"), "5: 2", "4", "score").then(
        e.Scored(RED, 5), e.Discarded(OLAF, "2"), e.Discarded(BLUE, "4"), ..., e.Asked(BLUE, "spend")
    )
    assert turn.match.standings()["Olaf"] == {"points": 0, "coins": 0, "hand": [], "discard": ["2"]}


@pytest.mark.parametrize("option", ["removed", "discarded"])
def test_olafs_first_card_is_played_and_not_revealed(option):
    play(show("3", "4", olaf="9", revealed_trash=option), "3: 9", "4").then(..., e.Trashed(OLAF, "9"), ...)


def test_olaf_without_a_card_is_skipped():
    play(show("3", "4", olaf=""), "3").then(e.Performed(RED, "3"), e.Asked(BLUE, "perform"))


def test_olaf_performs_alone_when_the_players_have_no_cards():
    play(show("9", "", olaf="2"), "9: 2", "score", "pass: 2").then(
        ..., e.OlafPerformed(OLAF, "2"), e.WonRound(OLAF, 2), ..., e.Scored(OLAF, 2), e.Asked(BLUE, "spend")
    )


# Snoopy's side

OTHERS_EARN = (e.Discarded(BLUE, "1"), ...)


def test_woodstocks_side_has_no_icons():
    play(reward(0, "5", board="woodstock"), "score").then(e.Scored(RED, 5), *OTHERS_EARN)


@pytest.mark.parametrize(("start", "icon", "coins"), [(3, 5, 2), (4, 5, 2), (13, 15, 3), (39, 40, 5)])
def test_the_leader_collects_an_icon_reached_or_passed(start, icon, coins):
    turn = play(reward(start, "2"), "score")
    turn.then(e.Scored(RED, start + 2), e.BonusPaid(RED, icon, coins), *OTHERS_EARN)
    assert fact(turn.match, "coins")[RED] == coins


@pytest.mark.parametrize("start", [2, 5])
def test_an_icon_ahead_or_under_the_starting_space_pays_nothing(start):
    play(reward(start, "2"), "score").then(e.Scored(RED, start + 2), *OTHERS_EARN)


@pytest.mark.parametrize(
    ("others", "tied_lead", "coins"),
    [
        ((5, 0), "nobody", 2),
        ((0, 6), "nobody", 0),
        ((0, 6), "all", 2),
        ((7, 0), "all", 0),
        ((0, 5), "all", 2),
    ],
)
def test_the_lead_is_judged_after_the_move_and_the_option_decides_a_tie(others, tied_lead, coins):
    assert fact(after(reward(3, "3", others, tied_lead=tied_lead), "score"), "coins")[RED] == coins


def test_the_lead_is_judged_against_olaf_too():
    match = show("5", "1", olaf="1", board="snoopy", points=(0, 0, 6))
    assert fact(after(match, "5: 1", "1", "score"), "coins")[RED] == 0


def test_olaf_collects_no_icon():
    turn = play(show("1", "1", olaf="8", board="snoopy", points=(0, 0, 4)), "1: 8", "1")
    turn.then(..., e.Scored(OLAF, 12), *OTHERS_EARN)


def test_several_icons_in_one_move_pay_in_track_order():
    turn = play(reward(4, "20 / / 1 2 3"), "score")
    turn.then(e.Scored(RED, 24), e.BonusPaid(RED, 5, 2), e.RemovalOffered(RED, 10))
    assert moves(turn.match) == ["remove 1", "remove 2", "remove 3", "pass"]
    turn = turn.when("Red", "remove 2")
    turn.then(e.BonusRemoved(RED, "2"), e.BonusPaid(RED, 15, 3), e.RemovalOffered(RED, 20))
    match = turn.when("Red", "remove 1").then(e.BonusRemoved(RED, "1"), *OTHERS_EARN).match
    assert (fact(match, "discard")[RED], match.state.cards[BOX]) == (["3"], ("1", "2", "20"))


def test_icons_pay_in_track_order_however_the_file_lists_them():
    components = {**Match.new(GAME, COLOURS).components, "bonuses": {"10": {"coins": 1}, "9": {"coins": 2}}}
    turn = play(reward(8, "2", components=components), "score")
    turn.then(e.Scored(RED, 10), e.BonusPaid(RED, 9, 2), e.BonusPaid(RED, 10, 1), *OTHERS_EARN)


def test_a_removal_may_be_declined():
    turn = play(reward(8, "2"), "score", "pass").then(e.RemovalDeclined(RED), *OTHERS_EARN)
    assert fact(turn.match, "discard")[RED] == ["2"]


def test_a_removal_lapses_without_a_move_if_the_pile_is_empty():
    play(reward(6, "9"), "score").then(e.Scored(RED, 15), e.BonusPaid(RED, 15, 3), *OTHERS_EARN)


def test_a_second_removal_lapses_if_the_first_emptied_the_pile():
    icons = {"9": {"remove": True}, "10": {"remove": True}}
    match = reward(8, "2", components={**Match.new(GAME, COLOURS).components, "bonuses": icons})
    play(match, "score", "remove 2").then(e.BonusRemoved(RED, "2"), *OTHERS_EARN)


def test_a_bought_point_collects_an_icon_and_icons_are_not_used_up():
    match = spending(5, board="snoopy", points=(0, 4, 0), tied_lead="all")
    assert fact(match, "coins")[RED] == 2
    play(match, "step").then(e.Stepped(BLUE, 5, 5), e.BonusPaid(BLUE, 5, 2), e.Asked(GREEN, "spend"))


def test_the_spending_goes_on_after_a_removal_for_a_bought_point():
    turn = play(spending(5, board="snoopy", points=(0, 9, 0)), "step")
    turn.then(e.Stepped(BLUE, 10, 5), e.RemovalOffered(BLUE, 10))
    turn.when("Blue", "remove 1").then(e.BonusRemoved(BLUE, "1"), e.Asked(GREEN, "spend"))


def test_an_icon_passed_from_behind_never_pays_later():
    match = spending(5, board="snoopy", points=(0, 5, 0))
    play(match, "step").then(e.Stepped(BLUE, 6, 5), e.Asked(GREEN, "spend"))


def test_the_winner_is_capped_after_all_bonuses():
    turn = play(reward(33, "8", coins=(29, 0, 0)), "score")
    turn.then(..., e.BonusPaid(RED, 35, 4), e.BonusPaid(RED, 40, 5), e.Capped(RED, 8), *OTHERS_EARN)


def test_the_cap_waits_for_the_answer_to_a_removal():
    turn = play(reward(4, "6", coins=(30, 0, 0)), "score")
    assert fact(turn.match, "coins")[RED] == 32
    turn.when("Red", "pass").then(e.RemovalDeclined(RED), e.Capped(RED, 2), *OTHERS_EARN)


def test_a_spender_is_capped_after_the_bonus_of_a_bought_point():
    turn = play(spending(33, board="snoopy", points=(0, 39, 0)), "step")
    turn.then(e.Stepped(BLUE, 40, 5), e.BonusPaid(BLUE, 40, 5), e.Capped(BLUE, 3), e.Asked(GREEN, "spend"))


def test_the_cap_on_gain_covers_each_bonus():
    play(reward(33, "8", coins=(29, 0, 0), coin_cap="on_gain"), "score").then(
        e.Scored(RED, 41),
        *(e.BonusPaid(RED, 35, 4), e.Capped(RED, 3), e.BonusPaid(RED, 40, 5), e.Capped(RED, 5)),
        *OTHERS_EARN,
    )


# The end


@pytest.mark.parametrize("start", [30, 39])
def test_reaching_50_wins_at_once_the_marker_stops_and_nothing_follows(start):
    match = play(reward(start, "20"), "score").then(e.Scored(RED, 50), e.Won(RED)).match
    assert (match.over, match.winners, fact(match, "coins")) == (True, ("Red",), [0, 0, 0])
    assert [match.state.cards[STAGES[seat]] for seat in range(3)] == [(), ("1",), ("1",)]
    given(match).when("Blue", "pass").then_refused("core/game-over")


def test_49_is_no_win():
    assert after(reward(44, "5"), "score").turn == "Blue"


def test_a_bought_point_wins_and_no_cap_follows():
    turn = play(spending(38, points=(0, 49, 0)), "step").then(e.Stepped(BLUE, 50, 5), e.Won(BLUE))
    assert (turn.match.winners, fact(turn.match, "coins")[BLUE]) == (("Blue",), 33)


def test_olaf_wins_at_50():
    turn = play(show("1", "1", olaf="8", points=(0, 0, 45)), "1: 8", "1")
    assert turn.then(..., e.Scored(OLAF, 50), e.Won(OLAF)).match.winners == ("Olaf",)


def without_cards(coins=(0, 0, 0), last="pass"):
    """Blue has played the last card of the game, and won the meeple with it."""
    return play(show("", "9", "", meeple=BLUE, coins=coins), "9", "score", "pass", last)


def test_in_a_round_without_cards_all_spend_and_the_meeples_holder_last():
    turn = without_cards().then(e.Passed(RED), e.RoundEnded(), e.NobodyPerformed(), e.Asked(GREEN, "spend"))
    turn = turn.when("Green", "pass").then(e.Passed(GREEN), e.Asked(RED, "spend"))
    assert turn.when("Red", "pass").then(e.Passed(RED), e.Asked(BLUE, "spend")).match.state.meeple == BLUE


def test_if_all_pass_in_a_round_without_cards_the_game_ends_with_no_winner():
    turn = play(without_cards((5, 0, 0), last="step").match, "pass", "pass", "pass")
    match = turn.then(e.Passed(BLUE), e.Stalled()).match
    assert (match.over, match.winners) == (True, ())


def test_a_bought_point_keeps_a_game_without_cards_going():
    turn = play(without_cards((5, 0, 0)).match, "pass", "step", "pass")
    turn.then(e.Passed(BLUE), e.RoundEnded(), e.NobodyPerformed(), e.Asked(GREEN, "spend"))


def test_a_recruit_brings_cards_back_into_the_game():
    play(without_cards((6, 0, 0)).match, "pass", "recruit 6", "pass: 6").then(
        e.Passed(BLUE), e.RoundEnded(), e.Reshuffled(RED), e.Drew(RED, "6"), e.Asked(RED, "perform")
    )


# Refusals

PHASES = {
    "perform": (lambda: show("5 / / 2", "1", "1", coins=(9, 0, 0)), {"5"}),
    "reward": (lambda: reward(0, "4 5 / / 2", coins=(9, 0, 0)), {"score", "remove 2"}),
    "bonus": (lambda: after(reward(8, "4 5 / / 2", coins=(9, 0, 0)), "score"), {"remove 2", "pass"}),
    "spend": (lambda: spending(9), {"recruit 6", "step", "pass"}),
}


@pytest.mark.parametrize("phase", PHASES)
def test_each_phase_asks_for_its_own_kinds_of_move(phase):
    reach, asked = PHASES[phase]
    match = reach()
    for move in ("5", "score", "remove 2", "recruit 6", "step", "pass"):
        refusal = match.check(match.turn, move)
        assert (refusal and refusal.rule) == (None if move in asked else "talent-show/phase")


def test_of_two_broken_rules_the_earlier_refuses():
    given(spending(1)).when("Green", "score").then_refused("core/turn-order")
    play(spending(1), "remove 20").then_refused("talent-show/phase")
    play(show("1", "1", "1"), "recruit 5").then_refused("talent-show/phase")
    play(spending(1, market=""), "recruit 20").then_refused("talent-show/market")


def test_a_recruit_without_the_coins_stands_and_leaves_none():
    faults, match = written_down(spending(3), "Blue recruit 20")
    assert (faults, match.turn) == ([("talent-show/cost", True)], "Green")
    assert (fact(match, "coins")[BLUE], fact(match, "discard")[BLUE]) == (0, ["1", "20"])


def test_a_step_without_the_coins_stands_and_leaves_none():
    faults, match = written_down(spending(3), "Blue step")
    assert (faults, match.turn) == ([("talent-show/step", True)], "Green")
    assert (fact(match, "coins")[BLUE], fact(match, "points")[BLUE]) == (0, 1)


@pytest.mark.parametrize(
    ("phase", "line", "rule"),
    [
        ("perform", "Blue 1", "core/turn-order"),
        ("perform", "Red pass", "talent-show/phase"),
        ("perform", "Red 4", "talent-show/hand"),
        ("bonus", "Red remove 5", "talent-show/remove"),
        ("spend", "Blue recruit 2", "talent-show/market"),
    ],
)
def test_no_other_fault_can_stand(phase, line, rule):
    before = PHASES[phase][0]()
    faults, match = written_down(before, line)
    assert (faults, match.state) == ([(rule, False)], before.state)


@pytest.mark.parametrize(
    ("setup", "broken"),
    [
        ({"coins": (30, 0, 0), "points": (50, 0, 0)}, 0),
        ({"coins": (31, 0, 0)}, 1),
        ({"coins": (0, -1, 0)}, 1),
        ({"points": (0, 51, 0)}, 1),
    ],
)
def test_the_invariants_notice_a_purse_or_marker_out_of_bounds(setup, broken):
    assert len(list(GAME.invariants(show("1", "1", "1", **setup).state))) == broken


def test_the_invariants_allow_a_full_purse_in_the_middle_of_a_round():
    assert not list(GAME.invariants(spending(31).state))


@pytest.mark.parametrize("text", ["10", "recruit 10", "remove", "score 5", "1+ 4", "dance"])
def test_a_card_or_move_that_the_game_does_not_have_is_unreadable(text):
    with pytest.raises(UnreadableMove):
        show("1", "1", "1").play("Red", text)
