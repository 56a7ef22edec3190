import json

import pytest

from eventcore import Match, open_store, to_csv, validate, validate_all
from tests.engine.files.containers import game, log, record, workbook, zipped
from tests.support import play_on, random_game, run

HEADER = "game: peng\nplayers: Red, Blue\n"


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def games_in(path):
    return [report.whole for report in validate_all(path)]


def test_workers_share_a_file_and_a_folder_of_files_and_print_the_same(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"1.txt": record(0), "2.txt": "junk", "cat.jpg": ""}))
    (tmp_path / "b.jsonl").write_bytes(b"".join(log(n % 4) for n in range(40)))
    (tmp_path / "c.xlsx").write_bytes(workbook({"One": to_csv(game(0))}))
    (tmp_path / "fees.xlsx").write_bytes(workbook({"Fees": "Red,5\n"}))
    one, two = (run("validate", ".", "--json", "--jobs", jobs, cwd=tmp_path) for jobs in (1, 2))
    assert (one.returncode, one.stdout, one.stderr) == (3, two.stdout, two.stderr)
    paths = ["./a.zip#1", "./a.zip#2", *(f"./b.jsonl#{n}" for n in range(1, 41)), "./c.xlsx"]
    assert [row["path"] for row in rows(one)] == paths
    assert "./a.zip/cat.jpg and ./fees.xlsx" in one.stderr


def test_a_run_goes_into_one_file_with_the_games_that_a_folder_gets(tmp_path):
    plan = ("simulate", "peng", "--games", 3, "--seed", "s", "-o")
    run(*plan, tmp_path / "folder")
    done = run(*plan, path := tmp_path / "new/run.jsonl.gz", "--json")
    assert [row["path"] for row in rows(done)] == [f"{path}#{n}" for n in (1, 2, 3)]
    assert games_in(path) == [Match.load(each) for each in sorted((tmp_path / "folder").iterdir())]
    assert "--force" in run(*plan, path).stderr


def test_a_store_is_exported_to_one_file(tmp_path):
    url, matches = f"sqlite:///{tmp_path}/games.db", [random_game(seed=seed) for seed in "ab"]
    with open_store(url) as store:
        for id, match in zip("ab", matches, strict=True):
            store.restore(id, match.dumps())
    assert run("export", url, "-o", tmp_path / "all.jsonl.gz").returncode == 0
    assert games_in(tmp_path / "all.jsonl.gz") == matches


def test_a_game_that_cannot_be_exported_is_named_and_hides_no_other(tmp_path):
    (tmp_path / "in.jsonl").write_bytes(log(0) + log(1)[:-9] + b"\n" + log(2))
    done = run("export", "in.jsonl", "--public", "-o", "out.jsonl", cwd=tmp_path)
    assert (done.returncode, "in.jsonl#2" in done.stderr) == (3, True)
    assert games_in(tmp_path / "out.jsonl") == [game(0).view(None), game(2).view(None)]
    assert run("export", "in.jsonl#1", "--public", "--force", "-o", "in.jsonl", cwd=tmp_path).returncode == 2


@pytest.mark.slow
def test_what_would_not_read_back_is_not_exported(tmp_path):
    # A log may have 512 MiB, but a record only 32.
    match = random_game()
    for _ in range(3_400):
        match = match.with_ruling("note", 1, by="Judge", reason="x" * 10_000)
    match.save(tmp_path / "game.jsonl")
    done = run("export", "game.jsonl", "-o", "game.txt", cwd=tmp_path)
    assert (done.returncode, "would not read back" in done.stderr, "32 MiB" in done.stderr) == (2, True, True)
    assert not (tmp_path / "game.txt").exists()


@pytest.mark.parametrize(("source", "output"), [("in.jsonl#1", "out.html"), ("in.jsonl", "out.jsonl")])
def test_an_anonymous_export_names_nobody_and_says_that_its_hashes_are_new(tmp_path, source, output):
    match = play_on(Match.new("peng", ["Quincy", "Xaver"], seed="s", meta={"title": "Quincy's"}))
    (tmp_path / "in.jsonl").write_bytes(match.dumps() * 2)
    done = run("export", source, "--anonymous", "-o", output, cwd=tmp_path)
    assert (done.returncode, "hashes are new" in done.stdout) == (0, True)
    assert not any(name in (tmp_path / output).read_text("utf-8") for name in match.players)


def test_a_page_shows_names_for_pseudonyms_even_in_its_findings(tmp_path):
    (tmp_path / "in.txt").write_text("game: peng\nplayers: u7f3a, ud41b\nud41b 3\n")
    names = ("--name", "u7f3a=Rose", "--name", "ud41b=Sky")
    assert run("export", "in.txt", *names, "-o", "out.html", cwd=tmp_path).returncode == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    assert [name in page for name in ("Rose", "Sky", "u7f3a", "ud41b")] == [True, True, False, False]
    assert run("export", "in.txt", *names, "-o", "out.jsonl", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_counts_once_and_as_its_fullest_copy(tmp_path, order):
    match, typed = random_game(), Match.loads(record(0))
    copies = [match.at(9).view("Red"), match.view(None), match, match, typed.view("Red"), typed, typed]
    same_seed = play_on(match.at(9), seed="another way")
    (path := tmp_path / "all.jsonl").write_bytes(
        b"".join(each.dumps() for each in [*copies, same_seed][::order])
    )
    done = run("stats", path, "--json")
    [stats] = rows(done)
    assert (stats["games"], stats["verdicts"]["valid"], stats["repeated"]) == (3, 3, 5)
    assert "counts once" in done.stderr


def test_a_clubs_table_has_games_wins_and_faults_by_name():
    evening = (
        f"{HEADER}ruling award Blue by Judge\ngame: peng\nplayers: =Green, blue\n=Green 3\nblue pop blue\n"
    )
    done = run("stats", "-", "--by", "player", "--csv", input=evening)
    assert done.stdout.splitlines() == ["name,games,wins,faults", "Blue,2,1,1", "'=Green,1,0,0", "Red,1,0,0"]


def test_one_box_serves_an_evening_and_its_spaces_need_no_quotes(tmp_path):
    box = tmp_path / "box.toml"
    box.write_text('cards = {9 = 20}\nboard = {paths = [["start", 1, 2, "finish"]], stations = ["start", 2]}')
    evening = f"{HEADER}Red 9\n" * 2
    assert validate(f"{HEADER}Red 9\n".encode()).verdict != "consistent"
    done = run("validate", "-", "--components", box, "--json", input=evening)
    assert [(row["path"], row["verdict"]) for row in rows(done)] == [
        ("-#1", "consistent"),
        ("-#2", "consistent"),
    ]
    box.write_text("cards = {9 = 20}\nboard = {paths = [1, 2], stations = []}")
    assert (
        "'board.paths', item 1: this must be a list in brackets, not 1."
        in run("validate", "-", "--components", box, input=evening).stdout
    )
