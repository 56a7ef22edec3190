"""Leaving in every phase, and the options on the lead and the icons."""

import pytest

from eventcore import Match, validate
from tests.support import COLOURS, play_on

ROUND = "Red 5; Blue 4; Green 3; Yellow 2"


def table(moves, players=4, header=""):
    lines = [line.strip() for line in f"{header};{moves}".split(";")]
    return Match.loads("\n".join(["game: talent-show", f"players: {', '.join(COLOURS[:players])}", *lines]))


def asked(match):
    return match.turn, match.state.phase


def fact(match, name):
    return [facts[name] for facts in match.standings().values()]


def test_one_who_is_to_perform_is_skipped():
    assert asked(table("Red 5; Blue leaves")) == ("Green", "perform")


def test_one_who_leaves_out_of_turn_is_skipped_when_the_turn_comes():
    assert asked(table("Red 5; Green leaves")) == ("Blue", "perform")
    assert asked(table("Red 5; Green leaves; Blue 1")) == ("Yellow", "perform")


def test_a_performed_card_cannot_win_the_open_round():
    assert asked(table("Red 5; Blue 4; Red leaves; Green 3; Yellow 2")) == ("Blue", "reward")


def test_the_last_to_perform_ends_the_round_by_leaving():
    assert asked(table("Red 5; Blue 4; Green 3; Yellow leaves")) == ("Red", "reward")


def test_a_reward_lapses_and_the_others_still_earn_and_spend():
    match = table(f"{ROUND}; Red leaves")
    assert (asked(match), fact(match, "points"), fact(match, "coins")) == (
        ("Blue", "spend"),
        [0] * 4,
        [0, 4, 3, 2],
    )


def test_the_next_player_to_the_left_of_the_meeple_leads():
    assert asked(table(f"{ROUND}; Red score; Red leaves; Blue pass; Green pass; Yellow pass")) == (
        "Blue",
        "perform",
    )


def test_a_loser_who_leaves_before_the_reward_gains_nothing():
    match = table(f"{ROUND}; Blue leaves; Red score")
    assert (asked(match), fact(match, "coins")) == (("Green", "spend"), [0, 0, 3, 2])


def test_the_last_to_spend_ends_the_round_by_leaving_and_draws_nothing():
    match = table(f"{ROUND}; Red score; Blue pass; Green pass; Yellow leaves")
    assert (asked(match), [len(hand) for hand in fact(match, "hand")]) == (("Red", "perform"), [3, 3, 3, 2])


def test_a_bonus_lapses_with_the_icons_after_it():
    header = "options: board=snoopy; position Red points 9"
    assert asked(table("Red 7; Blue 1; Green 1; Red score", 3, header)) == ("Red", "bonus")
    match = table("Red 7; Blue 1; Green 1; Red score; Red leaves", 3, header)
    assert (asked(match), fact(match, "coins")) == (("Blue", "spend"), [0, 1, 1])


def test_their_marker_no_longer_counts_for_the_lead():
    header = "options: board=snoopy; position Green points 30"
    assert fact(table("Red 5; Blue 1; Green 1; Red score", 3, header), "coins")[0] == 0
    assert fact(table("Green leaves; Red 5; Blue 1; Red score", 3, header), "coins")[0] == 2


def test_olaf_does_not_join_when_two_are_left():
    match = table("Green leaves; Red 5; Blue 1", 3)
    assert (match.names, asked(match)) == (("Red", "Blue", "Green"), ("Red", "reward"))


@pytest.mark.parametrize(
    "moves", ["Red leaves", "Red 1; Olaf 9; Red leaves", "Red 1; Olaf 9; Blue 1; Red leaves"]
)
def test_the_last_player_left_wins_even_behind_olaf(moves):
    assert table(moves, 2, "position Olaf points 20").winners == ("Blue",)


def test_olaf_never_leaves():
    assert (
        "never leaves" in validate(b"game: talent-show\nplayers: Red, Blue\nOlaf leaves").findings[0].message
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_anybody_can_leave_anywhere_down_to_the_last_player(players):
    game = play_on(
        Match.new("talent-show", COLOURS[:players], seed="leaving", options={"board": "snoopy"}), 70
    )
    phases = set()
    for n in range(game.version):
        match = game.at(n)
        phases.add(match.state.phase)
        for seat in range(players - 1):
            if not match.over:
                match = play_on(match.resign(COLOURS[(n + seat) % players]), 5, n)
        assert match.over
        assert not {*match.winners} & {*match.left}
        assert validate(match).verdict == "valid"
    assert phases >= {"perform", "reward", "spend"}


@pytest.mark.parametrize(("lead", "coins"), [("after_move", 2), ("before_move", 0)])
def test_the_lead_is_judged_after_the_marker_has_moved_or_before(lead, coins):
    header = f"options: board=snoopy, lead={lead}; position Blue points 1"
    assert fact(table("Red 5; Blue 1; Green 1; Red score", 3, header), "coins")[0] == coins


@pytest.mark.parametrize(("icons", "coins"), [("every_time", 3), ("once", 1)])
def test_an_icon_may_be_used_up(icons, coins):
    header = f"options: board=snoopy, icons={icons}; passes: omitted; position Red points 0"
    match = table("Red 5; Blue 1; Green 1; Red score; Red 1; Blue 6; Green 1; Blue score", 3, header)
    assert fact(match, "coins")[1] == coins
