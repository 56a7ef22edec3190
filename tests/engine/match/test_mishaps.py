"""Positions, corrections, leavers and shared awards, as an app or a judge calls them."""

import pytest

from eventcore import IllegalMove, Match, RulingError, SetupError, to_record
from tests.disputes import record, whole
from tests.stand_ins import explain, validate
from tests.support import COLOURS, lines_of, play_on, random_game, rehashed

THREE = COLOURS[:3]


def test_a_seeded_game_from_a_position_is_valid_and_its_commitment_covers_the_position():
    position = {"Red": {"space": 14, "balloon": False, "hand": ["pop", "pop"]}, "discard": ["4", "1"]}
    match = Match.new("peng", THREE, seed="s", position=position)
    assert match.position == {
        "Red": {"space": "14", "balloon": False, "hand": ["pop"] * 2},
        "discard pile": ["1", "4"],
    }
    assert [len(facts["hand"]) for facts in match.standings().values()] == [3, 3, 3]
    assert match == Match.new("peng", THREE, seed="s", position=match.position)
    assert match.with_entropy(THREE).position == match.position
    match = play_on(match)
    assert validate(match).verdict == validate(to_record(match).encode()).verdict == "valid"
    assert match.commitment != Match.new("peng", THREE, seed="s", position=["Red space 15"]).commitment
    lines = lines_of(match)
    assert validate(rehashed(lines)).verdict == "valid"


def test_a_position_is_given_back_although_a_player_is_named_like_a_pile():
    match = Match.new("talent-show", ["market", "Blue"], seed="s", position=["@1 points 4", "market 20"])
    assert (match.position["@1"]["points"], match.position["market"]) == (4, ["20"])
    assert match.with_entropy(["a", "b"]).position == match.position


def test_performers_come_from_the_market_and_missing_cards_are_in_the_box():
    match = Match.new("talent-show", THREE, seed="s", position=["Red deck 1 20", "Blue discard 20 5"])
    assert (match.standings()["Red"]["hand"], match.standings()["Blue"]["discard"]) == (
        ["1", "20"],
        ["20", "5"],
    )
    assert "20 for" not in match.picture()
    assert "Removed  2 3 4 5" in match.picture()
    assert validate(to_record(play_on(match)).encode()).verdict == "valid"


@pytest.mark.parametrize(
    ("game", "position", "cause"),
    [
        ("peng", {"Rad": {"space": "1"}}, "Did you mean 'Red'"),
        ("peng", {"Red": {"spade": "1"}}, "Did you mean 'space'"),
        ("peng", {"Red": {"space": "99"}}, "no space '99'"),
        ("peng", {"Red": {"space": "finish"}}, "award"),
        ("peng", {"Red": {"balloon": False}}, "always has a balloon"),
        ("peng", {"discard": ["1"] * 5}, "more copies of '1'"),
        ("peng", {"Red": {"hand": ["1", "2", "3", "4"]}}, "more than 3"),
        ("peng", {"deck": ["1"]}, "too few cards"),
        ("peng", ["Red space 1", "Red space 2"], "once"),
        ("peng", "Red space 1", "as a dict"),
        ("talent-show", {"Red": {"coins": 31}}, "more than 30"),
        ("talent-show", {"Red": {"points": -1}}, "below 0"),
        ("talent-show", {"Red": {"discard": ["1", "1"]}}, "more copies of '1'"),
        ("talent-show", {"Blue": {"meeple": True}}, "first player listed"),
        ("talent-show", {"Blue": {"icons": "5"}}, "icons=once"),
        ("sealed-bids", {"Red": {"has_bid": True}}, "does not say how 'has_bid' is set"),
    ],
)
def test_a_position_that_cannot_be_is_refused_with_its_cause(game, position, cause):
    with pytest.raises(SetupError, match=cause):
        Match.new(game, THREE, position=position)


def test_set_triggers_nothing_and_excuses_nothing():
    match = Match.new("talent-show", THREE, options={"board": "snoopy"})
    after = match.with_ruling("set", "red", facts={"points": "16"}, by="Judge")
    assert (after.standings()["Red"]["points"], after.standings()["Red"]["coins"], after.turn) == (
        16,
        0,
        "Red",
    )
    assert after.narrate() == "Judge sets Red's points to 16."
    assert validate(record("Red 1 to 2", "ruling set Red space 1 by Judge")).verdict == "illegal"


