"""The forks that tests run in place of the command must pass for it."""

import subprocess

import pytest

from tests.forking import run_forked
from tests.support import REPLAYS, run


@pytest.mark.parametrize(
    ("words", "code"), [("replay peng-table-notes.txt", 0), ("validate - é.txt", 3), ("replay --nothing", 2)]
)
def test_a_fork_says_what_a_new_python_does(words, code):
    fork, new = (run(*words.split(), input="ü", cwd=REPLAYS, new_python=each) for each in (False, True))
    assert (fork.returncode, fork.stdout, fork.stderr) == (code, new.stdout, new.stderr)
    assert new.returncode == code


def test_a_fork_starts_with_the_variables_of_the_moment(monkeypatch):
    assert run("--version").stderr == ""
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    assert "import time" in run("rules").stderr


def test_a_fork_that_hangs_is_an_error_and_no_exit_code(tmp_path):
    with pytest.raises(subprocess.TimeoutExpired):
        run_forked(["simulate", "peng", "--games", "100000", "-o", "."], input=None, cwd=tmp_path, timeout=1)
