"""Makes one small change at a time to the rules and the validator, and prints those that no test notices.

It works on a copy of the project. The tests are collected once and traced once. Each mutant is a fork in
which one function has other code. It meets the quick tests that reach the changed line, and if it survives
them, the slow ones. A budget that leaves tests out can add survivors, but never hides one. Code outside
functions (constants, declarations) is not changed.

mutmut skips decorated functions, and so the games' reducers. Cosmic Ray starts pytest anew for each change,
which is far slower. Tests that start another program are left out, as that would not hold the mutant.
"""

import argparse
import importlib
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from tests.mutate.groups import GROUPS, sources_of, tests_of
from tests.mutate.run import Run

ROOT = Path(__file__).resolve().parents[2]


def command_line():
    parser = argparse.ArgumentParser(
        "python -m tests.mutate", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("group", choices=GROUPS)
    add("files", nargs="*", metavar="FILE[:LINES]", help="change only these, as in rules.py:12,30-35")
    add("--tests", nargs="+", help="use these, in place of the group's own")
    add("--budget", type=float, default=4, help="seconds of quick tests for each mutant")
    add("--slow", type=float, default=10, help="seconds of slow tests for each survivor; 0 for none")
    add("--again", type=Path, help="an earlier run's output: try only its survivors")
    return parser


def target(text):
    """Reads `rules.py:12,30-32` as that file and the lines 12, 30, 31 and 32."""
    file, _, lines = text.partition(":")
    if not (ROOT / file).is_file():
        raise FileNotFoundError(f"no such file: {file}")
    spans = (span.split("-") for span in lines.split(",") if span)
    return ROOT / file, {line for span in spans for line in range(int(span[0]), int(span[-1]) + 1)}


def survivors(output):
    """The lines of an earlier run's output, without line numbers, as the source may have moved since."""
    return set(re.sub(r"\.py:\d+", ".py", output.read_text(encoding="utf-8")).splitlines())


def work_in(copy):
    """Copies the project to that folder, from where it is then imported."""
    for part in ("src", "tools", "tests", "replays", "docs"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", copy)
    os.chdir(copy)
    sys.path[:0] = map(str, (copy, copy / "src", copy / "tools"))
    sys.modules.pop("tests", None)
    sys.dont_write_bytecode = True
    # The install maps `eventcore.games` to the original's folder, whatever `sys.path` says.
    importlib.import_module("eventcore.games").__path__ = [str(copy / "src/games")]


def main():
    parser = command_line()
    arguments = parser.parse_args()
    try:
        files = dict(map(target, arguments.files)) or dict.fromkeys(sources_of(arguments.group, ROOT))
        tests = arguments.tests or [str(file.relative_to(ROOT)) for file in tests_of(arguments.group, ROOT)]
        again = survivors(arguments.again) if arguments.again else None
    except (OSError, ValueError) as error:
        parser.error(str(error))
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve()
        work_in(copy)
        targets = {copy / file.relative_to(ROOT): lines for file, lines in files.items()}
        options = ["-qq", "-s", "--assert=plain", f"--basetemp={copy / 'scratch'}"]
        return pytest.main([*options, *tests], [Run(targets, again, arguments.budget, arguments.slow)])


if __name__ == "__main__":
    sys.exit(main())
