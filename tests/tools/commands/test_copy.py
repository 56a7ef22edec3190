import gzip
import json
import os
import subprocess
import sys

import pytest

from eventcore import Match, open_store, to_record
from tests.postgres import PASSWORD, cluster, execute
from tests.stores import new_address, play_next
from tests.support import ROOT, random_game, run

GAMES = {"Table 7/\u00e9": random_game(moves=5), "b": random_game("talent-show"), "c": random_game(seed="c")}
LOGS = {id: match.dumps() for id, match in GAMES.items()}


@pytest.fixture
def source(tmp_path):
    with open_store(address := new_address("sqlite", tmp_path)) as store:
        for id, match in GAMES.items():
            store.create(id, match)
    return address


def logs_in(address):
    with open_store(address, read_only=True) as store:
        return {id: store.dumps(id) for id in store.list()}


def copy(*arguments, **how):
    """The exit code, and how many games were copied, were there already and failed."""
    done = run("copy", "--json", *arguments, **how)
    assert PASSWORD not in done.stdout + done.stderr
    told = json.loads(done.stdout)
    return done.returncode, told["copied"], told["unchanged"], len(told["failed"])


def test_games_keep_their_ids_and_bytes_through_every_kind_of_store(source, tmp_path):
    for target in (cluster().new_store(), tmp_path / "folder", f"sqlite:///{tmp_path}/last.db"):
        assert (copy(source, target), logs_in(target)) == ((0, 3, 0, 0), LOGS)
        source = target


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_a_file_holds_many_logs_and_they_come_back_numbered(source, tmp_path, name):
    file = tmp_path / name
    assert [copy(source, file) for _ in range(2)] == [(0, 3, 0, 0), (0, 0, 3, 0)]
    assert (gzip.decompress if name.endswith(".gz") else bytes)(file.read_bytes()) == b"".join(LOGS.values())
    assert copy(file, tmp_path / "back") == (0, 3, 0, 0)
    assert logs_in(tmp_path / "back") == dict(zip(["all-1", "all-2", "all-3"], LOGS.values(), strict=True))
    assert run("copy", f"{source}#b", file).returncode == 2
    assert (copy(f"{source}#b", file, "--force"), Match.load(file)) == ((0, 1, 0, 0), GAMES["b"])


def test_a_copy_that_failed_midway_is_finished_by_running_it_again(source):
    open_store(target := cluster().new_store()).close()
    execute(target, "ALTER TABLE eventcore_lines ADD CONSTRAINT full_up CHECK (game <> 'b' OR n < 9)")
    failed = run("copy", source, target)
    assert (failed.returncode, list(logs_in(target))) == (3, ["Table 7/\u00e9"])
    execute(target, "ALTER TABLE eventcore_lines DROP CONSTRAINT full_up")
    assert (copy(source, target), logs_in(target)) == ((0, 2, 1, 0), LOGS)


def test_running_it_again_catches_up_and_replaces_only_by_force(source, tmp_path):
    copy(source, target := tmp_path / "folder")
    with open_store(source) as store, open_store(target) as copied:
        play_next(store, "Table 7/\u00e9", GAMES["Table 7/\u00e9"])
        copied.append_ruling("b", "note", 1, by="Judge")
    done = run("copy", source, target)
    assert done.stdout == f"Copied 1 game to {target}. 1 was there already. 1 could not be copied.\n"
    assert (done.returncode, "#b: " in done.stderr, "has more of this game" in done.stderr) == (3, True, True)
    assert logs_in(target)["b"] != LOGS["b"]
    ruled = logs_in(target)["b"]
    assert (copy(source, target, "--force"), logs_in(target)["b"]) == ((3, 0, 2, 1), ruled)
    with open_store(source) as store:
        store.append_ruling("b", "note", 0, by="Judge")
    assert (copy(source, target, "--force"), logs_in(target)) == ((0, 1, 2, 0), logs_in(source))


