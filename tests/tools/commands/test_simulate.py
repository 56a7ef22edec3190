import json

import pytest

from eventcore import Match, validate
from tests.support import COLOURS, GAMES, ROOT, run


def files_of(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


@pytest.mark.parametrize("game", GAMES)
def test_it_writes_valid_finished_games_under_names_that_sort(game, tmp_path):
    done = run(
        "simulate", game, "--players", 3, "--games", 11, "--seed", "s", "-o", tmp_path / "a/b", "--json"
    )
    told = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [each["path"] for each in told] == sorted(map(str, (tmp_path / "a/b").iterdir()))
    assert len(set(files_of(tmp_path / "a/b").values())) == 11
    for each in told:
        report = validate(each["path"])
        match = report.match
        assert (report.verdict, match.over, match.players) == ("valid", True, tuple(COLOURS[:3]))
        assert (each["moves"], each["winners"]) == (match.version, list(match.winners))


@pytest.mark.parametrize(
    ("command", "first"),
    [(("simulate", "--max-moves", 0), "Red"), (("play",), "North"), (("play", "--players", 4), "North")],
)
def test_people_without_names_are_called_after_their_seats_and_bots_by_colour(command, first, tmp_path):
    run(*command, "bridge", "-o", path := tmp_path / "board.jsonl", input="")
    assert Match.load(path).players[0] == first


def test_the_bytes_depend_on_the_seed_and_not_on_workers_or_hashing(tmp_path):
    def simulated(name, seed, hashing, *flags):
        plan = ("simulate", "talent-show", "--games", 12, "--seed", seed, "--gzip", "-o", tmp_path / name)
        run(*plan, *flags, env={"PYTHONHASHSEED": hashing})
        return files_of(tmp_path / name)

    first = simulated("a", "s", "1")
    assert simulated("b", "s", "2", "--jobs", 2) == first
    assert not set(simulated("c", "t", "1").values()) & set(first.values())
    assert Match.load(tmp_path / "a/talent-show-000012.jsonl.gz").over


def test_a_fresh_seed_is_told_so_that_the_run_can_be_repeated(tmp_path):
    seed = run("simulate", "peng", "-o", tmp_path / "a").stdout.split("'")[1]
    run("simulate", "peng", "-o", tmp_path / "b", "--seed", seed)
    assert len(seed) == 32
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b") != {}


def test_a_run_can_be_resumed_but_other_games_are_overwritten_only_by_force(tmp_path):
    plan = ("simulate", "peng", "-o", tmp_path)
    run(*plan, "--seed", "s", "--games", 2)
    assert run(*plan, "--seed", "s", "--games", 3).returncode == 0
    before = files_of(tmp_path)
    refused = run(*plan, "--seed", "t", "--games", 4)
    assert (refused.returncode, len(before), files_of(tmp_path)) == (2, 3, before)
    assert "--force" in refused.stderr
    assert run(*plan, "--seed", "t", "--games", 4, "--force").returncode == 0
    assert not set(files_of(tmp_path).values()) & set(before.values())


def test_a_game_at_the_move_limit_is_saved_and_reported_as_unfinished(tmp_path):
    done = run("simulate", "peng", "--games", 2, "--max-moves", 3, "-o", tmp_path)
    assert (done.returncode, Match.load(tmp_path / "peng-000002.jsonl").version) == (0, 3)
    assert "2 unfinished" in done.stdout


def test_options_components_and_bots_reach_the_game(tmp_path):
    board = (ROOT / "src/games/peng/components.toml").read_text().replace("pop = 8", "pop = 3")
    (tmp_path / "board.toml").write_text(board)
    (tmp_path / "mine.py").write_text("def first(view, rng):\n    return view.legal_moves()[0]\n")
    flags = ("--option", "refill=moves", "--components", "board.toml", "--bots", "mine:first,random,random")
    assert (
        run("simulate", "peng", "--games", 2, "--jobs", 2, "-o", "out", *flags, cwd=tmp_path).returncode == 0
    )
    match = Match.load(tmp_path / "out/peng-000001.jsonl")
    assert (match.options["refill"], match.components["cards"]["pop"], len(match.players)) == ("moves", 3, 3)
    reds = [entry for entry in match.entries() if entry.seat == 0]
    assert reds
    assert all(entry.move == match.at(entry.n - 1).legal_moves()[0] for entry in reds)


def test_a_bot_that_crashes_is_exit_70_with_one_traceback(tmp_path):
    (tmp_path / "mine.py").write_text("def bot(view, rng):\n    return 1 / 0\n")
    done = run("simulate", "peng", "--games", 3, "--bots", "mine:bot", "-o", "out", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("Traceback")) == (70, 1)
    assert "3 could not be played" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("pneg",), 2, "Did you mean 'peng'?"),
        (("peng", "--players", 5), 2, "2 to 4 players"),
        (("peng", "--games", 0), 2, "--games"),
        (("peng", "--option", "refil=moves"), 2, "Did you mean 'refill'?"),
        (("peng", "--bots", "nobody"), 2, "no bot 'nobody'"),
        (("peng", "--players", 3, "--bots", "random,random"), 2, "2 bots for 3 players"),
        (("peng", "--components", "missing.toml"), 3, "missing.toml"),
    ],
)
def test_a_plan_that_makes_no_sense_writes_nothing(arguments, code, said, tmp_path):
    done = run("simulate", *arguments, "-o", "out", cwd=tmp_path)
    assert (done.returncode, files_of(tmp_path)) == (code, {})
    assert said in done.stderr


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken").write_text("mine")
    done = run("simulate", "peng", "-o", tmp_path / "taken")
    assert (done.returncode, files_of(tmp_path)) == (3, {"taken": b"mine"})
    assert "Cannot write" in done.stderr
