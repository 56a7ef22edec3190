"""The board: start, 1 to 29 and finish, with a short cut 8 > s1 ... s4 > 17. Stations: start, 12 and 21."""

import pytest
from msgspec.structs import replace

from eventcore import AmbiguousMove, Match, UnreadableMove
from eventcore.game import HoldsOnly
from eventcore.games.peng import GAME, Pop, Walk
from eventcore.games.peng import events as e
from eventcore.games.peng.state import DECK, DISCARD, HANDS, Hedgehog
from eventcore.testing import given, position
from tests.games.faults import written_down
from tests.support import COLOURS

RED, BLUE, GREEN, YELLOW = range(4)


def race(red, blue="start", *others, hand, deck="1 2", discard="", components=None, **options):
    """Red is to move. A hedgehog is "14" or "14 popped", and everybody holds that hand."""
    hedgehogs = tuple(Hedgehog(each.split()[0], "popped" not in each) for each in (red, blue, *others))
    hands = dict.fromkeys(HANDS[: len(hedgehogs)], hand.split())
    return position(
        GAME,
        COLOURS[: len(hedgehogs)],
        options=options,
        components=components,
        cards={DECK: deck.split(), DISCARD: discard.split(), **hands},
        state={"hedgehogs": hedgehogs},
    )


def where(match, name="Red"):
    facts = match.standings()[name]
    return facts["space"] + ("" if facts["balloon"] else " popped")


def ends(red, card, **setup):
    match = race(red, hand=card, **setup)
    return {where(match.play("Red", move)) for move in match.legal_moves()}


def moves(match):
    return [match.format_move(move) for move in match.legal_moves()]


def board(*paths, stations):
    cards = dict.fromkeys("123456", 4)
    return {
        "cards": cards,
        "board": {"paths": [path.split() for path in paths], "stations": stations.split()},
    }


# The deal, the turn and the draw


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everybody_begins_on_the_start_with_a_balloon_and_three_secret_cards(players):
    match = Match.new(GAME, COLOURS[:players], seed="test")
    assert [(type(event), event.seat) for event in match.entry(0).events] == [
        (e.Dealt, seat) for seat in range(players) for _ in range(3)
    ]
    beginning = {"space": "start", "balloon": True, "hand": [None] * 3}
    assert match.view(None).standings() == dict.fromkeys(COLOURS[:players], beginning)
    assert (match.turn, match.winners) == ("Red", ())
    assert (match.state.cards.size(DECK), match.state.cards.size(DISCARD)) == (40 - 3 * players, 0)


def test_the_deck_has_24_route_cards_8_pop_cards_and_8_refill_cards():
    deck = position(GAME, COLOURS).state.cards[DECK]
    kinds = [card.rstrip("123456") for card in deck]
    assert [kinds.count(kind) for kind in ("", "pop", "refill")] == [24, 8, 8]


def test_a_turn_is_one_card_played_and_one_drawn():
    turn = given(race("4", hand="3 3 5")).when("Red", "3 to 7", outcomes=["2"])
    cards = turn.then(e.Advanced(RED, "3", "7"), e.Drew(RED, "2")).match.state.cards
    assert (cards[HANDS[RED]], cards[DISCARD], cards[DECK]) == (("2", "3", "5"), ("3",), ("1",))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("card", ["1", "pop"])
def test_play_goes_clockwise(players, card):
    match, turns = race(*["start"] * players, hand=f"{card} {card}"), []
    for _ in range(players + 1):
        turns.append(match.turn)
        match = match.play(match.turn, card)
    assert turns == [*COLOURS[:players], "Red"]


def test_there_is_no_passing():
    with pytest.raises(UnreadableMove):
        race("4", hand="3").play("Red", "pass")


@pytest.mark.parametrize(("move", "card"), [("4 to 8", "4"), ("pop Blue", "pop"), ("pop", "pop")])
def test_a_card_is_played_from_the_hand(move, card):
    given(race("4", "5", hand="3")).when("Red", move).then_refused("peng/hand", card=card)


def test_drawing_the_last_card_reshuffles_nothing():
    turn = given(race("4", hand="3", deck="1", discard="6")).when("Red", "3", outcomes=["1"])
    turn.then(e.Advanced(RED, "3", "7"), e.Drew(RED, "1"))


