"""Games from other packages, and an engine that knows none by name."""

import ast
import json
import re
import subprocess
import sys

import pytest

from tests.support import ROOT, random_game, run

PIG = ROOT / "docs/pig"


@pytest.fixture(scope="module")
def with_pig(tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", target, PIG], check=True
    )
    return {"PYTHONPATH": str(target)}


def test_once_the_tutorials_package_is_installed_the_commands_work_on_pig(with_pig, tmp_path):
    simulated = run(
        "simulate", "pig", "--players", 2, "--games", 2, "--seed", "s", "-o", tmp_path, env=with_pig
    )
    assert simulated.returncode == 0, simulated.stderr
    first, second = sorted(tmp_path.glob("*.jsonl*"))
    assert run("validate", "--strict", tmp_path, env=with_pig).returncode == 0
    replayed = json.loads(run("replay", first, "--json", env=with_pig).stdout)
    assert replayed["standings"][replayed["winners"][0]]["score"] >= 100
    assert " rolled " in run("replay", first, env=with_pig).stdout
    assert [run("diff", first, other, env=with_pig).returncode for other in (first, second)] == [0, 1]
    assert run("validate", first).returncode == 3


def test_the_tutorial_shows_the_packages_own_code_which_fits_in_80_lines():
    page, code = (ROOT / "docs/authoring.md").read_text(), (PIG / "pig.py").read_text()
    page = page.partition("## Refuse a move")[0]
    assert len(code.splitlines()) <= 80
    assert "\n\n".join(re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)) == code
    assert f"```toml\n{(PIG / 'pyproject.toml').read_text()}```" in page


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("raise SystemExit(9)", "SystemExit"),
        ("GAME = 3", "is not a Game"),
    ],
)
def test_a_game_that_fails_to_import_is_reported_and_breaks_no_other(tmp_path, code, cause):
    (tmp_path / "cracked.py").write_text(code)
    (info := tmp_path / "cracked-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: cracked\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[eventcore.games]\ncracked = cracked:GAME\n")
    env = {"PYTHONPATH": str(tmp_path)}
    listed = run("rules", env=env)
    assert (listed.returncode, "Peng!" in listed.stdout, cause in listed.stderr) == (0, True, True)
    [broken] = json.loads(run("rules", "--json", env=env).stdout)["broken"]
    assert (broken["game"], cause in broken["error"]) == ("cracked", True)
    assert run("validate", "-", input=random_game(moves=5).dumps().decode(), env=env).returncode == 0


def code_words(path):
    """The names and strings of a module, apart from docstrings and the examples in its help."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        for _, value in ast.iter_fields(node):
            if isinstance(value, str) and id(node) not in docstrings:
                yield re.sub(r"(^|Example: )eventcore .*", "", value)


def test_nothing_in_the_engine_or_the_tools_names_a_game():
    names = re.compile(r"(?<![a-z])(peng|talent.?show|olaf|hedgehog|pig|sealed.bids)(?![a-z])", re.IGNORECASE)
    modules = [*(ROOT / "src/eventcore").rglob("*.py"), *(ROOT / "tools").rglob("*.py")]
    assert any(map(names.search, code_words(ROOT / "src/games/peng/__init__.py")))
    found = [(path.name, text) for path in modules for text in code_words(path) if names.search(text)]
    found += [(path.name, "") for path in (ROOT / "tools").rglob("*.js") if names.search(path.read_text())]
    assert not found
