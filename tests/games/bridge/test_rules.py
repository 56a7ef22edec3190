import pytest

from eventcore import IllegalMove, Match, RulingError, SetupError, UnreadableMove, validate
from eventcore.bots import play_out, random_bot, search_bot
from eventcore.games.bridge import Bid, Claim, Double, Pass, Play, PlayDummy, Redouble
from eventcore.testing import check_game
from tests.games.bridge.tables import FOUR_SPADES, NAMES, PLAYED_OUT, after, faults, lines_for, record


def refusal(match, player, move):
    return (refused := match.check(player, move)) and refused.rule


def contracts(match):
    return {
        name: facts["contract"] for name, facts in match.standings().items() if facts["contract"] != "none"
    }


def moves(match):
    return [match.format_move(move) for move in match.legal_moves()]


def test_the_game_keeps_to_the_interface():
    assert check_game("bridge", games=2).finished == 2


# The auction


def test_the_dealer_calls_first():
    assert [after(options=f"dealer={name}").turn for name in NAMES] == NAMES


def test_four_passes_end_the_board_with_no_score():
    assert not after("pass pass pass").over
    match = after("pass pass pass pass")
    assert (match.winners, match.scores) == ((), dict.fromkeys(NAMES, 0))


def test_three_passes_after_a_call_end_the_auction():
    assert contracts(after("pass pass pass 1C pass pass")) == {}
    assert contracts(after("pass pass pass 1C pass pass pass")) == {"West": "1C"}


def test_the_first_of_the_side_to_name_the_strain_is_declarer():
    match = after("1C 1H 2H pass 4H pass pass pass")
    assert (contracts(match), match.turn) == ({"South": "4H"}, "West")


def test_a_bid_must_be_higher_than_the_last():
    match = after("1H")
    assert [refusal(match, "East", bid) for bid in ("1D", "1H")] == ["bridge/insufficient-bid"] * 2
    assert moves(match)[:5] == ["pass", "double", "1S", "1NT", "2C"]


@pytest.mark.parametrize(
    ("calls", "allowed"),
    [("", []), ("1H", ["double"]), ("1H pass", []), ("1H pass pass", ["double"]), ("1H x", ["redouble"]),
     ("1H x pass", []), ("1H x pass pass", ["redouble"]), ("1H x xx", []), ("1H x xx pass", [])],
)  # fmt: skip
def test_only_an_opponents_bid_is_doubled_and_only_their_double_redoubled(calls, allowed):
    match = after(calls)
    assert [call for call in ("double", "redouble") if not match.check(match.turn, call)] == allowed


def test_a_new_bid_wipes_out_a_double():
    assert contracts(after("1H x xx pass pass pass")) == {"North": "1HXX"}
    assert contracts(after("1H x 2H pass pass pass")) == {"North": "2H"}


def test_no_card_is_played_in_the_auction_and_no_call_made_after_it():
    assert refusal(after("1S"), "East", "DA") == "bridge/trick"
    assert refusal(after(FOUR_SPADES), "East", "pass") == "bridge/auction"


def test_an_insufficient_bid_stands_and_is_the_bid_to_beat():
    report = validate(record(*lines_for("2S 1H 1NT pass pass pass")))
    assert faults(report) == [("bridge/insufficient-bid", "East")]
    assert contracts(report.whole) == {"South": "1NT"}


def test_a_player_who_was_skipped_by_a_pass_out_of_turn_still_gets_to_call():
    report = validate(record("North 1S", "South pass", "West pass", "North pass"))
    assert faults(report) == [("core/turn-order", "South")]
    assert (report.findings[0].because, report.whole.turn) == ("bridge/auction", "East")
    assert contracts(report.whole) == {}


# The play


def test_dummy_is_face_up_after_the_opening_lead_and_not_before():
    def seen(match):
        return [name for name, facts in match.view("West").standings().items() if None not in facts["hand"]]

    assert seen(after(FOUR_SPADES)) == ["West"]
    assert seen(after(f"{FOUR_SPADES} DA")) == ["South", "West"]