@pytest.mark.parametrize(("move", "card"), [("3", "3"), ("pop", "pop")])
def test_a_draw_that_finds_the_deck_empty_reshuffles_with_the_card_just_played(move, card):
    turn = given(race("4", hand=card, deck="", discard="6")).when("Red", move, outcomes=[card])
    cards = turn.then(..., e.Reshuffled(), e.Drew(RED, card)).match.state.cards
    assert (cards[DECK], cards[DISCARD]) == (("6",), ())


def test_hedgehogs_share_spaces():
    match = race("4", "7", hand="3").play("Red", "3")
    assert where(match, "Red") == where(match, "Blue") == "7"


# With a balloon


@pytest.mark.parametrize("card", ["1", "2", "3", "4", "5", "6", "refill1", "refill2", "refill3", "refill4"])
def test_with_a_balloon_a_card_moves_forward_by_exactly_its_number(card):
    assert ends("18", card) == {str(18 + int(card[-1]))}


def test_the_player_chooses_at_a_fork():
    assert ends("7", "1") == {"8"}
    assert ends("7", "2") == {"9", "s1"}
    assert ends("8", "5") == {"13", "17"}


def test_the_short_cut_rejoins_the_path():
    assert ends("s3", "3") == {"18"}


def test_legal_moves_go_by_card_and_then_along_the_board():
    match = race("8", "5", "6", hand="refill1 pop 2 2")
    assert moves(match) == ["2 to 10", "2 to s2", "pop Blue", "pop Green", "refill1 to 9", "refill1 to s1"]


@pytest.mark.parametrize("card", ["3", "refill3"])
@pytest.mark.parametrize("to", ["7", "9", "11", "4"])
def test_any_other_distance_is_refused(card, to):
    facts = {"card": card, "space": "7", "balloon": "with", "to": to, "ends": ("10", "s2")}
    given(race("7", hand=card)).when("Red", f"{card} to {to}").then_refused("peng/distance", **facts)


@pytest.mark.parametrize("card", ["2", "3", "6", "refill2"])
def test_reaching_or_passing_the_finish_wins_at_once_and_draws_no_card(card):
    turn = given(race("28", hand=card)).when("Red", card)
    match = turn.then(e.Advanced(RED, card, "finish"), e.Won(RED)).match
    assert (match.over, match.winners, moves(match)) == (True, ("Red",), [])


def test_one_space_short_of_the_finish_is_no_win():
    match = race("28", hand="1").play("Red", "1")
    assert (match.over, GAME.winners(match.state)) == (False, ())


def test_the_winner_is_whoever_finishes():
    assert race("1", "29", hand="1").play("Red", "1").play("Blue", "1").winners == ("Blue",)


def test_nobody_moves_once_the_game_is_over():
    given(race("29", hand="1")).when("Red", "1").when("Blue", "1").then_refused("core/game-over")


# The way back


def test_without_a_balloon_a_route_card_moves_backward():
    turn = given(race("6 popped", hand="5")).when("Red", "5", outcomes=["1"])
    assert where(turn.then(e.WalkedBack(RED, "5", "1"), e.Drew(RED, "1")).match) == "1 popped"


def test_the_way_back_may_take_several_turns():
    match = race("26 popped", hand="2 3").play("Red", "2").play("Blue", "2").play("Red", "3")
    assert where(match) == "21"


def test_the_station_gives_a_new_balloon():
    turn = given(race("14 popped", hand="2")).when("Red", "2").then(e.Returned(RED, "2", "12"), ...)
    assert where(turn.match) == "12"


def test_the_start_is_a_station_and_needs_no_exact_count():
    assert ends("1 popped", "3") == {"start", "2"}


def test_only_the_last_station_behind_counts():
    assert ends("22 popped", "6") == {"21", "26"}
    assert ends("11 popped", "1") == {"10 popped"}


def test_leftover_points_carry_on_from_the_station():
    assert ends("14 popped", "5") == {"12", "15"}


def test_with_leftover_any_the_player_uses_as_many_as_they_like():
    assert ends("14 popped", "5", leftover="any") == {"12", "13", "14", "15"}


def test_with_leftover_all_the_player_must_use_them():
    assert ends("14 popped", "5", leftover="all") == {"15"}


