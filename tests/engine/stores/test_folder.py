"""The folder store, among others who read and write its files."""

import errno
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventcore import Conflict, InvalidLog, Match, StoreError, open_store, validate
from eventcore._base.locks import locked
from eventcore.output import write_atomically
from eventcore.stores import Unsupported
from eventcore.stores._folder import file_name, id_of
from eventcore.stores._logs import is_id
from tests.stores import play_next
from tests.support import lines_of, random_game

MATCH = random_game(moves=8)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path) as store:
        store.create("t", MATCH)
        yield store


@pytest.fixture
def file(store, tmp_path):
    return tmp_path / "t.jsonl"


def test_a_game_is_an_ordinary_log(store, file):
    assert play_next(store, "t", MATCH).dumps() == file.read_bytes()


@given(st.text("aAcon.%4/\\: \u00e9\u0301\u212a\u00df\U0001f994", min_size=1, max_size=20))
def test_a_file_name_is_plain_and_gives_back_its_id_in_any_case(id):
    if is_id(id):
        name = file_name(id)
        assert id_of(name) == id
        assert not name.startswith((".", "con."))
        assert set(name) <= set("abcdefghijklmnopqrstuvwxyz0123456789_.-%ABCDEF")
        assert {id_of(name.lower()), id_of(name.upper())} <= {id, None}


def test_only_logs_are_listed(store, tmp_path):
    for name in ("t.jsonl.torn", ".draft.tmp", "notes.txt", "u"):
        (tmp_path / name).touch()
    (tmp_path / "folder.jsonl").mkdir()
    MATCH.save(tmp_path / "copied-in.jsonl")
    assert (store.list(), store.load("copied-in")) == (["copied-in", "t"], MATCH)


@pytest.mark.parametrize("length", [1, 40, -2])
def test_a_torn_line_is_passed_over_and_kept_by_the_next_move(store, file, tmp_path, length):
    torn = MATCH.play(MATCH.turn, MATCH.legal_moves()[-1]).dumps(after=8)[:length]
    file.write_bytes(MATCH.dumps() + torn)
    assert store.load("t") == open_store(tmp_path).load("t") == MATCH
    assert file.read_bytes().endswith(torn)
    assert play_next(store, "t", MATCH).dumps() == file.read_bytes()
    assert (tmp_path / "t.jsonl.torn").read_bytes() == torn


@pytest.mark.parametrize(
    "respelt",
    [
        MATCH.dumps()[:-1],
        MATCH.dumps() + b"\n\n",
        b"\xef\xbb\xbf" + MATCH.dumps().replace(b"\n", b"\r\n"),
        "".join(json.dumps(line, sort_keys=True) + "\n" for line in lines_of(MATCH)).encode(),
    ],
    ids=["no last line end", "blank lines", "windows", "other key order"],
)
def test_play_goes_on_in_a_log_that_an_editor_saved(store, file, respelt):
    file.write_bytes(respelt)
    match = play_next(store, "t", play_next(store, "t", MATCH))
    assert (Match.load(file), match.version) == (match, 10)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        MATCH.dumps()[:50],
        MATCH.dumps()[:-20] + b"\n",
        MATCH.dumps().replace(b'"n":8,', b'"n":8,"time":"noon",'),
        "".join(json.dumps(line, indent=1) + "\n" for line in lines_of(MATCH)).encode(),
    ],
    ids=["empty", "half a header", "damaged", "tampered", "pretty-printed"],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(store, file, content):
    file.write_bytes(content)
    with pytest.raises(InvalidLog, match="game 't'"):
        play_next(store, "t", MATCH)
    assert file.read_bytes() == content


def test_a_writer_that_waited_for_the_lock_sees_the_file_that_replaced_its_own(store, file):
    ruled = MATCH.with_ruling("note", 1, by="Judge")
    with ThreadPoolExecutor(1) as thread:
        with locked(file):
            waiting = thread.submit(play_next, store, "t", MATCH)
            with pytest.raises(TimeoutError):
                waiting.result(0.1)
            ruled.save(file)
        assert waiting.result().at(9) == ruled
    assert (validate(file).verdict, Match.load(file).version) == ("valid", 10)


