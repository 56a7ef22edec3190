"""The manual's hold'em: betting, side pots, secrets and PHH files."""

import json
from random import Random

import pytest

from eventcore import IllegalMove, Match, to_record, validate, validate_all
from eventcore.bots import random_bot, search_bot
from eventcore.game import Between
from eventcore.testing import check_game, registered
from tests.games import poker_hands
from tests.games.poker_hands import holdem

Raise = holdem.rules.Raise
NAMES = ["Red", "Blue", "Green", "Yellow"]


@pytest.fixture(autouse=True)
def known():
    with registered(holdem.GAME):
        yield


def table(*stacks, moves=""):
    """Red and Blue post 50 and 100. Each move is made by the player whose turn it is."""
    position = {name: {"stack": stack} for name, stack in zip(NAMES, stacks, strict=False)}
    match = Match.new(holdem.GAME, [*position], seed="holdem", position=position)
    for move in filter(None, moves.split(", ")):
        match = match.play(match.turn, move)
    return match


def refusal(match, move):
    with pytest.raises(IllegalMove) as caught:
        match.play(match.turn, move)
    return caught.value.refusal.rule.id, caught.value.refusal.message


def phh(actions, stacks=(1000, 1000, 1000), **more):
    """The actions are on lines 7 and up."""
    none = [0] * len(stacks)
    fields = {"variant": "NT", "antes": none, "blinds_or_straddles": [50, 100, *none[2:]], "min_bet": 100}
    fields |= {"starting_stacks": stacks, "actions": actions.split(", "), "players": NAMES[: len(stacks)]}
    return "".join(
        f"{key} = {json.dumps(value, indent=2 if key == 'actions' else None)}\n"
        for key, value in (fields | more).items()
    )


@pytest.fixture
def judged(tmp_path):
    def judge(text):
        (path := tmp_path / "hand.phh").write_text(text)
        return validate(path)

    return judge


def test_it_passes_check_game():
    assert check_game(holdem.GAME, games=9).unused == ("anted",)
    stakes = {"stack": 130, "min_bet": 40, "blinds": [20, 40, 80], "antes": [5, 60]}
    assert check_game(holdem.GAME, games=4, components=stakes).finished == 4


def test_a_raise_is_at_least_the_last_full_raise_and_at_most_the_stack():
    match = table(900, 900, 900, moves="raise 350")
    assert match.legal_moves()[-1] == Raise(Between(600, 900))
    assert refusal(match, "raise 599") == ("holdem/minimum", "Red must raise to 600 or more.")
    assert refusal(match, "raise 901") == ("holdem/table-stakes", "Red cannot raise to more than 900.")


def test_a_short_all_in_does_not_reopen_the_betting_for_those_who_have_acted():
    match = table(400, 900, 900, moves="raise 300, raise 400")
    assert match.legal_moves()[-1] == Raise(Between(600, 900))
    assert refusal(match.play("Blue", "call"), "raise 900")[0] == "holdem/reopen"


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it():
    match = table(500, 900, 900, 400, moves="raise 300, raise 400, raise 500, call")
    assert (match.turn, match.legal_moves()[-1]) == ("Green", Raise(Between(700, 900)))


def test_with_two_players_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop():
    assert (table(900, 900).turn, table(900, 900).state.bet) == ("Blue", (100, 50))
    assert table(900, 900, moves="call, call").turn == "Red"


def test_a_call_is_a_whole_big_blind_even_if_that_player_had_less():
    assert table(900, 30, 900, moves="call").state.bet == (50, 30, 100)


ALL_IN = "d dh p1 AhAs, d dh p2 KhKs, d dh p3 QhQs, p3 cbr 900, p1 cc, p2 cc"
BOARD = "d db 2c7d9c, d db 3d, d db Jc"


@pytest.mark.parametrize("rest", ["{shows}, {board}", "{board}, {shows}"])
def test_each_player_wins_only_as_much_from_each_other_as_they_paid(judged, rest):
    rest = rest.format(shows="p1 sm AsAh, p2 sm -, p3 sm QhQs", board=BOARD)
    report = judged(phh(f"{ALL_IN}, {rest}", (200, 500, 900), finishing_stacks=[600, 600, 400]))
    assert (report.verdict, report.match.scores) == ("valid", {"Red": 400, "Blue": 100, "Green": -500})


def test_the_last_to_muck_keeps_a_side_pot_that_nobody_shows_for(judged):
    report = judged(phh(f"{ALL_IN}, {BOARD}, p1 sm -, p2 sm, p3 sm", (200, 500, 900)))
    assert report.match.scores == {"Red": 400, "Blue": -500, "Green": 100}


