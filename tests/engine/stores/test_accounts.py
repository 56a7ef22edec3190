"""Stores among several accounts of a machine: reading needs no right to write, and takes nothing away."""

import multiprocessing
import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from eventcore import Match, StoreError, append_ruling, open_store, validate
from eventcore.stores import repair
from tests.stores import new_match, play_next
from tests.support import ROOT

OWNER, GUEST = 60_001, 60_002

# What an account's process keeps open.
_stores = []


@pytest.fixture
def folder():
    """A folder that is OWNER's, and that all may write to."""
    if not hasattr(os, "geteuid") or os.geteuid():
        pytest.skip("Only root can act as other accounts.")
    # The others may not be able to read Python's own files, so all that they need is imported here.
    with tempfile.TemporaryDirectory(dir="/tmp") as path:
        open_store(f"sqlite:///{path}/first.db").close()
        os.unlink(f"{path}/first.db")
        validate(ROOT / "tests/released/1/folder/talent-show.jsonl"), new_match()
        os.chown(path, OWNER, OWNER)
        os.chmod(path, 0o777)
        yield Path(path)


@contextmanager
def account(number):
    """A function that makes calls in one process of that account."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), become, (number,)) as process:
        yield lambda call, *arguments, **keywords: process.submit(call, *arguments, **keywords).result(60)


def become(number):
    os.setgroups([])
    os.setgid(number)
    os.setuid(number)
    os.umask(0o022)


def add_note(address, *, stay=False):
    store = open_store(address)
    if "t" not in store.list():
        store.create("t", new_match())
    version = store.append_ruling("t", "note", 0, by="Judge").version
    _stores.append(store) if stay else store.close()
    return version


def versions(address, **how):
    with open_store(address, **how) as store:
        return [validate(store.dumps(id)).match.version for id in store.list()]


def owners(folder):
    return {path.stat().st_uid for path in folder.iterdir()}


@pytest.mark.parametrize("how", [{}, {"read_only": True}])
@pytest.mark.parametrize("stay", [False, True], ids=["closed", "open"])
def test_another_account_reads_sqlite_and_leaves_no_file_of_its_own(folder, how, stay):
    address = f"sqlite:///{folder}/games.db"
    with account(OWNER) as owner, account(GUEST) as guest:
        for version in (1, 2):
            assert owner(add_note, address, stay=stay) == version
            assert (guest(versions, address, **how), owners(folder)) == ([version], {OWNER})
        with pytest.raises(StoreError, match="read-only"):
            guest(add_note, address)


def come_and_go(address, times):
    return [add_note(address) for _ in range(times)][-1]


def read_until(address, version):
    with open_store(address, read_only=True) as store:
        return [
            entry.n
            for _, entry in zip(range(version + 1), store.follow("t", with_secrets=True), strict=False)
        ]


def test_a_guest_follows_an_owner_who_keeps_coming_and_going(folder):
    address, fork = f"sqlite:///{folder}/games.db", multiprocessing.get_context("fork")
    with account(OWNER) as owner, ProcessPoolExecutor(1, fork, become, (GUEST,)) as guest:
        owner(add_note, address)
        following = guest.submit(read_until, address, 100)
        assert owner(come_and_go, address, 99) == 100
        assert (following.result(30), owners(folder)) == (list(range(101)), {OWNER})


def test_the_released_file_is_read_where_nothing_can_be_written(folder):
    shutil.copy(ROOT / "tests/released/1/games.db", folder)
    folder.chmod(0o555)
    with account(GUEST) as guest:
        assert guest(versions, f"sqlite:///{folder}/games.db") == versions(ROOT / "tests/released/1/folder")
    assert os.listdir(folder) == ["games.db"]


def test_a_write_ahead_log_is_never_passed_over(folder):
    with account(OWNER) as owner, account(GUEST) as guest:
        owner(add_note, f"sqlite:///{folder}/games.db", stay=True)
        for ending in ("", "-wal"):
            shutil.copy(folder / f"games.db{ending}", folder / f"copy.db{ending}")
        with pytest.raises(StoreError, match="-wal file but no -shm"):
            guest(versions, f"sqlite:///{folder}/copy.db")
        shutil.copy(folder / "games.db-shm", folder / "copy.db-shm")
        assert guest(versions, f"sqlite:///{folder}/copy.db") == [1]


def test_what_root_writes_in_a_folder_stays_its_owners(folder):
    file = folder / "t.jsonl"
    with account(OWNER) as owner, open_store(folder) as store:
        store.create("u", new_match())
        store.add_entropy("u", ["a", "b"])
        owner(add_note, folder)
        append_ruling(file, "note", 0, by="Judge")
        for mend in (lambda: repair(file), lambda: play_next(store, "t", new_match())):
            file.write_bytes(file.read_bytes() + b'{"n":')
            mend()
        assert (len(os.listdir(folder)), owners(folder), owner(add_note, folder)) == (4, {OWNER}, 4)


def test_a_folder_that_cannot_be_listed_is_written_to_without_an_error(folder):
    folder.chmod(0o333)
    with account(OWNER) as owner:
        owner(Match.save, new_match(), folder / "t.jsonl")
        assert owner(append_ruling, folder / "t.jsonl", "note", 0, by="Judge") == Match.load(
            folder / "t.jsonl"
        )