@pytest.mark.parametrize("leftover", ["all_or_none", "any", "all"])
def test_with_no_points_left_the_option_makes_no_difference(leftover):
    assert ends("14 popped", "2", leftover=leftover) == {"12"}
    assert ends("14 popped", "1", leftover=leftover) == {"13 popped"}


def test_the_player_chooses_where_two_paths_lead_back():
    assert ends("17 popped", "2") == {"15 popped", "s3 popped"}
    assert ends("17 popped", "6") == {"12", "13", "7 popped"}


def test_where_two_ways_end_on_one_space_the_one_with_a_balloon_counts():
    components = board("a b c d z", "a x d", stations="a c")
    assert ends("d popped", "1", components=components) == {"c", "x popped"}
    components = board("a b c d z", "b x y d", "c y", stations="a c")
    assert ends("z popped", "3", components=components) == {"c", "d", "y", "x popped"}
    components = board("a s m d z", "s d", stations="a s")
    assert ends("z popped", "3", components=components, leftover="all") == {"s", "m", "d"}
    components = board("a s m n o d z", "s d", stations="a s")
    assert ends("d popped", "2", components=components) == {"s", "m", "d", "n popped"}
    assert ends("d popped", "3", components=components) == {"s", "n", "z", "m popped"}
    assert ends("d popped", "3", components=components, leftover="any") == {"s", "m", "n", "d", "z"}


def test_leftover_points_may_win_the_game():
    match = race("c popped", hand="3", components=board("a b c z", stations="a b"))
    given(match).when("Red", "3 to z").then(e.Returned(RED, "3", "z"), e.Won(RED))


@pytest.mark.parametrize("to", ["19", "14", "13", "9"])
def test_any_other_way_back_is_refused(to):
    facts = {"balloon": "without", "ends": ("12", "15")}
    given(race("14 popped", hand="5")).when("Red", f"5 to {to}").then_refused("peng/return", **facts)


# Refill cards


def test_a_refill_card_gives_a_balloon_on_the_spot():
    given(race("14 popped", hand="refill2")).when("Red", "refill 2").then(
        e.Refilled(RED, "refill2", "14"), ...
    )
    assert ends("14 popped", "refill2") == {"14"}


@pytest.mark.parametrize("to", ["12", "16"])
def test_a_refill_card_neither_walks_back_nor_moves_on(to):
    given(race("14 popped", hand="refill2")).when("Red", f"refill2 to {to}").then_refused("peng/refill")


def test_nobody_is_obliged_to_refill_or_to_walk_back():
    assert moves(race("14 popped", "5", hand="1 pop refill2")) == ["1 to 13", "pop Blue", "refill2 to 14"]


def test_with_refill_moves_the_card_must_also_move_forward():
    assert ends("7 popped", "refill2", refill="moves") == {"9", "s1"}
    assert ends("7 popped", "2", refill="moves") == {"5 popped"}
    match = race("7 popped", hand="refill2", refill="moves")
    given(match).when("Red", "refill2 to 7").then_refused("peng/refill")


def test_with_refill_moves_the_card_may_win():
    match = race("29 popped", hand="refill1", refill="moves")
    given(match).when("Red", "refill1").then(e.Refilled(RED, "refill1", "finish"), e.Won(RED))


# Pop cards


def test_a_pop_card_bursts_a_balloon_and_moves_nobody():
    turn = given(race("4", "5", "6", hand="pop")).when("Red", "pop Green", outcomes=["1"])
    match = turn.then(e.Popped(RED, GREEN), e.Drew(RED, "1")).match
    assert [where(match, name) for name in match.players] == ["4", "5", "6 popped"]


def test_the_first_seat_can_be_popped_too():
    match = race("4", "5", hand="1 pop").play("Red", "1").play("Blue", "pop Red")
    assert where(match) == "5 popped"


@pytest.mark.parametrize("station", ["start", "12", "21"])
def test_a_station_is_a_safe_zone(station):
    turn = given(race("4", station, hand="pop")).when("Red", "pop Blue")
    turn.then_refused("peng/safe-zone", target="Blue", space=station)


def test_a_player_on_a_station_may_pop_others():
    assert moves(race("12", "5", hand="pop")) == ["pop Blue"]


