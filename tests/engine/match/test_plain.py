import json
from random import Random

import pytest
from jsonschema import Draft202012Validator
from msgspec import Struct
from msgspec.structs import replace

from eventcore import Match, UnreadableMove, find_game, position_schema
from tests.games.small import hanabi, pig, sealed_bids
from tests.support import GAMES, lines_of, random_game, run


@pytest.mark.parametrize("game", GAMES)
def test_a_client_plays_a_whole_game_from_plain_values_in_either_form(game):
    match = random_game(game, moves=0)
    while not (position := json.loads(json.dumps(match.view(match.turn).to_json())))["over"]:
        offers = position["legal_moves"]
        offer = offers[position["version"] % len(offers)]
        assert match.check(position["turn"], offer["move"]) is None
        after = match.play(position["turn"], offer["move"])
        assert after == match.play(position["turn"], offer["text"])
        assert json.loads(after.entry(after.version).dumps())["move"] == offer["move"]
        match = after
    assert (position["winners"], position["hash"]) == ([*match.winners], lines_of(match)[-1]["hash"])


def test_a_view_offers_no_move_of_another_seat_and_holds_no_secret():
    match = random_game(moves=3, seed="a-secret-seed")
    assert match.view("Red").to_json()["legal_moves"] == match.to_json()["legal_moves"] != []
    for view in (match.view("Blue"), match.view(None)):
        position = view.to_json()
        assert (position["legal_moves"], position["standings"]["Red"]["hand"]) == ([], [None] * 3)
    assert "a-secret-seed" not in json.dumps(match.to_json())


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"type": "fly"},
        {"type": "walk"},
        {"type": "pop", "target": 9},
        {"type": "pop", "target": 1, "x": 1},
    ],
)
def test_members_that_are_no_move_are_refused(move):
    with pytest.raises(UnreadableMove):
        random_game(moves=0).play("Red", move)


def test_replay_gives_the_same_members_and_tells_who_moved_and_when(tmp_path):
    match = random_game(moves=0)
    match = match.play("Red", match.legal_moves()[0], by="clock", time="19:02")
    match.save(path := tmp_path / "game.jsonl")
    told = json.loads(run("replay", path, "--json", "--as", "Red").stdout)
    position = match.view("Red").to_json() | {"legal_moves": told["legal_moves"]}
    assert {name: told[name] for name in position} == position
    assert told["moves_are_guessed"]
    assert (told["entries"][1]["by"], told["entries"][1]["time"]) == ("clock", "19:02")
    for command in ("replay", "explain"):
        assert f"[19:02] {match.narrate()}" in " ".join(run(command, path, "--at", 1).stdout.split())


def piles(position):
    return {(pile["name"], pile["seat"]): pile["cards"] for pile in position["state"]["cards"]}


def test_the_state_has_what_the_viewer_saw_and_a_full_match_gives_the_spectators():
    match = Match.new(sealed_bids.GAME, ["Red", "Blue"], seed="state").play("Red", "bid 4")
    red, blue, full = (each.to_json() for each in (match.view("Red"), match.view("Blue"), match))
    assert (red["state"]["bid"], blue["state"]["bid"]) == ([4, None], [None, None])
    assert piles(red)["hand", 0] == match.standings()["Red"]["hand"]
    assert {*piles(blue)["hand", 0], *piles(blue)["deck", None]} == {None}
    assert full["state"] == match.view(None).to_json()["state"] != red["state"]


def test_two_games_that_differ_only_in_a_secret_give_others_the_same_state():
    start = Match.new(sealed_bids.GAME, ["Red", "Blue"], seed="state")
    low, high = (start.play("Red", move).view("Blue").to_json()["state"] for move in ("bid 1", "bid 4"))
    assert low == high


def test_a_private_field_and_one_that_json_cannot_hold_are_left_out():
    class Table(Struct, frozen=True):
        score: tuple[int, ...]
        turn: int = 0
        pot: int = 0
        _cache: int = 7
        die: object = range(6)

    game = replace(pig.GAME, initial=lambda setup: Table((0, 0)))
    assert Match.new(game, ["Red", "Blue"]).to_json()["state"] == {"score": [0, 0], "turn": 0, "pot": 0}
    assert [*position_schema(game)["properties"]["state"]["properties"]] == ["score", "turn", "pot"]


@pytest.mark.parametrize("game", [*map(find_game, GAMES), hanabi.GAME, sealed_bids.GAME], ids=repr)
def test_every_position_fits_the_schema(game):
    Draft202012Validator.check_schema(schema := position_schema(game))
    validator, rng = Draft202012Validator(schema), Random(1)
    match = Match.new(game, ["North", "East", "South", "West"][: game.players[-1]], seed="schema")
    while not match.over and match.version < 60:
        if match.version % 12 == 1:
            validator.validate(position := match.view(match.turn).to_json())
        match = match.play(match.turn, rng.choice(match.legal_moves()))
    validator.validate(match.to_json())
    assert position["state"].keys() == schema["properties"]["state"]["properties"].keys()
    assert not validator.is_valid(position | {"state": {"cards": 3}})


def test_the_command_prints_the_schema_of_a_position():
    assert json.loads(run("schema", "peng", "--position").stdout) == position_schema("peng")
