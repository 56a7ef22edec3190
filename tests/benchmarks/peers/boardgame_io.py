"""Calls the boardgame.io game in one Node process, which lives long enough to compile its hot code."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.benchmarks.peers import tables
from tests.support import ROOT

TABLES = ("AFTER", "DECK", "PLAYERS", "POP", "POPPABLE", "POPS", "START", "WALKS", "WON")


@contextmanager
def started():
    """Gives a function that takes the name of one of the script's calls, and its argument."""
    if not (shutil.which("node") and (ROOT / "tests/node_modules/boardgame.io").is_dir()):
        pytest.skip("Node or boardgame.io is not installed")
    script = Path(__file__).with_name("boardgame_io_peng.js")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def call(name, argument):
            print(json.dumps({"call": name, "argument": argument}), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        print(json.dumps({name: getattr(tables, name) for name in TABLES}), file=node.stdin)
        yield call
