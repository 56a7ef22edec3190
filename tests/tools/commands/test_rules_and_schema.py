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


def checked(game, folder, *edits, flags=()):
    """Checks the game's template after each pair of `edits` has replaced a text in it."""
    text = run("rules", game, "--components").stdout
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (folder / "box.toml").write_text(text)
    return run("rules", game, "--check", "box.toml", *flags, cwd=folder)


@pytest.mark.parametrize("game", GAMES)
def test_a_check_says_that_nothing_was_entered_into_the_template(game, tmp_path):
    done = checked(game, tmp_path)
    assert (done.returncode, "This file is still the template." in done.stdout) == (0, True)


def test_a_check_draws_the_steps_between_a_boards_landmarks_and_counts_the_cards(tmp_path):
    edits = [('"start", "12", "21"]', '"start", 8, "s3"]'), ("6 = 4", "6 = 1\n7 = 3"), ('"29",', '"29", 30,')]
    done = checked("peng", tmp_path, *edits)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {
        "Path 1, from start to finish: 31 steps",
        "9 steps to a junction: [8], 9, 10, 11, 12, 13, 14, 15, 16, 17",
        "Path 2, from 8 to 17: 5 steps",
        "3 steps to a station: [8], s1, s2, [s3]",
        "2 steps to a junction: [s3], s4, 17",
        "4 4 2",
        "7 3 0",
        "In all 24 8 8",
    } <= set(lines)
    assert "8 steps to a station and a fork: [start], 1, 2" in " ".join(lines)
    assert (done.returncode, lines[-1].startswith("This file agrees with the rulebook.")) == (0, True)


def test_a_check_draws_the_market_and_the_icons_and_exits_1_with_the_departures(tmp_path):
    edits = [
        ('9, ability = "trash", copies = 5', "9, copies = 4"),
        ("\n5 = { coins = 2", "\n44 = { coins = 1"),
    ]
    done = checked("talent-show", tmp_path, *edits)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert {"1+ 1 4 5 reveal", "9 9 7 4", "In all 28", "Space 10 remove a card"} <= set(lines)
    departures = [
        "The performers add up to 28, where the rulebook has 29.",
        "The card '9' has no ability, where the rulebook gives it the ability 'trash'.",
    ]
    assert lines[-5:] == ["Space 44 1 coin", "", "This file departs from the rulebook:", *departures]
    as_json = checked("talent-show", tmp_path, *edits, flags=["--json"])
    found = json.loads(as_json.stdout)
    assert (found["departures"], found["stand_in"], found["path"]) == (departures, None, "box.toml")
    assert found["picture"] in done.stdout
    assert found["components"]["cards"]["9"]["copies"] == 4
    assert done.returncode == as_json.returncode == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["start", "12"', '[start, "12"', '\'stations = [start, "12", "21"]\'. Put words in quotes'),
        ("5 = 4", "4 = 4", "'4 = 4'. "),
        ('"19"', '"18"', "names '18' twice"),
    ],
)
def test_a_check_points_at_a_slip_in_the_file(old, new, message, tmp_path):
    done = checked("peng", tmp_path, (old, new))
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True), done.stderr


BARE_GAME = """
from msgspec.structs import replace
from eventcore.games.peng import GAME as PENG

GAME = replace(PENG, id="bare", components=replace(PENG.components, doubts=None, picture=None))
"""


def test_a_check_shows_the_opening_position_of_a_game_that_draws_no_box(tmp_path):
    (tmp_path / "bare.py").write_text(BARE_GAME)
    (info := tmp_path / "bare-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bare\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[eventcore.games]\nbare = bare:GAME\n")
    (tmp_path / "box.toml").write_text(
        run("rules", "peng", "--components").stdout.replace('"12", "21"]', "7]")
    )
    done = run("rules", "bare", "--check", "box.toml", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "6   [7]  8" in done.stdout) == (0, True), done.stdout
    assert "This file can be played with." in done.stdout


def test_schema_prints_the_games_schema():
    assert json.loads(run("schema", "talent-show").stdout) == log_schema("talent-show")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rules pemg", "Did you mean 'peng'?"),
        ("rules --components", "Name a game"),
        ("rules peng --components --json", "not both"),
        ("rules --check box.toml", "Name a game"),
        ("rules peng --components --check box.toml", "not both"),
        ("rules bridge --check box.toml", "takes no components"),
        ("schema peng --revision 7", "Revision 7"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause(arguments, message):
    done = run(*arguments.split())
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)
