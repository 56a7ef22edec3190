import csv
import json
import re
import shutil
from collections import Counter
from statistics import mean, median, variance

import pytest

from eventcore import Match, read_components
from eventcore_tools.batch.statistics import share
from eventcore_tools.table_files import csv_cell
from tests.support import COLOURS, ROOT, as_bytes, lines_of, play_on, random_game, run

CASES = ROOT / "tests/cases"
FINISHED = [random_game(players=2, seed=str(n)) for n in range(12)]


def saved(folder, matches):
    for n, match in enumerate(matches):
        match.save(folder / f"{n}.jsonl")
    return folder


def stats(*paths):
    return json.loads(run("stats", *paths, "--json").stdout)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Twelve finished games, one unfinished, one tampered, two illegal and one unreadable."""
    folder = saved(tmp_path_factory.mktemp("archive"), [*FINISHED, FINISHED[0].at(4)])
    lines = lines_of(FINISHED[0])
    lines[-1]["hash"] = "0" * 64
    (folder / "tampered.jsonl").write_bytes(as_bytes(lines))
    (folder / "rubbish.jsonl").write_text("rubbish")
    head = "game: peng\nplayers: Red, Blue\ncomponents: stand-in\n"
    (folder / "twice.txt").write_text(head + "Red 1 to 2\nBlue 1 to 3\ncheck Red space 9\n")
    (folder / "once.txt").write_text(head + "Red 1 to 2\n")
    return folder


def test_the_figures_are_those_of_the_sound_finished_games(archive):
    found = stats(archive)
    [group] = found["groups"]
    wins, lengths = Counter(match.winners[0] for match in FINISHED), [match.version for match in FINISHED]
    assert [(win["count"], win["of"]) for win in group["wins"]] == [(wins["Red"], 12), (wins["Blue"], 12)]
    assert [group["moves"][key] for key in ("min", "median", "mean", "p90", "max")] == pytest.approx(
        [min(lengths), median(lengths), mean(lengths), sorted(lengths)[10], max(lengths)], abs=0.01
    )
    assert sum(group["moves"]["histogram"]["counts"]) == 12
    assert [(group[key]["count"], group[key]["of"]) for key in ("unfinished", "faulty")] == [(1, 13), (3, 16)]
    assert found["verdicts"] == {
        "valid": 13,
        "consistent": 0,
        "undecided": 0,
        "illegal": 2,
        "tampered": 1,
        "unreadable": 1,
    }


def test_the_rules_most_often_broken_come_first(archive):
    assert stats(archive)["groups"][0]["rules_broken"] == [
        {"rule": "peng/distance", "times": 3, "games": 2},
        {"rule": "core/claim", "times": 1, "games": 1},
    ]


def test_faulty_games_are_named_and_set_the_exit_code(archive):
    done = run("stats", archive)
    assert done.returncode == 3
    assert "tampered.jsonl (tampered)" in done.stdout
    assert "peng/distance" in done.stdout


@pytest.mark.parametrize(
    ("count", "total", "low", "high"), [(0, 10, 0, 0.2775), (5, 10, 0.2366, 0.7634), (10, 10, 0.7225, 1)]
)
def test_intervals_are_wilson_scores(count, total, low, high):
    found = share(count, total)
    assert (found["low"], found["high"]) == pytest.approx((low, high), abs=0.0001)


def test_games_are_grouped_by_game_players_options_and_components(tmp_path):
    own = read_components(ROOT / "src/games/peng/components.toml")
    other = own | {"cards": own["cards"] | {"pop": 3}}
    setups = [
        {},
        {"components": own, "seed": "another"},
        {"components": other},
        {"options": {"refill": "moves"}},
        {"players": 4},
    ]
    saved(tmp_path, [*(random_game(**setup) for setup in setups), random_game("talent-show")])
    groups = stats(tmp_path)["groups"]
    assert [
        (
            each["game"],
            each["players"],
            each["options"].get("refill"),
            bool(each["components"]),
            each["games"],
        )
        for each in groups
    ] == [
        ("peng", 3, "moves", False, 1),
        ("peng", 3, "stays", False, 2),
        ("peng", 3, "stays", True, 1),
        ("peng", 4, "stays", False, 1),
        ("talent-show", 3, None, False, 1),
    ]


def test_different_bots_are_counted_apart(tmp_path):
    for name, bots in (("a", "random"), ("b", "search:1,random")):
        run(
            "simulate",
            "peng",
            "--players",
            2,
            "--games",
            2,
            "--bots",
            bots,
            "--seed",
            name,
            "-o",
            tmp_path / name,
        )
    groups = stats(tmp_path)["groups"]
    assert [(each["bots"], each["games"]) for each in groups] == [
        (["random", "random"], 2),
        (["search:1", "random"], 2),
    ]
    told = run("stats", tmp_path).stdout
    assert "2 players, all random: 2 games" in told
    assert "2 players, search:1 against random: 2 games" in told
    assert run("stats", tmp_path, "--by", "table").returncode == 2
    players = stats(tmp_path, "--by", "player")["players"]
    assert {each["name"]: each["games"] for each in players} == {
        "Red (random)": 2,
        "Red (search:1)": 2,
        "Blue": 4,
    }


def test_groups_that_differ_in_one_option_get_their_difference_with_its_interval(tmp_path):
    def awarded(options, wins, games):
        """Red wins so many of the games, which last 0, 1 or 2 moves, and twice that under an option."""
        return [
            random_game(
                players=2, seed=str(n), moves=n % 3 * (1 + len(options)), options=options
            ).with_ruling("award", "Red" if n < wins else "Blue", by="Judge")
            for n in range(games)
        ]

    usual, moving = awarded({}, 3, 10), awarded({"refill": "moves"}, 9, 10)
    two_apart = awarded({"idle_pop": "last_resort", "leftover": "any"}, 1, 2)
    groups = stats(saved(tmp_path, [*usual, *moving, *two_apart]))["groups"]
    [(options, [other])] = [(each["options"], each["differences"]) for each in groups if each["differences"]]
    assert (options["refill"], other["option"], other["against"]) == ("moves", "refill", "stays")
    red, _, moves = ([each[key] for key in ("value", "low", "high")] for each in other["figures"])
    # The Wilson intervals are 0.5958 to 0.9821 for 9 of 10, and 0.1078 to 0.6032 for 3 of 10.
    assert red == pytest.approx([0.6, 0.1705, 0.8090], abs=0.0001)
    a, b = ([match.version - 1 for match in each] for each in (moving, usual))
    gap, margin = mean(a) - mean(b), 1.96 * (variance(a) / 10 + variance(b) / 10) ** 0.5
    assert moves == pytest.approx([gap, gap - margin, gap + margin], abs=0.02)
    assert re.search(r"wins of seat 1 +\+60.0% +\+17.1% to \+80.9%", run("stats", tmp_path).stdout)
    rows = csv.DictReader(run("stats", tmp_path, "--csv").stdout.splitlines())
    assert [row["value"] for row in rows if row["against"] == "refill=stays"] == ["0.6", "-0.6", "0.9"]


def test_a_seat_that_the_game_plays_can_win_and_so_can_nobody(tmp_path):
    start = Match.new("talent-show", COLOURS[:2], seed="s")
    endings = [start.with_ruling("award", "Olaf", by="Judge"), start.with_ruling("abandon", by="Judge")]
    [group] = stats(saved(tmp_path, endings))["groups"]
    assert {win["name"]: win["rate"] for win in group["wins"]} == {"seat 1": 0, "seat 2": 0, "Olaf": 0.5}
    assert group["no_winner"]["rate"] == 0.5


def test_rulings_and_moves_taken_back_add_nothing_to_a_length(tmp_path):
    match = play_on(random_game(moves=5).with_ruling("rewind", 2, by="Judge"))
    assert stats(saved(tmp_path, [match]))["groups"][0]["moves"]["max"] == match.version - 4


def test_a_group_without_a_finished_game_has_no_rates(tmp_path):
    shutil.copy(CASES / "peng/illegal-hand.txt", tmp_path)
    [group] = stats(tmp_path)["groups"]
    assert (group["moves"], {win["rate"] for win in group["wins"]}) == (None, {None})
    assert [run("stats", tmp_path, *flags).returncode for flags in ([], ["--csv"])] == [1, 1]


def test_the_charts_fall_back_to_ascii_on_a_console_without_utf_8(archive):
    assert "█" in run("stats", archive, env={"PYTHONIOENCODING": "utf-8"}).stdout
    plain = run("stats", archive, env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "####" in plain
    assert "\\u" not in plain


def test_csv_has_the_figures_of_json(archive):
    rows = list(csv.DictReader(run("stats", archive, "--csv").stdout.splitlines(), strict=True))
    wins = [(row["name"], int(row["value"]), float(row["low"])) for row in rows if row["measure"] == "wins"]
    assert wins == [(win["name"], win["count"], win["low"]) for win in stats(archive)["groups"][0]["wins"]]
    assert all(None not in row and None not in row.values() for row in rows)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1,2)", ' =A("x")'])
def test_csv_text_is_never_a_formula(text):
    assert next(csv.reader([csv_cell(text)])) == [f"'{text}"]


def test_json_and_csv_exclude_each_other(archive):
    assert run("stats", archive, "--json", "--csv").returncode == 2