def test_nobody_pops_their_own_balloon():
    given(race("4", "5", hand="pop")).when("Red", "pop Red").then_refused("peng/pop-target", target="Red")


def test_the_target_must_have_a_balloon():
    turn = given(race("4", "5 popped", hand="pop")).when("Red", "pop Blue")
    turn.then_refused("peng/pop-target", target="Blue")


def test_if_there_is_a_target_one_must_be_chosen():
    match = race("4", "12", "5 popped", "6", hand="pop")
    assert moves(match) == ["pop Yellow"]
    given(match).when("Red", "pop").then_refused("peng/pop-target", targets=("Yellow",))


def test_with_no_target_a_pop_card_is_played_to_no_effect():
    match = race("4", hand="pop 3")
    assert moves(match) == ["3 to 7", "pop"]
    given(match).when("Red", "pop", outcomes=["1"]).then(e.PoppedNobody(RED), e.Drew(RED, "1"))


def test_as_a_last_resort_an_idle_pop_needs_a_hand_of_nothing_but_pop_cards():
    mixed = race("4", hand="pop pop 3", idle_pop="last_resort")
    assert moves(mixed) == ["3 to 7"]
    given(mixed).when("Red", "pop").then_refused("peng/idle-pop")
    assert moves(race("4", hand="pop pop pop", idle_pop="last_resort")) == ["pop"]


def test_as_a_last_resort_an_idle_pop_is_possible_from_unseen_cards_and_binds_them():
    match = race("4", "11", hand="1 pop", deck="pop 3", idle_pop="last_resort").play("Red", "1")
    match = match.play("Blue", "1")
    assert match.standings()["Red"]["hand"] == ["pop", None]
    assert match.check("Red", "pop") is None
    only_pops = HoldsOnly(HANDS[BLUE], ("pop",), GAME.rule("peng/idle-pop"))
    assert list(GAME.discloses(match.state, BLUE, Pop(None))) == [only_pops]


def test_no_other_move_binds_unseen_cards():
    strict = race("4", "5", hand="pop", idle_pop="last_resort").state
    for state, move in (
        (strict, Pop(BLUE)),
        (strict, Walk("1", "5")),
        (race("4", hand="pop").state, Pop(None)),
    ):
        assert not list(GAME.discloses(state, RED, move))


def test_a_player_without_a_balloon_may_pop_and_stays_put():
    match = race("14 popped", "5", hand="pop").play("Red", "pop Blue")
    assert (where(match, "Red"), where(match, "Blue")) == ("14 popped", "5 popped")


def test_where_it_is_forbidden_a_player_without_a_balloon_has_no_target():
    match = race("14 popped", "5", hand="pop", pop_without_balloon="forbidden")
    assert moves(match) == ["pop"]
    given(match).when("Red", "pop Blue").then_refused("peng/pop-without-balloon", target="Blue")
    assert where(match.play("Red", "pop")) == "14 popped"
    assert moves(race("14", "5", hand="pop", pop_without_balloon="forbidden")) == ["pop Blue"]


# Refusals


@pytest.mark.parametrize(
    ("hedgehogs", "hand", "player", "move", "rule"),
    [
        (("4", "12"), "3", "Blue", "pop Blue", "core/turn-order"),
        (("4", "12"), "3", "Red", "4 to 20", "peng/hand"),
        (("4 popped", "12"), "3", "Red", "pop Blue", "peng/hand"),
        (("4 popped", "12"), "pop", "Red", "pop Red", "peng/pop-without-balloon"),
        (("4 popped", "12"), "pop", "Red", "pop Blue", "peng/pop-without-balloon"),
        (("12", "5"), "pop", "Red", "pop Red", "peng/pop-target"),
        (("4", "12 popped"), "pop", "Red", "pop Blue", "peng/pop-target"),
        (("4", "5"), "pop 3", "Red", "pop", "peng/pop-target"),
    ],
)
def test_of_two_broken_rules_the_earlier_refuses(hedgehogs, hand, player, move, rule):
    match = race(*hedgehogs, hand=hand, pop_without_balloon="forbidden", idle_pop="last_resort")
    given(match).when(player, move).then_refused(rule)


def test_a_refusal_says_where_the_card_leads():
    own = race("a", "a", hand="1", components=board("a b c", stations="a"))
    assert (
        own.check("Red", "1 to c").message == "Red cannot end on c: from a, with a balloon, a 1 leads to b."
    )


