"""A first try with too old a Python leaves nothing in the way of a second."""

import subprocess
import sys

from tests.support import ROOT

# It fails the Makefile's test of the version, as an old Python does.
OLD = "#!/bin/sh\nexit 1\n"
# It notes its arguments, and so spares the test an installation.
NEW = f'#!/bin/sh\n[ "$1" = -c ] && exec {sys.executable} "$@"\necho "$@" > "$0.called"\n'


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def make(python, venv):
    command = ["make", f"PYTHON={python}", f"VENV={venv}", f"{venv}/.installed"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_too_old_a_python_is_refused_before_anything_is_made(tmp_path):
    done = make(script(tmp_path / "old", OLD), tmp_path / "venv")
    assert done.returncode
    assert "This needs Python 3.11 or newer" in done.stdout
    assert not (tmp_path / "venv").exists()


def test_only_an_environment_of_too_old_a_python_is_cleared(tmp_path):
    python, venv = script(tmp_path / "new", NEW), tmp_path / "venv"
    script(venv / "pyvenv.cfg", "")
    for inner, flags in ((OLD, ["--clear"]), (NEW, [])):
        script(venv / "bin/python", inner)
        make(python, venv)
        assert (tmp_path / "new.called").read_text().split() == ["-m", "venv", *flags, str(venv)]