@pytest.mark.parametrize(
    ("match", "facts", "cause"),
    [
        (lambda: random_game(moves=0), {"space": "finish"}, "award"),
        (lambda: random_game(moves=0), {"hand": "1"}, "Cards cannot be set"),
        (lambda: random_game(moves=0), {}, "needs a player, and a fact"),
        (lambda: random_game(moves=0), None, "`facts` as a dict"),
        (lambda: random_game(), {"space": "3"}, "The game is over"),
        (lambda: random_game(moves=0).resign("Red"), {"space": "3"}, "has left"),
        (lambda: whole(record("Red draws 1 2 3", "Red 4")), {"space": "3"}, "Rewind first"),
        (lambda: random_game("talent-show", moves=0), {"points": 50}, "award"),
        (lambda: random_game("talent-show", moves=0), {"meeple": True}, "Only a position"),
        (lambda: Match.new("pig", THREE), {"score": 100}, "award"),
        (lambda: Match.new("sealed-bids", THREE), {"coins": -1}, "no legal move"),
    ],
)
def test_a_set_that_cannot_be_is_refused(match, facts, cause):
    with pytest.raises(RulingError, match=cause):
        match().with_ruling("set", "Red", facts=facts, by="Judge")


def test_a_game_that_says_nothing_of_leaving_refuses_it_unless_one_player_would_be_left():
    with pytest.raises(IllegalMove, match="core/leaving"):
        Match.new("pig", THREE).resign("Red")
    assert validate(b"game: pig\nplayers: Red, Blue, Green\nRed leaves").verdict == "unreadable"
    match = Match.new("sealed-bids", THREE[:2]).resign("Blue")
    assert (match.winners, validate(match).verdict) == (("Red",), "valid")


def test_nobody_leaves_twice_or_moves_after_leaving_or_leaves_a_finished_game():
    match = random_game(moves=1).resign("Green")
    for attempt in (lambda: match.resign("Green"), lambda: match.play("Green", "1")):
        with pytest.raises(IllegalMove, match="has left"):
            attempt()
    assert not validate(record("Red leaves", "Red 1", players="Red, Blue, Green")).findings[0].can_stand
    with pytest.raises(IllegalMove, match="core/game-over"):
        match.resign("Red").resign("Blue")


def test_an_award_that_overrules_the_board_says_so():
    match = random_game()
    others = [name for name in THREE if name not in match.winners]
    notes = validate(match.with_ruling("award", others, by="Judge")).notes
    assert notes == (
        f"The ruling at entry {match.version + 1} has ended the game: {others[0]} and {others[1]} win.",
        f"That overrules the result on the board, where {match.winners[0]} wins.",
    )
    assert len(validate(match.with_ruling("award", match.winners, by="Judge")).notes) == 1


def test_several_faults_stand_at_once_or_none_does():
    match = whole(record("Red 1 to 2", "Blue 1 to 3", "Red 1 to 3"))
    assert validate(match.with_ruling("stand", [1, 2], by="Judge")).ok
    for entries, cause in (([1, 3], "Entry 3 has no fault"), ([1, 1], "already"), ([], "list")):
        with pytest.raises(RulingError, match=cause):
            match.with_ruling("stand", entries, by="Judge")


def test_a_dispute_about_a_tie_gets_the_tie_rule_and_the_totals():
    explanation = explain(
        b"game: talent-show\nplayers: Red, Blue, Green\nRed 5\nBlue 5\nGreen 2\nRed score", 4
    )
    assert explanation.rules == ("core/turn-order", "talent-show/round")
    assert explanation.workings[0] == "This round: Red 5; Blue 5; Green 2."
    assert "ties with Red" in explanation.findings[0].message


def test_braces_in_a_name_stay_text_in_the_reason_for_a_turn():
    assert "{0} is to play" in Match.new("peng", ["{0}", "Blue"]).check("Blue", "1").message


def test_later_lines_blame_the_move_that_they_refute_and_judging_goes_on():
    data = record(
        "Red pop", "Red draws pop", "Blue 1", "Red 2", "Blue 1 to 9", options="idle_pop=last_resort"
    )
    blamed, later = validate(data).findings
    assert (blamed.line, blamed.rule, blamed.player, blamed.proved_at) == (4, "peng/idle-pop", "Red", 7)
    assert later.line == 8
    assert validate(whole(data).with_ruling("stand", [1, 4], by="Judge")).ok


def test_where_several_moves_may_be_to_blame_nobody_is_named():
    data = record(
        "Red pop", "Blue pop", "Green pop", players="Red, Blue, Green", options="idle_pop=last_resort"
    )
    (finding,) = validate(data).findings
    assert (finding.line, finding.player, finding.suspects, finding.proved_at) == (6, None, (4, 5, 6), None)


def test_a_line_that_was_taken_back_blames_nobody():
    lines = ("Red pop", "Blue 1", "Red shows 1 2", "ruling rewind 1 by Judge")
    assert validate(record(*lines, options="idle_pop=last_resort")).ok
