"""What we do on Windows, against stand-ins for its calls. None of this has run on Windows itself."""

import ctypes
import errno
import fcntl
import os
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from eventcore import FileError, open_store
from eventcore._base import files, locks
from eventcore_tools.console import screen, terminal
from tests.support import random_game


@pytest.fixture
def windows_locks(monkeypatch):
    def locking(descriptor, mode, length):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PermissionError from None

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    for module in (locks, files):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.usefixtures("windows_locks")
def test_reading_a_folder_makes_no_lock_file_and_still_waits_for_a_writer(tmp_path):
    match = random_game(moves=3)
    match.save(path := tmp_path / "table.jsonl")
    with open_store(tmp_path) as store:
        assert store.load("table") == match
    assert os.listdir(tmp_path) == ["table.jsonl"]
    with locks.locked(path), pytest.raises(FileError, match="locked"):
        locks.locked(path, shared=True, timeout=0.01).__enter__()


@pytest.mark.usefixtures("windows_locks")
def test_a_game_of_a_folder_is_played_replaced_and_deleted(tmp_path):
    with open_store(tmp_path, cache_size=0) as store:
        store.create("table", random_game(moves=0))
        store.add_entropy("table", ["a", "b", "c"])
        assert store.resign("table", "Red") == store.load("table")
        store.delete("table")
    assert os.listdir(tmp_path) == [".table.jsonl.lock"]


@pytest.mark.parametrize(("can", "wiped_with"), [(True, "\x1b[2J"), (False, "\n" * 100)])
def test_a_hand_leaves_the_screen_whether_or_not_the_console_takes_escapes(
    monkeypatch, capsys, can, wiped_with
):
    def get_mode(console, mode):
        mode.contents.value = 0x3
        return 1

    kernel = Mock(GetStdHandle=Mock(return_value=7), GetConsoleMode=get_mode)
    kernel.SetConsoleMode.return_value = int(can)
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: kernel, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "")
    terminal._escapes_turned_on.cache_clear()
    screen.wipe()
    terminal.say(("Blue to move", "bold"))
    shown = capsys.readouterr().out
    assert wiped_with in shown
    assert can or "\x1b" not in shown
    assert kernel.SetConsoleMode.call_args.args[1] == 0x7


@pytest.mark.parametrize(("platform", "raised"), [("win32", terminal.ClosedPipe), ("linux", FileError)])
def test_an_invalid_argument_on_writing_is_a_closed_pipe_there(monkeypatch, platform, raised):
    # An event counter gives a real EINVAL for any write that is not of eight bytes.
    with terminal._Stdout(os.eventfd(0), "w") as output:
        with pytest.raises(OSError, match=os.strerror(errno.EINVAL)):
            os.write(output.fileno(), b"x")
        monkeypatch.setattr(sys, "platform", platform)
        with pytest.raises(raised):
            output.write(b"x")
