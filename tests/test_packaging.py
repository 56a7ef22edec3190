"""The distribution works outside the checkout, with its data files and without its extras' imports."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support import ROOT


def call(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, site):
    call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
    )
    return site


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder / "dist", ROOT)
    return install(next((folder / "dist").glob("*.whl")), folder / "site")


@pytest.fixture(params=["wheel", "git URL"])
def site(request, tmp_path):
    if request.param == "wheel":
        return request.getfixturevalue("from_wheel")
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("This needs git, and a checkout that has its history.")
    return install(f"git+{ROOT.as_uri()}", tmp_path / "site")


def python_with(site, folder, *arguments):
    # Without `site`, Python finds the dependencies on this path, but not the checkout.
    env = os.environ | {"PYTHONPATH": os.pathsep.join((str(site), sysconfig.get_path("purelib")))}

    return call(sys.executable, "-S", *arguments, env=env, cwd=folder)


APP = """
import pickle

import games
from eventcore import Match, validate
from eventcore.games.peng import GAME, Walk
from eventcore.games.peng.events import Advanced
from eventcore.games.talent_show import Perform

match = Match.new("peng", ["Red", "Blue"], seed="app")
move = next(move for move in match.legal_moves() if isinstance(move, Walk))
match = pickle.loads(pickle.dumps(match.play("Red", move)))
assert match.game is GAME and isinstance(match.entry(1).events[0], Advanced)
assert isinstance(Match.new("talent-show", ["Red", "Blue"]).legal_moves()[0], Perform)
print(games.OWNER, validate(match).verdict, match.drawing()[:4])
"""


@pytest.mark.parametrize("own", ["games.py", "games/__init__.py"])
def test_an_app_with_a_games_of_its_own_plays_ours(from_wheel, tmp_path, own):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("OWNER = 'app'")
    (tmp_path / "app.py").write_text(APP)
    assert python_with(from_wheel, tmp_path, "app.py") == "app valid <svg\n"


@pytest.mark.parametrize("names", [("games", "eventcore.games"), ("eventcore.games", "games")])
def test_both_names_of_a_game_are_one_module_whichever_comes_first(from_wheel, tmp_path, names):
    code = "import {}.peng.events as a, {}.peng.events as b; print(a is b, a.Walk.__module__)".format(*names)
    assert python_with(from_wheel, tmp_path, "-c", code) == "True eventcore.games.peng.events\n"


def test_an_installed_copy_simulates_validates_replays_and_compares(site, tmp_path):
    def python(*arguments):
        return python_with(site, tmp_path, *arguments)

    def eventcore(*arguments):
        return python(site / "bin/eventcore", *arguments)

    assert python("-c", "import eventcore; print(eventcore.__file__)").startswith(str(site))
    assert all(
        (site / package / "py.typed").exists() for package in ("eventcore", "games", "eventcore_tools")
    )
    for game in ("peng", "talent-show"):
        eventcore("simulate", game, "--games", 2, "--seed", "installed", "-o", game)
        first = min((tmp_path / game).iterdir())
        assert "2 games: 2 valid" in eventcore("validate", game)
        assert " wins." in eventcore("replay", first)
        eventcore("export", first, "-o", f"{game}.txt")
        assert "The same game" in eventcore("diff", first, f"{game}.txt")
        eventcore("export", first, "-o", f"{game}.html")
        assert "<svg" in (tmp_path / f"{game}.html").read_text(encoding="utf-8")