def test_a_folder_gives_all_its_games_and_names_those_that_cannot_be_copied(tmp_path):
    (folder := tmp_path / "club/2024").mkdir(parents=True)
    files = {
        "torn.jsonl": LOGS["b"] + b'{"n":',
        "two.jsonl": LOGS["b"] + LOGS["c"],
        "Final.jsonl": LOGS["c"],
        "2024/old.jsonl.gz": gzip.compress(LOGS["c"]),
        "typed.txt": to_record(GAMES["c"]).encode(),
        "notes.md": b"No game.",
        "forged.jsonl": LOGS["c"].replace(b'"n":2,', b'"n":2,"time":"noon",'),
        "view.jsonl": GAMES["c"].view("Red").dumps(),
        "cut.jsonl.gz": gzip.compress(LOGS["c"])[:-30],
    }
    for name, content in files.items():
        (folder.parent / name).write_bytes(content)
    done = run("copy", "--json", "club", "sqlite:///games.db", cwd=tmp_path)
    assert (done.returncode, {it["id"] for it in json.loads(done.stdout)["failed"]}) == (
        1,
        {"forged", "view", "cut"},
    )
    assert logs_in(f"sqlite:///{tmp_path}/games.db") == {
        **dict.fromkeys(["torn", "two-1"], LOGS["b"]),
        **dict.fromkeys(["two-2", "Final", "2024/old"], LOGS["c"]),
        "typed": Match.loads(files["typed.txt"]).dumps(),
    }


def test_no_game_takes_the_place_of_another_that_has_a_similar_name(tmp_path):
    (folder := tmp_path / "club").mkdir()
    record = to_record(GAMES["b"]).encode()
    files = {"a.csv": record, "a.jsonl": LOGS["c"], "b-1.jsonl": LOGS["c"], "b.jsonl": LOGS["b"] * 2}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    assert copy(folder, tmp_path / "out", "--force") == (2, 4, 0, 1)
    assert logs_in(tmp_path / "out") == {
        "a.csv": Match.loads(record).dumps(),
        "a": LOGS["c"],
        "b-1": LOGS["c"],
        "b-2": LOGS["b"],
    }


@pytest.mark.parametrize("target", ["backup", "all.jsonl"])
def test_a_target_within_the_folder_is_not_copied_into_itself(tmp_path, target):
    (tmp_path / "one.jsonl").write_bytes(LOGS["c"])
    assert [copy(".", target, cwd=tmp_path) for _ in range(2)] == [(0, 1, 0, 0), (0, 0, 1, 0)]


def test_a_database_within_the_folder_is_not_looked_into_once_it_is_open(tmp_path):
    """Closing that file would drop SQLite's locks, and another process could then take its log away."""
    for name in ("a.jsonl", "b.jsonl", "c.jsonl"):
        (tmp_path / name).write_bytes(LOGS["c"])
    open_store(f"sqlite:///{tmp_path}/z.db").close()
    script = """if True:
        import sys, eventcore_tools
        told = lambda event, values: "z.db" in str(values[:1]) and event in ("open", "sqlite3.connect")
        sys.addaudithook(lambda event, values: told(event, values) and print(event, file=sys.stderr))
        eventcore_tools.main()
    """
    command = [sys.executable, "-c", script, "copy", ".", "sqlite:///z.db"]
    events = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr.split()
    assert "open" not in events[events.index("sqlite3.connect") :]


def test_one_game_of_a_file_is_copied_under_its_number(tmp_path):
    (tmp_path / "all.jsonl").write_bytes(LOGS["b"] + LOGS["c"])
    assert copy("all.jsonl#2", "out", cwd=tmp_path) == (0, 1, 0, 0)
    assert logs_in(tmp_path / "out") == {"all-2": LOGS["c"]}


def test_a_record_is_read_in_the_encoding_that_is_named(tmp_path):
    record = "game: peng\nplayers: \u041a\u0440\u0430\u0441\u043d\u044b\u0439, Blue\n"
    (tmp_path / "t.txt").write_bytes(record.encode("cp1251"))
    assert copy("t.txt", "out", "--encoding=cp1251", cwd=tmp_path) == (0, 1, 0, 0)
    assert logs_in(tmp_path / "out") == {"t": Match.loads(record).dumps()}


def test_one_game_gets_the_id_that_it_is_given(source):
    assert copy("-", f"{source}#new", input=LOGS["c"].decode()) == (0, 1, 0, 0)
    assert logs_in(source)["new"] == LOGS["c"]
    assert run("copy", source, f"{source}#all").returncode == 2


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["missing", "sqlite:///new.db"], 3),
        (["sqlite:///missing.db", "new"], 3),
        (["one.jsonl", "new.db"], 2),
        (["one.jsonl", "memory://"], 2),
        ([ROOT / "tests/released/1/games.db", "new"], 2),
        (["one.jsonl", "one.jsonl", "--force"], 2),
    ],
)
def test_a_mistake_leaves_nothing_behind(tmp_path, arguments, code):
    (tmp_path / "one.jsonl").write_bytes(LOGS["c"])
    assert (run("copy", *arguments, cwd=tmp_path).returncode, os.listdir(tmp_path)) == (code, ["one.jsonl"])


