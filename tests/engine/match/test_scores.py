"""Scores and partnerships, on a game in which each of four players in turn keeps a gift or passes it on."""

from random import Random

import pytest
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, RulingError
from eventcore.bots import search_bot
from eventcore.game import Event, Game, Move, Reducers, Rule, Scoring, Seat, put
from eventcore.pages.matches import state_of_play
from eventcore.pettingzoo import GameEnv
from eventcore.testing import CheckFailed, check_game
from tests.support import COLOURS

GIFT = Rule("gifts/gift", "a player keeps 1 point, or gives 3 to the player opposite.")


class Table(Struct, frozen=True):
    points: tuple[int, ...] = (0, 0, 0, 0)
    turn: int = 0


class Keep(Move, frozen=True, tag="keep"): ...


class Give(Move, frozen=True, tag="give"): ...


class Gained(Event, frozen=True, tag="gained"):
    rule = GIFT
    seat: Seat
    points: int


def gained(table, event):
    return Table(put(table.points, event.seat, table.points[event.seat] + event.points), table.turn + 1)


def decide(table, seat, move):
    yield Gained(seat, 1) if move == Keep() else Gained((seat + 2) % 4, 3)


def score(table, seat):
    return sum(table.points[seat % 2 :: 2])


GIFTS = Game(
    id="gifts",
    title="Gifts",
    players=range(4, 5),
    rules=(GIFT,),
    moves=(Keep, Give),
    initial=lambda setup: Table(),
    to_move=lambda table: (table.turn,) if table.turn < 4 else (),
    legal_moves=lambda table, seat: [Keep(), Give()],
    all_moves=lambda table: [Keep(), Give()],
    check=lambda table, seat, move: None,
    decide=decide,
    evolve=Reducers({Gained: gained}),
    winners=lambda table: tuple(seat for seat in range(4) if score(table, seat) > score(table, seat + 1)),
    scoring=Scoring(score, limit=6),
    partnerships=lambda table: ((0, 2), (1, 3)),
)


def played(*moves, game=GIFTS):
    match = Match.new(game, COLOURS, seed="gifts")
    for move in moves:
        match = match.play(match.turn, move)
    return match


def test_partners_share_a_score_once_the_game_is_over():
    assert played("give", "keep", "keep").scores == {}
    match = played("give", "keep", "keep", "keep")
    assert match.sides == (("Red", "Green"), ("Blue", "Yellow"))
    assert match.scores == {"Red": 4, "Blue": 2, "Green": 4, "Yellow": 2}
    assert state_of_play(match) == "Red and Green score 4, Blue and Yellow score 2."


def test_three_winners_are_told_as_a_list():
    game = replace(GIFTS, winners=lambda table: (0, 1, 2), scoring=None, partnerships=None)
    assert state_of_play(played("keep", "keep", "keep", "keep", game=game)) == "Red, Blue and Green win."


def test_without_partnerships_each_seat_is_a_side():
    assert Match.new("peng", COLOURS[:2]).sides == (("Red",), ("Blue",))


def test_an_award_goes_to_the_partner_too_and_leaves_no_score():
    match = played("give", "keep", "keep", "keep").with_ruling("award", "Yellow", by="Judge")
    assert (match.winners, match.scores) == (("Blue", "Yellow"), {})


def test_a_judge_corrects_a_score_after_the_end():
    match = played("give", "keep", "keep", "keep").with_ruling("set", "Blue", facts={"points": 4}, by="Judge")
    assert (match.over, match.winners, match.scores["Yellow"]) == (True, ("Blue", "Yellow"), 5)


def test_a_correction_does_not_reopen_a_game():
    game = replace(GIFTS, to_move=lambda table: () if max(table.points) >= 3 else (table.turn % 4,))
    with pytest.raises(RulingError, match="reopen"):
        played("give", game=game).with_ruling("set", "Green", facts={"points": 0}, by="Judge")


def test_the_search_bot_plays_for_the_score_where_the_win_is_settled():
    view = played("give", "keep", "give").view("Yellow")
    assert {search_bot(playouts=4)(view, Random(seed)) for seed in range(8)} == {Give()}


def test_the_search_bot_counts_a_partners_progress_as_its_own():
    endless = {"to_move": lambda table: (table.turn % 4,), "scoring": None}
    game = replace(GIFTS, **endless, progress=lambda table, seat: min(table.points[seat] / 30, 1))
    assert search_bot(playouts=60)(played(game=game).view("Red"), Random(0)) == Give()


def test_an_environment_rewards_the_score():
    env = GameEnv(GIFTS)
    env.reset(seed=0)
    for action in (1, 0, 1, 0):
        env.step(action)
    assert list(env.rewards.values()) == [1, 1 / 3, 1, 1 / 3]
    assert env.infos["player_1"] == {"score": 2}


def test_a_sound_outcome_passes_the_checks():
    assert check_game(GIFTS, games=4).finished == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"winners": lambda table: (0,)}, "together"),
        ({"scoring": Scoring(lambda table, seat: seat, limit=6)}, "together"),
        ({"scoring": Scoring(score, limit=1)}, "limit of 1"),
        ({"partnerships": lambda table: ((0, 2), (1, 2))}, "one partnership"),
    ],
)
def test_an_outcome_that_makes_no_sense_fails_the_checks(change, cause):
    with pytest.raises(CheckFailed, match=cause):
        check_game(replace(GIFTS, **change), games=4)
