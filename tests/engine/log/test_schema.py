import json

import pytest
from jsonschema import Draft202012Validator
from msgspec import Struct
from msgspec.structs import replace

from eventcore import find_game, log_schema, validate
from eventcore.game import Components
from tests.games.small import pig, sealed_bids
from tests.support import ROOT, lines_of, random_game

GAMES = [find_game("peng"), find_game("talent-show"), pig.GAME, sealed_bids.GAME]
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


@each_game
def test_every_line_of_a_log_and_its_views_fits(game):
    Draft202012Validator.check_schema(log_schema(game))
    match = random_game(game, players=2, moves=12, meta={"club": [1, None]}, entropy=["a", "b"])
    match = match.with_ruling("rewind", 3, by="Judge", time="noon").with_ruling("award", "Red", by="Judge")
    validator = Draft202012Validator(log_schema(game))
    for log in (match, match.view("Blue"), match.view(None)):
        for line in lines_of(log):
            validator.validate(line)


@pytest.mark.parametrize("case", ["illegal-claim", "illegal-hand"])
def test_so_do_claims_and_moves_that_could_not_be_played(case):
    lines = lines_of(validate(ROOT / f"tests/cases/peng/{case}.txt").whole)
    assert any("claims" in line or "written" in line for line in lines)
    assert all(map(Draft202012Validator(log_schema("peng")).is_valid, lines))


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (0, {"game": "talent-show"}),
        (0, {"revision": 2}),
        (0, {"players": ["Red"]}),
        (0, {"options": {"refill": "flies"}}),
        (0, {"components": {"cards": {}}}),
        (2, {"hash": "x" * 64}),
        (2, {"n": -1}),
        (2, {"surplus": 1}),
        (2, {"move": {"type": "walk", "card": 3, "to": "3"}}),
        (2, {"events": [{"type": "exploded"}]}),
    ],
)
def test_a_line_of_another_form_does_not_fit(number, change):
    validator, line = Draft202012Validator(log_schema("peng")), lines_of(random_game(moves=1))[number]
    assert validator.is_valid(line)
    assert not validator.is_valid(line | change)


@each_game
def test_it_holds_no_name_of_a_class_and_no_docstring(game):
    text = json.dumps(log_schema(game) | {"title": ""})
    for noise in ("description", "Header", "Entry", *(kind.__name__ for kind in (*game.moves, *game.events))):
        assert noise not in text


class Chapter(Struct):
    title: str
    parts: "list[Chapter]" = []


def test_components_may_hold_themselves_and_have_a_field_called_title():
    schema = log_schema(replace(pig.GAME, components=Components(Chapter, "unused.toml")))
    assert schema["$defs"]["header"]["properties"]["components"]["properties"] == {
        "title": {"type": "string"},
        "parts": {"type": "array", "items": {}},
    }