def test_declarer_plays_dummys_cards():
    match = after(f"{FOUR_SPADES} DA")
    assert (match.to_move, moves(match)) == (("North",), ["dummy DT", "dummy D9", "dummy D8"])
    assert match.check("South", "D8").because == "bridge/dummy"
    assert refusal(match.play("North", "D8"), "West", "dummy D9") == "bridge/dummy"


def test_a_card_comes_from_the_hand_that_holds_it():
    assert refusal(after(FOUR_SPADES), "East", "SA") == "bridge/hand"


def test_a_hand_follows_suit_if_it_can():
    match = after(f"{FOUR_SPADES} DA D8")
    assert (moves(match), refusal(match, "West", "S2")) == (["D7", "D6", "D5"], "bridge/revoke")


@pytest.mark.parametrize(
    ("auction", "last_trick", "winner"),
    [("1S", "DJ S5 S2 SJ", "North"), ("1S", "DJ H6 S2 HA", "West"),
     ("1NT", "DJ S5 S2 SA", "East")],
)  # fmt: skip
def test_the_highest_trump_wins_or_else_the_highest_card_of_the_suit_led(auction, last_trick, winner):
    match = after(f"{auction} pass pass pass {' '.join(PLAYED_OUT.split()[:12])} {last_trick}")
    assert NAMES[match.state.tricks[-1].winner] == match.turn == winner


def test_the_board_ends_after_thirteen_tricks_and_partners_share_the_score():
    match = after(f"{FOUR_SPADES} {PLAYED_OUT}", options="vulnerable=ns")
    assert match.winners == ("North", "South")
    assert match.scores == {"North": 620, "East": -620, "South": 620, "West": -620}
    assert match.narrate().endswith("North wins the trick and ends with 10 tricks, for a score of 620.")


def test_a_lead_from_the_wrong_one_of_declarers_hands_stands():
    report = validate(record(*lines_for(f"{FOUR_SPADES} HJ H6 H2 HA CA C8")))
    assert faults(report) == [("bridge/lead", "North")]
    assert report.whole.state.trick == ((2, "CA"), (3, "C8"))


def test_after_an_opening_lead_out_of_turn_declarer_may_become_dummy():
    report = validate(record(*lines_for(FOUR_SPADES), "West H2", "North swap", "South dummy HA"))
    assert faults(report) == [("core/turn-order", "West")]
    assert contracts(report.whole) == {"South": "4S"}
    assert refusal(after(f"{FOUR_SPADES} DA"), "North", "swap") == "bridge/swap"


@pytest.mark.parametrize("lines", [("North SA",), ("East DA", "West D5")], ids=["declarer leads", "too soon"])
def test_any_other_card_out_of_turn_cannot_stand(lines):
    report = validate(record(*lines_for(FOUR_SPADES), *lines))
    assert (report.findings[-1].rule, report.findings[-1].can_stand) == ("bridge/trick", False)


# Claims


def test_a_claim_needs_no_turn_and_ends_the_board_once_an_opponent_agrees():
    claimed = after(f"{FOUR_SPADES} DA D8 D5 D2").play("North", "claim 10")
    assert (claimed.to_move, moves(claimed)) == (("East", "West"), ["agree", "contest"])
    assert refusal(claimed, "East", "DK") == "bridge/claim"
    assert claimed.play("West", "agree").scores["North"] == 420


def test_play_goes_on_after_a_claim_is_contested():
    match = after(f"{FOUR_SPADES} DA D8").play("East", "claim 4")
    assert match.to_move == ("North",)
    assert moves(match.play("North", "contest")) == ["D7", "D6", "D5"]


def test_a_claim_keeps_to_the_tricks_that_are_left():
    match = after(f"{FOUR_SPADES} DA D8 D5 D2 HJ H6 H2 HA")
    assert [n for n in range(15) if not match.check("North", Claim(n))] == [*range(1, 13)]
    assert [match.parse_move("East", text) for text in ("claim rest", "concede")] == [Claim(12), Claim(1)]


