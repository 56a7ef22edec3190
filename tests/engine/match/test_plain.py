import json

import pytest

from eventcore import UnreadableMove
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
