"""The desk holds no rule: it keeps the score of any game, whatever chance and secrets that has."""

import random
import re
from importlib import import_module

import msgspec
import pytest

from eventcore import Match, to_record, validate
from eventcore.game import pick_move
from eventcore.testing import registered
from eventcore_tools.desk import actions
from eventcore_tools.desk.folder import Folder
from tests.support import ROOT

PLAYERS = ["Red", "Blue", "Green", "Yellow", "Purple"]
MODULES = [
    "pig",
    "hanabi",
    "holdem",
    "avalon",
    "tests.games.council",
    "tests.games.sealed_bids",
    "tests.games.pry",
]


def turned_up(match):
    """What the last entry has turned up, in order, by the start of the line that tells it."""
    told = to_record(match).rpartition(f"\n{match.version}. ")[2]
    return {start: values.split() for start, values in re.findall(r"(?m)^ +(\w+ reveals) (.*)", told)}


@pytest.mark.parametrize("module", MODULES)
def test_a_game_is_entered_from_the_moves_on_offer_and_the_cards_that_are_asked_for(
    module, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(ROOT / "docs" / module)
    game, folder, rng = import_module(module).GAME, Folder(tmp_path), random.Random(0)
    with registered(game):
        played = Match.new(game, PLAYERS[: game.players[0]], seed="desk")
        screen = actions.show(folder, actions.begin(folder, game.id, list(played.players), played.options))
        while played.version < 12 and not played.over:
            player, move = played.turn, pick_move(rng.choice(played.legal_moves()), rng)
            played, offers = (
                played.play(player, move),
                dict(screen["turn"]["movers"])[played.names.index(player)],
            )
            place, plain = screen["place"], msgspec.to_builtins(move)
            assert any(
                each["move"] == plain or (each["blanks"] and each["move"]["type"] == plain["type"])
                for each in offers
            )
            lines, values = [f"{player} {actions.notation(folder, place, plain)}"], turned_up(played)
            while asks := (screen := actions.add(folder, place, lines)).get("asks"):
                value = values[asks["line"]].pop(0)
                assert value in dict(asks["items"]) or not asks["items"]
                lines.append(f"{asks['line']} {value}")
        report = validate(tmp_path / place.file)
    assert report.ok
    assert [each.move for each in report.whole.entries()] == [each.move for each in played.entries()]
