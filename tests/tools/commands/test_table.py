"""The files that `eventcore table` writes, as DuckDB, pandas and LibreOffice read them."""

import gzip
import json
import shutil
import subprocess
from itertools import pairwise

import duckdb
import openpyxl
import pandas
import pytest

from eventcore import Match, open_store, to_format, validate_all
from eventcore.games.peng.events import Popped
from eventcore.tables import rows
from tests import support
from tests.support import REPLAYS, endless_game, random_game

SEASON = [random_game(players=4, seed=str(n)) for n in range(20)]
AWKWARD = {"formula": "=1+1", "code": "007", "day": "1/2", "title": 'a, "b";\nGrün', "minus": -3}
# Comma, double quote, UTF-8; and the two boxes "Format quoted field as text" and "Detect special numbers".
CSV_IMPORT = "--infilter=CSV:44,34,76,1,,1033,true,true"


def run(*arguments, **how):
    return support.run("table", *arguments, preload=("pandas", "pyarrow.parquet"), **how)


def read(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    for n, match in enumerate(SEASON):
        match.save(folder / f"{n:02}.jsonl")
    return folder


@pytest.fixture
def awkward(tmp_path):
    random_game(players=2, meta=AWKWARD).save(tmp_path / "awkward.log")
    return tmp_path / "awkward.log"


def test_all_boards_in_3nt_doubled(tmp_path):
    def board(*calls):
        match = Match.new("bridge", ["North", "East", "South", "West"], seed=" ".join(calls))
        for call in (*calls, "pass", "pass", "pass"):
            match = match.play(match.turn, call)
        return to_format(support.play_on(match), ".pbn")

    auctions = ["3NT", "3NT double", "4S double", "pass 3NT double", "3NT double redouble", "3NT double 4C"]
    no_auction = b'[Board "7"]\n[Declarer "W"]\n[Contract "3NTX"]\n[Result "8"]\n'
    boards = [*(board(*each.split()) for each in auctions), no_auction]
    (night := tmp_path / "night.pbn").write_bytes(b"\n".join(boards))
    run(night, "-o", games := tmp_path / "games.parquet")
    found = duckdb.sql(
        f"SELECT path FROM '{games}' "
        "WHERE '3NTX' IN (last_contract_1, last_contract_2, last_contract_3, last_contract_4)"
    ).fetchall()
    looped = [each.path for each in validate_all(night) if str(each.whole.state.contract) == "3NTX"]
    assert [path for (path,) in found] == looped == [f"{night}#{n}" for n in (2, 4, 7)]


def test_games_in_which_somebody_was_popped_twice_running(season, tmp_path):
    run(season, "--of", "events", "-o", events := tmp_path / "events.parquet")
    found = duckdb.sql(
        f"SELECT DISTINCT path FROM '{events}' WHERE type = 'popped' AND in_force "
        "QUALIFY target = lag(target) OVER (PARTITION BY path ORDER BY event)"
    ).fetchall()
    looped = set()
    for n, match in enumerate(SEASON):
        pops = [event for entry in match.entries() for event in entry.events if isinstance(event, Popped)]
        if any(first.target == second.target for first, second in pairwise(pops)):
            looped.add(str(season / f"{n:02}.jsonl"))
    assert {path for (path,) in found} == looped
    assert 0 < len(looped) < len(SEASON)


@pytest.mark.parametrize("of", ["games", "moves", "events"])
def test_a_folder_a_packed_file_and_a_store_give_the_same_rows_as_python_does(season, tmp_path, of):
    (packed := tmp_path / "season.gz").write_bytes(gzip.compress(b"".join(map(Match.dumps, SEASON))))
    with open_store(url := f"sqlite:///{tmp_path}/games.db") as store:
        for n, match in enumerate(SEASON):
            store.create(f"{n:02}", match)
    expected, out = [*rows(season, of)], tmp_path / "out.jsonl"
    for source, jobs in ((season, 1), (packed, 2), (url, 3)):
        assert run(source, "--of", of, "-o", out, "--force", "--jobs", jobs).returncode == 0
        assert [row | {"path": None} for row in read(out)] == [row | {"path": None} for row in expected]
        assert len({row["path"] for row in read(out)}) == len(SEASON)


@pytest.mark.parametrize("form", ["parquet", "jsonl", "csv"])
def test_duckdb_and_pandas_read_the_right_types(season, tmp_path, form):
    run(season, "--of", "moves", "-o", out := tmp_path / f"moves.{form}")
    expected = [*rows(season, "moves")]
    table = duckdb.sql(f"FROM '{out}'")
    assert [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()] == expected
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    assert [types[name] for name in ("number", "in_force", "card")] == ["BIGINT", "BOOLEAN", "VARCHAR"]
    readers = {"parquet": pandas.read_parquet, "csv": pandas.read_csv}
    frame = readers[form](out) if form in readers else pandas.read_json(out, lines=True)
    assert [str(frame[name].dtype) for name in ("number", "in_force", "card")] == ["int64", "bool", "str"]
    assert frame["after_space"].tolist() == [row["after_space"] for row in expected]


def test_parquet_has_the_types_of_empty_columns_and_of_text_that_looks_like_a_number(awkward, tmp_path):
    run(awkward, "-o", out := tmp_path / "games.parquet")
    table = duckdb.sql(f"SELECT score_1, rules_broken, meta_code, meta_formula FROM '{out}'")
    assert [*map(str, table.types)] == ["BIGINT", "VARCHAR", "VARCHAR", "VARCHAR"]
    assert table.fetchall() == [(None, None, "007", "=1+1")]


def test_libreoffice_reads_numbers_as_numbers_and_text_as_text(awkward, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("There is no LibreOffice on PATH.")
    run(awkward, "-o", tmp_path / "games.csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", CSV_IMPORT, "--convert-to", "xlsx", "games.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    names, cells = openpyxl.load_workbook(tmp_path / "games.xlsx", data_only=True).active.values
    [expected] = rows(awkward)
    expected["meta_formula"] = "'=1+1"
    assert names == tuple(expected)
    assert [(type(cell), cell) for cell in cells] == [(type(cell), cell) for cell in expected.values()]


def test_a_later_game_may_add_columns_and_one_of_mixed_types_is_text(tmp_path):
    logs = [random_game(players=2, meta={"table": 4}), random_game("talent-show", meta={"table": "A"})]
    text = "".join(match.dumps().decode() for match in logs)
    run("-", "-o", out := tmp_path / "games.parquet", input=text)
    assert duckdb.sql(f"SELECT path, meta_table, name_3, option_refill FROM '{out}'").fetchall() == [
        ("-#1", "4", None, "stays"),
        ("-#2", "A", "Green", None),
    ]


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_table_of_several_batches_is_whole(tmp_path, form):
    (log := tmp_path / "long.log").write_bytes(endless_game(2_000).dumps() * 10)
    run(log, "--of", "events", "--with-secrets", "-o", out := tmp_path / f"events.{form}")
    query = f"SELECT count(*), sum(event) FROM '{out}' GROUP BY path"
    [(count, total)] = set(games := duckdb.sql(query).fetchall())
    assert (len(games), total) == (10, count * (count + 1) // 2)
    assert count > 4_000


def test_a_bad_game_is_a_row_and_sets_the_exit_code(tmp_path):
    night, out = REPLAYS / "disputes/club-night.pbn", tmp_path / "games.jsonl"
    done = run("missing.txt", night, "-o", out)
    assert (done.returncode, done.stdout) == (
        3,
        f"Wrote {out}: 5 rows. 5 games: 1 valid, 3 illegal, 1 unreadable.\n",
    )
    assert [(row["verdict"], row["rules_broken"], row["faults_3"]) for row in read(out)[:2]] == [
        ("unreadable", None, None),
        ("illegal", "bridge/revoke", 1),
    ]


def test_hidden_cards_need_the_flag_while_a_game_may_go_on(tmp_path):
    log, out = random_game(moves=3).dumps().decode(), tmp_path / "games.jsonl"
    assert "--with-secrets" in run("-", "-o", out, input=log).stdout
    assert read(out)[0]["last_hand_1"] == "?, ?, ?"
    run("-", "-o", out, "--with-secrets", "--force", input=log)
    assert "?" not in read(out)[0]["last_hand_1"]


@pytest.mark.parametrize(
    ("output", "code", "why"),
    [
        ("table.xlsx", 2, "must end in one of .csv, .jsonl, .parquet"),
        ("old.csv", 2, "--force"),
        ("game.jsonl", 2, "where the game was read from"),
        ("missing/table.csv", 3, "Cannot write missing/table.csv"),
    ],
)
def test_an_output_that_will_not_do_is_refused_and_nothing_changes(tmp_path, output, code, why):
    files = {"game.jsonl": SEASON[0].dumps(), "old.csv": b"old"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    done = run("game.jsonl", "-o", output, cwd=tmp_path)
    assert (done.returncode, why in done.stderr) == (code, True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files