def test_a_replaced_game_is_loaded_afresh_and_stops_its_followers(store, file):
    follower = store.follow("t", after=8, timeout=0, with_secrets=True)
    (other := random_game(seed="other", moves=9)).save(file)
    assert store.load("t") == other
    with pytest.raises(Conflict, match="cut or replaced"):
        next(follower)


@pytest.mark.parametrize("content", [b"", MATCH.dumps()[:50], MATCH.dumps().replace(b'"n":8,', b'"n":9,')])
def test_a_damaged_game_is_left_out_of_a_search_only_if_asked_and_can_be_deleted(
    store, file, tmp_path, content
):
    store.create("u", MATCH)
    file.write_bytes(content)
    (tmp_path / "t.jsonl.torn").touch()
    with pytest.raises(InvalidLog, match="game 't'"):
        store.find()
    assert [summary.id for summary in store.find(skip_damaged=True)] == ["u"]
    store.delete("t")
    assert os.listdir(tmp_path) == ["u.jsonl"]


def test_deleting_takes_every_torn_line_along_and_no_other_game(store, tmp_path):
    (tmp_path / "t.jsonl.torn.2").touch()
    store.create("t.jsonl.torn.2", MATCH)
    store.delete("t")
    assert os.listdir(tmp_path) == ["t.jsonl.torn.2.jsonl"]


def test_the_draft_of_a_writer_that_is_alive_is_left_alone(store, tmp_path):
    def slowly():
        yield b" " * 100_000
        store.delete("t")
        open_store(tmp_path).close()
        yield MATCH.dumps()

    write_atomically(tmp_path / "u.jsonl", slowly())
    assert store.load("u") == MATCH


def test_a_folder_keeps_no_changes(store):
    with pytest.raises(Unsupported, match="SQLite and PostgreSQL"):
        store.changes(wait=10)


def test_paging_does_not_read_a_large_folder_for_each_page(tmp_path, monkeypatch):
    ids = [f"game-{number:04}" for number in range(3_000)]
    for id in ids:
        (tmp_path / f"{id}.jsonl").touch()
    scandir, readings = os.scandir, []
    monkeypatch.setattr(os, "scandir", lambda path: readings.append(path) or scandir(path))
    store, listed = open_store(tmp_path), [None]
    # By this clock, a reading of the folder takes a second, and nothing else takes any time.
    monkeypatch.setattr("eventcore.stores._folder.monotonic", lambda: len(readings))
    while page := store.list(after=listed[-1], limit=10):
        listed += page
        (tmp_path / "late.jsonl").touch()
    assert listed[1:] == [*ids, "late"]
    assert len(readings) < 10


def test_one_of_eight_creates_a_game_where_there_are_no_hard_links(store, tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    def create(seed):
        with suppress(Conflict):
            store.create("u", match := random_game(seed=seed, moves=1))
            return match

    monkeypatch.setattr(os, "link", refuse)
    with ThreadPoolExecutor(8) as threads:
        [winner] = filter(None, threads.map(create, "abcdefgh"))
    assert (Match.load(tmp_path / "u.jsonl"), store.list()) == (winner, ["t", "u"])


@pytest.mark.parametrize(
    ("answer", "calls"),
    [(None, ["full"]), (errno.ENOTSUP, ["full", "plain"]), (errno.EIO, ["full", "failed"])],
)
def test_on_macos_a_move_is_flushed_out_of_the_drives_cache(store, monkeypatch, answer, calls):
    fcntl, made = pytest.importorskip("fcntl"), []

    def full_sync(descriptor, command):
        made.append("full" if command == fcntl.F_FULLFSYNC else command)
        if answer:
            raise OSError(answer, os.strerror(answer))

    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full_sync)
    monkeypatch.setattr(os, "fsync", lambda descriptor: made.append("plain"))
    try:
        play_next(store, "t", MATCH)
    except StoreError:
        made.append("failed")
    assert made == calls