def test_dummy_cannot_claim_and_nobody_answers_their_own_side():
    match = after(f"{FOUR_SPADES} DA")
    assert refusal(match, "South", "claim 10") == refusal(match, "North", "agree") == "bridge/claim"
    with pytest.raises(IllegalMove, match="the game is over"):
        match.play("North", "claim 10").play("East", "agree").play("North", "claim 11")


def test_bots_play_a_board_out_and_never_claim():
    match = Match.new("bridge", NAMES, seed="bots")
    for call in FOUR_SPADES.split():
        match = match.play(match.turn, call)
    ended = play_out(match, [search_bot(playouts=4), random_bot] * 2, seed="bots", max_moves=100)
    assert (ended.over, ended.version) == (True, 6 + 52)


# The director


def test_tricks_that_a_director_gives_one_side_come_from_the_other():
    match = after(f"{FOUR_SPADES} {PLAYED_OUT}").with_ruling(
        "set", "West", facts={"tricks": 4}, by="Director"
    )
    assert (match.standings()["South"]["tricks"], match.scores["South"], match.winners) == (
        9,
        -50,
        ("East", "West"),
    )
    with pytest.raises(RulingError, match="13 tricks between them"):
        match.with_ruling("set", "West", facts={"tricks": 14}, by="Director")


def test_a_director_may_adjust_the_score_of_a_finished_board():
    match = after(f"{FOUR_SPADES} {PLAYED_OUT}").with_ruling(
        "set", "East", facts={"score": 100}, by="Director"
    )
    assert match.scores == {"North": -100, "East": 100, "South": -100, "West": 100}
    with pytest.raises(RulingError, match="until the board is over"):
        after(FOUR_SPADES).with_ruling("set", "East", facts={"score": 100}, by="Director")


def test_a_position_gives_the_contract_in_place_of_an_auction():
    match = Match.new("bridge", NAMES, seed="late", position={"West": {"contract": "3ntx"}})
    assert (contracts(match), match.turn, len(match.legal_moves())) == ({"West": "3NTX"}, "North", 13)
    with pytest.raises(SetupError, match="to one player"):
        Match.new("bridge", NAMES, position={"West": {"contract": "3NT"}, "East": {"contract": "4S"}})


# Notation


@pytest.mark.parametrize(
    ("typed", "move"),
    [("2s", Bid("2S")), ("3N", Bid("3NT")), ("1 no trump", Bid("1NT")), ("four hearts", Bid("4H")),
     ("2\u2666", Bid("2D")), ("P", Pass()), ("no bid", Pass()), ("X", Double()), ("rdbl", Redouble())],
)  # fmt: skip
def test_a_call_is_read_as_players_write_it(typed, move):
    assert after().parse_move("North", typed) == move


@pytest.mark.parametrize(
    ("typed", "move"),
    [("2d", Play("D2")), ("\u2660A", Play("SA")), ("king of hearts", Play("HK")), ("d10", PlayDummy("DT")),
     ("club ace", PlayDummy("CA")), ("D9 from dummy", PlayDummy("D9")), ("hand D9", Play("D9"))],
)  # fmt: skip
def test_declarers_card_is_from_the_hand_that_has_it(typed, move):
    assert after(f"{FOUR_SPADES} DA").parse_move("North", typed) == move


@pytest.mark.parametrize("typed", ["8S8", "S1", "claim", "claim many", "dummy", "dummy 1NT"])
def test_other_words_are_no_move(typed):
    with pytest.raises(UnreadableMove):
        after().parse_move("North", typed)


def test_a_record_may_use_everyday_verbs():
    said = """North opens 1 spade; East passed; South raises to 4S; West passes; North passes; East passes
        East leads the ace of diamonds; North plays the D8 from dummy; West follows with D5; North played D2
        North claims 10 tricks; East agrees""".splitlines()
    assert Match.loads(record(*said)).scores["North"] == 420