def test_a_game_of_the_folder_is_not_replaced_by_the_copy(tmp_path):
    for name in "bc":
        (tmp_path / f"{name}.jsonl").write_bytes(LOGS[name])
    for flags in ((), ("--force",)):
        assert run("copy", ".", "b.jsonl", *flags, cwd=tmp_path).returncode == 2
        assert (tmp_path / "b.jsonl").read_bytes() == LOGS["b"]


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
@pytest.mark.parametrize("damaged", [b"", b"rubbish", LOGS["c"].replace(b'"n":2,', b'"n":9,')], ids=len)
def test_a_good_backup_is_not_replaced_by_one_that_lacks_a_damaged_game(source, tmp_path, name, damaged):
    copy(source, folder := tmp_path / "folder")
    copy(folder, backup := tmp_path / name)
    before = backup.read_bytes()
    (folder / "c.jsonl").write_bytes(damaged)
    done = run("copy", folder, backup, "--force")
    assert (done.returncode, backup.read_bytes()) == (3, before)
    assert ("c.jsonl" in done.stderr, "was not replaced" in done.stderr) == (True, True)


def test_a_game_that_a_backup_never_had_does_not_keep_it_from_being_renewed(source, tmp_path):
    copy(source, folder := tmp_path / "folder")
    copy(folder, backup := tmp_path / "all.jsonl")
    (folder / "d.jsonl").write_bytes(b"rubbish")
    with open_store(folder) as store:
        noted = store.append_ruling("c", "note", 1, by="Judge")
    assert copy(folder, backup, "--force") == (3, 3, 0, 1)
    assert backup.read_bytes().endswith(noted.dumps())
    assert not list(tmp_path.glob("*.gone"))


def test_games_that_are_gone_or_cut_short_are_kept_beside_a_file_that_is_replaced(source, tmp_path):
    copy(source, backup := tmp_path / "all.jsonl.gz")
    backup.chmod(0o600)
    with open_store(source) as store:
        store.delete("b")
        done = run("copy", source, "all.jsonl.gz", "--force", cwd=tmp_path)
        assert done.stdout.endswith(
            f"Not in {source}, but kept in all.jsonl.gz.gone: 1 game of the old file.\n"
        )
        store.restore("c", GAMES["c"].at(3).dumps(), expected_version=GAMES["c"].version)
        assert json.loads(run("copy", source, backup, "--force", "--json").stdout)["kept_in"].endswith(
            ".gone.2"
        )
    kept = {path.name: (path.read_bytes(), path.stat().st_mode & 0o777) for path in tmp_path.glob("*.gone*")}
    assert kept == {"all.jsonl.gz.gone": (LOGS["b"], 0o600), "all.jsonl.gz.gone.2": (LOGS["c"], 0o600)}


def test_a_repeated_copy_names_the_games_that_are_gone_from_its_source(source, tmp_path):
    def gone(source):
        return json.loads(run("copy", source, target, "--json").stdout)["gone"]

    target, file = tmp_path / "backup", tmp_path / "all.jsonl"
    assert gone(source) == []
    with open_store(source) as store:
        store.delete("b")
    assert run("copy", source, target).stdout.endswith(f"Not in {source}, but kept in {target}: 'b'.\n")
    assert (gone(source), gone(f"{source}#c"), logs_in(target)) == (["b"], [], LOGS)
    file.write_bytes(b"".join(LOGS.values()))
    assert gone(file) == []
    file.write_bytes(b"".join([*LOGS.values()][:2]))
    assert gone(file) == ["all-3"]


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_a_file_counts_as_there_already_only_if_it_holds_just_those_games(source, tmp_path, name):
    (empty := tmp_path / "empty").mkdir()
    file = tmp_path / name
    assert [copy(empty, file) for _ in range(2)] == [(0, 0, 0, 0)] * 2
    assert run("copy", source, file).returncode == 2
    assert copy(source, file, "--force") == (0, 3, 0, 0)
    whole = file.read_bytes()
    for content in (whole[:-3], whole + b"rubbish", whole * 2):
        file.write_bytes(content)
        assert run("copy", source, file).returncode == 2
