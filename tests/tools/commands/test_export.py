import codecs
import gzip
import os
import subprocess
import sys

import pytest

from eventcore import Match, diff, open_store, validate
from tests.support import ROOT, as_bytes, lines_of, random_game, rehashed, run

SEED = "a-secret-seed"
FAULTY = ROOT / "tests/cases/peng/illegal-safe-zone.txt"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unfinished(tmp_path):
    match = random_game(moves=12, seed=SEED)
    match.save(tmp_path / "in.jsonl")
    return match


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.txt", "OUT.CSV"])
def test_a_finished_game_reads_back_as_the_same_game(tmp_path, name):
    match = random_game("talent-show", 2)
    match.save("in.jsonl")
    assert run("export", "in.jsonl", "-o", name).returncode == 0
    assert validate(name).verdict == "valid"
    assert diff(match, name, with_secrets=True).same
    data = (tmp_path / name).read_bytes()
    assert data.startswith(codecs.BOM_UTF8) == name.endswith("CSV")
    if "jsonl" in name:
        assert (gzip.decompress(data) if name.endswith("gz") else data) == match.dumps()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["-o", "out.txt"], "--with-secrets"),
        (["-o", "out.jsonl"], "--with-secrets"),
        (["-o", "out.txt", "--public", "--with-secrets"], "only one"),
        (["-o", "out.txt", "--as", "Bleu"], "Did you mean 'Blue'"),
        (["-o", "out.pdf", "--public"], ".html"),
    ],
)
def test_wrong_usage_writes_nothing(unfinished, arguments, complaint):
    done = run("export", "in.jsonl", *arguments)
    assert (done.returncode, os.listdir()) == (2, ["in.jsonl"])
    assert complaint in done.stderr


def test_each_flag_gives_an_unfinished_game_to_its_reader(unfinished):
    for flags, expected in {
        ("--as", "Blue"): unfinished.view("Blue"),
        ("--public",): unfinished.view(None),
        ("--with-secrets",): unfinished,
    }.items():
        assert run("export", "in.jsonl", "-o", "out.jsonl", "--force", *flags).returncode == 0
        assert Match.load("out.jsonl").dumps() == expected.dumps()


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_faulty_record_keeps_its_fault(name):
    done = run("export", FAULTY, "-o", name, "--with-secrets", "--components", "stand-in")
    assert done.returncode == 0
    assert "illegal" in done.stderr
    assert [finding.rule for finding in validate(name).findings] == ["peng/safe-zone"]


def test_a_tampered_log_is_not_laundered_but_can_be_looked_at(unfinished, tmp_path):
    lines = lines_of(unfinished)
    del lines[6]
    (tmp_path / "in.jsonl").write_bytes(as_bytes(lines))
    assert run("export", "in.jsonl", "-o", "out.txt", "--public").returncode == 1
    assert os.listdir() == ["in.jsonl"]
    assert run("export", "in.jsonl", "-o", "out.html", "--public").returncode == 0
    assert "tampered from here on" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_torn_log_is_not_shortened_in_silence(unfinished, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(unfinished.dumps()[:-20])
    done = run("export", "in.jsonl", "-o", "out.jsonl", "--with-secrets")
    assert (done.returncode, os.listdir()) == (3, ["in.jsonl"])
    assert "in.jsonl:14" in done.stderr


def test_false_consequences_are_not_put_right_by_a_typed_record(tmp_path):
    lines = lines_of(Match.loads("game: peng\nplayers: Red, Blue\nRed 3\n"))
    next(event for event in lines[2]["events"] if "to" in event)["to"] = "9"
    (tmp_path / "in.jsonl").write_bytes(rehashed(lines))
    done = run("export", "in.jsonl", "-o", "out.txt")
    assert (done.returncode, os.listdir()) == (1, ["in.jsonl"])
    assert "core/events" in done.stderr


def test_the_input_is_never_overwritten_under_any_name(unfinished, tmp_path):
    (tmp_path / "link.jsonl").symlink_to("in.jsonl")
    assert run("export", "in.jsonl", "-o", "link.jsonl", "--public", "--force").returncode == 2
    with open("in.jsonl", "rb") as redirected:
        command = [
            sys.executable,
            "-m",
            "eventcore_tools",
            "export",
            "-",
            "-o",
            "in.jsonl",
            "--public",
            "--force",
        ]
        assert subprocess.run(command, stdin=redirected, capture_output=True).returncode == 2
    assert Match.load("in.jsonl") == unfinished


def test_an_existing_file_is_overwritten_only_when_told(unfinished, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    done = run("export", "in.jsonl", "-o", "out.jsonl", "--with-secrets")
    assert (done.returncode, "--force" in done.stderr) == (2, True)
    assert (tmp_path / "out.jsonl").read_text() == "old"
    assert run("export", "in.jsonl", "-o", "out.jsonl", "--with-secrets", "--force").returncode == 0
    assert Match.load("out.jsonl") == unfinished


def test_a_stored_game_is_exported_but_not_over_its_own_file(unfinished, tmp_path):
    with open_store("games") as store:
        store.create("one", unfinished)
    [file] = (tmp_path / "games").glob("*.jsonl")
    assert run("export", "games#one", "-o", file, "--public", "--force").returncode == 2
    assert run("export", "games#one", "-o", "out.jsonl", "--with-secrets").returncode == 0
    assert Match.load("out.jsonl") == unfinished


def test_a_write_that_fails_leaves_the_old_file(unfinished, tmp_path):
    resource = pytest.importorskip("resource", reason="A limit on the size of files needs POSIX.")
    (tmp_path / "out.html").write_text("old")
    done = subprocess.run(
        [
            sys.executable,
            "-B",
            "-m",
            "eventcore_tools",
            "export",
            "in.jsonl",
            "-o",
            "out.html",
            "--public",
            "--force",
        ],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, 1_000)),
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, sorted(os.listdir())) == (3, ["in.jsonl", "out.html"])
    assert "Cannot write out.html" in done.stderr
    assert (tmp_path / "out.html").read_text() == "old"