@pytest.mark.parametrize(
    ("hedgehogs", "move", "rule", "left"),
    [
        (("4", "5"), "3 to 9", "distance", ["9", "5"]),
        (("4", "5"), "3 to 2", "distance", ["2", "5"]),
        (("14 popped", "5"), "refill2 to 16", "refill", ["16", "5"]),
        (("16 popped", "5"), "3 to 14", "return", ["14 popped", "5"]),
        (("16 popped", "5"), "3 to 12", "return", ["12", "5"]),
        (("14 popped", "5"), "3 to 16", "return", ["16", "5"]),
        (("17 popped", "5"), "6 to 3", "return", ["3", "5"]),
        (("4 popped", "5"), "pop Blue", "pop-without-balloon", ["4 popped", "5 popped"]),
        (("4", "5"), "pop Red", "pop-target", ["4 popped", "5"]),
        (("4", "5 popped"), "pop Blue", "pop-target", ["4", "5 popped"]),
        (("4", "5"), "pop", "pop-target", ["4", "5"]),
        (("4", "12"), "pop Blue", "safe-zone", ["4", "12 popped"]),
        (("4", "12"), "pop", "idle-pop", ["4", "12"]),
    ],
)
def test_a_fault_that_can_stand_is_played_as_written(hedgehogs, move, rule, left):
    options = {"pop_without_balloon": "forbidden", "idle_pop": "last_resort"}
    faults, match = written_down(race(*hedgehogs, hand="3 6 pop refill2", **options), f"Red {move}")
    assert faults == [(f"peng/{rule}", True)]
    assert ([where(match, "Red"), where(match, "Blue")], match.turn) == (left, "Blue")


def test_a_card_that_is_not_in_the_hand_cannot_stand():
    faults, match = written_down(race("4", hand="3"), "Red 4 to 8")
    assert (faults, where(match)) == ([("peng/hand", False)], "4")


def test_a_move_out_of_turn_stands_and_play_goes_on_to_that_players_left():
    faults, match = written_down(race("1", "2", "3", "4", hand="3"), "Green 3 to 6")
    assert (faults, where(match, "Green"), match.turn) == ([("core/turn-order", True)], "6", "Yellow")


def test_a_miscount_wins_only_with_a_balloon():
    assert written_down(race("20", hand="3"), "Red 3 to finish")[1].winners == ("Red",)
    match = written_down(race("29 popped", hand="3"), "Red 3 to finish")[1]
    assert (match.over, where(match)) == (False, "finish popped")


@pytest.mark.parametrize(
    ("leftover", "spaces"), [("all_or_none", "12 15"), ("any", "12 13 14 15"), ("all", "15")]
)
def test_a_hedgehog_popped_on_a_station_refills_there_with_all_its_points_left(leftover, spaces):
    assert ends("12 popped", "3", leftover=leftover) == set(spaces.split())


def test_the_invariants_notice_a_short_hand_and_a_bare_hedgehog_on_a_station():
    assert not list(GAME.invariants(race("4 popped", "12", hand="1 2 3").state))
    assert ["station" in each for each in GAME.invariants(race("12 popped", hand="1 2 3").state)] == [True]
    short = race("4", hand="1 2").state
    assert len(list(GAME.invariants(short))) == 2
    assert len(list(GAME.invariants(replace(short, winner=RED)))) == 1


# Notation


def test_the_end_may_be_left_out_only_where_there_is_one():
    assert race("4", hand="3").parse_move("Red", "3") == Walk("3", "7")
    with pytest.raises(AmbiguousMove) as caught:
        race("7", hand="3").play("Red", "3")
    assert caught.value.meanings == ("3 to 10", "3 to s2")


def test_a_bare_pop_means_no_target_even_where_only_one_could_be_meant():
    assert race("4", "5", hand="pop").parse_move("Red", "pop") == Pop(None)


@pytest.mark.parametrize("text", ["7 to 11", "3 to 31", "pop Green", "refill5", "refill", "3 to", "3 7"])
def test_a_card_space_or_player_that_the_game_does_not_have_is_unreadable(text):
    with pytest.raises(UnreadableMove):
        race("4", hand="3").play("Red", text)
