import json

import pytest

from eventcore import Match, find_game, log_schema, read_components
from tests.support import COLOURS, GAMES, run


def test_rules_lists_the_games():
    rows = [line.split() for line in run("rules").stdout.splitlines()]
    assert ["peng", "Peng!", "2", "to", "4", "1"] in rows
    listed = json.loads(run("rules", "--json").stdout)
    assert {"game": "peng", "title": "Peng!", "revision": 1, "players": [2, 3, 4]} in listed["games"]


def test_a_games_rules_have_their_sources_its_options_their_defaults_and_stand_ins_a_notice():
    text = run("rules", "peng").stdout
    assert 'peng/safe-zone  printed, "Important hedgehog rules"; a fault can stand\n' in text
    assert 'peng/hand  printed, "How to Play"\n' in text
    assert "peng/idle-pop  ruling" in text
    assert "leftover  all_or_none (default), any, all\n" in text
    assert "stand-ins" in text


@pytest.mark.parametrize(
    ("game", "can_stand"),
    [
        ("peng", "distance refill return pop-without-balloon pop-target safe-zone idle-pop turn-order"),
        ("talent-show", "cost step"),
    ],
)
def test_the_json_has_every_rule_and_says_which_faults_can_stand(game, can_stand):
    rules = json.loads(run("rules", game, "--json").stdout)["rules"]
    assert {rule["id"] for rule in rules} > set(find_game(game).rules)
    assert [rule["id"].split("/")[1] for rule in rules if rule["can_stand"]] == can_stand.split()


@pytest.mark.parametrize("game", GAMES)
def test_the_printed_components_are_a_file_that_the_game_takes(game, tmp_path):
    (path := tmp_path / "own.toml").write_text(run("rules", game, "--components").stdout)
    assert Match.new(game, COLOURS, components=read_components(path)).stand_in


def test_schema_prints_the_games_schema():
    assert json.loads(run("schema", "talent-show").stdout) == log_schema("talent-show")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rules pemg", "Did you mean 'peng'?"),
        ("rules --components", "Name a game"),
        ("rules peng --components --json", "not both"),
        ("schema peng --revision 7", "Revision 7"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause(arguments, message):
    done = run(*arguments.split())
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)