SPLIT = (
    "d dh p1 2h3s, d dh p2 2d3c, d dh p3 2s3d, p3 cc, p1 f, p2 cc, d db AcKcQc, p2 cc, p3 cc, "
    "d db Jc, p2 cc, p3 cc, d db Tc, p2 cc, p3 cc, p2 sm -, p3 sm -"
)


@pytest.mark.parametrize(
    ("stated", "verdict"),
    [
        ([975, 1013, 1012], "valid"),
        ([975, 1012.5, 1012.5], "valid"),
        ([975, 1008, 1007], "valid"),
        ([975, 1025, 1000], "illegal"),
        ([970, 1013, 1012], "illegal"),
    ],
)
def test_finishing_stacks_may_differ_only_by_rake_and_odd_chips(judged, stated, verdict):
    report = judged(phh(SPLIT, blinds_or_straddles=[25, 100, 0], finishing_stacks=stated))
    assert (report.verdict, report.whole.scores) == (verdict, {"Red": -25, "Blue": 13, "Green": 12})


def test_hands_that_pokerkit_plays_have_the_same_results(tmp_path):
    rng, hands = Random(28), []
    for number in range(150):
        stacks = [rng.randrange(3, 30) * 50 + 25 for _ in range(2 + number % 8)]
        antes = rng.choice([0, 10, {1: 20}])
        hands.append(poker_hands.hand(rng, stacks, antes=antes, dead_antes=antes != 10, folding=0.2))
    (path := tmp_path / "hands.phhs").write_text(poker_hands.HandHistory.dumps_all(each for each, _ in hands))
    for report, (_, payoffs) in zip(validate_all(path), hands, strict=True):
        assert report.verdict == "valid", report.findings
        assert [*report.match.scores.values()] == payoffs


@pytest.mark.parametrize(
    ("actions", "line", "rule", "player"),
    [
        ("p3 cbr 150", 7, "holdem/minimum", "Green"),
        ("p3 f, p2 f", 8, "core/turn-order", "Blue"),
        (f"{ALL_IN}, {BOARD}, p1 sm AdAc", 16, "holdem/showdown", "Red"),
        ("d dh p1 AhAs, d dh p2 AhKs", 6, "core/draw", None),
    ],
)
def test_a_fault_is_found_at_its_line(judged, actions, line, rule, player):
    (finding,) = judged(phh(actions, (900, 900, 900))).findings
    assert (finding.verdict, finding.line, finding.rule, finding.player) == ("illegal", line, rule, player)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (phh("p3 f", variant="FT"), 1, "variant 'NT'"),
        (phh("p3 f", min_bet=0.5), 4, "whole chips"),
        (phh("p3 f", antes=[0]), 2, "'antes' needs an item for each starting stack"),
        (phh("p3 f, p1 cbr 2.50"), 8, "'p1 cbr 2.50' is no bet of whole chips"),
        (phh("p3 f, p4 f"), 8, "'p4 f' is no action"),
        (phh("p3"), 7, "'p3' is no action"),
        (phh("d dh p1 Ah1s"), 7, "does not write its cards as in 'AhTc'"),
        (phh("p3 f, p1 sm ????"), 8, "does not say which two cards"),
        (phh("p3 f").replace("min_bet =", "min_bet"), 4, "not TOML"),
        ("", 1, ""),
    ],
)
def test_a_file_that_cannot_be_read_says_where_and_why(judged, text, line, cause):
    (finding,) = judged(text).findings
    assert (finding.verdict, finding.line) == ("unreadable", line)
    assert cause in finding.message


def test_unseen_cards_may_be_shown_and_comments_become_remarks(judged):
    actions = (
        f"d dh p1 ????, d dh p2 Kh??, p3 f # too weak, p1 cbr 1000, p2 cc, {BOARD}, p1 sm AhAs, p2 sm KhKs"
    )
    report = judged(phh(actions))
    assert (report.verdict, report.match.winners) == ("consistent", ("Red",))
    assert report.remarks == {1: ("too weak",)}
    assert validate(to_record(report.match).encode()).match.scores == report.match.scores


def test_a_view_has_only_its_own_cards_and_those_that_were_shown():
    match = table(900, 900, 900, moves="raise 900, call, call")
    hands = {name: facts["hand"] for name, facts in match.standings().items()}
    view = match.play("Red", f"show {' '.join(hands['Red'])}").play("Blue", "muck").view("Green")
    assert [facts["hand"] for facts in view.standings().values()] == [
        hands["Red"],
        [None] * 2,
        hands["Green"],
    ]
    assert not any(f'"{card}"' in json.dumps(view.to_json()) for card in hands["Blue"])


def test_a_million_chips_make_no_long_list():
    match = table(10**6, 10**6, 10**6, 10**6)
    assert len(json.dumps(match.view(match.turn).to_json())) < 10_000
    for bot in (random_bot, search_bot(playouts=10)):
        assert match.check(match.turn, bot(match.view(match.turn), Random(3))) is None
